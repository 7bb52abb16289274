"""Reads an outline by a table, in one pass over the lines. Ranges come from indentation and brackets alone."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS, TYPE_KINDS, Facts, Import, Symbol
from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.outlines.syntax import Rule, Syntax
from coldstart.languages.outlines.tables import TABLES
from coldstart.languages.registry import LANGUAGES, language_of

_FILLED = re.compile(r"[^\n]")
_GOES_ON = "\0"  # in masked text, opens a line that is the rest of a string
_BRACKET = re.compile(r"[(\[{}\])]")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_DEEPEST = 20  # definitions within definitions
_HEAD = 600  # characters in which a definition must show what it is


def extract(path: str, text: str, language: str) -> Facts:
    syntax = TABLES[language]
    return facts_of(text, masked(text, syntax), syntax, language)


def visible(path: str, text: str) -> str:
    return masked(text, TABLES[language_of(path, text)]).replace(_GOES_ON, '"')


def facts_of(text: str, code: str, syntax: Syntax, language: str) -> Facts:
    facts, separators = Facts(), LANGUAGES[language].separators
    reader = _Reader(text, code, syntax)
    facts.symbols = reader.read()
    facts.imports = sorted(_imports(text, code, syntax), key=lambda entry: entry.line)
    if syntax.namespace and (found := re.search(syntax.namespace, code, re.M)):
        facts.namespaces = [found[1]]
    if syntax.exports and (found := re.search(syntax.exports, code[-_HEAD:], re.M)):
        facts.config["returns"] = found[1]
    lines = LineCounter(code)
    for call in re.finditer(syntax.calls, code, re.M) if syntax.calls else ():
        ref, start = call["ref"], call.start("ref")
        for separator in separators:
            ref = ref.replace(separator, ".")
        head, dot, rest = ref.partition(".")
        # What is left of a chain whose start the pattern did not take is a member of something unknown.
        is_unknown = not head or head[0] == "$" or code.endswith(separators, 0, start)
        ref = (
            "@" + dot + rest
            if head in LANGUAGES[language].selves
            else "?." + (rest or head)
            if is_unknown
            else ref
        )
        if call.end("ref") not in reader.name_ends and ref[-1] not in "@.":
            facts.calls.append((ref, lines.at(call.end("ref")), ANY_COUNT))
    return facts


def masked(text: str, syntax: Syntax) -> str:
    """The text with its offsets kept, comments as spaces and strings as quotes."""
    opener, closer = syntax.nested_comment or ("", "")
    hidden = re.compile(
        f"(?P<nested>{re.escape(opener) or '(?!)'})|(?P<comment>{syntax.comments})|{syntax.strings}", re.M
    )
    marks = re.compile(f"{re.escape(opener)}|{re.escape(closer)}")
    pieces: list[str] = []
    done = 0
    while found := hidden.search(text, done):
        start, end = found.span()
        if found["nested"]:
            depth, end = 0, len(text)
            for mark in marks.finditer(text, start):
                depth += 1 if mark[0] == opener else -1
                if not depth:
                    end = mark.end()
                    break
        is_comment = found["nested"] or found["comment"]
        blank = _FILLED.sub(" " if is_comment else '"', text[start:end])
        pieces += text[done:start], blank.replace('\n"', "\n" + _GOES_ON)
        done = end
    return "".join([*pieces, text[done:]])


class _Open:
    """A definition whose end has not been met."""

    def __init__(self, symbol: Symbol, indent: int, depth: int, is_flat: bool, has_closer: bool) -> None:
        self.symbol, self.indent, self.depth, self.is_flat = symbol, indent, depth, is_flat
        self.has_closer, self.is_closed = has_closer, False


class _Reader:
    def __init__(self, text: str, code: str, syntax: Syntax) -> None:
        self._text, self._code, self._syntax = text, code, syntax
        self._rules = [(rule, re.compile(rule.pattern, re.M).match) for rule in syntax.rules]
        self._goes_on, self._closes = re.compile(syntax.goes_on).match, re.compile(syntax.closes).match
        self._flat, self._private = re.compile(syntax.flat).match, re.compile(syntax.private).match
        self._opens = re.compile(syntax.opens).match
        self._open: list[_Open] = []
        self._last_of: dict[int, Symbol] = {}  # by the id of a parent, or 0, its latest member
        self._symbols: list[Symbol] = []
        self.name_ends: set[int] = set()

    def read(self) -> list[Symbol]:
        code, steps = self._code, _bracket_steps(self._code)
        offset = depth = last = 0
        for number, line in enumerate(code.split("\n"), 1):
            body = line.lstrip()
            start = offset + len(line) - len(body)
            if body and line[0] != _GOES_ON:
                indent = len(line[: len(line) - len(body)].expandtabs())
                self._close(start, indent, depth, last)
                self._define(number, start, indent, depth)
            last = number if body else last
            depth += steps.get(number, 0)
            offset += len(line) + 1
        for entry in self._open:
            entry.symbol.end = last
        return self._symbols

    def _close(self, start: int, indent: int, depth: int, last: int) -> None:
        code = self._code
        while self._open:
            top = self._open[-1]
            if not top.is_closed and depth >= top.depth:
                if depth > top.depth or indent > top.indent:
                    return
                is_level = indent == top.indent
                if is_level and self._closes(code, start) and top.has_closer:
                    top.is_closed = True
                    return
                if is_level and (not self._flat(code, start) if top.is_flat else self._goes_on(code, start)):
                    return
            self._open.pop().symbol.end = last

    def _define(self, number: int, start: int, indent: int, depth: int) -> None:
        parent = self._open[-1].symbol if self._open else None
        for rule, match in self._rules if len(self._open) < _DEEPEST else ():
            if _may_stand(rule, parent) and (found := match(self._code, start, start + _HEAD)):
                self.name_ends.add(found.end("name"))
                name = (
                    self._text[slice(*found.span("name"))].strip("`'\"").replace("::", ".").replace(":", ".")
                )
                if name.strip("."):
                    symbol = self._symbol(
                        rule.kind, name, parent, number, not self._private(self._code, start)
                    )
                    is_flat, has_closer = self._flat(self._code, start), self._opens(self._code, start)
                    self._open.append(_Open(symbol, indent, depth, bool(is_flat), bool(has_closer)))
                return

    def _symbol(self, kind: str, name: str, parent: Symbol | None, line: int, is_exported: bool) -> Symbol:
        # `function M.helper` within a function still belongs to M.
        is_own = parent and parent.kind and not (parent.kind in CALLABLE_KINDS and "." in name)
        name = f"{parent.name}.{name}" if parent and is_own else name
        before = self._last_of.get(id(parent) if parent else 0)
        if self._syntax.has_clauses and before and (before.name, before.kind) == (name, kind):
            return before
        if kind == "function" and parent and parent.kind in TYPE_KINDS - {"module"}:
            kind = "method"
        symbol = self._last_of[id(parent) if parent else 0] = Symbol(name, kind, line, line, is_exported)
        if kind:
            self._symbols.append(symbol)
        return symbol


def _may_stand(rule: Rule, parent: Symbol | None) -> bool:
    if rule.inside:
        return (parent.kind if parent else "top") in rule.inside.split()
    return parent is None or rule.is_nested or parent.kind in TYPE_KINDS - {"type", "enum", "record"}


def _bracket_steps(code: str) -> dict[int, int]:
    """Line -> how many more brackets are open after it than before. One that is never closed does not count."""
    steps: dict[int, int] = {}
    lines = LineCounter(code)
    opened: list[tuple[str, int]] = []
    for found in _BRACKET.finditer(code):
        line = lines.at(found.start())
        if found[0] not in _OPENERS:
            opened.append((found[0], line))
        elif opened and opened[-1][0] == _OPENERS[found[0]] and (first := opened.pop()[1]) != line:
            steps[first] = steps.get(first, 0) + 1
            steps[line] = steps.get(line, 0) - 1
    return steps


def _imports(text: str, code: str, syntax: Syntax) -> Iterator[Import]:
    for pattern, kind in syntax.imports:
        lines = LineCounter(text)
        for found in re.finditer(pattern, text, re.M):
            first = found.end() - len(found[0].lstrip())
            if code[first] != text[first] or code[first] in '"' + _GOES_ON:
                continue  # in a comment or a string
            parts, line = found.groupdict(), lines.at(found.start("module"))
            module = found["module"].replace("::", ".").replace("\\", "/")
            for last in re.findall(r"[\w.]+", parts.get("modules") or ""):
                yield Import(f"{module}.{last}", "", last.rpartition(".")[2], line, kind)
            for name in re.findall(r"[^\s,()\[\]]+", parts.get("names") or ""):
                yield Import(module, name.partition("/")[0], name.partition("/")[0], line, kind)
            if parts.get("all") is not None:
                yield Import(module, "*", "", line, kind)
            elif parts.get("member"):
                yield Import(module, found["member"], parts.get("alias") or "", line, kind)
            elif not parts.get("modules") and (parts.get("alias") or not parts.get("names")):
                alias = parts.get("alias") or (
                    module.rpartition(".")[2] if parts.get("short") is not None else ""
                )
                yield Import(module, "", alias, line, kind)
