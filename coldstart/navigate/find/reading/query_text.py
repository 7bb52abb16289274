"""Reading a query. A few words are taken as they are, and anything longer is read as a report."""

from __future__ import annotations

from coldstart.navigate.find.reading.terms import (
    MESSAGE,
    QUOTED,
    TITLE,
    Query,
    Quote,
    as_path,
    is_telling,
    is_version,
    quoted_in,
    telling_end,
    words_in,
)
from coldstart.system.errors import Refusal
from coldstart.text.terms import normalise

LONGEST_QUERY = 200_000  # characters
_MOST_WORDS = 30  # of a short query on one line
_MOST_WORDS_ON_LINES = 6
_SHORTEST_MESSAGE = 4  # words; fewer are a topic, and are not looked for as a phrase unless quoted
_SEPARATORS = str.maketrans(dict.fromkeys("[]{}()<>|,;'\"`=*?!、。「」“”‘’", " "))


def parse_query(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        raise Refusal(
            f"the query is over {LONGEST_QUERY:,} characters. Keep the description and the error, without the logs."
        )
    text = normalise(_without_colours(text)).strip()
    query = None
    if len(words_in(text[:4000])) > (_MOST_WORDS_ON_LINES if "\n" in text else _MOST_WORDS) or text[4000:]:
        from coldstart.navigate.find.reading.report import read_report

        query = read_report(text)
    if query is None or not query.terms:
        query = _read_words(text[:4000])
    if not query.terms:
        raise Refusal("find needs words or names to look for, such as `coldstart find session cookie`.")
    return query


def _without_colours(text: str) -> str:
    """Or a terminal's other escape sequences, which come along with output that is piped or pasted."""
    if "\x1b" not in text:
        return text
    import re

    return re.sub(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([B0])", "", text)


def _read_words(text: str) -> Query:
    query = Query(is_report=False)
    pieces = [*filter(None, [piece.strip(".:") for piece in text.translate(_SEPARATORS).split()])]
    for piece in pieces[:_MOST_WORDS]:
        path, line = as_path(piece)
        found = [piece] if is_version(piece) else words_in(telling_end(path) if path else piece)
        terms = [term for word in found if (term := query.count(word, TITLE))]
        if path:
            query.paths[path] = line
        elif len(found) > 1:
            query.names[".".join(found)] = TITLE
        for term in terms if len(found) > 1 or f"{piece}(" in text or f"`{piece}`" in text else ():
            term.is_name = True
        if len(pieces) == 1 and not is_version(piece):
            query.whole = path or ".".join(found[-2:])
    path, line = as_path(text)
    if path and path not in query.paths:  # it may have spaces or brackets in it
        query.paths[path], query.whole = line, query.whole or path
    query.terms = [term for term in query.terms if is_telling(term)] or query.terms
    query.pairs = list(zip(query.terms, query.terms[1:]))
    query.quotes = [Quote(QUOTED, phrase) for phrase in quoted_in(text)]
    if not query.quotes and len(pieces) >= _SHORTEST_MESSAGE:
        query.quotes.append(Quote(MESSAGE, text))
    return query
