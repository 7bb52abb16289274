"""AngularJS 1.x: from a file that asks for a name to the file that registers it, and to templates."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.resolvers.base import Resolver

LANGUAGE = "javascript"
# The hint that asks: (the hint that answers, the reason shown)
_WIRING = {"ng-injects": ("ng-provides", "injects"), "ng-requires": ("ng-declares", "AngularJS module")}
_ANSWERS = {answer for answer, _ in _WIRING.values()}


def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
    return [(kind, name) for kind, name, _ in facts.hints if kind in _ANSWERS]


def edges(path: str, facts: Facts, resolver: Resolver) -> Iterable[tuple[str, str]]:
    world = resolver.world
    for kind, name, _ in facts.hints:
        if kind == "ng-template":
            targets, reason = list(world.ending_with(name.lstrip("./"))), "templateUrl"
        elif kind in _WIRING:
            answer, label = _WIRING[kind]
            targets, reason = world.filed(answer, name), f"{label} {name}"
            if not targets and name.endswith("Provider"):  # how `config` asks for a provider
                targets = world.filed(answer, name.removesuffix("Provider"))
        else:
            continue
        yield from ((target, reason) for target in _closest(path, targets) if target != path)


def _closest(path: str, targets: list[str]) -> list[str]:
    """Where several applications share a repository, a name means the one in the nearest folder."""
    folder = path
    while folder:
        folder = folder.rpartition("/")[0]
        inside = [target for target in targets if target.startswith(folder + "/")]
        if inside:
            return inside
    return targets
