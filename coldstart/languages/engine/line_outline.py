"""What the extractors of data files and small languages share: line numbers, and short outlines."""

from __future__ import annotations

from coldstart.languages.engine.facts import Facts, Symbol

# An outline is for reading. A level that would take it past this size is left out whole, so that a
# file of translations or a lock file shows its sections. The words stay searchable either way.
READABLE_SYMBOLS = 200
# The top level has nothing to stand in for it, so it is cut much later, and the cut is reported.
MAX_SYMBOLS = 2000
MAX_NAME_LENGTH = 120


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class LineCounter:
    """Line numbers of offsets, at a cost of the distance from the offset that was asked before."""

    __slots__ = ("_text", "_offset", "_line")

    def __init__(self, text: str) -> None:
        self._text = text
        self._offset = 0
        self._line = 1

    def at(self, offset: int) -> int:
        if offset >= self._offset:
            self._line += self._text.count("\n", self._offset, offset)
        else:
            self._line -= self._text.count("\n", offset, self._offset)
        self._offset = offset
        return self._line

    def last_filled(self, end: int, comment: str = "") -> int:
        """The last line before the offset that is neither blank nor starts with the comment mark."""
        while end > 0:
            start = self._text.rfind("\n", 0, end) + 1
            content = self._text[start:end].lstrip()
            if content and not (comment and content.startswith(comment)):
                return self.at(start)
            end = start - 1
        return 1


class Outline:
    """Symbols in source order, each with its depth, of which the levels that fit are kept."""

    __slots__ = ("_entries",)

    def __init__(self) -> None:
        self._entries: list[tuple[int, Symbol]] = []

    def add(self, depth: int, parent: Symbol | None, name: str, kind: str, line: int) -> Symbol:
        """A new symbol of one line, whose end the caller may move."""
        name = name[:MAX_NAME_LENGTH]
        symbol = Symbol(f"{parent.name}.{name}" if parent else name, kind, line, line)
        self._entries.append((depth, symbol))
        return symbol

    def facts(self, readable: int = READABLE_SYMBOLS) -> Facts:
        depths = sorted(depth for depth, _ in self._entries)
        too_deep = max(depths[readable], depths[0] + 1) if len(depths) > readable else float("inf")
        symbols = [symbol for depth, symbol in self._entries if depth < too_deep]
        facts = Facts()
        facts.symbols = symbols[:MAX_SYMBOLS]
        if len(symbols) > MAX_SYMBOLS:
            facts.problem = f"only the first {MAX_SYMBOLS} of {len(symbols)} symbols are listed"
        return facts
