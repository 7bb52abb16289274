"""Java: types, members, imports, and calls with the declared types of their receivers."""

from __future__ import annotations

import re

from coldstart.languages.braces import scanner
from coldstart.languages.braces.calls import extend, is_named
from coldstart.languages.braces.outline import Outline
from coldstart.languages.braces.source import Source, letter, match_end, stop_at
from coldstart.languages.facts import ANY_COUNT, Facts, Import
from coldstart.languages.java_locals import STATEMENT_END, JavaScope
from coldstart.languages.java_syntax import (
    ANNOTATION,
    BUILTINS,
    LETTER,
    NAME,
    TYPES,
    WRITTEN_TYPE,
    Header,
    bases,
    header_and_name,
    parameters,
)

SCANNER = scanner.Scanner(
    scanner.LINE_COMMENT,
    scanner.BLOCK_COMMENT,
    scanner.TRIPLE_QUOTED,
    scanner.DOUBLE_QUOTED,
    scanner.SINGLE_QUOTED,
)

_PACKAGE = re.compile(r"package\s+([\w.]+)\s*;")
_IMPORT = re.compile(rf"import\s+(static\s+|)({letter('$.*')}+)")
_PREAMBLE_END = re.compile(r"\{(?![^(){}]*\}[^(){}]*\))")
_HEADER = re.compile(r"[\s;]*([^(){};=]*)")
_METHOD_TAIL = re.compile(r"[\s\[\]]*(?:throws\b[\w\s.,@]*|default\b[^;]*|)")
_LOCAL_TYPES = [
    re.compile(rf"{word} (?<![\w.]{word} )[A-Z]\w*\s*[{{(<ei]")
    for word in ("class", "interface", "enum", "record")
]
# A `new` whose arguments are plain and followed by no brace is passed over by the pattern itself.
_NEW = re.compile(rf"new\s+({WRITTEN_TYPE})\s*\((?![^()]*\)[;,).])")
_METHOD_REFERENCE = re.compile(r"::\s*([\w$]+)")
_EXPLICIT_ARGUMENTS = re.compile(r"\.<[\w\s.,?<>\[\]]{1,200}>(?=\s*\w)")
_CAPITALISED = re.compile(rf"[A-Z](?<!{letter('$.')}.){LETTER}*")
_BODY = stop_at(r"\{|;")
_BUILTINS = frozenset(BUILTINS.split())


def extract(path: str, text: str, language: str) -> Facts:
    code = _EXPLICIT_ARGUMENTS.sub(lambda match: "." + scanner.blank(match[0][1:]), SCANNER.mask(text))
    # Nothing is read from the text itself, and a third of it is margin that every pass would wade through.
    compact = "\n".join(map(str.strip, code.split("\n")))
    source = Source(compact, compact)
    return _Reader(source if source.is_balanced else Source(code, code)).read()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.code = source.code
        self.facts = Facts()
        self.outline = Outline(source)
        self.generics: dict[str, str] = {}
        self.start = self._read_imports()
        foreign = [entry.alias for entry in self.facts.imports if not entry.module.startswith("java.")]
        self.types = TYPES.without(foreign)
        self.scope = JavaScope(source, self.types, self.generics)
        self.bodies: list[tuple[int, str, str]] = []  # still to be read: `{`, keyword and name of a type
        self.seen: set[int] = set()  # the `{` of every type body

    def read(self) -> Facts:
        facts, start = self.facts, self.start
        self._read_members(start, len(self.code), "", "")
        self._read_bodies()
        self._find_inner_types(start)
        self._read_bodies()
        self.scope.bind_locals(start, self.seen)
        self.outline.finish(facts)
        facts.calls = self.scope.calls()
        self._read_method_references()
        names = set(_CAPITALISED.findall(self.code, start)).difference(_BUILTINS, self.generics)
        names.difference_update([entry.alias for entry in facts.imports])
        facts.uses = sorted(names.difference([symbol.short_name for symbol in facts.symbols]))
        return facts

    def _read_imports(self) -> int:
        """Returns where the declarations start."""
        first_body = _PREAMBLE_END.search(self.code)
        position, limit = 0, first_body.start() if first_body else len(self.code)
        if package := _PACKAGE.search(self.code, 0, limit):
            self.facts.namespaces.append(package[1])
            position = package.end()
        line, imports = self.source.line, self.facts.imports
        for match in _IMPORT.finditer(self.code, position, limit):
            module, _, name = match[2].rpartition(".")
            position = match.end()
            if module and name:
                imports.append(Import(module, name, name.strip("*"), line(position), match[1] and "static"))
        return position

    def _read_bodies(self) -> None:
        while self.bodies:
            opener, keyword, name = self.bodies.pop()
            start, end = opener + 1, self.source.closers[opener]
            if keyword == "enum":
                start = self._read_enum_constants(start, end, name)
            self._read_members(start, end, keyword, name)

    def _open_body(self, opener: int, keyword: str, name: str) -> None:
        if opener not in self.seen:
            self.seen.add(opener)
            self.bodies.append((opener, keyword, name))

    def _read_members(self, position: int, end: int, keyword: str, owner: str) -> None:
        while position < end:
            position = self._read_member(position, end, keyword, owner)

    def _read_member(self, position: int, end: int, keyword: str, owner: str) -> int:
        """Returns where the next member starts."""
        start, stop, text = self._header(position)
        if stop >= end:
            return end
        header, name = header_and_name(text)
        if header.generics:
            self.generics.update(header.generics)
        mark = self.code[stop]
        if header.keyword:
            return self._read_type(header, start, stop)
        if mark == "(":
            return self._read_method(header, name, start, stop, owner)
        if mark == "{":
            if keyword == "record" and name == owner:
                self.outline.add(owner, "constructor", start, self.source.after(stop), header.exported)
            return self.source.after(stop)
        if mark in "=;" and header.type:
            return self._read_field(header, name, start, stop, end, keyword == "interface")
        return stop + 1

    def _header(self, position: int) -> tuple[int, int, str]:
        """The range and text of the next header, read past the arguments of its annotations."""
        start, pieces = -1, []
        while match := _HEADER.match(self.code, position):
            text, stop = match[1], match.end()
            start = match.start(1) if start < 0 else start
            pieces.append(text)
            at = text.rfind("@")
            if at < 0 or not ANNOTATION.fullmatch(text, at) or not self.code.startswith("(", stop):
                break
            self.scope.not_calls.add(stop)
            position = self.source.after(stop)
        return start, stop, " ".join(pieces)

    def _read_type(self, header: Header, start: int, stop: int) -> int:
        source, supers, body = self.source, header.bases, stop
        if self.code[stop] == "(":
            self.scope.not_calls.add(stop)
            body = match_end(_HEADER, self.code, source.after(stop))
            supers = bases(self.code[source.after(stop) : body])
        if not self.code.startswith("{", body):
            return stop + 1
        end = source.after(body)
        if body in self.seen:
            return end
        symbol = self.outline.add(header.name, header.keyword, start, end, header.exported, bases=supers)
        if body != stop:
            components, (symbol.min_args, symbol.max_args) = parameters(
                source.excerpt(stop + 1, source.closers[stop])
            )
            for name, written in components:
                self.outline.field(name, stop, self.types.declared(written, self.generics))
        self._open_body(body, header.keyword, header.name)
        return end

    def _read_method(self, header: Header, name: str, start: int, opener: int, owner: str) -> int:
        closers, code = self.source.closers, self.code
        tail = closers[opener] + 1
        body = tail + 1 if code.startswith(" {", tail) else match_end(_METHOD_TAIL, code, tail)
        mark = code[body : body + 1]
        end = closers[body] + 1 if mark == "{" else body + 1 if mark == ";" else tail
        if not name or not (header.type or name == owner):
            return end
        named, arity = parameters(self.source.excerpt(opener + 1, tail - 1))
        kind = "method" if header.type else "constructor"
        returned = self.types.declared(header.type, self.generics)
        self.outline.add(name, kind, start, end, header.exported, returned, None, arity)
        self.scope.not_calls.add(opener)
        if mark == "{":
            for parameter, written in named:
                self.scope.bind_typed(parameter, written, body, end)
        return end

    def _read_field(
        self, header: Header, name: str, start: int, stop: int, limit: int, is_shared: bool
    ) -> int:
        """``is_shared`` holds in an interface, where every field is a constant."""
        source, end = self.source, stop
        spans = [(start, stop, each) for each in (name, *header.more_names)]
        if self.code[stop] == "=":
            end = source.find(STATEMENT_END, stop, limit)
            values = source.split(stop, end) if self.code.find(",", stop, end) >= 0 else [(stop, end)]
            spans[-1] = (start, values[0][1], spans[-1][2])
            later = ((first, last, NAME.match(self.code, first)) for first, last in values[1:])
            spans += [(first, last, match[0]) for first, last, match in later if match]
        ref = self.types.declared(header.type, self.generics)
        kind = "constant" if is_shared or "final" in header.modifiers else "variable"
        for index, (first, last, each) in enumerate(spans):
            if is_shared or "static" in header.modifiers:
                # The names of `int a, b` get ranges of a character each, so that none lies in another.
                span = (first + index, first + index + 1) if header.more_names else (first, last)
                self.outline.add(each, kind, *span, header.exported, ref)
            else:
                self.outline.field(each, start, ref)
        return end + 1

    def _read_enum_constants(self, start: int, limit: int, owner: str) -> int:
        source = self.source
        end = source.find(STATEMENT_END, start, limit)
        for first, last in source.split(start, end):
            position = first
            while annotation := ANNOTATION.match(self.code, position):
                position = annotation.end()
                if self.code.startswith("(", position):
                    position = source.skip_space(source.after(position))
            if name := NAME.match(self.code, position):
                self.outline.add(name[0], "constant", first, last, type=owner)
                self.scope.not_calls.add(source.skip_space(name.end()))
                body = source.find(_BODY, name.end(), last)
                if body < last and self.code[body] == "{":
                    self._open_body(body, "class", "")
        return end + 1

    def _find_inner_types(self, start: int) -> None:
        """Anonymous and local classes, which stand amid statements."""
        source, code = self.source, self.code
        for match in _NEW.finditer(code, start):
            tail = source.closers[match.end() - 1] + 1
            if code.startswith((" {", "{", "\n"), tail) and code.startswith(
                "{", body := source.skip_space(tail)
            ):
                self._open_body(body, "class", "")
                # Here `this` is not the enclosing type, and has no name that a ref could give.
                self.scope.bind("@", "?", body, source.closers[body])
                self.scope.bind_typed("^", match[1], body, source.closers[body])
        for pattern in _LOCAL_TYPES:
            for match in pattern.finditer(code, start):
                block = source.block(match.start())
                if block >= 0 and block not in self.seen:
                    self._read_member(match.start(), len(code), "", "")

    def _read_method_references(self) -> None:
        for match in _METHOD_REFERENCE.finditer(self.code):
            ref = extend(self.scope.ref_before(match.start()), "" if match[1] == "new" else "." + match[1])
            if is_named(ref):
                self.facts.calls.append((ref, self.source.line(match.start(1)), ANY_COUNT))
