"""Django, and the templates of Jinja and Twig: URLs to views, views to templates, templates to each
other, models named in strings, and dotted paths in settings.
"""

from __future__ import annotations

from coldstart.link.paths import closest, folder_of, join
from coldstart.link.surface import Binding
from coldstart.link.values import IN_A_FILE, NOT_CALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.world import World

LANGUAGE = "python"
_MODEL = "django model"
# How the folders end below which such files are named.
_TEMPLATE_FOLDERS = ("templates/", "jinja2/", "Resources/views/", "_includes/", "layouts/")
_STATIC_FOLDERS = ("static/", "static_src/", "media/", "assets/")


def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
    if "models" not in path or "/migrations/" in path:
        return ()
    return [(_MODEL, it.name.lower()) for it in facts.symbols if it.kind == "class" and it.bases]


def edges(path: str, facts: Facts, resolver: Resolver) -> Iterable[tuple[str, str]]:
    world = resolver.world
    for kind, value, _ in facts.hints:
        if kind == "url":
            view = resolver.refs.evaluate(path, "", value)
            target, reason = view.place if view.kind in IN_A_FILE else None, f"url to {value}"
        elif kind == "model":
            target, reason = _model(resolver, path, value), f'model "{value}"'
        elif kind == "dotted":
            target, reason = _dotted(resolver, path, value), f'names "{value}"'
        elif kind == "load":
            target, reason = closest(path, world.ending_with(f"templatetags/{value}.py")), f"load {value}"
        elif kind == "static":
            target, reason = _below(world, path, value, _STATIC_FOLDERS), f"static {value}"
        elif kind in ("template", "extends", "include", "import", "embed", "use"):
            target, reason = _template(world, path, value), f"{kind} {value}"
        else:
            continue
        if target:
            yield target, reason


def _template(world: World, path: str, name: str) -> str | None:
    if name.startswith(("./", "../")):
        return world.first_file([join(folder_of(path), name)])
    return _below(world, path, name.lstrip("/"), _TEMPLATE_FOLDERS)


def _below(world: World, path: str, name: str, roots: tuple[str, ...]) -> str | None:
    """The nearest other file that has this name below a folder of the usual kind, or above this template.

    A template that extends its own name overrides that of another application.
    """
    found = {file: root for file, root in world.ending_with(name).items() if file != path}
    rooted = [file for file, root in found.items() if root.endswith(roots)]
    if rooted or path.endswith(".py"):
        return closest(path, rooted)
    return closest(path, [file for file, root in found.items() if path.startswith(root)])


def _model(resolver: Resolver, path: str, name: str) -> str | None:
    """An application's label is taken to be its folder's name."""
    label, _, model = name.rpartition(".")
    files = resolver.world.filed(_MODEL, model.lower())
    if label:
        return closest(path, [file for file in files if f"/{label}/" in "/" + file])
    application = ("/" + folder_of(path)).removesuffix("/migrations").partition("/models/")[0].rstrip(
        "/"
    ) + "/"
    return closest(path, [file for file in files if ("/" + file).startswith(application)])


def _dotted(resolver: Resolver, path: str, dotted: str) -> str | None:
    """A module, or a name in one; ``AUTH_USER_MODEL`` has the form of a model's name."""
    value = resolver.module(path, dotted, "")
    if value.kind not in IN_A_FILE:
        module, _, name = dotted.rpartition(".")
        value = resolver.imported(path, Binding(module, name, ""), NOT_CALLED)
    if value.kind in IN_A_FILE:
        return value.place
    return (
        _model(resolver, path, dotted)
        if dotted.count(".") == 1 and dotted.rpartition(".")[2][0].isupper()
        else None
    )
