"""The refs of Python expressions and annotations, and the calls that expressions make."""

from __future__ import annotations

import ast

from coldstart.languages.engine.choices import any_of
from coldstart.languages.engine.facts import ANY_COUNT, HELD
from coldstart.languages.engine.passed_names import NOT_CALLED
from coldstart.languages.python.repair import try_parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from coldstart.languages.engine.facts import Call

    Names = dict[str, str]  # local name -> ref

NONE = "!.None"  # a literal that gives way to any other ref, since nothing is called on it
SET = ""  # in place of a ref, where a local is only given a value
MAX_REF_LENGTH = 160  # `x = x.next()` on line after line would otherwise grow without end

_PRIMITIVES = frozenset({"str", "bytes", "int", "float", "bool", "complex", "bytearray"})
_UNKNOWNS = frozenset({"Any", "object", "Callable"})
_WRAPPERS = frozenset({"Optional", "Annotated", "Final", "ClassVar", "Type", "type", "Awaitable", "Mapped"})
_SEQUENCES = frozenset({
    "list", "List", "set", "Set", "frozenset", "FrozenSet", "deque", "Deque", "Sequence", "MutableSequence",
    "Collection", "Iterable", "Iterator", "Generator", "AsyncIterable", "AsyncIterator", "AsyncGenerator",
    "QuerySet",
})  # fmt: skip
_MAPPINGS = frozenset(
    {"dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "DefaultDict", "OrderedDict"}
)
_RELATIONS = ("ForeignKey", "OneToOneField", "ManyToManyField")  # Django's fields that read as a model
_SAME_ELEMENTS = frozenset({"list", "sorted", "reversed", "set", "tuple", "iter"})


def either(refs: Iterable[str]) -> str:
    """The ref of a value that comes from one of several places: known only if they agree."""
    distinct = set(refs) - {NONE}
    return "?" if len(distinct) > 1 else distinct.pop() if distinct else NONE


def chosen(refs: list[str]) -> str:
    """The same where the code picks one, so that each is true of some run."""
    agreed = either(refs)
    return any_of(refs) if agreed == "?" else agreed


def extended(ref: str, step: str) -> str:
    return "?" if ref == "?" or len(ref) > MAX_REF_LENGTH else ref + step


def dotted(node: ast.AST) -> str:
    """The text of ``a.b.c``, or "" for any other expression."""
    tail = ""
    while isinstance(node, ast.Attribute):
        tail, node = f".{node.attr}{tail}", node.value
    return node.id + tail if isinstance(node, ast.Name) else ""


def annotation_ref(node: ast.AST | None, names: Names) -> str:
    if isinstance(node, ast.Constant):
        if isinstance(node.value, str) and len(node.value) < MAX_REF_LENGTH:
            tree = try_parse(node.value)
            return annotation_ref(getattr(tree.body[0], "value", None), names) if tree and tree.body else "?"
        return NONE if node.value is None else "?"
    if isinstance(node, ast.BinOp):
        return either((annotation_ref(node.left, names), annotation_ref(node.right, names)))
    if isinstance(node, ast.Subscript):
        return _generic_ref(node, names)
    written = dotted(node) if node else ""
    head, dot, rest = written.partition(".")
    last = written.rpartition(".")[2]
    if not written or last in _UNKNOWNS:
        return "?"
    return "!" if written in _PRIMITIVES else "@" if last == "Self" else names.get(head, head) + dot + rest


def _generic_ref(node: ast.Subscript, names: Names) -> str:
    generic = dotted(node.value).rpartition(".")[2]
    arguments = node.slice.elts if isinstance(node.slice, ast.Tuple) and node.slice.elts else [node.slice]
    if generic == "Union":
        return either(annotation_ref(argument, names) for argument in arguments)
    if generic in _WRAPPERS:
        return annotation_ref(arguments[0], names)
    if generic in _SEQUENCES or (generic.lower() == "tuple" and isinstance(arguments[-1], ast.Constant)):
        return annotation_ref(arguments[0], names) + "*"
    if generic in _MAPPINGS:
        return annotation_ref(arguments[-1], names) + "*"
    return "!" if generic == "Literal" else annotation_ref(node.value, names)


class Expressions:
    """Walks expressions under the current local `names`, and collects their `calls`."""

    def __init__(self) -> None:
        self.names: Names = {}
        self.instances: set[str] = set()  # the parameters that are declared to be objects, and no classes
        self.calls: list[Call] = []
        self.mentions: list[Call] = []
        self.met: list[tuple[int, str, str]] = []  # the line, name and ref of each local that is read or set

    def ref(self, node: Any) -> str:
        kind = type(node)
        if kind is ast.Name:
            name: str = node.id
            ref = self.names.get(name, name)
            if ref != name:
                self.met.append((node.lineno, name, ref))
            return ref
        if kind is ast.Constant:
            return NONE if node.value is None else "!"
        return _READERS.get(kind, Expressions._other)(self, node)

    def handed_on(self, node: ast.expr) -> str:
        """The ref of an argument, an element or a value that is stored or returned: perhaps a function."""
        ref = self.ref(node)
        name = getattr(node, "id", None) or getattr(node, "attr", "")
        if name.lstrip("_")[:1].islower() and ref.rpartition(".")[2] == name and ref[0] not in "?!":
            self.mentions.append((ref, node.end_lineno or node.lineno, NOT_CALLED))
        return ref

    def set_local(self, name: str, ref: str, line: int) -> None:
        self.names[name] = ref
        self.met.append((line, name, SET))

    def bind(self, target: ast.AST, ref: str) -> None:
        if isinstance(target, ast.Name):
            self.set_local(target.id, ref, target.lineno)
        elif isinstance(target, (ast.Tuple, ast.List)):
            for element in target.elts:
                self.bind(element, "?")
        elif isinstance(target, ast.Starred):
            self.bind(target.value, "!")
        else:
            self.ref(target)

    def bind_loop(self, target: ast.AST, source: ast.AST) -> None:
        if isinstance(target, ast.Tuple) and len(target.elts) == 2 and isinstance(source, ast.Call):
            if dotted(source.func) == "enumerate" and len(source.args) == 1:
                self.bind(target.elts[0], "!")
                self.bind_loop(target.elts[1], source.args[0])
                return
            ref = self.ref(source)
            self.bind(target.elts[0], "?")
            self.bind(
                target.elts[1], ref.removesuffix(".items()") + "[]" if ref.endswith(".items()") else "?"
            )
        else:
            self.bind(target, extended(self.ref(source), "[]"))

    def _attribute(self, node: ast.Attribute) -> str:
        ref = self.ref(node.value)
        return ref if node.attr == "__class__" else extended(ref, "." + node.attr)

    def _call(self, node: ast.Call) -> str:
        count = len(node.args) + len(node.keywords)
        first = ""
        for argument in node.args:
            ref = self.handed_on(argument)
            first = first or ref
            if type(argument) is ast.Starred:
                count = ANY_COUNT
        for keyword in node.keywords:
            self.handed_on(keyword.value)
            if keyword.arg is None:
                count = ANY_COUNT
        callee = self.call(node.func, count)
        if callee == "super":
            return "^"
        if first and (callee in _SAME_ELEMENTS or (callee == "type" and count == 1)):
            return first if callee == "type" else extended(first, "[]*")
        if callee in ("cast", "typing.cast") and count == 2 and node.args:
            return annotation_ref(node.args[0], self.names)
        if callee.endswith(_RELATIONS):
            return self._related_model(node) + ("*" if callee.endswith("ManyToManyField") else "")
        return "!" if callee in _PRIMITIVES else extended(callee, "()")

    def _related_model(self, node: ast.Call) -> str:
        named = node.args[:1] or [keyword.value for keyword in node.keywords if keyword.arg == "to"]
        if named and isinstance(named[0], ast.Constant) and isinstance(named[0].value, str):
            model = named[0].value.rpartition(".")[2]
            return "@" if model == "self" else model if model.isidentifier() else "?"
        return annotation_ref(named[0], self.names) if named else "?"

    def call(self, callee: ast.expr, count: int) -> str:
        """Record a call of an expression, and return its ref."""
        if type(callee) is ast.Attribute:
            receiver = self.ref(callee.value)
            if receiver[0] != "!" or receiver[-1] in ")]":
                written = f"{receiver if len(receiver) < MAX_REF_LENGTH else '?'}.{callee.attr}"
                self.calls.append((written, callee.end_lineno or callee.lineno, count))
            return extended(receiver, "." + callee.attr)
        ref = self.ref(callee)
        # A variable that is called is no call of its type, but `cls()` and a nested function are calls.
        if type(callee) is ast.Name and ref != "super":
            name = "cls" if ref == "@" else ref.rpartition(".")[2].partition("~")[0]
            if name == callee.id:
                self.calls.append((ref, callee.lineno, count))
            elif ref[0] not in "?!" and (ref != "@" or callee.id == "self"):
                made = "()" if callee.id in self.instances or ref == "@" else ""
                self.calls.append((ref + made + HELD, callee.lineno, count))
        return ref

    def _subscript(self, node: ast.Subscript) -> str:
        ref = self.ref(node.value)
        self.ref(node.slice)
        return ref if type(node.slice) is ast.Slice else extended(ref, "[]")

    def _sequence(self, node: ast.List) -> str:
        return _collection(either([self.handed_on(element) for element in node.elts]))

    def _dictionary(self, node: ast.Dict) -> str:
        for key in node.keys:
            if key is not None and type(key) is not ast.Constant:
                self.ref(key)
        for value in node.values:
            self.handed_on(value)
        return "!"

    def _comprehension(self, node: ast.ListComp | ast.DictComp) -> str:
        outer, self.names = self.names, dict(self.names)
        for loop in node.generators:
            self.bind_loop(loop.target, loop.iter)
            for condition in loop.ifs:
                self.ref(condition)
        if isinstance(node, ast.DictComp):
            self.ref(node.key)
        element = self.ref(node.value if isinstance(node, ast.DictComp) else node.elt)
        self.names = outer
        return _collection(element)

    def _lambda(self, node: ast.Lambda) -> str:
        outer = self.names
        self.names = dict(outer)
        for parameter in parameters_of(node.args):
            self.set_local(parameter.arg, "?", parameter.lineno)
        self.handed_on(node.body)
        self.names = outer
        return "?"

    def _operation(self, node: ast.expr) -> str:
        while type(node) is ast.BinOp:  # a loop, as `a + b + c + ...` nests to the left
            self.ref(node.right)
            node = node.left
        return "!" if self.ref(node) == "!" else "?"

    def _comparison(self, node: ast.Compare) -> str:
        self.ref(node.left)
        for operand in node.comparators:
            self.ref(operand)
        return "!"

    def _alternatives(self, node: ast.BoolOp) -> str:
        *earlier, last = node.values
        read = self.handed_on if type(node.op) is ast.Or else self.ref  # `and` never gives a function early
        refs = [*map(read, earlier), self.handed_on(last)]
        return chosen(refs) if type(node.op) is ast.Or else either(refs)

    def _conditional(self, node: ast.IfExp) -> str:
        self.ref(node.test)
        return chosen([self.handed_on(node.body), self.handed_on(node.orelse)])

    def _walrus(self, node: ast.NamedExpr) -> str:
        ref = self.handed_on(node.value)
        self.set_local(node.target.id, ref, node.lineno)
        return ref

    def _awaited(self, node: ast.Await) -> str:
        return self.ref(node.value)

    def _other(self, node: ast.AST) -> str:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.ref(child)
        return "!" if type(node) is ast.JoinedStr else "?"


def parameters_of(arguments: ast.arguments) -> list[ast.arg]:
    starred = [parameter for parameter in (arguments.vararg, arguments.kwarg) if parameter]
    return arguments.posonlyargs + arguments.args + arguments.kwonlyargs + starred


def _collection(element: str) -> str:
    return "!" if element[0] in "!?" else extended(element, "*")


_READERS: dict[type, Callable[[Expressions, Any], str]] = {
    ast.Attribute: Expressions._attribute,
    ast.Call: Expressions._call,
    ast.Subscript: Expressions._subscript,
    ast.Dict: Expressions._dictionary,
    ast.Lambda: Expressions._lambda,
    ast.BinOp: Expressions._operation,
    ast.Compare: Expressions._comparison,
    ast.BoolOp: Expressions._alternatives,
    ast.IfExp: Expressions._conditional,
    ast.NamedExpr: Expressions._walrus,
    ast.Await: Expressions._awaited,
    **dict.fromkeys((ast.List, ast.Tuple, ast.Set), Expressions._sequence),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp), Expressions._comprehension),
}
