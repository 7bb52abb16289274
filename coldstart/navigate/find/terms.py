"""Reading a query: identifiers, words, paths, a sentence or a stack trace."""

from __future__ import annotations

from coldstart.languages.registry import language_of
from coldstart.system.errors import Refusal
from coldstart.text.terms import STOP_WORDS, is_mark, is_unspaced, normalise, parts, stem, tokens

LONGEST_QUERY = 20_000  # characters
MOST_TERMS = 40  # each costs a few milliseconds; past this, plain words give way to identifiers
_SEPARATORS = str.maketrans(dict.fromkeys("[]{}()<>|,;'\"`=*?!、。「」", " "))
# Extensions that are more often the name of a member, as in `console.log`.
_MEMBER_LIKE = frozenset(
    {"log", "map", "sum", "lock", "env", "props", "conf", "builder", "targets", "snap", "properties"}
)
# What every stack trace says, whatever went wrong.
_TRACE_WORDS = frozenset(
    {"traceback", "most", "recent", "call", "last", "file", "line", "caused", "module", "anonymous"}
)


class Term:
    __slots__ = ("text", "pieces", "joined", "needle")

    def __init__(self, text: str) -> None:
        self.text = text
        self.pieces = [text] if _is_version(text) else parts(text)
        self.joined = "".join(self.pieces)
        self.needle = stem(self.joined)  # what every form of it contains, once squashed


class Query:
    __slots__ = ("terms", "paths", "names", "dropped")

    def __init__(self) -> None:
        self.terms: list[Term] = []
        self.paths: list[str] = []  # pieces that look like paths, without line numbers
        self.names: list[str] = []  # dotted names such as Tile.save; and a query that is just one name
        self.dropped = 0  # terms past MOST_TERMS


def parse_query(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        raise Refusal(
            f"the query is over {LONGEST_QUERY:,} characters. Keep the names and the error message."
        )
    query, found = Query(), []
    pieces = [piece.strip(".:") for piece in normalise(text).translate(_SEPARATORS).split()]
    for piece in filter(None, pieces):
        if _is_version(piece):
            found.append(piece)
            continue
        path = _as_path(piece)
        if path:
            query.paths.append(path)
            piece = _telling_end(path)
        names = [name for token in tokens(piece) for name in _split_scripts(token.decode().strip("-"))]
        if not path and names and (len(names) > 1 or len(pieces) == 1):
            query.names.append(".".join(names[-2:]))
        found += names
    query.paths, query.names = list(dict.fromkeys(query.paths)), list(dict.fromkeys(query.names))
    if len(text) < 1000 and _as_path(text.strip()) not in ("", *query.paths):
        query.paths.append(_as_path(text.strip()))  # it may have spaces or brackets in it
    terms = _distinct([term for term in map(Term, found) if term.pieces])
    is_trace = "\n" in text.strip() and bool(query.paths)
    terms = [term for term in terms if _is_telling(term, is_trace)] or terms
    if not terms:
        raise Refusal("find needs words or names to look for, such as `coldstart find session cookie`.")
    kept = sorted(terms, key=lambda term: len(term.pieces) < 2)[:MOST_TERMS]
    query.terms, query.dropped = [term for term in terms if term in kept], len(terms) - len(kept)
    return query


def _is_version(piece: str) -> bool:
    """Or an address. Its numbers mean nothing apart, so it has no postings and is left to the scan."""
    return "." in piece and piece.isascii() and all(map(str.isdigit, piece.split(".")))


def _as_path(piece: str) -> str:
    path = piece.replace("\\", "/").removeprefix("file://")
    for _ in range(3):  # tile.py:520:8, tile.rb:12:in
        before, colon, after = path.rpartition(":")
        if colon and "." in before and "/" not in after:
            path = before
    name = path.rpartition("/")[2]
    is_file = "." in name and language_of(name) != "text" and name.rpartition(".")[2] not in _MEMBER_LIKE
    return path.removeprefix("./") if is_file or name.startswith(".env") or "/" in path.strip("/") else ""


def _telling_end(path: str) -> str:
    """The part of a path that serves as terms: not the extension, nor the folders far above."""
    *folders, name = path.strip("/").split("/")
    nearest = [] if path.startswith("/") and "." in name else folders[-2:]  # that may be another machine's
    return " ".join([*nearest, name.rpartition(".")[0] or name])


def _split_scripts(token: str) -> list[str]:
    """Japanese is not spaced, but its hiragana are mostly grammar, and part the words that matter."""
    if token.isascii():
        return [token]
    spaced = "".join(char if char.isalnum() or char in "_-" or is_mark(char) else " " for char in token)
    content = "".join(" " if "\u3041" <= char <= "\u309f" else char for char in spaced).split()
    return content if any(len(word) > 1 for word in content) else spaced.split()


def _distinct(terms: list[Term]) -> list[Term]:
    by_stem: dict[str, Term] = {}
    for term in terms:
        by_stem.setdefault(term.needle, term)
    return list(by_stem.values())


def _is_telling(term: Term, is_trace: bool) -> bool:
    word = term.joined
    if word.isdigit() or _is_version(word):
        return len(word) > 2 and not is_trace
    if len(word) == 1:
        return is_unspaced(word)
    return len(term.pieces) > 1 or not (word in STOP_WORDS or (is_trace and word in _TRACE_WORDS))
