"""``impact``: what a change touches beyond itself, as values."""

from __future__ import annotations

from coldstart.index.store.history import History
from coldstart.index.store.snapshot import Snapshot
from coldstart.navigate.graph.callers import POSSIBLE, RESOLVED, Callers, CallFinder
from coldstart.navigate.graph.reaching_tests import IMPORTS, Evidence, TestFinder
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.graph.unlinked_calls import calls_of_former
from coldstart.navigate.gs.query import claim_json, site_json
from coldstart.navigate.impact.changes import CHANGED, NAMED, REMOVED, FileChange, changes
from coldstart.notebook.read.notebook import open_notebook
from coldstart.repo.differences import ADDED, DELETED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Site
    from coldstart.navigate.impact.broken_imports import BrokenImport
    from coldstart.navigate.impact.lost_names import LostNames
    from coldstart.notebook.freshness.claims import Claim

_HABIT_SHARE = 0.3  # of a file's commits that another must share to count as usually edited along
_EDITED_TEST = 1000.0  # a test that is part of the change is nearer than any other
_MOST_TRACED = 60  # changed files whose tests are looked for


class Touched:
    """A symbol of the change, and its callers outside the change."""

    __slots__ = ("path", "symbol", "change", "callers", "uses", "mentions")

    def __init__(self, path: str, symbol: Symbol, change: str, callers: Callers) -> None:
        self.path = path
        self.symbol = symbol
        self.change = change
        self.callers = callers
        # Of a removed symbol: lines that use it without a call, and one for each other file near it with the word.
        self.uses: list[Site] = []
        self.mentions: list[Site] = []


class Impact:
    def __init__(self, relations: Relations, base: str, files: list[FileChange]) -> None:
        self.relations = relations
        self.finder = CallFinder(relations)
        self.base = base
        self.files = files
        self.symbols: list[Touched] = []
        self.broken_imports: list[BrokenImport] = []
        self.tests: list[tuple[str, str]] = []
        self.habits: list[tuple[str, str, int, int]] = []  # (unchanged file, changed file, shared, of)
        self.stale: list[Claim] = []


def assess(snapshot: Snapshot, paths: list[str], base: str) -> Impact:
    relations = Relations(snapshot)
    impact = Impact(relations, *changes(relations, paths, base))
    history = History(snapshot)
    inside = _lines_of_the_change(impact.files)
    lost = _trace_losses(impact)
    for file in impact.files:
        outermost = set(file.outermost_removed())
        for symbol, change in file.symbols:
            if lost and symbol in outermost:
                impact.symbols.append(_removed(impact, lost, file.path, symbol))
            else:
                impact.symbols.append(
                    Touched(file.path, symbol, change, _outside(impact, file, symbol, change, inside))
                )
        for symbol in file.moved:
            if lost and (uses := lost.uses.get((file.path, symbol.name))):
                impact.symbols.append(Touched(file.path, symbol, REMOVED, Callers([], [], {})))
                impact.symbols[-1].uses = uses
    impact.tests = _tests(impact, history)
    impact.habits = _habits(impact.files, history)
    notebook = open_notebook(snapshot.root)
    claims = [claim for file in impact.files for claim in notebook.claims_on(file.path)] if notebook else []
    impact.stale = [claim for claim in claims if claim.is_stale]
    return impact


def _trace_losses(impact: Impact) -> LostNames | None:
    """Sets the broken imports. The linker is loaded only for a change that took something away."""
    former = {file.path: file.former for file in impact.files if file.former}
    if not former:
        return None
    from coldstart.navigate.impact.broken_imports import broken_imports
    from coldstart.navigate.impact.lost_names import LostNames
    from coldstart.navigate.impact.prior_links import Comparison

    comparison = Comparison(impact.relations, former)
    impact.broken_imports = broken_imports(comparison, impact.files)
    return LostNames(comparison, impact.files, impact.broken_imports)


def _removed(impact: Impact, lost: LostNames, path: str, symbol: Symbol) -> Touched:
    """Any call that is left is a fault, even inside the change."""
    calls = calls_of_former(impact.relations, path, symbol)
    calls = [site for site in calls if not lost.is_of_a_library(site, symbol.short_name)]
    touched = Touched(path, symbol, REMOVED, Callers([], calls, {}))
    touched.uses = sorted(set(lost.uses.get((path, symbol.name), ())).difference(calls))
    listed = {place for place, _ in calls + touched.uses}
    listed.update(found.path for found in impact.broken_imports if found.entry.name == symbol.short_name)
    touched.mentions = [site for site in lost.mentions.get((path, symbol.name), ()) if site[0] not in listed]
    return touched


def _lines_of_the_change(files: list[FileChange]) -> dict[str, set[int]]:
    """Path -> the lines of functions that were themselves edited. Their authors have seen those calls."""
    return {
        file.path: {
            line
            for symbol, change in file.symbols
            if change == NAMED or (change != REMOVED and symbol.kind in ("function", "method", "constructor"))
            for line in range(symbol.start, symbol.end + 1)
        }
        for file in files
    }


def _outside(
    impact: Impact, file: FileChange, symbol: Symbol, change: str, inside: dict[str, set[int]]
) -> Callers:
    relations = impact.relations
    if change in (ADDED, REMOVED):
        return Callers([], [], {})
    callers = impact.finder.callers(file.path, symbol)
    resolved, possible = (
        [site for site in sites if site[1] not in inside.get(site[0], ())]
        for sites in (callers.resolved, callers.possible)
    )
    # Calls that fitted its old parameters are no longer linked to it, and are the ones to mend.
    formers = [former for former in file.former_signatures if former.name == symbol.name]
    unmended = {site for former in formers for site in calls_of_former(relations, file.path, former)}
    return Callers(resolved, sorted(unmended.union(possible).difference(resolved)), callers.via)


def _tests(impact: Impact, history: History) -> list[tuple[str, str]]:
    relations, evidence = impact.relations, Evidence()
    finder = TestFinder(relations)
    for file in impact.files[:_MOST_TRACED]:
        if file.status != DELETED and finder.is_runnable(file.path):
            evidence.add(file.path, _EDITED_TEST, "part of the change")
        edited = {symbol.name for symbol, change in file.symbols if change in (CHANGED, ADDED, NAMED)}
        finder.add_direct(evidence, file.path, edited)
        finder.add_habits(evidence, file.path, history)
        if file.status != DELETED:
            finder.add_indirect(evidence, file.path)
    names = {touched.symbol.short_name for touched in impact.symbols}
    finder.add_shared_names(evidence, {token for file in impact.files for token in file.tokens}, names)
    for touched in impact.symbols:
        tests = {path for path, _ in touched.callers.possible if finder.is_runnable(path)}
        for test in sorted(tests):
            finder.add_possible_call(evidence, test, touched.symbol.name, len(tests))
    for test, name in {found.path: found.name for found in impact.broken_imports}.items():
        if finder.is_runnable(test):
            evidence.add(
                test, IMPORTS, f"imports {name}, which is gone" if name else "imports a file that is gone"
            )
    return evidence.ranked()


def _habits(files: list[FileChange], history: History) -> list[tuple[str, str, int, int]]:
    edited = {file.path for file in files}
    found = [
        (other, file.path, shared, total)
        for file in files[:_MOST_TRACED]
        for other, shared, total in history.edited_together(file.path)
        if other not in edited and shared >= _HABIT_SHARE * total
    ]
    strongest: dict[str, tuple[str, str, int, int]] = {}
    for habit in sorted(found, key=lambda habit: (-habit[2] / (habit[3] + 2), habit)):
        strongest.setdefault(habit[0], habit)
    return list(strongest.values())


def as_json(impact: Impact) -> dict[str, Any]:
    def callers(touched: Touched) -> list[dict[str, Any]]:
        by_certainty = ((RESOLVED, touched.callers.resolved), (POSSIBLE, touched.callers.possible))
        return [
            site_json(impact.finder, site, certainty) for certainty, sites in by_certainty for site in sites
        ]

    def places(sites: list[Site]) -> list[dict[str, Any]]:
        return [{"path": path, "line": line} for path, line in sites]

    def file_json(file: FileChange) -> dict[str, Any]:
        renames = {"renamedFrom": file.renamed_from, "renamedTo": file.renamed_to}
        return {"path": file.path, "status": file.status} | {key: to for key, to in renames.items() if to}

    broken = sorted({(found.path, found.entry.line, found.of, found.name) for found in impact.broken_imports})
    return {
        "base": impact.base,
        "files": [file_json(file) for file in impact.files],
        "symbols": [
            {"path": t.path, "name": t.symbol.name, "kind": t.symbol.kind, "start": t.symbol.start,
             "end": t.symbol.end, "change": t.change, "callers": callers(t),
             "uses": places(t.uses), "mentions": places(t.mentions)}
            for t in impact.symbols
        ],
        "brokenImports": [
            {"path": path, "line": line, "of": of} | ({"name": name} if name else {})
            for path, line, of, name in broken
        ],
        "tests": [{"path": path, "reason": reason} for path, reason in impact.tests],
        "editedTogether": [{"path": p, "with": w, "commits": n, "of": of} for p, w, n, of in impact.habits],
        "staleNotes": [{"path": claim.path, **claim_json(claim)} for claim in impact.stale],
    }  # fmt: skip
