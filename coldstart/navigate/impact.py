"""``impact``: what a change touches beyond itself, as values."""

from __future__ import annotations

from coldstart.index import keys
from coldstart.index.history import History
from coldstart.index.snapshot import Snapshot
from coldstart.languages.registry import CODE, category_of, language_of
from coldstart.link.records import family_of, possible_key
from coldstart.navigate.callers import POSSIBLE, RESOLVED, Callers, CallFinder
from coldstart.navigate.changes import ADDED, CHANGED, DELETED, NAMED, REMOVED, FileChange, changes
from coldstart.navigate.gs import claim_json, site_json
from coldstart.navigate.reaching_tests import Evidence, TestFinder
from coldstart.navigate.relations import Relations
from coldstart.notebook.serve import open_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.languages.facts import Symbol
    from coldstart.navigate.callers import Site
    from coldstart.notebook.freshness import Claim

_HABIT_SHARE = 0.3  # of a file's commits that another must share to count as usually edited along
_EDITED_TEST = 1000.0  # a test that is part of the change is nearer than any other
_MOST_TRACED = 60  # changed files whose tests are looked for


class Touched:
    """A symbol of the change, and its callers outside the change."""

    __slots__ = ("path", "symbol", "change", "callers")

    def __init__(self, path: str, symbol: Symbol, change: str, callers: Callers) -> None:
        self.path = path
        self.symbol = symbol
        self.change = change
        self.callers = callers


class Impact:
    def __init__(self, relations: Relations, base: str, files: list[FileChange]) -> None:
        self.relations = relations
        self.finder = CallFinder(relations)
        self.base = base
        self.files = files
        self.symbols: list[Touched] = []
        self.tests: list[tuple[str, str]] = []
        self.habits: list[tuple[str, str, int, int]] = []  # (unchanged file, changed file, shared, of)
        self.stale: list[Claim] = []


def assess(snapshot: Snapshot, paths: list[str], base: str) -> Impact:
    relations = Relations(snapshot)
    impact = Impact(relations, *changes(relations, paths, base))
    history = History(snapshot)
    inside = _lines_of_the_change(impact.files)
    for file in impact.files:
        for symbol, change in file.symbols:
            impact.symbols.append(
                Touched(file.path, symbol, change, _outside(impact, file, symbol, change, inside))
            )
    impact.tests = _tests(impact, history)
    impact.habits = _habits(impact.files, history)
    notebook = open_notebook(snapshot.root)
    claims = [claim for file in impact.files for claim in notebook.claims_on(file.path)] if notebook else []
    impact.stale = [claim for claim in claims if claim.is_stale]
    return impact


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
    if change == REMOVED:  # any call that is left is a fault, wherever it is
        return Callers([], _orphaned_calls(impact.relations, file, symbol), {})
    if change == ADDED:
        return Callers([], [], {})
    callers = impact.finder.callers(file.path, symbol)
    resolved, possible = (
        [site for site in sites if site[1] not in inside.get(site[0], ())]
        for sites in (callers.resolved, callers.possible)
    )
    return Callers(resolved, possible, callers.via)


def _orphaned_calls(relations: Relations, file: FileChange, symbol: Symbol) -> list[Site]:
    """Calls of a removed symbol's name that now lead nowhere, in files that could have meant it."""
    name, language = symbol.short_name, language_of(file.path)
    owner = symbol.name.rpartition(".")[0]
    owner_is_gone = any(other.name == owner and change == REMOVED for other, change in file.symbols)
    if owner_is_gone or category_of(language) != CODE:
        return []
    rows = relations.postings(keys.POSSIBLE + possible_key(language, name, bool(owner)))
    sites = {(relations.paths[caller], line) for caller, calls in rows for line in calls[::2]}
    for path in relations.mentioning(name):
        if family_of(language_of(path)) == family_of(language) and _could_mean(relations, path, file, symbol):
            sites.update((path, line) for line in _unresolved_lines(relations, path, name))
    return sorted(sites)


def _unresolved_lines(relations: Relations, path: str, name: str) -> set[int]:
    names = {name} | {entry.alias for entry in relations.facts(path).imports if entry.name == name}
    lines = {line for ref, line, _ in relations.written_calls(path) if ref.rpartition(".")[2] in names}
    for calls in relations.calls_from(path).values():
        for target, sites in calls.items():
            if target.rpartition(".")[2] == name:
                lines.difference_update(sites[::2])
    return lines


def _could_mean(relations: Relations, path: str, file: FileChange, symbol: Symbol) -> bool:
    folder, _, name = file.path.rpartition("/")
    if path.rpartition("/")[0] == folder or file.path in relations.imports(path):
        return True
    wanted = {symbol.name.partition(".")[0], name.partition(".")[0], folder.rpartition("/")[2]} - {""}
    imports = relations.facts(path).imports
    return any(not wanted.isdisjoint([e.name, *e.module.replace("/", ".").split(".")[-2:]]) for e in imports)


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
    for touched in impact.symbols:
        if touched.change == REMOVED:
            for test in {path for path, _ in touched.callers.possible if finder.is_runnable(path)}:
                finder.add_possible_call(evidence, test, touched.symbol.name)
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

    return {
        "base": impact.base,
        "files": [{"path": file.path, "status": file.status} for file in impact.files],
        "symbols": [
            {"path": t.path, "name": t.symbol.name, "kind": t.symbol.kind, "start": t.symbol.start,
             "end": t.symbol.end, "change": t.change, "callers": callers(t)}
            for t in impact.symbols
        ],
        "tests": [{"path": path, "reason": reason} for path, reason in impact.tests],
        "editedTogether": [{"path": p, "with": w, "commits": n, "of": of} for p, w, n, of in impact.habits],
        "staleNotes": [{"path": claim.path, **claim_json(claim)} for claim in impact.stale],
    }  # fmt: skip
