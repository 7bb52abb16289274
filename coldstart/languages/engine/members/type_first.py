"""Languages whose members start with their type: ``bool save(Tile tile)``.

The members of each body are read one after another. What cannot be read is skipped to the end of its
statement or block, so that it costs only itself.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces import headers
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH, split_list
from coldstart.languages.engine.braces.source import BLOCK_OR_SEMICOLON, SEMICOLON, any_of, match_end, stop_at
from coldstart.languages.engine.members.reader import ANGLES, Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol

_PARENTHESES = r"\([^();]{0,300}(?:\([^();]{0,300}\)[^();]{0,300}){0,9}\)"
_FUNCTION = rf"Function(?:<[^()]{{0,99}}>)?{_PARENTHESES}"
TYPE = (
    rf"(?:{_FUNCTION}|[\w$]+(?:(?:\s{{0,40}}\.|::)[\w$]+){{0,9}}(?:{ANGLES}(?:\.\w+)?)?|{_PARENTHESES})"
    rf"[?*]?(?:\[,*\]\??){{0,4}}(?:\s+{_FUNCTION}\??){{0,2}}"
)
PARAMETER = re.compile(
    r"(?:(?P<type>[\w$.]+(?:<.*>)?\??(?:\[\]|\.\.\.)?)\s+)?(?P<name>[\w$]+)\s*(?:=.*)?$", re.DOTALL
)

_GAP = re.compile(r"[\s;,]*")
_BODY = stop_at(r"\{|;|=>")
_NAME = re.compile(r"[\w$]+(?=\s*(?:[=,;]|$))")
_BOUND = re.compile(r"\bwhere\s+(\w+)\s*:\s*(?:class\??\s*,\s*)?([A-Z][\w.]*)")
_BASE_MARK = re.compile(r"\b(?:extends|implements|with|on)\b|[:=]")
_BASES_END = re.compile(r"\b(?:where|permits)\b")
_CALLABLE_TAIL = re.compile(r"\s*(?:async\*?\s*|sync\*\s*|)(?:\{|=>|where\b)")
_LOCAL_TYPE = rf"[\w.]{{1,200}}(?:{ANGLES})?\??(?:\[\])?(?: {_FUNCTION})?"


def member_pattern(modifiers: str, type_keywords: str, name: str) -> re.Pattern[str]:
    """The header of a type, up to its name, or of another member, up to what follows its name."""
    return re.compile(
        rf"(?P<modifiers>(?:(?:{any_of(modifiers.split())}|@[A-Z]\w*)\s+){{0,9}})"
        rf"(?:(?P<keyword>{type_keywords})\s+(?P<declared>[\w$]+)\s*(?P<parameters>{ANGLES})?"
        rf"|(?:(?P<leading>{ANGLES})\s*)?(?:(?!(?:get|set|operator)\b)(?P<type>{TYPE})(?:\s+(?!\s)|(?<=>)))?"
        rf"(?P<name>{name})(?P<generics>{ANGLES})?(?P<mark>\s*(?:=>|[(\[{{=;,])|[ \t]*(?:\n|\Z)))"
    )


def local_pattern(anchor: str, modifiers: str, inferred: str) -> re.Pattern[str]:
    """A local's type, its name and the mark after it. `inferred` are the words that stand for a type."""
    return re.compile(
        rf"{anchor}(?=\w)(?:(?:{any_of(modifiers.split())}) +){{0,3}}"
        rf"(?=[A-Z]|_[A-Z]|[a-z]+\.[A-Z]|(?:{any_of(inferred.split())})\b)"
        rf"({_LOCAL_TYPE}) +([\w$]+)(?:<[\w, ]{{1,80}}>| ?)(?=(=(?![=>])|in\b|[;:,)(\n]))"
    )


class TypeFirstReader(Reader):
    parameter = PARAMETER
    member: re.Pattern[str]
    local: re.Pattern[str]
    # A local of these takes the type of each value that it is given.
    dynamic_types: tuple[str, ...] = ("dynamic",)
    annotation = re.compile(r"@(?!interface\b)[\w$.]+(?:<[\w<>, ]*>)?")
    # The kind of each word that declares a type, where it is not that word.
    type_kinds: dict[str, str]
    # Words that look like a type before a name, but start a statement.
    statements: frozenset[str]

    def read_declarations(self) -> None:
        self.arrows: set[int] = set()  # the `=>` of each declaration
        self.pending = [(self.header_end, len(self.code), "")]  # ranges of members, and their type's name
        self.type_bodies: set[int] = set()
        self.read_pending()

    def read_pending(self) -> None:
        while self.pending:
            position, end, owner = self.pending.pop()
            while (position := match_end(_GAP, self.code, position)) < end:
                position = max(position + 1, self.read_member(position, end, owner))

    def open_body(self, opener: int, start: int, owner: str) -> None:
        self.bodies.add(opener)
        self.type_bodies.add(opener)
        self.pending.append((start, self.source.closers[opener], owner))

    def is_exported(self, name: str, modifiers: str) -> bool:
        return "private" not in modifiers

    def statement_end(self, start: int, position: int, limit: int) -> int:
        return self.source.find(SEMICOLON, position, limit)

    def body_start(self, start: int, position: int, limit: int) -> int:
        """The ``{``, ``=>`` or ``;`` that ends a header."""
        return self.source.find(_BODY, position, limit)

    def skip_statement(self, position: int, limit: int) -> int:
        stop = self.source.find(BLOCK_OR_SEMICOLON, position, limit)
        return self.source.after(stop) if self.code.startswith("{", stop, limit) else stop + 1

    def name_of(self, header: re.Match[str]) -> str:
        return header["name"]

    # Members

    def read_member(self, start: int, limit: int, owner: str) -> int:
        """Returns where the next member may start."""
        position = self.skip_annotations(start)
        header = self.member.match(self.code, position, limit)
        if not header or header["type"] in self.statements or header["name"] in self.statements:
            return self.skip_statement(position, limit)
        if header["keyword"]:
            return self.read_type(header, start, limit)
        mark = header["mark"].lstrip()
        if mark in ("(", "["):
            return self.read_callable(header, start, limit, owner)
        if mark in ("{", "=>") or header["name"].startswith("get "):
            return self.read_property(header, start, limit)
        if header["type"] or header["modifiers"]:
            return self.read_field(header, start, limit, owner)
        return self.skip_statement(position, limit)

    def skip_annotations(self, position: int) -> int:
        source, code = self.source, self.code
        while annotation := self.annotation.match(code, position):
            position = annotation.end()
            if code.startswith(("(", "["), position):
                self.scope.not_calls.add(position)
                position = source.after(position)
            position = source.skip_space(position)
        return position

    def read_type(self, header: re.Match[str], start: int, limit: int) -> int:
        source, code, name, position = self.source, self.code, header["declared"], header.end()
        keyword = header["keyword"].split()[-1]
        self.note_generics(header["parameters"])
        stop = source.find(BLOCK_OR_SEMICOLON, position, limit)
        has_body = code.startswith("{", stop, limit)
        end = source.after(stop) if has_body else source.trim(min(stop + 1, limit))
        kind = self.type_kinds.get(keyword, keyword)
        symbol = self.outline.add(name, kind, start, end, self.is_exported(name, header["modifiers"]))
        if code.startswith("(", position):
            named, (symbol.min_args, symbol.max_args) = self.parameters(position)
            self.add_components(named, position, end)
            position = source.after(position)
        self.describe_type(symbol, self._clauses(position, stop))
        if has_body:
            self.open_body(stop, self.read_constants(stop, name) if kind == "enum" else stop + 1, name)
        return end

    def describe_type(self, symbol: Symbol, clauses: str) -> None:
        symbol.bases = self.types.bases(split_list(_BASE_MARK.sub(",", _BASES_END.split(clauses)[0])))

    def _clauses(self, start: int, stop: int) -> str:
        """The text between a header and its body, having noted the bounds in it."""
        text = self.code[start : min(stop, start + 4 * MAX_TYPE_LENGTH)]
        if "where" in text:
            self.generics.update(_BOUND.findall(text))
        return text

    def read_callable(self, header: re.Match[str], start: int, limit: int, owner: str) -> int:
        name, opener = self.name_of(header), header.end() - 1
        is_constructor = not header["type"] and name.partition(".")[0] == owner
        if not (is_constructor or self.declares_function(header)):
            return self.skip_statement(header.start(), limit)
        self.note_generics(header["generics"] or header["leading"])
        tail = self.source.after(opener)
        stop = self.body_start(start, tail, limit)
        self._clauses(tail, stop)
        end = self.body_end(start, stop, limit)
        named, arity = self.parameters(opener)
        kind = "constructor" if is_constructor else "method" if owner else "function"
        exported = self.is_exported(name.rpartition(".")[2], header["modifiers"])
        returned = owner if is_constructor else self.declared(header["type"])
        symbol = self.outline.add(name.rpartition(".")[2], kind, start, end, exported, returned, None, arity)
        self.bind_all(named, opener, end)
        self.describe_callable(symbol, header, named)
        return end

    def declares_function(self, header: re.Match[str]) -> bool:
        """Otherwise it is a call, in a script."""
        return bool(header["type"] or header["modifiers"])

    def describe_callable(self, symbol: Symbol, header: re.Match[str], named: list[tuple[str, str]]) -> None:
        """A language's chance to add what only it knows."""

    def describe_value(self, symbol: Symbol, header: re.Match[str]) -> None:
        """The same for a field or a property."""

    def body_end(self, start: int, stop: int, limit: int) -> int:
        if self.code.startswith("{", stop, limit):
            self.bodies.add(stop)
            return self.source.after(stop)
        if self.code.startswith("=>", stop):
            self.arrows.add(stop)
            stop = self.statement_end(start, stop, limit)
        return self.source.trim(stop + self.code.startswith(";", stop))

    def read_property(self, header: re.Match[str], start: int, limit: int) -> int:
        stop = header.end() - len(header["mark"].lstrip())
        name, end = self.name_of(header), self.body_end(start, stop, limit)
        following = self.source.skip_space(end)
        if self.code.startswith("=", following):
            end = self.body_end(start, self.statement_end(start, following, limit), limit)
        exported = self.is_exported(name, header["modifiers"])
        symbol = self.outline.add(
            name.rpartition(".")[2], "property", start, end, exported, self.declared(header["type"])
        )
        self.describe_value(symbol, header)
        return end

    def read_field(self, header: re.Match[str], start: int, limit: int, owner: str) -> int:
        source, modifiers, first = self.source, header["modifiers"], header.start("name")
        stop = self.statement_end(start, first, limit)
        names = [(header["name"], start, self.body_end(start, stop, limit))]
        if self.code.find(",", first, stop) >= 0:
            later = ((_NAME.match(self.code, *item), item) for item in source.split(first, stop)[1:])
            more = [(name[0], *item) for name, item in later if name]
            names = [(header["name"], start, more[0][1]), *more] if more else names
        ref = self.declared(header["type"])
        is_assigned = header["mark"].endswith("=")
        for name, first, last in names:
            if kind := self.field_kind(modifiers, owner):
                symbol = self.outline.add(name, kind, first, last, self.is_exported(name, modifiers), ref)
            elif owner:
                symbol = self.outline.field(name, first, last, ref, self.is_exported(name, modifiers))
            else:
                continue
            self.describe_value(symbol, header)
            if is_assigned and not ref:
                self.infer_type(symbol, header.end())
        return stop

    def field_kind(self, modifiers: str, owner: str) -> str:
        if "const" in modifiers or (
            "static" in modifiers and ("final" in modifiers or "readonly" in modifiers)
        ):
            return "constant"
        return "variable" if "static" in modifiers else ""

    # Locals

    def bind_locals(self) -> None:
        source, scope, code, variables = self.source, self.scope, self.code, self.variables
        for match in self.local.finditer(code, self.header_end):
            anchor, (written, name, mark) = match.start(), match.groups()
            block = source.block(match.start(1))
            if code[anchor] == "(" and anchor in scope.not_calls:
                continue
            if mark == "(":
                self._read_local_function(match, block)
            elif block not in self.type_bodies or code[anchor] == "(":
                end = source.closers.get(block, len(code))
                if code[anchor] == "(":
                    end = headers.end_after_brackets(source, anchor)
                ref = self.ref(written)
                if ref == "?" and mark in (";", "\n"):
                    variables.declare(name, match.end(), end, "?", is_set=False)
                elif mark == "=" and written in self.dynamic_types:
                    value = source.skip_space(match.end() + 1)
                    variables.declare(name, value + 1, end, (value, ""))
                elif ref == "?" and mark in ("=", "in", ":"):
                    scope.infer(name, match.end() + len(mark), end, "" if mark == "=" else "[]")
                else:
                    scope.bind(name, ref, match.end(), end)

    def _read_local_function(self, match: re.Match[str], block: int) -> None:
        opener = match.end()
        if opener not in self.scope.not_calls and _CALLABLE_TAIL.match(self.code, self.source.after(opener)):
            start = self.source.skip_space(match.start() + 1)
            self.read_member(start, self.source.closers.get(block, len(self.code)), "")
