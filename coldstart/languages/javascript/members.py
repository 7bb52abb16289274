"""Members that are not declared where they belong: those put on ``this``, and those that name another.

``config["aliases"]`` has the second kind. After ``const Jwt = { verify }`` it maps ``Jwt.verify`` to
the ref ``verify``. A member of a returned object that only holds a value has ``=`` before its ref.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import FIELD, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.javascript.script import Script

_OBJECT = re.compile(r"(?:Object\.(?:freeze|seal)\(\s*)?\{")
_ALIAS = re.compile(r'(?:([\w$]+|"+)\s*:\s*|)([\w$]+)((?:\.[\w$]+)*)')
_KEY = re.compile(r"([A-Za-z_$][\w$]*)\s*:")
_HOLDING = re.compile(r"([\w$]+)\s*(?:(:)|\Z)")
_METHOD_KINDS = ("constructor", "method", "property")
_MOST_FIELDS = 200  # an object with more is a table of data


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
    symbols[:] = [symbol for symbol in symbols if symbol.kind != FIELD or symbol.name not in lifted]


def merge_fields(script: Script) -> None:
    """A field that is declared, or a method that is bound again, is not defined by ``this.name =`` too."""
    if not script.undeclared:
        return
    symbols = script.facts.symbols
    declared = {symbol.name: symbol for symbol in symbols if symbol not in script.undeclared}
    for field in symbols:
        if field in script.undeclared and field.name in declared and declared[field.name].kind == FIELD:
            declared[field.name].type = declared[field.name].type or field.type
    symbols[:] = [
        symbol for symbol in symbols if symbol not in script.undeclared or symbol.name not in declared
    ]
    symbols.sort(key=lambda symbol: symbol.start)


def read_object_members(script: Script) -> None:
    """The aliases, and the fields of untyped constants. Runs when symbols have their final names."""
    facts, source, aliases = script.facts, script.source, {}
    fields: list[Symbol] = []
    known = {entry.alias for entry in facts.imports} | {symbol.short_name for symbol in facts.symbols}
    for symbol, value in script.held_values:
        literal = _OBJECT.match(script.code, value)
        items = source.items(literal.end() - 1) if literal else []
        has_fields = symbol.kind == "constant" and not symbol.type and len(items) <= _MOST_FIELDS
        for start, end in reversed(items):
            if script.code.startswith("...", start):  # it may replace any member before it
                break
            item = _ALIAS.fullmatch(script.code, start, end)
            if item and item[2] in known and script.scope.lookup(item[2], start) == item[2]:
                key = source.string(*item.span(1)) if item[1] else item[2]
                aliases[f"{symbol.name}.{key}"] = item[2] + item[3]
            elif has_fields and (named := _KEY.match(script.code, start)):
                lines = source.line(start), source.line(end - 1)
                fields.append(Symbol(f"{symbol.name}.{named[1]}", FIELD, *lines))
            elif symbol.kind == "function" and (key_and_value := _HOLDING.match(script.code, start, end)):
                ref = script.scope.value(key_and_value.end() if key_and_value[2] else start)
                if ref[0] not in "?!":
                    aliases[f"{symbol.name}.{key_and_value[1]}"] = "=" + ref
    if aliases or fields:
        nested = {symbol.name for symbol in facts.symbols}
        aliases = {name: ref for name, ref in aliases.items() if name not in nested}
        facts.symbols += [field for field in reversed(fields) if field.name not in nested]
        facts.symbols.sort(key=lambda symbol: symbol.start)
    if aliases:
        facts.config["aliases"] = aliases
