"""What a value has and gives, wherever it was named: its members, its bases, its result and its elements."""

from __future__ import annotations

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.link.surface import is_bare_field, role_of
from coldstart.link.values import (
    CALLABLE,
    EXTERNAL,
    GIVING,
    MODULE,
    NOT_CALLED,
    PACKAGE,
    SUPER,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
    Value,
    collection_of,
    either,
    element_of,
    is_collection,
    is_external,
    method_giving,
    options,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from coldstart.link.dialect import Dialect
    from coldstart.link.world import Members, World

    # Told of each name taken from a module or package, or (with None) found by `Dialect.ambient`.
    Witness = Callable[["Value | None", Value], None]
    # Where a type's members are, nearest first, and whether a library supplies more.
    Lineage = tuple[Sequence[tuple[str, str]], bool]
    # The same with the members themselves.
    Ancestry = tuple[Sequence[tuple[str, str]], bool, Members]


class MemberFinder:
    """The types and bases that definitions declare are refs again, which the `Evaluator` follows."""

    def __init__(self, world: World, dialect: Dialect) -> None:
        self.world = world
        self.dialect = dialect

    def evaluate(
        self, path: str, scope: str, ref: str, count: int = NOT_CALLED, witness: Witness | None = None
    ) -> Value:
        raise NotImplementedError

    def defined(self, path: str, name: str, count: int, strict: bool = False) -> Value | None:
        """What the file itself defines under a dotted name; if strict, only what takes `count` arguments."""
        role = role_of(self.world.definitions(path, name), count, strict)
        return Value(role, path, name) if role else None

    def member(self, receiver: Value, name: str, count: int) -> Value:
        return self.find(receiver, name, count) or UNKNOWN

    def find(self, receiver: Value, name: str, count: int) -> Value | None:
        """A member; EXTERNAL if a library must supply it; None if there is no telling."""
        if receiver.others:
            return either(self.find(it, name, count) for it in options(receiver))
        kind = receiver.kind
        if kind == TYPE:
            return self._inherited(receiver, self._ancestry(receiver), name, count)
        if receiver is EXTERNAL or receiver is UNKNOWN:
            return EXTERNAL if receiver is EXTERNAL else None
        if kind in SYMBOLS:
            declared = self.find(self._declared(receiver), name, count) if kind == VARIABLE else None
            if declared and declared.kind in SYMBOLS:
                return declared
            return self.defined(receiver.place, f"{receiver.name}.{name}", count) or declared
        if kind in (MODULE, PACKAGE):
            return self._exported(receiver, name, count)
        if kind == SUPER:
            own = Value(TYPE, receiver.place, receiver.name)
            return self._inherited(own, self._ancestry_above(own), name, count)
        if is_collection(receiver):
            return self._collection_member(receiver, name, count)
        return EXTERNAL if is_external(receiver) else None

    @remembered()
    def _exported(self, container: Value, name: str, count: int) -> Value | None:
        if container.kind == MODULE:
            return self.dialect.module_member(container.place, name, count)
        return self.dialect.package_member(container, name, count)

    def _inherited(self, receiver: Value, ancestry: Ancestry, name: str, count: int) -> Value | None:
        _, has_library_base, members = ancestry
        found = self.world.members_named(members, name)
        for place, member, definitions in found:
            role = role_of(definitions, count, self.dialect.overloads)
            # Setting what a base has, as `self.tile = None` does, tells less than the base.
            is_bare = role == VARIABLE and member != found[-1][1] and is_bare_field(definitions)
            if role and (not is_bare or self.world.members([(place, member)])):
                return Value(role, place, member)
        return self._extra_member(receiver, name, count) or (EXTERNAL if has_library_base else None)

    @remembered()
    def _extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        return self.dialect.extra_member(receiver, name, count)

    def _collection_member(self, collection: Value, name: str, count: int) -> Value:
        if name in self.dialect.element_members:
            value = element_of(collection)
        elif name in self.dialect.collection_members:
            value = collection
        elif self.dialect.members_are_keys and count == NOT_CALLED and name not in ("length", "size"):
            value = element_of(collection)
        else:
            return EXTERNAL
        return value if count == NOT_CALLED else method_giving(value)

    # Inheritance

    def lineage(self, value: Value) -> Lineage:
        return self._ancestry(value)[:2]

    @remembered(((), False, ()))
    def _ancestry(self, value: Value) -> Ancestry:
        parts = list(self.dialect.parts(value.place, value.name))
        inherited: list[tuple[str, str]] = []
        has_library_base = False
        for place, owner in parts:
            bases = self.bases(place, owner)
            bases = self.dialect.in_search_order(place, bases) if len(bases) > 1 else bases
            for base in bases + self._aliased(place, owner):
                if base.kind == TYPE:
                    owners, from_library = self.lineage(base)
                    inherited += owners
                    has_library_base |= from_library
                elif base.kind in SYMBOLS:
                    inherited.append((base.place, base.name))
                else:
                    has_library_base |= is_external(base) or is_collection(base)
        # A base that is reached twice comes after all that derive from it.
        ordered = reversed(dict.fromkeys(reversed(inherited)))
        parts += [part for part in ordered if part not in parts]
        return parts, has_library_base, self.world.members(parts)

    def _ancestry_above(self, value: Value) -> Ancestry:
        owners, has_library_base = self.lineage(value)
        above = owners[len(self.dialect.parts(value.place, value.name)) :]
        return above, has_library_base, self.world.members(above)

    def bases(self, path: str, name: str, witness: Witness | None = None) -> list[Value]:
        """The values of the bases that this file writes for a type."""
        outer = name.rpartition(".")[0]
        refs = [ref for definition in self.world.definitions(path, name) for ref in definition.bases]
        return [it for ref in refs for it in options(self._base(path, outer, name, ref, witness))]

    def _base(self, path: str, outer: str, name: str, ref: str, witness: Witness | None) -> Value:
        value = self.evaluate(path, outer, ref, NOT_CALLED, witness)
        if value == Value(TYPE, path, name):  # `class Tile(Tile)` extends an imported namesake
            for binding in self.world.bindings(path, ref):
                return self.dialect.imported(path, binding, NOT_CALLED)
            return UNKNOWN
        held = self.held(self.as_one_value(value))
        return value if held == UNKNOWN else held

    def _aliased(self, path: str, name: str) -> list[Value]:
        value = self._declared(Value(TYPE, path, name))
        return [] if value == UNKNOWN else [value]

    # Steps

    def _after(self, value: Value, name: str, steps: str) -> Value:
        for step in steps:
            if value.others:
                value = either(self._after(it, name, step) for it in options(value)) or UNKNOWN
            elif step == "(":
                value = self._result(value, name)
            elif step == "[":
                value = self._element(value)
            elif step == "*":
                value = collection_of(self.held(value))
        return value

    def held(self, value: Value) -> Value:
        """What a variable holds. Any other value is itself."""
        if value.others:
            return either(map(self.held, options(value))) or UNKNOWN
        return self._declared(value) if value.kind == VARIABLE else value

    def as_one_value(self, value: Value) -> Value:
        """A module that is called or extended, as ``require("./tile")`` can be, is its default export."""
        return self.member(value, "default", ANY_COUNT) if value.kind == MODULE else value

    @remembered(UNKNOWN)
    def _declared(self, value: Value) -> Value:
        """What a symbol holds, returns or is an alias of. Overloads that disagree tell nothing."""
        role, path, name = value.kind, value.place, value.name
        refs = {d.type for d in self.world.definitions(path, name) if d.role == role and d.type}
        if len(refs) != 1:
            return UNKNOWN
        declared = self.evaluate(path, name.rpartition(".")[0], refs.pop())
        held = self.held(declared)
        return declared if held == UNKNOWN and self._has_no_type(declared) else held

    def _has_no_type(self, value: Value) -> bool:
        """Whether it is a variable known only by its own members, like an object literal."""
        return value.kind == VARIABLE and not any(
            d.type for d in self.world.definitions(value.place, value.name)
        )

    def _result(self, callee: Value, name: str) -> Value:
        if callee.kind in (MODULE, VARIABLE):
            callee = self.held(self.as_one_value(callee))
            if callee.others:
                return either(self._made_by(it, name) for it in options(callee)) or UNKNOWN
        return self._made_by(callee, name)

    def _made_by(self, callee: Value, name: str) -> Value:
        kind = callee.kind
        if kind == CALLABLE:
            result = self._declared(callee)
            return callee if result == UNKNOWN and self.dialect.constructs(callee) else result
        if kind == TYPE:
            return callee
        if kind == GIVING and callee.inner:
            return callee.inner
        # A library's constructor makes a library's object, but its functions may hand ours back.
        return callee if is_external(callee) and name[:1].isupper() and not name.isupper() else UNKNOWN

    def _element(self, value: Value) -> Value:
        written, value = value, self.held(value)
        if value == UNKNOWN and written.kind == VARIABLE and self.dialect.has_unnamed_types:
            return written
        if value.kind == TYPE:
            aliased = self._declared(value)
            if not is_collection(aliased):
                return self.dialect.indexed(value)
            is_unnamed = self.dialect.has_unnamed_types and element_of(aliased) == UNKNOWN
            return value if is_unnamed else element_of(aliased)
        return element_of(value) if is_collection(value) else UNKNOWN
