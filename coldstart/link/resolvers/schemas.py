"""SQL and GraphQL, in which a table, routine, type or fragment is known to every file of its language."""

from __future__ import annotations

from coldstart.link.paths import closest
from coldstart.link.resolvers.plain import PlainResolver
from coldstart.link.values import PACKAGE, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Facts

_DEFINED = "schema"


class SchemaResolver(PlainResolver):
    @staticmethod
    def filing(path: str, facts: Facts) -> Iterable[tuple[str, str]]:
        return [(_DEFINED, symbol.name) for symbol in facts.symbols if "." not in symbol.name]

    def ambient(self, path: str, scope: str, name: str, count: int) -> Value | None:
        if name[0] == "~":
            return Value(PACKAGE, path, name)
        return self.refs.through_wildcards(path, name, count) or self._nearest(path, "", name, count)

    def package_member(self, package: Value, name: str, count: int) -> Value | None:
        """The package is a schema, as its file names it."""
        return self._nearest(package.place, package.name, name, count)

    def _nearest(self, path: str, schema: str, name: str, count: int) -> Value | None:
        """Of equally near definitions the last wins, since migrations sort by age."""
        language = self.world.language(path)
        files = [
            file
            for file in self.world.filed(_DEFINED, name)
            if self.world.language(file) == language
            and (not schema or schema in (self.world.entry(file, "schemas", name) or [schema]))
        ]
        found = path if path in files else closest(path, reversed(files))
        return self.refs.defined(found, name, count) if found else None


RESOLVER = SchemaResolver
