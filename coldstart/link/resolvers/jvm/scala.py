"""Scala: as Kotlin, with imports that may start from any name in sight, and package objects."""

from __future__ import annotations

from coldstart.link.resolvers.jvm.java import JvmResolver
from coldstart.link.resolvers.jvm.kotlin import KotlinResolver
from coldstart.link.surface import Binding
from coldstart.link.values import NOT_CALLED, PACKAGE, SYMBOLS, Value
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.world import Members

_PACKAGES, _OUTER_PACKAGES = "scala package", "scala outer package"


class ScalaResolver(KotlinResolver):
    reads_like_calls = True
    call_member = "apply"
    has_local_imports = True

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        pairs = list(KotlinResolver.filing(path, facts))
        for package in facts.namespaces[-1:]:
            pairs += (_PACKAGES, package), *((_OUTER_PACKAGES, outer) for outer in _starts(package))
        return pairs

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        value = super().imported(path, binding, count)
        if value.kind in SYMBOLS:
            return value
        module, name, _ = binding
        if module[:1].isupper():
            return self._imported_by_name(path, module, name, count) or value
        return self._member(self._containers((*self.world.namespaces(path),), module), name, count) or value

    @remembered()
    def _imported_by_name(self, path: str, module: str, name: str, count: int) -> Value | None:
        """An import that starts from a type or an object, which may itself be imported."""
        found = self._member(self._containers((*self.world.namespaces(path),), module), name, count)
        if not found and (named := self.refs.evaluate(path, "", module)).kind in SYMBOLS:
            return self._member([named], name, count)
        return found

    def _member(self, containers: Sequence[Value], name: str, count: int) -> Value | None:
        for container in containers:
            found = container if name == "*" else self.refs.member(container, name, count)
            if name == "*" or found.kind in SYMBOLS:
                return found
        return None

    @remembered(())
    def _containers(self, namespaces: tuple[str, ...], module: str) -> Sequence[Value]:
        """What of ours the start of an import can mean inside these packages, innermost first."""
        first = module.partition(".")[0]
        relative = [f"{outer}.{module}" for outer in reversed(namespaces) if self._exists(f"{outer}.{first}")]
        containers = []
        for package in (*relative, module):
            if self.world.any_filed(_PACKAGES, package):
                containers.append(Value(PACKAGE, package))
            containers += self._object(package)
        return containers

    def _exists(self, name: str) -> bool:
        return bool(self.world.any_filed(_OUTER_PACKAGES, name) or self._object(name))

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        value = super().ambient(path, scope, name, count)
        if value:
            return value
        for holder in self._holders(path, scope.partition(".")[0]):
            value = self.refs.find(holder, name, count)
            if value and value.kind in SYMBOLS:
                return value
        return None

    @remembered(())
    def _holders(self, path: str, name: str) -> Sequence[Value]:
        """What ``self: Store =>`` says that a type will be mixed with, then the package objects in sight."""
        mixed = [self.refs.evaluate(path, "", it) for it in self.world.entry(path, "self types", name) or ()]
        return [*mixed, *self._package_objects_in_sight(path)]

    def unseen_members(self, path: str, is_nested: bool, has_library_base: bool) -> Members:
        """The compiler calls it ambiguous when an inherited name hides one further out."""
        return ()

    def may_be_member(self, path: str, scope: str) -> bool:
        """An import from a value brings in members that no base has."""
        return bool(scope)

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        """Also the object that the import starts from, whose member may be inherited or a library's."""
        value = self.imported(path, binding, NOT_CALLED)
        # It starts from a package.
        if value.kind in SYMBOLS and "." not in value.name and binding.name != "*":
            return [value.place]
        objects = self._first_object(binding.module)
        if not objects and value.kind not in SYMBOLS and binding.module[:1].islower():  # a library's
            return ()
        return [*super().import_targets(path, binding), *objects]

    @remembered(())
    def _first_object(self, module: str) -> Sequence[str]:
        return [value.place for start in _starts(module) for value in self._object(start)][:1]

    @remembered(())
    def _object(self, dotted: str) -> Sequence[Value]:
        """The object, package object or type of this full name, if it is ours."""
        outer, _, name = dotted.rpartition(".")
        value = JvmResolver.imported(self, "", Binding(outer, name, ""), NOT_CALLED)
        return [value] if value.kind in SYMBOLS else ()

    @remembered(())
    def _package_objects_in_sight(self, path: str) -> Sequence[Value]:
        imported = (self.imported(path, binding, NOT_CALLED) for binding in self.world.unnamed_imports(path))
        packages = [
            *self.world.namespaces(path),
            *(value.place for value in imported if value.kind == PACKAGE),
        ]
        return [value for package in packages for value in self._object(package)]


def _starts(dotted: str) -> list[str]:
    """``a.b`` and ``a.b.c`` for ``a.b.c``."""
    names = dotted.split(".")
    return [".".join(names[:end]) for end in range(2, len(names) + 1)]


RESOLVER = ScalaResolver
