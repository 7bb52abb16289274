"""``gs`` on a URL's path: the routes that fit it, with their handlers and clients."""

from __future__ import annotations

from coldstart.languages.routes import patterns
from coldstart.languages.routes.declarations import VERBS
from coldstart.navigate import layout
from coldstart.navigate.graph.callers import Callers
from coldstart.navigate.gs import json_page
from coldstart.navigate.gs.name_page import code_lists, remainder
from coldstart.navigate.uses.accounts import Account
from coldstart.navigate.wire.fitting import Request
from coldstart.repo import unread
from coldstart.system.command import Answer
from coldstart.text.budget import fit, section
from coldstart.text.display import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.navigate.gs.name_page import Part
    from coldstart.navigate.gs.query import NameReport
    from coldstart.navigate.wire.table import Route

_WITH_CLIENTS = 12  # routes; more are only listed


def route_answer(report: NameReport, as_json: bool, most: int) -> Answer | None:
    """None if no route fits the path or lies below it. It may follow a method."""
    first, _, rest = report.asked.strip().partition(" ")
    method, written = (
        (first.upper(), rest.strip()) if first.upper() in (*VERBS, "ANY") else ("", report.asked.strip())
    )
    if "://" in written:
        written = "/" + written.partition("://")[2].partition("/")[2]
    asked = patterns.requested(patterns.spelled(written.partition("?")[0]))
    if not asked:
        return None
    routes, below = _routes(report, asked[0], "" if method == "ANY" else method)
    if not routes and not below:
        return None
    relations, accounts = report.relations, [_account(report, route, asked[0]) for route in routes]
    listed = {site for it in accounts for site in (*it.callers.resolved, *it.callers.possible)}
    listed.update((route.path, route.start) for route in (*routes, *below))
    left = Account()
    left.mentions = [site for site in report.accountant.of_text(written).mentions if site not in listed]
    if as_json:
        for account in accounts:
            account.mentions = left.mentions
        data = json_page.of_text(report, left) if not routes else {"unread": unread.as_json(report.unread)}
        data["symbols"] = [json_page.of_route(it, relations, own) for it, own in zip(routes, accounts)]
        return Answer("", data | {"routes": [json_page.of_route(route) for route in below]})
    parts: list[Part] = [] if routes else [f"No route fits {one_line(report.asked)} itself."]
    for route, account in zip(routes, accounts if most else accounts[:_WITH_CLIENTS]):
        word = "".join(route.fixed[-1:])
        via, plain = account.callers.via, patterns.shape(route.name).partition(" ")[2]
        account.callers.via = {site: why for site, why in via.items() if why.rpartition(" ")[2] != plain}
        lists = code_lists(relations, account, word, "  ") or ["  No client with a written path was found."]
        parts += [f"route {_heading(report, route)}", *lists]
    further = below if most else [*routes[_WITH_CLIENTS:], *below]
    parts += (
        [section(f"Routes below it ({len(further):,}):", [_heading(report, it) for it in further])]
        if further
        else []
    )
    parts += [*remainder(relations, left, written), *unread.caveat(report.unread)]
    return Answer("\n".join(fit(parts, most)))


def _routes(report: NameReport, segments: tuple[str, ...], method: str) -> tuple[list[Route], list[Route]]:
    """Those that fit, and the others whose paths start so."""
    requests = report.wire.requests
    routes = requests.routes_for(Request(("", 0), segments, True, method))[0]
    routes = [it for it in routes if not report.relations.is_test(it.path)] or routes
    below = [
        route
        for route, own in zip(requests.table.routes, requests.table.segments)
        if len(own) > len(segments) > 0
        and (not method or route.method in ("", method))
        and route not in routes
        and all(a.lower() == b.lower() or ("{" in a and "{" in b) for a, b in zip(own, segments))
    ]
    if below:  # a part of their path was meant, and not the route that takes whatever is left
        routes = [it for it in routes if not it.pattern.endswith("...}") or len(it.fixed) >= len(segments)]
    return routes, sorted(below, key=lambda it: (report.relations.is_test(it.path), it.pattern))


def _account(report: NameReport, route: Route, asked: tuple[str, ...]) -> Account:
    clients = [
        it for it in report.wire.requests.clients(route) if not report.admits or report.admits(it.site[0])
    ]
    # Most of its clients ask for other things.
    if route.pattern.endswith("...}") and len(asked) > len(route.fixed):
        clients = [
            it for it in clients if patterns.fit(it.request.segments, asked) is not None or asked[-1] == "{}"
        ]
    resolved, possible = ([it.site for it in clients if it.is_certain == sure] for sure in (True, False))
    return Account(Callers(resolved, possible, {it.site: it.reason for it in clients}))


def _heading(report: NameReport, route: Route) -> str:
    path, name = route.handler or ("", "")
    handlers = report.relations.named(path, name)[:1] if name else []
    place = f"{route.path}:{route.start}"
    if handlers and path == route.path and handlers[0].start <= route.start <= handlers[0].end:
        return one_line(f"{route.name} -> {name} {path}:{layout.span(handlers[0])}")
    handled = "".join(f" -> {name} {path}:{layout.span(symbol)}" for symbol in handlers)
    return one_line(f"{route.name} {place}{handled}")
