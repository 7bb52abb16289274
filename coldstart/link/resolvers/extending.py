"""The base of resolvers for languages in which a function can pose as a member of another's type.

Extractors list such functions in ``config["extensions"]``; see ``languages.members``.
"""

from __future__ import annotations

from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.values import (
    MODULE,
    NOT_CALLED,
    PACKAGE,
    TYPE,
    UNKNOWN,
    VARIABLE,
    address_of,
    element_of,
    is_collection,
    is_external,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.values import Value

_SPACE = "extension"
# How well an extension suits a receiver. What a library's types derive from is not known, hence MAYBE.
EXACTLY, BY_A_BASE, AS_ANYTHING, MAYBE, NOT_AT_ALL = range(5)
# A type may derive from these without saying so.
_IMPLIED_BASES = name_set(
    "object Object Enum ValueType Comparable Serializable Equatable Hashable RawRepresentable Sendable"
)


def extension_filing(facts: Facts) -> list[tuple[str, str]]:
    return [(_SPACE, name) for name in facts.config.get("extensions", ())]


class ExtendingResolver(Resolver):
    implicit_self = True
    overloads = True

    def sees_extension(self, path: str, place: str, symbol: str) -> bool:
        """Whether the file can call this extension of another file."""
        raise NotImplementedError

    def in_search_order(self, path: str, bases: list[Value]) -> list[Value]:
        """The last trait or mixin comes first, and an interface after any class."""

        def rank(numbered: tuple[int, Value]) -> int:
            number, base = numbered
            kinds = {it.kind for it in self.world.definitions(base.place, base.name)} if base.place else ()
            return -1 - number if "trait" in kinds else int("interface" in kinds)

        return [base for _, base in sorted(enumerate(bases), key=rank)]

    def extensions_named(self, name: str) -> Iterable[tuple[str, str, str]]:
        """The file, the dotted symbol and the ref of the extended type, for each in the repository."""
        for place in self.world.filed(_SPACE, name):
            for symbol, ref in self.world.entry(place, "extensions", name) or ():
                yield place, symbol, ref

    def extension(self, path: str, scope: str, receiver: Value, name: str, count: int) -> Value | None:
        """UNKNOWN where one may be meant, so that the call stays a possible one."""
        if count == NOT_CALLED:
            return UNKNOWN if self._may_hold_ours(receiver, name) else None
        if receiver is UNKNOWN or not self.world.any_filed(_SPACE, name):
            return None
        receiver = self._extended(receiver)
        ranked = [
            (self._fit(receiver, extended), place != path, callee)
            for place, callee, extended in self._extensions(path, name, count)
        ]
        if not ranked or receiver.kind in (UNKNOWN.kind, PACKAGE, MODULE):
            return None
        fit, _, callee = min(ranked)
        if fit == MAYBE and not (len(ranked) == 1 and self.world.bindings(path, name)):
            return UNKNOWN
        return None if fit == NOT_AT_ALL else callee

    def own_extension(self, path: str, scope: str, name: str, count: int) -> Value | None:
        """An extension that is called by its bare name, on ``this``."""
        if count == NOT_CALLED or not scope or not self.world.any_filed(_SPACE, name):
            return None
        found = self.extension(path, scope, self.refs.self_type(path, scope), name, count)
        return None if found == UNKNOWN else found

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """A property that holds a function is called like a method."""
        held = None if count == NOT_CALLED else self.refs.find(receiver, name, NOT_CALLED)
        return held if held and held.kind == VARIABLE else super().extra_member(receiver, name, count)

    def is_open_property(self, name: str) -> bool:
        """Whether a library's member of this name may hold a value of ours, and is no nested type."""
        return name[:1].islower()

    def _may_hold_ours(self, receiver: Value, name: str) -> bool:
        """A library's property may have a type argument's type, as in ``state.value``, or be an extension."""
        if not self.is_open_property(name):
            return False
        held = self.refs.held(receiver)
        return held.kind == TYPE or (is_external(held) and bool(held.name))

    def _extensions(self, path: str, name: str, count: int) -> Iterable[tuple[str, Value, Value]]:
        for place, symbol, ref in self.extensions_named(name):
            callee = self.refs.defined(place, symbol, count, True)
            if callee and (place == path or self.sees_extension(path, place, symbol)):
                yield place, callee, self.refs.evaluate(place, "", ref)

    def _extended(self, receiver: Value) -> Value:
        """Inside an extension of a library's type, ``this`` is a type that its file does not define."""
        receiver = self.refs.held(receiver)
        if receiver.kind == TYPE and not self.refs.defined(receiver.place, receiver.name, NOT_CALLED):
            return self.refs.evaluate(receiver.place, "", receiver.name.rpartition(".")[2])
        return receiver

    def _fit(self, receiver: Value, extended: Value) -> int:
        if extended == UNKNOWN:
            return AS_ANYTHING if receiver.kind == TYPE else MAYBE
        if receiver == extended:
            return EXACTLY if receiver.name or is_collection(receiver) else MAYBE
        if is_collection(receiver) and is_collection(extended):
            element, wanted = element_of(receiver), element_of(extended)
            if wanted == UNKNOWN:
                return BY_A_BASE
            return MAYBE if element == UNKNOWN else max(self._fit(element, wanted), BY_A_BASE)
        if receiver.kind != TYPE:
            is_foreign = is_external(receiver) or is_collection(receiver)
            return MAYBE if is_foreign and extended.kind != TYPE else NOT_AT_ALL
        owners, has_library_base = self.refs.lineage(receiver)
        if extended.kind == TYPE:
            return BY_A_BASE if address_of(extended) in owners else NOT_AT_ALL
        if any(extended in self.refs.bases(*owner) for owner in owners):
            return BY_A_BASE
        return MAYBE if has_library_base or extended.name in _IMPLIED_BASES else NOT_AT_ALL
