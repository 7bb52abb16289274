"""Gradle: from a build script to the projects, scripts and convention plugins that it names."""

from __future__ import annotations

from coldstart.link.paths import ancestors, closest, folder_of, join, name_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.world import World

LANGUAGE = "java"
_SUFFIXES = (".gradle", ".gradle.kts")
_PROJECTS = "gradle project"


def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
    """A project's script is called `build`, or after the project."""
    stem, folder = name_of(path).partition(".gradle")[0], name_of(folder_of(path))
    if path.endswith(_SUFFIXES) and folder and (stem == "build" or folder.endswith(stem)):
        yield _PROJECTS, _letters(folder)


def edges(path: str, facts: Facts, resolver: Resolver) -> Iterable[tuple[str, str]]:
    if not path.endswith(_SUFFIXES):
        return
    world = resolver.world
    for kind, value, _ in facts.hints:
        if kind == "plugin":
            target = closest(path, (file for suffix in _SUFFIXES for file in world.named(value + suffix)))
        elif kind == "script":
            target = _applied(world, path, value)
        elif kind == "includeBuild":
            target = _script(world, join(folder_of(path), value), "settings", "build")
        else:
            target = _project(world, path, value, kind == "accessor")
        if target:
            yield target, f"{'project' if kind == 'accessor' else kind} {value}"


def _script(world: World, folder: str, *stems: str) -> str | None:
    return world.first_file(join(folder, stem + suffix) for stem in stems for suffix in _SUFFIXES)


def _applied(world: World, path: str, written: str) -> str | None:
    """A path that starts with a variable such as ``$rootDir`` is tried from each folder above."""
    relative = written.partition("/")[2] if written.startswith("$") else written
    return world.first_file(join(folder, relative) for folder in ancestors(folder_of(path)))


def _project(world: World, path: str, name: str, is_accessor: bool) -> str | None:
    """Settings are code, and may put a project anywhere: failing all else, it goes by its folder's name."""
    found = (_script(world, folder, "settings") for folder in ancestors(folder_of(path)))
    settings = next(filter(None, found), None)
    if not settings or "$" in name:
        return None
    name = world.entry(settings, "renamed", _letters(name)) or name
    if is_accessor:  # `projects.coreApi` is `:core-api`
        name = next((it for it in world.hints(settings, "include") if _letters(it) == _letters(name)), name)
    name = name.strip(":")
    last = name.rpartition(":")[2]
    folder = world.entry(settings, "folders", name) or name.replace(":", "/")
    folder = join(folder_of(settings), folder.partition("/")[2] if folder.startswith("$") else folder)
    namesakes = world.filed(_PROJECTS, _letters(last))
    beneath = [script for script in namesakes if folder_of(script) == folder]
    return _script(world, folder, "build", last) or closest(path, beneath or namesakes)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()
