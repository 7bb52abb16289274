"""C and C++: a header points to the source file of the same name that includes it."""

from __future__ import annotations

from coldstart.link.paths import name_of
from coldstart.link.resolvers.c.includes import SOURCE_SUFFIXES, is_header

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.resolvers.base import Resolver

LANGUAGE = "c"
_IMPLEMENTERS = "c-implements"


def filing(path: str, facts: Facts) -> Iterator[tuple[str, str]]:
    if path.endswith(SOURCE_SUFFIXES) and any(_stem(entry.module) == _stem(path) for entry in facts.imports):
        yield _IMPLEMENTERS, _stem(path)


def edges(path: str, facts: Facts, resolver: Resolver) -> Iterator[tuple[str, str]]:
    if not is_header(path):
        return
    for source in resolver.world.filed(_IMPLEMENTERS, _stem(path)):
        for binding in resolver.world.unnamed_imports(source):
            if name_of(binding.module) == name_of(path) and path in resolver.import_targets(source, binding):
                yield source, "header and source"


def _stem(path: str) -> str:
    return name_of(path).partition(".")[0]
