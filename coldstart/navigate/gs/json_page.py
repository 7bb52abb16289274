"""The JSON of ``gs`` on a file, a symbol or a text."""

from __future__ import annotations

from coldstart.navigate.graph.callers import POSSIBLE, RESOLVED
from coldstart.repo import unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Callers, Definition
    from coldstart.navigate.graph.relations import Relations, Site
    from coldstart.navigate.gs.query import Branch, FileReport, NameReport
    from coldstart.navigate.uses.accounts import Account
    from coldstart.navigate.wire.table import Route
    from coldstart.notebook.freshness.claims import Claim

    Json = dict[str, Any]


def of_file(report: FileReport, symbols: list[Symbol], in_full: bool, depth: int) -> Json:
    """``in_full`` adds what ``--symbol`` shows."""
    reasons = {**report.importers, **report.imports}
    return {
        "path": report.path,
        "language": report.language,
        "lines": report.lines,
        "symbols": [of_symbol(report, symbol, in_full, depth) for symbol in symbols],
        "imports": list(report.imports),
        "importers": list(report.importers),
        "reasons": {path: reason for path, reason in sorted(reasons.items()) if reason},
        "routes": [of_route(route) for route in report.names.wire.routes_in(report.path)],
        "tests": [test for test, _ in report.tests()],
        "editedTogether": [{"path": p, "commits": n, "of": of} for p, n, of in report.edited_together()],
        "related": [{"path": path, "shared": names} for path, names in report.related()],
        "notes": [of_claim(claim) for claim in report.claims()],
        "unread": unread.as_json(report.names.unread),
    }


def of_text(report: NameReport, account: Account) -> Json:
    found = {"symbols": [], **_of_account(report.relations, account), **_of_styles(report, report.asked, [])}
    return found | {"unread": unread.as_json(report.unread)}


def of_symbol(report: FileReport, symbol: Symbol, in_full: bool, depth: int) -> Json:
    relations, finder, path = report.relations, report.finder, report.path
    entry: Json = {"name": symbol.name, "kind": symbol.kind, "start": symbol.start, "end": symbol.end,
                   "exported": symbol.exported, "bases": symbol.bases}  # fmt: skip
    if in_full:
        entry |= {"path": path, **_of_account(relations, report.names.accountant.of_symbol(path, symbol))}
        entry |= _of_styles(report.names, symbol.short_name.lstrip("@#"), [path])
        entry["body"] = "\n".join(relations.source(path)[symbol.start : symbol.end + 1])
        entry["routes"] = [route.name for route in report.names.wire.routes_to(path, symbol)]
        entry["callees"] = _of_definitions(finder.callees(path, symbol))
        entry["overrides"] = _of_definitions(finder.overridden(path, symbol))
        entry["overriddenBy"] = _of_definitions(finder.overriding(path, symbol))
    else:
        entry["callers"] = of_callers(relations, report.callers(symbol))
    if depth > 1:
        entry["callerTree"] = _of_tree(relations, report.caller_tree(symbol, depth))
    return entry


def of_route(route: Route, relations: Relations | None = None, account: Account | None = None) -> Json:
    handler = {"path": route.handler[0], "symbol": route.handler[1]} if route.handler else None
    entry = {"name": route.name, "kind": "route", "path": route.path, "start": route.start, "end": route.end,
             "handler": handler}  # fmt: skip
    return entry | (_of_account(relations, account) if relations and account is not None else {})


def of_claim(claim: Claim) -> Json:
    return {"id": claim.id, "type": claim.type, "title": claim.title, "symbols": claim.symbols,
            "text": claim.text, "state": claim.state, "freshness": claim.label}  # fmt: skip


def of_callers(relations: Relations, callers: Callers) -> list[Json]:
    return [
        of_site(relations, site, certainty) | ({"via": callers.via[site]} if site in callers.via else {})
        for certainty, sites in ((RESOLVED, callers.resolved), (POSSIBLE, callers.possible))
        for site in sites
    ]


def of_site(relations: Relations, site: Site, certainty: str) -> Json:
    holder = relations.enclosing(*site)
    return {"path": site[0], "line": site[1], "symbol": holder.name if holder else "", "certainty": certainty}


def of_places(sites: list[Site]) -> list[Json]:
    return [{"path": path, "line": line} for path, line in sites]


def _of_account(relations: Relations, account: Account) -> Json:
    return {
        "callers": of_callers(relations, account.callers),
        "uses": [
            of_site(relations, site, sure) | {"access": access}
            for site, (sure, access) in account.uses.items()
        ],
        "mentions": of_places(account.mentions),
        "others": of_places(account.others),
    }


def _of_styles(report: NameReport, word: str, homes: list[str]) -> Json:
    found = report.other_styles(word, homes)
    return {"otherStyles": [{"name": name, **it} for name in sorted(found) for it in of_places(found[name])]}


def _of_definitions(definitions: list[Definition]) -> list[Json]:
    return [{"path": path, "symbol": s.name, "start": s.start, "end": s.end} for path, s in definitions]


def _of_tree(relations: Relations, branches: list[Branch]) -> list[Json]:
    return [
        of_site(relations, b.site, b.certainty) | {"callers": _of_tree(relations, b.callers)}
        for b in branches
    ]
