"""Classes, interfaces, type aliases, enums and namespaces, with their members.

``Facts.fields`` has the types of a union or intersection as ``Shape.|0``, ``Shape.|1``,
and a function's parameters as ``draw.0``.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.source import match_end, stop_at
from coldstart.languages.engine.facts import FIELD
from coldstart.languages.javascript.functions import declare, read_function, skip_decorators
from coldstart.languages.javascript.script import NAME, TYPES, Function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.languages.javascript.script import Script

# What follows each keyword.
_CLASS = r"\b\s*((?!extends\b|implements\b)[\w$]+|)\s*(?=[{<]|extends\b|implements\b)"
_INTERFACE = r"[ \t]+([\w$]+)\s*(?=[{<]|extends\b)"
_ALIAS = r"[ \t]+([\w$]+)\s*(?=[=<])"
_ENUM = r"[ \t]+([\w$]+)\s*\{"
_NAMESPACES = {"namespace": r"[ \t]+([\w$.]+)\s*\{", "module": r"[ \t]+(?:([\w$.]+)|\"+)\s*\{"}
_GLOBAL = r" global\s*\{"

_HERITAGE_STOP = stop_at(r"\{|<|;|class\b|interface\b")
_INTERSECTION = stop_at("&")
_HERITAGE_WORD = re.compile(r"\b(?:extends|implements)\b|,")
_OBJECT_TYPE = stop_at(r"\{")
_WRAPPERS = ("Readonly", "Partial", "Required", "Omit", "Pick")
_BEFORE_OWN_MEMBERS = ("&", "|", *(name + "<" for name in _WRAPPERS))
_BASE = re.compile(rf"\s*(?:(?:{'|'.join(_WRAPPERS)})<\s*)*([\w$.]+)")
_GAP = re.compile(r"[\s;,]*")
_MEMBER = re.compile(
    r"((?:(?:public|private|protected|static|readonly|abstract|override|declare|async|accessor|get|set)"
    r"[ \t]+(?=[\w$#\[\"*]))*)\*?\s*(#?[\w$]+|\"+|\[|)"
)
_MARKER = re.compile(r"[?!]?[ \t]*")
_FUNCTION_TYPE = re.compile(r"\s*:\s*(?=[(<])")
_INLINE_TYPE = re.compile(r"\s*:[\s|]*(?:\w+\s*\|\s*)?(?:Array<|Partial<|Readonly<)?\{")
_ASSIGNED_TO = re.compile(r"\s*=\s*([\w$]+)")
_OWN_FIELD = re.compile(r"this\.([\w$#]+)\s*=(?![=>])")

_MOST_NESTED = 6  # object types within each other


def read_classes(script: Script) -> None:
    for match in script.find_keyword("class", _CLASS):
        _read_class(script, match.start(), match[1], match.end(), "class")


def read_typescript_declarations(script: Script) -> None:
    """These come before functions are looked for, so that a function type is not taken for one."""
    source = script.source
    script.read_type_arguments()
    for keyword, rest in _NAMESPACES.items():
        for match in script.find_keyword(keyword, rest):
            script.module_blocks.add(match.end() - 1)
            if match[1]:
                _add(script, match[1], "module", match.start(), source.after(match.end() - 1))
    script.module_blocks.update(match.end() - 1 for match in script.find_keyword("declare", _GLOBAL))
    for match in script.find_keyword("interface", _INTERFACE):
        _read_class(script, match.start(), match[1], match.end(), "interface")
    for match in script.find_keyword("type", _ALIAS):
        _read_alias(script, match)
    for match in script.find_keyword("enum", _ENUM):
        _add(script, match[1], "enum", match.start(), source.after(match.end() - 1))
        for start, end in source.items(match.end() - 1):
            if member := NAME.match(script.code, start):
                script.outline.add(member[0], "constant", start, end, type=match[1])


def note_own_fields(script: Script, function: Function, owner: int) -> None:
    """What is assigned to ``this`` is a field, declared or not."""
    for match in _OWN_FIELD.finditer(script.code, function.start, min(function.end, function.start + 20_000)):
        script.pending_fields.append((match[1], match.start(), owner, match.end()))


def _add(
    script: Script,
    name: str,
    kind: str,
    keyword: int,
    end: int,
    bases: list[str] | None = None,
    type: str = "",
) -> Symbol:
    start, modifiers = script.modifiers_before(keyword)
    return script.outline.add(name, kind, start, end, "export" in modifiers, type, bases)


def _read_alias(script: Script, match: re.Match[str]) -> None:
    source = script.source
    equals = script.type_parameters(match.end())
    if script.at(equals) != "=" or script.code.endswith("import ", 0, match.start()):
        return
    start = source.skip_space(equals + 1)
    end = max(script.type_end(start), script.statement_end(start))
    _read_inline_members(script, start, end)
    parts = _split_intersection(script, start, end)
    names = (_BASE.match(script.code, part) for part in parts if len(parts) > 1)
    bases = [name[1] for name in names if name and name[1] not in _WRAPPERS]
    script.mark_type(start, end)
    ref = "" if bases else script.type_ref(start, end)
    if ref == "?":
        script.note_alternatives("", start, end, start)
        script.note_callback("", start, start)
    _add(script, match[1], "type", match.start(), end, bases, "" if ref == "?" else ref)


def _split_intersection(script: Script, start: int, end: int) -> list[int]:
    """Where each part of ``A & B`` starts."""
    starts = []
    while start < end:
        starts.append(start)
        start = script.source.find(_INTERSECTION, start, end) + 1
    return starts


def _read_inline_members(script: Script, start: int, end: int) -> None:
    """Those of the object types that make up a type, as in ``Readonly<Base & { save(): void }>``."""
    source, position = script.source, start
    while (opener := source.find(_OBJECT_TYPE, position, end)) < end and script.at(opener) == "{":
        if opener == start or script.code.endswith(_BEFORE_OWN_MEMBERS, 0, source.trim(opener)):
            _read_members(script, opener, False)
        position = source.after(opener)


def _read_class(script: Script, keyword: int, name: str, position: int, kind: str) -> None:
    source, code = script.source, script.code
    body = position = script.type_parameters(position)
    heritage = []
    while script.at(body := source.find(_HERITAGE_STOP, body, len(code))) == "<":
        end = script.angle_end(body)
        heritage.append(code[position:body])
        heritage.append("<" + code[body + 1 : min(end, body + 200)].partition(",")[0] + " ")
        position = body = end
    if script.at(body) != "{":
        return
    clauses = _HERITAGE_WORD.split("".join(heritage) + code[position : min(body, position + 500)])
    bases = [base[1] for base in map(_BASE.match, clauses) if base and TYPES.ref(base[1]) != "!"]
    name = name or _name_from_context(script, keyword)
    if name:
        symbol = _add(script, name, kind, keyword, source.after(body), bases)
        if kind == "class" and script.at(source.trim(keyword) - 1) not in "=(,:":
            script.note_local(symbol, keyword)
        script.classes.add(keyword)
    _read_members(script, body, kind == "class")
    if kind != "class":
        _read_inline_members(script, keyword, body)
        script.mark_type(keyword, source.after(body))


def _name_from_context(script: Script, keyword: int) -> str:
    """The name of ``const Tile = class {`` or ``export default class {``."""
    assigned = _ASSIGNED_TO.match(script.code[max(0, keyword - 100) : keyword][::-1])
    if assigned:
        name = assigned[1][::-1]
        return "default" if name == "exports" else name
    return "default" if "default" in script.modifiers_before(keyword)[1] else ""


def _read_members(script: Script, opener: int, is_class: bool, depth: int = 0) -> None:
    position, end = opener + 1, script.source.closers[opener]
    while (position := match_end(_GAP, script.code, position)) < end:
        position = max(position + 1, _read_member(script, position, opener, is_class, depth))


def _read_member(script: Script, start: int, owner: int, is_class: bool, depth: int) -> int:
    """Returns where the member ends."""
    source = script.source
    match = _MEMBER.match(script.code, skip_decorators(script, start))
    assert match
    modifiers, name = match.groups()
    position = source.after(match.start(2)) if name == "[" else match.end()
    if name[:1] == '"':
        name = source.string(*match.span(2))
    if not NAME.fullmatch(name.lstrip("#")) or (name == "new" and not is_class):
        name = ""
    position = match_end(_MARKER, script.code, position)
    exported = "private" not in modifiers and not name.startswith("#")
    if script.at(position) == "{":  # `static { }`
        return source.after(position)
    function = Function(start)
    if not read_function(script, function, position):
        end = _read_property(script, name, start, position, modifiers, is_class)
        inline = _INLINE_TYPE.match(script.code, position) if name and depth < _MOST_NESTED else None
        if inline:
            _read_members(script, inline.end() - 1, False, depth + 1)
        return end
    script.methods.append(function)
    if name == "constructor" and is_class:
        declare(script, function, name, "constructor", start, exported)
        for field, at, ref in function.properties:
            script.outline.field(field, at, at + 1, "" if ref == "?" else ref, inside=start - 1)
        note_own_fields(script, function, owner)
    elif name:
        is_accessor = modifiers.rstrip().endswith(("get", "set"))
        declare(script, function, name, "property" if is_accessor else "method", start, exported)
        if is_class and not script.is_typed and "static" not in modifiers:
            note_own_fields(script, function, owner)
    return function.end


def _read_property(
    script: Script, name: str, start: int, position: int, modifiers: str, is_class: bool
) -> int:
    source = script.source
    exported = "private" not in modifiers and not name.startswith("#")
    ref, end = script.annotation(position)
    annotated, value = end, -1
    if script.at(source.skip_space(end)) == "=":
        value = source.skip_space(source.skip_space(end) + 1)
        end = script.statement_end(value)
    if not name:
        return end
    function = script.functions.get(value) if is_class else _function_type(script, position, end)
    if function:
        declare(script, function, name, "method", start, exported)
    else:
        kind = FIELD if "static" not in modifiers else "constant" if "readonly" in modifiers else "variable"
        is_inline = ref.rstrip("*") == "?" and _INLINE_TYPE.match(script.code, position)
        symbol = script.outline.add(name, kind, start, end, exported, "" if is_inline else ref)
        if ref and not is_inline:
            script.note_alternatives("", position, annotated, start)
        script.note_value(symbol, value, bool(ref))
    return end


def _function_type(script: Script, colon: int, end: int) -> Function | None:
    """The signature of an interface's ``save: (tile: Tile) => void``."""
    typed = _FUNCTION_TYPE.match(script.code, colon)
    function = Function(colon)
    if not typed or not read_function(script, function, typed.end()):
        return None
    arrow = script.source.skip_space(function.end)
    if not script.code.startswith("=>", arrow):
        return None
    function.returns, function.end = script.type_ref(arrow + 2, end), end
    return function
