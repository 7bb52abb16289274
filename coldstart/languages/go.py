"""Go: declarations, imports, and calls with what ``:=`` and ``range`` tell of their receivers."""

from __future__ import annotations

import re
from collections import Counter

from coldstart.languages.braces import scanner
from coldstart.languages.braces.calls import Scope, extend
from coldstart.languages.braces.chains import CallStyle
from coldstart.languages.braces.outline import Outline
from coldstart.languages.braces.signatures import MAX_TYPE_LENGTH, split_list
from coldstart.languages.braces.source import Source, match_end, stop_at
from coldstart.languages.facts import ANY_COUNT, Facts, Import

_KEYWORDS = (
    "break case chan const continue default defer else fallthrough for func go goto if import interface "
    "map package range return select struct switch type var"
)
_BUILTIN_FUNCTIONS = (
    "append cap clear close complex copy delete imag len make new panic print println recover"
)
_BUILTIN_TYPES = (
    "bool byte complex64 complex128 error float32 float64 int int8 int16 int32 int64 rune string uint "
    "uint8 uint16 uint32 uint64 uintptr"
)
_BUILTINS = frozenset(_BUILTIN_TYPES.split())
_PREDECLARED = frozenset(
    f"{_KEYWORDS} {_BUILTIN_FUNCTIONS} {_BUILTIN_TYPES} any nil true false iota _".split()
)

SCANNER = scanner.Scanner(
    scanner.LINE_COMMENT,
    scanner.BLOCK_COMMENT,
    scanner.DOUBLE_QUOTED,
    scanner.SINGLE_QUOTED,
    scanner.literal("`[^`]*`?"),
)
STYLE = CallStyle(
    keywords=f"{_KEYWORDS} {_BUILTIN_TYPES} append cap len make new panic",
    selves="",
    supers="",
    prefixes="& * range",
    name_characters="",
    type_arguments=False,
)

_PACKAGE = re.compile(r"\s*package\s+(\w+)")
_GENERAL = [
    re.compile(rf"{word}(?<![\w.]{word})(?:\s*(\()|[ \t]+)") for word in ("import", "type", "const", "var")
]
_FUNC = re.compile(r"func(?<![\w.]func)\b[ \t]*(\w*)(?=[(\[])")
_METHOD_NAME = re.compile(r"[ \t]*(\w+)[ \t]*(?=\()")
_IMPORT = re.compile(r'([\w.]*)\s*("+)')
_NAMES = re.compile(r"(\w+(?:\s*,\s*\w+)*)[ \t]*")
_NAME = re.compile(r"\w+")
_TYPE_BODY = re.compile(r"(struct|interface)\s*\{")
_TYPE_PARAMETERS = re.compile(r"\[\w+[\s,]+[\w~*\[]")
_TYPE_PREFIX = re.compile(
    r"[\s*(]*(?:(\[[^\[\]]*\]|map\[[^\[\]]*(?:\[[^\[\]]*\])?\]|\.\.\.|(?:<-\s*)?chan\b(?:<-)?)|([\w.]+))"
)
_EMBEDDED = re.compile(r'\*?([\w.]+)(?:\[.*\])?\s*"*')
_SHORT_DECLARATION = re.compile(r":=\s*(range\b\s*)?")
_REVERSED_NAMES = re.compile(r"\s*(\w+(?:\s*,\s*\w+)*)\s*(fi\b|rof\b|hctiws\b|;)?")
_REVERSED_LITERAL = re.compile(r"\{([\w.]+)(?![\w.\]*])")
_MADE = re.compile(r"(?:make|new)\(|(?=\[|map\[)")
_CASE = re.compile(r"case\s+([^:\n]*):|default:")
# A name, or a package's member, but not the key of a struct literal.
_WORD = re.compile(r"[A-Za-z_](?<![\w.].)(?:(?<=case .)|(?<=\*.)|(?!\w*:))\w*(?:\.[A-Z]\w*|)")
_GAP = re.compile(r"[\s;]*")
_LINE_END = stop_at(r";|\n")
_VALUE_END = stop_at(r",|;|\n")
_SPEC_TYPE_END = stop_at(r"=|;|\n")
_SIGNATURE_END = stop_at(r"\{(?<!struct\{)(?<!interface\{)(?<!struct \{)(?<!interface \{)|\n|;|,|=")
_BLOCK = stop_at(r"\{(?<=[ )]\{)")
_ELSE = re.compile(r"\s*else\b")

MAX_BRANCHES = 100  # of one `if ... else if`, in all of which its variables are in scope


def extract(path: str, text: str, language: str) -> Facts:
    return _Reader(Source(text, SCANNER.mask(text), spread="...")).read()


def type_ref(text: str, generics: dict[str, str]) -> str:
    """The ref of the type that starts this text."""
    position, stars = 0, ""
    while (match := _TYPE_PREFIX.match(text, position, MAX_TYPE_LENGTH)) and match[1]:
        position, stars = match.end(), stars + "*"
    name = match[2] if match else "any"
    return ("!" if name in _BUILTINS else "?" if name in _PREDECLARED else generics.get(name, name)) + stars


def _declared(ref: str) -> str:
    return "" if ref == "?" else ref


def _is_exported(name: str) -> bool:
    return name[:1].isupper()


class _GoScope(Scope):
    def value(self, position: int) -> str:
        source = self.source
        position = source.skip_space(position)
        if made := _MADE.match(source.code, position):
            return type_ref(source.code[made.end() : made.end() + MAX_TYPE_LENGTH], {})
        if source.code.startswith("<-", position):
            return extend(self.read(position + 2)[0], "[]")
        ref, end = self.read(position)
        if source.code.startswith(".(", end):
            return type_ref(source.code[end + 2 : end + MAX_TYPE_LENGTH], {})
        if source.code.startswith("{", end):  # a composite literal, perhaps of a generic type
            return extend(ref.removesuffix("[]"), self._steps_after(source.after(end)))
        is_slice = ref.endswith("[]") and ":" in source.code[max(source.opener(end - 1), end - 80) : end]
        return ref[:-2] if is_slice else ref

    def group(self, opener: int) -> str:
        return self.value(opener + 1)

    def _steps_after(self, position: int) -> str:
        step = self.style.next_step.match(self.source.code, position)
        return f".{step[1]}()" if step and step[1] else ""

    def ref_before(self, end: int) -> str:
        """Also follows ``value.(Tile).Save`` and ``Tile{}.Save``."""
        source = self.source
        dot = source.code.rfind(".", max(0, end - 80), end)
        opener = source.opener(dot - 1) if _NAME.fullmatch(source.code, dot + 1, end) else -1
        if opener > 0 and source.code.startswith(".(", opener - 1):
            return extend(
                type_ref(source.code[opener + 1 : opener + MAX_TYPE_LENGTH], {}), source.code[dot:end]
            )
        if opener > 0 and source.code[opener] == "{":
            return extend(super().ref_before(opener), source.code[dot:end])
        return super().ref_before(end)


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.code = source.code
        self.facts = Facts()
        self.outline = Outline(source)
        self.scope = _GoScope(source, STYLE)
        self.generics: dict[str, str] = {}
        self.local_names: set[str] = set()
        self.field_names: list[str] = []

    def read(self) -> Facts:
        if package := _PACKAGE.match(self.code):
            self.facts.namespaces.append(package[1])
        for match in _FUNC.finditer(self.code):
            self._read_func(match)
        for match in _SHORT_DECLARATION.finditer(self.code):
            self._read_short_declaration(match)
        for pattern, read in zip(_GENERAL, (self._import, self._type, self._constant, self._variable)):
            for match in pattern.finditer(self.code):
                for start, end in self._lines(match.start(1)) if match[1] else [self._line(match.end())]:
                    read(start, end)
        self.outline.finish(self.facts)
        self.facts.calls = self.scope.calls()
        self._read_composite_literals()
        self._note_uses(package[1] if package else "")
        return self.facts

    def _line(self, start: int) -> tuple[int, int]:
        """The range of a statement: it goes on after a line that ends in an operator or inside a literal."""
        source, code = self.source, self.code
        stop = source.find(_LINE_END, start, len(code))
        while code.startswith("\n", stop) and not source.is_overworked:
            last, following = code[source.trim(stop) - 1], source.skip_space(stop)
            if last not in ",.+-*/|&=<" and not (last == '"' and code.startswith('\n"', following - 1)):
                break
            stop = source.find(_LINE_END, following, len(code))
        return start, max(start, source.trim(stop))

    def _lines(self, opener: int) -> list[tuple[int, int]]:
        lines, position = [], opener + 1
        while (position := match_end(_GAP, self.code, position)) < self.source.closers[opener]:
            lines.append(self._line(position))
            position = max(position + 1, lines[-1][1])
        return lines

    def _type_at(self, start: int, end: int) -> str:
        return type_ref(self.code[start : min(end, start + MAX_TYPE_LENGTH)], self.generics)

    def _bind(self, name: str, ref: str, start: int, end: int) -> None:
        self.local_names.add(name)
        self.scope.bind(name, ref, start, end)

    def _import(self, start: int, end: int) -> None:
        if match := _IMPORT.match(self.code, start):
            module, line = self.source.string(*match.span(2)), self.source.line(start)
            name, alias = ("*", "") if match[1] == "." else ("", match[1])
            self.facts.imports.append(Import(module, name, alias, line))

    def _type(self, start: int, end: int) -> None:
        name = _NAME.match(self.code, start)
        if not name:
            return
        position = name.end()
        if _TYPE_PARAMETERS.match(self.code, position):
            position = self._type_parameters(position)
        position = self.source.skip_space(position)
        is_alias = self.code.startswith("=", position)
        position = self.source.skip_space(position + is_alias)
        body = _TYPE_BODY.match(self.code, position)
        symbol = self.outline.add(name[0], body[1] if body else "type", start, end, _is_exported(name[0]))
        if body:
            symbol.bases = self._read_members(body.end() - 1, body[1] == "interface")
        else:
            symbol.type = _declared(self._type_at(position, end))

    def _type_parameters(self, opener: int) -> int:
        self.generics.update((name, ref) for name, ref in self._parameters(opener, True) if name)
        return self.source.after(opener)

    def _read_members(self, opener: int, is_interface: bool) -> list[str]:
        """Returns the embedded types."""
        bases = []
        for start, end in self._lines(opener):
            names = _NAMES.match(self.code, start)
            if embedded := _EMBEDDED.fullmatch(self.code, start, min(end, start + MAX_TYPE_LENGTH)):
                bases.append(embedded[1])
                if not is_interface:
                    self.outline.field(embedded[1].rpartition(".")[2], start, embedded[1])
            elif names and is_interface and self.code.startswith("(", names.end()):
                self._declare_function(names[1], "method", start, names.end(), end)
            elif names and not is_interface:
                for name in _NAME.findall(names[1]):
                    self.field_names.append(name)
                    self.outline.field(name, start, _declared(self._type_at(names.end(), end)))
        return [base for base in bases if base not in _PREDECLARED]

    def _constant(self, start: int, end: int) -> None:
        self._variable(start, end, "constant")

    def _variable(self, start: int, end: int, kind: str = "variable") -> None:
        names = _NAMES.match(self.code, start)
        if not names:
            return
        equals = self.source.find(_SPEC_TYPE_END, names.end(), end)
        written = self._type_at(names.end(), equals) if equals > names.end() else ""
        for index, match in enumerate(_NAME.finditer(self.code, start, names.end())):
            name, last = match[0], end if match.end() == names.end(1) else match.end()
            ref = written or (self.scope.value(equals + 1) if equals < end and not index else "?")
            if self.source.block(start) >= 0:
                self._bind(name, ref, end, self.source.block_end(start))
            elif name != "_":
                ref = "" if ref[0] == "?" or ref in _PREDECLARED else ref
                self.outline.add(name, kind, match.start(), last, _is_exported(name), ref)

    def _read_func(self, match: re.Match[str]) -> None:
        source, name, opener = self.source, match[1], match.end()
        is_top_level = match.start() == 0 or self.code[match.start() - 1] == "\n"
        locals_, kind = [], "function"
        if self.code[opener] == "[":
            opener = self._type_parameters(opener)
        elif is_top_level and not name and (method := _METHOD_NAME.match(self.code, source.after(opener))):
            locals_ = self._parameters(opener)
            name, kind = f"{locals_[0][1] if locals_ else '?'}.{method[1]}", "method"
            opener = method.end()
        if not self.code.startswith("(", opener):
            return
        body = source.find(_SIGNATURE_END, source.after(opener), len(self.code))
        has_body = self.code.startswith("{", body)
        end = source.after(body) if has_body else source.trim(body)
        if name:
            locals_ += self._declare_function(name, kind, match.start(), opener, end)
        else:
            locals_ += self._parameters(opener) + self._results(opener)
        for local, ref in locals_ if has_body else ():
            self._bind(local, ref, body, end)

    def _declare_function(
        self, name: str, kind: str, start: int, opener: int, end: int
    ) -> list[tuple[str, str]]:
        """Returns its parameters and named results."""
        parameters, results = self._parameters(opener), self._results(opener)
        is_variadic = self.code.find("...", opener, self.source.closers[opener]) >= 0
        arity = (len(parameters) - 1, ANY_COUNT) if is_variadic else (len(parameters), len(parameters))
        returned = _declared(results[0][1]) if results else ""
        self.outline.add(name, kind, start, end, _is_exported(name.rpartition(".")[2]), returned, None, arity)
        return parameters + results

    def _results(self, opener: int) -> list[tuple[str, str]]:
        start = self.source.after(opener)
        if self.code.startswith(" (", start):
            return self._parameters(start + 1)
        text = self.code[start : start + MAX_TYPE_LENGTH].partition("\n")[0].strip()
        return [("", type_ref(text, self.generics))] if text[:1] not in ("", "{", ",", ")") else []

    def _parameters(self, opener: int, are_types: bool = False) -> list[tuple[str, str]]:
        """(name or "", ref) of each. In ``a, b Tile`` both have the type."""
        self.scope.not_calls.add(opener)
        inside = self.code[opener + 1 : min(self.source.closers[opener], opener + 10 * MAX_TYPE_LENGTH)]
        parts = [part.split(None, 1) for part in split_list(inside.replace("<-", "  "))]
        if not any(
            len(part) == 2 and part[0].isidentifier() and part[0] not in ("chan", "func") for part in parts
        ):
            return [("", type_ref(" ".join(part), self.generics)) for part in parts]
        parameters, ref = [], "?"
        for part in reversed(parts):
            ref = type_ref(part[1], {} if are_types else self.generics) if len(part) == 2 else ref
            parameters.append((part[0], ref))
        return parameters[::-1]

    def _read_short_declaration(self, match: re.Match[str]) -> None:
        source, value = self.source, match.end()
        left = _REVERSED_NAMES.match(self.code[max(0, match.start() - 200) : match.start()][::-1])
        if not left:
            return
        names = _NAME.findall(left[1][::-1])
        self.local_names.update(names)
        end = self._statement_end(value) if left[2] else source.block_end(value)
        if match[1]:
            self.scope.bind(names[0], "?", value + 1, end)
            for name in names[1:]:
                self.scope.infer(name, value, end, "[]")
            return
        stop = value
        for index, name in enumerate(names):
            if index and not self.code.startswith(",", stop):  # a further result of the same call
                self.scope.bind(name, "?", stop, end)
                continue
            start = source.skip_space(stop + 1) if index else value
            stop = source.find(_VALUE_END, start, end)
            # The name is not yet in scope within its own value, as in `caddy := caddy.New(caddy.Options)`.
            self.scope.bind(
                name, (start, ""), min(stop, source.find(_BLOCK, start, stop)) if left[2] else stop, end
            )
        if left[2] == "hctiws":
            self._bind_type_cases(names[0], value)

    def _statement_end(self, position: int) -> int:
        """The end of the ``if``, ``for`` or ``switch`` whose header holds this offset."""
        for _ in range(MAX_BRANCHES):
            block = self.source.find(_BLOCK, position, len(self.code))
            if not self.code.startswith("{", block):
                return block
            position = self.source.after(block)
            if not _ELSE.match(self.code, position):
                break
        return position

    def _bind_type_cases(self, name: str, value: int) -> None:
        block = self.source.find(_BLOCK, value, len(self.code))
        if not self.code.startswith(".(type) {", block - len(".(type) ")):
            return
        for start, _ in self._lines(block):
            if case := _CASE.match(self.code, start):
                ref = "?" if "," in (case[1] or ",") else type_ref(case[1], self.generics)
                self.scope.bind(name, ref, start, self.source.closers[block])

    def _read_composite_literals(self) -> None:
        """``Tile{...}`` is how Go calls a constructor; ``[]Tile{...}`` is not."""
        last = len(self.code)
        for match in _REVERSED_LITERAL.finditer(self.code[::-1]):
            ref = match[1][::-1]
            if ref not in _PREDECLARED and ref not in self.generics:
                self.facts.calls.append((ref, self.source.line(last - match.end()), ANY_COUNT))

    def _note_uses(self, package: str) -> None:
        """Names that may be another file's: of this package when bare, else of an imported one."""
        known = self.local_names | _PREDECLARED | {package, *self.generics}
        known.update(symbol.short_name for symbol in self.facts.symbols)
        called = {ref for ref, _, _ in self.facts.calls}
        packages = {entry.alias or entry.module.rpartition("/")[2] for entry in self.facts.imports}
        words = set(Counter(_WORD.findall(self.code)) - Counter(self.field_names)) - called - packages
        self.facts.uses = sorted(
            word for word in words if (head := word.partition(".")[0]) not in known or (head in packages)
        )
