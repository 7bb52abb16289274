"""The text that an expression comes to, with the constants that it names filled in."""

from __future__ import annotations

import re
from collections.abc import Mapping

from coldstart.languages.engine.facts import CALLABLE_KINDS, enclosing
from coldstart.languages.routes.expressions import ANNOTATION, BINDS, evaluate
from coldstart.link.values import CALLABLE, VARIABLE
from coldstart.navigate.graph.linking import View
from coldstart.navigate.graph.relations import Relations
from coldstart.system.memo import Memo

_UNTOLD = "\0"
_MOST_STEPS = 6  # from one name to the next
_LONGEST_DEFINITION = 12  # lines
_LIST, _NEXT_ITEM = re.compile(r"(?:[\[{]|arrayOf\()\s*"), re.compile(r"""\s*,\s*(?=[\w"'`])""")
_RETURNS = re.compile(r"(?:\breturn\b|=>)\s*\(?\s*")


class Constants:
    def __init__(self, relations: Relations, view: View, texts: Mapping[str, str]) -> None:
        """``texts`` stand in for those of the files, as the view's outlines do."""
        self._view = view
        self.lines: Memo[str, list[str]] = Memo(
            lambda path: ["", *texts[path].split("\n")] if path in texts else relations.source(path)
        )
        self._known: dict[tuple[str, int, str], str | None] = {}
        self._steps = 0

    def of_route(self, path: str, line: int, written: str, unknown: str) -> list[str]:
        """One text, or each of a list."""

        def lookup(name: str) -> str | None:
            return self._value(path, line, name)

        item = _LIST.match(written)
        if not item:
            return [evaluate(written, 0, lookup, unknown)[0]]
        found = []
        while item:
            value, end = evaluate(written, item.end(), lookup, unknown)
            found.append(value)
            item = _NEXT_ITEM.match(written, end)
        return found

    def of_request(self, path: str, line: int, text: str, start: int) -> tuple[str, int]:
        """A name that holds no part of a path is most likely an id, and stays a hole."""

        def lookup(name: str) -> str | None:
            value = self._value(path, line, name)
            return value if value and "/" in value else None

        return evaluate(text, start, lookup)

    def _value(self, path: str, line: int, name: str) -> str | None:
        key = path, line, name
        if key not in self._known and self._steps < _MOST_STEPS:
            self._steps += 1
            self._known[key] = None
            try:
                found = self._local(path, line, name)
                self._known[key] = (
                    self._defined(path, line, name) if found is None else None if found == _UNTOLD else found
                )
            finally:
                self._steps -= 1
        return self._known.get(key)

    def _local(self, path: str, line: int, name: str) -> str | None:
        """None if it is no local; _UNTOLD if it is one of which nothing is known."""
        if "." in name:
            return None
        lines, around = self.lines[path], enclosing(self._view.outline(path).symbols, line)
        is_inside = bool(around and around.kind in CALLABLE_KINDS)
        first = around.start if around and is_inside else max(line - 60, 1)
        word = re.escape(name)
        binding = re.compile(rf"(?<![\w$.]){word}{ANNOTATION}\s*:?=(?![=>])\s*")
        parameter = re.compile(
            rf"(?:\b(?:def|func|function|fn|fun)\b.*[(,]|^[^=]*[:=] *(?:async )?\((?:.*,)?) *{word}\b"
        )
        for number in range(line, max(first, line - 200) - 1, -1):
            text = lines[number][:1000] if number < len(lines) and name in lines[number] else ""
            found = binding.search(text) if number < line else None
            if found and f"{name}.replace(" not in text:
                value = self._after(path, number, text, found.end())
                # Where the assignment is conditional, the default counts.
                is_conditional = _indent(text) > (_indent(lines[line]) if is_inside else 0)
                if value is not None and not (is_conditional and "{}" in value):
                    return value
                if not is_conditional:
                    return _UNTOLD
            if parameter.search(text):
                return _UNTOLD
        return None

    def _defined(self, path: str, line: int, name: str) -> str | None:
        value = self._view.meaning(path, line, re.sub(r"^(this|self|\$this)\.", "@.", name))
        symbols = self._view.outline(value.place).symbols if value.kind in (VARIABLE, CALLABLE) else ()
        symbol = next((it for it in symbols if it.name == value.name), None)
        if not symbol or symbol.end - symbol.start > _LONGEST_DEFINITION:
            return None
        text = "\n".join(self.lines[value.place][symbol.start : symbol.end + 1])
        found = re.search(rf"(?<![\w$]){re.escape(symbol.short_name)}{BINDS}", text)
        if symbol.kind in CALLABLE_KINDS and text.count("return") < 2:
            found = found or _RETURNS.search(text)
        if not found:
            return None
        return self._after(value.place, symbol.start + text.count("\n", 0, found.end()), text, found.end())

    def _after(self, path: str, line: int, text: str, start: int) -> str | None:
        value = evaluate(text, start, lambda name: self._value(path, line, name))[0]
        return value if value.strip("{}") or text.startswith(('""', "''"), start) else None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
