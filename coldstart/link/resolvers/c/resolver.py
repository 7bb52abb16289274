"""C and C++: includes, names that headers declare, and the definitions behind those declarations.

Following every include would cost a kernel's file a thousand headers. Instead a name is looked up
among all the headers that declare it, and includes only choose between them: first those that the
file names, then those that its headers name, those whose home is around it, and last those
that are named one level further down.
"""

from __future__ import annotations

from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS, TYPE_KINDS
from coldstart.link.paths import folder_of, name_of
from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.resolvers.c.includes import at_home, included, is_header, names_any, root_of
from coldstart.link.values import CALLABLE, EXTERNAL, MODULE, NOT_CALLED, PACKAGE, TYPE, UNKNOWN, Value
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding

# The spaces in which files are filed: by what a header has, by what a source file defines for others,
# by the classes that a file adds members to, and by the words of its namespaces.
_DECLARED, _DEFINED, _EXTENDED, _NAMESPACES = "c-header", "c-source", "c-member", "c-namespace"

# A name with more definitions than this, like `main`, is not worth telling apart.
MAX_RIVALS = 40

# A lone namesake in some far corner of the repository is not what a call of one of these means.
_STANDARD_FUNCTIONS = name_set(
    "abort assert atoi calloc close exit fclose fopen fprintf free malloc max memcmp memcpy memmove "
    "memset min open printf read realloc snprintf sprintf strchr strcmp strcpy strdup strerror strlen "
    "strncmp time vsnprintf write"
)


class CResolver(Resolver):
    implicit_self = True
    ambient_reason = "included indirectly"
    call_member = "operator()"
    element_members = name_set("at front back top begin rbegin")

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterator[tuple[str, str]]:
        in_header = is_header(path)
        prototypes = facts.config.get("prototypes", ())
        types = {symbol.name for symbol in facts.symbols if symbol.kind in TYPE_KINDS}
        for symbol in facts.symbols:
            name, kind = symbol.name, symbol.kind
            if "." in name:
                owner = name.rpartition(".")[0]
                if owner not in types and (kind in TYPE_KINDS or kind in CALLABLE_KINDS):
                    yield _EXTENDED, owner
            elif not in_header:
                if kind == "function" and symbol.exported and name not in prototypes:
                    yield _DEFINED, name
            # Only what can be called or has members; `typedef struct a a;` would only hide its struct.
            elif kind in CALLABLE_KINDS or symbol.type not in ("", "!") or (name in types and kind != "type"):
                yield _DECLARED, name
        for owner in facts.config.get("owners", ()):
            yield _EXTENDED, owner
        for namespace in facts.namespaces:
            for word in namespace.split("."):
                yield _NAMESPACES, word

    # Includes

    def module(self, path: str, module: str, kind: str) -> Value:
        found = self._included(folder_of(path), module, kind)
        return Value(MODULE, found) if found else EXTERNAL

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        found = self._included(folder_of(path), binding.module, binding.kind)
        return [found] if found else ()

    @remembered()
    def _included(self, folder: str, written: str, kind: str) -> str | None:
        return included(self.world, folder, written, kind == "system")

    @remembered(frozenset())
    def _includes(self, path: str) -> frozenset[str]:
        folder = folder_of(path)
        found = (
            self._included(folder, written, kind) for written, _, kind in self.world.unnamed_imports(path)
        )
        return frozenset(filter(None, found))

    @remembered({})
    def _written_further(self, path: str) -> dict[str, list[tuple[str, str, str]]]:
        """The includes of the file's includes, by their base names. Few ever need to be resolved."""
        further: dict[str, list[tuple[str, str, str]]] = {}
        for header in sorted(self._includes(path)):
            for written, _, kind in self.world.unnamed_imports(header):
                further.setdefault(name_of(written), []).append((folder_of(header), written, kind))
        return further

    def _named_further(self, path: str, headers: list[str]) -> list[str]:
        further = self._written_further(path)
        return [
            header
            for header in headers
            if any(self._included(*include) == header for include in further.get(name_of(header), ()))
        ]

    # Names

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        if name == "std":
            return EXTERNAL
        value = self._declared_in(path, self.world.filed(_DECLARED, name), name, count)
        if not value and count == NOT_CALLED and self.world.any_filed(_NAMESPACES, name):
            return Value(PACKAGE, name, path)
        return value

    def unfiled(self, path: str, name: str, definers: list[str]) -> Value | None:
        """Constants, enumerators and plain variables. An enumerator is named without its enum."""
        found = {
            file: dotted
            for file in definers
            if file == path or is_header(file)
            for dotted in self.world.names(file)
            if dotted == name or (dotted.endswith("." + name) and self._is_in_enum(file, dotted))
        }
        file = path if path in found else self._choose(path, list(found), name) if found else None
        return self.refs.defined(file, found[file], NOT_CALLED) if file else None

    def _is_in_enum(self, path: str, name: str) -> bool:
        return any(it.kind == "enum" for it in self.world.definitions(path, name.rpartition(".")[0]))

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        """The PACKAGE is a namespace's last word, and the file from which it is seen."""
        word, path = package.place, package.name
        members = set(self.world.filed(_NAMESPACES, word))
        value = self.refs.defined(path, name, count) if path in members else None
        headers = [header for header in self.world.filed(_DECLARED, name) if header in members]
        value = value or self._declared_in(path, headers, name, count)
        return value or (Value(PACKAGE, name, path) if self.world.any_filed(_NAMESPACES, name) else None)

    def _declared_in(self, path: str, headers: list[str], name: str, count: int) -> Value | None:
        header = self._choose(path, headers, name) if headers else None
        return self.refs.defined(header, name, count) if header else None

    def _choose(self, path: str, headers: list[str], name: str) -> str | None:
        if len(headers) == 1 and name not in _STANDARD_FUNCTIONS:
            return headers[0]
        includes = self._includes(path)
        direct = [header for header in headers if header in includes]
        if direct:
            return direct[0]
        named = self._named_further(path, headers)
        if len(named) == 1:
            return named[0]
        near = at_home(folder_of(path), {header: root_of(header) for header in named or headers})
        # Rivals in one folder are one interface for several configurations.
        if near or name in _STANDARD_FUNCTIONS:
            return near[0] if len(set(map(folder_of, near))) == 1 else None
        further = {found for header in includes for found in self._named_further(header, headers)}
        return further.pop() if len(further) == 1 else None

    # Types and definitions

    @remembered(())
    def parts(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        files = [file for file in self.world.filed(_EXTENDED, name)[:MAX_RIVALS] if file != path]
        written = [
            (file, owner)
            for file in files
            for owner in (name, self.world.entry(file, "owners", name))
            if owner and self.refs.self_type(file, owner) == Value(TYPE, path, name)
        ]
        return [(path, name), *written]

    def indexed(self, receiver: Value) -> Value:
        """Refs leave out pointers, so without an `operator[]` or `begin` this is a pointer to an array."""
        is_container = any(self.refs.find(receiver, name, ANY_COUNT) for name in ("operator[]", "begin"))
        return UNKNOWN if is_container else receiver

    def variants(self, callee: Value) -> Iterable[Value]:
        """A prototype's definitions, a definition's prototype, and a class's constructors elsewhere."""
        kind, path, name = callee.kind, callee.place, callee.name
        if kind == TYPE:
            constructor = f"{name}.{name.rpartition('.')[2]}"
            return self._members_elsewhere(path, name, constructor)
        if kind != CALLABLE:
            return ()
        if "." in name:
            return self._members_elsewhere(path, name.rpartition(".")[0], name)
        return [
            *self._functions_elsewhere(path, name),
            *self._rivals(path, name),
            *self._inline_pairs(path, name),
        ]

    @remembered(())
    def _inline_pairs(self, path: str, name: str) -> Sequence[Value]:
        """The prototype in `tile.h` and the body in `tile-inl.h`, where one header includes the other."""
        headers = self.world.filed(_DECLARED, name)
        if not 1 < len(headers) < MAX_RIVALS or path not in headers:
            return ()
        namespaces = set(self.world.namespaces(path))
        is_prototype = bool(self.world.entry(path, "prototypes", name))
        return [
            Value(CALLABLE, header, name)
            for header in headers
            if bool(self.world.entry(header, "prototypes", name)) != is_prototype
            and _are_twins(path, header)
            and namespaces.intersection(self.world.namespaces(header))
            and (self._names_header(header, path) or self._names_header(path, header))
        ]

    @remembered(())
    def _rivals(self, path: str, name: str) -> Sequence[Value]:
        """Namesakes in the headers beside this one. Where no namespace parts them, a configuration does."""
        headers = self.world.filed(_DECLARED, name)
        if len(headers) < 2 or path not in headers or self.world.namespaces(path):
            return ()
        beside = [header for header in headers if header != path and folder_of(header) == folder_of(path)]
        return [Value(CALLABLE, header, name) for header in beside] if len(beside) < MAX_RIVALS else ()

    @remembered(())
    def _members_elsewhere(self, path: str, owner: str, name: str) -> Sequence[Value]:
        declared = self.refs.self_type(path, owner)
        parts = self.parts(declared.place, declared.name) if declared.kind == TYPE else ()
        members = [(file, written + name[len(owner) :]) for file, written in parts if file != path]
        return [
            Value(CALLABLE, file, member) for file, member in members if self.world.definitions(file, member)
        ]

    @remembered(())
    def _functions_elsewhere(self, path: str, name: str) -> Sequence[Value]:
        if not any(d.exported and d.kind == "function" for d in self.world.definitions(path, name)):
            return ()
        sources = self.world.filed(_DEFINED, name)
        if path in sources:
            header = (
                self._choose(path, headers, name) if (headers := self.world.filed(_DECLARED, name)) else None
            )
            is_its_own = header and Value(CALLABLE, path, name) in self._functions_elsewhere(header, name)
            return [Value(CALLABLE, header, name)] if header and is_its_own else ()
        if len(sources) > MAX_RIVALS:
            return [UNKNOWN]
        # Several that include the header are its implementations for several platforms.
        including = [source for source in sources if self._names_header(source, path)]
        if not including and len(sources) == 1 and self.world.entry(path, "prototypes", name):
            including = sources
        if not including and sources:
            return [UNKNOWN]
        found: list[Value] = [Value(CALLABLE, source, name) for source in including]
        # One beside them that repeats the prototype instead may be for yet another platform.
        folders = set(map(folder_of, including))
        has_more = any(source not in including and folder_of(source) in folders for source in sources)
        return [*found, UNKNOWN] if has_more else found

    def _names_header(self, source: str, header: str) -> bool:
        return names_any((binding.module for binding in self.world.unnamed_imports(source)), header)


def _are_twins(one: str, other: str) -> bool:
    shorter, longer = sorted((name_of(path).partition(".")[0] for path in (one, other)), key=len)
    return longer.startswith(shorter)


RESOLVER = CResolver
