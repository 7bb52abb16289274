"""Scala: as Kotlin, with imports that may start from any name in sight, and package objects."""

from __future__ import annotations

from coldstart.link.resolvers.kotlin import KotlinResolver
from coldstart.link.values import NOT_CALLED, PACKAGE, SYMBOLS, UNKNOWN
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.facts import Facts
    from coldstart.link.surface import Binding
    from coldstart.link.values import Value

_PACKAGES = "scala package"


class ScalaResolver(KotlinResolver):
    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        return [*KotlinResolver.filing(path, facts), *((_PACKAGES, name) for name in facts.namespaces[-1:])]

    @remembered(UNKNOWN)
    def imported(self, path: str, binding: Binding, count: int) -> Value:
        value = super().imported(path, binding, count)
        if value[0] in SYMBOLS:
            return value
        module, name, _ = binding
        for container in self._containers(path, module):
            found = container if name == "*" else self.refs.member(container, name, count)
            if name == "*" or found[0] in SYMBOLS:
                return found
        return value

    def _containers(self, path: str, module: str) -> Iterable[Value]:
        """What of ours the start of an import can mean, innermost first."""
        for package in (*(f"{outer}.{module}" for outer in reversed(self.world.namespaces(path))), module):
            if self.world.filed(_PACKAGES, package):
                yield (PACKAGE, package, "")
            if (named := self._package_object(package))[0] in SYMBOLS:
                yield named
        if module[:1].isupper() and (named := self.refs.evaluate(path, "", module))[0] in SYMBOLS:
            yield named

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        value = super().ambient(path, scope, name, count)
        if value:
            return value
        holders = *self._self_types(path, scope.partition(".")[0]), *self._package_objects_in_sight(path)
        found = (self.refs.find(holder, name, count) for holder in holders)
        return next((it for it in found if it and it[0] in SYMBOLS), None)

    @remembered(())
    def _self_types(self, path: str, name: str) -> Sequence[Value]:
        """What ``self: Store =>`` says that a type will be mixed with."""
        return [self.refs.evaluate(path, "", ref) for ref in self.world.entry(path, "self types", name) or ()]

    def may_be_member(self, path: str, scope: str) -> bool:
        """An import from a value brings in members that no base has."""
        return bool(scope)

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        """Also the object that the import starts from, whose member may be inherited or a library's."""
        names = binding[0].split(".")
        starts = (self._package_object(".".join(names[:end])) for end in range(2, len(names) + 1))
        return [*super().import_targets(path, binding), *[it[1] for it in starts if it[0] in SYMBOLS][:1]]

    def _package_object(self, package: str) -> Value:
        outer, _, name = package.rpartition(".")
        return super().imported("", (outer, name, ""), NOT_CALLED)

    @remembered(())
    def _package_objects_in_sight(self, path: str) -> Sequence[Value]:
        imported = (self.imported(path, binding, NOT_CALLED) for binding in self.world.unnamed_imports(path))
        packages = [*self.world.namespaces(path), *(value[1] for value in imported if value[0] == PACKAGE)]
        return [value for value in map(self._package_object, packages) if value[0] in SYMBOLS]


RESOLVER = ScalaResolver
