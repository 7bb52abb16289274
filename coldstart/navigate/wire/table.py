"""Every route of the repository, with its prefixes joined and its handler."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from coldstart.index.store import roles
from coldstart.languages.engine.facts import ANY_COUNT, Facts, enclosing
from coldstart.languages.registry import language_of
from coldstart.languages.routes import patterns
from coldstart.languages.routes.declarations import GLOBAL, PREFIX, REMOUNT, ROUTE, ROUTES
from coldstart.link.questions import filing_key
from coldstart.link.values import CALLABLE, MODULE, SYMBOLS, TYPE, VARIABLE, Value
from coldstart.navigate.graph.linking import View
from coldstart.navigate.graph.relations import Address, Relations, Site
from coldstart.navigate.wire.constants import Constants
from coldstart.navigate.wire.file_routes import PAGE, file_routes

_MOST_PREFIXES, _DEEPEST = 8, 30  # of one router; routers above one
_WITH_METHOD = re.compile(r"([A-Z]+) +[\w.]*")  # as Go's own router has it, perhaps with a host


class Route(NamedTuple):
    method: str  # "" for any
    pattern: str  # as ``patterns`` spells it
    path: str  # the file that declares it
    start: int
    end: int
    handler: Address | None
    is_page: bool = False  # of a front end, which is visited and not fetched

    @property
    def name(self) -> str:
        return f"{self.method or 'ANY'} {self.pattern}"

    @property
    def fixed(self) -> list[str]:
        """Its segments that have no hole."""
        return [segment for segment in patterns.segments(self.pattern) if "{" not in segment]


class _Mount(NamedTuple):
    parent: Address
    prefix: str
    replaces: bool  # the child's own


class Table:
    """With ``outlines`` and ``texts``, it is the table as it would be if those files were so. None is no file."""

    def __init__(
        self,
        relations: Relations,
        outlines: Mapping[str, Facts | None] | None = None,
        texts: Mapping[str, str] | None = None,
    ) -> None:
        outlines = outlines or {}
        self._relations = relations
        self.view = View(relations, {path: facts or Facts() for path, facts in outlines.items()})
        self.constants = Constants(relations, self.view, texts or {})
        self._mounts: dict[Address, list[_Mount]] = {}
        self._own: dict[Address, list[str]] = {}
        self._global: dict[str, str] = {}  # by folder
        self._prefixes: dict[Address, list[str]] = {}
        self.declared: set[Site] = set()  # the lines that have a route's or a router's path
        self.routes = list(dict.fromkeys([*self._declared_routes(), *self._file_routes(outlines)]))
        self.segments = [patterns.segments(route.pattern) for route in self.routes]
        self.handled: dict[Address | None, list[Route]] = {}
        for route in self.routes:
            self.handled.setdefault(route.handler, []).append(route)

    def _declared_routes(self) -> Iterator[Route]:
        pending = []
        for path in self.view.filed_under(filing_key(ROUTES, "")):
            declarations = self.view.outline(path).config[ROUTES]
            for (role, first, last, router, written, method, targets), piece in [
                (it, piece) for it in declarations for piece in self._pieces(path, it[1], it[4])
            ]:
                node = self._router(path, first, router)
                if written:
                    lines, opening = self.constants.lines[path], written.partition("\n")[0]
                    at = next(
                        (n for n in range(first, min(last, first + 3) + 1) if opening in lines[n]), first
                    )
                    self.declared.add((path, at))
                if role == ROUTE and piece == patterns.UNKNOWN and "*" not in written:
                    continue  # a helper that is given the path
                if role == ROUTE and (whole := _WITH_METHOD.match(piece)):
                    method, piece = whole[1], piece[whole.end() :]
                if role == ROUTE:
                    pending.append((node, piece, Route(method, "", path, first, last, None), targets))
                elif role == PREFIX:
                    self._own.setdefault(node, []).append(piece)
                elif role == GLOBAL:
                    self._global[path[: path.rfind("/") + 1]] = piece
                else:
                    for child in filter(None, (self._mounted(path, first, target) for target in targets)):
                        if not roles.is_test(path) or roles.is_test(child[0]):
                            self._mounts.setdefault(child, []).append(_Mount(node, piece, role == REMOUNT))
        for node, piece, route, targets in pending:
            handler = next(
                filter(None, (self._handler(route, target, len(targets)) for target in targets)), None
            )
            is_absolute = (
                route.path.endswith(".cs") and piece.startswith(("/", "~/")) and bool(self._own_of(node))
            )
            for prefix in [""] if is_absolute else self._prefixes_of(node, 0):
                pattern = _with_names(patterns.joined(prefix, piece.lstrip("~")), handler)
                yield route._replace(pattern=pattern, handler=handler)

    def _file_routes(self, outlines: Mapping[str, Facts | None]) -> Iterator[Route]:
        relations = self._relations
        catalog = relations.snapshot.catalog
        indexed = (path for path, role in zip(catalog.paths, catalog.roles) if role != roles.UNINDEXED)
        paths = (path for group in (indexed, outlines) for path in group if outlines.get(path, True))
        for file, method, pattern, handler in file_routes(
            relations, paths, lambda path: self.view.outline(path).symbols
        ):
            span = (handler.start, handler.end) if handler else (1, 1)
            address = (file, handler.name) if handler else None
            yield Route(method.replace(PAGE, "GET"), pattern, file, *span, address, method == PAGE)

    def _pieces(self, path: str, line: int, written: str) -> list[str]:
        if written.startswith("/"):  # a regular expression
            return [patterns.spelled("^" + written[1:].rpartition("/")[0].lstrip("^"))]
        return list(map(patterns.spelled, self.constants.of_route(path, line, written, patterns.UNKNOWN)))

    def _meaning(self, path: str, line: int, ref: str) -> Value:
        view = self.view
        value = view.meaning(path, line, ref) if not ref.startswith("!.") else Value("")
        if value.kind == MODULE:
            default = view.resolver(path).refs.as_one_value(value)
            return default if default.kind in SYMBOLS and default.name != "default" else value
        return value if value.kind in SYMBOLS else self._called(path, line, ref.rpartition(".")[2])

    def _called(self, path: str, line: int, name: str) -> Value:
        """What the index has linked on that line, where a ref starts with a local."""
        relations = self._relations
        linked = [
            (at, Value(CALLABLE, place, called))
            for place, calls in (relations.calls_from(path) if relations.is_indexed(path) else {}).items()
            for called, sites in calls.items()
            for at in (sites[::2] if called.rpartition(".")[2] == name else ())
            if line <= at <= line + 2
        ]
        if linked:
            return min(linked)[1]
        homes = [
            (place, symbol) for place in relations.defining(name)[:20] for symbol in relations.symbols(place)
        ]
        found = {
            Value(CALLABLE, place, symbol.name)
            for place, symbol in homes
            if symbol.short_name == name
            and symbol.kind == "method"
            and language_of(place) == language_of(path)
        }
        return found.pop() if len(found) == 1 and path.endswith((".cs", ".go")) else Value("")

    def _router(self, path: str, line: int, written: str) -> Address:
        if written[0] == "=":
            return path, written[1:]
        value = self.view.meaning(path, line, written[1:]) if written[1:] else Value("")
        if value.kind == VARIABLE:
            return value.place, value.name
        around = enclosing(self.view.outline(path).symbols, line)
        return path, around.name if around else ""

    def _mounted(self, path: str, line: int, written: str) -> Address | None:
        if written[0] == "=":
            return path, written[1:]
        if written[0] == ":":
            value = self.view.resolver(path).module(path, written[1:], "")
            return (value.place, "") if value.kind == MODULE else None
        value = self._meaning(path, line, written[1:])
        return (value.place, value.name) if value.kind in (*SYMBOLS, MODULE) else None

    def _handler(self, route: Route, written: str, rivals: int) -> Address | None:
        if written[0] == "=":
            return route.path, written[1:]
        value = self.view.meaning(route.path, route.start, written[1:], ANY_COUNT)
        value = value if value.kind in SYMBOLS else self._meaning(route.path, route.start, written[1:])
        is_code = value.kind in (CALLABLE, TYPE) or (value.kind == VARIABLE and rivals == 1)
        return (value.place, value.name) if is_code else None

    def _prefixes_of(self, node: Address, depth: int) -> list[str]:
        if node not in self._prefixes:
            self._prefixes[node] = []  # a router that is mounted on itself gains nothing by it
            path, name = node
            own = self._own_of(node) or [""]
            found = [
                patterns.joined(prefix, mount.prefix, "" if mount.replaces else piece)
                for mount in (self._mounts.get(node, ()) if depth < _DEEPEST else ())
                for prefix in self._prefixes_of(mount.parent, depth + 1)
                for piece in own
            ]
            if not found:
                outer = self._prefixes_of((path, name.rpartition(".")[0]), depth + 1) if name else []
                shared = [
                    it for folder, it in self._global.items() if path.startswith(folder) and node in self._own
                ]
                found = [
                    patterns.joined(*shared[-1:], prefix, piece) for prefix in outer or [""] for piece in own
                ]
            found = [prefix for prefix in found if patterns.UNKNOWN not in prefix] or found
            self._prefixes[node] = list(dict.fromkeys(found))[:_MOST_PREFIXES]
        return self._prefixes[node]

    def _own_of(self, node: Address) -> list[str]:
        """A controller's base may hold its prefix."""
        has_bases = node[1] and "#" not in node[1] and self._relations.is_indexed(node[0])
        bases = self._relations.ancestors(*node) if has_bases else []
        return next((self._own[base] for base in (node, *bases) if base in self._own), [])


def _with_names(pattern: str, handler: Address | None) -> str:
    """ASP.NET fills in the names of the class and the method."""
    owner, _, action = handler[1].rpartition(".") if handler else ("", "", "")
    controller = owner.rpartition(".")[2].removesuffix("Controller") or "{}"
    return pattern.replace("[controller]", controller).replace("[action]", action.removesuffix("Async"))
