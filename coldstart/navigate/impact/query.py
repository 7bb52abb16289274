"""``impact``: what a change touches beyond itself, as values."""

from __future__ import annotations

from typing import NamedTuple

from coldstart.index.store.history import History
from coldstart.index.store.snapshot import Snapshot
from coldstart.languages.engine.facts import CALLABLE_KINDS, Symbol
from coldstart.navigate.graph.callers import Callers
from coldstart.navigate.graph.relations import Site
from coldstart.navigate.graph.unlinked_calls import calls_of_former
from coldstart.navigate.impact.file_change import CHANGED, FUNCTION_KINDS, NAMED, REMOVED, FileChange
from coldstart.navigate.impact.losses.breakage import Breakage
from coldstart.navigate.impact.testing.choice import TestChooser
from coldstart.navigate.uses.accounts import Account, is_data
from coldstart.notebook.freshness.claims import Claim
from coldstart.notebook.read.opening import open_notebook

_HABIT_SHARE = 0.3  # of a file's commits that another must share to count as usually edited along


class Touched(NamedTuple):
    """A symbol of the change, and what calls or uses it outside the change."""

    path: str
    symbol: Symbol
    change: str
    account: Account


class Habit(NamedTuple):
    path: str  # which is unchanged
    changed: str
    shared: int  # commits
    total: int


class Impact(Breakage):
    def __init__(self, snapshot: Snapshot, paths: list[str], base: str) -> None:
        super().__init__(snapshot, paths, base)
        files, history = self.change.files, History(snapshot)
        inside = _lines_of_the_change(files)
        self._formers: dict[int, list[Symbol]] = {}  # by the id of each one whose parameters have changed
        for old, new in (pair for file in files for pair in file.edited):
            if (old.min_args, old.max_args) != (new.min_args, new.max_args):
                self._formers.setdefault(id(new), []).append(old)
        self.symbols = [
            Touched(file.path, symbol, change, self._outside(file, symbol, change, inside))
            for file in files
            for symbol, change in file.symbols
        ]
        chooser = TestChooser(self.relations, self.finder, self.wire, history)
        chooser.add_change(files)
        for path, text in {path: text for text, _, (path, _) in self.left_behind()}.items():
            chooser.add_broken(path, f"needs {text}, which is gone")
        self.evidence = chooser.evidence
        self.tests = chooser.evidence.ranked()
        self.habits = _habits(files, history)
        notebook = open_notebook(snapshot.root)
        claims = (
            [claim for file in files for claim in notebook.claims_resting_on(file.path)] if notebook else []
        )
        self.stale: list[Claim] = list({(c.id, c.name, c.path): c for c in claims if c.is_stale}.values())

    def _outside(self, file: FileChange, symbol: Symbol, change: str, inside: dict[str, set[int]]) -> Account:
        relations, path = self.relations, file.path
        if change not in (CHANGED, NAMED) or is_data(path):
            return Account()
        # What is only read has no callers to show for it. A file that is only named has too many such names.
        if (change == CHANGED and symbol.kind not in CALLABLE_KINDS) or not relations.is_indexed(path):
            whole = self.accountant.of_symbol(path, symbol)
        else:
            whole = Account(self.finder.callers(path, symbol))
            self.wire.add_callers(whole.callers, path, symbol)

        def outside(sites: list[Site]) -> list[Site]:
            return [site for site in sites if site[1] not in inside.get(site[0], ())]

        # Calls that fitted its old parameters are no longer linked to it, and are the ones to mend.
        formers = self._formers.get(id(symbol), ())
        unmended = {site for former in formers for site in calls_of_former(relations, path, former)}
        resolved = outside(whole.callers.resolved)
        possible = sorted(unmended.union(outside(whole.callers.possible)).difference(resolved))
        account = Account(Callers(resolved, possible, whole.callers.via))
        account.uses = {site: whole.uses[site] for site in outside(list(whole.uses))}
        return account


def _lines_of_the_change(files: list[FileChange]) -> dict[str, set[int]]:
    """Path -> the lines of functions that were themselves edited. Their authors have seen those calls."""
    return {
        file.path: {
            line
            for symbol, change in file.symbols
            if change == NAMED or (change != REMOVED and symbol.kind in FUNCTION_KINDS)
            for line in range(symbol.start, symbol.end + 1)
        }
        for file in files
    }


def _habits(files: list[FileChange], history: History) -> list[Habit]:
    edited = {file.path for file in files}
    found = [
        Habit(other, file.path, shared, total)
        for file in files
        for other, shared, total in history.edited_together(file.path)
        if other not in edited and shared >= _HABIT_SHARE * total
    ]
    strongest: dict[str, Habit] = {}
    for habit in sorted(found, key=lambda habit: (-habit.shared / (habit.total + 2), habit)):
        strongest.setdefault(habit.path, habit)
    return list(strongest.values())
