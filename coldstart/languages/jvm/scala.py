"""Scala 2 and 3, with braces or indentation. A class and its companion object share one name."""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import blank
from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import Types
from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS, TYPE_KINDS, Import
from coldstart.languages.engine.local_imports import confine
from coldstart.languages.engine.members import lambdas
from coldstart.languages.engine.members.infix import read_infix_calls
from coldstart.languages.engine.members.keyword_first import (
    BACKTICKED,
    KeywordFirstReader,
    Owner,
    find_words,
    modifier_pattern,
)
from coldstart.languages.engine.members.lines import find_end, indentation, line_start
from coldstart.languages.jvm import scala_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts, Symbol
    from coldstart.languages.engine.members.reader import Parameters

_BRACKETS = r"\[[^\[\]]{0,300}\]"
for _ in range(3):
    _BRACKETS = rf"\[[^\[\]]{{0,300}}(?:{_BRACKETS}[^\[\]]{{0,300}}){{0,9}}\]"
_OPERATOR = r"[^\s\w()\[\]{}.,;\"]+"
_NAMED = rf"[ \t]+(?P<name>[\w$]+(?:(?<=_)[^\s\w()\[\]{{}}.,;:]+)?|{_OPERATOR})[ \t]*(?:{_BRACKETS})?(?P<generics>)"

_PACKAGE = re.compile(r"package(?<![^\n ]package) +(object +)?([\w.]+)")
_CLAUSE = re.compile(r"(?: +|, *)((?:\w+\.){1,30})(?:\{([^{}]*)\}|(\w+(?: as \w+)?|\*))")
_SELECTOR = re.compile(r"\s*(\w+|\*)(?:\s*(?:=>|as\b)\s*(\w+))?")
_TYPE_PARAMETER = re.compile(r"[\[,] ?[+-]?([A-Z]\d?)\b")
_APPLIED_TYPES = re.compile(rf"\[(?<=\w\[){_BRACKETS[2:]}\(")
_GIVEN = re.compile(rf" +(?P<name>\w+)(?:{_BRACKETS})?(?=(?:\([^()]*\))*\s*:[ ]+\S)")
_EXTENDED = re.compile(rf" *(?:{_BRACKETS})? *(?=\()")
_END_MARKER = re.compile(r"\n[ \t]*end [\w$]+(?=[ \t]*(?:\n|\Z))")
_CASE = re.compile(r"case(?<!\wcase) (?!class|object)([^=\n]{1,200})=>")
_CASE_NAME = re.compile(r"(?<![\w.])([a-z]\w*)(?:: *([\w.]+))?")
_SELF_TYPE = re.compile(r"\w+ ?:([\w\s.&\[\]]{1,2000})=>")
_AND = re.compile(r"&|\bwith\b")
_NAME = re.compile(r"\w+")
_OPENER = re.compile(r"\(")
_GENERATOR = re.compile(r" +(\w+|\)[\w ,]{1,80}\() *[\n({;]")  # backwards from its arrow
_UNTYPED_VALUE = re.compile(r" (\w+) = (?=\S)")
_PLAIN_NEW = re.compile(r" [\w.]+(?=\()")
_NO_BODY = re.compile(r"[,).]|\n\s*(?!with\b)[\w})]")
# A result's type and a body in braces, and then a line that cannot carry that body on.
_BLOCK_BODY = re.compile(r"(?:: [\w.\[\], ]{1,200})? (= )\{")
_NEXT_MEMBER = re.compile(r"\n\s*(?:[}@]|(?:def|val|var|private|override|protected) )")
_WORD_BREAKS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_$.(:" else 32 for byte in range(256)
)

_KEYWORDS = "def val var class trait object enum type given extension case new"
_MODIFIERS = (
    "private protected override abstract final sealed implicit lazy case inline transparent opaque open infix "
    "package"
)
_NOT_INFIX = f"{_KEYWORDS} {_MODIFIERS} import export derives end as null true false"


def extract(path: str, text: str, language: str) -> Facts:
    facts = _Scala(text).read()
    confine(facts, facts.imports, CALLABLE_KINDS | TYPE_KINDS)
    return facts


class _Scala(KeywordFirstReader):
    scanner = scanner.Scanner(
        scanner.LINE_COMMENT,
        scanner.nested_comment(),
        scanner.interpolated(r'"(?<=\w")""', '"{3,}', r"\$\{", escape=r"\$\$"),
        scanner.interpolated(r'"(?<=\w")', r'"|(?=\n)', r"\$\{", escape=r'\$[$"]|\\.'),
        scanner.literal(r'"""(?s:.*?)(?:"{3,}|\Z)'),
        scanner.DOUBLE_QUOTED,
        scanner.literal(r"'(?:[^'\\\n]|\\.[^'\n]{0,4})'"),
        BACKTICKED,
    )
    types = Types(
        builtins="Unit Nothing",
        unknowns="Any AnyRef",
        containers="Array List Seq IndexedSeq Vector Set Map Iterable Iterator Option Future Try Either",
    )
    style = CallStyle(
        keywords="if then else for while do yield match case try catch finally return throw new extends with using "
        "extension val var def given",
    )
    variadic = r"\*$"
    keywords = _KEYWORDS
    modifiers = modifier_pattern(_MODIFIERS)
    type_kinds = {"class": "class", "trait": "trait", "object": "object", "enum": "enum", "type": "type"}  # noqa: RUF012
    function_keywords = frozenset({"def"})
    type_name = re.compile(_NAMED + r"(?:[ \t]*(?:@\w+(?:\(\))?|(?:private|protected)(?:\[\w+\])?))*")
    function_name = re.compile(_NAMED)
    value_name = re.compile(r"[ \t]+(?P<name>[\w$]+)(?![\w$(.])")
    base_list = re.compile(r"\s*extends\b((?:(?!\bderives\b|:\s*\n).)*)", re.DOTALL)

    def mask(self, text: str) -> str:
        """``f[T](x)`` is read as ``f(x)``."""
        self.typed_code = super().mask(text)
        return _APPLIED_TYPES.sub(lambda match: "(" + blank(match[0][:-1]), self.typed_code)

    @classmethod
    def parse_parameters(cls, text: str) -> Parameters:
        named, arity = super().parse_parameters(text)
        return named, (0, ANY_COUNT) if text.lstrip().startswith(("implicit ", "using ")) else arity

    def read_imports(self) -> None:
        namespaces = self.facts.namespaces
        for package in _PACKAGE.finditer(self.code):
            if not package[1] and len(namespaces) < 9:
                namespaces.append(".".join([*namespaces[-1:], package[2]]))
                self.extend_header(*package.span())
        for start, keyword in find_words(self.code, ("import", "export")):
            position = start + len(keyword)
            while clause := _CLAUSE.match(self.code, position):
                position = clause.end()
                self._read_clause(clause)
            if position > start + len(keyword):
                self.extend_header(start, position)

    def _read_clause(self, clause: re.Match[str]) -> None:
        module = self.spelling(*clause.span(1))[:-1].replace("`", "").removeprefix("_root_.")
        line = self.source.line(clause.start(1))
        if clause[3] and clause[3].isalnum() and clause[3] != "given":
            self.facts.imports.append(Import(module, clause[3], clause[3], line))
            return
        for selector in map(_SELECTOR.match, (clause[2] or clause[3] or "").split(",")):
            if selector and selector[2] != "_":
                name = "*" if selector[1] in ("_", "*", "given") else selector[1]
                self.facts.imports.append(Import(module, name, selector[2] or name.strip("*"), line))

    def find_keywords(self) -> list[tuple[int, str]]:
        """A ``case`` declares something only in an enum, and a ``new`` only with a body."""
        present = [it for it in self.keywords.split() if self.words & {it, it + "(", it + ":"}]
        if "enum" not in present and "case" in present:
            present.remove("case")
        found = find_words(self.code, present, self.header_end)
        return [it for it in found if it[1] != "new" or not self._only_constructs(it[0] + len("new"))]

    def _only_constructs(self, position: int) -> bool:
        name = _PLAIN_NEW.match(self.code, position)
        return bool(name and _NO_BODY.match(self.code, self.source.after(name.end())))

    def read_declarations(self) -> None:
        self.words = _distinct_words(self.code[self.header_end :])
        self.capitalised = {word.rstrip("(:") for word in self.words if "A" <= word < "["}
        if any(len(it) == 1 or (len(it) == 2 and it[1].isdigit()) for it in self.capitalised):
            self.generics.update(dict.fromkeys(_TYPE_PARAMETER.findall(self.typed_code), "?"))
        super().read_declarations()

    def used_names(self) -> set[str]:
        return self.capitalised

    # Indentation

    def is_member(self, position: int) -> bool:
        owner = self.owners[-1]
        return super().is_member(position) and not 0 < owner.indent < indentation(self.source, position)

    def extent(self, position: int, header: int) -> tuple[int, int]:
        source = self.source
        if body := _BLOCK_BODY.match(self.code, header):
            end = source.after(body.end() - 1)
            if _NEXT_MEMBER.match(self.code, end):
                return body.start(1), end
        indent = indentation(source, position)
        stop = find_end(source, header, indent, r"\{|;|=(?![>:])|:[ \t]*\n|with[ \t]*\n")
        if not self.code.startswith(("{", "=", ":", "with"), stop):
            return stop, source.trim(stop)
        self.bodies.add(stop)
        if self.code[stop] == "{":
            return stop, source.after(stop)
        return stop, source.trim(self.statement_end(position, stop + 1, indent))

    def statement_end(self, position: int, rest: int, indent: int) -> int:
        end = find_end(self.source, rest, indent)
        marker = _END_MARKER.match(self.code, end)
        return marker.end() if marker and indentation(self.source, end + 1) == indent else end

    def open_type(self, name: str, kind: str, position: int, stop: int, end: int) -> None:
        source = self.source
        has_braces = self.code.startswith("{", stop)
        if has_braces or self.code.startswith((":", "with"), stop):
            first = source.skip_space(stop + (4 if self.code[stop] == "w" else 1))
            indent = indentation(source, first) if line_start(source, first) > stop else 0
            if self_type := _SELF_TYPE.match(self.code, first):
                required = self.types.bases(_AND.split(self_type[1]))
                self.facts.config.setdefault("self types", {})[name] = required
            self.owners.append(Owner(name, kind, end, stop if has_braces else source.block(position), indent))

    # Declarations

    def read_function(self, position: int, after: int) -> Symbol | None:
        owner = self.owners[-1]
        is_extension = owner.kind == "extension" and self.is_member(position)
        symbol = super().read_function(position, after)
        if symbol and symbol.name == "this":
            symbol.name, symbol.kind = owner.name or "this", "constructor"
        elif symbol and is_extension:
            self.make_extension(symbol, owner.name)
        elif symbol and symbol.type and not symbol.min_args:  # without parentheses, it stands for its result
            self.outline.typed(symbol.name, self.start_of(position) - 1, symbol.type)
        return symbol

    def read_value(self, keyword: str, position: int, after: int) -> None:
        """Most are locals without a type, which need no further thought."""
        if not self.owners[-1].kind and (local := _UNTYPED_VALUE.match(self.code, after)):
            self.scope.bind(local[1], (local.end(), ""), local.end() + 1, self.local_end(position))
        else:
            super().read_value(keyword, position, after)

    def read_other(self, keyword: str, position: int, after: int) -> None:
        if keyword == "case":
            if self.owners[-1].kind == "enum" and self.is_member(position):
                self._read_cases(position, after)
        elif keyword == "extension":
            self._read_extension(position, after)
        elif keyword == "new" or self.is_member(position) or _GIVEN.match(self.code, after):
            self._read_instance(keyword, position, after)

    def _read_cases(self, position: int, after: int) -> None:
        source, owner = self.source, self.owners[-1].name
        end = self.statement_end(position, after, indentation(source, position))
        cases = (
            [(after + 1, source.trim(end))] if "extends" in self.code[after:end] else source.split(after, end)
        )
        for first, last in cases:
            name = _NAME.match(self.code, source.skip_space(first))
            if name and name[0] not in ("class", "object"):
                named, arity, _ = self.parameter_lists(name.end())
                kind, bases = ("class", [owner]) if arity else ("constant", [])
                self.outline.add(
                    self.spelling(*name.span()), kind, first, last, True, "" if arity else owner, bases
                )
                self.add_components(named, name.end(), last)
                self.resume = last

    def _read_extension(self, position: int, after: int) -> None:
        header = _EXTENDED.match(self.code, after)
        named, _, rest = self.parameter_lists(header.end()) if header else ([], None, after)
        if named:
            source = self.source
            first = source.skip_space(rest)
            end = self.statement_end(position, rest, indentation(source, position))
            block = first if self.code.startswith("{", first) else source.block(position)
            self.bind_all(named, rest, end)
            self.owners.append(Owner(named[0][1] or "Any", "extension", end, block))

    def _read_instance(self, keyword: str, position: int, after: int) -> None:
        """A ``given``, or the anonymous class of a ``new``: what they hold are members."""
        header = _GIVEN.match(self.code, after) if keyword == "given" else None
        if header:
            self.add_callable(header["name"], "constant", position, header.end())
            self.owners.pop()
        stop, end = self.extent(position, self.resume if header else after)
        if keyword == "given" and self.code.startswith("=", stop):
            self.owners.append(Owner("", "", end))
        else:
            self.open_type("", "object", position, stop, end)

    # Bodies

    def bind_locals(self) -> None:
        super().bind_locals()
        self.scope.bind("_", "?", 0, len(self.code))
        lambdas.find_trailing_blocks(self)
        arrows = set()
        for case in _CASE.finditer(self.code):
            arrows.add(case.end() - 2)
            if "(" in case[0]:
                self.scope.not_calls.update(it.start() for it in _OPENER.finditer(self.code, *case.span()))
            end = find_end(self.source, case.end(), indentation(self.source, case.start()))
            self.bind_all(_CASE_NAME.findall(case[1].partition(" if ")[0]), case.start(), end)
        lambdas.bind_arrow_parameters(self, arrows)

    def find_loops(self) -> Iterable[tuple[str, int]]:
        arrow = -1
        while (arrow := self.code.find("<- ", arrow + 1)) >= 0:
            if names := _GENERATOR.match(self.backwards, len(self.code) - arrow):
                yield names[1][::-1], arrow + len("<- ")

    def read_calls(self) -> None:
        super().read_calls()
        read_infix_calls(self, _NOT_INFIX)
        scala_calls.read_block_calls(self)
        scala_calls.read_bare_calls(self, self.words)
        scala_calls.read_selections(self)


def _distinct_words(code: str) -> set[str]:
    """Each with the dot before it and the ``(`` or ``:`` after it. This spares several searches of the code."""
    spaced = code.encode("utf-8", "replace").translate(_WORD_BREAKS).decode()
    return set(spaced.replace(".", " .").replace("(", "( ").replace(":", ": ").split())
