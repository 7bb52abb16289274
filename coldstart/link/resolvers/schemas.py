"""SQL and GraphQL, in which a table, routine, type or fragment is known to every file of its language."""

from __future__ import annotations

from coldstart.link.paths import closest
from coldstart.link.resolvers.plain import PlainResolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts
    from coldstart.link.values import Value

_DEFINED = "schema"


class SchemaResolver(PlainResolver):
    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        return [(_DEFINED, symbol.name) for symbol in facts.symbols if "." not in symbol.name]

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        """Of equally near definitions the last wins, since migrations sort by age."""
        value = self.refs.through_wildcards(path, name, count)
        if value:
            return value
        language = self.world.language(path)
        files = [file for file in self.world.filed(_DEFINED, name) if self.world.language(file) == language]
        found = closest(path, reversed(files))
        return self.refs.defined(found, name, count) if found else None


RESOLVER = SchemaResolver
