"""Laravel: routes to controllers, Eloquent relations, Blade views and components, container bindings."""

from __future__ import annotations

from coldstart.languages.engine.inflection import camelize
from coldstart.languages.routes.declarations import ROUTE, ROUTES
from coldstart.link.paths import closest
from coldstart.link.values import TYPE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.world import World

LANGUAGE = "php"
LABELS_IMPORTS = True  # nearly every controller and model that it names has a `use` line

_BOUND = "laravel binding"  # providers, by the short name of what they bind


def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
    """What a test binds is a stand-in, not the application's choice."""
    pairs = [value.split() for kind, value, _ in facts.hints if kind == "binding" and "Provider" in path]
    return [(_BOUND, _short(pair[0])) for pair in pairs if len(pair) == 2]


def edges(path: str, facts: Facts, resolver: Resolver) -> Iterable[tuple[str, str]]:
    yield from _controllers(resolver, path, facts)
    for kind, value, _ in facts.hints:
        yield from ((target, reason) for target, reason in _hinted(resolver, path, kind, value) if target)
    for symbol in facts.symbols:
        if symbol.kind in ("interface", "class"):
            yield from _implementations(resolver, path, symbol.name)


def _controllers(resolver: Resolver, path: str, facts: Facts) -> Iterable[tuple[str, str]]:
    """A resource's routes have its class as their second target."""
    for role, _, _, _, _, method, targets in facts.config.get(ROUTES, ()):
        name, has_action, _ = targets[0].partition(".") if role == ROUTE and targets else ("", "", "")
        if has_action and name[0] == "?":
            # A controller in a string is relative to a namespace that some provider sets.
            by_path = (
                resolver.world.ending_with(name[2:].replace("\\", "/") + ".php") if name[1] == "\\" else ()
            )
            if file := _file_of(resolver, path, name[1:]) or closest(path, by_path):
                yield file, "Route::" + ("resource" if name in targets else method.lower() or "any")


def _hinted(resolver: Resolver, path: str, kind: str, value: str) -> list[tuple[str | None, str]]:
    world = resolver.world
    if kind == "binding":
        names = value.split()
        return [
            (_file_of(resolver, path, name), "binds " + " to ".join(map(_short, names))) for name in names
        ]
    if kind == "component":
        return [(target, f"<x-{value}>") for target in _component(world, path, value)]
    if kind == "view" or kind.startswith("@"):
        return [(_view(world, path, value), f"{kind} {value}")]
    return [(_file_of(resolver, path, value), f"{kind} {_short(value)}")]


def _file_of(resolver: Resolver, path: str, name: str) -> str | None:
    value = resolver.refs.evaluate(path, "", name)
    return value.place if value.kind == TYPE else None


def _short(name: str) -> str:
    return name.rpartition("\\")[2]


def _view(world: World, path: str, name: str) -> str | None:
    """``package::a.b`` is the application's override, or else a view of the package that holds this file."""
    package, _, dotted = name.rpartition("::")
    relative = dotted.replace(".", "/")
    for folder in (f"views/vendor/{package}", "views") if package else ("views",):
        files = [
            file for end in (".blade.php", ".php") for file in world.ending_with(f"{folder}/{relative}{end}")
        ]
        if package and folder == "views":
            files = [file for file in files if package.lower() in file.lower() or not world.has("artisan")]
        if files:
            return closest(path, files)
    return None


def _component(world: World, path: str, name: str) -> list[str | None]:
    class_path = camelize(name.replace("-", "_").replace(".", "/")).replace("::", "/")
    view = _view(world, path, f"components.{name}") or _view(world, path, f"components.{name}.index")
    return [view, closest(path, world.ending_with(f"View/Components/{class_path}.php"))]


def _implementations(resolver: Resolver, path: str, name: str) -> Iterable[tuple[str, str]]:
    """From an abstract type to what the container gives for it."""
    for provider in resolver.world.filed(_BOUND, name):
        for binding in resolver.world.hints(provider, "binding"):
            abstract, _, concrete = binding.partition(" ")
            target = _file_of(resolver, provider, concrete) if concrete and _short(abstract) == name else None
            if target and _file_of(resolver, provider, abstract) == path:
                yield target, f"bound to {_short(concrete)}"
