"""Confines the imports that stand in a definition to it, where they would be wrong for the whole file.

``config["scoped"]`` maps the dotted name of a definition to the [name, module, imported name, kind] of each.
The name of a wildcard is empty. The members of anonymous classes are listed too, since each is a scope of its own.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable

    from coldstart.languages.engine.facts import Facts, Import


def confine(facts: Facts, imports: Iterable[Import], kinds: Container[str]) -> None:
    """Those of the imports that are in a definition of these kinds."""
    holders: dict[int, str] = {}
    for symbol in facts.symbols:
        if symbol.kind in kinds:
            holders.update(dict.fromkeys(range(symbol.start, symbol.end + 1), symbol.name))
    local = [entry for entry in imports if entry.line in holders]
    if not local:
        return
    meanings: dict[str, set[tuple[str, str]]] = {}
    for entry in facts.imports:
        meanings.setdefault(entry.alias, set()).add((entry.module, entry.name))
    defined = {symbol.name for symbol in facts.symbols if symbol.kind != "extension"}
    for entry in local:
        name = entry.alias
        # A wildcard of the file may bring the name too, so any local import is noted.
        scoped = facts.config.setdefault("scoped", {}).setdefault(holders[entry.line], [])
        scoped.append([name, entry.module, entry.name, entry.kind])
        if name and (len(meanings[name]) > 1 or name in defined):
            entry.alias += "~2"
