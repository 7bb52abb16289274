"""Python: modules are found by the ends of their paths, so source roots need no project file."""

from __future__ import annotations

from coldstart.link.paths import closest, folder_of, join, name_of
from coldstart.link.resolvers.base import Resolver, name_set
from coldstart.link.surface import Binding
from coldstart.link.values import EXTERNAL, MODULE, NOT_CALLED, PACKAGE, UNKNOWN, Value, collection_of
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts

_MODULES = "python"  # the space in which modules are filed by their last name
_ENDINGS = ("/__init__.py", ".py", "/__init__.pyi", ".pyi")
_SOURCE_ROOTS = frozenset({"src", "lib", "python", "source", "app", "apps"})

# Standard modules whose names projects like to use for their own.
_STANDARD = name_set(
    "abc array ast asyncio base64 calendar cmd code collections concurrent copy csv datetime decimal email "
    "enum functools gzip hashlib html http importlib inspect io json locale logging math multiprocessing "
    "numbers operator os parser pathlib pickle platform profile queue random re resource secrets select "
    "signal site socket ssl stat statistics string struct subprocess sys tempfile threading time token "
    "tokenize trace types typing unittest urllib uuid warnings xml"
)
_BUILTINS = name_set(
    "abs all any bool bytearray bytes callable chr classmethod compile delattr dict dir divmod enumerate "
    "eval exec filter float format frozenset getattr globals hasattr hash hex id input int isinstance "
    "issubclass iter len list locals map max min next object open ord pow print property range repr "
    "reversed round set setattr slice sorted staticmethod str sum tuple type vars zip Exception "
    "BaseException Warning"
)


class PythonResolver(Resolver):
    open_kinds = frozenset()  # the extractor writes nested names in full
    # Those of lists and dictionaries, then those of Django's query sets.
    element_members = name_set("get pop popleft setdefault first last create latest earliest")
    collection_members = name_set(
        "values copy all filter exclude order_by distinct select_related prefetch_related annotate only "
        "defer using select_for_update iterator"
    )
    ambient_reason = ""
    structural_bases = ("Protocol",)
    call_member = "__call__"
    has_class_values = True
    has_rival_imports = True

    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        return [(_MODULES, name_of(_without_ending(path)))]

    def module(self, path: str, module: str, kind: str) -> Value:
        relative = module.lstrip(".").replace(".", "/")
        dots = len(module) - len(relative)
        if dots:
            stem = join(folder_of(path), "../" * (dots - 1) + relative)
            return self._at(stem) or Value(PACKAGE, stem)
        found = self._search(folder_of(path), relative)
        return Value(MODULE, found) if found else EXTERNAL

    def imported(self, path: str, binding: Binding, count: int) -> Value:
        module, name, kind = binding
        value = self.module(path, module, kind)
        if kind == "dotted" and value.kind == MODULE:
            top = join(_without_ending(value.place), "../" * module.count("."))
            return self._at(top) or Value(PACKAGE, top)
        if name in ("", "*"):
            return value
        if value == EXTERNAL:  # or a folder without `__init__.py`
            return self.module(path, f"{module}.{name}", kind)
        if value.place == path:
            return self._at(join(folder_of(path), name)) or UNKNOWN
        return self.refs.member(value, name, count)

    def import_targets(self, path: str, binding: Binding) -> Iterable[str]:
        module, name, _ = binding
        targets = list(super().import_targets(path, Binding(module, name, "")))
        # In `from package import module`, the package's own file is only passed through.
        if len(targets) == 2 and folder_of(targets[0]) + "/" + name == _without_ending(targets[1]):
            return targets[1:]
        return targets

    def _at(self, stem: str) -> Value | None:
        found = self.world.first_file((stem + ending).lstrip("/") for ending in _ENDINGS)
        return Value(MODULE, found) if found else None

    @remembered()
    def _search(self, folder: str, relative: str) -> str | None:
        """The file of an absolute import, under the likeliest folder to be on the importer's path."""
        roots: dict[str, str] = {}
        for ending in _ENDINGS:
            roots.update(self.world.linked_ending_with(relative + ending))
        for candidate in self.world.filed(_MODULES, name_of(relative)):
            stem = _without_ending(candidate)
            if f"/{stem}".endswith("/" + relative):
                roots[candidate] = stem[: -len(relative)]
        by_rank: dict[int, list[str]] = {}
        for candidate, root in roots.items():
            if rank := self._rank(folder, root[:-1], relative, candidate):
                by_rank.setdefault(rank, []).append(candidate)
        return closest(folder + "/", by_rank[min(by_rank)]) if by_rank else None

    def _rank(self, folder: str, root: str, relative: str, candidate: str) -> int:
        """How likely `root` is to be on the path: 1 is best, and 0 is not at all."""
        if not root and not folder:
            return 1
        is_above = not root or (folder + "/").startswith(root + "/")
        is_package = bool(root) and self.world.has(root + "/__init__.py")
        if relative.partition("/")[0] in _STANDARD:
            return int(not is_package and root in ("", folder))
        if is_package:
            return 3 if "/" in relative and (is_above or name_of(root) in _SOURCE_ROOTS) else 0
        if is_above:
            return 1
        # Far from the importer, a lone `yaml.py` is more likely a namesake than the library.
        return 2 if "/" in relative or "/__init__." in candidate or name_of(root) in _SOURCE_ROOTS else 0

    @remembered()
    def module_member(self, path: str, name: str, count: int) -> Value | None:
        value = self.refs.in_file(path, name, count)
        if value in (None, UNKNOWN) and name_of(path).startswith("__init__."):
            value = self.package_member(Value(PACKAGE, folder_of(path)), name, count) or value
        return value or self.ambient(path, "", name, count)

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        """The last wildcard that brings it wins. A name outside `__all__` may have been added to that later."""
        unlisted = None
        for binding in reversed(self.world.unnamed_imports(path)):
            module = self.imported(path, binding, NOT_CALLED)
            value = self.refs.find(module, name, count)
            if value and value not in (EXTERNAL, UNKNOWN):
                has_list = self.world.entry(module.place, "all", "*")
                if self.world.entry(module.place, "all", name) if has_list else name[0] != "_":
                    return value
                unlisted = unlisted or value
        return None if name in _BUILTINS else unlisted

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        stem = join(package.place, name)
        is_folder = count == NOT_CALLED and self.world.in_folder(stem)
        return self._at(stem) or (Value(PACKAGE, stem) if is_folder else None)

    def unbound(self, path: str, name: str) -> Value:
        return EXTERNAL if name in _BUILTINS or name.endswith("Error") else UNKNOWN

    def extra_member(self, receiver: Value, name: str, count: int) -> Value | None:
        """Attributes get set from outside a class, so one that is not seen may hold anything."""
        if count != NOT_CALLED:
            return None
        return collection_of(receiver) if name == "objects" else UNKNOWN


def _without_ending(path: str) -> str:
    return next((path[: -len(ending)] for ending in _ENDINGS if path.endswith(ending)), path)


RESOLVER = PythonResolver
