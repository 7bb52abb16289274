"""The lines that ask for a route: a path in a literal, a template or a constant, in any language.

The postings give the files that have one of the route's words. A path that is kept under a name is followed to
the lines that use the name.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from coldstart.index.store import keys, roles
from coldstart.languages.engine.facts import CALLABLE_KINDS
from coldstart.languages.registry import CODE, category_of, language_of
from coldstart.languages.routes import expressions, patterns, sending
from coldstart.navigate.graph.holders import numbers_of, offsets_of
from coldstart.navigate.graph.relations import Relations, Site
from coldstart.navigate.wire.fitting import Fitter, Request
from coldstart.navigate.wire.table import Route, Table
from coldstart.system.memo import Memo

_LONGEST_LINE, _AROUND, _MOST_STEPS = 1000, 6, 4  # characters; lines read before and after; names followed
_COMMENTS = ("//", "/*", "* ", "# ", "<!--", "@", "import ", "from ", '"""')
_RETURNED = re.compile(r"\breturn\s*\(?\s*\Z")


class Client(NamedTuple):
    site: Site
    is_certain: bool
    reason: str
    request: Request


class Requests:
    def __init__(self, relations: Relations, table: Table, current: Table | None = None) -> None:
        """``current`` is the table of the files as they are, if ``table`` is of another time."""
        self._relations = relations
        self.table = table
        self._current = current or table
        self._read: dict[tuple[str, int, int], Request | None] = {}
        self._with_word: Memo[str, dict[Route, list[tuple[Request, int, int]]]] = Memo(self._by_route)
        self._users: dict[Site, list[Request]] = {}
        self.routes_for = Fitter(table).routes_for

    def clients(self, route: Route) -> list[Client]:
        found: dict[Site, Client] = {}
        for request, rivals, distance in (
            self._with_word[route.fixed[-1]].get(route, ()) if route.fixed else ()
        ):
            if self._is_meant(request, route, distance):
                is_certain = request.is_sent and request.is_rooted and not distance and not rivals
                reason = f"the path of {request.name}" if request.name else request.text
                is_certain = is_certain and bool(request.method or not route.method)
                is_certain = is_certain and patterns.UNKNOWN not in route.pattern
                found.setdefault(request.site, Client(request.site, is_certain, reason, request))
        return [found[site] for site in sorted(found)]

    def _is_meant(self, request: Request, route: Route, distance: int) -> bool:
        """The less is known of a request, the more its very shape must be the route's."""
        users = [
            it for it in self._users.get(request.site, ()) if it.is_sent and it.segments == request.segments
        ]
        if users and request.name:
            return any(user.suits(route) for user in users)
        pairs = zip(reversed(patterns.segments(route.pattern)), reversed(request.segments))
        is_alike = all(("{" in ours) == ("{" in theirs) for ours, theirs in pairs)
        if request.is_sent:
            return is_alike or not request.has_base
        return is_alike and (request.has_base or (request.is_rooted and not distance))

    def _by_route(self, segment: str) -> dict[Route, list[tuple[Request, int, int]]]:
        """The requests that have it, each with how many other routes it fits as well, and at what distance."""
        found: dict[Route, list[tuple[Request, int, int]]] = {}
        for request in self._having(segment):
            routes, distance = self.routes_for(request)
            for route in routes:
                found.setdefault(route, []).append((request, len(routes) - 1, distance))
        return found

    def _having(self, segment: str) -> list[Request]:
        relations = self._relations
        found: list[Request] = []
        wanted = [key for word in re.findall(r"\w+", segment) for key in keys.certain_keys(word)][:3]
        holders = [set(relations.snapshot.files_under(key)) for key in wanted]
        # A pattern that starts with a set of characters is searched for several times as quickly.
        word = re.escape(segment)
        marks = re.compile(rf"[/\"'`](?i:(?<=/){word}(?![\w-])|(?<!/){word}/)")
        for path in sorted(relations.paths[file] for file in (set.intersection(*holders) if holders else ())):
            role, is_code = relations.role(path), category_of(language_of(path)) == CODE
            if role == roles.MARKUP or (is_code and role != roles.BORROWED):
                text, line, done = relations.texts[path], 1, 0
                for mark in marks.finditer(text):
                    start = mark.start() + (mark[0][0] != "/")
                    line, done = line + text.count("\n", done, start), start
                    found += self._from(
                        path, line, done - text.rfind("\n", max(done - _LONGEST_LINE, 0), done) - 1, 0
                    )
        return found

    def _from(self, path: str, number: int, column: int, steps: int) -> Iterator[Request]:
        """The request at this place, and if its path is kept under a name, those that use the name."""
        line = self._relations.line(path, number)
        is_code = len(line) < _LONGEST_LINE and not line.lstrip().startswith(_COMMENTS)
        start = (
            expressions.start_of(line, column)
            if is_code and (path, number) not in self._current.declared
            else None
        )
        if start is not None and (path, number, start) not in self._read:
            self._read[path, number, start] = self._request(path, number, start)
        request = None if start is None else self._read[path, number, start]
        if request and request.name and request.site not in self._users and steps < _MOST_STEPS:
            self._users[request.site] = []
            self._users[request.site] = [
                user
                for place in self._naming(request)
                for user in self._from(*place, steps + 1)
                if user != request
            ]
        if request:
            yield request
            yield from self._users.get(request.site, ()) if request.name else ()

    def _naming(self, request: Request) -> Iterator[tuple[str, int, int]]:
        relations, (home, at), name = self._relations, request.site, request.name
        around = relations.enclosing(home, at)
        is_symbol = any(it.start <= at <= it.end for it in relations.short_named(home, name))
        last = around.end if around and around.kind in CALLABLE_KINDS and not is_symbol else at + 60
        others = sorted(set(relations.importers(home)) & set(relations.mentioning(name))) if is_symbol else []
        for path in [home, *others]:
            for number in numbers_of(relations.texts[path], name):
                if (path, number) != request.site and (is_symbol or at < number <= last):
                    yield from (
                        (path, number, at)
                        for at in offsets_of(relations.line(path, number)[:_LONGEST_LINE], name)
                    )

    def _request(self, path: str, number: int, start: int) -> Request | None:
        source = self._relations.source(path)
        line = source[number]
        if line.startswith(('"`', "\"'"), start):  # code in an attribute
            start += 1
        written, end = self._current.constants.of_request(path, number, line, start)
        asked = patterns.requested(re.sub(r"\{\{.*?\}\}|<%.*?%>|\{%.*?%\}", "{}", written))
        if not asked or not any("{" not in segment for segment in asked[0]):
            return None
        before = "\n".join([*source[max(number - _AROUND, 1) : number], line[:start]])[-_LONGEST_LINE:]
        after = "\n".join([line[end:], *source[number + 1 : number + _AROUND]])[:_LONGEST_LINE]
        method, name = sending.method_between(before, after), ""
        if method is None:
            around = self._relations.enclosing(path, number) if _RETURNED.search(before) else None
            name = around.short_name if around else sending.name_before(before)
            if not name and sum("{" not in segment for segment in asked[0]) < 2:
                return None
        return Request(
            (path, number), *asked, method or "", method is not None, name, written.startswith("{}/")
        )
