"""Follows a ref (see ``languages.engine.facts``) to a value, in any language.

A *scope* is the dotted name of the definition in which a ref is written, or "" at the top of a file.
"""

from __future__ import annotations

from coldstart.languages.engine.choices import IMPLICIT, refs_in
from coldstart.languages.engine.facts import ANY_COUNT, FIELD
from coldstart.link.members import MemberFinder
from coldstart.link.surface import Binding, is_private_field, role_of
from coldstart.link.values import (
    CALLABLE,
    DOUBTED,
    EXTERNAL,
    IN_A_FILE,
    MODULE,
    NOT_CALLED,
    PACKAGE,
    RECEIVERS,
    SUPER,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
    Value,
    either,
    is_external,
    options,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from coldstart.link.members import Witness
    from coldstart.link.surface import Definition
    from coldstart.link.world import Members

_STEP_MARKS = "()[]*"


class Evaluator(MemberFinder):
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

    # Heads

    def head(self, path: str, scope: str, name: str, count: int, witness: Witness | None = None) -> Value:
        if name in "?!@^":
            return self._marked_head(path, scope, name)
        if name[0] == "{":
            if name.startswith(IMPLICIT):
                return Value(RECEIVERS, "", name)
            return either(self.evaluate(path, scope, ref, count, witness) for ref in refs_in(name)) or UNKNOWN
        if scope:
            members = self._visible_members(path, scope)
            for place, member, definitions in self.world.members_named(members, name):
                if not place:  # a library's base may have it
                    if self._is_ours_too(path, members, name, count):
                        return DOUBTED
                    continue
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

    def _is_ours_too(self, path: str, members: Members, name: str, count: int) -> bool:
        is_member = any(place for place, _, _ in self.world.members_named(members, name))
        return is_member or self.head(path, "", name, count).kind in SYMBOLS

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
        members, outer = self.world.members([(path, scope)]), scope.rpartition(".")[0]
        if not self.dialect.implicit_self:
            if not any(d.kind in self.dialect.open_kinds for d in self.world.definitions(path, scope)):
                members = []
        elif owner := self._as_type(path, scope):
            _, has_library_base, inherited = self._ancestry(owner)
            members = inherited if (owner.place, owner.name) == (path, scope) else [*members, *inherited]
            members = [*members, *self.dialect.unseen_members(path, bool(outer), has_library_base)]
        elif self.world.entry(path, "scoped", scope) is not None:
            members = [*members, *self._of_anonymous_class(path, outer)]
        return [*members, *self._visible_members(path, outer)] if outer else members

    @remembered(())
    def _of_anonymous_class(self, path: str, holder: str) -> Members:
        """Its own members, which go by the name of its holder, then those of its bases."""
        bases = [self.evaluate(path, holder, it) for it in self.world.entry(path, "anonymous", holder) or ()]
        if not bases:
            return ()
        members, has_library_base = [*self.world.members([(path, holder)])], any(map(is_external, bases))
        for _, from_library, inherited in (self._ancestry(it) for it in bases if it.kind == TYPE):
            members += inherited
            has_library_base |= from_library
        return [*members, *self.dialect.unseen_members(path, True, has_library_base)]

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
                if value and value != EXTERNAL and value != UNKNOWN and value.kind != PACKAGE:
                    return value
        return None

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
            if receiver.kind == RECEIVERS:
                return self._on_receivers(path, scope, refs_in(receiver.name)[1:], name, count, witness)
            extension = self.dialect.extension(path, scope, receiver, name, count)
            if extension and witness:
                witness(None if self.dialect.has_ambient_extensions else receiver, extension)
            return extension or value
        if witness and receiver.kind in (MODULE, PACKAGE):
            witness(receiver, value)
        return value

    def _on_receivers(
        self, path: str, scope: str, refs: list[str], name: str, count: int, witness: Witness | None
    ) -> Value:
        """A bare name in a block like ``tile.apply { }``. A receiver that is not known may have any member."""
        is_open = False
        for ref in refs:
            receiver = self.held(self.evaluate(path, scope, ref))
            value = self.select(path, scope, receiver, name, count, witness)
            if value.kind in SYMBOLS:
                return UNKNOWN if is_open else value
            is_open |= receiver.kind != TYPE or bool(receiver.others) or self.lineage(receiver)[1]
        value = self.head(path, scope, name, count, witness)
        return UNKNOWN if is_open and "." in value.name else value
