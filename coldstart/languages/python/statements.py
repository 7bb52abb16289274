"""Walks a Python module's statements for its definitions, its imports and what its names hold.

A function's body is read after the block around it, as it runs after it.
"""

from __future__ import annotations

import ast

from coldstart.languages.engine.facts import ANY_COUNT, FIELD, Facts, Import, Symbol
from coldstart.languages.python.expressions import (
    NONE,
    SET,
    annotation_ref,
    chosen,
    dotted,
    either,
    parameters_of,
)
from coldstart.languages.python.flow import Flow
from coldstart.languages.python.lowering import ALIAS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from coldstart.languages.engine.facts import Call
    from coldstart.languages.python.expressions import Names

_PROPERTY_DECORATORS = frozenset({"property", "cached_property", "setter", "getter", "deleter"})
_MODULE, _CLASS, _FUNCTION = "module", "class", "function"


def read_module(tree: ast.Module) -> Facts:
    return _Reader().read(tree)


class _Reader(Flow):
    def __init__(self) -> None:
        super().__init__()
        self.facts = Facts()
        self.level = _MODULE
        self.prefix = ""  # of the names defined here: "Tile." in that class
        self.owner = ""  # the prefix of the class that `self` is
        self.is_local = False  # somewhere inside a function
        self.returned: list[str] = []
        self.declared: set[str] = set()  # locals whose annotation outlasts their assignments
        self.shared: set[str] = set()  # the names that the function declares `global`
        self.pending: list[tuple[ast.FunctionDef, Symbol, str, Names]] = []
        self.variables: dict[str, Symbol] = {}
        self.fields: dict[str, Symbol] = {}  # those that methods set on `self`
        self.constructed: set[str] = set()  # the names of those that `__init__` sets
        self.enums: set[str] = set()  # the prefixes of their members
        self.assigned: dict[str, list[str]] = {}  # dotted variable or field -> the refs given to it
        self.branches: dict[str, list[int]] = {}  # dotted variable -> the branch of each assignment
        self.annotated: dict[str, str] = {}
        self.meanings: dict[str, list[tuple[str, str]]] = {}  # name -> each thing it stands for in the file

    def read(self, tree: ast.Module) -> Facts:
        self._block(tree.body)
        self._note_locals(across_lines=False)
        self._read_pending({})
        defined = {symbol.name for symbol in self.facts.symbols}
        for name, refs in self.assigned.items():
            branches = self.branches.get(name, [])
            is_picked = name in self.variables and 0 not in branches and len(set(branches)) == len(refs)
            ref = _known(self.annotated.get(name) or (chosen(refs) if is_picked else either(refs)))
            if name in self.variables:
                self.variables[name].type = ref
            elif name not in defined:
                self.facts.symbols.append(self.fields[name])
                self.fields[name].type = ref
            elif ref:  # what a property is set to
                self.facts.fields[name] = ref
        self.facts.symbols.sort(key=lambda symbol: symbol.start)
        self.facts.imports.sort(key=lambda entry: entry.line)
        self.facts.calls = sorted(self.calls + self._mentioned_functions(), key=lambda call: call[1])
        return self.facts

    def _note_locals(self, across_lines: bool) -> None:
        """Within a function, a range runs on for as long as the name holds the same."""
        latest: dict[str, list[Any]] = {}
        for line, name, ref in self.met:
            ranges = latest.get(name)
            is_near = ranges and (ranges[-3] <= line if across_lines else ranges[-2] == line)
            if ranges and is_near and (ref in (SET, ranges[-1]) or ranges[-1] == SET):
                ranges[-2:] = max(line, ranges[-2]), ref or ranges[-1]
            else:
                latest.setdefault(name, []).extend((line, line, ref))
        for name, ranges in latest.items():
            self.facts.locals.setdefault(name, []).extend([item or "?" for item in ranges])
        self.met = []

    def _mentioned_functions(self) -> list[Call]:
        """Less the builtins, and the names that this file assigns to."""
        variables = {name.rpartition(".")[2] for name in self.assigned}
        return [
            mention
            for mention in self.mentions
            if mention[0].rpartition(".")[2] not in variables
            and ("." in mention[0] or mention[0] in self.meanings)
        ]

    def _records(self) -> list[list[Any]]:
        if self.level != _FUNCTION:  # its variables are symbols, which are defined only once
            return []
        return [
            self.calls,
            self.mentions,
            self.met,
            self.facts.symbols,
            self.facts.imports,
            self.pending,
            self.returned,
        ]

    def _block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            try:
                _READERS.get(type(statement), _Reader._other)(self, statement)
            except RecursionError:
                self.facts.problem = f"line {statement.lineno} is nested too deeply to be read"

    # Definitions

    def _define(self, node: ast.FunctionDef | ast.ClassDef, kind: str) -> Symbol:
        for decorator in node.decorator_list:
            if isinstance(decorator, ast.Call):
                self.ref(decorator)
            elif not dotted(decorator).endswith(
                tuple(_PROPERTY_DECORATORS) + ("staticmethod", "classmethod")
            ):
                self.call(decorator, ANY_COUNT)
        first = node.decorator_list[0] if node.decorator_list else node
        return self._add_symbol(node.name, kind, first.lineno, node)

    def _add_symbol(self, name: str, kind: str, start: int, node: ast.stmt) -> Symbol:
        exported = not self.is_local and (not name.startswith("_") or name.endswith("__"))
        symbol = Symbol(self.prefix + name, kind, start, node.end_lineno or start, exported)
        self.facts.symbols.append(symbol)
        self.names[name] = symbol.name
        if self.level == _MODULE:
            self.meanings.setdefault(name, [("", name)])
        return symbol

    def _class(self, node: ast.ClassDef) -> None:
        bases = [base.value if isinstance(base, ast.Subscript) else base for base in node.bases]
        refs = [self.ref(base) for base in bases]
        symbol = self._define(node, "class")
        symbol.bases = [ref for ref in refs if ref != "object" and _known(ref)]
        if any(ref.endswith(("Enum", "Flag", "Choices")) for ref in refs):
            self.enums.add(symbol.name + ".")
        outer = self.level, self.prefix, self.names
        self.level, self.prefix, self.names = _CLASS, symbol.name + ".", dict(self.names)
        self._block(node.body)
        self.level, self.prefix, self.names = outer

    def _function(self, node: ast.FunctionDef) -> None:
        decorators = {dotted(decorator).rpartition(".")[2] for decorator in node.decorator_list}
        is_method = self.level == _CLASS
        kind = "function" if not is_method else "property" if decorators & _PROPERTY_DECORATORS else "method"
        symbol = self._define(node, kind)
        arguments = node.args
        for default in arguments.defaults + [value for value in arguments.kw_defaults if value]:
            self.handed_on(default)
        positional = len(arguments.posonlyargs) + len(arguments.args)
        has_self = is_method and positional > 0 and "staticmethod" not in decorators
        required = positional - len(arguments.defaults) + arguments.kw_defaults.count(None)
        symbol.min_args = max(0, required - has_self)
        if not arguments.vararg and not arguments.kwarg:
            symbol.max_args = positional + len(arguments.kwonlyargs) - has_self
        # A branch that returns takes its names with it, but a function defined there still sees them.
        seen = self.names if self.level == _FUNCTION else {}
        self.pending.append((node, symbol, self.prefix if has_self else "", seen))

    def _read_pending(self, closure: Names) -> None:
        pending, owner = self.pending, self.owner
        for node, symbol, own_class, seen in pending:
            self.level, self.prefix, self.owner = _FUNCTION, symbol.name + ".", own_class or owner
            self.is_local, self.pending, self.returned, self.declared = True, [], [], set()
            self.shared, self.instances = set(), set()
            # In a class within a method, the method's `self` is not the class's own.
            self.names = {
                k: "?" if own_class and ref[0] == "@" else ref for k, ref in (seen | closure).items()
            }
            self._bind_parameters(node.args, bool(own_class))
            declared = annotation_ref(node.returns, self.names)
            self._block(node.body)
            self._note_locals(across_lines=True)
            symbol.type = _known(declared if node.returns else either(self.returned))
            self._read_pending(self.names)

    def _bind_parameters(self, arguments: ast.arguments, has_self: bool) -> None:
        parameters = parameters_of(arguments)
        refs = [annotation_ref(p.annotation, self.names) if p.annotation else "?" for p in parameters]
        for parameter, ref in zip(parameters, refs):
            if parameter is arguments.vararg or parameter is arguments.kwarg:
                ref = "!" if ref == "?" else ref + "*"
            elif ref != "?":
                self.declared.add(parameter.arg)
                if isinstance(parameter.annotation, (ast.Name, ast.Attribute)):
                    self.instances.add(parameter.arg)
            self.set_local(parameter.arg, ref, parameter.lineno)
        if has_self:
            self.names[parameters[0].arg] = "@"

    # Imports

    def _import(self, node: ast.Import) -> None:
        for entry in node.names:
            top = entry.name.partition(".")[0]
            if entry.asname or top == entry.name:
                self._add_import(Import(entry.name, "", entry.asname or top, node.lineno), (entry.name, ""))
            else:  # `import a.b` binds `a`
                self._add_import(Import(entry.name, "", top, node.lineno, "dotted"), (top, ""))

    def _import_from(self, node: ast.ImportFrom) -> None:
        module = "." * node.level + (node.module or "")
        for entry in node.names:
            alias = entry.asname or entry.name.strip("*")
            self._add_import(Import(module, entry.name, alias, node.lineno), (module, entry.name))

    def _add_import(self, entry: Import, meaning: tuple[str, str]) -> None:
        """An import in a function, of a name that means something else in the file, gets ``name~2``."""
        self.facts.imports.append(entry)
        name = entry.alias
        meanings = self.meanings.setdefault(name, [])
        if meaning not in meanings:
            meanings.append(meaning)
        if self.is_local and name and meaning != meanings[0]:
            entry.alias = f"{name}~{meanings.index(meaning) + 1}"
        self.names[name] = entry.alias

    # Assignments

    def _assign(self, node: ast.Assign) -> None:
        ref = self.handed_on(node.value)
        for target in node.targets:
            if self._store(target, ref, node) == "__all__" and isinstance(node.value, (ast.List, ast.Tuple)):
                listed = (it.value for it in node.value.elts if isinstance(it, ast.Constant))
                self.facts.config["all"] = {"*": 1, **{name: 1 for name in listed if isinstance(name, str)}}

    def _annotate(self, node: ast.AnnAssign) -> None:
        if dotted(node.annotation) == ALIAS:
            aliased = _known(annotation_ref(node.value, self.names))
            self._add_symbol(dotted(node.target), "type", node.lineno, node).type = aliased
            return
        ref = self.handed_on(node.value) if node.value else "?"
        if dotted(node.annotation).endswith(("TypeAlias", "Final", "ClassVar")):
            self._store(node.target, ref, node)
            return
        ref = annotation_ref(node.annotation, self.names)
        self.declared.discard(dotted(node.target))
        stored = self._store(node.target, ref, node)
        if stored:
            self.annotated[stored] = ref
        elif ref != "?":
            self.declared.add(dotted(node.target))

    def _store(self, target: ast.expr, ref: str, node: ast.stmt) -> str:
        """Returns the dotted name if the target is a variable or a field that others can see."""
        name = ""
        if isinstance(target, ast.Attribute):
            if self.ref(target.value) == "@" and self.owner:
                name = self.owner + target.attr
                self._add_field(name, node)
        elif isinstance(target, (ast.Tuple, ast.List)):
            for element in target.elts:
                self._store(element, "?", node)
        elif not isinstance(target, ast.Name):
            self.bind(target, ref)
        elif self.level != _FUNCTION:
            name = self.prefix + target.id
            self._add_variable(target.id, node)
            self.branches.setdefault(name, []).append(self.branch)
        elif target.id not in self.shared:
            self.set_local(
                target.id,
                self.names.get(target.id, ref) if target.id in self.declared else ref,
                target.lineno,
            )
        if name:
            self.assigned.setdefault(name, []).append(ref)
        return name

    def _add_variable(self, name: str, node: ast.stmt) -> None:
        if self.prefix + name not in self.variables:
            is_constant = name.isupper() or (self.prefix in self.enums and name[0] != "_")
            kind = "constant" if is_constant else "variable" if self.level == _MODULE else FIELD
            self.variables[self.prefix + name] = self._add_symbol(name, kind, node.lineno, node)
        self.names[name] = self.prefix + name

    def _add_field(self, name: str, node: ast.stmt) -> None:
        """It is defined where the constructor first sets it, or else where any method does."""
        is_constructor = self.prefix == self.owner + "__init__."
        if name not in self.fields or (is_constructor and name not in self.constructed):
            exported = not name.startswith(self.owner + "_")
            self.fields[name] = Symbol(name, FIELD, node.lineno, node.end_lineno or node.lineno, exported)
        if is_constructor:
            self.constructed.add(name)

    # Other statements

    def _global(self, node: ast.Global) -> None:
        self.shared.update(node.names)

    def _expression(self, node: ast.Expr) -> None:
        self.ref(node.value)

    def _return(self, node: ast.Return) -> None:
        self.returned.append(self.handed_on(node.value) if node.value else NONE)


def _known(ref: str) -> str:
    return "" if ref[0] == "?" or ref == NONE else ref


_READERS: dict[type, Callable[[_Reader, Any], None]] = {
    ast.Expr: _Reader._expression, ast.Return: _Reader._return, ast.Assign: _Reader._assign,
    ast.AnnAssign: _Reader._annotate, ast.ClassDef: _Reader._class, ast.FunctionDef: _Reader._function,
    ast.AsyncFunctionDef: _Reader._function, ast.Import: _Reader._import, ast.ImportFrom: _Reader._import_from,
    ast.If: _Reader._if, ast.For: _Reader._loop, ast.AsyncFor: _Reader._loop, ast.While: _Reader._loop,
    ast.With: _Reader._with, ast.AsyncWith: _Reader._with, ast.Try: _Reader._try, ast.Global: _Reader._global,
}  # fmt: skip
