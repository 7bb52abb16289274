"""Languages whose declarations start with a keyword and end with their line: ``fun save(tile: Tile)``.

The keywords are found first. Each is read forwards for its name and extent and backwards for its
modifiers, so that a broken declaration cannot take its neighbours with it.
"""

from __future__ import annotations

import re
from itertools import repeat

from coldstart.languages.engine.braces import headers
from coldstart.languages.engine.braces.scanner import Rule
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH, split_list
from coldstart.languages.engine.braces.source import any_of
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.engine.members.lines import find_end, indentation, line_start
from coldstart.languages.engine.members.reader import ANGLES, Reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Symbol

# Between backticks anything is a name, so it is masked as one.
BACKTICKED = Rule(r"`[^`\n]+`", lambda scan, match: scan.put("_" * len(match[0])))
# As much of a type as names it. It leaves a function's type unmatched, and so unknown.
TYPE = rf"(?:(?:some|any|inout)\s+)?(?:[\w.]+(?:{ANGLES}|\[[^=\n]{{0,200}}\])?|\[[^=\n{{}}]{{0,200}}\])"
PARAMETER = re.compile(
    rf"(?<![\w@])(?P<name>\w+)\s*:\s*(?:@\w+\s+)*(?:(?P<type>{TYPE}(?:\.\.\.)?)(?!\s*=>))?"
)

_BODY_MARKS = r"\{|;|=(?![=>])(?<!==)"
_VALUE = re.compile(rf"[ \t]*(?::\s*(?P<type>{TYPE})?[?!]?[ \t]*)?(?P<assigned>=(?![=>])|by\s+lazy\s*\{{)?")
_BASE = re.compile(r"\s*(?:[@~]\w+\s+)*([\w.]+)")
_PARENTHESIS = re.compile(r"[ \t]*\(|\n\s*\((?=implicit|using)")
_NAMES = re.compile(r"\b[a-z]\w*")
_PATTERN = re.compile(r"\s*\(([^()]{1,200})\)")
_ANNOTATION_NAME = re.compile(r"[\w.:]{1,200}@(?!\w)")  # backwards
_QUALIFIED = re.compile(r"etavirp|detcetorp|lanretni|cilbup|egakcap|denwonu|detalosinon")  # backwards


def find_words(code: str, words: Iterable[str], start: int = 0) -> list[tuple[int, str]]:
    """Where each stands, but not as a member. A search for each is faster than one for all of them."""
    found: list[tuple[int, str]] = []
    for word in words:
        matches = re.compile(rf"{word}(?<![\w.:@$]{word})\b").finditer(code, start)
        found += zip(map(re.Match.start, matches), repeat(word))
    return sorted(found)


def modifier_pattern(words: str) -> re.Pattern[str]:
    """In the reversed code: a run of these words and of plain annotations, then any closing bracket."""
    backwards = any_of(word[::-1] for word in words.split())
    return re.compile(rf"((?:\s*(?=\w)(?:(?:{backwards})(?![\w.])|[\w.:]+@(?!\w)))*)\s*([)\]])?")


class Owner:
    """A declaration that is still open: a type, or with no name a function or a value."""

    __slots__ = ("name", "kind", "end", "block", "indent")

    def __init__(self, name: str, kind: str, end: int, block: int = -1, indent: int = 0) -> None:
        self.name = name
        self.kind = kind
        self.end = end
        self.block = block  # the `{` that its members are directly inside
        self.indent = indent  # that of its members, where no braces hold them


class KeywordFirstReader(Reader):
    parameter = PARAMETER
    keywords: str
    modifiers: re.Pattern[str]
    # Each keyword's kind. Those that are not listed go to `read_other`.
    type_kinds: dict[str, str]
    function_keywords: frozenset[str]
    value_keywords = frozenset({"val", "var"})
    # What follows each sort of keyword, with the groups `name` and perhaps `generics` and `receiver`.
    type_name: re.Pattern[str]
    function_name: re.Pattern[str]
    value_name: re.Pattern[str]
    result = re.compile(rf"\s*:\s*({TYPE})(?!\s*=>)")
    base_list = re.compile(r"\s*:((?:(?!\bwhere\b).)*)", re.DOTALL)
    loop: re.Pattern[str]  # its names, up to the start of what it runs over

    def read_declarations(self) -> None:
        self.owners = [Owner("", "file", len(self.code) + 1)]
        self.resume = 0  # keywords before this offset are part of a header that has been read
        for position, keyword in self.find_keywords():
            if position < self.resume:
                continue
            while self.owners[-1].end <= position:
                self.owners.pop()
            end = position + len(keyword)
            if keyword in self.value_keywords:
                self.read_value(keyword, position, end)
            elif keyword in self.function_keywords:
                self.read_function(position, end)
            elif keyword in self.type_kinds:
                self.read_type(self.type_kinds[keyword], position, end)
            else:
                self.read_other(keyword, position, end)

    def find_keywords(self) -> list[tuple[int, str]]:
        return find_words(self.code, self.keywords.split(), self.header_end)

    def read_other(self, keyword: str, position: int, after: int) -> None:
        raise NotImplementedError

    def bind_locals(self) -> None:
        for written, start in self.find_loops():
            names, end = _NAMES.findall(written), self.loop_end(start)
            for name in names:
                if len(names) == 1:
                    self.scope.infer(name, start, end, "[]")
                else:
                    self.scope.bind(name, "?", start, end)

    def loop_end(self, start: int) -> int:
        return headers.end_of_loop(self.source, start)

    def find_loops(self) -> Iterable[tuple[str, int]]:
        """The names of each loop, and the start of what it runs over."""
        return ((loop[1], loop.end()) for loop in self.loop.finditer(self.code))

    # Where a declaration stands

    def is_member(self, position: int) -> bool:
        """Whether it is directly inside a type or the file, and not amid statements."""
        owner = self.owners[-1]
        return bool(owner.kind) and self.source.block(position) == owner.block

    def start_of(self, keyword: int) -> int:
        """The offset of the first modifier or annotation."""
        source, code, start = self.source, self.code, keyword
        while True:
            run = self.modifiers.match(self.backwards, len(code) - start)
            assert run  # every part of it is optional
            start = len(code) - run.end(1)
            opener = source.opener(len(code) - run.end()) if run[2] else -1
            if opener < self.resume:
                return start
            owner = min(self.word_before(_ANNOTATION_NAME, opener), self.word_before(_QUALIFIED, opener))
            if owner == opener or owner < self.resume:
                return start
            self.scope.not_calls.add(opener)
            start = opener

    def is_exported(self, start: int, keyword: int) -> bool:
        modifiers = self.code[start:keyword]
        return "private " not in modifiers and "private[this]" not in modifiers

    def extent(self, position: int, header: int) -> tuple[int, int]:
        """Where the header that goes on at `header` stops, and where the whole declaration ends."""
        source = self.source
        indent = indentation(source, position)
        stop = find_end(source, header, indent, _BODY_MARKS)
        mark = self.code[stop : stop + 1]
        if mark == "{":
            self.bodies.add(stop)
            return stop, source.after(stop)
        return stop, source.trim(self.statement_end(position, stop, indent) if mark == "=" else stop)

    def statement_end(self, position: int, rest: int, indent: int) -> int:
        return find_end(self.source, rest, indent, ";")

    def parameter_lists(self, position: int) -> tuple[list[tuple[str, str]], tuple[int, int] | None, int]:
        """The parameters in all the parentheses that follow, the arity of the first, and their end."""
        named: list[tuple[str, str]] = []
        arity = None
        while parenthesis := _PARENTHESIS.match(self.code, position):
            more, counts = self.parameters(parenthesis.end() - 1)
            named, arity = named + more[:99], (arity[0], ANY_COUNT) if arity else counts
            position = self.source.after(parenthesis.end() - 1)
            if len(named) > MAX_TYPE_LENGTH:
                break
        return named, arity, position

    # Declarations

    def read_type(self, kind: str, position: int, after: int) -> Symbol | None:
        header = self.type_name.match(self.code, after)
        if not header or self.code.endswith("import ", 0, position):
            return None
        self.note_generics(header["generics"])
        name, start = self.spelling(*header.span("name")), self.start_of(position)
        named, arity, self.resume = self.parameter_lists(header.end())
        stop, end = self.extent(position, self.resume)
        exported = self.is_exported(start, position)
        symbol = self.outline.add(name, kind, start, end, exported, "", self.bases(self.resume, stop))
        if arity:
            symbol.min_args, symbol.max_args = arity
            self.add_components(named, header.end(), end)
        if self.code.startswith("=", stop):
            symbol.type = self.declared(self.code[stop + 1 : end].strip())
        self.open_type(name, kind, position, stop, end)
        return symbol

    def open_type(self, name: str, kind: str, position: int, stop: int, end: int) -> None:
        if self.code.startswith("{", stop):
            self.owners.append(Owner(name, kind, end, stop))

    def bases(self, start: int, stop: int) -> list[str]:
        listed = self.base_list.match(self.code, start, min(stop, start + 4 * MAX_TYPE_LENGTH))
        names = map(_BASE.match, split_list(listed[1].replace("with ", ",")) if listed else ())
        return [name[1] for name in names if name]

    def read_function(self, position: int, after: int) -> Symbol | None:
        header = self.function_name.match(self.code, after)
        if not header:
            return None
        self.note_generics(header["generics"])
        is_method = self.owners[-1].kind != "file" and self.is_member(position)
        name = self.spelling(*header.span("name"))
        symbol = self.add_callable(name, "method" if is_method else "function", position, header.end())
        self._extend(symbol, header)
        return symbol

    def add_callable(self, name: str, kind: str, position: int, parameters: int) -> Symbol:
        start = self.start_of(position)
        named, arity, self.resume = self.parameter_lists(parameters)
        stop, end = self.extent(position, self.resume)
        result = self.result.match(self.code, self.resume, stop) if kind != "constructor" else None
        exported, returned = self.is_exported(start, position), self.declared(result and result[1])
        symbol = self.outline.add(name, kind, start, end, exported, returned, None, arity or (0, ANY_COUNT))
        if not result and self.code.startswith("=", stop) and kind != "constructor":
            self.infer_type(symbol, stop + 1)
        self.bind_all(named, parameters, end)
        self.owners.append(Owner("", "", end))
        return symbol

    def read_value(self, keyword: str, position: int, after: int) -> None:
        header = self.value_name.match(self.code, after)
        if not header:
            self._bind_pattern(after)
            return
        value = _VALUE.match(self.code, header.end())
        assert value  # every part of it is optional
        if self.is_member(position):
            self._add_property(keyword, position, header, value)
            return
        name, end = header["name"], self.local_end(position)
        if value["type"]:
            self.scope.bind(name, self.ref(value["type"]), value.end(), end)
        elif value["assigned"]:
            self.bind_value(name, value.end(), end)
        elif not self.code.startswith(("{", ", ", "else"), value.end()) or self._is_in_case(position):
            self.scope.bind(name, "?", value.end(), end)

    def local_end(self, position: int) -> int:
        return min(self.source.block_end(position), self.owners[-1].end)

    def bind_value(self, name: str, expression: int, end: int) -> None:
        self.scope.infer(name, expression, end)

    def _is_in_case(self, position: int) -> bool:
        """Otherwise a bare ``if let tile {`` only unwraps what the name already means."""
        before = self.code[max(line_start(self.source, position), position - 200) : position]
        return "case " in before or before.endswith("catch ")

    def _bind_pattern(self, position: int) -> None:
        if pattern := _PATTERN.match(self.code, position):
            self.scope.not_calls.add(pattern.start(1) - 1)
            for name in _NAMES.findall(pattern[1]):
                self.scope.bind(name, "?", pattern.end(), self.local_end(position))

    def _add_property(self, keyword: str, position: int, header: re.Match[str], value: re.Match[str]) -> None:
        source, start = self.source, self.start_of(position)
        if self.code.startswith("{", value.end()) and not value["assigned"]:  # its accessors
            self.bodies.add(value.end())
            end = source.after(value.end())
        else:
            end = source.trim(self.statement_end(position, header.end(), indentation(source, position)))
        if self.owners[-1].kind == "file":
            kind = "variable" if keyword == "var" else "constant"
        else:
            kind = "constant" if "const " in self.code[start:position] else "property"
        name, exported = self.spelling(*header.span("name")), self.is_exported(start, position)
        symbol = self.outline.add(name, kind, start, end, exported, self.declared(value["type"]))
        if value["assigned"] and not value["type"]:
            self.infer_type(symbol, value.end())
        self.owners.append(Owner("", "", end))
        self._extend(symbol, header)

    def _extend(self, symbol: Symbol, header: re.Match[str]) -> None:
        """Makes ``fun Tile.save`` a member of ``Tile``."""
        if "receiver" in header.re.groupindex and header["receiver"]:
            self.make_extension(symbol, header["receiver"])

    def make_extension(self, symbol: Symbol, receiver: str) -> None:
        """Inside the extended type or its companion, it has that type's name already."""
        extended = _BASE.match(receiver)
        name = extended[1] if extended else "Any"
        if all(owner.name != name or owner.kind == "extension" for owner in self.owners[-3:]):
            symbol.name = f"{name}.{symbol.name}"
        symbol.kind = "method" if symbol.kind in ("method", "function") else "property"
        self.mark_extension(symbol, receiver)
