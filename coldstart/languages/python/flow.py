"""What Python's locals hold through branches, loops and handlers.

They are followed in the order of the code. Where branches meet, a name may be what any of them left in it.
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

    from coldstart.languages.python.expressions import Names

_LEAVING = (ast.Return, ast.Raise, ast.Continue)


class Flow(Expressions):
    def __init__(self) -> None:
        super().__init__()
        self.branch = 0  # the first line of the conditional block that is being read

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
        return [] if body and isinstance(body[-1], _LEAVING) else [self.names]

    def _join(self, outcomes: list[Names], narrowed: Container[str] = ()) -> None:
        if outcomes:
            names = self.names = outcomes.pop()
            for other in outcomes:
                for name, ref in other.items() - names.items() if other != names else ():
                    refs = [ref, names.get(name, NONE)]
                    names[name] = either(refs) if name in narrowed else chosen(refs)

    def _loop(self, node: ast.For | ast.While) -> None:
        before = dict(self.names)
        if isinstance(node, ast.While):
            self.ref(node.test)
        else:
            self.bind_loop(node.target, node.iter)
        self._block(node.body)
        self._join([before, self.names])
        self._block(node.orelse)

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
