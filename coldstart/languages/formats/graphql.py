"""GraphQL: types with their fields, operations and fragments."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts, Import, Symbol
from coldstart.languages.engine.line_outline import LineCounter

_TOKEN = re.compile(
    r'''"""[\s\S]*?(?:(?<!\\)"""|\Z)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'''
    r"""|\#[ ]?import\b[^\n"']*["'](?P<imported>[^\n"']+).*|\#.*"""
    r"|(?P<token>[@$]?[A-Za-z_]\w*|\.\.\.|[{}():=|&])"
)
_KINDS = {
    "type": "type", "input": "type", "union": "type", "scalar": "type", "interface": "interface",
    "enum": "enum", "directive": "directive", "schema": "schema", "fragment": "fragment",
    "query": "query", "mutation": "mutation", "subscription": "subscription",
}  # fmt: skip
_WITH_MEMBERS = {"type": "field", "interface": "field", "enum": "constant"}
_BUILT_IN = frozenset({"Int", "Float", "String", "Boolean", "ID"})
_BEFORE_TYPE = frozenset({":", "=", "|", "&", "implements", "on", "..."})


def extract(path: str, text: str, language: str) -> Facts:
    reader, lines = _Reader(), LineCounter(text)
    for match in _TOKEN.finditer(text):
        if match["token"]:
            start = match.start()
            reader.take(match["token"], lines.at(start), start == 0 or text[start - 1] == "\n")
        elif match["imported"]:
            reader.facts.imports.append(Import(match["imported"], "*", "", lines.at(match.start())))
    facts = reader.facts
    facts.symbols = [symbol for symbol in facts.symbols if symbol.name]
    facts.uses = sorted(reader.uses - _BUILT_IN)
    return facts


class _Reader:
    __slots__ = ("facts", "uses", "definition", "member", "previous", "braces", "parentheses")

    def __init__(self) -> None:
        self.facts = Facts()
        self.uses: set[str] = set()
        self.definition = Symbol("", "", 0, 0)
        self.member: Symbol | None = None
        self.previous = ""
        self.braces = self.parentheses = 0

    def take(self, token: str, line: int, at_margin: bool) -> None:
        # A keyword at the margin starts afresh, so that an unclosed definition costs only itself.
        outside = at_margin or not (self.braces or self.parentheses)
        if outside and token == "extend":
            self.braces = self.parentheses = 0
        elif outside and token in _KINDS and not self._awaits_name():
            self._start_definition(token, line)
        else:
            self._continue_definition(token, line)
        self.previous = token

    def _awaits_name(self) -> bool:
        return self.previous in _KINDS and not self.definition.name

    def _start_definition(self, keyword: str, line: int) -> None:
        self.definition = Symbol("schema" if keyword == "schema" else "", _KINDS[keyword], line, line)
        self.facts.symbols.append(self.definition)
        self.member = None
        self.braces = self.parentheses = 0

    def _continue_definition(self, token: str, line: int) -> None:
        if token in ("{", "}"):
            self.braces = max(0, self.braces + (1 if token == "{" else -1))
        elif token in ("(", ")"):
            self.parentheses = max(0, self.parentheses + (1 if token == "(" else -1))
        elif token[0].isalpha() or token[0] in "_@":
            self._take_name(token, line)
        self.definition.end = line
        if self.member and self.braces:
            self.member.end = line

    def _take_name(self, name: str, line: int) -> None:
        definition = self.definition
        if self._awaits_name() and not self.braces:
            definition.name = name.lstrip("@")
        elif name[0] == "@" or name == "on":
            return
        elif self.previous in _BEFORE_TYPE:
            self._take_type(name)
        elif (
            self.braces == 1 and not self.parentheses and definition.name and definition.kind in _WITH_MEMBERS
        ):
            self.member = Symbol(f"{definition.name}.{name}", _WITH_MEMBERS[definition.kind], line, line)
            self.facts.symbols.append(self.member)

    def _take_type(self, name: str) -> None:
        if self.previous in ("implements", "&"):
            self.definition.bases.append(name)
        # Capitals alone are an enum's value or a directive's location.
        if self.previous == "..." or (name[0].isupper() and not name.isupper()):
            self.uses.add(name)
