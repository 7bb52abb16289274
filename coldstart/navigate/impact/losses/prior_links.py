"""The linker over the repository as it is, and as it would be with what a change took away put back.

The index is current, so it has no link to anything that is gone. What resolves ``then`` and does not
resolve ``now`` is what the change broke.
"""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.languages.engine.facts import Facts
from coldstart.link.linker import invalidated
from coldstart.navigate.graph.linking import View
from coldstart.navigate.graph.relations import Relations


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
