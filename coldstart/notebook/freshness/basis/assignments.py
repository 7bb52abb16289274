"""The statements that set a constant again, or add to it. An extractor knows only its first."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import FIELD, Symbol
from coldstart.notebook.freshness.versions import Evidence

_SETTING = re.compile(
    r"[ \t]*(?:(?P<name>\w+)(?:\.\w+|\[[^=]*\])* *(?:[-+*/|&]|\|\||\?\?)?=(?![=>~])"
    r"|(?P<constant>[A-Z][A-Z\d_]+)(?:\.\w+\(| <<))"
)
_LONGEST_STATEMENT = 500  # lines


def later_assignments(version: Evidence) -> dict[str, list[Symbol]]:
    """By dotted name. They stand where the definition does: in its type, or in no symbol at all."""
    symbols, lines = version.facts.symbols, version.lines
    owners = [""] * (len(lines) + 1)
    for symbol in sorted(symbols, key=lambda it: it.start - it.end):
        if symbol.kind != FIELD or "=" in "".join(lines[symbol.start - 1 : symbol.start]):
            owners[symbol.start : symbol.end + 1] = [symbol.name + "."] * (symbol.end + 1 - symbol.start)
    found: dict[str, list[Symbol]] = {}
    end = 0
    for number, line in enumerate(lines, 1):
        if number > end and (setting := _SETTING.match(line)):
            name, end = owners[number] + (setting["name"] or setting["constant"]), _end_of(lines, number)
            found.setdefault(name, []).append(Symbol(name, "constant", number, end))
    return found


def _end_of(lines: list[str], start: int) -> int:
    """Going by the margins: what is deeper, and the brackets that close it."""
    margin, end = len(lines[start - 1]) - len(lines[start - 1].lstrip()), start
    for number, line in enumerate(lines[start : start + _LONGEST_STATEMENT], start + 1):
        if code := line.lstrip():
            depth = len(line) - len(code)
            if depth < margin or (depth == margin and code[0] not in ")]}"):
                break
            end = number
    return end
