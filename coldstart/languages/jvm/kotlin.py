"""Kotlin. An extension is named as a member of its receiver, and a companion's members as its class's."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.calls import Scope, extend, is_named
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import Types
from coldstart.languages.engine.braces.source import stop_at
from coldstart.languages.engine.choices import is_on_receivers
from coldstart.languages.engine.facts import ANY_COUNT, Facts
from coldstart.languages.engine.members.infix import read_infix_calls
from coldstart.languages.engine.members.keyword_first import (
    BACKTICKED,
    KeywordFirstReader,
    Owner,
    modifier_pattern,
)
from coldstart.languages.engine.members.lambdas import bind_block_parameters, bind_receivers
from coldstart.languages.engine.members.lines import indentation
from coldstart.languages.engine.members.patterns import bind_type_tests
from coldstart.languages.engine.members.reader import ANGLES
from coldstart.languages.engine.members.references import read_keyword_calls
from coldstart.languages.jvm.imports import read_jvm_imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol

_RECEIVED_NAME = (
    rf"[ \t]*(?:(?P<generics>{ANGLES})\s*)?"
    rf"(?:(?P<receiver>\w+(?:\.\w+){{0,9}}(?:{ANGLES})?\??|\([^=\n]{{1,200}}\)\??)\.)?(?P<name>\w+)"
)
_LAMBDA_HEAD = re.compile(r"\{\s*(?!\s)((?:[a-z_(][\w\s,():.<>?]{0,200})?)->")
_REFERENCE = re.compile(r"::(?!class\b)(\w+)")
_KEYWORD_CALL = re.compile(r"([gs]et|init)(?<![\w.:@][gs]et)(?<![\w.:@]init)\(")
_UNNAMED_PARAMETERS = re.compile(r"(?:catch(?<![\w.]catch)|fun(?<![\w.]fun)) ?\(")
_WITH_RECEIVER = re.compile(r"(?:\.(?<!\bthis\.)|\?\.|!!\.)(?:apply|run) ?\{|with(?<![\w.]with) ?\(")
_BARE_CALL = re.compile(r"\((\w*[a-z])(?![\w.])")  # backwards
_BODY = stop_at(r"\{|\n")
# These hand back their receiver.
_PASSED_THROUGH = re.compile(r"[./](?:apply|also|takeIf|takeUnless)\(\)")

_KEYWORDS = "fun val var class interface object typealias constructor"
_MODIFIERS = (
    "public private protected internal open abstract final sealed data enum annotation inner value inline "
    "override suspend operator infix tailrec external const lateinit expect actual companion fun"
)
_NOT_INFIX = f"{_KEYWORDS} {_MODIFIERS} reified out where noinline crossinline vararg null true false"


def extract(path: str, text: str, language: str) -> Facts:
    reader = _Kotlin(text)
    if path.endswith(".gradle.kts"):
        from coldstart.languages.jvm.gradle import read_build_script

        read_build_script(path, reader)
    return reader.read()


class _Kotlin(KeywordFirstReader):
    scanner = scanner.Scanner(
        scanner.LINE_COMMENT,
        scanner.nested_comment(),
        scanner.interpolated('"""', '"{3,}', r"\$\{", escape=""),
        scanner.literal(r'"[^"\\\n$]*"'),
        scanner.interpolated('"', r'"|(?=\n)', r"\$\{"),
        scanner.SINGLE_QUOTED,
        BACKTICKED,
    )
    types = Types(
        builtins="Unit Nothing",
        unknowns="Any dynamic",
        containers="Array List MutableList ArrayList Set MutableSet HashSet Collection MutableCollection Iterable "
        "Iterator Sequence Flow Map MutableMap HashMap LinkedHashMap ArrayDeque Deque",
        modifiers="out in",
    )
    style = CallStyle(
        keywords="if else for while do when try catch finally return throw in is as fun init get set constructor "
        "object by val var",
        separators=". ?. !!.",
        prefixes="",
        suffixes="!!",
        name_characters="_",
    )
    variadic = r"\bvararg\b"
    keywords = _KEYWORDS
    modifiers = modifier_pattern(_MODIFIERS)
    type_kinds = {"class": "class", "interface": "interface", "typealias": "type"}  # noqa: RUF012
    function_keywords = frozenset({"fun"})
    type_name = re.compile(
        rf"\s+(?P<name>\w+)[ \t]*(?P<generics>{ANGLES})?"
        r"(?:\s*(?:(?:@[\w.]+(?:\([^()]*\))?|private|internal|protected|public|actual)\s+){0,9}constructor\b)?"
    )
    function_name = re.compile(_RECEIVED_NAME + r"(?=\s*\()")
    value_name = re.compile(_RECEIVED_NAME)
    loop = re.compile(r"for \(([\w ,()]{1,80}?)(?:: [\w.]+)? in ")
    constants_end = 0

    def read_imports(self) -> None:
        read_jvm_imports(self)

    def read_declarations(self) -> None:
        self.components: list[tuple[list[tuple[str, str]], int, int]] = []
        self.properties: dict[tuple[int, str], int] = {}  # where each starts, by its type's end and its name
        super().read_declarations()
        for named, position, end in self.components:
            super().add_components([it for it in named if (end, it[0]) not in self.properties], position, end)
            # A property of its name hides a parameter, except in its own initializer.
            for name, written in named:
                if start := self.properties.get((end, name)):
                    stop = self.statement_end(start, start, indentation(self.source, start))
                    self.bind_all([(name, written)], start, stop)

    def add_components(self, named: list[tuple[str, str]], position: int, end: int) -> None:
        self.components.append((named, position, end))

    def is_component_a_field(self, opener: int, name: int) -> bool:
        return self.code.endswith(("val ", "var "), 0, name)

    def read_value(self, keyword: str, position: int, after: int) -> None:
        if self.is_member(position) and (header := self.value_name.match(self.code, after)):
            self.properties[self.owners[-1].end, header["name"]] = position
        super().read_value(keyword, position, after)

    def read_type(self, kind: str, position: int, after: int) -> Symbol | None:
        is_enum = self.code.endswith("enum ", 0, position)
        depth = len(self.owners)
        symbol = super().read_type("enum" if is_enum else kind, position, after)
        if symbol and is_enum and len(self.owners) > depth:
            self.constants_end = self.read_constants(self.owners[-1].block, symbol.name)
        return symbol

    def is_member(self, position: int) -> bool:
        """An enum's constant may have a body of its own."""
        return super().is_member(position) or (
            position < self.constants_end and self.owners[-1].kind == "enum"
        )

    def read_other(self, keyword: str, position: int, after: int) -> None:
        owner = self.owners[-1]
        if keyword == "constructor":
            if owner.name and self.code.startswith("(", self.source.skip_space(after)):
                self.add_callable(owner.name, "constructor", position, after).type = owner.name
            return
        is_companion = self.code.endswith("companion ", 0, position)
        if is_companion or not self.read_type("object", position, after):
            stop, end = self.extent(position, after)
            if self.code.startswith("{", stop):
                self.owners.append(Owner("", "object", end, stop))
                self.outline.anonymous_class([] if is_companion else self.bases(after, stop), stop, end)

    def bind_locals(self) -> None:
        super().bind_locals()
        bind_block_parameters(self, _LAMBDA_HEAD, "it")
        bind_type_tests(self)
        source = self.source
        for match in _UNNAMED_PARAMETERS.finditer(self.code):
            opener = match.end() - 1
            tail = source.after(opener)
            if not self.code.startswith((".", "?."), tail):  # else it is an extension's receiver
                self.bind_all(self.parameters(opener)[0], opener, self._body_end(tail))
        bind_receivers(self, _WITH_RECEIVER)

    def _body_end(self, header: int) -> int:
        stop = self.source.find(_BODY, header, len(self.code))
        return self.source.after(stop) if self.code.startswith("{", stop) else stop

    def _read_invocations(self) -> None:
        """Calling a value whose class is known, as in ``loadTiles()``, calls that class's ``invoke``."""
        source = self.source
        typed = {
            it.short_name for it in self.facts.symbols if it.kind == "property" and it.type[:1].isupper()
        }
        values = (typed | self.scope.local_names()) - self.scope.declared_names
        for match in _BARE_CALL.finditer(self.backwards):
            name, opener = match[1][::-1], len(self.code) - match.start() - 1
            if name not in values or opener in self.scope.not_calls:
                continue
            ref = Scope.lookup(self.scope, name, opener)
            ref = name if is_on_receivers(ref, name) else ref
            is_instance = ref[0].isupper() and ref.removesuffix("()").isidentifier()
            if is_instance or (ref == name and name in typed):
                count = source.count(opener) + self.code.startswith(" {", source.after(opener))
                self.facts.calls.append((ref + ".invoke", source.line(opener), count))

    def read_calls(self) -> None:
        super().read_calls()
        read_keyword_calls(self, _KEYWORD_CALL)
        self._read_invocations()
        read_infix_calls(self, _NOT_INFIX)
        source, calls = self.source, self.facts.calls
        for match in _REFERENCE.finditer(self.code):
            is_bare = self.code[match.start() - 1] in " (\n"
            ref = match[1] if is_bare else extend(self.scope.ref_before(match.start()), "." + match[1])
            if is_named(ref):
                calls.append((ref, source.line(match.start()), ANY_COUNT))
        if _PASSED_THROUGH.search(" ".join(call[0] for call in calls)):
            calls[:] = [(_PASSED_THROUGH.sub("", ref), line, count) for ref, line, count in calls]
        for symbol in self.facts.symbols:
            if symbol.type in ("@", "apply()", "@.apply()") and "." in symbol.name:  # a builder's method
                symbol.type = symbol.name.split(".")[-2]
            elif "(" in symbol.type:
                symbol.type = _PASSED_THROUGH.sub("", symbol.type)
