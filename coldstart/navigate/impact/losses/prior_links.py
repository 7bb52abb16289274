"""The linker over the repository as it is, and as it would be with what a change took away put back.

The index is current, so it has no link to anything that is gone. What resolves ``then`` and does not
resolve ``now`` is what the change broke.
"""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.languages.engine.facts import Facts
from coldstart.languages.registry import language_of
from coldstart.link import filing
from coldstart.link.linker import invalidated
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
            for key in filing.keys(path, self.language(path), facts):
                self._filings.setdefault(key, []).append(path)
        self._resolvers: dict[type[Resolver], Resolver] = {}
        self._scopes: dict[str, list[str]] = {}
        self.world = World(self)

    def has(self, path: str) -> bool:
        return path in self._outlines or self._is_indexed(path)

    def language(self, path: str) -> str:
        language = language_of(path)
        return self._relations.language(path) if language == "text" and self._is_indexed(path) else language

    def outline(self, path: str) -> Facts:
        return self._outlines.get(path) or self._relations.facts(path)

    facts = outline  # no whole file is linked, so its calls are never asked for

    def filed_under(self, key: str) -> list[str]:
        indexed = map(
            self._relations.paths.__getitem__, self._relations.snapshot.files_under(keys.FILED + key)
        )
        return sorted([path for path in indexed if path not in self._outlines] + self._filings.get(key, []))

    def resolver(self, path: str) -> Resolver:
        kind = resolver_class(self.language(path))
        if kind not in self._resolvers:
            self._resolvers[kind] = kind(self.world)
        return self._resolvers[kind]

    def meaning(self, path: str, line: int, ref: str, count: int = NOT_CALLED) -> Value:
        """What a ref stands for on a line of an indexed file."""
        if path not in self._scopes:
            self._scopes[path] = scopes_by_line(self._relations.symbols(path))
        scope = "".join(self._scopes[path][line : line + 1])
        try:
            return self.resolver(path).refs.evaluate(path, scope, ref, count)
        except TooDeep:
            return UNKNOWN

    def _is_indexed(self, path: str) -> bool:
        return self._relations.snapshot.id_of(path) is not None


class Comparison:
    def __init__(self, relations: Relations, former: dict[str, Facts]) -> None:
        """``former`` has the old facts of the files that are gone or have lost a name."""
        self.relations = relations
        self.former = former
        self.gone = {path for path in former if relations.snapshot.id_of(path) is None}
        self.now = View(relations, {})
        self.then = View(relations, {path: self._restored(path) for path in former})

    def affected(self, path: str) -> set[str]:
        """The files whose links might differ if this one were as it was."""
        relations = self.relations
        current = None if path in self.gone else relations.facts(path)
        files: set[int] = set()
        for questions in invalidated(
            path, self.then.language(path), self.former[path], current, lambda _: False
        ):
            files |= set.intersection(*map(self._askers, questions))
        return {relations.paths[file] for file in files}

    def _askers(self, question: str) -> set[int]:
        return {entry >> keys.WEIGHT_BITS for entry in self.relations.postings(keys.ASKED + question)}

    def _restored(self, path: str) -> Facts:
        """With today's imports too, since it is today's lines that are looked up in it."""
        facts = Facts.from_rows(self.former[path].outline_row())
        if path not in self.gone:
            had = {(entry.module, entry.name, entry.alias) for entry in facts.imports}
            facts.imports += [
                e for e in self.relations.facts(path).imports if (e.module, e.name, e.alias) not in had
            ]
        return facts
