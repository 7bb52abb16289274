"""Routes that are declared by a decorator, an annotation or an attribute before their handler or its class."""

from __future__ import annotations

import re
from typing import NamedTuple

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS, Symbol
from coldstart.languages.routes.chains import head_of
from coldstart.languages.routes.declarations import PREFIX, ROUTE
from coldstart.languages.routes.frameworks import ACTION
from coldstart.languages.routes.ledger import Ledger, methods_of

_FURTHER = re.compile(r"[\s,\]]*(?:@[\w.]+(\()?|#?(\[))")
_DECLARED = re.compile(r"[\s\]]*([^({]{0,200})")
_OF_A_CLIENT = re.compile("@FeignClient|@RegisterRestClient")  # whose annotations are those of a server
_MOST_ANNOTATIONS = 60


class _Mark(NamedTuple):
    line: int
    router: str  # "" for the class around it
    path: str
    methods: list[str]


class Annotations:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._marks: dict[Symbol, list[_Mark]] = {}

    def read(self, start: int) -> None:
        ledger, source = self._ledger, self._ledger.source
        links, end = source.chain(start)
        head, (link, *_) = head_of(links)
        row = ledger.row(link.name, head, annotates=True)
        symbol = self._annotated(end) if row else None
        if row and symbol:
            arguments = source.arguments(link.inside)
            path = source.written(ledger.path_of(row, arguments))
            if row.role == ACTION and "detail" in arguments:
                member = '"{pk}/" + ' if source.written(arguments["detail"]) == "True" else ""
                path = member + (path or f'"{symbol.short_name}"')
            router = (ledger.lookup(head, start) or "?" + head) if head else ""
            if path or not (head or row.role == ACTION):
                mark = _Mark(
                    ledger.line_at(start), router, path, methods_of(row, link.name, source, arguments)
                )
                self._marks.setdefault(symbol, []).append(mark)

    def finish(self) -> None:
        """One annotation may give the method, and another the path."""
        found = self._ledger.found
        for symbol, marks in self._marks.items() if not _OF_A_CLIENT.search(self._ledger.source.code) else ():
            own, owner = "=" + symbol.name, "=" + symbol.name.rpartition(".")[0]
            shared = [method for mark in marks if not mark.path for method in mark.methods]
            for line, router, path, methods in [mark for mark in marks if mark.path] or marks[:1]:
                if symbol.kind in TYPE_KINDS and not router:
                    found.append((PREFIX, line, line, own, path, "", []))
                else:
                    taken = (methods if path else []) or shared or [""]
                    found += [(ROUTE, line, symbol.end, router or owner, path, it, [own]) for it in taken]

    def _annotated(self, end: int) -> Symbol | None:
        source = self._ledger.source
        for _ in range(_MOST_ANNOTATIONS):
            if further := _FURTHER.match(source.code, end):
                end = source.closer(further.end() - 1) + 1 if further.lastindex else further.end()
            elif declared := _DECLARED.match(source.code, end):
                kinds = TYPE_KINDS if re.search(r"\b(class|interface)\b", declared[1]) else CALLABLE_KINDS
                return self._ledger.around(self._ledger.line_at(declared.start(1)), kinds)
        return None
