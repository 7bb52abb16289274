"""Members that are not declared where they belong: those put on ``this``, and those that name another.

``config["aliases"]`` has the second kind. After ``const Jwt = { verify }`` it maps ``Jwt.verify`` to
the ref ``verify``.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.javascript.script import Script

_OBJECT = re.compile(r"(?:Object\.(?:freeze|seal)\(\s*)?\{")
_ALIAS = re.compile(r'(?:([\w$]+|"+)\s*:\s*|)([\w$]+)((?:\.[\w$]+)*)')
_METHOD_KINDS = ("constructor", "method", "property")


def lift_assigned_methods(script: Script) -> None:
    """``this.use = () => {}`` in a method of ``Base`` is ``Base.use``. Runs when names are dotted."""
    if not script.assigned_to_this:
        return
    symbols = script.facts.symbols
    kinds = {symbol.name: symbol.kind for symbol in symbols}
    renamed: dict[str, str] = {}
    left, lifted = set(), set()
    for symbol in symbols:
        written = symbol.name
        outer, _, name = written.rpartition(".")
        home = renamed.get(outer, outer)
        if symbol in script.assigned_to_this and kinds.get(outer) in _METHOD_KINDS and "." in home:
            left.add(home)
            home = home.rpartition(".")[0]
            lifted.add(f"{home}.{name}")
        if home != outer:
            symbol.name = renamed[written] = f"{home}.{name}"
    # A lifted method still sees the local functions beside it, which its new name does not lead to.
    for symbol, block in script.local_blocks.items():
        if symbol.name.rpartition(".")[0] in left:
            script.scope.bind(symbol.short_name, symbol.name, block + 1, script.source.closers[block])
    symbols[:] = [symbol for symbol in symbols if symbol.kind != "field" or symbol.name not in lifted]


def read_aliases(script: Script) -> None:
    """Runs when symbols have their final names."""
    facts, source, aliases = script.facts, script.source, {}
    known = {entry.alias for entry in facts.imports} | {symbol.short_name for symbol in facts.symbols}
    for symbol, value in script.held_values:
        literal = _OBJECT.match(script.code, value)
        for start, end in reversed(source.items(literal.end() - 1)) if literal else ():
            if script.code.startswith("...", start):  # it may replace any member before it
                break
            item = _ALIAS.fullmatch(script.code, start, end)
            if item and item[2] in known and script.scope.lookup(item[2], start) == item[2]:
                key = source.string(*item.span(1)) if item[1] else item[2]
                aliases[f"{symbol.name}.{key}"] = item[2] + item[3]
    if aliases:
        nested = {symbol.name for symbol in facts.symbols}
        aliases = {name: ref for name, ref in aliases.items() if name not in nested}
    if aliases:
        facts.config["aliases"] = aliases
