"""The tests that a change calls for, the nearest first."""

from __future__ import annotations

from math import log1p

from coldstart.index.store import keys
from coldstart.index.store.history import History
from coldstart.languages.engine.facts import CALLABLE_KINDS, Symbol
from coldstart.languages.registry import CODE, category_of, language_of
from coldstart.navigate.graph.callers import CallFinder
from coldstart.navigate.graph.holders import lines_holding
from coldstart.navigate.graph.reaching_tests import Evidence, TestFinder
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.impact.file_change import REMOVED, FileChange
from coldstart.navigate.impact.losses.loss import is_telling
from coldstart.navigate.impact.testing.support import Support
from coldstart.navigate.wire.links import Wire
from coldstart.repo.differences import DELETED
from coldstart.text.display import plural
from coldstart.text.terms import tokens

_MOST_NAMES, _MOST_SHARERS = 120, 40  # of a change that are looked up; files that have a rare one
_MOST_CALLS = 4  # between a test and a changed symbol
_MOST_FOLLOWED = 60  # symbols at each of those steps, beyond the changed ones
_FARTHER = 0.5  # the share of its strength that a chain of calls keeps at each step
_HALF_LIFE = 200  # commits
_LEAST_SHARED = 2  # commits; one is chance


class TestChooser:
    def __init__(self, relations: Relations, calls: CallFinder, wire: Wire, history: History) -> None:
        self._relations = relations
        self._calls = calls
        self._wire = wire
        self._history = history
        self._finder = TestFinder(relations)
        self._support = Support(relations, self._finder)
        self.evidence = Evidence()

    def add_change(self, files: list[FileChange]) -> None:
        files = [file for file in files if file.status == DELETED or self._relations.is_indexed(file.path)]
        for file in files:
            self._add_file(file)
        changed = [
            (f.path, s) for f in files if f.status != DELETED for s, how in f.symbols if how != REMOVED
        ]
        self._add_calls([(path, symbol) for path, symbol in changed if _is_code(path)])
        self._add_words([file for file in files if category_of(language_of(file.path)) != "prose"])
        self._add_history(files)

    def _add_history(self, files: list[FileChange]) -> None:
        """A test that was lately edited with these files is nearer."""
        history, evidence = self._history, self.evidence
        near = {commit for file in files for commit in history.small_commits_on(file.path)}
        for test in evidence.strengths:
            shared = near.intersection(history.small_commits_on(test))
            recency = log1p(4 * sum(_HALF_LIFE / (_HALF_LIFE + commit) for commit in sorted(shared)))
            evidence.add(test, "lately", recency, "")

    def add_broken(self, path: str, reason: str) -> None:
        if self._relations.is_indexed(path) and self._finder.is_runnable(path):
            self.evidence.add(path, "broken", 1.0, reason)

    def _add_file(self, file: FileChange) -> None:
        finder, evidence, path = self._finder, self.evidence, file.path
        finder.add_direct(evidence, path, path)
        if file.status != DELETED:
            if finder.is_runnable(path):
                evidence.add(path, "edited", 1.0, "part of the change")
            finder.add_indirect(evidence, path)
            self._add_clients(path)
            if not file.symbols and _is_code(path):
                self._add_support(path, None, 1.0)
        for test, shared, total in self._history.edited_together(path, least=1):
            if finder.is_runnable(test) and shared < _LEAST_SHARED:
                evidence.add(test, "one commit", (total + 2) ** -0.6, "")
            elif finder.is_runnable(test):
                reason = f"edited with {path} in {shared} of {plural(total, 'commit')}"
                evidence.add(test, "habit", ((shared - 0.6) / (total + 2)) ** 0.6, reason)
        for test in finder.in_folder(path.rpartition("/")[0]):
            if path.endswith(".go") and test.endswith(".go"):
                evidence.add(test, "package", 1.0, "in the same package")
            else:
                evidence.add(test, "beside", 1.0, "")

    def _add_clients(self, path: str) -> None:
        """A test that asks for a route which the file serves runs it, whichever part of it changed."""
        routes = self._wire.requests.table.routes if self._wire.may_concern(path) else []
        served = [route for route in routes if route.handler and route.handler[0] == path]
        asking = {
            it.site[0]: route for route in reversed(served) for it in self._wire.requests.clients(route)
        }
        tests = sorted(filter(self._finder.is_runnable, asking))
        for test in tests:
            self.evidence.add(test, "requests", len(tests) ** -0.25, f"asks for {asking[test].name}")

    def _add_calls(self, changed: list[tuple[str, Symbol]]) -> None:
        """Up through callers, until a test, a fixture or a base class of tests is met."""
        relations, evidence = self._relations, self.evidence
        layer = [(path, symbol, symbol.name) for path, symbol in changed]
        seen = {(path, symbol.name) for path, symbol in changed}
        for step in range(_MOST_CALLS):
            strength = _FARTHER**step / (len(layer) ** 0.5 if step else 1)
            above = []
            reached: dict[str, str] = {}
            for path, symbol, origin in layer:
                self._add_support(path, symbol, _FARTHER**step)
                callers = self._calls.callers(path, symbol, closely=False)
                self._wire.add_callers(callers, path, symbol)
                likely = [site for site in callers.possible if site in callers.via]
                for site in callers.resolved + likely:
                    holder = relations.enclosing(*site)
                    if self._finder.is_runnable(site[0]):
                        reached.setdefault(
                            site[0], f"reaches {origin} through {symbol.name}" if step else f"calls {origin}"
                        )
                    if holder is None:
                        self._add_support(site[0], None, _FARTHER**step)
                    elif (site[0], holder.name) not in seen and holder.kind in CALLABLE_KINDS:
                        seen.add((site[0], holder.name))
                        above.append((site[0], holder, origin))
                guessed = {place for place, _ in callers.possible if self._finder.is_runnable(place)}
                for test in sorted(guessed) if not step else ():
                    evidence.add(test, "may call", len(guessed) ** -0.5, f"may call {origin}")
            for test, reason in reached.items():
                evidence.add(test, "chain" if step else "calls change", strength, reason)
            above.sort(
                key=lambda entry: (self._finder.is_runnable(entry[0]), not relations.is_test(entry[0]))
            )
            layer = above[:_MOST_FOLLOWED]
            if not layer:
                break

    def _add_support(self, path: str, symbol: Symbol | None, strength: float) -> None:
        found = dict(self._support.tests_relying_on(path, symbol))
        for test, through in found.items():
            if "supported" not in self.evidence.strengths.get(test, ()):
                self.evidence.add(
                    test, "supported", strength / len(found) ** 0.25, f"reaches it through {through}"
                )

    def _add_words(self, files: list[FileChange]) -> None:
        """An end-to-end test imports nothing of the code, but speaks of the same options and messages."""
        relations, evidence = self._relations, self.evidence
        edited = (set(file.old_text.split("\n")) ^ set(file.new_text.split("\n")) for file in files)
        found = {token for lines in edited for token in tokens("\n".join(lines))}
        symbols = {symbol.short_name for file in files for symbol, _ in file.symbols}
        names = [token.decode() for token in sorted(found, key=lambda it: (-len(it), it))[:_MOST_NAMES]]
        shared: dict[str, float] = {}
        for key in sorted({key for name in names for key in keys.token_keys(name)}):
            for prefix, worth in (("", 1.0), (keys.NAMED, 2.0)):
                holders = relations.snapshot.files_under(prefix + key)
                for test in map(
                    relations.paths.__getitem__, holders if len(holders) <= _MOST_SHARERS else ()
                ):
                    if self._finder.is_runnable(test):
                        shared[test] = shared.get(test, 0.0) + worth / len(holders) ** 0.5
        best = max([*shared.values(), 1.0])
        for test, nearness in shared.items():
            evidence.add(test, "words", nearness / best, "")
        for name in sorted(filter(is_telling, names), key=lambda name: name not in symbols):
            if len(relations.mentioning(name)) <= _MOST_SHARERS:
                tests = lines_holding(relations, name, shared.__contains__)
                for test in tests:
                    evidence.add(
                        test,
                        "mentions",
                        (1.0 if name in symbols else 0.5) / len(tests) ** 0.5,
                        f"mentions {name}",
                    )


def _is_code(path: str) -> bool:
    return category_of(language_of(path)) == CODE or "." not in path.rpartition("/")[2]
