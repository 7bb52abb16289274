"""What is made of a query, and how its pieces are told apart: words, names, versions and paths."""

from __future__ import annotations

from coldstart.languages.registry import language_of
from coldstart.text.terms import STOP_WORDS, is_mark, is_unspaced, parts, stem, tokens

# Where a query has something. All of a short query is its title.
TITLE, PROSE, CODE, TRACE = "title", "prose", "code", "trace"
# What a Quote is.
QUOTED = "quoted"  # between quotation marks, in the writer's own sentences
MESSAGE = "message"  # something that a program printed, which the source may have with holes in it
PASTED = "pasted"  # a line of code

_QUOTATION_MARKS = [(pair[0], pair[1]) for pair in ('""', "''", "``", "“”", "‘’", "「」")]
# Extensions that are more often the name of a member, as in `console.log`.
_MEMBER_LIKE = frozenset(
    {"log", "map", "sum", "lock", "env", "props", "conf", "builder", "targets", "snap", "properties"}
)


class Term:
    __slots__ = ("text", "pieces", "joined", "needle", "counts", "first", "is_name")

    def __init__(self, text: str, first: int = 0) -> None:
        self.text = text
        self.pieces = [text] if is_version(text) else parts(text)
        self.joined = "".join(self.pieces)
        self.needle = stem(self.joined)  # what every form of it contains, once squashed
        self.counts = {TITLE: 0, PROSE: 0, CODE: 0, TRACE: 0}
        self.first = first  # how many different terms come before it
        # It is written as code: a compound, called, dotted or in backticks.
        self.is_name = len(self.pieces) > 1 or "_" in text


class Frame:
    __slots__ = ("path", "line", "function")

    def __init__(self, path: str, line: int, function: str) -> None:
        self.path = path
        self.line = line  # 0 if it is not given
        self.function = function  # without its qualifiers; "" if it is not given


class Quote:
    __slots__ = ("kind", "text")

    def __init__(self, kind: str, text: str) -> None:
        self.kind = kind
        self.text = text


class Query:
    __slots__ = ("is_report", "terms", "pairs", "paths", "names", "traces", "quotes", "whole", "_known")

    def __init__(self, is_report: bool) -> None:
        self.is_report = is_report
        self.terms: list[Term] = []
        self.pairs: list[tuple[Term, Term]] = []  # neighbours
        self.paths: dict[str, int] = {}  # pieces that look like paths -> the line that is named, or 0
        self.names: dict[str, str] = {}  # dotted names such as Tile.save -> where each is first
        self.traces: list[list[Frame]] = []  # each with its deepest frame first
        self.quotes: list[Quote] = []
        self.whole = ""  # the name or dotted name that is all of the query
        self._known: dict[str, Term] = {}  # by spelling, and by needle after a space

    def count(self, word: str, where: str) -> Term | None:
        """Note one occurrence of a word. All its forms are one term."""
        term = self._known.get(word)
        if term is None:
            new = Term(word, len(self.terms))
            if not new.pieces:
                return None
            term = self._known[word] = self._known.setdefault(" " + new.needle, new)
            if term is new:
                self.terms.append(term)
        term.counts[where] += 1
        return term


def is_version(piece: str) -> bool:
    """Or an address. Its numbers mean nothing apart, so it has no postings and is left to the scan."""
    return "." in piece and piece.isascii() and all(map(str.isdigit, piece.split(".")))


def is_telling(term: Term) -> bool:
    word = term.joined
    if word.isdigit() or is_version(word):
        return len(word) > 2
    if len(word) == 1:
        return is_unspaced(word)
    return term.is_name or word not in STOP_WORDS


def as_path(piece: str) -> tuple[str, int]:
    """The path that the piece is, or "", and the line that follows it, or 0."""
    path, line = piece.replace("\\", "/").removeprefix("file://").replace("#L", ":"), 0
    for _ in range(3):  # tile.py:520:8, tile.rb:12:in, tile.py#L5-L9
        before, colon, after = path.rpartition(":")
        if colon and "." in before and "/" not in after:
            number = after.partition("-")[0]
            path, line = before, int(number) if number.isdecimal() and len(number) < 8 else 0
    name = path.rpartition("/")[2]
    is_file = "." in name and language_of(name) != "text" and name.rpartition(".")[2] not in _MEMBER_LIKE
    is_path = is_file or name.startswith(".env") or "/" in path.strip("/")
    return (path.removeprefix("./"), line) if is_path else ("", 0)


def telling_end(path: str) -> str:
    """The part of a path that serves as terms: not the extension, nor the folders far above."""
    *folders, name = path.strip("/").split("/")
    nearest = [] if path.startswith("/") and "." in name else folders[-2:]  # that may be another machine's
    return " ".join([*nearest, name.rpartition(".")[0] or name])


def quoted_in(text: str) -> list[str]:
    """The phrases between quotation marks. An apostrophe within a word is no such mark."""
    found = []
    for opening, closing in _QUOTATION_MARKS:
        start = -1
        for at, char in enumerate(text if opening in text else ""):
            if start >= 0 and char == closing and not (closing == "'" and text[at + 1 : at + 2].isalpha()):
                found.append(text[start:at].strip())
                start = -1
            elif start < 0 and char == opening and not (opening == "'" and text[at - 1 : at].isalnum()):
                start = at + 1
    return [phrase for phrase in found if " " in phrase or not phrase.isascii()]


def words_in(piece: str) -> list[str]:
    """As written: ``Tile.save_all`` has Tile and save_all."""
    return [word for token in tokens(piece) for word in _split_scripts(token.decode().strip("-")) if word]


def _split_scripts(token: str) -> list[str]:
    """Japanese is not spaced, but its hiragana are mostly grammar, and part the words that matter."""
    if token.isascii():
        return [token]
    spaced = "".join(char if char.isalnum() or char in "_-" or is_mark(char) else " " for char in token)
    content = "".join(" " if "\u3041" <= char <= "\u309f" else char for char in spaced).split()
    return content if any(len(word) > 1 for word in content) else spaced.split()
