"""Finds the file that a JavaScript or TypeScript module specifier names."""

from __future__ import annotations

from coldstart.link.paths import ancestors, closest, folder_of, join, name_of
from coldstart.link.resolvers.base import name_set
from coldstart.link.world import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from coldstart.link.world import World

    Files = tuple[str, ...]  # several where a condition or the platform picks one
    Patterns = dict[str, list[str]]  # "@/*" -> ["src/*"]

PACKAGES = "npm"  # the space in which package.json files are filed by their name
STEMS = "js"  # the space in which scripts are filed by their base name without its extension
PLATFORMS = "js platform"  # the space in which `a/b.ios.ts` is filed as `a/b`

_PLATFORMS = ("ios", "android", "native", "web", "windows", "macos")
_CONFIG_DIR = "${configDir}"
_EXTENSIONS = (
    ".ts",
    ".tsx",
    ".js",
    ".jsx",
    ".mjs",
    ".cjs",
    ".mts",
    ".cts",
    ".vue",
    ".svelte",
    ".json",
    ".d.ts",
)
# TypeScript's imports name the file that the source will be compiled to.
_COMPILED_FROM = {
    ".js": (".ts", ".tsx", ".jsx", ".d.ts"),
    ".jsx": (".tsx",),
    ".mjs": (".mts",),
    ".cjs": (".cts",),
}
_BUILD_FOLDERS = frozenset({"dist", "build", "lib", "out", "esm", "cjs", "es", "types"})
# What bundlers' and frameworks' own settings, which are code, nearly always make of these.
_USUAL_ALIASES = {
    "@/*": ["src/*", "*"],
    "~/*": ["src/*", "app/*", "*"],
    "~~/*": ["*"],
    "@@/*": ["*"],
    "#shared/*": ["shared/*"],
    "$lib/*": ["src/lib/*"],
    "$lib": ["src/lib"],
}
_NODE_MODULES = name_set(
    "assert buffer child_process cluster console constants crypto dns events fs http http2 https module net "
    "os path process querystring readline stream timers tls tty url util v8 vm worker_threads zlib"
)


class ModuleFinder:
    def __init__(self, world: World) -> None:
        self.world = world

    @remembered(())
    def find(self, folder: str, specifier: str) -> Files:
        specifier = specifier.rpartition("!")[2].partition("?")[0]  # a loader's prefix, a bundler's query
        if specifier.startswith("."):
            return self._file_or_folder(join(folder, specifier))
        if specifier.startswith("/"):  # from the root that is served
            return self._first(join(above, specifier) for above in ancestors(folder))
        if not specifier or ":" in specifier:
            return ()
        mapped = (target for patterns in self._mappings(folder) for target in _matches(patterns, specifier))
        return self._first(join("", target) for target in mapped) or self._bare(folder, specifier)

    def _bare(self, folder: str, specifier: str) -> Files:
        name = _package_name(specifier)
        if name in _NODE_MODULES and name == specifier:
            return ()
        project = self.world.nearest(folder, "package.json") or "package.json"
        if specifier.startswith("#"):
            return self._subpath(project, specifier) or self._usual(project, specifier)
        linked = self.world.entry(project, "dependencies", name)
        if linked:
            package = join(folder_of(project), linked + "/package.json")
        else:
            real = self.world.entry(project, "renamed", name) or name
            package = closest(project, self.world.filed(PACKAGES, real)) or ""
        found = self._in_package(package, "." + specifier[len(name) :]) if package else ()
        if found or linked is not None:
            return found
        return self._usual(project, specifier) or self._by_ending(folder, specifier)

    def _usual(self, project: str, specifier: str) -> Files:
        return self._first(join(folder_of(project), target) for target in _matches(_USUAL_ALIASES, specifier))

    # Files

    def _first(self, stems: Iterable[str]) -> Files:
        return next(filter(None, map(self._file_or_folder, stems)), ())

    def _file(self, stem: str) -> Files:
        dot = stem.rfind(".")
        sources = [stem[:dot] + extension for extension in _COMPILED_FROM.get(stem[dot:], ())]
        found = self.world.first_file([stem, *sources, *(stem + end for end in _EXTENSIONS)])
        return (*([found] if found else ()), *self.world.filed(PLATFORMS, self.world.real(stem)))

    @remembered(())
    def _file_or_folder(self, stem: str) -> Files:
        found = self._file(stem) or self._file(join(stem, "index"))
        package = self.world.real(join(stem, "package.json"))
        return found or (self._in_package(package, ".") if self.world.has(package) else ())

    def _by_ending(self, folder: str, specifier: str) -> Files:
        """AMD's base URL and bundlers' aliases are set in code, so go by how the path ends."""
        relative = specifier.removeprefix("@/").removeprefix("~/")
        name = name_of(relative)
        endings = tuple(f"/{relative}{index}{end}" for index in ("", "/index") for end in ("", *_EXTENSIONS))
        files = self.world.filed(STEMS, name) + (self.world.named(name) if "." in name else [])
        candidates = [file for file in files if f"/{file}".endswith(endings)]
        if "/" not in specifier:  # a lone word is a library, unless it lies in a folder above the importer
            above = ancestors(folder)[1:] or [""]
            candidates = [file for file in candidates if folder_of(file) in above]
        elif not candidates:
            candidates = [file for ending in endings for file in self.world.linked_ending_with(ending[1:])]
        nearest = closest(folder + "/", candidates)
        return (nearest,) if nearest else ()

    # Packages

    def _in_package(self, package: str, subpath: str) -> Files:
        found = self._subpath(package, subpath)
        if found:
            return found
        if subpath != ".":
            return self._built_or_source(folder_of(package), [subpath, "src/" + subpath])
        entries = self.world.setting(package, "entries") or []
        return self._built_or_source(folder_of(package), [*entries, "index", "src/index", "src/main"])

    def _subpath(self, package: str, subpath: str) -> Files:
        """The file under each condition of the first pattern that leads to any."""
        for targets in _matches_by_pattern(self.world.setting(package, "subpaths") or {}, subpath):
            found = [file for it in targets for file in self._built_or_source(folder_of(package), [it])]
            if found:
                return tuple(dict.fromkeys(found))
        return ()

    def _built_or_source(self, root: str, targets: list[str]) -> Files:
        """A package names its built files, which are seldom in the repository; their sources are."""
        for target in targets:
            for stem in _sources_of(join("", target)):
                found = self._file(join(root, stem)) or self._file(join(root, stem + "/index"))
                if found:
                    return found
        return ()

    # tsconfig.json

    @remembered(())
    def _mappings(self, folder: str) -> list[Patterns]:
        """The patterns in force in a folder, with targets that start from the root."""
        found = (self.world.nearest(folder, name) for name in ("tsconfig.json", "jsconfig.json"))
        config = max(filter(None, found), key=len, default=None)
        if not config:
            return []
        references = self.world.setting(config, "references") or []
        mappings = []
        for project in [config, *filter(None, (self.config(config, "./" + each) for each in references))]:
            paths, base = self._inherited(project, "paths"), self._inherited(project, "baseUrl")
            root = _placed(self.world.setting(base, "baseUrl"), folder_of(base), project) if base else None
            if paths:
                start, table = folder_of(paths) if root is None else root, self.world.setting(paths, "paths")
                mappings.append({key: [_placed(it, start, project) for it in table[key]] for key in table})
            if root is not None:
                mappings.append({"*": [join(root, "*")]})
        return mappings

    @remembered()
    def _inherited(self, config: str, option: str) -> str | None:
        """The file, this or one that it extends, whose value of the option counts."""
        if self.world.setting(config, option):
            return config
        parents = (
            self.config(config, parent) for parent in reversed(self.world.setting(config, "extends") or [])
        )
        return next(filter(None, (self._inherited(parent, option) for parent in parents if parent)), None)

    def config(self, path: str, specifier: str) -> str | None:
        """The settings file that another extends or refers to."""
        if specifier.startswith("."):
            stem = join(folder_of(path), specifier)
        else:
            name = _package_name(specifier)
            package = closest(path, self.world.filed(PACKAGES, name))
            if not package:
                return None
            stem = join(folder_of(package), specifier[len(name) :])
        return self.world.first_file((stem, stem + ".json", join(stem, "tsconfig.json")))


def without_platform(path: str) -> str:
    """``a/b`` for ``a/b.ios.ts``, and "" for a file that is for every platform."""
    stem, _, platform = path.rpartition(".")[0].rpartition(".")
    return stem if platform in _PLATFORMS else ""


def _placed(written: str, start: str, project: str) -> str:
    if written.startswith(_CONFIG_DIR):
        return join(folder_of(project), written[len(_CONFIG_DIR) :])
    return join(start, written)


def _matches(patterns: Patterns, specifier: str) -> Iterator[str]:
    return (target for targets in _matches_by_pattern(patterns, specifier) for target in targets)


def _matches_by_pattern(patterns: Patterns, specifier: str) -> Iterator[list[str]]:
    """The targets of the patterns that fit: an exact one first, then by the length of their prefix."""
    yield patterns.get(specifier, [])
    for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            middle = specifier[len(prefix) : len(specifier) - len(suffix)]
            yield [target.replace("*", middle) for target in patterns[pattern]]


def _sources_of(target: str) -> list[str]:
    """Where the source of ``dist/esm/tile.js`` may be, then that file itself."""
    *folders, name = target.split("/")
    if not folders or folders[0] not in _BUILD_FOLDERS:
        return [target]
    stem = name.partition(".")[0]
    inner = ["/".join([*folders[skipped:], stem]) for skipped in (1, 2)]
    return [*("src/" + path for path in inner), target, inner[0], "src/lib/" + inner[0]]


def _package_name(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
