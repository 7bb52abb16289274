"""Dart: a library is a file with its parts, and shows what it defines or exports."""

from __future__ import annotations

from coldstart.link.paths import closest, folder_of, join, name_of
from coldstart.link.resolvers.base import name_set
from coldstart.link.resolvers.extending import ExtendingResolver, extension_filing
from coldstart.link.values import EXTERNAL, MODULE, NOT_CALLED, SYMBOLS, UNKNOWN, Value, either, library_type
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.world import Members

_PART_OF = "dart part"
_PUBSPEC = "pubspec.yaml"


class DartResolver(ExtendingResolver):
    overloads = False
    call_member = "call"
    has_rival_imports = True
    passing_kind = "export"
    ambient_reason = "library in scope"
    element_members = name_set(
        "first last single firstWhere lastWhere singleWhere elementAt removeLast removeAt"
    )
    collection_members = name_set("where toList toSet reversed skip take values")

    def unseen_members(self, path: str, is_nested: bool, has_library_base: bool) -> Members:
        """In Dart whatever is in sight hides what is inherited."""
        return ()

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        parts = (join(folder_of(path), entry.module) for entry in facts.imports if entry.kind == "part")
        return [(_PART_OF, part) for part in parts] + extension_filing(facts)

    @remembered(UNKNOWN)
    def module(self, path: str, module: str, kind: str) -> Value:
        if module.startswith("package:"):
            package, _, inside = module[len("package:") :].partition("/")
            target = self._in_package(path, package, f"lib/{inside}")
        else:
            target = None if ":" in module else join(folder_of(path), module)
        found = target and self.world.first_file([target])
        return Value(MODULE, found) if found else EXTERNAL

    def _in_package(self, path: str, package: str, inside: str) -> str | None:
        """A package that the file's pubspec does not depend on is its own. Others go by their folder."""
        own = self.world.nearest(folder_of(path), _PUBSPEC)
        if own and not self._depends(own, package) and self.world.first_file([join(folder_of(own), inside)]):
            return join(folder_of(own), inside)
        folders = (folder_of(it) for it in self.world.named(_PUBSPEC) if not self._depends(it, package))
        named = (
            it for it in folders if name_of(it) == package or self.world.has(join(it, f"lib/{package}.dart"))
        )
        return closest(
            path, filter(None, (self.world.first_file([join(folder, inside)]) for folder in named))
        )

    def _depends(self, pubspec: str, package: str) -> bool:
        return any(self.world.definitions(pubspec, f"{it}dependencies.{package}") for it in ("", "dev_"))

    @remembered()
    def module_member(self, path: str, name: str, count: int) -> Value | None:
        if name[0] == "_":
            return None
        return self._in_library(path, name, count) or self._brought(path, "export", name, count)

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        library = self._library(path)
        value = self._in_library(library, name, count) or self._brought(library, "", name, count)
        return value or self.own_extension(path, scope, name, count)

    def unbound(self, path: str, name: str) -> Value:
        return (
            library_type(name) if name[:1].isupper() or name in ("int", "double", "num", "bool") else UNKNOWN
        )

    def sees_extension(self, path: str, place: str, symbol: str) -> bool:
        library, home = self._library(path), self._library(place)
        return home == library or any(home in self._exported(it) for it in self._targets(library, ""))

    def _library(self, path: str) -> str:
        return next(iter(self.world.filed(_PART_OF, path)), path)

    def _in_library(self, library: str, name: str, count: int) -> Value | None:
        found = (self.refs.defined(file, name, count) for file in (library, *self._targets(library, "part")))
        return next(filter(None, found), None)

    def _brought(self, library: str, kind: str, name: str, count: int) -> Value | None:
        """What the library's imports, or its exports, give this name."""
        bindings = [it for it in self.world.bindings(library, name) if it.kind == kind]
        if bindings:
            return either(self.imported(library, binding, count) for binding in bindings)
        # Two libraries can bring one name only as the branches of a conditional import.
        hiding = self.world.entry(library, "hidden", name) or ()
        hidden = [self.module(library, uri, kind).place for uri, its_kind in hiding if its_kind == kind]
        found = (
            self.module_member(it, name, count) for it in self._targets(library, kind) if it not in hidden
        )
        return either(value for value in found if value and value.kind in SYMBOLS)

    @remembered(())
    def _targets(self, library: str, kind: str) -> Sequence[str]:
        """The files that directives of one kind bring in whole."""
        bindings = (binding for binding in self.world.unnamed_imports(library) if binding.kind == kind)
        values = (self.imported(library, binding, NOT_CALLED) for binding in bindings)
        return [value.place for value in values if value.kind == MODULE]

    @remembered(())
    def _exported(self, library: str) -> Sequence[str]:
        """The library and all that it passes on whole."""
        files = [library]
        for file in files:
            files += [target for target in self._targets(file, "export") if target not in files]
        return files


RESOLVER = DartResolver
