"""Follows a ref (see ``languages.engine.facts``) to a value, in any language.

A *scope* is the dotted name of the definition in which a ref is written, or "" at the top of a file.
"""

from __future__ import annotations

from coldstart.languages.engine.choices import refs_in
from coldstart.languages.engine.facts import ANY_COUNT, FIELD
from coldstart.link.surface import Binding, is_bare_field, is_private_field, role_of
from coldstart.link.values import (
    CALLABLE,
    EXTERNAL,
    GIVING,
    IN_A_FILE,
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
    from coldstart.link.surface import Definition
    from coldstart.link.world import Members, World

    # Told of each name taken from a module or package, or (with None) found by `Dialect.ambient`.
    Witness = Callable[["Value | None", Value], None]
    # Where a type's members are, nearest first, and whether a library supplies more.
    Lineage = tuple[Sequence[tuple[str, str]], bool]
    # The same with the members themselves.
    Ancestry = tuple[Sequence[tuple[str, str]], bool, Members]

_STEP_MARKS = "()[]*"


class Evaluator:
    def __init__(self, world: World, dialect: Dialect) -> None:
        self.world = world
        self.dialect = dialect

    def evaluate(
        self, path: str, scope: str, ref: str, count: int = NOT_CALLED, witness: Witness | None = None
    ) -> Value:
        """The value of a ref; `count` is for its last name."""
        if ref.isidentifier():
            return self.head(path, scope, ref, count, witness)
        *leading, last = ref.split(".")
        value = None
        for segment in leading:
            value = self.follow(path, scope, value, segment, NOT_CALLED, witness)
        return self.follow(path, scope, value, last, count, witness)

    def follow(
        self, path: str, scope: str, receiver: Value | None, segment: str, count: int, witness: Witness | None
    ) -> Value:
        """One name of a ref with the steps after it. The first has no receiver."""
        name = segment.rstrip(_STEP_MARKS)
        steps = segment[len(name) :]
        if steps:
            count = ANY_COUNT if steps[0] == "(" else NOT_CALLED
        if receiver is None:
            value = self.head(path, scope, name, count, witness)
        else:
            value = self.select(path, scope, receiver, name, count, witness)
        return self._after(value, name, steps) if steps else value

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

    # Heads

    def head(self, path: str, scope: str, name: str, count: int, witness: Witness | None = None) -> Value:
        if name in "?!@^":
            return self._marked_head(path, scope, name)
        if name[0] == "{":
            return either(self.evaluate(path, scope, ref, count, witness) for ref in refs_in(name)) or UNKNOWN
        if scope:
            members = self._visible_members(path, scope)
            for place, member, definitions in self.world.members_named(members, name):
                role = role_of(definitions, count, self.dialect.overloads)
                if (
                    role == VARIABLE
                    and place != path
                    and self.dialect.hides_fields
                    and is_private_field(definitions)
                ):
                    continue
                if role and self._goes_by_bare_name(definitions):
                    return Value(role, place, member)
            if self.dialect.has_local_imports and (local := self.imported_within(path, scope, name, count)):
                if witness:
                    witness(None, local)
                return local
        value = self.in_file(path, name, count)
        if value:
            return value
        value = self.dialect.ambient(path, scope, name, count)
        if value and witness:
            witness(None, value)
        return value or self.dialect.unbound(path, name)

    def _marked_head(self, path: str, scope: str, mark: str) -> Value:
        if mark == "@":
            return self.self_type(path, scope)
        if mark == "^":
            owner = self.self_type(path, scope)
            return Value(SUPER, owner.place, owner.name) if owner.kind == TYPE else UNKNOWN
        return EXTERNAL if mark == "!" else UNKNOWN

    def _goes_by_bare_name(self, definitions: Sequence[Definition]) -> bool:
        """A constructor's name means its type, and a method of an object in a function is no local."""
        hidden = (
            ("constructor",) if self.dialect.implicit_self else ("constructor", "method", "property", FIELD)
        )
        for definition in definitions:  # noqa: SIM110 (a generator is slower)
            if definition.kind not in hidden:
                return True
        return False

    @remembered(())
    def _visible_members(self, path: str, scope: str) -> Members:
        """The members that are in sight as bare names, innermost first."""
        owners = []
        if self.dialect.implicit_self:
            owners.append((path, scope))
            owner = self._as_type(path, scope)
            if owner:
                owners += [part for part in self.lineage(owner)[0] if part != (path, scope)]
        elif any(d.kind in self.dialect.open_kinds for d in self.world.definitions(path, scope)):
            owners.append((path, scope))
        members, outer = self.world.members(owners), scope.rpartition(".")[0]
        return [*members, *self._visible_members(path, outer)] if outer else members

    def imported_within(self, path: str, scope: str, name: str, count: int) -> Value | None:
        """What the imports in a definition, or in those around it, give a name."""
        for named, wildcards in self._local_imports(path, scope):
            if name in named:
                return either(self.dialect.imported(path, binding, count) for binding in named[name])
            if value := self._first_bringing(path, wildcards, name, count):
                return value
        return None

    @remembered(())
    def _local_imports(
        self, path: str, scope: str
    ) -> Sequence[tuple[dict[str, list[Binding]], list[Binding]]]:
        named: dict[str, list[Binding]] = {}
        for alias, *binding in self.world.entry(path, "scoped", scope) or ():
            named.setdefault(alias, []).append(Binding(*binding))
        outer = scope.rpartition(".")[0]
        around = self._local_imports(path, outer) if outer else ()
        return [(named, named.get("", [])), *around] if named else around

    def in_file(self, path: str, name: str, count: int) -> Value | None:
        """A top-level name of the file, or an import of that alias."""
        definitions, bindings = self.world.top_level(path, name)
        role = definitions and role_of(definitions, count, False)
        own = Value(role, path, name) if role else None
        has_rivals = self.dialect.has_rival_imports
        # A variable beside an import is its stand-in, as in `except ImportError: yaml = None`.
        ours = [own] if own and role != VARIABLE else []
        if not bindings or (ours and not (has_rivals and role == CALLABLE)):
            return own
        for binding in bindings:
            if binding.kind == self.dialect.passing_kind:
                continue  # it only passes through
            imported = self.dialect.imported(path, binding, count)
            if imported in (EXTERNAL, UNKNOWN):
                own = own or imported
            elif not has_rivals or (len(bindings) == 1 and not ours):
                return imported
            elif not ours or self._name_space(imported) == self._name_space(ours[0]):
                ours.append(imported)
        return either(ours) if ours else own

    def _name_space(self, value: Value) -> str:
        """In Rust a module, a macro and a function can have one name without being rivals."""
        is_macro = any(it.kind == "macro" for it in self.world.definitions(value.place, value.name))
        return "macro" if is_macro else MODULE if value.kind == MODULE else ""

    def through_wildcards(self, path: str, name: str, count: int) -> Value | None:
        return self._first_bringing(path, self.world.unnamed_imports(path), name, count)

    def _first_bringing(self, path: str, bindings: Sequence[Binding], name: str, count: int) -> Value | None:
        for binding in bindings:
            if binding.name == "*":
                value = self.find(self.dialect.imported(path, binding, NOT_CALLED), name, count)
                if value and value != EXTERNAL and value != UNKNOWN:
                    return value
        return None

    def defined(self, path: str, name: str, count: int, strict: bool = False) -> Value | None:
        """What the file itself defines under a dotted name; if strict, only what takes `count` arguments."""
        role = role_of(self.world.definitions(path, name), count, strict)
        return Value(role, path, name) if role else None

    @remembered(UNKNOWN)
    def self_type(self, path: str, scope: str) -> Value:
        """The innermost type around a scope, else the outermost object or function that has members."""
        value = UNKNOWN
        while scope:
            owner = self._as_type(path, scope)
            if owner:
                return owner
            if value.kind != VARIABLE:
                value = self.defined(path, scope, NOT_CALLED) or value
            scope = scope.rpartition(".")[0]
        return value

    def _as_type(self, path: str, scope: str) -> Value | None:
        """The type that a scope is, or that it adds members to from outside."""
        value = self.defined(path, scope, NOT_CALLED)
        if value:
            return value if value.kind == TYPE else None
        outer, _, name = scope.rpartition(".")
        value = self.evaluate(path, "", scope)
        if value.kind != TYPE and outer:
            value = self.evaluate(path, outer, name)
        return value if value.kind == TYPE else Value(TYPE, path, scope)

    # Members

    def select(
        self, path: str, scope: str, receiver: Value, name: str, count: int, witness: Witness | None = None
    ) -> Value:
        """A member as written in a file, where extension functions may be in sight."""
        if receiver.others:
            return (
                either(self.select(path, scope, it, name, count, witness) for it in options(receiver))
                or UNKNOWN
            )
        value = self.find(receiver, name, count) or UNKNOWN
        if value.kind not in IN_A_FILE:
            extension = self.dialect.extension(path, scope, receiver, name, count)
            if extension and witness:
                witness(None if self.dialect.has_ambient_extensions else receiver, extension)
            return extension or value
        if witness and receiver.kind in (MODULE, PACKAGE):
            witness(receiver, value)
        return value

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
