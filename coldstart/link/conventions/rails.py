"""Rails: associations, routes to controllers, controllers and mailers to views, partials, layouts, helpers."""

from __future__ import annotations

from coldstart.languages.inflection import camelize
from coldstart.link.paths import closest, folder_of, name_of
from coldstart.link.values import TYPE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.facts import Facts
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.world import World

_VIEWS = "app/views/"
_VIEW = "rails view"  # by its path below app/views/, without extensions
_RENDERERS = (("app/controllers/", "_controller.rb"), ("app/mailers/", ".rb"), ("app/models/", "mailer.rb"))


def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
    return [(_VIEW, _view_name(path))] if _VIEWS in path else []


def edges(path: str, facts: Facts, resolver: Resolver) -> Iterable[tuple[str, str]]:
    world, folder = resolver.world, _own_views(path)
    for kind, value, _ in facts.hints:
        if kind in ("render", "partial", "template", "layout"):
            for name in _candidates(path, folder, kind, value):
                views = _views(world, path, name)
                yield from ((view, f"{'layout' if kind == 'layout' else 'render'} {value}") for view in views)
                if views:
                    break
        else:
            ref, reason = _named_class(kind, value)
            target = resolver.refs.evaluate(path, resolver.scope_of_uses(facts), ref)
            if target[0] == TYPE:
                yield target[1], reason
    if folder and _VIEWS not in path:
        yield from _views_of_actions(world, path, folder, facts)


def _named_class(kind: str, value: str) -> tuple[str, str]:
    """The ref of the class that a hint names, and the reason to give."""
    if kind == "helper":
        return f"::{camelize(value)}Helper", f"helper :{value}"
    if kind in ("route", "resources", "resource"):
        controller = value.partition("#")[0]
        reason = f"route to {value}" if kind == "route" else f"{kind} of {controller}"
        return f"::{camelize(controller)}Controller", reason
    name, _, model = value.partition(" ")
    return model, f"{kind} :{name}"


def _view_name(path: str) -> str:
    relative = path.rpartition(_VIEWS)[2]
    return relative[: len(relative) - len(name_of(relative))] + name_of(relative).partition(".")[0]


def _own_views(path: str) -> str:
    """The folder below app/views/ in which this file's short template names are looked for."""
    if _VIEWS in path:
        return folder_of(_view_name(path))
    for root, suffix in _RENDERERS:
        if root in path and path.endswith(suffix):
            return path.rpartition(root)[2].removesuffix(".rb").removesuffix("_controller")
    return ""


def _candidates(path: str, folder: str, kind: str, written: str) -> list[str]:
    """A bare `render "x"` means a template in a controller, and a partial anywhere else."""
    place, _, name = written.lstrip("/").rpartition("/")
    name = name.partition(".")[0]
    is_controller = bool(folder) and _VIEWS not in path
    if kind == "layout" and is_controller:
        return [f"{place}/{name}" if place.startswith("layouts") else f"layouts/{written}"]
    if kind in ("partial", "layout") or (kind == "render" and not is_controller):
        name = "_" + name
    return [f"{it}/{name}" for it in ([place] if place else [folder, "application"] if folder else [])]


def _views(world: World, path: str, name: str) -> list[str]:
    """Every format of a view, in the nearest application. A template renders partials of its own format."""
    views = world.filed(_VIEW, name)
    application = (closest(path, views) or "").rpartition(_VIEWS)[0]
    views = [view for view in views if view.rpartition(_VIEWS)[0] == application]
    own_format = name_of(path).split(".")[1:2] if _VIEWS in path else None
    return [view for view in views if name_of(view).split(".")[1:2] == own_format] or views


def _views_of_actions(world: World, path: str, folder: str, facts: Facts) -> Iterable[tuple[str, str]]:
    """An action renders the view of its name. It need not even be written, or may be inherited."""
    root = next(path.rpartition(root)[0] for root, _ in _RENDERERS if root in path)
    methods = {symbol.short_name for symbol in facts.symbols}
    for view in world.in_folder(root + _VIEWS + folder):
        action = name_of(view).partition(".")[0]
        if action and action[0] != "_":
            yield view, f"view of {action}" if action in methods else "in its folder of views"
    for layout in _views(world, path, f"layouts/{folder}"):
        yield layout, f"layout {folder}"
