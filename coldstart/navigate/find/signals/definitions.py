"""Reading one file again, to see which of its definitions has the query's terms.

The file is cut into passages, one to a definition, and each term is counted in all of them by one
call into C. That keeps a few dozen files within the time of a query.
"""

from __future__ import annotations

from itertools import compress, repeat
from math import log

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS, Symbol
from coldstart.navigate.find.signals import weights
from coldstart.navigate.find.signals.marks import Mark
from coldstart.navigate.find.signals.occurrences import Clue
from coldstart.text.terms import fold, normalise, squash, stem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_LONGEST_LEAD = 30  # lines before a definition that are taken for its comment
_WINDOW = 50  # lines to a passage, where no definition holds them
_LONGEST_WHOLE = 200  # lines; a longer function with others in it is a module in all but name
_SHORT_WORD = 4  # letters; one as short is inside too many others, so it must start a word
_LOWER = bytes(range(256)).lower()
_SPACED = bytes(code if code > 127 or chr(code).isalnum() or code == 10 else 32 for code in range(256))
_KINDS = dict.fromkeys(CALLABLE_KINDS, "function") | dict.fromkeys(TYPE_KINDS, "type")


class Passage:
    """A definition's own lines, or a stretch that is in none. A type's lines end at its first method."""

    __slots__ = ("symbol", "start", "end", "signals", "score")

    def __init__(self, symbol: Symbol | None, start: int, end: int) -> None:
        self.symbol = symbol
        self.start = start
        self.end = end
        self.signals: dict[str, float] = {}
        self.score = 0.0


class _Texts:
    """Stretches of a text, in which a word is counted whatever its case and style."""

    def __init__(self, text: str, spans: list[tuple[int, int]] | None = None) -> None:
        self._text, self._spans = text, spans
        self._flat = self._cut(_encoded(_where_not_ascii(fold, text)).translate(_LOWER, b"_- \t"))
        self._spaced: list[bytes] = []

    def _cut(self, content: bytes) -> list[bytes]:
        lines = content.split(b"\n")
        if self._spans is None:
            return lines
        return [b"\n".join(lines[start - 1 : end]) for start, end in self._spans]

    def counts(self, needle: str) -> list[int]:
        word = _encoded(needle)
        if len(needle) > _SHORT_WORD or not (needle.isascii() and needle.isalnum()):
            return [*map(bytes.count, self._flat, repeat(word))]
        if not self._spaced:
            spaced = (b" " + _encoded(_where_not_ascii(normalise, self._text))).translate(_SPACED)
            self._spaced = self._cut(spaced.replace(b"\n", b"\n "))
        # In a whole file each form is a pass, so one in capitals is looked for only among names.
        forms = [b" " + word, word.title(), word.upper()][: 2 if self._spans else 3]
        return [*map(sum, zip(*[map(bytes.count, self._spaced, repeat(form)) for form in forms]))]


def _where_not_ascii(change: Callable[[str], str], text: str) -> str:
    """One dash in a comment would otherwise send the whole file through the slow tables of Unicode."""
    if text.isascii():
        return text
    return "\n".join([line if line.isascii() else change(line) for line in text.split("\n")])


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def read(text: str, symbols: list[Symbol], clues: list[Clue], marks: list[Mark]) -> list[Passage]:
    """The passages that have any evidence, the best first. ``clues`` are those that the file has."""
    passages = _passages(symbols, text.count("\n") + 1, {clue.needle for clue in clues}, marks)
    _add_text(passages, _Texts(text, [(each.start, each.end) for each in passages]), clues)
    return _scored(passages, clues, marks)


def by_name(symbols: list[Symbol], clues: list[Clue], marks: list[Mark]) -> list[Passage]:
    """The same without the text, which is much cheaper."""
    names = squash("\0".join([symbol.short_name for symbol in symbols])).split("\0")
    numbers = {number for clue in clues for number, name in enumerate(names) if clue.needle in name}
    wanted = symbols if marks else [symbols[number] for number in sorted(numbers)]
    return _scored([Passage(symbol, symbol.start, symbol.end) for symbol in wanted], clues, marks)


def _scored(passages: list[Passage], clues: list[Clue], marks: list[Mark]) -> list[Passage]:
    named = [(passage, passage.symbol) for passage in passages if passage.symbol]
    _add_names(named, clues)
    for mark in [mark for mark in marks if mark.name or mark.line]:
        for passage in _marked(passages, mark):
            passage.signals[mark.signal] = max(passage.signals.get(mark.signal, 0.0), mark.value)
        members = mark.name + "."
        for passage in [p for p, symbol in named if p.signals and symbol.name.startswith(members)]:
            passage.signals["member"] = max(passage.signals.get("member", 0.0), mark.value)
    found = [passage for passage in passages if passage.signals]
    table = weights.DEFINITIONS | weights.UNFITTED
    for passage in found:
        signals, symbol = passage.signals, passage.symbol
        signals["lines"] = log(2 + min(passage.end - passage.start, _LONGEST_WHOLE))
        if "name" in signals:
            signals["spelt"] = signals["name"] * signals["name share"] ** 2
        if symbol and symbol.kind in _KINDS:
            signals[_KINDS[symbol.kind]] = 1.0
        passage.score = weights.total(table, signals)
    return sorted(found, key=lambda passage: -round(passage.score, 6))


def _passages(symbols: list[Symbol], last_line: int, needles: set[str], marks: list[Mark]) -> list[Passage]:
    """Fields and constants are many, so one is a passage only if it is long or the query has its name."""
    found: list[Passage] = []
    values, marked, done = [], {mark.name for mark in marks}, 0
    main = []
    for symbol in symbols:
        if symbol.kind in CALLABLE_KINDS or symbol.kind in TYPE_KINDS or symbol.end - symbol.start > 3:
            main.append(symbol)
        elif symbol.name in marked or stem(squash(symbol.short_name)) in needles:
            values.append(Passage(symbol, symbol.start, symbol.end))
    main.sort(key=lambda symbol: symbol.start)
    for symbol, following in zip(main, [*main[1:], None]):
        if symbol.end <= done and symbol.start < done:
            continue
        end = symbol.end
        is_whole = symbol.kind in CALLABLE_KINDS and end - symbol.start < _LONGEST_WHOLE
        if following and following.start <= end and not is_whole:
            end = max(following.start - 1, symbol.start)
        start = min(done + 1, symbol.start) if symbol.start - done <= _LONGEST_LEAD and done else symbol.start
        found += _windows(done + 1, start - 1)
        found.append(Passage(symbol, start, end))
        done = end
    return found + _windows(done + 1, last_line) + values


def _windows(first: int, last: int) -> list[Passage]:
    return [Passage(None, start, min(start + _WINDOW - 1, last)) for start in range(first, last + 1, _WINDOW)]


def _add_text(passages: list[Passage], texts: _Texts, clues: list[Clue]) -> None:
    """BM25, with a passage for a document."""
    size = len(passages)
    damping = [0.6 + (passage.end - passage.start) / 50 for passage in passages]
    gains = [0.0] * size
    for clue in clues:
        counts = texts.counts(clue.needle)
        holders = [*compress(range(size), counts)]
        worth = clue.worth * log(1 + size / (len(holders) or 1)) / log(1 + size)  # less if all have it
        for number in holders:
            gains[number] += worth * counts[number] / (counts[number] + damping[number])
    best = max(gains, default=0.0)
    for number in compress(range(size), gains):
        passages[number].signals = {"text": gains[number], "share of best text": gains[number] / best}


def _add_names(named: list[tuple[Passage, Symbol]], clues: list[Clue]) -> None:
    split = [symbol.name.replace("\n", " ").rpartition(".") for _, symbol in named]
    own, owners = (
        _Texts("\n".join([name[2] for name in split])),
        _Texts("\n".join([name[0] for name in split])),
    )
    every = squash(" ".join([symbol.name for _, symbol in named]))
    for clue in [clue for clue in clues if clue.needle in every]:
        for number in compress(range(len(named)), own.counts(clue.needle)):
            signals, name = named[number][0].signals, squash(split[number][2])
            share = len(clue.needle) / len(name or "_")
            signals["name"] = signals.get("name", 0.0) + clue.worth
            signals["name share"] = min(1.0, signals.get("name share", 0.0) + share)
        for passage, _ in compress(named, owners.counts(clue.needle)):
            if passage.signals:
                passage.signals["owner"] = passage.signals.get("owner", 0.0) + clue.worth


def _marked(passages: list[Passage], mark: Mark) -> list[Passage]:
    """A line may be that of another version, so a name comes first."""
    ending = "." + mark.name
    by_name = (
        [p for p in passages if p.symbol and ("." + p.symbol.name).endswith(ending)] if mark.name else []
    )
    if len(by_name) < 2 and (by_name or not mark.line):
        return by_name
    return [
        passage for passage in by_name or passages if passage.start <= mark.line <= passage.end
    ] or by_name
