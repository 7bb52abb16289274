"""Java: a file is found by its package and its top-level names. Kotlin, Scala and Groovy build on it."""

from __future__ import annotations

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.link.dialect import OF_ANY_OBJECT, OF_LIBRARY_BASES
from coldstart.link.paths import closest
from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.surface import Binding
from coldstart.link.values import (
    EXTERNAL,
    NOT_CALLED,
    PACKAGE,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
    Value,
    method_giving,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.world import Members

_SPACE = "jvm:"
# How a fully qualified name starts when it is written amid code.
_PACKAGE_ROOTS = frozenset({"com", "org", "net", "io", "dev", "java", "javax", "kotlin", "scala", "android"})


class JvmResolver(Resolver):
    implicit_self = True
    overloads = True
    typed_arguments = ("java",)
    hides_fields = True
    element_members = name_set(
        "get getOrDefault getFirst getLast remove poll pollFirst pollLast peek peekFirst peekLast pop take "
        "next first last orElse orElseGet orElseThrow computeIfAbsent join firstOrNull lastOrNull single "
        "find getValue getOrPut getOrElse head"
    )
    collection_members = name_set(
        "values iterator stream filter sorted distinct limit findFirst findAny subList toList toSet "
        "reversed sortedBy filterNot asSequence"
    )

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        space = _SPACE + "".join(facts.namespaces[-1:])
        return [(space, symbol.name) for symbol in facts.symbols if "." not in symbol.name]

    def module(self, path: str, module: str, kind: str) -> Value:
        binding = Binding(module, "", kind)
        return self._unrivalled(binding, NOT_CALLED) or self._nearest(_source_root(path), binding, NOT_CALLED)

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        return self._unrivalled(binding, count) or self._nearest(_source_root(path), binding, count)

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        if binding.module.rpartition(".")[2][:1].isupper():  # a type's member, perhaps inherited
            return super().import_targets(path, binding)
        files = self.world.filed(_SPACE + binding.module, binding.name)
        if len(files) == 1:  # its outline need not be read
            return files
        value = self.imported(path, binding, NOT_CALLED)
        return [value.place] if value.kind in SYMBOLS else ()

    @remembered(UNKNOWN)
    def _unrivalled(self, binding: Binding, count: int) -> Value | None:
        """What an import means in every file alike; None if it has namesakes to choose between."""
        package, names = _package_and_names(binding)
        if names and len(self.world.filed(_SPACE + package, names[0])) > 1:
            return None
        return self._qualified("", package, names, count)

    @remembered(UNKNOWN)
    def _nearest(self, root: str, binding: Binding, count: int) -> Value:
        return self._qualified(root, *_package_and_names(binding), count)

    def _qualified(self, root: str, package: str, names: list[str], count: int) -> Value:
        if not names:
            return Value(PACKAGE, package)
        value = self._in_package(root, package, names[0], NOT_CALLED if names[1:] else count) or EXTERNAL
        for name in names[1:-1]:
            value = self.refs.member(value, name, NOT_CALLED)
        return self.refs.member(value, names[-1], count) if names[1:] else value

    def _in_package(self, path: str, package: str, name: str, count: int) -> Value | None:
        """Of namesakes, as in sibling modules of one build, the nearest to `path` is meant."""
        files = self.world.filed(_SPACE + package, name)
        if len(files) < 2:
            return self.refs.defined(files[0], name, count) if files else None
        fitting = [file for file in files if self.refs.defined(file, name, count, True)]
        return self.refs.defined(closest(path, fitting or files) or files[0], name, count)

    def in_same_package(self, path: str, name: str) -> list[str]:
        """The files that define a top-level name in the package of this one."""
        return self.world.filed(_SPACE + "".join(self.world.namespaces(path)[-1:]), name)

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        value = self._in_package("", package.place, name, count)
        if value or name[:1].isupper():
            return value or EXTERNAL
        if count != NOT_CALLED:
            return None
        return Value(PACKAGE, f"{package.place}.{name}")

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        for package in reversed(self.world.namespaces(path) or [""]):
            value = self._in_package(path, package, name, count)
            if value:
                return value
        for container in self._wildcards(path):
            if container.kind == PACKAGE:
                value = self._in_package(path, container.place, name, count)
            else:
                value = self.refs.find(container, name, count)
            if value and value != EXTERNAL:
                return value
        return None

    @remembered(())
    def _wildcards(self, path: str) -> Sequence[Value]:
        values = (self.imported(path, binding, NOT_CALLED) for binding in self.world.unnamed_imports(path))
        return [value for value in values if value.kind in (PACKAGE, TYPE)]

    def unbound(self, path: str, name: str) -> Value:
        if name[:1].isupper():
            return EXTERNAL
        is_own_root = any(package.startswith(name + ".") for package in self.world.namespaces(path))
        return Value(PACKAGE, name) if is_own_root or name in _PACKAGE_ROOTS else UNKNOWN

    def may_be_member(self, path: str, scope: str) -> bool:
        """A Java method has members only through an anonymous class, whose base is not known."""
        return path.endswith(".java") and any(d.role != TYPE for d in self.world.definitions(path, scope))

    def unseen_members(self, path: str, is_nested: bool, has_library_base: bool) -> Members:
        """Beyond a top-level class Java has only static imports, and nobody writes one that is hidden."""
        if not is_nested and path.endswith(".java"):
            return ()
        return OF_LIBRARY_BASES if has_library_base else OF_ANY_OBJECT

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """Java reaches a Kotlin object through a field, which stands for the type that lists its members."""
        if name in ("this", "Companion", "INSTANCE"):
            return receiver
        is_setter = count in (1, ANY_COUNT) and name.startswith("set")
        return self._accessor(receiver, name) if is_setter or count in (0, ANY_COUNT) else None

    def _accessor(self, receiver: Value, name: str) -> Value | None:
        """A field's getter or setter that no source spells out: a record's, Lombok's, or a Kotlin property's."""
        is_prefixed = name.startswith(("get", "set")) and name[3:4].isupper()
        field = name[3].lower() + name[4:] if is_prefixed else name
        value = self.refs.find(receiver, field, NOT_CALLED)
        if name.startswith("set") and is_prefixed and not (value and value.kind == VARIABLE):
            value = self.refs.find(receiver, "is" + name[3:], NOT_CALLED)
        if not value or value.kind != VARIABLE:
            return None
        return method_giving(UNKNOWN if is_prefixed and name[0] == "s" else self.refs.held(value), value)


def _package_and_names(binding: Binding) -> tuple[str, list[str]]:
    """An import's package, then the types and the member that it names there."""
    package, name, _ = binding
    names = [name] if name.strip("*") else []
    while (split := package.rpartition("."))[2][:1].isupper():
        package = split[0]
        names.append(split[2])
    return package, names[::-1]


def _source_root(path: str) -> str:
    """The start of the path up to ``src/main/``: enough to choose between namesakes, and shared by many."""
    start = path.find("src/")
    return path[: path.find("/", start + len("src/")) + 1 if start >= 0 else path.rfind("/") + 1]


RESOLVER = JvmResolver
