"""Follows a ref (see ``languages.facts``) to a value, in any language.

A *scope* is the dotted name of the definition in which a ref is written, or "" at the top of a file.
"""

from __future__ import annotations

from coldstart.languages.facts import ANY_COUNT
from coldstart.link.values import (
    CALLABLE,
    EXTERNAL,
    IN_A_FILE,
    MODULE,
    NOT_CALLED,
    PACKAGE,
    SUPER,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
    collection_of,
    element_of,
    given_by,
    is_collection,
    is_external,
    method_giving,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.values import Value
    from coldstart.link.world import World

    # Told of each name taken from a module or package, or (with None) found by `Resolver.ambient`.
    Witness = Callable[["Value | None", Value], None]
    # Where a type's members are, nearest first, and whether a library supplies more.
    Lineage = tuple[Sequence[tuple[str, str]], bool]

_STEP_MARKS = "()[]*"


class Evaluator:
    def __init__(self, world: World, resolver: Resolver) -> None:
        self.world = world
        self.resolver = resolver

    def evaluate(
        self, path: str, scope: str, ref: str, count: int = NOT_CALLED, witness: Witness | None = None
    ) -> Value:
        """The value of a ref; `count` is for its last name."""
        value = None
        segments = ref.split(".")
        left = len(segments)
        for segment in segments:
            left -= 1
            name = segment.rstrip(_STEP_MARKS)
            steps = segment[len(name) :]
            wanted = ANY_COUNT if steps[:1] == "(" else NOT_CALLED if left or steps else count
            if value is None:
                value = self.head(path, scope, name, wanted, witness)
            else:
                value = self.select(path, scope, value, name, wanted, witness)
            for step in steps:
                if step == "(":
                    value = self._result(value, name)
                elif step == "[":
                    value = self._element(value)
                elif step == "*":
                    value = collection_of(self.held(value))
        return value or UNKNOWN

    # Heads

    def head(self, path: str, scope: str, name: str, count: int, witness: Witness | None = None) -> Value:
        if name in "?!@^":
            return self._marked_head(path, scope, name)
        value = (scope and self._enclosed(path, scope, name, count)) or self.in_file(path, name, count)
        if value:
            return value
        value = self.resolver.ambient(path, scope, name, count)
        if value and witness:
            witness(None, value)
        return value or self.resolver.unbound(path, name)

    def _marked_head(self, path: str, scope: str, mark: str) -> Value:
        if mark == "@":
            return self.self_type(path, scope)
        if mark == "^":
            owner = self.self_type(path, scope)
            return (SUPER, owner[1], owner[2]) if owner[0] == TYPE else UNKNOWN
        return EXTERNAL if mark == "!" else UNKNOWN

    def _enclosed(self, path: str, scope: str, name: str, count: int) -> Value | None:
        for place, member in self.world.members_named(self._visible_owners(path, scope), name):
            value = self.defined(place, member, count, self.resolver.overloads)
            if value and self._goes_by_bare_name(value):
                return value
        return None

    def _goes_by_bare_name(self, value: Value) -> bool:
        """A constructor's name means its type, and a method of an object in a function is no local."""
        hidden = ("constructor",) if self.resolver.implicit_self else ("constructor", "method", "property")
        return any(d.kind not in hidden for d in self.world.definitions(value[1], value[2]))

    @remembered(())
    def _visible_owners(self, path: str, scope: str) -> Sequence[tuple[str, str]]:
        """The definitions whose members are in sight as bare names, innermost first."""
        owners = []
        kinds = [definition.kind for definition in self.world.definitions(path, scope)]
        if self.resolver.implicit_self:
            owners.append((path, scope))
            owner = self._as_type(path, scope)
            if owner:
                owners += [part for part in self.lineage(owner)[0] if part != (path, scope)]
        elif not self.resolver.open_kinds.isdisjoint(kinds):
            owners.append((path, scope))
        outer = scope.rpartition(".")[0]
        return owners + list(self._visible_owners(path, outer)) if outer else owners

    def in_file(self, path: str, name: str, count: int) -> Value | None:
        """A top-level name of the file, or an import of that alias; the first that is ours wins."""
        value = self.defined(path, name, count)
        if value and value[0] != VARIABLE:
            return value
        # A variable beside an import is its stand-in, as in `except ImportError: yaml = None`.
        for binding in self.world.bindings(path, name):
            imported = self.resolver.imported(path, binding, count)
            if imported != EXTERNAL and imported != UNKNOWN:
                return imported
            value = value or imported
        return value

    def through_wildcards(self, path: str, name: str, count: int) -> Value | None:
        for binding in self.world.unnamed_imports(path):
            if binding[1] == "*":
                value = self.find(self.resolver.imported(path, binding, NOT_CALLED), name, count)
                if value and value != EXTERNAL and value != UNKNOWN:
                    return value
        return None

    def defined(self, path: str, name: str, count: int, strict: bool = False) -> Value | None:
        """What the file itself defines under a dotted name; if strict, only what takes `count` arguments.

        A field and a method may share a name: a call means the method, anything else the field.
        """
        role = None
        for definition in self.world.definitions(path, name):
            if definition.kind == "extension":
                continue
            if definition.role == CALLABLE:
                if count == NOT_CALLED:
                    role = role or CALLABLE
                elif not strict or definition.accepts(count):
                    return (CALLABLE, path, name)
            elif definition.role == TYPE:
                return (TYPE, path, name)
            elif count == NOT_CALLED or not strict:
                role = VARIABLE
        return (role, path, name) if role else None

    @remembered(UNKNOWN)
    def self_type(self, path: str, scope: str) -> Value:
        """The innermost type around a scope, else the outermost object or function that has members."""
        value = UNKNOWN
        while scope:
            owner = self._as_type(path, scope)
            if owner:
                return owner
            if value[0] != VARIABLE:
                value = self.defined(path, scope, NOT_CALLED) or value
            scope = scope.rpartition(".")[0]
        return value

    def _as_type(self, path: str, scope: str) -> Value | None:
        """The type that a scope is, or that it adds members to from outside."""
        value = self.defined(path, scope, NOT_CALLED)
        if value:
            return value if value[0] == TYPE else None
        outer, _, name = scope.rpartition(".")
        value = self.evaluate(path, "", scope)
        if value[0] != TYPE and outer:
            value = self.evaluate(path, outer, name)
        return value if value[0] == TYPE else (TYPE, path, scope)

    # Members

    def select(
        self, path: str, scope: str, receiver: Value, name: str, count: int, witness: Witness | None = None
    ) -> Value:
        """A member as written in a file, where extension functions may be in sight."""
        value = self.member(receiver, name, count)
        if value[0] not in IN_A_FILE:
            extension = self.resolver.extension(path, scope, receiver, name, count)
            if extension and witness:
                witness(None, extension)
            return extension or value
        if witness and receiver[0] in (MODULE, PACKAGE):
            witness(receiver, value)
        return value

    def member(self, receiver: Value, name: str, count: int) -> Value:
        if receiver is UNKNOWN or receiver is EXTERNAL:
            return receiver
        return self.find(receiver, name, count) or UNKNOWN

    @remembered()
    def find(self, receiver: Value, name: str, count: int) -> Value | None:
        """A member; EXTERNAL if a library must supply it; None if there is no telling."""
        kind, place, owner = receiver
        if kind == TYPE:
            return self._inherited(receiver, name, count, 0)
        if kind == SUPER:
            return self._inherited((TYPE, place, owner), name, count, len(self.resolver.parts(place, owner)))
        if kind == MODULE:
            return self.resolver.module_member(place, name, count)
        if kind == PACKAGE:
            return self.resolver.package_member(receiver, name, count)
        if kind in SYMBOLS:
            declared = self.find(self.held(receiver), name, count) if kind == VARIABLE else None
            if declared and declared[0] in SYMBOLS:
                return declared
            return self.defined(place, f"{owner}.{name}", count) or declared
        if is_collection(receiver):
            return self._collection_member(receiver, name, count)
        return EXTERNAL if is_external(receiver) else None

    def _inherited(self, receiver: Value, name: str, count: int, skip: int) -> Value | None:
        owners, has_library_base = self.lineage(receiver)
        for place, member in self.world.members_named(owners[skip:], name):
            value = self.defined(place, member, count, self.resolver.overloads)
            if value:
                return value
        value = self.resolver.extra_member(receiver, name, count)
        return value or (EXTERNAL if has_library_base else None)

    def _collection_member(self, collection: Value, name: str, count: int) -> Value:
        if name in self.resolver.element_members:
            value = element_of(collection)
        elif name in self.resolver.collection_members:
            value = collection
        elif self.resolver.members_are_keys and count == NOT_CALLED and name not in ("length", "size"):
            value = element_of(collection)
        else:
            return EXTERNAL
        return value if count == NOT_CALLED else method_giving(value)

    # Inheritance

    @remembered(((), False))
    def lineage(self, value: Value) -> Lineage:
        parts = list(self.resolver.parts(value[1], value[2]))
        inherited: list[tuple[str, str]] = []
        has_library_base = False
        for place, owner in parts:
            for base in self.bases(place, owner) + self._aliased(place, owner):
                if base[0] == TYPE:
                    owners, from_library = self.lineage(base)
                    inherited += owners
                    has_library_base |= from_library
                elif base[0] in SYMBOLS:
                    inherited.append((base[1], base[2]))
                else:
                    has_library_base |= is_external(base) or is_collection(base)
        # A base that is reached twice comes after all that derive from it.
        ordered = reversed(dict.fromkeys(reversed(inherited)))
        return parts + [part for part in ordered if part not in parts], has_library_base

    def bases(self, path: str, name: str, witness: Witness | None = None) -> list[Value]:
        """The values of the bases that this file writes for a type."""
        outer = name.rpartition(".")[0]
        refs = [ref for definition in self.world.definitions(path, name) for ref in definition.bases]
        return [self._base(path, outer, name, ref, witness) for ref in refs]

    def _base(self, path: str, outer: str, name: str, ref: str, witness: Witness | None) -> Value:
        value = self.evaluate(path, outer, ref, NOT_CALLED, witness)
        if value == (TYPE, path, name):  # `class Tile(Tile)` extends an imported namesake
            for binding in self.world.bindings(path, ref):
                return self.resolver.imported(path, binding, NOT_CALLED)
            return UNKNOWN
        held = self.held(self.as_one_value(value))
        return value if held == UNKNOWN else held

    def _aliased(self, path: str, name: str) -> list[Value]:
        value = self._declared((TYPE, path, name))
        return [] if value == UNKNOWN else [value]

    # Steps

    def held(self, value: Value) -> Value:
        """What a variable holds. Any other value is itself."""
        return self._declared(value) if value[0] == VARIABLE else value

    def as_one_value(self, value: Value) -> Value:
        """A module that is called or extended, as ``require("./tile")`` can be, is its default export."""
        return self.member(value, "default", ANY_COUNT) if value[0] == MODULE else value

    @remembered(UNKNOWN)
    def _declared(self, value: Value) -> Value:
        """What a symbol holds, returns or is an alias of. Overloads that disagree tell nothing."""
        role, path, name = value
        refs = {d.type for d in self.world.definitions(path, name) if d.role == role and d.type}
        if len(refs) != 1:
            return UNKNOWN
        declared = self.evaluate(path, name.rpartition(".")[0], refs.pop())
        held = self.held(declared)
        return declared if held == UNKNOWN and self._has_no_type(declared) else held

    def _has_no_type(self, value: Value) -> bool:
        """Whether it is a variable known only by its own members, like an object literal."""
        return value[0] == VARIABLE and not any(d.type for d in self.world.definitions(value[1], value[2]))

    def _result(self, callee: Value, name: str) -> Value:
        callee = self.held(self.as_one_value(callee))
        kind = callee[0]
        if kind == CALLABLE:
            result = self._declared(callee)
            return callee if result == UNKNOWN and self.resolver.constructs(callee) else result
        if kind == TYPE:
            return callee
        if given := given_by(callee):
            return given
        # A library's constructor makes a library's object, but its functions may hand ours back.
        return callee if is_external(callee) and name[:1].isupper() and not name.isupper() else UNKNOWN

    def _element(self, value: Value) -> Value:
        value = self.held(value)
        if value[0] == TYPE:
            aliased = self._declared(value)
            return element_of(aliased) if is_collection(aliased) else self.resolver.indexed(value)
        return element_of(value) if is_collection(value) else UNKNOWN
