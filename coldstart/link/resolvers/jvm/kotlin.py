"""Kotlin and Groovy: Java's packages, with extensions and with lambdas that have a receiver."""

from __future__ import annotations

from coldstart.languages.engine.spelling import accessor_names
from coldstart.link.paths import closest
from coldstart.link.resolvers.extending import ExtendingResolver, extension_filing
from coldstart.link.resolvers.jvm.java import JvmResolver
from coldstart.link.values import CALLABLE, EXTERNAL, SYMBOLS, UNKNOWN, Value, library_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding


class KotlinResolver(ExtendingResolver, JvmResolver):
    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        return [*JvmResolver.filing(path, facts), *extension_filing(facts)]

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        value = super().imported(path, binding, count)
        module, name, _ = binding
        if value.kind in SYMBOLS or name in ("", "*"):
            return value
        if name[0].isupper() and value == EXTERNAL:
            return library_type(name)
        symbols = {
            place: it for place, it, _ in self.extensions_named(name) if module in self._homes(place, it)
        }
        place = closest(path, symbols) if symbols else None
        return (place and self.refs.defined(place, symbols[place], count)) or value

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        """One import brings in every extension of that name, from however many files."""
        extensions = self.extensions_named(binding.name)
        places = [place for place, symbol, _ in extensions if binding.module in self._homes(place, symbol)]
        return [*super().import_targets(path, binding), *places]

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        return super().ambient(path, scope, name, count) or self.own_extension(path, scope, name, count)

    def unbound(self, path: str, name: str) -> Value:
        """An extension with a capital, as Compose has them, may be called on a lambda's receiver."""
        if not name[:1].isupper():
            return super().unbound(path, name)
        return UNKNOWN if any(self.extensions_named(name)) else library_type(name)

    def may_be_member(self, path: str, scope: str) -> bool:
        """Our functions are found through imports, so what is left is a member of a lambda's receiver."""
        return True

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """The compiler gives a data class a ``copy``, which constructs one."""
        return receiver if name == "copy" else super().extra_member(receiver, name, count)

    def accessors(self, receiver: Value, name: str) -> Iterable[Value]:
        getter, setter = accessor_names(name)
        found = self.refs.member(receiver, getter, 0), self.refs.member(receiver, setter, 1)
        return [it for it in found if it.kind == CALLABLE]

    def variants(self, callee: Value) -> Iterable[Value]:
        """What the common sources of a module `expect`, those of each platform define again."""
        module, is_common, _ = ("/" + callee.place).partition("/src/common")
        if not is_common:
            return ()
        own = {(it.kind, it.max_args) for it in self.world.definitions(callee.place, callee.name)}
        return [
            Value(callee.kind, file, callee.name)
            for file in self.in_same_package(callee.place, callee.name.partition(".")[0])
            if ("/" + file).startswith(module + "/src/")
            and "/src/common" not in "/" + file
            and any(
                it.exported and (it.kind, it.max_args) in own
                for it in self.world.definitions(file, callee.name)
            )
        ]

    def sees_extension(self, path: str, place: str, symbol: str) -> bool:
        if not any(definition.exported for definition in self.world.definitions(place, symbol)):
            return False
        bindings = *self.world.bindings(path, symbol.rpartition(".")[2]), *self.world.unnamed_imports(path)
        in_sight = {*(self.world.namespaces(path) or [""]), *(binding.module for binding in bindings)}
        return not in_sight.isdisjoint(self._homes(place, symbol))

    def _homes(self, place: str, symbol: str) -> tuple[str, str]:
        """What an extension can be imported from: its package, or the object around it."""
        package = "".join(self.world.namespaces(place)[-1:])
        return package, f"{package}.{symbol.partition('.')[0]}"


RESOLVER = KotlinResolver
