"""Go: a package is a folder, found through the go.mod whose module path starts the import's."""

from __future__ import annotations

from coldstart.link.paths import ancestors, closest, folder_of, join, name_of
from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.values import EXTERNAL, MODULE, NOT_CALLED, PACKAGE, UNKNOWN, Value
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts

_MODULES = "go modules"  # go.mod files, by module path
_PACKAGE = "go:"  # before a folder: its files, by their top-level names and their methods' types
_SOURCES = "#sources"  # the name under which every file of a package but its tests is filed too
_BUILTINS = name_set("any clear close complex copy delete error imag max min print println real recover")


class GoResolver(Resolver):
    open_kinds = frozenset({"function", "method"})
    structural_kinds = frozenset({"interface"})
    has_unnamed_types = True

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        if "module" in facts.config:
            return [(_MODULES, facts.config["module"])]
        names = {symbol.name.partition(".")[0] for symbol in facts.symbols}
        if path.endswith(".go") and not _is_test(path):
            names.add(_SOURCES)
        return [(_PACKAGE + folder_of(path), name) for name in names]

    def module(self, path: str, module: str, kind: str) -> Value:
        if kind == "folder":
            target = self.world.first_file([join(folder_of(path), module + "/go.mod")])
            return Value(MODULE, target) if target else EXTERNAL
        folder = self._folder(folder_of(path), module)
        return EXTERNAL if folder is None else Value(PACKAGE, self.world.real(folder))

    @remembered()
    def _folder(self, importer: str, module: str) -> str | None:
        if module.startswith("."):
            return join(importer, module)
        project = self.world.nearest(importer, "go.mod")
        if not project:
            return self._folder_without_module(module)
        own = self.world.setting(project, "module") or ""
        if "." not in module.partition("/")[0] and module.partition("/")[0] != own.partition("/")[0]:
            prefixes = ancestors(module)[-2:-1]  # the standard library, unless a module has that very name
        else:
            prefixes = ancestors(module)[:-1]
        for prefix in prefixes:
            replaced = self.world.entry(project, "replace", prefix)
            found = closest(project, self.world.filed(_MODULES, prefix))
            if replaced or found:
                root = join(folder_of(project), replaced) if replaced else folder_of(found or "")
                return join(root, module[len(prefix) :])
        vendored = join(folder_of(project), "vendor/" + module)
        return vendored if self.world.has(join(folder_of(project), "vendor/modules.txt")) else None

    def _folder_without_module(self, module: str) -> str | None:
        """In a GOPATH project, ``host/owner/name`` is the root."""
        folder = "/".join(module.split("/")[3:])
        return folder if folder and self._sources(self.world.real(folder)) else None

    def _sources(self, folder: str) -> list[str]:
        return self.world.filed(_PACKAGE + folder, _SOURCES)

    def package_files(self, package: Value) -> Iterable[str]:
        return self._sources(package.place)

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        return self._declared_in(package.place, name, count, None)

    def _declared_in(self, folder: str, name: str, count: int, package: list[str] | None) -> Value | None:
        """A folder can hold several packages: `x`, `x_test`, and a `main` that the build ignores."""
        for file in sorted(self.world.filed(_PACKAGE + folder, name), key=_is_test):
            value = self.refs.defined(file, name, count)
            if value and package in (None, self.world.namespaces(file)):
                return value
        return None

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        if count == NOT_CALLED and name in (imported := self._imported_packages(path)):
            return imported[name]
        value = self._declared_in(folder_of(path), name, count, self.world.namespaces(path))
        return value or self.refs.through_wildcards(path, name, count)

    @remembered({})
    def _imported_packages(self, path: str) -> dict[str, Value]:
        """Imports without an alias, by the name that their own files give the package."""
        packages = {}
        for module, _, kind in self.world.unnamed_imports(path):
            value = self.module(path, module, kind)
            if value.kind == PACKAGE:
                packages[self._package_name(value.place)] = value
        return packages

    @remembered("")
    def _package_name(self, folder: str) -> str:
        names = (name for file in self._sources(folder) for name in self.world.namespaces(file))
        return next((name for name in names if name != "main"), name_of(folder))

    def unbound(self, path: str, name: str) -> Value:
        """A package's name is somewhere in its path, as in ``gopkg.in/yaml.v3`` and ``go-redis/v9``."""
        is_package = any(name in module for module, _, _ in self.world.unnamed_imports(path))
        return EXTERNAL if is_package or name in _BUILTINS else UNKNOWN

    @remembered(())
    def variants(self, callee: Value) -> Iterable[Value]:
        """Only build constraints let one package declare a name twice."""
        kind, path, name = callee.kind, callee.place, callee.name
        files = self.world.filed(_PACKAGE + folder_of(path), name.partition(".")[0])
        package = self.world.namespaces(path)
        others = [file for file in files if file != path and self.world.definitions(file, name)]
        if package == ["main"] and any(self.world.definitions(file, "main") for file in others):
            return ()  # programs that share a folder
        return [Value(kind, file, name) for file in others if self.world.namespaces(file) == package]

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """An interface of ours may embed a library's, and still be implemented by a type of ours."""
        kinds = [definition.kind for definition in self.world.definitions(receiver.place, receiver.name)]
        return UNKNOWN if "interface" in kinds else None

    def parts(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        files = self.world.filed(_PACKAGE + folder_of(path), name)
        # A file that declares the type again is for another platform or package.
        others = [file for file in files if file != path and not self.world.definitions(file, name)]
        return [(file, name) for file in [path, *others]]


def _is_test(path: str) -> bool:
    return path.endswith("_test.go")


RESOLVER = GoResolver
