"""``gs`` on a file: everything that is known of it, as values."""

from __future__ import annotations

from coldstart.index.store.history import History
from coldstart.navigate.graph.callers import POSSIBLE, RESOLVED, Callers, CallFinder
from coldstart.navigate.graph.reaching_tests import TestFinder
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.graph.shared_names import related
from coldstart.notebook.read.notebook import open_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Definition, Site
    from coldstart.notebook.freshness.claims import Claim


# Possible callers are followed when they are this few, and never twice on one path.
_MOST_GUESSES = 6


class FileReport:
    """Each part is worked out when it is asked for, since a view needs only some."""

    def __init__(self, relations: Relations, path: str) -> None:
        self.relations = relations
        self.finder = CallFinder(relations)
        self.path = path
        self.language = relations.language(path)
        self.lines = relations.snapshot.catalog.lines[relations.ids[path]]
        self.problem = relations.snapshot.catalog.partial().get(path, "")
        self.symbols = relations.symbols(path)
        self.imports = relations.imports(path)
        self.importers = relations.importers(path)

    def callers(self, symbol: Symbol) -> Callers:
        return self.finder.callers(self.path, symbol)

    def tests(self) -> list[tuple[str, str]]:
        return TestFinder(self.relations).of_file(self.path)

    def edited_together(self) -> list[tuple[str, int, int]]:
        return History(self.relations.snapshot).edited_together(self.path)

    def related(self) -> list[tuple[str, list[str]]]:
        return related(self.relations, self.path, {*self.imports, *self.importers})

    def claims(self) -> list[Claim]:
        notebook = open_notebook(self.relations.snapshot.root)
        return notebook.claims_on(self.path) if notebook else []

    def caller_tree(self, symbol: Symbol, depth: int) -> list[Branch]:
        """The callers, their callers and so on. Each symbol is followed once, at its nearest."""
        top = Branch((self.path, 0), symbol)
        layer, seen = [top], {(self.path, symbol.name, symbol.start)}
        for _ in range(depth):
            layer = [child for branch in layer for child in self._grow(branch, seen)]
            if not layer:
                break
        return top.callers

    def _grow(self, branch: Branch, seen: set[tuple[str, str, int]]) -> list[Branch]:
        if branch.symbol is None:
            return []
        callers = self.finder.callers(branch.site[0], branch.symbol)
        guesses = callers.possible if len(callers.possible) <= _MOST_GUESSES and branch.is_certain else []
        branch.possible = len(callers.possible) - len(guesses)
        unseen, here = [], set()
        for site in sorted(callers.resolved, key=lambda site: self.relations.is_test(site[0])) + guesses:
            child = Branch(site, self.finder.caller_at(site))
            key = (site[0], child.symbol.name, child.symbol.start) if child.symbol else (site[0], "", 0)
            if key not in here:
                here.add(key)
                branch.callers.append(child)
                child.certainty = POSSIBLE if site in guesses else RESOLVED
                child.is_certain = branch.is_certain and child.certainty == RESOLVED
                child.is_repeat = key in seen
                unseen += [child] * (key not in seen)
                seen.add(key)
        return unseen


class Branch:
    """A call site, the symbol that holds it, and that symbol's own callers."""

    __slots__ = ("site", "symbol", "callers", "possible", "certainty", "is_certain", "is_repeat")

    def __init__(self, site: Site, symbol: Symbol | None) -> None:
        self.site = site
        self.symbol = symbol
        self.callers: list[Branch] = []
        self.possible = 0  # callers that were not followed, as they are not certain
        self.certainty = RESOLVED  # of this one call
        self.is_certain = True  # of all the calls on the way to it
        self.is_repeat = False


def as_json(report: FileReport, symbols: list[Symbol], in_full: bool, depth: int) -> dict[str, Any]:
    """``in_full`` adds what ``--symbol`` shows."""
    reasons = {**report.importers, **report.imports}
    return {
        "path": report.path,
        "language": report.language,
        "lines": report.lines,
        "symbols": [_symbol_json(report, symbol, in_full, depth) for symbol in symbols],
        "imports": list(report.imports),
        "importers": list(report.importers),
        "reasons": {path: reason for path, reason in sorted(reasons.items()) if reason},
        "tests": [test for test, _ in report.tests()],
        "editedTogether": [{"path": p, "commits": n, "of": of} for p, n, of in report.edited_together()],
        "related": [{"path": path, "shared": names} for path, names in report.related()],
        "notes": [claim_json(claim) for claim in report.claims()],
    }


def claim_json(claim: Claim) -> dict[str, Any]:
    return {"id": claim.id, "type": claim.type, "title": claim.title, "symbols": claim.symbols,
            "text": claim.text, "state": claim.state, "freshness": claim.label}  # fmt: skip


def site_json(finder: CallFinder, site: Site, certainty: str) -> dict[str, Any]:
    caller = finder.caller_at(site)
    return {"path": site[0], "line": site[1], "symbol": caller.name if caller else "", "certainty": certainty}


def _symbol_json(report: FileReport, symbol: Symbol, in_full: bool, depth: int) -> dict[str, Any]:
    finder, callers = report.finder, report.callers(symbol)
    sites = [site_json(finder, site, RESOLVED) for site in callers.resolved]
    for site in callers.possible:
        sites.append(
            site_json(finder, site, POSSIBLE) | ({"via": callers.via[site]} if site in callers.via else {})
        )
    entry = {"name": symbol.name, "kind": symbol.kind, "start": symbol.start, "end": symbol.end,
             "exported": symbol.exported, "bases": symbol.bases, "callers": sites}  # fmt: skip
    if in_full:
        entry["body"] = "\n".join(report.relations.source(report.path)[symbol.start : symbol.end + 1])
        entry["callees"] = _definitions_json(finder.callees(report.path, symbol))
        entry["overrides"] = _definitions_json(finder.overridden(report.path, symbol))
        entry["overriddenBy"] = _definitions_json(finder.overriding(report.path, symbol))
    if depth > 1:
        entry["callerTree"] = _tree_json(finder, report.caller_tree(symbol, depth))
    return entry


def _definitions_json(definitions: list[Definition]) -> list[dict[str, Any]]:
    return [{"path": path, "symbol": s.name, "start": s.start, "end": s.end} for path, s in definitions]


def _tree_json(finder: CallFinder, branches: list[Branch]) -> list[dict[str, Any]]:
    return [
        site_json(finder, b.site, b.certainty) | {"callers": _tree_json(finder, b.callers)} for b in branches
    ]
