"""Routes that a change took away, by their path, method or prefix, and the clients that no other route serves."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.index.store import roles
from coldstart.languages.registry import CODE, category_of, language_of
from coldstart.languages.routes.declarations import ROUTES
from coldstart.languages.routes.patterns import shape
from coldstart.navigate.graph.relations import Site
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.loss import DOUBTFUL, ROUTE, ROUTE_NAME, SURE, TALK, Left, Loss
from coldstart.navigate.impact.losses.text_search import Hit, TextSearch, left_of
from coldstart.navigate.uses.occurrence import CALL
from coldstart.navigate.wire.links import Wire
from coldstart.repo.differences import ADDED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.navigate.wire.requests import Requests
    from coldstart.navigate.wire.table import Route

# What stands before a path that starts at the root: no path, or a host.
_AT_THE_ROOT = re.compile(r"(?:^|[^\w./@~<*-]|\$\w+|//[\w.:-]+)\Z")
# Django's and Laravel's. Code asks for such a route by a string, which may start with a namespace.
_NAMING = re.compile(r"""(?:,\s*name=|->name\()["']([\w.-]*\w)["']""")
_ROUTE_FILE = re.compile(r"\burlpatterns\b|django\.urls import .*path\b|\bRoute::")
_MAKES_NAMES = re.compile(r"(?i)\b(?:include|register|\w*resources?)\(")
_OPENED = re.compile(
    r"""(?:\b(reverse\w*|redirect|\w*url|\w*route)[( ]\s*)?["'](?:[\w.:-]*?([\w-]+)[.:])?\Z"""
)


def lost_routes(search: TextSearch, wire: Wire, files: list[FileChange]) -> tuple[list[Loss], set[Site]]:
    """Also the old lines that declared routes, whose strings need no other tracing."""
    relations = search.relations
    code = [
        it for it in files if category_of(language_of(it.path)) == CODE and (it.before or it.status == ADDED)
    ]
    before = {file.path: file.before for file in code}
    if not any(
        wire.may_concern(path) or (facts and ROUTES in facts.config) for path, facts in before.items()
    ):
        return [], set()
    from coldstart.navigate.wire.requests import Requests
    from coldstart.navigate.wire.table import Table

    then = Requests(
        relations, Table(relations, before, {file.path: file.old_text for file in code}), wire.requests.table
    )
    now = wire.requests
    kept, had = ({shape(route.name) for route in it.table.routes} for it in (now, then))
    gainers = {route.path for route in now.table.routes if shape(route.name) not in had}
    stretches = {
        "/" + "/".join(own[start:end])
        for own in now.table.segments
        for end in range(len(own) + 1)
        for start in range(end)
    }
    losses = []
    for route in then.table.routes:
        if shape(route.name) in kept or (relations.is_indexed(route.path) and relations.is_test(route.path)):
            continue
        levels = dict(_verdicts(then, now, route, had if route.path in gainers else set()))
        left = [Left(*site, level, CALL) for site, level in levels.items() if level is not None]
        stem = route.pattern.partition("{")[0].rpartition("/")[0] if "{" in route.pattern else route.pattern
        stem = stem.rstrip("/")
        if stem and stem not in stretches:
            stretches.add(stem)  # its lines are listed once
            left += [it for it in _spelling_out(search, stem) if it[:2] not in levels]
        word = "".join(route.fixed[-1:]) or route.pattern
        losses.append(Loss(route.name, word, route.path, route.start, ROUTE, left))
    return losses, then.table.declared


def lost_route_names(search: TextSearch, file: FileChange) -> Iterator[Loss]:
    if not _ROUTE_FILE.search(file.old_text) or roles.is_test(file.path):
        return
    kept = set(_NAMING.findall(file.new_text))
    spaces = {*file.path.split("/"), *re.findall(r"""["']([\w-]+)\.?["']""", file.old_text)}
    is_spaced = "app_name" in file.old_text or "namespace =" in file.old_text
    may_be_made = any(
        _MAKES_NAMES.search(it) for it in file.new_lines if it.strip() not in file.bare_old_lines
    )
    for naming in _NAMING.finditer(file.old_text):
        name = naming[1]
        if name in kept or search.was_moved(name, file):
            continue
        kept.add(name)
        quoted = [(it, opened) for it in search.hits(name) if (opened := _OPENED.search(it.before))]
        texts = {it.path: search.relations.texts[it.path] for it, _ in quoted}
        rivals = [
            f"{p} {t}" for p, t in texts.items() if _ROUTE_FILE.search(t) and name in _NAMING.findall(t)
        ]
        verdicts: list[tuple[Hit, int | None]] = []
        for hit, opened in quoted:
            asker, space = opened[1], opened[2] or ""
            is_asked = hit.after[:1] in ("'", '"') and (asker or hit.before.endswith(":"))
            if is_asked and (space in spaces if space else not is_spaced):
                is_served = any(re.search(rf"""["'/]{space}\.?["'/]""", it) or not space for it in rivals)
                verdicts.append((hit, None if is_served else TALK if hit.is_talk else SURE))
        line = file.old_text.count("\n", 0, naming.start(1)) + 1
        yield Loss(
            name, name, file.path, line, ROUTE_NAME, left_of(verdicts, DOUBTFUL if may_be_made else SURE)
        )


def _verdicts(
    then: Requests, now: Requests, route: Route, older: set[str]
) -> Iterator[tuple[Site, int | None]]:
    """For each client. If the route gave way to a new one, the ``older`` ones were not meant to take its place."""
    for client in then.clients(route):
        distance = then.routes_for(client.request)[1]
        served, further = now.routes_for(client.request)
        # `/orders/{id}` now gets what was meant for `/orders/export`.
        vaguer = [it for it in served if len(it.fixed) < len(route.fixed)]
        if further <= distance and len(vaguer) < len(served):
            yield client.site, None
        else:
            is_unserved = vaguer == served and all(shape(it.name) in older for it in served)
            yield client.site, SURE if client.request.is_sent and not distance and is_unserved else DOUBTFUL


def _spelling_out(search: TextSearch, stem: str) -> list[Left]:
    """What is no request may rest on a path too: a proxy's rule, a probe, a test of a link's start."""
    hits = (it for it in search.hits(stem) if _AT_THE_ROOT.search(it.before) and not it.is_in_a_longer_name)
    return left_of([(hit, TALK if hit.is_talk else DOUBTFUL) for hit in hits])
