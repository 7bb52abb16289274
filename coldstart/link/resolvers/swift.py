"""Swift: every file sees its whole module, and the modules that it imports.

A module is the folder of a target in the nearest ``Package.swift``. Files outside any, as in an Xcode
project, all see each other, and of namesakes the nearest is meant.
"""

from __future__ import annotations

from coldstart.link.paths import closest, folder_of, join
from coldstart.link.resolvers.base import name_set
from coldstart.link.resolvers.extending import ExtendingResolver, extension_filing
from coldstart.link.values import EXTERNAL, NOT_CALLED, PACKAGE, TYPE, UNKNOWN, Value, library_type
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts

_NAMES, _EXTENDED, _EXPORTERS = "swift name", "swift extended", "swift exporter"
_MANIFEST = "Package.swift"


class SwiftResolver(ExtendingResolver):
    ambient_reason = "module in scope"
    call_member = "callAsFunction"
    element_members = name_set("first last removeFirst removeLast popLast randomElement min max")
    collection_members = name_set("filter sorted reversed shuffled dropFirst dropLast prefix suffix values")

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        for symbol in facts.symbols:
            if symbol.kind == "extension":
                yield _EXTENDED, symbol.name
            elif symbol.exported and "." not in symbol.name and "targets" not in facts.config:
                yield _NAMES, symbol.name
        yield from extension_filing(facts)
        if any(entry.kind == "export" for entry in facts.imports):
            yield _EXPORTERS, ""

    def module(self, path: str, module: str, kind: str) -> Value:
        manifests = self.world.named(_MANIFEST)
        is_ours = any(self.world.entry(manifest, "targets", module) for manifest in manifests)
        return Value(PACKAGE, module, path) if is_ours else EXTERNAL

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        files = (file for file in self.world.filed(_NAMES, name) if self._module_of(file) == package.place)
        return self._nearest(package.name, list(files), name, count)

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        files = [file for file in self.world.filed(_NAMES, name) if self._sees(path, file)]
        return self.own_extension(path, scope, name, count) or self._nearest(path, files, name, count)

    def unbound(self, path: str, name: str) -> Value:
        if (name, "*", "") in self.world.unnamed_imports(path):
            return self.module(path, name, "")
        return library_type(name) if name[:1].isupper() else UNKNOWN

    def sees_extension(self, path: str, place: str, symbol: str) -> bool:
        return any(it.exported for it in self.world.definitions(place, symbol)) and self._sees(path, place)

    @remembered(())
    def parts(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        """The type and its extensions."""
        files = (file for file in self.world.filed(_EXTENDED, name) if file != path)
        meant = (
            file
            for file in files
            if self.refs.evaluate(file, "", name, NOT_CALLED) == Value(TYPE, path, name)
        )
        return [(file, name) for file in (path, *meant)]

    def _nearest(self, path: str, files: list[str], name: str, count: int) -> Value | None:
        fitting = [file for file in files if self.refs.defined(file, name, count, True)]
        nearest = closest(path, fitting or files)
        return None if nearest is None else self.refs.defined(nearest, name, count)

    def _sees(self, path: str, other: str) -> bool:
        return self._module_of(other) in self._modules_in_sight(path)

    @remembered(())
    def _modules_in_sight(self, path: str) -> Sequence[str]:
        modules = [self._module_of(path), *(binding.module for binding in self.world.unnamed_imports(path))]
        for module in modules:  # the list grows by what each module passes on
            modules += [name for name in self._exported_by(module) if name not in modules]
        return modules

    @remembered(())
    def _exported_by(self, module: str) -> Sequence[str]:
        files = (file for file in self.world.filed(_EXPORTERS, "") if self._module_of(file) == module)
        return [name for file in files for name, _, kind in self.world.unnamed_imports(file) if kind]

    @remembered("")
    def _module_of(self, path: str) -> str:
        manifest = self.world.nearest(folder_of(path), _MANIFEST)
        if manifest:
            for name, folder in (self.world.setting(manifest, "targets") or {}).items():
                if path.startswith(f"{join(folder_of(manifest), folder)}/".lstrip("/")):
                    return str(name)
        return ""


RESOLVER = SwiftResolver
