"""Groovy: classes, scripts, calls without parentheses, and Spock's methods that are named by a string."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces import headers, scanner
from coldstart.languages.engine.braces.calls import is_named
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import Types
from coldstart.languages.engine.braces.source import SEMICOLON_OR_NEWLINE
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.engine.members.lambdas import bind_block_parameters, bind_receivers
from coldstart.languages.engine.members.lines import find_end, indentation
from coldstart.languages.engine.members.type_first import TypeFirstReader, local_pattern, member_pattern
from coldstart.languages.jvm.imports import read_jvm_imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts, Symbol

_PRIMITIVES = "void boolean byte char short int long float double"
_STATEMENTS = (
    "if else for while do switch case try catch finally return throw assert new import package in as"
)

_WITH_DELEGATE = re.compile(r"(?:\.|\?\.)(?:with|tap) ?\{")
_LAMBDA_HEAD = re.compile(r"\{\s*(?!\s)([\w ,.<>\[\]]{0,200})->")
_ANONYMOUS = re.compile(r"new(?<!\wnew) +[\w.]+(?:<[\w\s.,?<>\[\]]{0,200}>)?\(")
_COMMAND = re.compile(
    r'\n[ \t]*(?=[\w.]+ [\w\"])((?:\w+\.){0,9}([a-z]\w*)) (?=[\w"])(?!(?:in|as|instanceof)\b)'
)
_UNTYPED = re.compile(r"(?:for|catch|def) ?(\()([\w ,]{1,200}?)(?: in |\) ?[{=])")
_THROWS = re.compile(r"\s*(?:throws\s[\w\s.,]{1,300}|)\{")
_SLASHY = r"(?![/*])(?:[^/\\\n]|\\.){1,500}/"


def extract(path: str, text: str, language: str) -> Facts:
    reader = _Groovy(text)
    if path.endswith(".gradle"):
        from coldstart.languages.jvm.gradle import read_build_script

        read_build_script(path, reader)
    return reader.read()


class _Groovy(TypeFirstReader):
    scanner = scanner.Scanner(
        scanner.LINE_COMMENT,
        scanner.BLOCK_COMMENT,
        scanner.comment(r"#!.*"),
        scanner.literal(r"'''(?:[^'\\]+|\\[\s\S]|'(?!''))*(?:''')?"),
        scanner.interpolated('"""', '"""', r"\$\{"),
        scanner.literal(r'"[^"\\\n$]*"'),
        scanner.interpolated('"', r'"|(?=\n)', r"\$\{"),
        scanner.SINGLE_QUOTED,
        scanner.literal(r"\$/(?<![\w$]\$/)(?s:.*?)(?:/\$|\Z)"),
        scanner.literal(rf"/(?:(?<=[~(=,:\[]/)|(?<=[~(=,:\[|] /)|(?<=return /)|(?<=  /)){_SLASHY}"),
    )
    types = Types(
        builtins=_PRIMITIVES,
        unknowns="def var final Object Closure",
        containers="Iterable Iterator Collection List ArrayList LinkedList Set HashSet Queue Map HashMap LinkedHashMap",
        modifiers="final extends super",
    )
    style = CallStyle(
        keywords=f"{_STATEMENTS} {_PRIMITIVES} def var final static synchronized instanceof extends implements",
        separators=". ?.",
    )
    member = member_pattern(
        "public protected private static final abstract default synchronized native transient volatile sealed def",
        r"class|@?interface|trait|enum|record",
        r'[\w$]+|"+',
    )
    local = local_pattern(r"[;{(\n][ \t]*", "final", "def var final")
    dynamic_types = ("def", "var", "Object")
    type_kinds = {"@interface": "interface"}  # noqa: RUF012
    statements = frozenset(_STATEMENTS.split())

    def read_imports(self) -> None:
        read_jvm_imports(self)

    def read_declarations(self) -> None:
        super().read_declarations()
        for match in _ANONYMOUS.finditer(self.code):
            body = self.source.after(match.end() - 1)
            if self.code.startswith(("{", " {"), body):
                body = self.source.skip_space(body)
                self.open_body(body, body + 1, "new")
        self.read_pending()

    def statement_end(self, start: int, position: int, limit: int) -> int:
        line_end = self.skip_statement(position, limit)
        if self.code.find("=", position, line_end) < 0:
            return line_end
        return min(limit, find_end(self.source, position, indentation(self.source, start), ";"))

    def skip_statement(self, position: int, limit: int) -> int:
        return self.source.find(SEMICOLON_OR_NEWLINE, position, limit)

    def body_start(self, start: int, position: int, limit: int) -> int:
        body = _THROWS.match(self.code, position, limit)
        return body.end() - 1 if body else self.skip_statement(position, limit)

    def name_of(self, header: re.Match[str]) -> str:
        """A dot in a name would read as nesting, so it becomes a look-alike."""
        if header["name"][0] != '"':
            return header["name"]
        start, end = header.span("name")
        return self.source.text[start + 1 : end - 1].replace(".", "\u2024") or '""'

    def read_callable(self, header: re.Match[str], start: int, limit: int, owner: str) -> int:
        is_command = (
            not header["modifiers"] and (header["type"] or "A")[0].islower() and not self._is_typed(header)
        )
        has_body = _THROWS.match(self.code, self.source.after(header.end() - 1))
        if header["mark"].endswith("[") or is_command or not (owner or has_body):
            return self.skip_statement(header.start(), limit)
        return super().read_callable(header, start, limit, owner)

    def _is_typed(self, header: re.Match[str]) -> bool:
        """Whether a type in lower case is one, rather than a call like ``println total(x)``."""
        last = header["type"].partition("<")[0].rpartition(".")[2].rstrip("[]")
        return last[:1].isupper() or self.ref(last) == "!"

    def describe_callable(self, symbol: Symbol, header: re.Match[str], named: list[tuple[str, str]]) -> None:
        if named and named[0][1].startswith("Map"):  # it gathers any number of named arguments
            symbol.max_args = ANY_COUNT

    def read_property(self, header: re.Match[str], start: int, limit: int) -> int:
        return self.skip_statement(header.start(), limit)

    def bind_locals(self) -> None:
        super().bind_locals()
        for match in _UNTYPED.finditer(self.code):
            end = headers.end_after_brackets(self.source, match.start(1))
            names = (part.strip() for part in match[2].split(","))
            self.bind_all([(name, "") for name in names if name.isidentifier()], match.end(), end)
        bind_block_parameters(self, _LAMBDA_HEAD, "it")
        bind_receivers(self, _WITH_DELEGATE, has_own_this=False)

    def read_calls(self) -> None:
        super().read_calls()
        for command in _COMMAND.finditer(self.code, self.header_end):
            if (
                command[2] not in self.style.keywords
                and self.source.block(command.end()) not in self.type_bodies
            ):
                ref = self.scope.ref_before(command.end(1))
                if is_named(ref) and command[2] not in (
                    "class",
                    "interface",
                    "enum",
                    "trait",
                    "public",
                    "abstract",
                ):
                    self.facts.calls.append((ref, self.source.line(command.end()), ANY_COUNT))
