"""Routes that a change took away, by their path, method or prefix, and the clients that no other route serves."""

from __future__ import annotations

from coldstart.languages.registry import CODE, category_of, language_of
from coldstart.languages.routes.declarations import ROUTES
from coldstart.languages.routes.patterns import shape
from coldstart.navigate.graph.relations import Relations, Site
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.loss import DOUBTFUL, ROUTE, SURE, Left, Loss
from coldstart.navigate.uses.occurrence import CALL
from coldstart.navigate.wire.links import Wire
from coldstart.repo.differences import ADDED


def lost_routes(relations: Relations, wire: Wire, files: list[FileChange]) -> tuple[list[Loss], set[Site]]:
    """Also the old lines that declared routes, whose strings need no other tracing."""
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
    kept = {shape(route.name) for route in wire.requests.table.routes}
    losses = []
    for route in then.table.routes:
        if shape(route.name) in kept or (relations.is_indexed(route.path) and relations.is_test(route.path)):
            continue
        left = []
        for client in then.clients(route):
            distance = then.routes_for(client.request)[1]
            served, further = wire.requests.routes_for(client.request)
            if (
                served
                and further <= distance
                and not all(_is_vaguer(it.pattern, route.pattern) for it in served)
            ):
                continue
            is_sure = client.request.is_sent and not distance and not served
            left.append(Left(*client.site, SURE if is_sure else DOUBTFUL, CALL))
        word = next((it for it in reversed(route.pattern.split("/")) if it and "{" not in it), route.pattern)
        losses.append(Loss(route.name, word, route.path, route.start, ROUTE, left))
    return losses, then.table.declared


def _is_vaguer(pattern: str, former: str) -> bool:
    """As ``/orders/{id}`` is, which now gets what was meant for ``/orders/export``."""
    return pattern.count("{") > former.count("{")
