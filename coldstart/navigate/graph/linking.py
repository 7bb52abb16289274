"""The linker at query time, over the index or over a variant of it."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.languages.engine.facts import Facts
from coldstart.languages.registry import language_of
from coldstart.link.registry import resolver_class
from coldstart.link.scopes import scopes_by_line
from coldstart.link.values import NOT_CALLED, UNKNOWN
from coldstart.link.world import TooDeep, World
from coldstart.navigate.graph.relations import Relations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.link.resolvers.base import Resolver
    from coldstart.link.values import Value


class View:
    """The snapshot with some outlines replaced or added, as a ``link.records.Source``, and its resolvers."""

    def __init__(self, relations: Relations, outlines: dict[str, Facts]) -> None:
        self._relations = relations
        self._outlines = outlines
        self._filings: dict[str, list[str]] = {}
        for path, facts in outlines.items():
            from coldstart.link import filing

            for key in filing.keys(path, self.language(path), facts):
                self._filings.setdefault(key, []).append(path)
        self._resolvers: dict[type[Resolver], Resolver] = {}
        self._scopes: dict[str, list[str]] = {}
        self._all_filed: dict[str, list[int]] | None = None
        self.world = World(self, relations.snapshot.catalog.symlinks)

    def has(self, path: str) -> bool:
        return path in self._outlines or self._is_indexed(path)

    def language(self, path: str) -> str:
        language = language_of(path)
        return self._relations.language(path) if language == "text" and self._is_indexed(path) else language

    def outline(self, path: str) -> Facts:
        return self._outlines.get(path) or self._relations.facts(path)

    facts = outline  # no whole file is linked, so its calls are never asked for

    def read_all_filings(self) -> None:
        """For one who will ask about every file: one pass costs less than a look into each segment for each key."""
        self._all_filed = self._relations.snapshot.postings_from(keys.FILED)

    def filed_under(self, key: str) -> list[str]:
        known, key_there = self._all_filed, keys.FILED + key
        entries = self._relations.snapshot.postings(key_there) if known is None else known.get(key_there, ())
        indexed = (self._relations.paths[entry >> keys.WEIGHT_BITS] for entry in entries)
        return sorted([path for path in indexed if path not in self._outlines] + self._filings.get(key, []))

    def resolver(self, path: str, language: str = "") -> Resolver:
        kind = resolver_class(language or self.language(path))
        if kind not in self._resolvers:
            self._resolvers[kind] = kind(self.world)
        return self._resolvers[kind]

    def meaning(self, path: str, line: int, ref: str, count: int = NOT_CALLED) -> Value:
        """What a ref stands for on a line of a file."""
        if path not in self._scopes:
            facts = self._relations.facts(path) if self._is_indexed(path) else self.outline(path)
            self._scopes[path] = scopes_by_line(facts.symbols, facts.config.get("scoped", ()))
        scope = "".join(self._scopes[path][line : line + 1])
        try:
            return self.resolver(path).refs.evaluate(path, scope, ref, count)
        except TooDeep:
            return UNKNOWN

    def _is_indexed(self, path: str) -> bool:
        return self._relations.snapshot.id_of(path) is not None
