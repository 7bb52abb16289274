"""The part of a file that other files' links may rest on, and how two versions of it differ.

A surface holds no line numbers, so moving code about changes nobody's links. Everything in it lies
under a *topic*: a symbol's short name, ``=`` and an import's alias, or ``#`` and another word.
"""

from __future__ import annotations

from operator import itemgetter

from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS, FIELD, TYPE_KINDS
from coldstart.link.values import CALLABLE, NOT_CALLED, TYPE, VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any, NamedTuple

    from coldstart.languages.engine.facts import Facts

    # Most definitions and imports are just like others, so surfaces share them, each as a tuple of one.
    Pool = dict[tuple[Any, ...], tuple[Any]]

    class Binding(NamedTuple):
        """An import without its alias and its line."""

        module: str
        name: str
        kind: str

else:  # `typing` and `collections` take too long to import for a query

    class Binding(tuple):
        __slots__ = ()
        module, name, kind = (property(itemgetter(index)) for index in range(3))

        def __new__(cls, module, name, kind):
            return tuple.__new__(cls, (module, name, kind))


TYPED_NAME = "typed"  # the kind of an entry of `Facts.fields`, which is no symbol
NAMESPACES, NAMES = "#namespaces", "#names"

_ROLES = {**dict.fromkeys(TYPE_KINDS, TYPE), **dict.fromkeys(CALLABLE_KINDS, CALLABLE)}


class Definition:
    """A symbol without its lines. Its `role` is the kind of value that it is."""

    __slots__ = ("kind", "role", "type", "bases", "exported", "min_args", "max_args")

    def __init__(
        self, kind: str, type: str, exported: bool, min_args: int, max_args: int, bases: Sequence[str] = ()
    ) -> None:
        self.kind = kind
        self.role = _ROLES.get(kind, VARIABLE)
        self.type = type
        self.bases = bases
        self.exported = exported
        self.min_args = min_args
        self.max_args = max_args

    def __eq__(self, other: object) -> bool:
        return all(getattr(self, slot) == getattr(other, slot) for slot in self.__slots__)

    def accepts(self, count: int) -> bool:
        return count < 0 or (count >= self.min_args and (self.max_args < 0 or count <= self.max_args))


def is_private_field(definitions: Sequence[Definition]) -> bool:
    return any(definition.kind == FIELD and not definition.exported for definition in definitions)


def is_bare_field(definitions: Sequence[Definition]) -> bool:
    return all(definition.kind == FIELD and not definition.type for definition in definitions)


def role_of(definitions: Sequence[Definition], count: int, strict: bool) -> str | None:
    """A field and a method may share a name: a call means the method, anything else the field."""
    role = None
    for definition in definitions:
        if definition.role == CALLABLE:
            if count == NOT_CALLED:
                role = role or CALLABLE
            elif not strict or definition.accepts(count):
                return CALLABLE
        elif definition.role == TYPE:
            if definition.kind != "extension":
                return TYPE
        elif count == NOT_CALLED or not strict:
            role = VARIABLE
    return role


class Surface:
    __slots__ = ("definitions", "bindings", "namespaces", "config", "hints", "size", "_members")

    def __init__(self, facts: Facts, pool: Pool) -> None:
        self.definitions = _definitions(facts, pool)
        self.bindings = _bindings(facts, pool)
        self.hints: dict[str, list[str]] = {}
        for kind, value, _ in facts.hints:
            self.hints.setdefault("#" + kind, []).append(value)
        self.namespaces = facts.namespaces
        self.config = facts.config
        self.size = 1 + len(self.definitions) + len(facts.imports) + len(facts.hints)
        self._members: dict[str, dict[str, str]] | None = None

    @property
    def has_given_members(self) -> bool:
        return self._members is not None

    def members(self, owner: str) -> dict[str, str] | None:
        """The dotted name of each member of a definition, by its short name."""
        if self._members is None:
            members = self._members = {}
            for dotted in self.definitions:
                outer, dot, name = dotted.rpartition(".")
                if outer in members:
                    members[outer][name] = dotted
                elif dot:
                    members[outer] = {name: dotted}
        return self._members.get(owner)


def _definitions(facts: Facts, pool: Pool) -> dict[str, Sequence[Definition]]:
    found: dict[str, Sequence[Definition]] = {}
    for symbol in facts.symbols:
        shape = symbol.kind, symbol.type, symbol.exported, symbol.min_args, symbol.max_args
        if symbol.bases:
            one = (Definition(*shape, symbol.bases),)
        else:
            one = pool.get(shape) or pool.setdefault(shape, (Definition(*shape),))
        name = symbol.name
        found[name] = _joined(found[name], one) if name in found else one
    for name, ref in facts.fields.items():
        shape = TYPED_NAME, ref, True, 0, ANY_COUNT
        one = pool.get(shape) or pool.setdefault(shape, (Definition(*shape),))
        found[name] = _joined(found[name], one) if name in found else one
    return found


def _bindings(facts: Facts, pool: Pool) -> dict[str, Sequence[Binding]]:
    found: dict[str, Sequence[Binding]] = {}
    for entry in facts.imports:
        binding, alias = (entry.module, entry.name, entry.kind), entry.alias
        one = pool.get(binding) or pool.setdefault(binding, (Binding(*binding),))
        found[alias] = _joined(found[alias], one) if alias in found else one
    return found


def _joined(earlier: Sequence[Any], one: tuple[Any]) -> list[Any]:
    """A tuple is shared, but a list is the surface's own and can grow."""
    joined = earlier if isinstance(earlier, list) else list(earlier)
    joined += one
    return joined


def changed_topics(old: Surface, new: Surface) -> set[str]:
    topics = {name.rpartition(".")[2] for name in _differing(old.definitions, new.definitions)}
    topics.update("=" + alias for alias in _differing(old.bindings, new.bindings))
    topics.update(_differing(old.hints, new.hints))
    if old.definitions.keys() != new.definitions.keys():
        topics.add(NAMES)
    if old.namespaces != new.namespaces:
        topics.add(NAMESPACES)
    for key in old.config.keys() | new.config.keys():
        before, after = old.config.get(key), new.config.get(key)
        if repr(before) != repr(after):  # unlike ==, this sees the order of a table
            topics.add("#" + key)
            topics.update(_differing(as_table(before), as_table(after)))
    return topics


def as_table(setting: object) -> dict[str, Any]:
    return setting if isinstance(setting, dict) else {}


def _differing(old: Mapping[str, object], new: Mapping[str, object]) -> list[str]:
    return [key for key in old.keys() | new.keys() if old.get(key) != new.get(key)]
