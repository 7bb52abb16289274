"""Java's locals: declared variables, pattern variables and the parameters of lambdas."""

from __future__ import annotations

import re

from coldstart.languages.braces.calls import Scope
from coldstart.languages.braces.chains import CallStyle
from coldstart.languages.braces.signatures import Types
from coldstart.languages.braces.source import Source, backwards, stop_at
from coldstart.languages.java_syntax import LETTER, NAME, WRITTEN_TYPE, parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.braces.chains import Chain


class _JavaStyle(CallStyle):
    def parse(self, reversed_text: str) -> Chain:
        """``Outer.this.save`` is ``Outer.save``, and ``Tile.class`` is the library's."""
        head, steps, length = chain = super().parse(reversed_text)
        if steps.startswith((".this.", ".super.")):
            chain = self.memo[reversed_text] = head, steps[steps.index(".", 1) :], length
        elif steps.startswith(".class."):
            chain = self.memo[reversed_text] = "!", steps, length
        return chain


STYLE = _JavaStyle(
    keywords="if for while switch catch try synchronized return throw assert else do case yield instanceof",
    callable_locals=False,
)
STATEMENT_END = stop_at(";")

# A primitive has no members, so only a type with a capital is worth the match.
_DECLARED = rf"(?:final\s+|)(?=[A-Z]|var |(?:java|org|com|scala)\.)({WRITTEN_TYPE})\s+({LETTER}+)\s*"
_LOCAL = re.compile(rf"[;{{}}:]\s*(?:@\w+(?:\([^()]*\)|)\s*|){_DECLARED}(?=[=;,])")
_IN_HEADERS = [re.compile(rf"{word} ?(\()\s*{_DECLARED}([=:)])") for word in ("for", "try", "catch")]
_PATTERN_VARIABLES = [
    re.compile(rf"{word}\s+(?:final\s+)?({WRITTEN_TYPE})\s+([\w$]+)") for word in ("instanceof", "case")
]
_MULTI_CATCH = re.compile(r"catch\s*\((?:final\s+)?[\w.]+\s*\|[\w\s.|]*\s([\w$]+)\s*\)")
_CAST = re.compile(rf"\s*\(\s*({WRITTEN_TYPE})\s*\)\s*[\w(]")
_ITERATIONS = (
    "forEach map flatMap filter anyMatch allMatch noneMatch mapToInt mapToLong ifPresent removeIf peek"
)
_REVERSED_ITERATION = re.compile(rf"\w+\s*\({backwards(_ITERATIONS)}\.\s*")
_ARROW = re.compile("->")
_EXPRESSION_END = stop_at(";|,")

LOOK_BACK = 120  # characters before an arrow that hold its parameter, and the call that takes it


class JavaScope(Scope):
    """``generics`` is the reader's table of type parameters, which fills as it reads."""

    def __init__(self, source: Source, types: Types, generics: dict[str, str]) -> None:
        super().__init__(source, STYLE)
        self._types = types
        self._generics = generics

    def value(self, position: int) -> str:
        cast = _CAST.match(self.source.code, position)
        return self._types.ref(cast[1], self._generics) if cast else super().value(position)

    def group(self, opener: int) -> str:
        return self.value(opener + 1) if _CAST.match(self.source.code, opener + 1) else super().group(opener)

    def bind_typed(self, name: str, written: str, start: int, end: int) -> None:
        self.bind(name, self._types.ref(written, self._generics), start, end)

    def bind_locals(self, start: int, type_bodies: set[int]) -> None:
        source, code = self.source, self.source.code
        for match in _LOCAL.finditer(code, start):
            position = match.end()
            block = source.block(position)
            if block not in type_bodies:
                self._bind_declared(match[2], match[1], position, source.closers.get(block, len(code)))
        for pattern in _IN_HEADERS:
            for match in pattern.finditer(code, start):
                end = self._statement_end(source.after(match.start(1)))
                self._bind_declared(match[3], match[2], match.start(4), end)
        for pattern in _PATTERN_VARIABLES:
            for match in pattern.finditer(code, start):
                self.bind_typed(match[2], match[1], match.end(), source.block_end(match.end()))
        for match in _MULTI_CATCH.finditer(code, start):
            self.bind(match[1], "?", match.end(), self._statement_end(match.end()))
        for match in _ARROW.finditer(code, start):
            self._bind_lambda(match.start())

    def _bind_declared(self, name: str, written: str, mark: int, end: int) -> None:
        """``mark`` is the offset of the ``=``, ``:`` or ``;`` after the name."""
        is_loop = self.source.code[mark] == ":"
        if written == "var":
            self.infer(name, mark + 1, end, "[]" if is_loop else "")
            return
        # In `for (Tile tile : tile.parts())` the name is not yet the loop's own.
        start = self.source.find(STATEMENT_END, mark, end) if is_loop else mark
        self.bind(name, self._types.ref(written, self._generics), start, end)

    def _statement_end(self, position: int) -> int:
        """The end of the block or the single statement that follows a ``for (...)`` or the like."""
        source = self.source
        body = source.skip_space(position)
        if source.code.startswith("{", body):
            return source.closers[body]
        return source.find(STATEMENT_END, body, len(source.code))

    def _bind_lambda(self, arrow: int) -> None:
        source, code = self.source, self.source.code
        last = source.trim(arrow)
        before = code[max(0, last - LOOK_BACK) : last][::-1]
        if before.startswith(")("):
            return
        first = source.opener(last - 1) if before.startswith(")") else -1
        if first >= 0:
            named = parameters(source.excerpt(first + 1, last - 1))[0]
        else:
            word = NAME.match(before)  # with a capital, it is the label of `case RED ->`
            named = [(word[0][::-1], "")] if word and not word[0][-1].isupper() else []
        if not named:
            return
        end = source.find(_EXPRESSION_END, arrow, len(code))
        if iteration := _REVERSED_ITERATION.match(before):
            self.infer_from_receiver(named[0][0], last - iteration.end(), arrow, end)
            return
        for name, written in named:
            self.bind_typed(name, written, arrow, end)
        if len(named) == 2 and not named[1][1] and code.endswith(".forEach(", 0, first):  # of a map
            self.infer_from_receiver(named[1][0], first - len(".forEach("), arrow, end)
