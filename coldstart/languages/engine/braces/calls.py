"""Locals and call chains: turns ``t.owner().save(1)`` into the call ``Tile.owner().save`` with one argument.

A language first declares what it knows, in any order: ``bind`` for a parameter or local with a type,
``infer`` for one with only a value, ``not_calls`` for the parentheses of declarations. Then ``calls``
reads the whole file. A name that is not bound stays in the ref, for the linker to look up.
"""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate, repeat
from operator import itemgetter

from coldstart.languages.engine.blanking import blank
from coldstart.languages.engine.braces.chains import KEYWORD, CallStyle
from coldstart.languages.engine.braces.conditionals import UNREAD, branches
from coldstart.languages.engine.choices import any_of
from coldstart.languages.engine.facts import HELD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Union

    from coldstart.languages.engine.braces.source import Source
    from coldstart.languages.engine.facts import Call, Locals

    # A ref, or the offset of an expression (negated: of its end) and the steps to add to its ref.
    Value = Union[str, tuple[int, str]]

# A longer ref becomes `?`: an endless builder chain would otherwise give quadratic output.
MAX_REF = 500
# How many steps of one chain, and how many locals defined by one another, are followed.
MAX_STEPS = 40
MAX_DEPTH = 20

_START = itemgetter(0)


class Scope:
    """The locals and calls of one file. Subclass it to override ``group``, ``operand`` or ``lookup``."""

    def __init__(self, source: Source, style: CallStyle) -> None:
        self.source = source
        self.style = style
        self.not_calls: set[int] = set()  # offsets of `(` that declare, as in `void save(`
        self.trailing_blocks: set[int] = set()  # offsets of `{` that are a last argument: `each { }`
        self.fields: set[tuple[str, int]] = set()  # the name and start of those bindings that are no locals
        self._forward = source.code
        self._reversed = source.code[::-1]
        self._overlooked: set[int] = set()  # offsets of `(` that those two lack
        self._bindings: dict[str, list[tuple[int, int, Value]]] = {}
        self._timelines: dict[str, tuple[list[int], list[Value]]] = {}
        self._inferred: dict[int, str] = {}
        self._merges: dict[int, list[Value]] = {}  # by a made-up offset, beyond the code
        self._depth = 0

    @property
    def backwards(self) -> str:
        return self._reversed

    def overlook(self, ranges: list[tuple[int, int]]) -> None:
        """Read chains as if these ranges, which are in order, were blank.

        No pattern can read every type argument, so a language may hide the insides of the hard ones.
        """
        if not ranges:
            return
        code, done = self._forward, 0
        pieces: list[str] = []
        for start, end in ranges:
            pieces += code[done:start], blank(code[start:end])
            done = end
            while (start := code.find("(", start, end) + 1) > 0:
                self._overlooked.add(start - 1)
        self._forward = "".join(pieces) + code[done:]
        self._reversed = self._forward[::-1]

    def bind(self, name: str, ref: Value, start: int, end: int) -> None:
        """Within this range the name is a local with this ref; ``?`` when nothing is known of it."""
        self._bindings.setdefault(name, []).append((start, end, ref))
        if self._timelines:
            self._timelines.pop(name, None)

    def infer(self, name: str, expression: int, end: int, steps: str = "") -> None:
        """The name holds the expression at this offset, or with ``steps="[]"`` an element of it."""
        expression = self.source.skip_space(expression)
        self.bind(name, (expression, steps), expression + 1, end)

    def infer_from_receiver(
        self, name: str, receiver_end: int, start: int, end: int, steps: str = "[]"
    ) -> None:
        """The name is an element of the chain that ends at this offset: ``tiles.forEach(tile -> ...)``."""
        self.bind(name, (-self.source.trim(receiver_end), steps), start, end)

    def one_of(self, values: list[Value]) -> Value:
        """A value to bind that is any of these. The list may be filled later."""
        key = len(self.source.code) + 2 + len(self._merges)
        self._merges[key] = values
        return key, ""

    def bound(self, name: str, position: int) -> Value:
        """What was given to ``bind`` for the name at this offset, or ``?``."""
        edges, values = self._timelines.get(name) or self._lay_out(name)
        value = values[bisect_right(edges, position)]
        return "?" if value == name else value

    def lookup(self, name: str, position: int) -> str:
        """The ref that a name has at this offset: itself, unless it is a local."""
        if name not in self._bindings:
            return name
        edges, values = self._timelines.get(name) or self._lay_out(name)
        value = values[bisect_right(edges, position)]
        return value if isinstance(value, str) else self._inferred_ref(*value)

    def local_names(self) -> set[str]:
        return set(self._bindings)

    def by_line(self) -> Locals:
        """The locals for ``Facts.locals``."""
        starts, found = self.source.line_starts, {}
        for name, bindings in self._bindings.items():
            ranges: list[int | str] = []
            for start, end, value in bindings:
                if self.fields and (name, start) in self.fields:
                    continue
                ref = value if isinstance(value, str) else self._inferred_ref(*value)
                ranges += bisect_right(starts, start), bisect_right(starts, end - 1), ref
            found[name] = ranges
        return found

    def is_bound_within(self, name: str, start: int, end: int) -> bool:
        """Whether the name changes its meaning in this range."""
        if name not in self._bindings:
            return False
        edges, _ = self._timelines.get(name) or self._lay_out(name)
        return bisect_right(edges, start - 1) < bisect_right(edges, end)

    def local_test(self) -> Callable[[str, int, int], bool]:
        """Tells whether a name is a local anywhere in a range, by the bindings so far."""
        counts = {name: len(bindings) for name, bindings in self._bindings.items()}
        spans: dict[str, tuple[list[int], list[int]]] = {}

        def is_local(name: str, start: int, end: int) -> bool:
            if name not in spans:
                bindings = self._bindings.get(name, [])[: counts.get(name, 0)]
                own = sorted(it[:2] for it in bindings if (name, it[0]) not in self.fields)
                spans[name] = [it[0] for it in own], [0, *accumulate((it[1] for it in own), max)]
            starts, reaches = spans[name]
            return reaches[bisect_right(starts, end)] > start

        return is_local

    def value(self, position: int) -> str:
        """The ref of the expression that starts here."""
        return self.choice(position) or self.operand(position)

    def choice(self, position: int) -> str:
        """The same if it is a conditional, else ""."""
        found = branches(self.source, self.style, position) if self._depth < MAX_DEPTH else [UNREAD]
        if not found:
            return ""
        self._depth += 2
        ref = any_of("?" if it == UNREAD else self.operand(it) for it in found)
        self._depth -= 2
        return ref

    def operand(self, position: int) -> str:
        """The ref of any other expression: that of its first chain."""
        return self.read(position)[0]

    def group(self, opener: int) -> str:
        """The ref of ``(...)`` where it is no argument list. This is the place to understand casts."""
        ref, end = self.read(opener + 1, opener + 1)
        return ref if self.source.skip_space(end) >= self.source.closers[opener] else "?"

    def read(self, position: int, seen_from: int = -1) -> tuple[str, int]:
        """The ref of the chain that starts here, and where the chain ends."""
        first = self.style.first_name.match(self.source.code, position)
        if not first or self._depth >= MAX_DEPTH:
            return "?", position
        self._depth += 1
        ref, end = self._read_head(first[1], first.end(), max(position, seen_from))
        self._depth -= 1
        return self.follow(ref, end)

    def follow(self, ref: str, end: int) -> tuple[str, int]:
        """Add to a ref the members, calls and indexes that are written from this offset on."""
        code, closers = self._forward, self.source.closers
        for _ in range(MAX_STEPS):
            step = self.style.next_step.match(code, end)
            if not step:
                return ref, end
            if step[1]:
                ref, end = extend(ref, "." + step[1]), step.end()
            else:
                ref, end = extend(ref, "()" if step[2] == "(" else "[]"), closers[step.end() - 1] + 1
        return "?", end

    def ref_before(self, end: int) -> str:
        """The ref of the chain that ends here. This serves calls without parentheses, like ``Tile::save``."""
        source, steps = self.source, ""
        for _ in range(MAX_STEPS):
            head, names, length, _ = self.style.before(self._reversed, len(source.code) - end)
            start, steps = end - length, names + steps
            if head and head != KEYWORD:
                return extend(self._head(head, steps, start), steps)
            if head == KEYWORD and length:
                break
            last = source.code[start - 1 : start]
            if last == '"':
                return "!"
            opener = source.opener(start - 1)
            if last == "}" and opener in self.trailing_blocks:
                end = source.trim(opener)
                steps = steps if source.code[end - 1] == ")" else "()" + steps
            elif opener < 0 or last == "}":
                break
            elif self._follows_value(opener):
                end, steps = opener, ("()" if last == ")" else "[]") + steps
            else:
                return extend(self.choice(opener + 1) or self.group(opener) if last == ")" else "!", steps)
        return extend("?", steps)

    def calls(self) -> list[Call]:
        """Every call in the file, except those on literals and those of which no name is known."""
        source, style = self.source, self.style
        memo, bindings, not_calls = style.memo, self._bindings, self.not_calls
        callable_locals, closers = style.callable_locals, source.closers
        openers, counts = source.brackets.parentheses()
        if self._overlooked:
            counts = [count for opener, count in zip(openers, counts) if opener not in self._overlooked]
            openers = [opener for opener in openers if opener not in self._overlooked]
        texts = style.before_parenthesis.findall(self._reversed)
        lines = map(bisect_right, repeat(source.line_starts), openers)
        results: dict[int, str] = {}  # what was called, by the offset of its `)`
        calls: list[Call] = []
        for opener, text, line, count in zip(openers, reversed(texts), lines, counts):
            if opener in not_calls:
                continue
            head, steps, length, ref = memo[text]
            if ref and head not in bindings:
                results[closers[opener]] = ref
                calls.append((ref, line, count))
                continue
            if head is KEYWORD:
                continue
            if not head:
                called = results.get(opener - length - 1)
                if called and len(called) < MAX_REF:
                    ref = f"{called}(){steps}"
                else:
                    ref = self.ref_before(opener - (text[0] == " "))
            elif head in bindings and (steps or callable_locals):
                ref = self.lookup(head, opener) + steps
                if not steps and ref.rpartition(".")[2].partition("~")[0] != head:
                    if ref[0] not in "?!":
                        calls.append((ref + HELD, line, count))
                    ref = "?"
            else:
                ref = head + steps
            results[closers[opener]] = ref
            if ref[0] in "!?":
                if not steps or (ref[0] == "!" and ref[1:2] != "*"):
                    continue
                if ref[0] == "?" and ref[1:2] != "*":
                    ref = "?" + steps[steps.rfind(".") :]
            if text[0] == ">":  # type arguments may have moved the parenthesis off the name's line
                line -= text.count("\n", 0, text.rfind("<"))
            calls.append((ref, line, count))
        return self._with_trailing_blocks(calls) if self.trailing_blocks else calls

    def _with_trailing_blocks(self, calls: list[Call]) -> list[Call]:
        """``f(a) { }`` has one more argument than its parentheses show, and ``f { }`` is a call."""
        source = self.source
        unclaimed: dict[Call, list[int]] = {}
        for index, call in enumerate(calls):
            unclaimed.setdefault(call, []).append(index)
        for block in sorted(self.trailing_blocks):
            end = source.trim(block)
            opener = source.opener(end - 1)
            if opener < 0:
                ref = self.ref_before(end)
                if is_named(ref):
                    calls.append((ref, source.line(end - 1), 1))
                continue
            ref, line, count = self.ref_before(opener), source.line(opener), source.count(opener)
            if count >= 0 and unclaimed.get((ref, line, count)):
                calls[unclaimed[ref, line, count].pop()] = (ref, line, count + 1)
        return calls

    def _inferred_ref(self, expression: int, steps: str) -> str:
        if expression not in self._inferred:
            if self._depth >= MAX_DEPTH:
                return "?"
            self._depth += 1
            self._inferred[expression] = "?"  # for a name that is used in its own value
            if expression in self._merges:
                refs = []
                for it in self._merges[expression]:  # in a loop, a later value may be made from the earlier
                    refs.append(it if isinstance(it, str) else self._inferred_ref(*it))
                    self._inferred[expression] = any_of(refs)
            else:
                self._inferred[expression] = (
                    self.value(expression) if expression >= 0 else self.ref_before(-expression)
                )
            self._depth -= 1
        return extend(self._inferred[expression], steps)

    def _head(self, name: str, steps: str, position: int) -> str:
        is_called = not steps or steps[0] == "("
        return name if is_called and steps and not self.style.callable_locals else self.lookup(name, position)

    def _read_head(self, name: str, end: int, position: int) -> tuple[str, int]:
        following = self.source.code[end : end + 1]
        if name in self.style.keywords:
            return "?", end
        if name:
            head = "!" if name[0].isdigit() else self.style.heads.get(name, name)
            return self._head(head, following, position), end
        if following == "(":
            return self.choice(end + 1) or self.group(end), self.source.after(end)
        return "!" if following == '"' else "?", end

    def _follows_value(self, opener: int) -> bool:
        """Whether this bracket calls or indexes something, rather than starting an expression."""
        code = self.source.code
        head, _, length, _ = self.style.before(self._reversed, len(code) - opener)
        return head != KEYWORD or (not length and opener > 0 and code[opener - 1] in ")]")

    def _lay_out(self, name: str) -> tuple[list[int], list[Value]]:
        """The offsets at which the name changes its meaning, and its meaning before and after each."""
        if len(self._bindings[name]) == 1:
            start, end, value = self._bindings[name][0]
            timeline = self._timelines[name] = [start, max(start, end)], [name, value, name]
            return timeline
        edges: list[int] = []
        values: list[Value] = [name]
        around: list[tuple[int, Value]] = []
        beyond = len(self.source.code) + 2
        for start, end, value in [*sorted(self._bindings[name], key=_START), (beyond, beyond, name)]:
            while around and around[-1][0] <= start:
                edge = around.pop()[0]
                edges.append(edge if edge > edges[-1] else edges[-1])
                values.append(around[-1][1] if around else name)
            around.append((end, value))
            edges.append(start)
            values.append(value)
        self._timelines[name] = edges, values
        return edges, values


def extend(ref: str, steps: str) -> str:
    """A ref with further steps. Of a path from the unknown, only the last name is worth keeping."""
    if steps.startswith("[]") and ref.endswith("*"):
        ref, steps = ref[:-1], steps[2:]
    if not steps:
        return ref
    if ref[0] == "!" and ref[1:2] != "*":
        return "!"
    if (ref[0] == "?" and ref[1:2] != "*") or len(ref) > MAX_REF:
        return "?" if steps[-1] in ")]*" else "?" + steps[steps.rfind(".") :]
    return ref + steps


def is_named(ref: str) -> bool:
    """Whether a call of this ref could reach something in the repository."""
    return ref != "?" and ref[0] != "!"
