"""The steps that all six languages take, and the tables that they fill in."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.outline import Outline
from coldstart.languages.engine.braces.signatures import MAX_MEMO, MAX_TYPE_LENGTH, arity, split_list
from coldstart.languages.engine.braces.source import SEMICOLON, Source, find_in_order, match_end, stop_at
from coldstart.languages.engine.braces.variables import Variables
from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS, Facts, Import
from coldstart.languages.engine.members.expressions import Expressions
from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.chains import CallStyle
    from coldstart.languages.engine.braces.scanner import Scanner
    from coldstart.languages.engine.braces.signatures import Types
    from coldstart.languages.engine.facts import Symbol

    # The name and written type of each parameter, and the least and most arguments.
    Parameters = tuple[list[tuple[str, str]], tuple[int, int]]

_IN_ANGLES = r"[^<>;=]{0,200}(?:(?:->|=>)[^<>;=]{0,200}){0,4}"
ANGLES = rf"<{_IN_ANGLES}>"
for _ in range(3):
    ANGLES = rf"<{_IN_ANGLES}(?:{ANGLES}{_IN_ANGLES}){{0,9}}>(?<![-=]>)"

_BETWEEN_IMPORTS = re.compile(r"[\s;]{0,9999}(?:global |@\w+ )?")
_CONSTANT = re.compile(r"\s*(?:@[\w.]+(?:\([^()]*\))?\s*|\[[^\]]*\]\s*)*([\w$]+)")
_OWNER_ARGUMENTS = re.compile(r"<(?<=\w<)(?:[\w .,?\[\]]|<[\w .,?\[\]]{1,80}>){1,99}>(?=\.\w)")
# Type arguments that hold a function's or a tuple's type, and so more than a chain's pattern can read.
_IN_TYPE = r"[\w .,?:@*\[\]]|->"
_HARD_ARGUMENTS = re.compile(
    rf"<(?<=\w<)(?=[\w .,?@<]{{0,99}}\()(?:{_IN_TYPE}|[()<>{{}}]){{2,200}}?>(?<!->)(?=\(| \{{)"
)
_LAST_WORD = re.compile(r" ?\w*")  # for the reversed code
_NESTING = re.compile(r"[<({\[]")
_WORD = re.compile(r"[ \t]+\w")
_NEXT_MEMBER = stop_at(r"\n(?<![|=+]\n)[ \t]*[\w@]")  # Groovy needs no semicolon after the last constant
_PARAMETERS: Memo[tuple[type[Reader], str], Parameters] = Memo(
    lambda it: it[0].parse_parameters(it[1]), MAX_MEMO
)


def without_owner_arguments(code: str) -> str:
    """``Cache<Tile>.clear()`` is read as ``Cache.clear()``."""
    return _OWNER_ARGUMENTS.sub(lambda match: " " * len(match[0]), code)


class Reader:
    scanner: Scanner
    types: Types
    style: CallStyle
    # One parameter, with the groups `name` and `type`; what makes one optional, and what variadic.
    parameter: re.Pattern[str]
    optional = r"=(?!>)"
    variadic = r"\.\.\."
    string_type = "String"
    # A name that may be a type's or a constant's.
    used_name = re.compile(r"[A-Z](?<![\w.$].)[\w$]*")

    def __init__(self, text: str) -> None:
        self.generics: dict[str, str] = {}
        self.code = self.mask(text)
        self.source = Source(text, self.code)
        self.backwards = self.code[::-1]
        self.facts = Facts()
        self.outline = Outline(self.source)
        self.scope = Expressions(self.source, self.style, self.types, self.generics, self.string_type)
        self.variables = Variables(self.scope)
        self.bodies: set[int] = set()  # the `{` of each declaration, which is no lambda
        self.header_end = 0  # names before this offset are those of imports
        self._untyped: list[tuple[Symbol, int]] = []
        self._extensions: list[tuple[Symbol, str]] = []

    def read(self) -> Facts:
        self.read_imports()
        self.scope.overlook(self._hard_arguments())
        self.read_declarations()
        self.bind_locals()
        self.variables.follow()
        self.outline.finish(self.facts)
        self.outline.note_abstract(self.facts)
        self.scope.declared_names = {it.short_name for it in self.facts.symbols if it.kind in CALLABLE_KINDS}
        for symbol, expression in self._untyped:
            ref = self.scope.value(expression)
            # One that passes the call on to an overload must not contradict what that one declares.
            symbol.type = "" if ref[0] == "?" or ref == symbol.short_name + "()" else ref
        for symbol, receiver in self._extensions:
            table = self.facts.config.setdefault("extensions", {})
            table.setdefault(symbol.short_name, []).append([symbol.name, receiver])
        self.read_calls()
        self._note_uses()
        self.facts.locals = self.scope.by_line()
        return self.facts

    # What a language overrides

    def mask(self, text: str) -> str:
        return self.scanner.mask(text)

    def read_imports(self) -> None:
        raise NotImplementedError

    def read_declarations(self) -> None:
        raise NotImplementedError

    def bind_locals(self) -> None:
        raise NotImplementedError

    def read_calls(self) -> None:
        self.facts.calls += self.scope.calls()

    def used_names(self) -> set[str]:
        return set(self.used_name.findall(self.code, self.header_end))

    def is_component_a_field(self, opener: int, name: int) -> bool:
        """Given the offsets of a primary constructor's parenthesis and of a parameter's name."""
        return True

    @classmethod
    def parse_parameters(cls, text: str) -> Parameters:
        parts = (
            split_list(text) if _NESTING.search(text) else [*filter(None, map(str.strip, text.split(",")))]
        )
        matches = (cls.parameter.search(part[:MAX_TYPE_LENGTH]) for part in parts)
        named = [(match["name"], match["type"] or "") for match in matches if match]
        return named, arity(parts, cls.optional, cls.variadic)

    # What it builds with

    def ref(self, written: str) -> str:
        return self.types.ref(written, self.generics)

    def declared(self, written: str | None) -> str:
        return self.types.declared(written, self.generics) if written else ""

    def add_import(self, module: str, name: str, alias: str, match: re.Match[str], kind: str = "") -> None:
        line = self.source.line(self.source.skip_space(match.start()))
        self.facts.imports.append(Import(module, name, alias, line, kind))
        self.extend_header(*match.span())

    def extend_header(self, start: int, end: int) -> None:
        """An import belongs to the header unless other code came before it."""
        if match_end(_BETWEEN_IMPORTS, self.code, self.header_end) >= start:
            self.header_end = max(self.header_end, end)

    def note_generics(self, angles: str | None) -> None:
        if angles:
            self.generics.update(self.types.generics(angles[1:-1]))

    def parameters(self, opener: int) -> Parameters:
        """Reads the parentheses of a declaration."""
        self.scope.not_calls.add(opener)
        return _PARAMETERS[type(self), self.source.inside(opener)[: 20 * MAX_TYPE_LENGTH]]

    def bind_all(self, named: list[tuple[str, str]], start: int, end: int) -> None:
        for name, written in named:
            self.scope.bind(name, self.ref(written) if written else "?", start, end)

    def add_components(self, named: list[tuple[str, str]], position: int, end: int) -> None:
        """The parameters of a primary constructor, which are in sight throughout the type."""
        places = find_in_order(self.code, [name for name, _ in named], position, end)
        for (name, written), place in zip(named, places):
            self.bind_all([(name, written)], position, end)
            if self.is_component_a_field(position, place):
                self.outline.field(name, place, place + 1, self.declared(written))
                self.scope.fields.add((name, position))
            else:
                self.outline.typed(name, position, self.declared(written))

    def infer_type(self, symbol: Symbol, expression: int) -> None:
        """Give the symbol the type of the expression at this offset, once the locals are known."""
        self._untyped.append((symbol, expression))

    def mark_extension(self, symbol: Symbol, receiver: str) -> None:
        self._extensions.append((symbol, self.ref(receiver)))

    def read_constants(self, opener: int, owner: str) -> int:
        """The constants with which the body of an enum starts. Returns where they end."""
        source = self.source
        end = source.find(SEMICOLON, opener + 1, source.closers[opener])
        for first, last in source.split(opener + 1, end):
            name = _CONSTANT.match(self.code, first, last)
            if not name or _WORD.match(self.code, name.end(), last):
                return first
            stop = source.find(_NEXT_MEMBER, name.end(), last)
            self.outline.add(self.spelling(*name.span(1)), "constant", first, source.trim(stop), type=owner)
            self.scope.not_calls.add(name.end())
            if stop < last:
                return stop
        return end

    def spelling(self, start: int, end: int) -> str:
        """A name as it is written, without the backticks that masking turned into underscores."""
        return self.source.text[start:end].strip("`")

    def word_before(self, pattern: re.Pattern[str], end: int) -> int:
        """Where the text that ends here starts, given a pattern for it spelled backwards."""
        return len(self.code) - match_end(pattern, self.backwards, len(self.code) - end)

    def follows_keyword(self, end: int) -> bool:
        """Whether the code that ends here is a keyword, or a keyword's parentheses: ``if (ready)``."""
        if self.code.endswith(")", 0, end):
            end = max(0, self.source.opener(end - 1))
        start = self.word_before(_LAST_WORD, end)
        return self.code[start:end].strip() in self.style.keywords and not self.code.endswith(".", 0, start)

    def _hard_arguments(self) -> list[tuple[int, int]]:
        return [
            (match.start() + 1, match.end() - 1)
            for match in _HARD_ARGUMENTS.finditer(self.code)
            if match[0].count("<") == match[0].count(">") - match[0].count("->")
            and match[0].count("(") == match[0].count(")")
        ]

    def _note_uses(self) -> None:
        known = {entry.alias for entry in self.facts.imports}
        known.update(self.generics, (it.short_name for it in self.facts.symbols if it.kind in TYPE_KINDS))
        self.facts.uses = sorted(self.used_names() - known)
