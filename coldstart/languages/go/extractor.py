"""Go: declarations, imports, and calls with what ``:=`` and ``range`` tell of their receivers."""

from __future__ import annotations

import re
from collections import Counter

from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.calls import is_named
from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.passed_names import find_mentions
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH, split_list
from coldstart.languages.engine.braces.source import Source, stop_at
from coldstart.languages.engine.facts import ANY_COUNT, Facts, Import, Symbol
from coldstart.languages.go.locals import GoScope
from coldstart.languages.go.syntax import NAME, PREDECLARED, statement, statements, type_ref

SCANNER = scanner.Scanner(
    scanner.LINE_COMMENT,
    scanner.BLOCK_COMMENT,
    scanner.DOUBLE_QUOTED,
    scanner.SINGLE_QUOTED,
    scanner.literal("`[^`]*`?"),
)
_PACKAGE = re.compile(r"\s*package\s+(\w+)")
_GENERAL = [
    re.compile(rf"{word}(?<![\w.]{word})(?:\s*(\()|[ \t]+)") for word in ("import", "type", "const", "var")
]
_FUNC = re.compile(r"func(?<![\w.]func)\b[ \t]*(\w*)(?=[(\[])")
_METHOD_NAME = re.compile(r"[ \t]*(\w+)[ \t]*(?=\()")
_IMPORT = re.compile(r'([\w.]*)\s*("+)')
_NAMES = re.compile(r"(\w+(?:\s*,\s*\w+)*)[ \t]*")
_TYPE_BODY = re.compile(r"(struct|interface)\s*\{")
_UNNAMED_STRUCT = re.compile(r"struct ?\{(?!\})")
_HOLDER = re.compile(r"(?<!\w)(\w+)\s+(?::?= (?:range )?)?(?:[*&]|\[[\w.]*\]|map\[[\w.]+\])*$")
_INTERFACE = re.compile(r"interface ?\{(?!\})")
_TYPE_PARAMETERS = re.compile(r"\[\w+[\s,]+[\w~*\[]")
_EMBEDDED = re.compile(r'\*?([\w.]+)(?:\[.*\])?\s*"*')
_REVERSED_LITERAL = re.compile(r"\{([\w.]+)(?![\w.\]*])")
# A name, or a package's member, but not the key of a struct literal.
_WORD = re.compile(r"[A-Za-z_](?<![\w.].)(?:(?<=case .)|(?<=\*.)|(?!\w*:))\w*(?:\.[A-Z]\w*|)")
_INSTANTIATED = re.compile(r"\]\(")
_SPEC_TYPE_END = stop_at(r"=|;|\n")
_SIGNATURE_END = stop_at(r"\{(?<!struct\{)(?<!interface\{)(?<!struct \{)(?<!interface \{)|\n|;|,|=")


def extract(path: str, text: str, language: str) -> Facts:
    return _Reader(Source(text, SCANNER.mask(text), spread="...")).read()


def _declared(ref: str) -> str:
    return "" if ref.rstrip("*") == "?" else ref


def _is_exported(name: str) -> bool:
    return name[:1].isupper()


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.code = source.code
        self.facts = Facts()
        self.outline = Outline(source)
        self.generics: dict[str, str] = {}
        self.scope = GoScope(source, self.generics)
        self.field_names: list[str] = []
        self.bodies: set[int] = set()  # the `{` of the structs and interfaces that are read

    def read(self) -> Facts:
        if package := _PACKAGE.match(self.code):
            self.facts.namespaces.append(package[1])
        for match in _FUNC.finditer(self.code):
            self._read_func(match)
        self.scope.bind_short_declarations()
        for pattern, read in zip(_GENERAL, (self._import, self._type, self._constant, self._variable)):
            for match in pattern.finditer(self.code):
                for start, end in (
                    statements(self.source, match.start(1))
                    if match[1]
                    else [statement(self.source, match.end())]
                ):
                    read(start, end)
        for match in _INTERFACE.finditer(self.code):  # also one without a name, whose methods are no symbols
            names = (NAME.match(self.code, start) for start, _ in statements(self.source, match.end() - 1))
            self.scope.not_calls.update(name.end() for name in names if name)
        holders = self._read_unnamed_structs()
        self.outline.finish(self.facts)
        for holder, name, start in holders:
            self.facts.fields[holder.name] = "?"
            if self.source.block(start) not in self.bodies:
                self.scope.bind_unnamed(name, holder.name, self.source.after(start))
        self.facts.calls = self.scope.calls()
        self._read_composite_literals()
        self._read_instantiations()
        self.facts.locals = self.scope.by_line()
        self._note_uses(package[1] if package else "")
        not_functions = PREDECLARED.union(
            self.field_names, (s.name for s in self.facts.symbols if s.kind != "function")
        )
        self.facts.calls += find_mentions(
            self.scope, lambda head, member, _: (member[1:] or head) not in not_functions
        )
        return self.facts

    def _read_unnamed_structs(self) -> list[tuple[Symbol, str, int]]:
        """Their fields go by the name of the variable, as in a table of tests. Returns the local ones."""
        holders = []
        for match in _UNNAMED_STRUCT.finditer(self.code):
            opener = match.end() - 1
            if opener in self.bodies:
                continue
            line = self.code[max(0, opener - MAX_TYPE_LENGTH) : match.start()].rpartition("\n")[2]
            holder, end = _HOLDER.search(line), self.source.after(opener)
            if holder and self.source.block(opener) >= 0:
                holders.append((self.outline.prefix(holder[1], opener, end), holder[1], opener))
            if holder:
                self._read_members(opener, False)
        return holders

    def _type_at(self, start: int, end: int) -> str:
        return type_ref(self.code[start : min(end, start + MAX_TYPE_LENGTH)], self.generics)

    def _import(self, start: int, end: int) -> None:
        if match := _IMPORT.match(self.code, start):
            module, line = self.source.string(*match.span(2)), self.source.line(start)
            name, alias = ("*", "") if match[1] == "." else ("", match[1])
            self.facts.imports.append(Import(module, name, alias, line))

    def _type(self, start: int, end: int) -> None:
        name = NAME.match(self.code, start)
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
        self.bodies.add(opener)
        for start, end in statements(self.source, opener):
            names = _NAMES.match(self.code, start)
            if embedded := _EMBEDDED.fullmatch(self.code, start, min(end, start + MAX_TYPE_LENGTH)):
                bases.append(embedded[1])
                if not is_interface:
                    self.outline.typed(embedded[1].rpartition(".")[2], start, embedded[1])
            elif names and is_interface and self.code.startswith("(", names.end()):
                self._declare_function(names[1], "method", start, names.end(), end)
            elif names and not is_interface:
                for name in NAME.findall(names[1]):
                    self.field_names.append(name)
                    if name != "_":
                        ref = _declared(self._type_at(names.end(), end))
                        self.outline.field(name, start, end, ref, _is_exported(name))
        return [base for base in bases if base not in PREDECLARED]

    def _constant(self, start: int, end: int) -> None:
        self._variable(start, end, "constant")

    def _variable(self, start: int, end: int, kind: str = "variable") -> None:
        names = _NAMES.match(self.code, start)
        if not names:
            return
        equals = self.source.find(_SPEC_TYPE_END, names.end(), end)
        written = self._type_at(names.end(), equals) if equals > names.end() else ""
        for index, match in enumerate(NAME.finditer(self.code, start, names.end())):
            name, last = match[0], end if match.end() == names.end(1) else match.end()
            ref = written or (self.scope.value(equals + 1) if equals < end and not index else "?")
            if self.source.block(start) >= 0:
                self.scope.bind(name, ref, end, self.scope.clause_end(start))
            elif name != "_":
                ref = "" if ref[0] == "?" or ref in PREDECLARED else ref
                self.outline.add(name, kind, match.start(), last, _is_exported(name), ref)

    def _read_func(self, match: re.Match[str]) -> None:
        source, name, opener = self.source, match[1], match.end()
        starts_line = source.skip_space(source.line_starts[source.line(match.start()) - 1]) == match.start()
        locals_, kind = [], "function"
        if self.code[opener] == "[":
            opener = self._type_parameters(opener)
        elif (
            starts_line
            and not name
            and source.block(opener) < 0
            and (method := _METHOD_NAME.match(self.code, source.after(opener)))
        ):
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
            self.scope.bind(local, ref, body, end)

    def _declare_function(
        self, name: str, kind: str, start: int, opener: int, end: int
    ) -> list[tuple[str, str]]:
        """Returns its parameters and named results."""
        parameters, results = self._parameters(opener), self._results(opener)
        is_variadic = "..." in self.source.excerpt(opener, self.source.closers[opener])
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
        inside = self.source.excerpt(opener + 1, self.source.closers[opener])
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

    def _read_composite_literals(self) -> None:
        """``Tile{...}`` is how Go calls a constructor; ``[]Tile{...}`` is not."""
        last = len(self.code)
        for match in _REVERSED_LITERAL.finditer(self.code[::-1]):
            ref = match[1][::-1]
            if ref not in PREDECLARED and ref not in self.generics:
                self.facts.calls.append((ref, self.source.line(last - match.end()), ANY_COUNT))

    def _read_instantiations(self) -> None:
        """``Load[Tile](x)`` calls `Load`. The linker drops ``handlers[Kind](x)``, where it is no function."""
        source = self.source
        for match in _INSTANTIATED.finditer(self.code):
            bracket, parenthesis = source.opener(match.start()), match.end() - 1
            if bracket > 0 and parenthesis not in self.scope.not_calls and NAME.match(self.code, bracket - 1):
                ref = self.scope.ref_before(bracket)
                if is_named(ref):
                    self.facts.calls.append((ref + "[]", source.line(bracket), source.count(parenthesis)))

    def _note_uses(self, package: str) -> None:
        """Names that may be another file's: of this package when bare, else of an imported one."""
        known = self.scope.local_names() | PREDECLARED | {package, *self.generics}
        known.update(symbol.short_name for symbol in self.facts.symbols)
        called = {ref for ref, _, _ in self.facts.calls}
        packages = {entry.alias or entry.module.rpartition("/")[2] for entry in self.facts.imports}
        words = set(Counter(_WORD.findall(self.code)) - Counter(self.field_names)) - called - packages
        self.facts.uses = sorted(
            word for word in words if (head := word.partition(".")[0]) not in known or (head in packages)
        )
