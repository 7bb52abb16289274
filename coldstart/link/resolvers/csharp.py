"""C#: a type is found by its name, among the namespaces that enclose a file or that it uses."""

from __future__ import annotations

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.link.paths import ancestors, closest, folder_of
from coldstart.link.resolvers.base import name_set
from coldstart.link.resolvers.extending import ExtendingResolver, extension_filing
from coldstart.link.values import (
    EXTERNAL,
    NOT_CALLED,
    PACKAGE,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    Value,
    is_collection,
    is_external,
    library_type,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding

_TYPES, _NAMESPACES, _GLOBAL_USINGS = "csharp type", "csharp namespace", "csharp global"
# Those that a type implements: a call through a library's `IDisposable` may reach a `Dispose` of ours.
_INTERFACES = "csharp interface"
# The head of a ref that goes on with a type's name, where a member of that name would hide it.
_TYPE_OF = "typeof"
_KEYWORD_TYPES = name_set(
    "bool byte sbyte char decimal double float int uint long ulong short ushort object string"
)
# Collections have these of their own, and a type's own method wins over any extension.
_COLLECTION_METHODS = name_set(
    "Add AddRange Clear Contains ContainsKey CopyTo Enqueue IndexOf Insert Push Remove RemoveAt TryGetValue"
)
# The properties through which the libraries' generic types hand out what they hold.
_HOLDERS = name_set(
    "Value Key Result Current Object Instance Item Item1 Item2 Entity Model Data CurrentValue"
)


class CSharpResolver(ExtendingResolver):
    ambient_reason = "namespace in scope"
    typed_arguments = ("csharp",)
    element_members = name_set(
        "First FirstOrDefault Last LastOrDefault Single SingleOrDefault ElementAt Find Peek Pop Dequeue Value"
    )
    collection_members = name_set(
        "Where OrderBy OrderByDescending ThenBy Skip Take Distinct ToList ToArray Values"
    )

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        yield from ((_TYPES, it.name) for it in facts.symbols if "." not in it.name and it.kind != "function")
        yield from ((_NAMESPACES, outer) for name in facts.namespaces for outer in _outwards(name)[:-1])
        yield from extension_filing(facts)
        bases = {base.rpartition(".")[2] for symbol in facts.symbols for base in symbol.bases}
        yield from ((_INTERFACES, it) for it in sorted(bases) if it[:1] == "I" and it[1:2].isupper())
        if any(entry.kind.startswith("global") for entry in facts.imports):
            yield _GLOBAL_USINGS, ""

    def module(self, path: str, module: str, kind: str) -> Value:
        """A ``using`` names a namespace, unless it is static or makes an alias."""
        return Value(PACKAGE, module, path)

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        module, name, kind = binding
        if name == "*" and "static" not in kind:
            return self.module(path, module, kind)
        value: Value = Value(PACKAGE, "", path)
        for part in module.split("."):
            value = self.refs.member(value, part, NOT_CALLED)
        return value

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        namespace, path = package.place, package.name
        if namespace == _TYPE_OF:
            return self.refs.head(path, "", name, count)
        return self._type(path, (namespace,), name) or self._namespace(path, (namespace,), name) or EXTERNAL

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        if name == _TYPE_OF:
            return Value(PACKAGE, _TYPE_OF, path)
        return self._in_sight(path, name, count) or self.own_extension(path, scope, name, count)

    @remembered()
    def _in_sight(self, path: str, name: str, count: int) -> Value | None:
        value = self._type(path, self._namespaces_in_sight(path), name)
        if value:
            return value
        for file in self._global_files(path):
            for binding in self.world.bindings(file, name):
                if binding.kind == "global":
                    return self.imported(file, binding, count)
        for binding in self._usings(path):
            if "static" in binding.kind:
                value = self.refs.find(self.imported(path, binding, NOT_CALLED), name, count)
                if value and value.kind in SYMBOLS:
                    return value
        return self._namespace(path, self._enclosing(path), name) if count == NOT_CALLED else None

    def unbound(self, path: str, name: str) -> Value:
        """A project file can bring a namespace into sight, so a type of ours is never ruled out."""
        is_type = name[:1].isupper() or name in _KEYWORD_TYPES
        return library_type(name) if is_type and not self.world.any_filed(_TYPES, name) else UNKNOWN

    def extension(self, path: str, scope: str, receiver: Value, name: str, count: int) -> Value | None:
        if name in _COLLECTION_METHODS and is_collection(self.refs.held(receiver)):
            return None
        found = super().extension(path, scope, receiver, name, count)
        if found or count == NOT_CALLED:
            return found
        held = self.refs.held(receiver)
        if count == ANY_COUNT:
            # Amid a chain. A method is spelled like a constructor, but unlike one may give a value of ours.
            return UNKNOWN if held.kind == TYPE or is_external(held) else None
        is_implemented = is_external(held) and held.name and self.world.any_filed(_INTERFACES, held.name)
        return UNKNOWN if is_implemented else None

    def is_open_property(self, name: str) -> bool:
        return name in _HOLDERS

    def sees_extension(self, path: str, place: str, symbol: str) -> bool:
        return not set(self._homes(place, symbol.partition(".")[0])).isdisjoint(
            self._namespaces_in_sight(path)
        )

    @remembered(())
    def parts(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        """The pieces of a partial type, and namesakes that differ only in their type parameters."""
        outermost = name.partition(".")[0]
        others = [
            file
            for file in self.world.filed(_TYPES, outermost)
            if file != path
            and self.refs.defined(file, name, NOT_CALLED) == Value(TYPE, file, name)
            and self._homes(file, outermost) == self._homes(path, outermost)
            and self._project(folder_of(file)) == self._project(folder_of(path))
        ]
        return [(file, name) for file in (path, *others)]

    def variants(self, callee: Value) -> Iterable[Value]:
        return (
            [Value(TYPE, *part) for part in self.parts(callee.place, callee.name)[1:]]
            if callee.kind == TYPE
            else ()
        )

    def _type(self, path: str, namespaces: Sequence[str], name: str) -> Value | None:
        files = self.world.filed(_TYPES, name)
        for namespace in namespaces if files else ():
            homed = [file for file in files if namespace in self._homes(file, name)]
            # Samples and test programs each declare global types, and seldom mean another's.
            nearest = closest(path, homed if namespace else self._in_project_of(path, homed))
            if nearest:
                return Value(TYPE, nearest, name)
        return None

    def _namespace(self, path: str, namespaces: Sequence[str], name: str) -> Value | None:
        dotted = (f"{outer}.{name}".lstrip(".") for outer in namespaces)
        return next(
            (Value(PACKAGE, it, path) for it in dotted if self.world.any_filed(_NAMESPACES, it)), None
        )

    def _homes(self, path: str, name: str) -> list[str]:
        """The namespaces in which a file declares this type."""
        return self.world.entry(path, "namespaces", name) or self.world.namespaces(path) or [""]

    def _enclosing(self, path: str) -> list[str]:
        names = {outer for name in self.world.namespaces(path) or [""] for outer in _outwards(name)}
        return sorted(names, key=lambda name: (-len(name), name))

    @remembered(())
    def _namespaces_in_sight(self, path: str) -> Sequence[str]:
        return self._enclosing(path) + [
            module for module, _, kind in self._usings(path) if "static" not in kind
        ]

    @remembered(())
    def _usings(self, path: str) -> Sequence[Binding]:
        shared = (it for file in self._global_files(path) for it in self.world.unnamed_imports(file))
        return [*self.world.unnamed_imports(path), *(it for it in shared if it.kind.startswith("global"))]

    @remembered(())
    def _global_files(self, path: str) -> Sequence[str]:
        return self._in_project_of(path, self.world.filed(_GLOBAL_USINGS, ""))

    def _in_project_of(self, path: str, files: Iterable[str]) -> list[str]:
        return [file for file in files if self._project(folder_of(file)) == self._project(folder_of(path))]

    @remembered("")
    def _project(self, folder: str) -> str:
        """The nearest folder that holds a project file."""
        for candidate in ancestors(folder):
            if any(file.endswith(".csproj") for file in self.world.in_folder(candidate)):
                return candidate
        return ""


def _outwards(namespace: str) -> list[str]:
    """The namespace, then each one around it, down to the global one."""
    return [name.replace("/", ".") for name in ancestors(namespace.replace(".", "/"))]


RESOLVER = CSharpResolver
