"""The keys under which a file can be found by those who do not know its path."""

from __future__ import annotations

from coldstart.languages.routes.declarations import ROUTES
from coldstart.link.questions import filing_key
from coldstart.link.registry import conventions_for, resolver_class
from coldstart.link.world import BY_FOLDER, BY_NAME

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts


def keys(path: str, language: str, facts: Facts) -> list[str]:
    return sorted({filing_key(space, name) for space, name in entries(path, language, facts)})


def entries(path: str, language: str, facts: Facts) -> set[tuple[str, str]]:
    """The (space, name) pairs by which ``World.filed`` finds this file. Only its outline counts."""
    folder, _, name = path.rpartition("/")
    pairs = {(BY_NAME, name), (BY_FOLDER + folder, "")}
    if ROUTES in facts.config:
        pairs.add((ROUTES, ""))
    pairs.update(resolver_class(language).filing(path, facts))
    for convention in conventions_for(language):
        if hasattr(convention, "filing"):
            pairs.update(convention.filing(path, facts))
    return pairs
