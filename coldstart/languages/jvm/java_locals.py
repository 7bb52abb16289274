"""Java's locals: declared variables, pattern variables and the parameters of lambdas."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import MAX_DEPTH, Scope
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import Types
from coldstart.languages.engine.braces.source import (
    SEMICOLON,
    SEMICOLON_OR_COMMA,
    Source,
    backwards,
    letter,
    stop_at,
)
from coldstart.languages.jvm.java_syntax import LETTER, NAME, WRITTEN_TYPE, parameters

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.calls import Value
    from coldstart.languages.engine.facts import Locals


class _JavaStyle(CallStyle):
    def head_and_steps(self, text: str) -> tuple[str, str]:
        """``Outer.this.save`` is ``Outer.save``, and ``Tile.class`` is the library's."""
        head, steps = super().head_and_steps(text)
        if steps.startswith((".this.", ".super.")):
            return head, steps[steps.index(".", 1) :]
        return "!" if steps.startswith(".class.") else head, steps


STYLE = _JavaStyle(
    keywords="if for while switch catch try synchronized return throw assert else do case yield instanceof",
    callable_locals=False,
)

# A primitive has no members, so only a type with a capital is worth the match.
_DECLARED = rf"(?:final\s+|)(?=[A-Z]|var |(?:java|org|com|scala)\.)({WRITTEN_TYPE})\s+({LETTER}+)\s*"
# The same in reversed code, where a search can leap to the `=` or `;` that follows the name.
_REVERSED_TYPE = (
    rf"(?:\]\[\]\[|\]\[|)(?:>[\w\s.,?<>\[\]&@]{{0,300}}<|){letter('$.')}+"
    r"(?:(?<=[A-Z])|(?<=\srav)|(?<=\.avaj)|(?<=\.gro|\.moc)|(?<=\.alacs))"
)
_REVERSED_LEAD = r"(?:\s+lanif|)(?=\s*(?:[;{}:]|(?:\)[^()]*\(|)\w+@\s*[;{}:]))"
_REVERSED_LOCALS = [
    re.compile(rf"{after}({LETTER}+(?: ?,[\w, ]{{0,80}}\w|))\s+({_REVERSED_TYPE}){_REVERSED_LEAD}")
    for after in (r"=\s*", "; ?")
]
_IN_HEADERS = {
    word.encode(): re.compile(rf"{word} ?(\()\s*{_DECLARED}([=:)])") for word in ("for", "try", "catch")
}
_PATTERN_VARIABLES = {
    word.encode(): re.compile(rf"{word}\s+(?:final\s+)?({WRITTEN_TYPE})(?:\s+([\w$]+)|\()")
    for word in ("instanceof", "case")
}
_COMPONENT = re.compile(rf"({WRITTEN_TYPE})\s+([\w$]+)(?=\s*[,)])")  # of a record's pattern
_ARM = stop_at("->|:|;")
_MULTI_CATCH = re.compile(r"catch\s*\((?:final\s+)?[\w.]+\s*\|[\w\s.|]*\s([\w$]+)\s*\)")
_CAST = re.compile(rf"\s*\(\s*({WRITTEN_TYPE})\s*\)\s*[\w(]")
_SUM = re.compile(r"\s*\+")
_ITERATIONS = (
    "forEach map flatMap filter anyMatch allMatch noneMatch mapToInt mapToLong ifPresent removeIf peek"
)
_REVERSED_ITERATION = re.compile(rf"\w+\s*\({backwards(_ITERATIONS)}\.\s*")
_ARROW = re.compile("->")

_END_OF_BLOCK = -1
LOOK_BACK = 120  # characters before an arrow that hold its parameter, and the call that takes it


class JavaScope(Scope):
    """``generics`` and ``type_bodies`` are the reader's tables, which fill as it reads.

    Most locals never receive a call, so their types and ranges are worked out only when asked for.
    """

    def __init__(self, source: Source, types: Types, generics: dict[str, str], type_bodies: set[int]) -> None:
        super().__init__(source, STYLE)
        self._types = types
        self._generics = generics
        self._type_bodies = type_bodies
        self._declared: dict[str, list[tuple[str, int, int]]] = {}  # written type, start and end

    def operand(self, position: int) -> str:
        if cast := _CAST.match(self.source.code, position):
            return self._types.ref(cast[1], self._generics)
        ref, end = self.read(position)
        return "?" if _SUM.match(self.source.code, end) else ref

    def group(self, opener: int) -> str:
        return (
            self.operand(opener + 1) if _CAST.match(self.source.code, opener + 1) else super().group(opener)
        )

    def bind_parameters(self, named: list[tuple[str, str]], start: int, end: int) -> None:
        """``named`` has the name and the written type of each."""
        for name, written in named:
            if self._generics:  # the next method may give a type parameter another bound
                self.bind(name, self._types.ref(written, self._generics), start, end)
            else:
                self._declare(name, written, start, end)

    def bind_locals(self, words: set[bytes]) -> None:
        """``words`` are those in the code, which tell the searches that can be saved."""
        code = self.source.code
        self._bind_variables()
        for word, pattern in _IN_HEADERS.items():
            for match in pattern.finditer(code) if word in words else ():
                end = self._statement_end(self.source.after(match.start(1)))
                self._bind_declared(match[3], match[2], match.start(4), end)
        for word, pattern in _PATTERN_VARIABLES.items():
            for match in pattern.finditer(code) if word in words else ():
                self._bind_pattern(match)
        for match in _MULTI_CATCH.finditer(code) if b"catch" in words else ():
            self.bind(match[1], "?", match.end(), self._statement_end(match.end()))
        for match in _ARROW.finditer(code):
            self._bind_lambda(match.start())

    def _bind_variables(self) -> None:
        for pattern in _REVERSED_LOCALS:
            for match in pattern.finditer(self._reversed):
                names, written, after = match[1][::-1], match[2][::-1], len(self._reversed) - match.start()
                if written == "var":
                    self.infer(names, after, self.source.block_end(after))
                    continue
                for name in NAME.findall(names) if "," in names else (names,):
                    self._declare(name, written, after - 1, _END_OF_BLOCK)

    def _bind_pattern(self, match: re.Match[str]) -> None:
        source, named, start = self.source, [(match[1], match[2])], match.end()
        if not match[2]:
            start = source.after(match.end() - 1)
            named = _COMPONENT.findall(source.excerpt(match.end(), start))
        end = self._end_of_case(start) if match[0].startswith("case") else self._end_of_test(start)
        for written, name in named:
            self._declare(name, written, start, end)

    def _end_of_case(self, position: int) -> int:
        arrow = self.source.find(_ARM, position, len(self.source.code))
        is_arm = self.source.code.startswith("->", arrow)
        return self._statement_end(arrow + 2) if is_arm else self.source.block_end(position)

    def _end_of_test(self, position: int) -> int:
        """A test's variable holds where the test is true: in its branch, or if it is negated, after that."""
        source, code = self.source, self.source.code
        for _ in range(MAX_DEPTH):
            stop = source.find(SEMICOLON, position, len(code))
            opener = source.opener(stop) if code.startswith(")", stop) else -1
            if opener < 0:
                return stop
            before = source.trim(opener)
            if code.endswith("!", 0, before) or code.startswith(" == false", position):
                break
            if code.endswith(("if", "while", "for"), 0, before):
                return self._statement_end(stop + 1)
            position = stop + 1
        return source.block_end(position)

    def _declare(self, name: str, written: str, start: int, end: int) -> None:
        if name in self._declared:
            self._declared[name].append((written, start, end))
        else:
            self._declared[name] = [(written, start, end)]
            self._bindings.setdefault(name, [])

    def by_line(self) -> Locals:
        for name in list(self._declared):
            self._bind_declarations(name)
        return super().by_line()

    def _lay_out(self, name: str) -> tuple[list[int], list[Value]]:
        self._bind_declarations(name)
        return super()._lay_out(name)

    def _bind_declarations(self, name: str) -> None:
        source, bindings = self.source, self._bindings[name]
        for written, start, end in self._declared.pop(name, ()):
            if end == _END_OF_BLOCK:
                block = source.block(start)
                if block in self._type_bodies:
                    continue
                end = source.closers.get(block, len(source.code))
            bindings.append((start, end, self._types.ref(written, self._generics)))

    def _bind_declared(self, name: str, written: str, mark: int, end: int) -> None:
        """``mark`` is the offset of the ``=``, ``:`` or ``;`` after the name."""
        is_loop = self.source.code[mark] == ":"
        if written == "var":
            self.infer(name, mark + 1, end, "[]" if is_loop else "")
            return
        # In `for (Tile tile : tile.parts())` the name is not yet the loop's own.
        start = self.source.find(SEMICOLON, mark, end) if is_loop else mark
        self._declare(name, written, start, end)

    def _statement_end(self, position: int) -> int:
        """The end of the block or the single statement that follows a ``for (...)`` or the like."""
        source = self.source
        body = source.skip_space(position)
        if source.code.startswith("{", body):
            return source.closers[body]
        return source.find(SEMICOLON, body, len(source.code))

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
        end = source.find(SEMICOLON_OR_COMMA, arrow, len(code))
        if iteration := _REVERSED_ITERATION.match(before):
            self.infer_from_receiver(named[0][0], last - iteration.end(), arrow, end)
            return
        if len(named) == 2 and not named[1][1] and code.endswith(".forEach(", 0, first):  # of a map
            self.infer_from_receiver(named[1][0], first - len(".forEach("), arrow, end)
            named = named[:1]
        self.bind_parameters(named, arrow, end)
