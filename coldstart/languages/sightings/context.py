"""What a file's facts say of an offset in it."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD, enclosing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol


class Context:
    """Lines are counted from the last offset that was asked about, since the next is seldom far off."""

    def __init__(self, code: str, symbols: list[Symbol]) -> None:
        self._code = code
        self._symbols = symbols
        self._position, self._line = 0, 1
        self._functions: dict[int, Symbol] | None = None  # the innermost, by line

    def line_at(self, position: int) -> int:
        count = self._code.count
        self._line += count("\n", self._position, position) - count("\n", position, self._position)
        self._position = position
        return self._line

    def function_at(self, position: int) -> Symbol | None:
        if self._functions is None:
            functions = [it for it in self._symbols if it.kind in CALLABLE_KINDS]
            self._functions = {line: it for it in functions for line in range(it.start, it.end + 1)}
        return self._functions.get(self.line_at(position))

    def is_in_constructor(self, position: int) -> bool:
        around = self.function_at(position)
        return around is not None and around.kind == "constructor"

    def result(self, position: int) -> str:
        """The ref of what the function around this offset returns."""
        around = self.function_at(position)
        return (around and around.type) or "?"

    def declarer(self, opener: int) -> str:
        """The dotted name of that whose fields are declared in this bracket."""
        line = self.line_at(max(0, opener))
        first = next((it for it in self._symbols if it.kind == FIELD and it.start >= line), None)
        return first.name.rpartition(".")[0] if first else "?"

    def last_line_around(self, line: int) -> int:
        """That of the innermost definition."""
        around = enclosing(self._symbols, line)
        return around.end if around else line

    def is_within(self, name: str, line: int) -> bool:
        """Whether the line is one of the definition of this dotted name."""
        return any(it.name == name and it.start <= line <= it.end for it in self._symbols)
