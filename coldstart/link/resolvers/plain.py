"""Languages that import files by their paths: shell, Protocol Buffers and XML.

A path is tried from the file's folder and then from each folder above it, which covers both a
script's own folder and an import root; failing that, it may be the end of one file's path.
"""

from __future__ import annotations

from coldstart.link.paths import ancestors, folder_of, join
from coldstart.link.resolvers.base import Resolver
from coldstart.link.values import EXTERNAL, MODULE, NOT_CALLED, PACKAGE, Value
from coldstart.link.world import remembered


class PlainResolver(Resolver):
    ambient_reason = "uses its names"
    # Protocol Buffers' messages nest; a shell's functions are all global.
    open_kinds = frozenset({"struct"})

    @remembered(EXTERNAL)
    def module(self, path: str, module: str, kind: str) -> Value:
        if found := self.world.first_file(join(folder, module) for folder in ancestors(folder_of(path))):
            return Value(MODULE, found)
        candidates = list(self.world.ending_with(join("", module).replace("../", "")))
        return Value(MODULE, candidates[0]) if len(candidates) == 1 else EXTERNAL

    def module_member(self, path: str, name: str, count: int) -> Value | None:
        return self.refs.defined(path, name, count) or self.refs.through_wildcards(path, name, count)

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        value = self.refs.through_wildcards(path, name, count)
        return value or (self._package(path, name) if count == NOT_CALLED else None)

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        """The PACKAGE is the words so far of a name like `shop.v1.Order`, and the file that writes it."""
        written, path = package.place, package.name
        for file in self._in_sight(path):
            in_package = any(f".{own}".endswith(f".{written}") for own in self.world.namespaces(file))
            if in_package and (value := self.refs.defined(file, name, count)):
                return value
        return self._package(path, f"{written}.{name}")

    def _package(self, path: str, written: str) -> Value | None:
        packages = (package for file in self._in_sight(path) for package in self.world.namespaces(file))
        return (
            Value(PACKAGE, written, path) if any(f".{written}." in f".{own}." for own in packages) else None
        )

    def _in_sight(self, path: str) -> list[str]:
        values = (self.module(path, module, kind) for module, _, kind in self.world.unnamed_imports(path))
        return [path, *(value.place for value in values if value.kind == MODULE)]


RESOLVER = PlainResolver
