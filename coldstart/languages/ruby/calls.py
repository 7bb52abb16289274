"""The calls in Ruby code whose literals are blanked, and what its variables are known to hold.

Parentheses are optional, so every name that is not a local variable or a constant is a call. For the
same reason arguments are counted only where there are surely none.
"""

from __future__ import annotations

import re
from heapq import heapify, heappop, heappush
from itertools import count

from coldstart.languages.engine.braces.source import letter
from coldstart.languages.engine.choices import any_of
from coldstart.languages.engine.facts import ANY_COUNT, FIELD, Facts, Symbol
from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.ruby import branches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # (first line, the enclosing type, the enclosing method, its parameters); a missing name is ""
    Scope = tuple[int, str, str, list[str]]

MAX_REF = 120  # a longer chain starts again from an unknown value
MAX_TARGETS_LENGTH = 200  # of what stands before the `=` of a multiple assignment

_LETTER = letter()
_SKIPPED = r"[\x00-#%-'*-\-/;-?\[-^`{}-\x7f]"  # no letter, nor one of `@$:.()|`
_NAME = rf"[^\x00-@\[-^`{{-\x7f]{_LETTER}*(?:[?!](?!=)|)"
_NOT_CALLS = """end if unless else elsif while until case when in then do begin rescue ensure for and or not return
    break next redo retry yield nil true false defined? __FILE__ __LINE__ __dir__ __method__ raise require
    require_relative private protected public include extend prepend lambda proc puts attr_reader
    attr_writer attr_accessor block_given? def class module alias undef"""
_KEYWORDS = frozenset(_NOT_CALLS.split())
_DEFINING = frozenset({"def", "class", "module", "alias"})
# (what was skipped, the mark before the names, dotted names, the mark after them, other punctuation)
# Symbols and labels are skipped where they are cheap to tell, which halves the number of tokens.
_TOKEN = re.compile(
    rf"""({_SKIPPED}*(?:(?::(?<![&(]:){_LETTER}+|end\b(?![:?])|[a-z_]+:[ ]|\d+\b){_SKIPPED}*)*)
    (?: (\.|::?|@@?|\$|) ({_NAME}(?:(?:\.|&\.|::){_NAME})*) (\((?:[^\w()\n]*\))? | :(?!:) | \ *(?:\|\|)?=(?![=~>]) | )
      | ([()] | \|(?:(?<=\{{\|)|(?<=\{{\ \|)|(?<=do\ \|))[^|\n]{{0,200}}\| | \.\.+ | \d\w* | . | \Z) )""",
    re.X,
)
# Locals that no plain assignment or block brings in: `rescue => e`, `for a in`, `a, b = pair`.
_BINDINGS = (
    re.compile(r"rescue\b[\w:,* ]{0,200}=> *([a-z_]\w*)"),
    re.compile(r"for (?<![\w.]for )([\w, ]{1,80}?) in\b"),
)
_TRAILING_DOT = re.compile(r"\.(?<!\.\.)(\n\s*)(?=[a-z_])")  # it is read as if it led the next line
_LAMBDA = re.compile(r"-> ?\([\w, *&]{1,200}\)")
_PATTERN = re.compile(r"\n {0,80}in ([^\n]{1,200})")
_NOT_CAPTURED = re.compile(r"\b(?:if|unless|then)\b.*|[\^:]\w+|\w+:(?= *[^ ,})\]])|\b[A-Z]\w*")
_LAST_TARGET = re.compile(r", \*?\w+ = ")
_TARGETS = re.compile(r" *(\*?[a-z_]\w*(?:, \*?[a-z_]\w*)+) = ")
_CONDITIONAL = re.compile(r" *(@?\w+) +(?:\|\|)?= (.*?)( (?:if|unless) .*)?")
_WORD = re.compile(r"[a-z_]\w*")
_CONSTANT_PATH = re.compile(r"\w+(?:::[A-Z]\w*)*")
# Their block is given the elements of the receiver.
_ITERATORS = frozenset({
    "each", "map", "collect", "select", "reject", "detect", "flat_map", "find_each", "any?", "all?", "none?",
    "sort_by", "group_by", "sum", "filter", "filter_map",
})  # fmt: skip
_SENDERS = frozenset({"send", "public_send", "__send__", "try", "method"})
_NEVER = 1 << 62
# What may happen at the start of a line, in this order.
_BLOCK_END, _TURN, _SCOPE, _BINDING, _PARAMETERS = range(5)


def read_calls(code: str, scopes: list[Scope], facts: Facts, layout: branches.Layout) -> None:
    """Add the calls, the constants used, and the instance variables."""
    reader = _Reader(facts, code, scopes, layout)
    reader.read((_TRAILING_DOT.sub("\\1.", code) if ".\n" in code else code) + "\n")
    facts.uses = sorted(reader.constants)
    attributes = {symbol.name for symbol in facts.symbols if symbol.type.startswith("@.@")}
    for name, line in reader.first_set.items():
        ref = reader.fields.get(name, "?")
        if name.replace(".@", ".") not in attributes:
            facts.symbols.append(Symbol(name, FIELD, line, line, False, "" if ref == "?" else ref))
        else:
            facts.fields[name] = ref
    facts.symbols.sort(key=lambda symbol: symbol.start)


def _bindings(code: str) -> list[tuple[int, list[str]]]:
    """The line and the names of each."""
    found = [(match.start(1), match[1]) for pattern in _BINDINGS for match in pattern.finditer(code)]
    patterns = _PATTERN.finditer(code) if "case" in code else ()
    found += [(match.start(1), _NOT_CAPTURED.sub("", match[1])) for match in patterns]
    for last in _LAST_TARGET.finditer(code):
        start = code.rfind("\n", max(0, last.start() - MAX_TARGETS_LENGTH), last.start()) + 1
        if start and (targets := _TARGETS.fullmatch(code, start, last.end())):
            found.append((start, targets[1]))
    lines = LineCounter(code)
    return [(lines.at(offset), _WORD.findall(names)) for offset, names in sorted(found)]


def _is_iterator(method: str) -> bool:
    return method in _ITERATORS or method in ("loop", "times", "upto") or method.startswith("each_")


class _Reader:
    def __init__(self, facts: Facts, code: str, scopes: list[Scope], layout: branches.Layout) -> None:
        self.calls = facts.calls
        self.by_line = facts.locals
        self.last_lines = layout.last_lines
        lines = LineCounter(code)
        lambdas = [(lines.at(found.start()), found[0]) for found in _LAMBDA.finditer(code)]
        kinds: list[tuple[int, Callable[..., None], list[Any]]] = [
            (_TURN, _Reader.take_turn, layout.turns),
            (_SCOPE, _Reader.open_scope, scopes),
            (_BINDING, _Reader.bind, [*_bindings(code), (_NEVER, [])]),
            (_PARAMETERS, _Reader.bind_parameters, lambdas),
        ]
        # A heap of the line, the rank, a number that keeps the order, the method and its arguments.
        self.events: list[tuple[int, int, int, Callable[..., None], Any]] = [
            (it[0], rank, number, method, it)
            for rank, method, each in kinds
            for number, it in enumerate(each)
        ]
        heapify(self.events)
        self.countdown = count(0, -1)  # of blocks that end on one line, the inner ends first
        self.parameters: list[str] = []  # of the last block
        self.lines = code.split("\n")
        self.former = ""  # what the variable that is being assigned held
        self.keeps_former = False  # as `||=` and `= a if b` may
        self.constants: set[str] = set()
        self.fields: dict[str, str] = {}
        self.first_set: dict[str, int] = {}  # the line of each instance variable
        self.locals: dict[str, str] = {}
        self.scope_start = 1
        self.owner = self.method = ""
        self.receiver = self.called = "?"  # of the last call

    def read(self, code: str) -> None:
        """One loop with its state in locals, since it runs for every name in the file."""
        next_scope = line = 1
        value = "?"  # what the last chain of names gave
        assigned, operands = "", 0  # a variable takes its type only from a value that is a single chain
        outside: list[tuple[str, str, int]] = []  # those three, as they were before each open parenthesis
        previous = ""
        for gap, lead, names, tail, mark in _TOKEN.findall(code):
            if gap and gap != " ":
                if "\n" in gap:
                    if assigned and lead != "." and (operands or not gap.isspace()):
                        is_chain = operands == 1 and gap.lstrip(" ")[0] == "\n"
                        self.end_assignment(assigned, value if is_chain else self.picked(assigned, line))
                        assigned = ""
                    line += gap.count("\n")
                if (assigned or lead == ".") and not gap.isspace() and gap != "&":
                    value, operands = "!" if gap.rstrip("& \n")[-1:] == '"' else "?", 2
            if line >= next_scope:
                next_scope = self.enter(line)
            if not names:
                if mark == ")" and outside:
                    value, assigned, operands = outside.pop()
                    continue
                if len(mark) > 1 and mark[0] == "|":
                    self.bind_block(mark, line)
                    next_scope = self.events[0][0]
                value, operands, tail = "?", 2, mark
            elif (not lead and names in _KEYWORDS) or previous in _DEFINING or tail == ":":
                value, operands = "?", 2
            elif lead == ":":
                value, operands = self.read_symbol(gap, names, line), 2
            elif tail and tail[-1] == "=" and lead != "." and "." not in names:
                # The last of `a, b = pair` is not the pair.
                assigned, operands = lead + names, 2 if gap == ", " else 0
                self.former, self.keeps_former = self.locals.get(assigned, ""), "|" in tail
                self.locals[assigned] = "?"
                if lead[:1] == "@" and self.owner:
                    self.first_set.setdefault(f"{self.owner}.{assigned}", line)
            elif lead or ":" in names or "." in names or names < "_" or names in ("self", "super"):
                operands += lead != "."
                value = self.read_chain(value, lead, names, tail, line)
            else:  # the commonest by far: a local, or a method of `self`
                operands += 1
                if names in self.locals and tail[:1] != "(":
                    value = self.locals[names]
                else:
                    value = self.call("@", names, line, ANY_COUNT)
            if not lead and self.locals:
                head = names.partition(".")[0].rstrip("&") if "." in names else names
                if head in self.locals:
                    self.note_local(head, line)
            previous = "" if lead or tail else names
            if tail == "(":
                outside.append((value, assigned, operands))
                assigned = ""

    def enter(self, line: int) -> int:
        """Switch to the scope of this line; return the next line at which it or its locals change."""
        events = self.events
        while events[0][0] <= line:
            _, _, _, method, arguments = heappop(events)
            method(self, *arguments)
        return events[0][0]

    def open_scope(self, line: int, owner: str, method: str, parameters: list[str]) -> None:
        self.scope_start, self.owner, self.method = line, owner, method
        self.locals = dict.fromkeys(parameters, "?")

    def bind(self, line: int, names: list[str]) -> None:
        self.locals.update(dict.fromkeys(names, "?"))

    def bind_parameters(self, line: int, written: str) -> None:
        """Those of a block or lambda. They last to the line on which it ends."""
        names = self.parameters = _WORD.findall(written)
        if last := self.last_lines.get(line) or branches.last_line_of_braces(self.lines, line, written):
            outer = last + 1, [(name, self.locals.get(name)) for name in names]
            heappush(self.events, (last + 1, _BLOCK_END, next(self.countdown), _Reader.end_block, outer))
        self.bind(line, names)

    def end_block(self, line: int, outer: list[tuple[str, str | None]]) -> None:
        self.scope_start = line  # so that no range of a local runs on over what follows
        for name, ref in outer:
            if ref:
                self.locals[name] = ref
            else:
                self.locals.pop(name, None)

    def take_turn(self, line: int, word: str, fork: branches.Fork) -> None:
        if len(self.locals) > branches.MAX_LOCALS:
            return
        if word == branches.OPEN:
            fork.before = dict(self.locals)
            if fork.keyword in branches.LOOPS or (fork.keyword == "do" and _is_iterator(self.called)):
                self.go_round(fork)
            return
        last = "" if fork.keyword == "do" else branches.line_before(self.lines, line)
        self.locals = fork.turn(word, self.locals, last, self.chain_ref)
        if fork.target and word == branches.END:
            self.assign(fork.target, any_of(fork.values or "?"))

    def go_round(self, fork: branches.Fork) -> None:
        """At the start of a loop, a variable may hold what an earlier round gave it."""

        def chain(lead: str, names: str) -> str:
            is_known = lead or names[0].isupper() or names.partition(".")[0] in self.locals
            return self.chain_ref(lead, names) if is_known else "?"  # it may be a local of the loop

        for name, value in fork.carried():
            if name in self.locals and not (fork.keyword == "do" and name in self.parameters):
                self.locals[name] = any_of((self.locals[name], branches.value_of(value, chain)))

    def picked(self, variable: str, line: int) -> str:
        """The value of an assignment that is a conditional and fills this line."""
        text = self.lines[line - 1]
        may_be = len(text) <= branches.MAX_LINE and (
            " ? " in text or "||" in text or " if " in text or " unless " in text
        )
        found = may_be and _CONDITIONAL.fullmatch(text)
        if not found or found[1] != variable or not (found[3] or " ? " in text or "||" in found[2]):
            return "?"
        self.locals[variable] = self.former or "?"
        self.keeps_former |= bool(found[3])
        return branches.value_of(found[2], self.chain_ref)

    def chain_ref(self, lead: str, names: str) -> str:
        """Without noting its calls a second time."""
        if not lead and names in _KEYWORDS:
            return "?"
        size = len(self.calls)
        ref = self.read_chain("?", lead, names, "", 0)
        del self.calls[size:]
        return ref

    def end_assignment(self, variable: str, ref: str) -> None:
        self.assign(variable, any_of((self.former, ref)) if self.former and self.keeps_former else ref)

    def assign(self, variable: str, ref: str) -> None:
        self.locals[variable] = ref = "?" if ref == "!" else ref
        if variable[0] == "@" and self.owner and ref != "?":
            name = f"{self.owner}.{variable}"
            self.fields[name] = ref if self.fields.get(name, ref) == ref else "?"

    def bind_block(self, parameters: str, line: int) -> None:
        self.bind_parameters(line, parameters)
        names = self.parameters
        if len(names) == 1 and self.called in _ITERATORS and self.receiver not in "?!@":
            self.locals[names[0]] = self.receiver + "[]"
        for name in names:
            self.note_local(name, line)

    def note_local(self, name: str, line: int) -> None:
        ranges, ref = self.by_line.setdefault(name, []), self.locals[name]
        if ranges and ranges[-1] == ref and ranges[-2] >= self.scope_start:
            ranges[-2] = line
        else:
            ranges += line, line, ref

    def read_symbol(self, gap: str, name: str, line: int) -> str:
        """`&:save` and `send(:save)` are calls."""
        if gap[-1:] == "&" or (self.called in _SENDERS and not gap):
            self.calls.append(("?." + name.partition(".")[0], line, ANY_COUNT))
        return "!"

    def read_chain(self, value: str, lead: str, names: str, tail: str, line: int) -> str:
        """Note each call in `a.b.c`, and return the ref of its result."""
        if lead != ".":
            value, names = self.read_head(lead, names, tail)
            if not names:
                return value
        if "." in names or ":" in names:
            *earlier, names = names.replace("&", "").replace("::", ".").split(".")
            for name in earlier:
                value = self.call(value, name, line, 0)
        if tail and tail[-1] == "=":
            return self.call(value, names + "=", line, 1)
        return self.call(value, names, line, ANY_COUNT)

    def call(self, receiver: str, name: str, line: int, count: int) -> str:
        self.receiver, self.called = receiver, name
        if receiver == "?" or receiver == "!":
            self.calls.append((f"{receiver}.{name}", line, count))
            return "?"
        if name == "class":
            return receiver
        ref = receiver if name == "new" else f"{receiver}.{name}"
        self.calls.append((ref, line, count))
        return ref + "()" if len(ref) < MAX_REF else "?"

    def read_head(self, lead: str, names: str, tail: str) -> tuple[str, str]:
        """The ref of the variable, constant or `self` that a chain starts from, and the names left."""
        first, dot, rest = names.partition(".")
        first = first.rstrip("&")
        if lead and lead != "::":
            known = self.locals.get(lead + first, "?")
            return f"@.@{first}" if known == "?" and lead == "@" and self.owner else known, rest
        if not dot and tail[:1] == "(" and ":" not in first and first != "super":
            return "@", names
        if first[0].isupper():
            constant = _CONSTANT_PATH.match(first)[0] if ":" in first else first  # type: ignore[index]
            self.constants.add(lead + constant)
            return lead + constant, names[len(constant) :].lstrip(":&.")
        if first in self.locals:
            return self.locals[first], rest
        if first == "super":
            return ("^", self.method + dot + rest) if self.method[:1].isidentifier() else ("?", rest)
        return "@", rest if first == "self" else names
