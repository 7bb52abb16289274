"""Rust: the tree of modules, `use` paths and re-exports, crates of a workspace, and `impl` blocks.

Every module that has a file is a MODULE. A file's parent is whichever file declares it with `mod`,
and a crate's root is a file that none declares, so targets need not be listed in a manifest.
"""

from __future__ import annotations

from coldstart.link.paths import closest, folder_of, join, name_of
from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.values import (
    CALLABLE,
    EXTERNAL,
    MODULE,
    NOT_CALLED,
    TYPE,
    UNKNOWN,
    Value,
    address_of,
    either,
    method_giving,
    options,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding

# The spaces in which files are filed.
_CRATES, _PARENTS, _IMPLS, _MACROS, _TRAIT_METHODS = (
    "rust-crate", "rust-parent", "rust-impl", "rust-macro", "rust-provided",
)  # fmt: skip

_FILE_MODULES = ("mod", "path")
_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")
_STANDARD_CRATES = name_set("std core alloc")
_PRELUDE = name_set(
    "Box Vec String Option Result Default Clone Copy Drop From Into Iterator IntoIterator PartialEq Eq "
    "PartialOrd Ord AsRef AsMut Send Sync Sized Unpin drop write writeln"
)
# Methods of the wrappers that refs leave out, and derived ones: all give the same type again.
_TRANSPARENT = name_set(
    "clone default to_owned as_ref as_mut get_mut get_ref get_unchecked_mut borrow borrow_mut lock project unwrap "
    "expect"
)


class RustResolver(Resolver):
    ambient_reason = "uses its names"
    has_rival_imports = True
    has_local_imports = True
    element_members = name_set("unwrap expect unwrap_or unwrap_or_else unwrap_or_default")
    collection_members = name_set(
        "iter iter_mut into_iter values values_mut drain rev next get get_mut first last pop pop_front "
        "pop_back take as_ref as_mut as_deref clone cloned ok ok_or ok_or_else map_err context "
        "with_context upgrade"
    )

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterator[tuple[str, str]]:
        if "crate" in facts.config:
            yield _CRATES, facts.config["crate"]
        for entry in facts.imports:
            if entry.kind in _FILE_MODULES:
                for child in _module_files(path, entry.module, entry.kind):
                    yield _PARENTS, _module_key(child)
        traits = {symbol.name for symbol in facts.symbols if symbol.kind == "trait" and symbol.bases}
        for symbol in facts.symbols:
            if symbol.kind == "extension" and "." not in symbol.name:
                yield _IMPLS, symbol.name
            elif symbol.kind == "macro":
                yield _MACROS, symbol.name
            elif symbol.name.rpartition(".")[0] in traits:
                yield _TRAIT_METHODS, symbol.short_name

    # Imports

    @remembered(UNKNOWN)
    def module(self, path: str, module: str, kind: str) -> Value:
        if kind in _FILE_MODULES:
            found = self.world.first_file(_module_files(path, module, kind))
            return Value(MODULE, found) if found else UNKNOWN
        if not module:
            return UNKNOWN
        outer, _, name = module.rpartition(".")
        if outer:
            return self.refs.member(self.module(path, outer, ""), name, NOT_CALLED)
        return self._first_segment(path, name)

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        module, name, kind = binding
        if kind in _FILE_MODULES and count != NOT_CALLED:
            return UNKNOWN  # the function of the same name is meant: `mod spawn; use spawn::spawn;`
        if not module and name != "*":
            return self._crate(path, name) or self._first_segment(path, name)
        return super().imported(path, binding, count)

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        """The file that defines the name, and the module that it was taken from."""
        value = self.imported(path, binding, NOT_CALLED)
        if value.kind == MODULE:
            return [it.place for it in options(value) if it.kind == MODULE]
        return super().import_targets(path, binding) if binding.module else ()

    @remembered(EXTERNAL)
    def _first_segment(self, path: str, name: str) -> Value:
        value = self._keyword(path, "", name) or self._child_module(path, name)
        if value:
            return value
        # `use time::Duration` beside `fn time()`, or beside `use time::time`, still means the crate.
        local = self.refs.in_file(path, name, NOT_CALLED)
        if local and local.kind in (MODULE, TYPE):
            return local
        # Paths of the 2015 edition start at the crate's root.
        return (
            self._crate(path, name)
            or self.refs.through_wildcards(path, name, NOT_CALLED)
            or self._child_module(self._root(path), name)
            or EXTERNAL
        )

    def _child_module(self, path: str, name: str) -> Value | None:
        bindings = self.world.bindings(path, name)
        files = [self.module(path, module, kind) for module, _, kind in bindings if kind in _FILE_MODULES]
        return either(value for value in files if value != UNKNOWN) if files else None

    def _keyword(self, path: str, scope: str, name: str) -> Value | None:
        if name == "self" or (name == "super" and scope and self._is_module(path, scope.partition(".")[0])):
            return Value(MODULE, path)
        if name == "super":
            parent = self._parent(path)
            return Value(MODULE, parent) if parent else UNKNOWN
        return Value(MODULE, self._root(path)) if name == "crate" else None

    def _is_module(self, path: str, name: str) -> bool:
        return any(definition.kind == "module" for definition in self.world.definitions(path, name))

    # Crates

    @remembered("")
    def _parent(self, path: str) -> str:
        """Of several files that declare it, as a library and its binary may, the library."""
        parents = [parent for parent in self.world.filed(_PARENTS, _module_key(path)) if parent != path]
        return min(parents, key=lambda parent: name_of(parent) not in ("lib.rs", "mod.rs"), default="")

    @remembered("")
    def _root(self, path: str) -> str:
        if name_of(path) == "lib.rs":
            return path
        parent = self._parent(path)
        if parent:
            return self._root(parent) or path
        # A file under `src` that no `mod` names is declared by a macro, or not yet.
        if name_of(path) != "main.rs" and "/src/" in "/" + path and "/bin/" not in path:
            return self.world.nearest(folder_of(path), "lib.rs") or path
        return path

    @remembered()
    def _crate(self, path: str, name: str) -> Value | None:
        """The library of the repository that the file knows by this name."""
        own = self.world.nearest(folder_of(path), "Cargo.toml")
        workspace = self.world.nearest(folder_of(folder_of(own)), "Cargo.toml") if own else None
        for manifest in filter(None, (own, workspace)):
            if folder := self.world.entry(manifest, "paths", name):
                return self._library(self.world.real(join(folder_of(manifest), folder + "/Cargo.toml")))
            name = self.world.entry(manifest, "renamed", name) or name
        found = closest(own or path, self.world.filed(_CRATES, name))  # a fixture beside a test is no nearer
        return self._library(found) if found else None

    def _library(self, manifest: str) -> Value | None:
        root = join(folder_of(manifest), self.world.setting(manifest, "lib") or "src/lib.rs")
        found = self.world.first_file([root])
        return Value(MODULE, found) if found else None

    # Names

    def module_member(self, path: str, name: str, count: int) -> Value | None:
        if name == "super":
            return self._keyword(path, "", name)
        value = self._child_module(path, name) if count == NOT_CALLED else None
        value = value or self.refs.in_file(path, name, count)
        if value and value != UNKNOWN:
            return value
        # An exported macro lives at its crate's root, wherever it is written.
        is_root = name_of(path) == "lib.rs"
        return self.refs.through_wildcards(path, name, count) or (
            self._macro(path, name) if is_root else None
        )

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        if name in _STANDARD_CRATES:
            return EXTERNAL
        value = self._keyword(path, scope, name) or self.refs.through_wildcards(path, name, count)
        if value or not name[0].islower():
            return value
        return self._crate(path, name) if count == NOT_CALLED else self._macro(path, name)

    def unbound(self, path: str, name: str) -> Value:
        return EXTERNAL if name in _PRELUDE else UNKNOWN

    def _macro(self, path: str, name: str) -> Value | None:
        """A `macro_rules!` of the same crate, which `#[macro_use]` may have put in sight."""
        files = self.world.filed(_MACROS, name)
        found = closest(path, (file for file in files if self._root(file) == self._root(path)))
        return Value(CALLABLE, found, name) if found else None

    # Types

    @remembered(())
    def parts(self, path: str, name: str) -> Sequence[tuple[str, str]]:
        short = name.rpartition(".")[2]
        others = (file for file in self.world.filed(_IMPLS, short) if (file, short) != (path, name))
        extending = [
            file
            for file in others
            if Value(TYPE, path, name) in options(self.refs.head(file, "", short, NOT_CALLED))
        ]
        return [(path, name)] + [(file, short) for file in extending]

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """Never a library's for sure: a blanket `impl` can give any type any method."""
        path, owner = receiver.place, receiver.name
        if self._is_module(path, owner):
            own = self.refs.imported_within(path, owner, name, count)
            return own or self.refs.find(Value(MODULE, path), name, count)
        if name in _TRANSPARENT:
            return method_giving(Value(TYPE, path, owner))
        for place, part in self.parts(path, owner):
            if name != "Target" and (target := self.refs.defined(place, part + ".Target", NOT_CALLED)):
                return self.refs.find(target, name, count) or UNKNOWN
        return UNKNOWN

    def extension(self, path: str, scope: str, receiver: Value, name: str, count: int) -> Value | None:
        """A method of an imported trait like `trait ReadExt: Read`, on a type that implements `Read`."""
        receiver = self.refs.held(receiver)
        if receiver.kind != TYPE:
            return None
        for file in self.world.filed(_TRAIT_METHODS, name):
            for trait in self._traits_with(file, name):
                in_sight = Value(TYPE, file, trait) in options(self.refs.head(path, scope, trait, NOT_CALLED))
                lineage = self.refs.lineage(receiver)[0] if in_sight else ()
                if any(address_of(base) in lineage for base in self.refs.bases(file, trait)):
                    return Value(CALLABLE, file, f"{trait}.{name}")
        return None

    @remembered(())
    def _traits_with(self, path: str, method: str) -> Sequence[str]:
        members = (name.partition(".") for name in self.world.names(path))
        return [owner for owner, _, member in members if member == method]


def _module_files(path: str, module: str, kind: str) -> list[str]:
    """Where `mod a;` may be. Beside the file too, since it may be the root of a test or an example."""
    folder = folder_of(path)
    if kind == "path":
        return [join(folder, module), join(path[: -len(".rs")], module)]
    folders = [folder] if name_of(path) in _FOLDER_OWNERS else [path[: -len(".rs")], folder]
    return [join(base, module + ending) for base in folders for ending in (".rs", "/mod.rs")]


def _module_key(path: str) -> str:
    return path.removesuffix(".rs").removesuffix("/mod")


RESOLVER = RustResolver
