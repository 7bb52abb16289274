"""JavaScript and TypeScript: exports and re-exports of ES modules, CommonJS and AMD."""

from __future__ import annotations

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.registry import family_of
from coldstart.link.paths import folder_of, name_of
from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.resolvers.javascript import auto_imports
from coldstart.link.resolvers.javascript.modules import (
    PACKAGES,
    PLATFORMS,
    STEMS,
    ModuleFinder,
    without_platform,
)
from coldstart.link.values import (
    CALLABLE,
    EXTERNAL,
    IN_A_FILE,
    MODULE,
    NOT_CALLED,
    SYMBOLS,
    TYPE,
    UNKNOWN,
    VARIABLE,
    Value,
    either,
    options,
)
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.surface import Binding
    from coldstart.link.world import World

# What the language, browsers, Node and test runners provide without an import.
_GLOBALS = name_set(
    "Array Boolean Buffer Date Error Function Intl JSON Map Math Number Object Promise Proxy Reflect RegExp "
    "Set String Symbol TypeError URL URLSearchParams WeakMap WeakSet clearInterval clearTimeout console "
    "decodeURIComponent document encodeURIComponent fetch isNaN localStorage navigator parseFloat parseInt "
    "performance process require define setInterval setTimeout afterAll afterEach beforeAll beforeEach "
    "describe expect it test jest vi cy"
)


class JavaScriptResolver(Resolver):
    open_kinds = Resolver.open_kinds | {"enum"}
    structural_kinds = frozenset({"interface", "type"})
    element_members = name_set("get at find findLast pop shift")
    collection_members = name_set("values filter slice concat sort reverse toSorted toReversed")
    members_are_keys = True
    has_unnamed_types = True
    has_rival_imports = True
    passing_kind = "export"
    has_class_values = True
    ambient_reason = "auto-imported"
    has_ambient_extensions = False

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.finder = ModuleFinder(world)

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        if path.endswith((".json", ".jsonc")):
            return [(PACKAGES, facts.config["name"])] if "name" in facts.config else []
        stem = name_of(path).rpartition(".")[0]
        pairs = [
            (STEMS, name_of(folder_of(path)) if stem == "index" else stem),
            *auto_imports.filing(path, facts),
        ]
        shared = without_platform(path)
        return [*pairs, (PLATFORMS, shared)] if shared else pairs

    def module(self, path: str, module: str, kind: str) -> Value:
        if kind == "extends":
            files: Sequence[str | None] = [self.finder.config(path, module)]
        else:
            files = self.finder.find(folder_of(path), module)
        if len(files) == 1 and files[0]:
            return Value(MODULE, files[0])
        if found := either(Value(MODULE, file) for file in files if file):
            return found
        return UNKNOWN if module.startswith((".", "@/", "~", "#", "$")) else EXTERNAL

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        module, name, kind = binding
        value = self.module(path, module, kind)
        if value.kind != MODULE or name in ("", "*"):
            return value
        # The default import of a CommonJS module is the whole of it.
        return self.refs.find(value, name, count) or (value if name == "default" else UNKNOWN)

    @remembered()
    def module_member(self, path: str, name: str, count: int) -> Value | None:
        if not self._is_script(path):
            return EXTERNAL  # a stylesheet, a picture or data
        return self._exported(path, name, count) or self._member_of_default(path, name, count)

    def _exported(self, path: str, name: str, count: int) -> Value | None:
        local = self.world.entry(path, "exports", name)
        if local:
            return self.refs.evaluate(path, "", local, count)
        for binding in self.world.bindings(path, name):
            if binding.kind == "export":
                return self.imported(path, binding, count)
        own = self.refs.defined(path, name, count)
        if own and any(definition.exported for definition in self.world.definitions(path, name)):
            return own
        return self.refs.through_wildcards(path, name, count) or self.refs.in_file(path, name, count)

    def _member_of_default(self, path: str, name: str, count: int) -> Value | None:
        """After ``module.exports = Tile``, the module's members are those of `Tile`."""
        default = self.refs.find(Value(MODULE, path), "default", NOT_CALLED) if name != "default" else None
        return (
            self.refs.find(default, name, count) if default and default.kind in SYMBOLS | {MODULE} else None
        )

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        """A wildcard only re-exports."""
        if name[0] == "~":  # what a `require` or an `import` gives
            return self.module(path, self.world.entry(path, "loads", name) or ".", "")
        found = auto_imports.find(self.world, path, name) if name not in _GLOBALS else None
        return self.refs.find(Value(MODULE, found[0]), found[1], count) if found else None

    def extension(self, path: str, scope: str, receiver: Value, name: str, count: int) -> Value | None:
        """After ``const Jwt = { verify }``, ``Jwt.verify`` is that function."""
        if receiver.kind not in (VARIABLE, CALLABLE):
            return None
        return self._aliased(receiver, name, count) or self.extra_member(receiver, name, count)

    @remembered()
    def _aliased(self, holder: Value, name: str, count: int) -> Value | None:
        for owner in (holder, self.refs.held(holder)):
            ref = owner.kind in SYMBOLS and self.world.entry(owner.place, "aliases", f"{owner.name}.{name}")
            if ref and (count == NOT_CALLED or ref[0] != "="):
                value = self.refs.evaluate(owner.place, owner.name, ref.removeprefix("="), count)
                return value if value.kind in IN_A_FILE else None
        return None

    @remembered(())
    def alternatives(self, receiver: Value) -> Sequence[Value]:
        found: list[Value] = []
        while part := self.refs.defined(receiver.place, f"{receiver.name}.|{len(found)}", NOT_CALLED):
            found.append(self.refs.held(part))
        return [each for part in found if part.kind == TYPE for each in self.alternatives(part) or [part]]

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """Of a union, a member that only one of its types has: the code has narrowed it to that one."""
        found = {self.refs.find(part, name, count) for part in self.alternatives(receiver)} - {None, EXTERNAL}
        return found.pop() if len(found) == 1 else None

    def may_be_function(self, path: str, name: str) -> bool:
        """The unknown receiver may be what ``import("./tile")`` gave."""
        return any(self.refs.find(module, name, ANY_COUNT) for module in self._loaded_unnamed(path))

    @remembered(())
    def _loaded_unnamed(self, path: str) -> list[Value]:
        modules = (
            self.module(path, module, kind)
            for module, name, kind in self.world.unnamed_imports(path)
            if not name
        )
        return [
            it
            for module in modules
            for it in options(module)
            if it.kind == MODULE and self._is_script(it.place)
        ]

    def _is_script(self, path: str) -> bool:
        return family_of(self.world.language(path)) == "javascript"

    def unfiled(self, path: str, name: str, definers: list[str]) -> Value | None:
        """A global that a declaration file of the same package announces."""
        package = self.world.nearest(folder_of(path), "package.json")
        homes = [
            file
            for file in definers
            if file.endswith(".d.ts") and self.world.nearest(folder_of(file), "package.json") == package
        ]
        return self.refs.defined(homes[0], name, NOT_CALLED) if len(homes) == 1 else None

    def constructs(self, function: Value) -> bool:
        return function.name[:1].isupper() and "." not in function.name

    def unbound(self, path: str, name: str) -> Value:
        return EXTERNAL if name in _GLOBALS else UNKNOWN


RESOLVER = JavaScriptResolver
