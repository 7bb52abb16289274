"""Collects declarations in any order, then nests and names them by their ranges."""

from __future__ import annotations

from bisect import bisect_right

from coldstart.languages.engine.braces.source import stop_at
from coldstart.languages.engine.choices import any_of
from coldstart.languages.engine.facts import ANY_COUNT, FIELD, TYPE_KINDS, Facts, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.source import Source

# A dotted name keeps only its tail beyond this, so that deep nesting cannot make output quadratic.
MAX_PREFIX = 300

_TYPED, _LEAF, _PREFIX, _ANONYMOUS = "<typed>", "<leaf>", "<prefix>", "<anonymous>"
_BODY = stop_at(r"=|\{")
_NO_SYMBOLS = frozenset({_PREFIX, _ANONYMOUS})


class Outline:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._line_starts = source.line_starts
        self._entries: list[tuple[int, int, int, Symbol]] = []

    def add(
        self,
        name: str,
        kind: str,
        start: int,
        end: int,
        exported: bool = True,
        type: str = "",
        bases: list[str] | None = None,
        arity: tuple[int, int] = (0, ANY_COUNT),
    ) -> Symbol:
        """Declare a symbol over ``code[start:end]``. Whatever is declared around it will prefix its name."""
        first = bisect_right(self._line_starts, start)
        last = bisect_right(self._line_starts, end - 1, first)
        symbol = Symbol(name, kind, first, last, exported, type, bases, arity[0], arity[1])
        self._entries.append((start, -end, len(self._entries), symbol))
        return symbol

    def field(
        self, name: str, start: int, end: int, ref: str, exported: bool = True, inside: int = -1
    ) -> Symbol:
        """Declare a field of what is declared around it, or around the offset ``inside``. It prefixes nothing."""
        first = bisect_right(self._line_starts, start)
        symbol = Symbol(name, _LEAF, first, bisect_right(self._line_starts, end - 1, first), exported, ref)
        position = start if inside < 0 else inside
        self._entries.append((position, -position, len(self._entries), symbol))
        return symbol

    def typed(self, name: str, position: int, ref: str) -> None:
        """Note in ``Facts.fields`` the type of a member of whatever is declared around this offset."""
        if ref:
            self._entries.append(
                (position, -position, len(self._entries), Symbol(name, _TYPED, 0, 0, type=ref))
            )

    def prefix(self, name: str, start: int, end: int) -> Symbol:
        """Name what is in this range as members, without making a symbol: Rust's ``impl Tile``."""
        return self.add(name, _PREFIX, start, end)

    def anonymous_class(self, bases: list[str], start: int, end: int) -> None:
        """It is no symbol: its members go by the name of the function or the value that holds it."""
        if bases:
            self.add("$" + bases[0].rpartition(".")[2], _ANONYMOUS, start, end, bases=bases)

    def finish(self, facts: Facts) -> None:
        """Fill ``facts.symbols``, ``facts.fields``, and ``config["anonymous"]`` with bases by holder."""
        around: list[tuple[int, str, str]] = []
        fields: set[str] = set()
        for start, negated_end, _, symbol in sorted(self._entries):
            while around and around[-1][0] <= start:
                around.pop()
            if around:
                symbol.name = f"{around[-1][1][-MAX_PREFIX:]}.{symbol.name}"
            if symbol.kind == _LEAF:
                symbol.kind = FIELD
                if around and symbol.name not in fields:  # a constructor may set one twice
                    fields.add(symbol.name)
                    facts.symbols.append(symbol)
                continue
            if symbol.kind == _TYPED:
                if facts.fields.setdefault(symbol.name, symbol.type) != symbol.type:
                    facts.fields[symbol.name] = any_of((facts.fields[symbol.name], symbol.type))  # overloads
                continue
            if symbol.kind == _ANONYMOUS:
                # Directly in a type it keeps its `$Base`, or its members would pass for that type's.
                if around and around[-1][2] not in TYPE_KINDS:
                    symbol.name = around[-1][1]
                facts.config.setdefault("anonymous", {}).setdefault(symbol.name, []).extend(symbol.bases)
            elif around and around[-1][2] == _ANONYMOUS:  # it sees the bases, which its holder does not
                facts.config.setdefault("scoped", {}).setdefault(symbol.name, [])
            around.append((-negated_end, symbol.name, symbol.kind))
            if symbol.kind not in _NO_SYMBOLS:
                facts.symbols.append(symbol)

    def note_abstract(self, facts: Facts) -> None:
        """After `finish`, fill ``config["abstract"]``: by short name, the traits that only declare such a member."""
        traits = {symbol.name for symbol in facts.symbols if symbol.kind == "trait"}
        is_abstract: dict[tuple[str, str], bool] = {}
        for start, negated_end, _, symbol in self._entries if traits else ():
            owner, _dot, name = symbol.name.rpartition(".")
            if owner in traits and symbol.kind in ("method", "property"):
                has_body = self._source.find(_BODY, start, -negated_end) < -negated_end
                is_abstract[name, owner] = is_abstract.get((name, owner), True) and not has_body
        for name, owner in filter(is_abstract.get, is_abstract):
            facts.config.setdefault("abstract", {}).setdefault(name, []).append(owner)
