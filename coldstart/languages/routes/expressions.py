"""The text that an expression of strings comes to: literals, templates, formats and sums, in any language."""

from __future__ import annotations

import re
from collections.abc import Callable

_BODY = r"""(?:\\.|[$#]\{[^{}\n]{0,200}\}|(?!(?P=quote))[^\n\\]){0,600}"""
_STRING = rf"""(?P<prefix>\b[rRbBfFu]{{1,2}}|[$@]{{1,2}})?(?P<quote>["'`])(?P<body>{_BODY})(?P=quote)"""
_NAME = r"(?P<name>[A-Za-z_$][\w$]*(?:(?:\.|::|->|\?\.)[A-Za-z_$][\w$]*)*)"
_CALL = r"\((?:[^()\n]|\([^()\n]{0,200}\)){0,300}\)"
OPERAND = re.compile(rf"{_STRING}(?:\.format{_CALL})?|{_NAME}")
_ARGUMENTS = re.compile(rf"(?:{_CALL}|\[[^\[\]\n]{{0,80}}\]|\.\w+){{0,6}}")
_PLUS = re.compile(r"""\s*\+\s*|\s+\.\s+|\.(?=[$"'])|\s+(?=[rf]?["'])""")
_HOLE = re.compile(
    r"[$#]\{([^{}]*)\}|\{(\$[^{}]*)\}|(\$[A-Za-z_]\w*(?:->\w+)*)|\\\(([^()]*)\)|%(?:\(\w+\))?[sdv]"
)
_FORMAT_HOLE = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
_FORMATTER = re.compile(r"(?:[\w.]+\.)?(?:Sprintf|[fF]ormat!?|sprintf)\(\s*")
ANNOTATION = r"(?:\s*: *[\w.&'<>\[\]| ]{1,60}?| +string)?"
_ARROW = r"(?:(?:\([^()]{0,300}\)|\w+)(?:: *\w+)?\s*=>\s*|lambda[^:\n]*:\s*)?\(?\s*"
# What stands between a name and its value.
BINDS = rf"""["']?(?:{ANNOTATION}\s*:?=(?![=>])|\s*=>|\s*:(?![:=]))\s*{_ARROW}"""

# Given a dotted name, the text that it stands for, or None.
Lookup = Callable[[str], "str | None"]


def evaluate(text: str, start: int, lookup: Lookup, unknown: str = "{}") -> tuple[str, int]:
    """The value of the expression that starts here, and its end. What is not known becomes ``unknown``."""
    formatter = _FORMATTER.match(text, start)
    pieces, end, at = [], start, formatter.end() if formatter else start
    while operand := OPERAND.match(text, at):
        end = operand.end()
        if operand["name"]:
            rest = _ARGUMENTS.match(text, end)
            end = rest.end() if rest else end
            value = lookup(_dotted(operand["name"]))
            pieces.append(unknown if value is None else value)
        else:
            pieces.append(_filled(operand, lookup, unknown))
        plus = _PLUS.match(text, end)
        if not plus or (plus[0].isspace() and operand["name"]):
            break
        at = plus.end()
    return "".join(pieces), end


def start_of(line: str, column: int) -> int | None:
    """Where the expression starts that holds this column of a line."""
    start = at = end = 0
    while (operand := OPERAND.search(line, at)) and operand.start() <= column:
        plus = _PLUS.match(line, end) if end else None
        if not plus or plus.end() != operand.start() or plus[0].isspace():
            start = operand.start()
        if column < operand.end():
            return start
        rest = _ARGUMENTS.match(line, operand.end()) if operand["name"] else None
        at = end = rest.end() if rest and rest.end() <= column else operand.end()
    return None


def _dotted(name: str) -> str:
    return re.sub(r"::|->|\?\.", ".", name)


def _filled(string: re.Match[str], lookup: Lookup, unknown: str) -> str:
    def fill(hole: re.Match[str]) -> str:
        if hole[0] in ("{{", "}}"):
            return hole[0][0]
        name = OPERAND.match(hole[hole.lastindex].strip()) if hole.lastindex else None
        value = lookup(_dotted(name["name"])) if name and name["name"] else None
        return unknown if value is None else value

    is_format = any(mark in (string["prefix"] or "") for mark in "fF$")
    return (_FORMAT_HOLE if is_format else _HOLE).sub(fill, string["body"])
