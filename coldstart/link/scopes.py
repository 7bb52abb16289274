"""The definition from inside which the names on a line are looked up."""

from __future__ import annotations

from coldstart.languages.engine.facts import FIELD, TYPE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Symbol


def scopes_by_line(symbols: list[Symbol], with_imports: Iterable[str] = ()) -> list[str]:
    """The scope of each line. A definition without members shares its parent's, and so its look-ups."""
    parents = {symbol.name.rpartition(".")[0] for symbol in symbols}.union(with_imports)
    scopes = [""] * (max((symbol.end for symbol in symbols), default=0) + 1)
    for symbol in symbols:
        is_scope = symbol.name in parents or symbol.kind in TYPE_KINDS
        if symbol.kind == FIELD and not is_scope:  # Python's stands within a method
            continue
        scope = symbol.name if is_scope else symbol.name.rpartition(".")[0]
        if symbol.start <= symbol.end and scopes[symbol.start] != scope:
            scopes[symbol.start : symbol.end + 1] = [scope] * (symbol.end + 1 - symbol.start)
    return scopes
