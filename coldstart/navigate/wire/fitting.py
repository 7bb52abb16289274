"""Which routes a request would reach."""

from __future__ import annotations

import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

from coldstart.index.store import roles
from coldstart.languages.routes import patterns
from coldstart.languages.routes.sending import VISIT
from coldstart.navigate.graph.relations import Site
from coldstart.navigate.wire.table import Route, Table
from coldstart.system.memo import Memo

_PROXIED = re.compile(r"(?i)api|v\d+|rest|backend|\{\}")  # what a base URL adds, or a proxy takes off
_MOST_PROXIED = 3  # segments
_AS_GET = (VISIT, "HEAD")


class Request(NamedTuple):
    site: Site
    segments: tuple[str, ...]
    is_rooted: bool  # its path is written from the root
    method: str  # "" if it is not known
    is_sent: bool = True  # by a call that is known to send one
    name: str = ""  # under which the path is kept instead, if it is
    has_base: bool = False  # it starts with something unknown, such as a base URL

    @property
    def text(self) -> str:
        return f"{self.method.replace(VISIT, 'GET')} /{'/'.join(self.segments)}".lstrip()

    def suits(self, route: Route) -> bool:
        methods = {"GET" if method in _AS_GET else method for method in (self.method, route.method)}
        return "" in methods or len(methods) == 1


class _Fit(NamedTuple):
    """The least is the best."""

    is_foreign: bool  # a test's own route comes before all others
    distance: int  # segments that had to be added or dropped
    vagueness: int
    route: Route


class Fitter:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._fits: Memo[tuple[str, ...], list[tuple[int, int, Route]]] = Memo(self._fitting)
        self._by_word: dict[str, list[int]] = {}
        counts = Counter(segment.lower() for own in table.segments for segment in own)
        for number, own in enumerate(table.segments):
            # A request must have every fixed segment that no proxy takes off, so the rarest will do.
            proxied = len(list(takewhile(_PROXIED.fullmatch, own[:_MOST_PROXIED])))
            needed = [segment.lower() for segment in own[proxied:] if "{" not in segment]
            for word in {min(needed, key=counts.__getitem__)} if needed else {it.lower() for it in own}:
                self._by_word.setdefault(word, []).append(number)

    def routes_for(self, request: Request) -> tuple[list[Route], int]:
        """Those that fit best, and at what distance. A route that a test declares serves only that file."""
        place, is_fetched = request.site[0], request.method not in ("", VISIT)
        fits = [
            _Fit(not is_own, distance + (route.is_page and is_fetched) * (_MOST_PROXIED + 1), -score, route)
            for distance, score, route in self._fits[request.segments]
            for is_own in [route.path == place and roles.is_test(place)]
            if request.suits(route) and (is_own or not place or not roles.is_test(route.path))
        ]
        best = min((fit[:3] for fit in fits), default=(False, 0, 0))
        return [fit.route for fit in fits if fit[:3] == best], best[1]

    def _fitting(self, segments: tuple[str, ...]) -> list[tuple[int, int, Route]]:
        """(distance, score, route). A route needs one of the request's segments, which may end in a format."""
        bare = (*segments[:-1], re.sub(r"\.(\w{2,4}|\{\})$", "", segments[-1])) if segments else ()
        numbers = {number for word in {*segments, *bare} for number in self._by_word.get(word.lower(), ())}
        found = (
            (_fit(self._table.segments[n], segments, bare), self._table.routes[n]) for n in sorted(numbers)
        )
        return [(*how, route) for how, route in found if how]


def _fit(route: list[str], request: tuple[str, ...], bare: tuple[str, ...]) -> tuple[int, int] | None:
    ways = [(0, route, request), (0, route, bare)]
    for count in range(1, _MOST_PROXIED + 1):
        ways += [(count, route[count:], bare)] if all(map(_PROXIED.fullmatch, route[:count])) else []
        ways += [(count, route, bare[count:])] if all(map(_PROXIED.fullmatch, bare[:count])) else []
    scores = ((distance, patterns.fit(ours, theirs)) for distance, ours, theirs in ways)
    return next(
        ((distance, score) for distance, score in scores if score and score > patterns.PARTLY_FIXED), None
    )
