"""Reading the types of parameters and arguments off Java and C# source, where they are plain to see.

A type is its simple name without type arguments, and ``[]`` for an array. UNKNOWN rules nothing out.
"""

from __future__ import annotations

import re

from coldstart.navigate.graph.relations import Relations

UNKNOWN, NULL, LAMBDA = "?", "null", "->"
_MOST_LINES = 40  # of one call or signature
_MOST_DEFINERS = 10  # of a member whose type is looked up by its name alone

_NOISE = re.compile(r'"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])+\'|//[^\n]*|/\*.*?\*/', re.S)
_TYPE_ARGUMENTS = re.compile(r"<[\w\s,.?\[\]&]*>")
_BRACKET = re.compile(r"[(){}\[\],]")
_PARAMETER = re.compile(r"(\w+)\??\s*(\[\]|\.\.\.)?\s*\w+\s*(?:=.*)?$", re.S)
_LITERALS = (  # a lambda comes first, since its body may look like any of the rest
    (re.compile(r"(?:\w+|\(\))\s*[-=]>.*|[\w.]+::\w+", re.S), LAMBDA),
    (re.compile(r'""(?:\s*\+.*)?|[^?]*\+\s*""[^?]*', re.S), "String"),
    (re.compile(r"-?(?:0x[\da-fA-F_]+|[\d_]+)"), "int"),
    (re.compile(r"-?(?:0x[\da-fA-F_]+|[\d_]+)[lL]"), "long"),
    (re.compile(r"-?[\d_]*\.\d+[dD]?"), "double"),
    (re.compile(r"true|false"), "boolean"),
    (re.compile(r"null"), NULL),
    (re.compile(r"[\w.]+\.class"), "Class"),
    (re.compile(r".*\.(?:toString\(\))|String\.(?:format|join|valueOf)\(\)", re.S), "String"),
    (re.compile(r".*\.(?:getBytes|array)\(\)", re.S), "[]"),
    (re.compile(r"(?:(?:Collections|Arrays)\.)?(?:asList|singletonList|emptyList)\(\)"), "List"),
    (re.compile(r"(?:Collections\.)?(?:singleton|emptySet)\(\)"), "Set"),
    (re.compile(r"(?:Collections\.)?(?:singletonMap|emptyMap)\(\)"), "Map"),
)
_CREATION = re.compile(r"new\s+[\w.]*?(\w+)\s*(\[\]|\(\))(?:\s*(?:\{\}|\[\]))*")
_FACTORY = re.compile(r"(List|Set|Map|Optional\w*|Duration|ByteBuffer)\.(?:of\w*|empty|wrap|allocate)\(\)")
_CAST = re.compile(r"\(\s*(\w+)\s*\)\s*-?[\w.]+")
_CHAIN = re.compile(r"(?:this\.)?((?:\w+(?:\(\))?\s*\.\s*)*)(\w+)(\(\))?")
_NOT_TYPES = frozenset(
    {"return", "new", "throw", "else", "case", "in", "var", "instanceof", "out", "ref", "is", "as"}
)


def parameter_types(lines: list[str], start: int, name: str) -> list[str] | None:
    """Those of the definition that starts on this line. A variadic one is UNKNOWN."""
    for parameters in _lists_after(lines, start, name, anywhere=True):
        matches = [_PARAMETER.search(_flatten(parameter)) for parameter in parameters]
        return [UNKNOWN if not m or m[2] == "..." or _is_variable(m[1]) else m[2] or m[1] for m in matches]
    return None


def argument_types(relations: Relations, path: str, line: int, name: str) -> list[list[str]]:
    """For each call of the name on this line."""
    calls = _lists_after(relations.source(path), line, name, anywhere=False)
    return [[_type_of(relations, path, line, argument) for argument in call] for call in calls]


def _is_variable(type_name: str) -> bool:
    """Whether it is named as type parameters are: T, VR, TKey."""
    return (type_name.isupper() and len(type_name) < 4) or (type_name[0] == "T" and type_name[1:2].isupper())


def _lists_after(lines: list[str], line: int, name: str, anywhere: bool) -> list[list[str]]:
    text = _NOISE.sub(_blank, "\n".join(lines[line : line + _MOST_LINES]))
    for _ in range(3):
        text = _TYPE_ARGUMENTS.sub("", text)
    end = len(text) if anywhere else len(text.partition("\n")[0])
    openings = re.compile(rf"\b{re.escape(name)}\s*\(").finditer(text, 0, end)
    return [items for opening in openings for items in [_split(text, opening.end())] if items is not None]


def _blank(match: re.Match[str]) -> str:
    return {'"': '""', "'": "'c'"}.get(match[0][0], "\n" * match[0].count("\n"))


def _split(text: str, start: int) -> list[str] | None:
    """The items of the list that opens before ``start``; None if it does not close."""
    items, depth = [], 0
    for bracket in _BRACKET.finditer(text, start):
        depth += (bracket[0] in "({[") - (bracket[0] in ")}]")
        if depth < 0 or (depth == 0 and bracket[0] == ","):
            items.append(text[start : bracket.start()].strip())
            start = bracket.end()
        if depth < 0:
            return [item for item in items if item]
    return None


def _flatten(expression: str) -> str:
    """With nothing left inside its outermost brackets."""
    kept, depth, start = [], 0, 0
    for bracket in _BRACKET.finditer(expression):
        if bracket[0] in "({[":
            kept += [expression[start : bracket.end()]] * (depth == 0)
            depth += 1
        elif bracket[0] != ",":
            depth -= 1
            start = bracket.start()
    return "".join(kept) + expression[start:]


def _type_of(relations: Relations, path: str, line: int, argument: str) -> str:
    cast = _CAST.fullmatch(argument)
    if cast:
        return cast[1]
    flat = _flatten(argument)
    for pattern, type_name in _LITERALS:
        if pattern.fullmatch(flat):
            return type_name
    made = _CREATION.fullmatch(flat) or _FACTORY.fullmatch(flat)
    if made:
        return "[]" if flat.startswith("new") and made[2] == "[]" else made[1]
    chain = _CHAIN.fullmatch(flat)
    if chain is None:
        return UNKNOWN
    receiver, name, is_call = chain[1].strip(". \n"), chain[2], bool(chain[3])
    declared = UNKNOWN if receiver else _declared(relations.source(path), line, name, is_call)
    if declared != UNKNOWN or not (receiver or name.isupper()):
        return declared
    owner = receiver if receiver[:1].isupper() else _declared(relations.source(path), line, receiver, False)
    return _member_type(relations, owner if owner.isidentifier() else "", name, is_call)


def _declared(lines: list[str], line: int, name: str, is_call: bool) -> str:
    """By the nearest declaration above, or else below, as of a field or method."""
    if not name.isidentifier():
        return UNKNOWN
    after = r"\(" if is_call else r"[=;,):]"
    declaration = re.compile(rf"(\w+)(?:<[^=;()]*>)?(\[\]|\.\.\.)?\s+{name}\s*{after}")
    for text in (*lines[line:0:-1], *lines[line + 1 :]):
        if name in text:
            if re.search(rf"\b{name}\b[\w\s,]*\)?\s*[-=]>|\bvar {name}\b", text):
                return UNKNOWN  # a lambda's parameter
            match = declaration.search(_NOISE.sub(_blank, text))
            if match and match[1] not in _NOT_TYPES and not text.lstrip().startswith("*"):
                return UNKNOWN if _is_variable(match[1]) else "[]" if match[2] else match[1]
    return UNKNOWN


def _member_type(relations: Relations, owner: str, name: str, is_call: bool) -> str:
    """Of ``owner.name``; with no owner, of a constant or method of that name, if all agree."""
    paths = relations.defining(owner or name)
    types = set()
    for path in paths if len(paths) <= _MOST_DEFINERS and (owner or not is_call) else ():
        for symbol in relations.symbols(path):
            if symbol.kind == "enum" and symbol.short_name == owner and name.isupper():
                return owner
            if ("." + symbol.name).endswith(f".{owner}.{name}" if owner else f".{name}"):
                types.add(_declared(relations.source(path)[: symbol.end + 1], symbol.end, name, is_call))
    return types.pop() if len(types) == 1 else UNKNOWN
