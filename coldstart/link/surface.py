"""The part of a file that other files' links may rest on, and how two versions of it differ.

A surface holds no line numbers, so moving code about changes nobody's links. Everything in it lies
under a *topic*: a symbol's short name, ``=`` and an import's alias, or ``#`` and another word.
"""

from __future__ import annotations

from coldstart.languages.facts import ANY_COUNT, CALLABLE_KINDS, TYPE_KINDS
from coldstart.link.values import CALLABLE, TYPE, VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from coldstart.languages.facts import Facts

    Binding = tuple[str, str, str]  # an import's (module, name, kind)

TYPED_NAME = "typed"  # the kind of an entry of `Facts.fields`, which is no symbol
NAMESPACES, NAMES = "#namespaces", "#names"

_ROLES = {**dict.fromkeys(TYPE_KINDS, TYPE), **dict.fromkeys(CALLABLE_KINDS, CALLABLE)}


class Definition:
    """A symbol without its lines. Its `role` is the kind of value that it is."""

    __slots__ = ("kind", "role", "type", "bases", "exported", "min_args", "max_args")

    def __init__(
        self, kind: str, type: str, bases: list[str], exported: bool, min_args: int, max_args: int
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


class Surface:
    __slots__ = ("definitions", "bindings", "namespaces", "config", "hints", "size")

    def __init__(self, facts: Facts) -> None:
        self.definitions: dict[str, list[Definition]] = {}
        for s in facts.symbols:
            definition = Definition(s.kind, s.type, s.bases, s.exported, s.min_args, s.max_args)
            self.definitions.setdefault(s.name, []).append(definition)
        for name, ref in facts.fields.items():
            self.definitions.setdefault(name, []).append(Definition(TYPED_NAME, ref, [], True, 0, ANY_COUNT))
        self.bindings: dict[str, list[Binding]] = {}
        for entry in facts.imports:
            self.bindings.setdefault("=" + entry.alias, []).append((entry.module, entry.name, entry.kind))
        self.hints: dict[str, list[str]] = {}
        for kind, value, _ in facts.hints:
            self.hints.setdefault("#" + kind, []).append(value)
        self.namespaces = facts.namespaces
        self.config = facts.config
        self.size = 1 + len(self.definitions) + len(facts.imports) + len(facts.hints)


def changed_topics(old: Surface, new: Surface) -> set[str]:
    topics = {name.rpartition(".")[2] for name in _differing(old.definitions, new.definitions)}
    topics.update(_differing(old.bindings, new.bindings), _differing(old.hints, new.hints))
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
