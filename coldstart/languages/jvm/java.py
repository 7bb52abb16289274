"""Java: types, members, imports, and calls with the declared types of their receivers."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import extend, is_named
from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH
from coldstart.languages.engine.braces.source import (
    BLOCK_OR_SEMICOLON,
    SEMICOLON,
    find_in_order,
    match_end,
)
from coldstart.languages.engine.facts import ANY_COUNT, Facts
from coldstart.languages.engine.written_types import WrittenTypes
from coldstart.languages.jvm.java_locals import JavaScope
from coldstart.languages.jvm.java_source import capitalised_names, distinct_words, read_source
from coldstart.languages.jvm.java_syntax import (
    ANNOTATION,
    BUILTINS,
    NAME,
    TYPES,
    WRITTEN_TYPE,
    Header,
    bases,
    header_and_name,
    parameters,
)

_HEADER = re.compile(r"[\s;]*([^(){};=]*)")
_METHOD_TAIL = re.compile(r"[\s\[\]]*(?:throws\b[\w\s.,@]*|default\b[^;]*|)")
_LOCAL_TYPES = {
    word: re.compile(rf"{word} (?<![\w.]{word} )[A-Z]\w*\s*[{{(<ei]")
    for word in ("class", "interface", "enum", "record")
}
# Few blocks are followed by more of an expression, and anonymous classes are among them.
_BLOCK_IN_EXPRESSION = re.compile(r"\}\s*[;),.:]")
_NEW = re.compile(rf"new\s+({WRITTEN_TYPE})\s*")
_METHOD_REFERENCE = re.compile(r"::\s*([\w$]+)")
_NEXT_DECLARATOR = re.compile(r",\s*[\w$]+[\s\[\]]*(?:[=,]|\Z)")
_BUILTINS = frozenset(BUILTINS.split())


def extract(path: str, text: str, language: str) -> Facts:
    return _Reader(text).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self.facts = Facts()
        self.source = source = read_source(text, self.facts)
        self.code = source.code
        self.outline = Outline(source)
        self.written = WrittenTypes()
        self.generics: dict[str, str] = {}
        foreign = [entry.alias for entry in self.facts.imports if not entry.module.startswith("java.")]
        self.types = TYPES.without(foreign)
        self.bodies: list[tuple[int, str, str]] = []  # still to be read: `{`, keyword and name of a type
        self.seen: set[int] = set()  # the `{` of every type body
        self.scope = JavaScope(source, self.types, self.generics, self.seen)

    def read(self) -> Facts:
        facts, words = self.facts, distinct_words(self.code)
        self._read_members(0, len(self.code), "", "")
        self._read_bodies()
        self._find_anonymous_classes()
        self._find_local_types(words)
        self._read_bodies()
        self.scope.bind_locals(words)
        self.outline.finish(facts)
        self.written.finish(facts)
        facts.calls = self.scope.calls()
        self._read_method_references()
        facts.locals = self.scope.by_line()
        names = capitalised_names(words).difference(_BUILTINS, self.generics)
        names.difference_update([entry.alias for entry in facts.imports])
        facts.uses = sorted(names.difference([symbol.name.rpartition(".")[2] for symbol in facts.symbols]))
        return facts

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
        match = _HEADER.match(self.code, position)
        assert match
        text = match[1]
        start, stop = match.span(1)
        if "@" in text and self.code.startswith("(", stop) and ANNOTATION.fullmatch(text, text.rfind("@")):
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
                symbol = self.outline.add(
                    owner, "constructor", start, self.source.after(stop), header.exported
                )
                self.written.add(symbol, "", [])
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
            named = {
                name: self.types.declared(written, self.generics) for name, written in components if name
            }
            for name, place in zip(named, find_in_order(self.code, named, stop, body)):
                self.outline.field(name, place, place + 1, named[name])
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
        symbol = self.outline.add(name, kind, start, end, header.exported, returned, None, arity)
        self.written.add(symbol, header.type, named)
        self.scope.not_calls.add(opener)
        if named and mark == "{":
            self.scope.bind_parameters(named, body, end)
        return end

    def _read_field(
        self, header: Header, name: str, start: int, stop: int, limit: int, is_shared: bool
    ) -> int:
        """``is_shared`` holds in an interface, where every field is a constant."""
        source, end = self.source, stop
        ref = self.types.declared(header.type, self.generics)
        is_symbol = is_shared or "static" in header.modifiers
        spans = [(start, stop, name)]
        if header.more_names:
            spans += [(start, stop, each) for each in header.more_names]
        if self.code[stop] == "=":
            end = source.find(SEMICOLON, stop, limit)
            values = source.split(stop, end) if _NEXT_DECLARATOR.search(self.code, stop, end) else []
            spans[-1] = (start, values[0][1] if values else source.trim(end), spans[-1][2])
            for first, last in values[1:]:
                if later := NAME.match(self.code, first):
                    spans.append((first, last, later[0]))
        kind = "constant" if is_shared or "final" in header.modifiers else "variable"
        for index, (first, last, each) in enumerate(spans):
            if is_symbol:
                # The names of `int a, b` get ranges of a character each, so that none lies in another.
                span = (first + index, first + index + 1) if header.more_names else (first, last)
                symbol = self.outline.add(each, kind, *span, header.exported, ref)
            else:
                symbol = self.outline.field(each, first, max(last, first + 1), ref, header.exported)
            self.written.add(symbol, header.type)
        return end + 1

    def _read_enum_constants(self, start: int, limit: int, owner: str) -> int:
        source = self.source
        end = source.find(SEMICOLON, start, limit)
        for first, last in source.split(start, end):
            position = first
            while annotation := ANNOTATION.match(self.code, position):
                position = annotation.end()
                if self.code.startswith("(", position):
                    position = source.skip_space(source.after(position))
            if name := NAME.match(self.code, position):
                self.outline.add(name[0], "constant", first, last, type=owner)
                self.scope.not_calls.add(source.skip_space(name.end()))
                body = source.find(BLOCK_OR_SEMICOLON, name.end(), last)
                if body < last and self.code[body] == "{":
                    self._open_body(body, "class", "")
        return end + 1

    def _find_anonymous_classes(self) -> None:
        source, code = self.source, self.code
        for match in _BLOCK_IN_EXPRESSION.finditer(code):
            end = match.start()
            body = source.opener(end)
            arguments = source.opener(source.trim(body) - 1) if body > 0 else -1
            keyword = code.rfind("new ", max(0, arguments - MAX_TYPE_LENGTH), max(0, arguments))
            if keyword >= 0 and (made := _NEW.fullmatch(code, keyword, arguments)) and code[arguments] == "(":
                self._open_body(body, "class", "")
                self.outline.anonymous_class(bases("extends " + made[1]), body, end)
                # Here `this` is not the enclosing type, and has no name that a ref could give.
                self.scope.bind("@", "?", body, end)
                self.scope.bind_parameters([("^", made[1])], body, end)

    def _find_local_types(self, words: set[bytes]) -> None:
        source, code = self.source, self.code
        for word, pattern in _LOCAL_TYPES.items():
            for match in pattern.finditer(code) if word.encode() in words else ():
                if code.find("{", match.start(), match.start() + MAX_TYPE_LENGTH) in self.seen:
                    continue
                block = source.block(match.start())
                if block >= 0 and block not in self.seen:
                    self._read_member(match.start(), len(code), "", "")

    def _read_method_references(self) -> None:
        for match in _METHOD_REFERENCE.finditer(self.code):
            ref = extend(self.scope.ref_before(match.start()), "" if match[1] == "new" else "." + match[1])
            if is_named(ref):
                self.facts.calls.append((ref, self.source.line(match.start(1)), ANY_COUNT))
