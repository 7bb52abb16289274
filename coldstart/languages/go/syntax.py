"""How Go writes types and calls, and where its statements end."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH
from coldstart.languages.engine.braces.source import SEMICOLON_OR_NEWLINE, Source, match_end

_KEYWORDS = (
    "break case chan const continue default defer else fallthrough for func go goto if import interface "
    "map package range return select struct switch type var"
)
_BUILTIN_FUNCTIONS = (
    "append cap clear close complex copy delete imag len make new panic print println recover"
)
_BUILTIN_TYPES = (
    "bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint "
    "uint8 uint16 uint32 uint64 uintptr"
)
_BUILTINS = frozenset(_BUILTIN_TYPES.split())
PREDECLARED = frozenset(
    f"{_KEYWORDS} {_BUILTIN_FUNCTIONS} {_BUILTIN_TYPES} any nil true false iota _".split()
)

STYLE = CallStyle(
    keywords=f"{_KEYWORDS} {_BUILTIN_TYPES} append cap len make new panic",
    selves="",
    supers="",
    prefixes="& * range",
    name_characters="",
    type_arguments=False,
)

NAME = re.compile(r"\w+")
_TYPE_PREFIX = re.compile(
    r"[\s*(]*(?:(\[[^\[\]]*\]|map\[[^\[\]]*(?:\[[^\[\]]*\])?\]|\.\.\.|(?:<-\s*)?chan\b(?:<-)?)|([\w.]+))"
)
_GAP = re.compile(r"[\s;]*")


def type_ref(text: str, generics: dict[str, str]) -> str:
    """The ref of the type that starts this text."""
    position, stars = 0, ""
    while (match := _TYPE_PREFIX.match(text, position, MAX_TYPE_LENGTH)) and match[1]:
        position, stars = match.end(), stars + "*"
    name = match[2] if match else "any"
    return ("!" if name in _BUILTINS else "?" if name in PREDECLARED else generics.get(name, name)) + stars


def statement(source: Source, start: int) -> tuple[int, int]:
    """The range of a statement: it goes on after a line that ends in an operator or inside a literal."""
    code = source.code
    stop = source.find(SEMICOLON_OR_NEWLINE, start, len(code))
    while code.startswith("\n", stop) and not source.is_overworked:
        last, following = code[source.trim(stop) - 1], source.skip_space(stop)
        if last not in ",.+-*/|&=<" and not (last == '"' and code.startswith('\n"', following - 1)):
            break
        stop = source.find(SEMICOLON_OR_NEWLINE, following, len(code))
    return start, max(start, source.trim(stop))


def statements(source: Source, opener: int) -> list[tuple[int, int]]:
    lines, position = [], opener + 1
    while (position := match_end(_GAP, source.code, position)) < source.closers[opener]:
        lines.append(statement(source, position))
        position = max(position + 1, lines[-1][1])
    return lines
