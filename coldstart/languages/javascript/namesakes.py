"""Tells apart local functions that would share a dotted name, as helpers in a file of tests do.

Blocks and callbacks have no names, so two of them can each hold a ``render``. The linker knows a
definition only by its name, and would give each the callers of both. So the second becomes
``local2.render``, the third ``local3.render``.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.languages.javascript.script import Script


MAX_MEMBERS = 200  # renamed along with a symbol; the limit keeps deep nesting linear


def separate_namesakes(script: Script) -> None:
    """Runs when symbols have their dotted names, and before calls are read."""
    facts, blocks = script.facts, script.local_blocks
    homes = {symbol.name: [-1] for symbol in facts.symbols if symbol not in blocks}
    for index, symbol in enumerate(facts.symbols):
        if symbol not in blocks:
            continue
        block = blocks[symbol]
        known = homes.setdefault(symbol.name, [block])
        if known[-1] != block:  # overloads share a block
            known.append(block)
        if len(known) > 1:
            outer, dot, name = symbol.name.rpartition(".")
            holder = f"{outer}{dot}local{len(known)}"
            facts.fields[holder] = "?"
            _rename(facts.symbols, index, f"{holder}.{name}")
            script.scope.bind(name, symbol.name, block + 1, script.source.closers[block])


def _rename(symbols: list[Symbol], index: int, name: str) -> None:
    """Rename a symbol and its members, which follow it."""
    old, symbols[index].name = symbols[index].name, name
    for following in range(index + 1, min(len(symbols), index + MAX_MEMBERS)):
        member = symbols[following]
        if not member.name.startswith(old + "."):
            return
        member.name = name + member.name[len(old) :]
