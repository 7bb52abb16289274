"""What Python's locals hold through branches, loops and handlers.

They are followed in the order of the code. Where branches meet, a name may be what any of them left in it.
A loop is read a second time if it changes a name that it has read.
"""

from __future__ import annotations

import ast

from coldstart.languages.python.expressions import (
    NONE,
    Expressions,
    annotation_ref,
    chosen,
    dotted,
    either,
    extended,
)
from coldstart.languages.python.lowering import CASE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

    from coldstart.languages.python.expressions import Names

_LEAVING = (ast.Return, ast.Raise, ast.Continue, ast.Break)


class Flow(Expressions):
    def __init__(self) -> None:
        super().__init__()
        self.branch = 0  # the first line of the conditional block that is being read
        self._jumps: list[tuple[type, Names]] = []  # the loop's `break` and `continue`, with the names there
        self._is_second_round = False

    def _records(self) -> list[list[Any]]:
        """The lists to which reading adds; none where code cannot be read twice."""
        raise NotImplementedError

    def _block(self, statements: list[ast.stmt]) -> None:
        raise NotImplementedError

    def _if(self, node: ast.If) -> None:
        outcomes: list[Names] = []
        narrowed: set[str] = set()
        while True:  # a loop, as a chain of `elif` nests
            is_case = isinstance(node.test, ast.Subscript) and dotted(node.test.value) == CASE
            if not is_case:
                self.ref(node.test)
            before, self.names = self.names, dict(self.names)
            narrowed.add(self._narrow(node.test))
            outcomes += self._branch(node.body)
            self.names = before
            if len(node.orelse) != 1 or not isinstance(node.orelse[0], ast.If):
                break
            node = node.orelse[0]
        self._join(outcomes + self._branch(node.orelse), narrowed)

    def _narrow(self, test: ast.expr) -> str:
        """Returns the name whose type the test tells, if any."""
        if isinstance(test, ast.Subscript) and dotted(test.value) == CASE:
            self._case(test.slice)
        elif isinstance(test, ast.Call) and len(test.args) == 2 and dotted(test.func) == "isinstance":
            subject = dotted(test.args[0])
            if self.names.get(subject, "@") != "@":
                self.names[subject] = annotation_ref(test.args[1], self.names)
                return subject
        return ""

    def _branch(self, body: list[ast.stmt]) -> list[Names]:
        """Read a block. Returns the names at its end, unless it leaves."""
        outer, self.branch = self.branch, body[0].lineno if body else 0
        self._block(body)
        self.branch = outer
        if body and isinstance(body[-1], (ast.Break, ast.Continue)):
            self._jumps.append((type(body[-1]), dict(self.names)))
        return [] if body and isinstance(body[-1], _LEAVING) else [self.names]

    def _join(self, outcomes: list[Names], narrowed: Container[str] = ()) -> None:
        if outcomes:
            names = self.names = outcomes.pop()
            for other in outcomes:
                for name, ref in other.items() - names.items() if other != names else ():
                    refs = [ref, names.get(name, NONE)]
                    names[name] = either(refs) if name in narrowed else chosen(refs)

    def _loop(self, node: ast.For | ast.While) -> None:
        before, outer, seen = dict(self.names), self._jumps, len(self.met)
        records = [] if self._is_second_round else [(it, len(it)) for it in self._records()]
        self._round(node)
        changed = before.items() - self.names.items() if records else ()
        if changed and any(it[1:] in changed for it in self.met[seen:]):
            for record, size in records:
                del record[size:]
            after, self._is_second_round = {name: self.names.get(name, "?") for name, _ in changed}, True
            try:
                self._round(node)
            finally:
                self._is_second_round = False
            self.names.update(after)
        broken, self._jumps = [names for kind, names in self._jumps if kind is ast.Break], outer
        self._join(broken + self._branch(node.orelse))

    def _round(self, node: ast.For | ast.While) -> None:
        """Leaves the names as they may be at the start of the next."""
        before, self._jumps = dict(self.names), []
        if isinstance(node, ast.While):
            self.ref(node.test)
        else:
            self.bind_loop(node.target, node.iter)
        self._block(node.body)
        self._join([before, *(names for kind, names in self._jumps if kind is ast.Continue), self.names])

    def _with(self, node: ast.With) -> None:
        for item in node.items:
            ref = self.ref(item.context_expr)
            if item.optional_vars:
                self.bind(item.optional_vars, "!" if ref == "open()" else extended(ref, ".__enter__()"))
        self._block(node.body)

    def _try(self, node: ast.Try) -> None:
        self._branch(node.body)
        tried = dict(self.names)
        outcomes = self._branch(node.orelse)
        for handler in node.handlers:
            self.names = dict(tried)
            if handler.name:
                self.set_local(handler.name, annotation_ref(handler.type, self.names), handler.lineno)
            outcomes += self._branch(handler.body)
        self._join(outcomes)
        self._block(node.finalbody)

    def _case(self, parts: ast.expr) -> None:
        """Its pattern, in which a name that is neither called nor dotted is a capture; and then its guard."""
        pattern, *guard = parts.elts if isinstance(parts, ast.Tuple) else [parts]
        nodes = list(ast.walk(pattern))
        named = {
            id(getattr(node, "func", None) or getattr(node, "value", None))
            for node in nodes
            if isinstance(node, (ast.Call, ast.Attribute))
        }
        for node in nodes:
            if isinstance(node, ast.Name) and id(node) not in named:
                self.set_local(node.id, "?", node.lineno)
        for condition in guard:
            self.ref(condition)
