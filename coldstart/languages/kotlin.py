"""Kotlin. An extension is named as a member of its receiver, and a companion's members as its class's."""

from __future__ import annotations

import re

from coldstart.languages.braces import scanner
from coldstart.languages.braces.calls import extend, is_named
from coldstart.languages.braces.chains import CallStyle
from coldstart.languages.braces.signatures import Types
from coldstart.languages.facts import ANY_COUNT, Facts
from coldstart.languages.members.infix import read_infix_calls
from coldstart.languages.members.jvm_imports import read_jvm_imports
from coldstart.languages.members.keyword_first import (
    BACKTICKED,
    KeywordFirstReader,
    Owner,
    modifier_pattern,
)
from coldstart.languages.members.lambdas import bind_block_parameters
from coldstart.languages.members.reader import ANGLES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.facts import Symbol

_RECEIVED_NAME = (
    rf"[ \t]*(?:(?P<generics>{ANGLES})\s*)?"
    rf"(?:(?P<receiver>\w+(?:\.\w+){{0,9}}(?:{ANGLES})?\??|\([^=\n]{{1,200}}\)\??)\.)?(?P<name>\w+)"
)
_LAMBDA_HEAD = re.compile(r"\{\s*(?!\s)((?:[a-z_(][\w\s,():.<>?]{0,200})?)->")
_REFERENCE = re.compile(r"::(?!class\b)(\w+)")
# These hand back their receiver.
_PASSED_THROUGH = re.compile(r"\.(?:apply|also|takeIf|takeUnless)\(\)")

_KEYWORDS = "fun val var class interface object typealias constructor"
_MODIFIERS = (
    "public private protected internal open abstract final sealed data enum annotation inner value inline "
    "override suspend operator infix tailrec external const lateinit expect actual companion fun"
)
_NOT_INFIX = f"{_KEYWORDS} {_MODIFIERS} reified out where noinline crossinline vararg null true false"


def extract(path: str, text: str, language: str) -> Facts:
    reader = _Kotlin(text)
    if path.endswith(".gradle.kts"):
        from coldstart.languages.gradle import read_build_script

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

    def read_calls(self) -> None:
        super().read_calls()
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
