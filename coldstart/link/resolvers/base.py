"""A dialect with its evaluator, and with what it knows of imports."""

from __future__ import annotations

from coldstart.link.dialect import Dialect
from coldstart.link.evaluator import Evaluator
from coldstart.link.values import EXTERNAL, IN_A_FILE, NOT_CALLED, options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding
    from coldstart.link.values import Value
    from coldstart.link.world import World


def name_set(names: str) -> frozenset[str]:
    return frozenset(names.split())


class Resolver(Dialect):
    def __init__(self, world: World) -> None:
        self.world = world
        self.refs = Evaluator(world, self)

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        """The (space, name) pairs for ``World.filed``, from the path and the outline alone."""
        return ()

    def module(self, path: str, module: str, kind: str) -> Value:
        """What an import's module is: a MODULE, a PACKAGE, a TYPE, EXTERNAL or UNKNOWN."""
        return EXTERNAL

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        module, name, kind = binding
        value = self.module(path, module, kind)
        return value if name in ("", "*") else self.refs.member(value, name, count)

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        """The files that an import links to. Those whose names are used through it are added anyway."""
        values = self.module(path, binding.module, binding.kind), self.imported(path, binding, NOT_CALLED)
        return [it.place for value in values for it in options(value) if it.kind in IN_A_FILE]

    def package_files(self, package: Value) -> Iterable[str]:
        """The files to link to when a package is imported but none of its names is seen in use."""
        return ()

    def module_member(self, path: str, name: str, count: int) -> Value | None:
        return self.refs.defined(path, name, count)

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        return self.refs.through_wildcards(path, name, count)
