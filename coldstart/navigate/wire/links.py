"""What the rest of ``navigate`` asks about routes and deferred work. Most symbols have neither, at no cost."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.languages.engine.facts import CALLABLE_KINDS
from coldstart.languages.routes.declarations import ROUTES
from coldstart.link.questions import filing_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Callers
    from coldstart.navigate.graph.linking import View
    from coldstart.navigate.graph.relations import Relations
    from coldstart.navigate.wire.requests import Requests
    from coldstart.navigate.wire.table import Route

_ROUTED_PATHS = ("pages/", "server/api/", "server/routes/", "/route.", "/page.", "/+")
_WORKERS = ("perform", "handle", "Handle", "HandleAsync", "Consume", "execute")
_WORKER_MARKS = ("task", "actor", "job", "Listener", "Handler")


class Wire:
    """Serves one query."""

    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        self._requests: Requests | None = None
        self._concerning: dict[str, bool] = {}
        self._view: View | None = None
        self.declaring = set(relations.snapshot.files_under(keys.FILED + filing_key(ROUTES, "")))

    @property
    def requests(self) -> Requests:
        if not self._requests:
            from coldstart.navigate.wire.requests import Requests
            from coldstart.navigate.wire.table import Table

            self._requests = Requests(self._relations, Table(self._relations))
        return self._requests

    def may_declare(self, path: str) -> bool:
        is_routed = any(mark in "/" + path for mark in _ROUTED_PATHS) and not path.endswith(
            (".java", ".py", ".md")
        )
        return is_routed or self._relations.ids.get(path) in self.declaring

    def may_concern(self, path: str) -> bool:
        """Whether it may declare routes, or hold a handler or a constant for a file that does."""
        relations = self._relations
        if path not in self._concerning:
            importers = relations.importers(path) if self.declaring and relations.is_indexed(path) else ()
            is_imported = any(relations.ids[it] in self.declaring for it in importers)
            self._concerning[path] = self.may_declare(path) or is_imported
        return self._concerning[path]

    def routes_in(self, path: str) -> list[Route]:
        return [it for it in self.requests.table.routes if it.path == path] if self.may_declare(path) else []

    def routes_to(self, path: str, symbol: Symbol) -> list[Route]:
        """Those that it handles or holds. A class that handles one does so by its method of that verb."""
        if not self.may_concern(path):
            return []
        owner, verb = (path, symbol.name.rpartition(".")[0]), symbol.short_name.upper()
        handled = self.requests.table.handled
        shared = handled.get(owner, []) if verb in ("GET", "POST", "PUT", "PATCH", "DELETE") else []
        return [
            *(it._replace(method=it.method or verb) for it in shared),
            *handled.get((path, symbol.name), ()),
        ]

    def add_callers(self, callers: Callers, path: str, symbol: Symbol) -> None:
        """The clients of its routes, and what queues it."""
        known, added = {*callers.resolved, *callers.possible}, False
        remote = [
            (client.site, client.is_certain, route.name)
            for route in self.routes_to(path, symbol)
            for client in self.requests.clients(route)
        ]
        for site, is_certain, reason in [*remote, *self._senders(path, symbol)]:
            if site not in known:
                known.add(site)
                (callers.resolved if is_certain else callers.possible).append(site)
                callers.via[site], added = reason, True
        if added:
            callers.resolved.sort()
            callers.possible.sort()

    def _senders(self, path: str, symbol: Symbol) -> list[tuple[tuple[str, int], bool, str]]:
        relations = self._relations
        if symbol.kind not in CALLABLE_KINDS or not relations.is_indexed(path):
            return []
        opening = relations.source(path)[symbol.start : min(symbol.start + 4, symbol.end)]
        marks = "".join([line.partition("(")[0] for line in opening if line.lstrip().startswith("@")])
        if symbol.short_name not in _WORKERS and not any(mark in marks for mark in _WORKER_MARKS):
            return []
        from coldstart.navigate.graph.linking import View
        from coldstart.navigate.wire.deferred import senders

        self._view = self._view or View(relations, {})
        return [(site, False, reason) for site, reason in senders(relations, self._view, path, symbol)]
