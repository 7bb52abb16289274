"""Where the source has what a query quotes. A message is looked for in pieces, as its format string has holes."""

from __future__ import annotations

from coldstart.index.store import keys, roles
from coldstart.navigate.find.reading.terms import PASTED, QUOTED, Query
from coldstart.navigate.find.signals.marks import MESSAGE, PASTED_LINE, VERBATIM, Mark
from coldstart.navigate.graph.relations import Relations
from coldstart.system.memo import Memo
from coldstart.text.terms import STOP_WORDS, tokens

_PIECE_WORDS = 3
_MOST_WORDS = 24  # of one message
_CONVINCING_WORDS = 7  # so many of a message's words in one file leave no doubt
_MOST_TRIED = 4  # files for each piece, the best matches among those that have all its words
_MOST_TRIED_WHOLE = 12
_MOST_EXACT = 3  # files; words that more have in a row are a common phrase, unless they were quoted
_ECHOES = (roles.TEST, roles.PROSE, roles.BORROWED)  # these repeat what the product says
_MOST_SEARCHED = 30_000_000  # characters, over all the pieces
_EDGES = ".,:;!?'\"`()[]"


def of_quotes(relations: Relations, query: Query, rough: dict[int, float]) -> list[Mark]:
    finder, marks = _Finder(relations, rough), []
    for quote in query.quotes:
        whole = quote.text.strip(_EDGES)
        is_exact = quote.kind == QUOTED or not query.is_report
        if quote.kind == QUOTED and not query.is_report:
            lines = _everywhere(relations, quote.text)
        else:
            is_likely = is_exact and (query.is_report or _is_a_sentence(whole))
            lines = finder.lines_with(whole, _MOST_TRIED_WHOLE if is_likely else _MOST_TRIED)
        signal = VERBATIM if is_exact else PASTED_LINE if quote.kind == PASTED else MESSAGE
        for path, line in lines.items():
            marks.append(Mark(signal, 1 / len(lines), path, line=line, cause=whole))
            if query.is_report:
                marks[-1].is_exact = is_exact and len(lines) == 1 and _is_a_sentence(whole)
            else:
                marks[-1].is_exact = quote.kind == QUOTED or len(lines) <= _MOST_EXACT
        if not lines and quote.kind != PASTED and (query.is_report or _is_a_sentence(whole)):
            marks += _in_pieces(finder, whole.split()[:_MOST_WORDS], is_exact)
    return marks


def _everywhere(relations: Relations, phrase: str) -> dict[str, int]:
    """The product's own files that have the phrase or, if none does, the others."""
    from coldstart.navigate.graph.holders import lines_holding

    found = {path: lines[0] for path, lines in lines_holding(relations, phrase, relations.is_indexed).items()}
    return {path: line for path, line in found.items() if relations.role(path) not in _ECHOES} or found


def _is_a_sentence(text: str) -> bool:
    """As opposed to a list of keywords, or to code."""
    words = text.lower().split()
    return len(words) >= _PIECE_WORDS and (
        not STOP_WORDS.isdisjoint(words) or text[0].isupper() or ": " in text
    )


def _in_pieces(finder: _Finder, words: list[str], is_exact: bool) -> list[Mark]:
    """The source may have holes in the message, or wrap it over lines."""
    fullness = finder.fullness(" ".join(words))
    held: dict[str, set[int]] = {}
    lines: dict[str, int] = {}
    for start in range(len(words) - _PIECE_WORDS + 1):
        piece = " ".join(words[start : start + _PIECE_WORDS]).strip(_EDGES)
        for path, line in finder.lines_with(piece, _MOST_TRIED, fullness).items():
            held.setdefault(path, set()).update(range(start, start + _PIECE_WORDS))
            lines.setdefault(path, line)
    marks = []
    for path, places in held.items():
        rivals = sum([len(other) >= len(places) for other in held.values()])
        sureness = min(len(places) / _CONVINCING_WORDS, 1) ** 2
        marks.append(Mark(MESSAGE, sureness / rivals, path, line=lines[path]))
        marks[-1].is_exact = is_exact and marks[-1].value == 1
    return marks


def _keys_of(text: str) -> list[str]:
    words = [word for token in tokens(text) if (word := token.decode()).lower() not in STOP_WORDS]
    return [key for word in words for key in keys.token_keys(word)[-1:]]


class _Finder:
    def __init__(self, relations: Relations, rough: dict[int, float]) -> None:
        self._relations = relations
        self._rough = rough
        self._left = _MOST_SEARCHED
        snapshot = relations.snapshot
        self._holders: Memo[str, set[int]] = Memo(lambda key: set(snapshot.files_under(key)))

    def fullness(self, text: str) -> dict[int, int]:
        """File -> how many of the words it has."""
        found: dict[int, int] = {}
        for key in set(_keys_of(text)):
            for file in self._holders[key]:
                found[file] = found.get(file, 0) + 1
        return found

    def lines_with(self, text: str, most: int, fullness: dict[int, int] | None = None) -> dict[str, int]:
        """Path -> the first line with the text. Only the fullest files, and the best matches, are tried."""
        relations, rough, wanted = self._relations, self._rough, _keys_of(text)
        if not wanted or self._left < 0:
            return {}
        file_roles = relations.snapshot.catalog.roles
        files = [
            (-fullness[file] if fullness else 0, -rough.get(file, 0.0), relations.paths[file])
            for file in set.intersection(*sorted([self._holders[key] for key in wanted[:8]], key=len))
            if file_roles[file] not in _ECHOES
        ]
        found = {}
        for *_, path in sorted(files)[:most]:
            content = relations.texts[path]
            self._left -= len(content)
            at = content.find(text)
            if at >= 0:
                found[path] = content.count("\n", 0, at) + 1
        return found
