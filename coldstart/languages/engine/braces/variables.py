"""Locals without a type of their own, which hold whatever was last assigned to them.

An assignment holds to the end of its block. After the statement of that block, the name is any of
what it was at the end of each branch. At the start of a loop it may also be what it is at the loop's end.
A closure is read where it is written.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.conditionals import LEAVES, expression_end, labels, last_statement
from coldstart.languages.engine.braces.source import backwards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.calls import Scope, Value

MAX_BRANCHES, MAX_BLOCKS = 40, 12  # of one statement; between an assignment and its variable

# These four are for the reversed code.
_ASSIGNMENT = re.compile(r'=(?<![=>{"]=)(\?\?|\|\||)[ \t]*([\w$]+)(?=[ \t]*(?:[;{}():\n]|esle\b|>=))')
_CONDITION = re.compile(r"[ \t]*:?\s*(?:(\))|esle\b)|\s*>=|[\s(]*(?:&&|\|\||\?)")
_WORD = re.compile(
    rf"\s*({backwards('if else elseif try catch switch for foreach while do')}|)(\s+esle\b)?\s*"
)
_BREAKS = re.compile(r"[\s;]*kaerb\b")
_LOOPS = ("for", "foreach", "while", "do")
_NULL = re.compile(r"\s*null\s*;")
_NEXT_BRANCH = re.compile(r"\s*(?:else\s*if|catch|else)\b\s*")


class Variables:
    def __init__(self, scope: Scope) -> None:
        self._scope, self._source = scope, scope.source
        self._ends: dict[tuple[str, Value], int] = {}  # by the name and first value of each
        self._unset: set[Value] = set()
        self._merged: set[tuple[str, int]] = set()  # a name and a block
        self._pending: list[tuple[str, list[int], list[Value]]] = []  # where to look, and the list to fill

    def declare(self, name: str, start: int, end: int, value: Value, is_set: bool = True) -> None:
        """If it is not set, ``value`` is only what it is taken for until an assignment is seen."""
        value = value if is_set else self._nothing(value)
        self._scope.bind(name, value, start, end)
        self._ends[name, value] = end

    def follow(self) -> None:
        """Find the assignments to what was declared. Every other local must be bound by now."""
        if not self._ends:
            return
        scope, size, names = self._scope, len(self._source.code), {name[::-1] for name, _ in self._ends}
        found = []
        for match in _ASSIGNMENT.finditer(scope.backwards):
            if match[2] in names:
                name, start = match[2][::-1], size - match.end()
                if end := self._ends.get((name, scope.bound(name, start))):
                    found.append((name, start, size - match.start(), end, bool(match[1])))
        for assignment in reversed(found):
            self.assign(*assignment)
        self.finish()

    def assign(
        self, name: str, start: int, expression: int, end: int, is_fallback: bool, ref: str = ""
    ) -> None:
        """``end`` is that of the variable. A fallback is ``??=``. A ref overrides the expression."""
        source, scope = self._source, self._scope
        expression = source.skip_space(expression)
        value: Value = ref or (expression, "")
        if not ref and source.code.startswith("null", expression) and _NULL.match(source.code, expression):
            value = self._nothing("?")
        if may_skip := is_fallback or self._is_conditional(start):
            value = self._merge(name, [start], value)
        block, done = source.block(start), min(end, expression_end(source, expression))
        scope.bind(name, value, done, inner_end := self._end_of(block, end))
        if inner_end >= end:
            return
        own, goes_round = -1 if may_skip else block, True
        for _ in range(MAX_BLOCKS):
            if self._end_of(block, end) >= end or (name, block) in self._merged:
                return
            keyword, blocks, places = self._statement(block)
            if keyword in _LOOPS:
                if goes_round:
                    self._go_round(name, keyword, block, done if block == own else source.closers[block])
                goes_round = True
            elif goes_round and keyword != "switch":
                goes_round = not _BREAKS.match(scope.backwards, len(source.code) - source.closers[block])
            self._merged.update((name, it) for it in blocks)
            after, block = source.after(blocks[-1]), source.block(block)
            scope.bind(name, self._merge(name, places), after, self._end_of(block, end))

    def finish(self) -> None:
        for name, places, values in self._pending:
            values[:0] = (it for place in places if (it := self._scope.bound(name, place)) not in self._unset)

    def _go_round(self, name: str, keyword: str, block: int, seen_until: int) -> None:
        """What a loop assigns is seen by its earlier lines and its condition, unless it is the loop's own variable."""
        source, end = self._source, self._source.closers[block]
        header = source.opener(source.trim(block) - 1) if keyword != "do" else block
        start = header if keyword == "while" else block
        if header < 0 or (keyword == "foreach" and name in source.code[header:block].partition(" as ")[2]):
            return
        if source.excerpt(start, seen_until).count(name) > 1:
            self._scope.bind(name, self._merge(name, [start, end]), start + 1, end + 1)

    def _nothing(self, taken_for: Value) -> Value:
        value = self._scope.one_of([taken_for])
        self._unset.add(value)
        return value

    def _merge(self, name: str, places: list[int], *more: Value) -> Value:
        values = list(more)
        self._pending.append((name, places, values))
        return self._scope.one_of(values)

    def _end_of(self, block: int, end: int) -> int:
        return min(end, self._source.after(block)) if block >= 0 else end

    def _is_conditional(self, start: int) -> bool:
        """Whether the statement is the body of a branch or a lambda without braces, or follows ``&&``."""
        size, last = len(self._source.code), self._source.trim(start) - 1
        if last < 0 or self._source.code[last] in ";{}":
            return False
        before = _CONDITION.match(self._scope.backwards, size - start)
        if before and before[1]:
            return self._header(size - before.start(1))[0] in ("if", "elseif")
        return before is not None

    def _header(self, end: int) -> tuple[str, int]:
        """The keyword before the parentheses, if any, that end here; and the end of the code before that."""
        source, size = self._source, len(self._source.code)
        end = source.trim(end)
        opener = source.opener(end - 1) if source.code.endswith(")", 0, end) else -1
        word = _WORD.match(self._scope.backwards, size - (end if opener < 0 else opener))
        assert word  # every part of it is optional
        return "elseif" if word[2] and word[1] == "fi" else word[1][::-1], size - word.end()

    def _statement(self, block: int) -> tuple[str, list[int], list[int]]:
        """The keyword and blocks of the statement that has this one, and the places from which it goes on."""
        source, code = self._source, self._source.code
        blocks = [block]
        keyword, before = self._header(block)
        while keyword in ("else", "elseif", "catch") and len(blocks) < MAX_BRANCHES:
            if not code.endswith("}", 0, before) or source.opener(before - 1) < 0:
                break
            blocks.insert(0, source.opener(before - 1))
            keyword, before = self._header(blocks[0])
        while len(blocks) < MAX_BRANCHES and (
            following := _NEXT_BRANCH.match(code, source.after(blocks[-1]))
        ):
            body = following.end()
            body = source.skip_space(source.after(body)) if code.startswith("(", body) else body
            if not code.startswith("{", body):
                break
            blocks.append(body)
        if keyword == "switch":
            places = [*labels(source, block)[:MAX_BRANCHES], source.closers[block]]
            return keyword, blocks, places[any(code.startswith("default", it) for it in places) :]
        # A closure that returns has had its effect.
        is_branch = keyword not in ("", *_LOOPS) or len(blocks) > 1
        places = [source.closers[it] for it in blocks if not (is_branch and self._leaves(it))]
        is_exhaustive = keyword == "try" or (len(blocks) > 1 and self._header(blocks[-1])[0] == "else")
        return keyword, blocks, places if is_exhaustive else [blocks[0], *places]

    def _leaves(self, block: int) -> bool:
        last = last_statement(self._source, block + 1, self._source.closers[block])
        return last >= 0 and LEAVES.match(self._source.code, last) is not None
