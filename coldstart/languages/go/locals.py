"""Go's locals: what ``:=``, ``range``, assertions and type switches tell of them."""

from __future__ import annotations

import re
from bisect import bisect_right

from coldstart.languages.engine.braces.calls import Scope, extend
from coldstart.languages.engine.braces.conditionals import labels
from coldstart.languages.engine.braces.signatures import MAX_TYPE_LENGTH
from coldstart.languages.engine.braces.source import Source, backwards, stop_at
from coldstart.languages.go.syntax import NAME, STYLE, statements, type_ref

_SHORT_DECLARATION = re.compile(r":=\s*(range\b\s*)?")
_REVERSED_NAMES = re.compile(rf"\s*(\w+(?:\s*,\s*\w+)*)[ \t]*({backwards('if for switch case')}|;)?")
_MADE = re.compile(r"(?:make|new)\(|(?=\[|map\[)")
_CASE = re.compile(r"case\s+([^:\n]*):|default:")
_VALUE_END = stop_at(r",|;|\n")
_BLOCK = stop_at(r"\{(?<=[ )]\{)(?<!struct \{)")
_ELSE = re.compile(r"\s*else\b")

LOOK_BACK = 200  # characters that hold the names before `:=`, or the last step of a chain
MAX_BRANCHES = 100  # of one `if ... else if`, in all of which its variables are in scope


class GoScope(Scope):
    def __init__(self, source: Source, generics: dict[str, str]) -> None:
        super().__init__(source, STYLE)
        self._generics = generics
        self._labels: dict[int, list[int]] = {}  # by block, with its end

    def bind_short_declarations(self) -> None:
        for match in _SHORT_DECLARATION.finditer(self.source.code):
            self._read_short_declaration(match)

    def bind_unnamed(self, name: str, ref: str, position: int) -> None:
        """The latest local of this name has the struct that ends here as its type, or its elements'."""
        bindings = self._bindings.get(name, [])
        later = [
            binding for binding in bindings if position < binding[1] and self._is_near(binding[0], position)
        ]
        if later:
            start, end, _ = nearest = min(later, key=lambda binding: abs(binding[0] - position))
            bindings.remove(nearest)
            self.bind(name, ref, start, end)

    def _is_near(self, start: int, position: int) -> bool:
        return self.source.block(start) == self.source.block(position)

    def value(self, position: int) -> str:
        source, code = self.source, self.source.code
        position = source.skip_space(position)
        if made := _MADE.match(code, position):
            return self._type_at(made.end())
        if code.startswith("<-", position):
            return extend(self.read(position + 2)[0], "[]")
        ref, end = self.read(position)
        if code.startswith(".(", end):
            return self.follow(self._type_at(end + 2), source.after(end + 1))[0]
        if code.startswith("{", end):  # a composite literal, perhaps of a generic type
            return self.follow(ref.removesuffix("[]"), source.after(end))[0]
        is_slice = ref.endswith("[]") and ":" in code[max(source.opener(end - 1), end - LOOK_BACK) : end]
        return ref[:-2] if is_slice else ref

    def group(self, opener: int) -> str:
        return self.value(opener + 1)

    def ref_before(self, end: int) -> str:
        """Also follows ``value.(Tile).Save`` and ``Tile{}.Save``."""
        code = self.source.code
        dot = code.rfind(".", max(0, end - LOOK_BACK), end)
        opener = self.source.opener(dot - 1) if dot > 0 and NAME.fullmatch(code, dot + 1, end) else -1
        if opener > 0 and code.startswith(".(", opener - 1):
            return extend(self._type_at(opener + 1), code[dot:end])
        if opener > 0 and code[opener] == "{":
            return extend(super().ref_before(opener), code[dot:end])
        return super().ref_before(end)

    def _type_at(self, position: int) -> str:
        return type_ref(self.source.code[position : position + MAX_TYPE_LENGTH], self._generics)

    def _read_short_declaration(self, match: re.Match[str]) -> None:
        source, value = self.source, match.end()
        left = _REVERSED_NAMES.match(source.code[max(0, match.start() - LOOK_BACK) : match.start()][::-1])
        if not left:
            return
        names, in_header = NAME.findall(left[1][::-1]), left[2] not in (None, "esac")
        end = self._statement_end(value) if in_header else self.clause_end(value)
        if match[1]:
            self.bind(names[0], "?", value + 1, end)
            for name in names[1:]:
                self.infer(name, value, end, "[]")
            return
        self._bind_values(names, value, source.find(_BLOCK, value, end) if in_header else end, end)
        if in_header:
            self._bind_type_cases(names[0], value)

    def _bind_values(self, names: list[str], start: int, limit: int, end: int) -> None:
        """A name is not in scope within its own value: ``caddy := caddy.New(caddy.Options{})``."""
        stop = start
        for index, name in enumerate(names):
            if index and not self.source.code.startswith(",", stop):  # a further result of the same call
                self.bind(name, "?", stop, end)
                continue
            start = self.source.skip_space(stop + 1) if index else start
            stop = self.source.find(_VALUE_END, start, limit)
            self.bind(name, (start, ""), stop, end)

    def clause_end(self, position: int) -> int:
        """The end of the block, or in a ``switch`` or ``select`` the next ``case``."""
        source, block = self.source, self.source.block(position)
        if block not in self._labels:
            has_cases = block >= 0 and source.code.startswith(
                ("case", "default"), source.skip_space(block + 1)
            )
            self._labels[block] = [
                *map(source.trim, labels(source, block) if has_cases else ()),
                source.block_end(position),
            ]
        ends = self._labels[block]
        return ends[bisect_right(ends, position, 0, len(ends) - 1)]

    def _statement_end(self, position: int) -> int:
        """The end of the ``if``, ``for`` or ``switch`` whose header holds this offset."""
        for _ in range(MAX_BRANCHES):
            block = self.source.find(_BLOCK, position, len(self.source.code))
            if not self.source.code.startswith("{", block):
                return block
            position = self.source.after(block)
            if not _ELSE.match(self.source.code, position):
                break
        return position

    def _bind_type_cases(self, name: str, value: int) -> None:
        block = self.source.find(_BLOCK, value, len(self.source.code))
        if not self.source.code.startswith(".(type) {", block - len(".(type) ")):
            return
        for start, _ in statements(self.source, block):
            if case := _CASE.match(self.source.code, start):
                ref = "?" if "," in (case[1] or ",") else type_ref(case[1], self._generics)
                self.bind(name, ref, start, self.source.closers[block])
