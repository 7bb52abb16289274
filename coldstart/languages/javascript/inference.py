"""Types that are not written: of constants, of fields, and of what functions return."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import extend
from coldstart.languages.engine.choices import any_of
from coldstart.languages.javascript.script import NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.languages.javascript.script import Function, Script

_RETURN = re.compile(r"return(?<![\w$.]return)\b[ \t]*(?![;}\n]|null\b|undefined\b)(?:\(\s*(?=\{))?")
_OBJECT_BODY = re.compile(r"\(\s*\{")

MAX_BLOCKS = 12  # between a `return` and its function


def infer_types(script: Script) -> None:
    """Runs when every local is bound, and before symbols get their dotted names."""
    for symbol, value, steps in script.pending_types:
        ref = _known(extend(script.scope.value(value), steps))
        symbol.type = "" if ref == symbol.name else ref
    own: dict[tuple[str, int], Symbol] = {}
    for name, start, owner, value in script.pending_fields:
        if (name, owner) not in own:
            own[name, owner] = script.outline.field(name, start, value, "", name[0] != "#", owner)
            script.undeclared.add(own[name, owner])
        own[name, owner].type = own[name, owner].type or _known(script.scope.value(value))
    for function, values in _returned_values(script).items():
        refs = {_returned_ref(script, function, value) for value in values}
        if function.symbol:
            function.symbol.type = _known(any_of(ref or "?" for ref in sorted(refs)))
            if len(values) == 1 and function.symbol.kind == "function":
                script.held_values.append((function.symbol, values[0]))


def _known(ref: str) -> str:
    return "" if ref[0] == "?" or ref in ("null", "undefined") else ref


def _returned_values(script: Script) -> dict[Function, list[int]]:
    """The offsets of what is returned by each named function that declares no result."""
    source = script.source
    values: dict[Function, list[int]] = {}
    by_body = {function.body: function for function in (*script.functions.values(), *script.methods)}
    for body, function in by_body.items():
        if function.symbol and not function.returns and body >= 0 and script.at(body) != "{":
            wrapped = _OBJECT_BODY.match(script.code, body)
            values[function] = [wrapped.end() - 1 if wrapped else body]
    for match in _RETURN.finditer(script.code):
        block = source.block(match.start())
        for _ in range(MAX_BLOCKS):
            if block < 0 or block in by_body:
                break
            block = source.block(block)
        owner = by_body.get(block) if block >= 0 else None
        if owner and owner.symbol and not owner.returns and owner.symbol.kind != "constructor":
            values.setdefault(owner, []).append(match.end())
    return values


def _returned_ref(script: Script, function: Function, value: int) -> str:
    """The ref as seen from outside the function.

    A function that returns an object literal stands for that object: its methods, and the nested
    functions that it hands out, are the function's members.
    """
    assert function.symbol
    own = function.symbol.name if function.symbol.kind == "function" else ""
    if script.at(value) == "{":
        return own
    ref = _known(script.scope.value(value))
    head = NAME.match(ref)
    if head and script.scope.is_bound_within(head[0], function.body, value):
        return own and f"{own}.{ref}"
    return ref
