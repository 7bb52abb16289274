"""PHP's variables: what loops, assignments and doc comments tell of them."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import Scope
from coldstart.languages.engine.braces.source import SEMICOLON, Source
from coldstart.languages.engine.braces.variables import MAX_BLOCKS, Variables
from coldstart.languages.php.syntax import NAME, STYLE, type_ref

MAX_LOOK_BACK = 60  # characters; all the modifiers of one member fit
MAX_DOC_LENGTH = 8000

VARIABLE = re.compile(r"\$(\w+)")
# For the reversed code, in which the search goes from one `=` to the next: a variable, or a bracket to unpack into.
_ASSIGNMENT = re.compile(r"=(?<![=>]=)(?:(\?\?|)\s*(\w+(?:>-siht|)\$)|(?<= =) [\])])")
_TARGET = re.compile(r"\$\w+(?![\w\[]|->)")
_FOREACH = re.compile(r"foreach\s*\(")
_CATCH = re.compile(rf"catch\s*\(\s*({NAME})\s+(\$\w+)")
_VALUE_END = re.compile(r"\s*(?:[;,)}:]|as\b|\?[?:])")
_DOCUMENTED = re.compile(r"@(var|return|property)(?:-read)? +([\w\\?|\[\]]+(?:<[\w\\, ]+>)?)(?: +\$(\w+))?")


class PhpScope(Scope):
    def __init__(self, source: Source) -> None:
        super().__init__(source, STYLE)
        self.function_bodies: set[int] = set()
        self.closures: list[tuple[int, int, str]] = []  # the start, the `{` and the `use` of each

    def operand(self, position: int) -> str:
        """In ``$a->b() . $c`` the first chain says nothing of the whole."""
        ref, end = self.read(position)
        return ref if "$" not in ref and _VALUE_END.match(self.source.code, end) else "?"

    def documented(self, start: int) -> list[tuple[str, str, str]]:
        """The (tag, type, variable) of the doc comment before a declaration."""
        if self.source.text.find("*/", max(0, start - MAX_LOOK_BACK), start) < 0:
            return []
        gap = max(self.source.trim(start), start - MAX_DOC_LENGTH)
        return _DOCUMENTED.findall(self.source.text, gap, start)

    def bind_locals(self, type_bodies: set[int]) -> list[tuple[str, int, int]]:
        """Returns what is set on ``$this``: each name, the `{` around its function, and where its value starts."""
        source, code = self.source, self.source.code
        for found in _FOREACH.finditer(code):
            self._bind_loop(found.end())
        for found in _CATCH.finditer(code):
            self.bind(found[2], type_ref(found[1]), found.end(), source.block_end(found.end()))
        assignments = [*_ASSIGNMENT.finditer(self.backwards)]
        properties, variables, has_types = [], Variables(self), assignments and "@var" in source.text
        for found in reversed(assignments):
            start, value, name = len(code) - found.end(), len(code) - found.start(), (found[2] or "")[::-1]
            if not name:
                self._bind_unpacked(start, value, variables)
            elif (block := source.block(start)) in type_bodies:
                continue
            elif "->" in name:
                properties.append((name.partition(">")[2], source.block(block), value))
            else:
                types = [it[1] for it in self.documented(start) if it[2] == name[1:]] if has_types else ()
                ref = type_ref(types[0]) if types else ""
                variables.assign(name, start, value, self._function_end(block), bool(found[1]), ref)
        self._hide_outer_variables()
        variables.finish()
        return properties

    def _bind_loop(self, inside: int) -> None:
        source, code = self.source, self.source.code
        closer = source.closers[inside - 1]
        body = source.skip_space(closer + 1)
        end = source.after(body) if code.startswith("{", body) else source.find(SEMICOLON, body, len(code))
        end = source.block_end(body) if code.startswith(":", body) else end
        targets = code[max(inside, closer - 5 * MAX_LOOK_BACK) : closer].rpartition(" as ")[2]
        for name in _TARGET.findall(targets):
            self.bind(name, (inside, "[]") if targets.rstrip().endswith(name) else "?", body, end)

    def _bind_unpacked(self, closer: int, value: int, variables: Variables) -> None:
        source, code, opener = self.source, self.source.code, self.source.opener(closer)
        if opener > 0 and (code.endswith("list", 0, opener) or code[source.trim(opener) - 1] in ";{}"):
            for taken in _TARGET.finditer(code, opener, min(closer, opener + MAX_DOC_LENGTH)):
                variables.assign(
                    taken[0], opener, value, self._function_end(source.block(opener)), False, "?"
                )

    def _hide_outer_variables(self) -> None:
        """A closure sees only those that it lists after ``use``."""
        source = self.source
        for start, body, used in self.closures:
            end = source.after(body)
            for name in sorted({*VARIABLE.findall(source.excerpt(body, end))} - {*VARIABLE.findall(used)}):
                if "$" + name in self._bindings:
                    self.bind("$" + name, "?", start, end)

    def _function_end(self, block: int) -> int:
        """A variable lasts as long as its function."""
        for _ in range(MAX_BLOCKS):
            if block < 0 or block in self.function_bodies:
                break
            block = self.source.block(block)
        return self.source.closers.get(block, len(self.source.code))
