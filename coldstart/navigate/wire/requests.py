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
from coldstart.languages.routes import expressions, patterns
from coldstart.languages.routes.declarations import VERBS
from coldstart.navigate.graph.holders import numbers_of, offsets_of
from coldstart.navigate.graph.relations import Relations, Site
from coldstart.navigate.wire.constants import BINDS
from coldstart.navigate.wire.table import Route, Table
from coldstart.system.memo import Memo
from coldstart.text.terms import parts

_LONGEST_LINE, _AROUND, _MOST_STEPS = 1000, 6, 4  # characters; lines read before and after; names followed
_COMMENTS = ("//", "/*", "* ", "# ", "<!--", "@", "import ", "from ", '"""')
_BOUND = re.compile(rf"([\w$-]+){BINDS}(?:await |new )?[\"']?\Z")
_RETURNED = re.compile(r"\breturn\s*\(?\s*\Z")
_ATTRIBUTE = re.compile(r"""(?:\b(?:href|to|src|routerLink\]?)|(action)|hx-(\w+))=["{]?\Z""")
_COMMAND = re.compile(r"(?:^\s*|\w\s*= |[{;] )(\w+) \Z", re.MULTILINE)
_CALLEE = re.compile(r"([\w$]+)!?(?:<[^()]*>)?\Z")
_FETCHERS = re.compile(
    r"(?i)fetch|^(ajax|axios|ky|got|urlopen|open|uri|json|call|useSWR|EventSource|WebSocket)$|request"
)
_VISITORS = re.compile(r"(?i)^(visit|goto|navigate(To|ByUrl)?|redirect\w*|push)$")
_NAMED_VERB = re.compile(rf"""(?i)(?:["':]|Method\.?|Method::)({"|".join(VERBS)})\b(?![/:-])""")
_URL_KEYS = ("url", "uri", "path", "href", "endpoint")
_PROXIED = re.compile(r"(?i)api|v\d+|rest|backend|\{\}")  # what a proxy or a base URL may add or take


class Request(NamedTuple):
    site: Site
    segments: list[str]
    is_rooted: bool
    method: str  # "" if it is not known
    is_sent: bool  # by a call that is known to send one
    name: str  # under which the path is kept instead, if it is
    has_base: bool = False  # it starts with something unknown, such as a base URL

    @property
    def text(self) -> str:
        return f"{self.method} /{'/'.join(self.segments)}".lstrip()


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
        self._with_word: Memo[str, list[Request]] = Memo(self._having)
        self._users: dict[Site, list[Request]] = {}
        self._fits: dict[tuple[str, ...], list[tuple[int, int, Route]]] = {}
        self._by_word: dict[str, list[int]] = {}
        for number, own in enumerate(table.segments):
            for word in {segment.lower() for segment in own}:
                self._by_word.setdefault(word, []).append(number)

    def clients(self, route: Route) -> list[Client]:
        fixed = [segment for segment in patterns.segments(route.pattern) if "{" not in segment]
        found: dict[Site, Client] = {}
        for request in self._with_word[fixed[-1]] if fixed else ():
            routes, distance = self.routes_for(request)
            if route in routes and self._is_meant(request, route, distance):
                is_certain = request.is_sent and request.is_rooted and not distance and len(routes) == 1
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
            return not route.method or any(user.method in ("", route.method) for user in users)
        pairs = zip(reversed(patterns.segments(route.pattern)), reversed(request.segments))
        is_alike = all(("{" in ours) == ("{" in theirs) for ours, theirs in pairs)
        if request.is_sent:
            return is_alike or not request.has_base
        return is_alike and (request.has_base or (request.is_rooted and not distance))

    def routes_for(self, request: Request) -> tuple[list[Route], int]:
        """Those that fit best, and how many segments had to be added or dropped for that."""
        place, is_test = request.site[0], self._relations.is_test
        fits = [
            (route.path != place or not is_test(place), distance, -score, route)
            for distance, score, route in self.fitting(request.segments)
            if not (
                request.method
                and route.method
                and request.method.replace("HEAD", "GET") != route.method.replace("HEAD", "GET")
            )
            and (route.path == place or not roles.is_test(route.path) or not place)
            and (request.is_sent or not distance or not request.is_rooted or request.name)
        ]
        best = min((entry[:3] for entry in fits), default=(False, 0, 0))
        if not request.method:  # each method has its own best
            near = [entry for entry in fits if entry[:2] == best[:2]]
            tops = {route.method: score for _, _, score, route in sorted(near, key=lambda it: -it[2])}
            return [it[3] for it in near if it[2] == tops[it[3].method] and it[2] - best[2] < 5], best[1]
        return [entry[3] for entry in fits if entry[:3] == best], best[1]

    def fitting(self, segments: list[str]) -> list[tuple[int, int, Route]]:
        """(segments added or dropped, score, route) for each route that has a fixed segment of the request."""
        key = tuple(segments)
        if key not in self._fits:
            bare = [*segments[:-1], re.sub(r"\.(\w{2,4}|\{\})$", "", segments[-1])] if segments else []
            numbers = {n for word in {*segments, *bare} for n in self._by_word.get(word.lower(), ())}
            found = (
                (_fit(self.table.segments[n], segments, bare), self.table.routes[n]) for n in sorted(numbers)
            )
            self._fits[key] = [(*how, route) for how, route in found if how]
        return self._fits[key]

    def _having(self, segment: str) -> list[Request]:
        relations = self._relations
        found: list[Request] = []
        wanted = [key for word in re.findall(r"\w+", segment) for key in keys.certain_keys(word)][:3]
        holders = [set(relations.snapshot.files_under(key)) for key in wanted]
        marks = re.compile(rf"(?i)/{re.escape(segment)}(?![\w-])|(?<=[\"'`]){re.escape(segment)}/")
        for path in sorted(relations.paths[file] for file in (set.intersection(*holders) if holders else ())):
            role, is_code = relations.role(path), category_of(language_of(path)) == CODE
            if role == roles.MARKUP or (is_code and role != roles.BORROWED):
                text, line, done = relations.texts[path], 1, 0
                for mark in marks.finditer(text):
                    line, done = line + text.count("\n", done, mark.start()), mark.start()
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
        is_symbol = any(it.short_name == name and it.start <= at <= it.end for it in relations.symbols(home))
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
        method, name = _sent_with(before, after), ""
        if method is None:
            bound, around = _BOUND.search(before[-400:]), self._relations.enclosing(path, number)
            name = bound[1] if bound else around.short_name if around and _RETURNED.search(before) else ""
            if not name and sum("{" not in segment for segment in asked[0]) < 2:
                return None
        return Request(
            (path, number), *asked, method or "", method is not None, name, written.startswith("{}/")
        )


def _fit(route: list[str], request: list[str], bare: list[str]) -> tuple[int, int] | None:
    """Failing an exact fit, the client may have a base URL, or a proxy may take one off."""
    ways = [(0, route, request)] + ([(0, route, bare)] if bare != request else [])
    ways += [
        (n, route[n:], bare) for n in range(1, min(len(route), 4)) if all(map(_PROXIED.fullmatch, route[:n]))
    ]
    ways += [
        (n, route, bare[n:]) for n in range(1, min(len(bare), 3)) if all(map(_PROXIED.fullmatch, bare[:n]))
    ]
    scores = ((distance, patterns.fit(ours, theirs)) for distance, ours, theirs in ways)
    # A route that ends in a catch-all fits much by its first segment alone, and yields to any other.
    return next(((distance, score) for distance, score in scores if score is not None and score > 5), None)


def _sent_with(before: str, after: str) -> str | None:
    """The method with which the path between these is sent, "" if it is not known, or None if it is not sent."""
    attribute, bound = _ATTRIBUTE.search(before[-40:]), _BOUND.search(before[-400:])
    if attribute:
        tag = before.rpartition("<")[2] + after.partition(">")[0]
        named = _NAMED_VERB.search(tag) if attribute[1] else None
        return named[1].upper() if named else (attribute[2] or "GET").upper() if not attribute[1] else ""
    if bound and bound[1].lower() not in _URL_KEYS:
        return None
    command, depth, calls = _COMMAND.search(before[-40:]), 0, []
    for at in range(len(before) - 1, -1, -1):
        depth += (before[at] == ")") - (before[at] == "(")
        if depth < 0 and (callee := _CALLEE.search(before[max(at - 120, 0) : at])):
            calls.append((callee[1], before[at:]))
        if before[at] == ";" or len(calls) > 1 or (not depth and before.endswith(("=> {", ") {"), 0, at + 1)):
            break
        depth = max(depth, 0)
    for name, earlier in [(command[1], "")] if command and command[1] != "return" else calls:
        later = _to_closer(after)
        verbs = [word.upper() for word in parts(name) if word.upper() in VERBS[:5] or name.upper() in VERBS]
        if verbs:
            return verbs[0]
        if _VISITORS.match(name):
            return "GET"
        if _FETCHERS.search(name):
            named = _NAMED_VERB.search(earlier) or re.search(
                r"(?i)(?:method|type)\W+" + _NAMED_VERB.pattern[4:], later
            )
            is_default = not earlier.strip("( \n") and not re.search(r"method|\.\.\.|^\s*, *\w", later)
            return named[1].upper() if named else "GET" if is_default and "fetch" in name.lower() else ""
    return None


def _to_closer(after: str) -> str:
    depth = 0
    for at, character in enumerate(after):
        depth += (character == "(") - (character == ")")
        if depth < 0:
            return after[:at]
    return after
