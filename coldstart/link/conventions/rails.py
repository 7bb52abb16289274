"""Rails: associations, routes to controllers, controllers and mailers to views, partials, layouts, helpers."""

from __future__ import annotations

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.languages.engine.inflection import camelize, plural, singular
from coldstart.link.paths import closest, folder_of, name_of
from coldstart.link.values import CALLABLE, NOT_CALLED, TYPE, VARIABLE, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.world import World

LANGUAGE = "ruby"
_VIEWS = "app/views/"
_VIEW = "rails view"  # by its path below app/views/, without extensions
_ACTION = "rails action"  # routes files, by ``controller#action``
_ROUTES = ("route", "resources", "resource")
_RENDERS = ("render", "partial", "template", "layout", "record")
_RENDERERS = (("app/controllers/", "_controller.rb"), ("app/mailers/", ".rb"), ("app/models/", "mailer.rb"))


def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
    pairs = [(_ACTION, value) for kind, value, _ in facts.hints if kind in _ROUTES]
    return [*pairs, (_VIEW, _view_name(path))] if _VIEWS in path else pairs


def edges(path: str, facts: Facts, resolver: Resolver) -> Iterable[tuple[str, str]]:
    world, folder = resolver.world, _own_views(path)
    scope = resolver.scope_of_uses(facts)
    for kind, value, _ in facts.hints:
        if kind in _RENDERS:
            found = (_views(world, path, name) for name in _candidates(path, folder, kind, value))
            reason = f"{'layout' if kind == 'layout' else 'render'} {value}"
            yield from ((view, reason) for view in next(filter(None, found), ()))
        else:
            ref, reason = _named_class(kind, value)
            target = _through(resolver, path, scope, *value.split()[2:]) if value.count(" ") == 3 else None
            target = target or _class(resolver, path, scope, ref)
            if target:
                yield target.place, reason
    if _renders_actions(path):
        yield from _views_of_actions(resolver, path, folder, scope)


def _named_class(kind: str, value: str) -> tuple[str, str]:
    """The ref of the class that a hint names, and the reason to give."""
    if kind == "helper":
        return f"::{camelize(value)}Helper", f"helper :{value}"
    if kind in _ROUTES:
        controller = value.partition("#")[0]
        reason = f"route to {value}" if kind == "route" else f"{kind} of {controller}"
        return f"::{camelize(controller)}Controller", reason
    name, model = value.split(" ")[:2]
    return model, f"{kind} :{name}"


def _class(resolver: Resolver, path: str, scope: str, ref: str) -> Value | None:
    """Unlike Ruby, Rails looks in every namespace of the class's name, however the class was opened."""
    names = [] if ref.startswith("::") or not scope else scope.split(".")
    refs = ("::".join([*names[:length], ref]) for length in range(len(names), -1, -1))
    return next(
        (value for ref in refs if (value := resolver.refs.evaluate(path, "", ref)).kind == TYPE), None
    )


def _through(resolver: Resolver, path: str, scope: str, *steps: str) -> Value | None:
    """The model at the end of a chain of associations, each of which may be named in the singular."""
    model: Value | None = Value(TYPE, path, scope)
    for step in steps:
        found = (resolver.refs.member(model, name, NOT_CALLED) for name in (step, singular(step)) if model)
        association = next((value for value in found if value.kind == VARIABLE), Value(TYPE))
        place, name = association.place, association.name
        held = "".join(it.type for it in resolver.world.definitions(place, name)[:1]).removesuffix(".all")
        model = _class(resolver, place, name.rpartition(".")[0], held) if held else None
    return model


def _view_name(path: str) -> str:
    relative = path.rpartition(_VIEWS)[2]
    return relative[: len(relative) - len(name_of(relative))] + name_of(relative).partition(".")[0]


def _renders_actions(path: str) -> bool:
    return any(root in path and path.endswith(suffix) for root, suffix in _RENDERERS)


def _own_views(path: str) -> str:
    """The folder below app/views/ in which this file's short template names are looked for."""
    if _VIEWS in path:
        return folder_of(_view_name(path))
    if _renders_actions(path) or "app/helpers/" in path:
        below = ("/" + path).rpartition("/app/")[2].partition("/")[2]
        return below.removesuffix(".rb").removesuffix("_controller").removesuffix("_helper")
    return ""


def _candidates(path: str, folder: str, kind: str, written: str) -> list[str]:
    """A bare `render "x"` means a template in a controller, and a partial in a view."""
    place, _, name = written.lstrip("/").rpartition("/")
    name = name.partition(".")[0]
    if kind == "record":
        return [f"{plural(singular(name))}/_{singular(name)}"]
    if kind == "layout" and _renders_actions(path):
        return [written if place.startswith("layouts") else f"layouts/{written}"]
    if kind == "render" and not _renders_actions(path):
        names = ["_" + name] if _VIEWS in path else ["_" + name, name]
    else:
        names = ["_" + name if kind in ("partial", "layout") else name]
    places = [place] if place else [folder, "application"] if folder else []
    return [f"{place}/{name}" for place in places for name in names]


def _views(world: World, path: str, name: str) -> list[str]:
    """Every format of a view, in the nearest application. A template renders partials of its own format."""
    views = world.filed(_VIEW, name)
    application = (closest(path, views) or "").rpartition(_VIEWS)[0]
    views = [view for view in views if view.rpartition(_VIEWS)[0] == application]
    own_format = name_of(path).split(".")[1:2] if _VIEWS in path else None
    return [view for view in views if name_of(view).split(".")[1:2] == own_format] or views


def _views_of_actions(resolver: Resolver, path: str, folder: str, scope: str) -> Iterable[tuple[str, str]]:
    """An action renders the view of its name. It may be inherited, or exist only as a route."""
    world, controller = resolver.world, resolver.refs.self_type(path, scope)
    root = next(path.rpartition(root)[0] for root, _ in _RENDERERS if root in path)
    for view in world.in_folder(root + _VIEWS + folder):
        action = name_of(view).partition(".")[0]
        if not action or action[0] == "_":
            continue
        is_written = resolver.refs.member(controller, action, ANY_COUNT).kind == CALLABLE
        if is_written or world.any_filed(_ACTION, f"{folder}#{action}"):
            yield view, f"view of {action}"
    for layout in _views(world, path, f"layouts/{folder}"):
        yield layout, f"layout {folder}"
