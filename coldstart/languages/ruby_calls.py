"""The calls in Ruby code whose literals are blanked, and what its variables are known to hold.

Parentheses are optional, so every name that is not a local variable or a constant is a call.
"""

from __future__ import annotations

import re

from coldstart.languages.facts import ANY_COUNT, Facts

TYPE_CHECKING = False
if TYPE_CHECKING:
    # (first line, the enclosing type or "", the names of parameters)
    Scope = tuple[int, str, list[str]]

MAX_REF = 120  # a longer chain starts again from an unknown value

_NAME = r"[^\W\d]\w*(?:[?!](?!=))?"
# (what was skipped, what leads the names, dotted names, what follows them, other punctuation)
_TOKEN = re.compile(
    rf"""([^\w@$:.()|]*)
    (?: (\.|::?|@@?|\$|) ({_NAME}(?:(?:&?\.|::){_NAME})*)
        (\( | :(?!:) | \ *(?:\|\|)?=(?![=~>]) | (?=[,)]|\ *$)\ *$ | )
      | ([()] | \|(?:(?<=\{{\|)|(?<=\{{\ \|)|(?<=do\ \|))[^|\n]{{0,200}}\| | \.\.+ | \d\w* | . | \Z) )""",
    re.X | re.M,
)
_WORD = re.compile(r"[a-z_]\w*")
_NOT_CALLS = frozenset(
    """end if unless else elsif while until case when in then do begin rescue ensure for and or not return
    break next redo retry yield nil true false defined? alias undef __FILE__ __LINE__ __dir__ __method__
    raise require require_relative private protected public include extend prepend lambda proc puts
    attr_reader attr_writer attr_accessor block_given?""".split()
)
_DEFINING = frozenset({"def", "class", "module"})
# Their block is given the elements of the receiver.
_ITERATORS = frozenset(
    """each map collect select reject detect find flat_map each_with_index each_with_object find_each any?
    all? none? sort_by group_by sum filter filter_map count""".split()
)
_SENDERS = frozenset({"send", "public_send", "__send__", "try", "method"})


def read_calls(code: str, scopes: list[Scope], facts: Facts) -> None:
    """Add the calls, the constants used, and the types of instance variables."""
    reader = _Reader(facts)
    reader.read(code, scopes)
    facts.uses = sorted(reader.constants)
    facts.fields.update((name, ref) for name, ref in reader.fields.items() if ref != "?")


class _Reader:
    def __init__(self, facts: Facts) -> None:
        self.calls = facts.calls
        self.constants: set[str] = set()
        self.fields: dict[str, str] = {}
        self.locals: dict[str, str] = {}
        self.owner = ""
        self.called = ("?", "")  # the receiver and the name of the last call

    def read(self, code: str, scopes: list[Scope]) -> None:
        upcoming = [*reversed(scopes)]
        next_scope = line = 1
        value = "?"  # what the last chain of names gave
        suspended: list[tuple[str, str, int]] = []  # (value, assigned, operands) outside each parenthesis
        assigned, operands = "", 0  # a variable takes its type from a value that is one chain
        is_definition = False
        for gap, lead, names, tail, mark in _TOKEN.findall(code):
            if gap and gap != " ":
                if "\n" in gap:
                    line += gap.count("\n")
                    if assigned and lead != "." and (operands or not gap.isspace()):
                        self.assign(assigned, value if operands == 1 and gap[0] in "\n " else "?", gap)
                        assigned = ""
                if not gap.isspace() and gap != "&":
                    value, operands = "!" if gap.rstrip("& \n")[-1:] == '"' else "?", 2
            if line >= next_scope:
                next_scope = self.enter(upcoming, line)
            if names:
                if lead == ":" or tail == ":":
                    value, operands = self.read_symbol(gap, names, line) if lead else "?", 2
                elif is_definition or (not lead and (names in _NOT_CALLS or names in _DEFINING)):
                    is_definition = names in _DEFINING and not is_definition
                    value, operands = "?", 2
                elif tail[-1:] == "=" and lead != "." and "." not in names:
                    assigned, operands = lead + names, 0
                    if not lead:
                        self.locals[names] = "?"
                    continue
                else:
                    operands += lead != "."
                    value = self.read_chain(value, lead, names, tail, line)
                if tail != "(":
                    continue
            elif mark != "(":
                if mark == ")" and suspended:
                    value, assigned, operands = suspended.pop()
                else:
                    if mark[1:] and mark[0] == "|":
                        self.bind_block(mark)
                    value, operands = "?", 2
                continue
            else:
                value, operands = "?", 2
            suspended.append((value, assigned, operands))
            assigned = ""

    def enter(self, upcoming: list[Scope], line: int) -> int:
        """Switch to the scope of this line; return the line where the next one starts."""
        while upcoming and upcoming[-1][0] <= line:
            _, self.owner, parameters = upcoming.pop()
            self.locals = dict.fromkeys(parameters, "?")
        return upcoming[-1][0] if upcoming else 1 << 62

    def assign(self, variable: str, ref: str, rest: str) -> None:
        if rest.partition("\n")[0].strip():
            ref = "?"
        if variable[0] != "@":
            self.locals[variable] = ref
        elif self.owner and ref != "?":
            name = f"{self.owner}.{variable}"
            self.fields[name] = ref if self.fields.get(name, ref) == ref else "?"

    def bind_block(self, parameters: str) -> None:
        names = _WORD.findall(parameters)
        receiver, method = self.called
        self.locals.update(dict.fromkeys(names, "?"))
        if len(names) == 1 and method in _ITERATORS and receiver not in "?!@":
            self.locals[names[0]] = receiver + "[]"

    def read_symbol(self, gap: str, name: str, line: int) -> str:
        """`&:save` and `send(:save)` are calls."""
        if gap[-1:] == "&" or self.called[1] in _SENDERS:
            self.calls.append(("?." + name.partition(".")[0], line, ANY_COUNT))
            self.called = ("?", "")
        return "!"

    def read_chain(self, value: str, lead: str, names: str, tail: str, line: int) -> str:
        """Note each call in `a.b.c`, and return the ref of its result."""
        steps = names.replace("&", "").replace("::", ".").split(".")
        if lead != ".":
            value = self.read_head(lead, steps, tail)
        last = len(steps) - 1
        for index, name in enumerate(steps):
            count = 0 if index < last else ANY_COUNT
            if index == last and tail[-1:] == "=":
                name, count = name + "=", 1
            elif name == "class":
                continue
            if name == "new" and value not in "?!":
                self.calls.append((value, line, count))
                value += "()"
                continue
            self.called = (value, name)
            ref = f"{value}.{name}" if value else name
            if value != "!":
                self.calls.append((ref, line, count))
            value = "?" if value in ("?", "!") or len(ref) > MAX_REF else ref + "()"
        return value

    def read_head(self, lead: str, steps: list[str], tail: str) -> str:
        """Take the variable or constant off the front of the steps; return its ref, or that of `self`."""
        first = steps[0]
        if lead and lead != "::":
            del steps[0]
            return f"@.@{first}" if lead == "@" and self.owner else "?"
        is_applied = tail == "(" and len(steps) == 1
        if first[0].isupper() and not is_applied:
            length = 1
            while length < len(steps) and steps[length][0].isupper():
                length += 1
            constant = ("Object." if lead else "") + ".".join(steps[:length])
            self.constants.add(constant)
            del steps[:length]
            return constant
        if first in self.locals and not is_applied:
            del steps[0]
            return self.locals[first]
        if first == "self":
            del steps[0]
        return "@"
