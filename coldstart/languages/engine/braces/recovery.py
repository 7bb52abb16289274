"""Pairs brackets that do not balance, so that half-written code costs only the broken definition.

Indentation decides. While a kind of bracket lacks closers, one of that kind ends before the first line
that is no deeper than the line it opened on. While a kind has too many, a closer that is deeper than
its opener's line, or in the middle of a later line, is passed over.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.brackets import Brackets

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_BRACKET = re.compile(r"[(){}\[\],]")
_CONTENT = re.compile(r"\S")
# Lines that stand level with the brace around them, and braces whose whole content does.
_LABEL = re.compile(r"case\b|default\b|[\w ]+:\s*$|\"")
_FLAT_BLOCK = re.compile(r"(?:inline\s+)?namespace\b|extern\s*\"")


def pair_by_indentation(code: str) -> Brackets:
    pairing = _Pairing(code)
    start = 0
    for line in code.split("\n"):
        content = line.lstrip()
        if content:
            pairing.read_line(start, len(line) - len(content), content.rstrip())
        start += len(line) + 1
    while pairing.stack:
        pairing.abandon(pairing.last)
    closers = pairing.closers
    openers, partners = sorted(closers), sorted(closers, key=closers.__getitem__)
    kinds = "".join(code[opener] for opener in openers).encode()
    return Brackets(openers, list(map(pairing.count, openers)), sorted(closers.values()), partners, kinds)


class _Pairing:
    def __init__(self, code: str) -> None:
        self.code = code
        self.missing = {opener: code.count(opener) - code.count(end) for end, opener in _OPENER_OF.items()}
        self.stack: list[tuple[int, int]] = []  # offset, and the indentation of its statement
        self.closers: dict[int, int] = {}
        self.commas: dict[int, int] = {}
        self.last = 0  # the last character of the line before

    def read_line(self, start: int, indent: int, content: str) -> None:
        self._leave_deeper(indent, content)
        first = start + indent
        level = -1 if _FLAT_BLOCK.match(content) else indent
        for match in _BRACKET.finditer(content):
            mark, position = match[0], first + match.start()
            if mark in "([{":
                self.stack.append((position, level))
            elif mark != ",":
                level = min(level, self._close(_OPENER_OF[mark], position, first, indent))
            elif self.stack:
                self.commas[self.stack[-1][0]] = self.commas.get(self.stack[-1][0], 0) + 1
        self.last = first + len(content) - 1

    def abandon(self, last: int) -> None:
        position, _ = self.stack.pop()
        self.closers[position] = max(position, last)
        self.missing[self.code[position]] -= 1

    def count(self, opener: int) -> int:
        if opener in self.commas:
            return self.commas[opener] + 1
        return int(bool(_CONTENT.search(self.code, opener + 1, self.closers[opener])))

    def _top(self) -> str:
        return self.code[self.stack[-1][0]] if self.stack else ""

    def _leave_deeper(self, indent: int, content: str) -> None:
        if _LABEL.match(content):
            return
        while self.stack and self.missing[self._top()] > 0:
            level = self.stack[-1][1]
            if level < indent or (level == indent and _OPENER_OF.get(content[0]) == self._top()):
                return
            self.abandon(self.last)

    def _close(self, kind: str, position: int, first: int, indent: int) -> int:
        """Returns the indentation of the statement that this closer carries on."""
        while self._top() not in (kind, "") and self.missing[self._top()] > 0 and self.missing[kind] >= 0:
            self.abandon(position - 1)
        if self._top() == kind:
            opener, level = self.stack[-1]
            is_stray = self.missing[kind] < 0 and kind == "{" and opener < first and 0 <= level < indent
            if not is_stray:
                self.stack.pop()
                self.closers[opener] = position
                return level if level >= 0 else indent
        self.missing[kind] += 1
        return indent
