"""Rust's locals, as far as patterns and initial values tell their types, and its calls."""

from __future__ import annotations

import re
from bisect import bisect_left

from coldstart.languages.engine.braces.calls import Scope
from coldstart.languages.engine.braces.source import (
    BLOCK_OR_SEMICOLON,
    SEMICOLON,
    SEMICOLON_OR_COMMA,
    stop_at,
)
from coldstart.languages.engine.braces.variables import Variables
from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.engine.passed_names import NOT_CALLED
from coldstart.languages.rust.syntax import PATH_MARK, STYLE, type_ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.source import Source
    from coldstart.languages.engine.facts import Call, Locals

# How far the end of a statement or of a closure is looked for.
MAX_REACH = 4000

_LET = re.compile(r"let\s(?<!\wlet\s)([^=;]{1,300})(=|;)")
_FOR = re.compile(r"for\s(?<!\wfor\s)([^;{}]{1,100}?)\sin\s")
_CLOSURE = re.compile(r"\|(?:(?<=[(,]\|)|(?<=[,=e ] \|))(?=[\w(&])([^|;{}=]{1,200})\|")
_MATCH = re.compile(r"match\s(?<!\wmatch\s)")
_ARROW = stop_at("=>")
_GUARD = re.compile(r"\sif\s.*|\w+:(?!:)", re.DOTALL)  # and the names of fields
_TYPED = re.compile(
    r"\s*(?:(?:Some|Ok)\((?:ref |mut |&)*(\w+)\)|(?:ref |mut |&)*(\w+))\s*(?::(.*))?", re.DOTALL
)
_TUPLE = re.compile(r"\s*\(([\w ,]+)\)\s*")
_LOCAL_NAME = re.compile(r"\b[a-z_]\w*(?![\w$(!])")
_WRAPPING = re.compile(
    r"\s*(?:\w+\$::)*(?:Box|Rc|Arc|Pin|Mutex|RwLock|RefCell)\$::(?:new|pin|clone|new_unchecked)\("
)
# Calls without parentheses: `cfg_rt! { }`, `list![ ]`, and the struct literal `Tile { x: 1 }`.
_BRACKETED_MACRO = re.compile(r"!(?<=\w!) ?[\[{]")
_STRUCT_LITERAL = re.compile(r"\{(?<=\w \{)(?=\s*(?:\w+(?::(?!:)|,|\s*\})|\.\.))")
_LITERAL_NAME = re.compile(r" (\w*[A-Z](?:::\$\w+)*)\s*(?:[=(,{;&]|>=|nruter\b)")
# A function that is passed, as in `unwrap_or_else(default)` and `any(Code::is_error)`; not a pattern.
_PASSED = re.compile(
    r"[(,\[:=](?<!::)\s{0,80}((?:\w+\$::){0,9}[a-z_]\w*)(?=[,;)\]]| \})(?![\w ,]{0,80}[)\]}]+ (?:=[ >]|in ))"
)


class RustScope(Scope):
    def __init__(self, source: Source, generics: dict[str, str]) -> None:
        super().__init__(source, STYLE)
        self.generics = generics

    def operand(self, position: int) -> str:
        start = position
        while wrapping := _WRAPPING.match(self.source.code, position):
            position = wrapping.end()
        return (position > start and self.choice(position)) or super().operand(position)

    def bind_pattern(self, pattern: str, start: int, end: int, expression: int = -1, steps: str = "") -> None:
        """Declare the names in `pattern` or `pattern: Type`, which takes the expression at an offset."""
        simple = _TYPED.fullmatch(pattern)
        if not simple:
            if expression >= 0 and (parts := _TUPLE.fullmatch(pattern)):
                for index, name in enumerate(parts[1].split(",")):
                    self.bind_pattern(name, start, end, expression, f"{steps}.{index}")
                return
            for name in _LOCAL_NAME.findall(pattern):
                self.bind(name, "?", start, end)
            return
        unwrapped, name, written = simple.groups()
        ref = type_ref(written, self.generics) if written else "?"
        if ref.strip("*") == "?" and expression >= 0:
            self.bind(unwrapped or name, (expression, steps + "[]" if unwrapped else steps), start, end)
        else:
            self.bind(unwrapped or name, ref, start, end)

    def bind_locals(self) -> None:
        source, code, variables = self.source, self.source.code, Variables(self)
        for let in _LET.finditer(code):
            if let[2] == ";" and (name := let[1].removeprefix("mut ")).isidentifier():
                variables.declare(name, let.end(), source.block_end(let.start()), "?", is_set=False)
            elif code.endswith(("if ", "while ", "&& "), 0, let.start()):
                self._bind_for_block(let[1], let.end(), "")
            else:
                # The name is not yet in scope in its own value: `let tile = tile.load();`.
                start = self._find(SEMICOLON, let.end() - 1)
                self.bind_pattern(let[1], start, source.block_end(let.start()), let.end())
        for loop in _FOR.finditer(code):
            self._bind_for_block(loop[1], loop.end(), "[]")
        for closure in _CLOSURE.finditer(code):
            self.bind_pattern(closure[1], closure.end(), self._find(SEMICOLON_OR_COMMA, closure.end()))
        for match in _MATCH.finditer(code):
            block = self._find(BLOCK_OR_SEMICOLON, match.end())
            if code.endswith("unsafe ", 0, block) and block in source.closers:
                block = self._find(BLOCK_OR_SEMICOLON, source.after(block))
            self._bind_arms(block)
        variables.follow()

    def all_calls(self, functions: set[str], imports: list[tuple[int, int]]) -> list[Call]:
        """``functions`` are the bare names that may be one; ``imports`` are the ranges of `use` items."""
        source, calls = self.source, self.calls()
        for passed in _PASSED.finditer(source.code):
            written = passed[1]
            if written not in functions and "::" not in written:
                continue
            start = passed.start(1)
            latest = bisect_left(imports, (start, 0))
            if self.lookup(written, start) == written and not (latest and start < imports[latest - 1][1]):
                calls.append((_as_ref(written), source.line(start), NOT_CALLED))
        for macro in _BRACKETED_MACRO.finditer(source.code):
            ref = self.ref_before(macro.start())
            if ref[0] not in "?!":
                calls.append((ref, source.line(macro.start()), ANY_COUNT))
        backwards = source.code[::-1]
        for literal in _STRUCT_LITERAL.finditer(source.code):
            name = _LITERAL_NAME.match(backwards, len(backwards) - literal.start())
            if name and literal.start() not in self.not_calls:
                calls.append((_as_ref(name[1][::-1]), source.line(literal.start()), ANY_COUNT))
        # A path that starts with its mark goes on from a type that has no name: `<[Tile]>::sort`.
        return [
            (("?" if ref[0] == PATH_MARK else "") + ref.replace(PATH_MARK, ""), line, count)
            for ref, line, count in calls
            if ref[0] != PATH_MARK or ref[1:2] == "."
        ]

    def by_line(self) -> Locals:
        return {
            name: [item.replace(PATH_MARK, "") or "?" if isinstance(item, str) else item for item in ranges]
            for name, ranges in super().by_line().items()
        }

    def _bind_arms(self, block: int) -> None:
        source, code = self.source, self.source.code
        start, limit = block + 1, source.closers.get(block, block)
        while (arrow := source.find(_ARROW, start, limit)) < limit and not source.is_overworked:
            body = source.skip_space(arrow + 2)
            end = (
                source.after(body)
                if code.startswith("{", body)
                else source.find(SEMICOLON_OR_COMMA, body, limit)
            )
            for name in _LOCAL_NAME.findall(_GUARD.sub("", code[start : min(arrow, start + MAX_REACH)])):
                self.bind(name, "?", start, end)
            start = end

    def _bind_for_block(self, pattern: str, expression: int, steps: str) -> None:
        body = self._find(BLOCK_OR_SEMICOLON, expression)
        self.bind_pattern(pattern, body, self.source.closers.get(body, body), expression, steps)

    def _find(self, stops: re.Pattern[str], start: int) -> int:
        return self.source.find(stops, start, min(len(self.source.code), start + MAX_REACH))


def _as_ref(path: str) -> str:
    return re.sub(r"^Self\b", "@", path.replace("::", "."))
