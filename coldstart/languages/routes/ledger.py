"""What has been read of one file: its declarations, and which variables hold which routers."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import count

from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD, Symbol
from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.routes.chains import Code, Link, Span
from coldstart.languages.routes.declarations import VERBS
from coldstart.languages.routes.frameworks import ROUTER, Row
from coldstart.languages.routes.loops import Loops
from coldstart.text.terms import parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.routes.declarations import Declaration

_LITERAL = re.compile(r"""(?!\[\s*["']\w+["']\s*=>)(?:[\[{]\s*|arrayOf\()?[a-zA-Z$@]{0,2}["'`]|/\^?\\/""")
_ROOTED = re.compile(r"""[\[\s]*[a-z$@]{0,2}(?:["'`](?:[/*"'`]|\$?\{|[A-Z]+ +[\w.]*/)|/)""")
_NAME = re.compile(r"[\w$.:]+(?:\s*[+.]\s.*|\+.*)?", re.DOTALL)
_NAMES_A_PATH = re.compile(r"(?i)prefix|path|url|uri|base|root|endpoint|\+")
_MOST_BACK = 200  # symbols, or bindings of one name, through which a search goes back


class Ledger:
    def __init__(self, source: Code, symbols: list[Symbol], rows: Iterable[Row], has_loops: bool) -> None:
        self.source = source
        self.found: list[Declaration] = []
        self.bound: dict[str, list[tuple[int, str, str]]] = {}  # a variable -> (offset, scope, router)
        self.line_at = LineCounter(source.text).at
        self.loops = Loops(source, has_loops)
        self._rows = rows
        self._numbers = count()
        self._symbols = [it for it in symbols if it.kind != FIELD]
        self._starts = [symbol.start for symbol in self._symbols]
        self._named: set[str] = set()

    def row(self, name: str, head: str | None, annotates: bool = False) -> Row | None:
        """``head`` is what the chain starts with, or None if that is known to be a router."""
        for row in self._rows:
            is_its_own = row.role != ROUTER if head is None else re.match(row.receiver, head)
            if row.annotates == annotates and re.fullmatch(row.names, name) and is_its_own:
                return row
        return None

    def add(
        self,
        role: str,
        link: Link,
        router: str,
        path: str = "",
        method: str = "",
        targets: Iterable[str] = (),
    ) -> None:
        first = self.line_at(link.start)
        last = self.line_at(link.inside[1]) if link.inside else first
        self.found.append((role, first, last, router, path, method, list(targets)))

    def path_of(self, row: Row, arguments: dict[str, Span]) -> Span | None:
        """A literal, else whatever has the keyword, else a name that is not needed as the row's target."""
        spans, written = row.pick(arguments, row.path), self.source.written
        literals = (it for it in spans if (_ROOTED if row.is_strict else _LITERAL).match(written(it)))
        targets = [] if row.annotates else row.pick(arguments, row.target)
        names = (
            it
            for it in spans
            if _NAME.fullmatch(written(it))
            and (not targets or set(targets) != {it})
            and (
                not row.is_strict
                or _NAMES_A_PATH.search(written(it))
                or self.loops.binds(written(it), self.line_at(it[0]))
            )
        )
        keywords = (arguments[word] for word in row.path.split() if word.isidentifier() and word in arguments)
        return next(literals, None) or next(keywords, None) or next(names, None)

    def fresh(self, offset: int) -> str:
        """A router that has no name yet."""
        scope = self.around(self.line_at(offset), CALLABLE_KINDS)
        return f"={scope.name + '.' if scope else ''}#{next(self._numbers)}"

    def bind(self, name: str, offset: int, router: str, since: int) -> str:
        """It takes the variable's dotted name, by which other files know it, unless that is taken."""
        scope = self._scope(offset)
        dotted = scope if ("." + scope).endswith("." + name) else f"{scope}.{name}".lstrip(".")
        if dotted not in self._named and "#" in router:
            self._named.add(dotted)
            old, router = router, "=" + dotted
            self.found[since:] = [
                (
                    *it[:3],
                    router if it[3] == old else it[3],
                    *it[4:6],
                    [router if t == old else t for t in it[6]],
                )
                for it in self.found[since:]
            ]
        self.bound.setdefault(name, []).append((offset, dotted.rpartition(".")[0], router))
        return router

    def lookup(self, name: str, offset: int, since: int = 0) -> str:
        """The router that a variable holds there, or ""."""
        scope = self._scope(offset) + "." if name in self.bound else ""
        for start, outer, router in reversed(self.bound.get(name, [])[-_MOST_BACK:]):
            if since <= start < offset and (not outer or scope.startswith(outer + ".")):
                return router
        return ""

    def around(self, line: int, kinds: frozenset[str] | None = None) -> Symbol | None:
        after = bisect_right(self._starts, line)
        for symbol in reversed(self._symbols[max(after - _MOST_BACK, 0) : after]):
            if symbol.end >= line and (kinds is None or symbol.kind in kinds):
                return symbol
        return None

    def _scope(self, offset: int) -> str:
        symbol = self.around(self.line_at(offset))
        return symbol.name if symbol else ""


def methods_of(row: Row, name: str, source: Code, arguments: dict[str, Span]) -> list[str]:
    listed = " ".join(map(source.written, row.pick(arguments, row.methods)))
    return verbs_in(name) or verbs_in(listed) or row.default.split()


def verbs_in(text: str) -> list[str]:
    words = (part.upper() for word in re.findall(r"\w+", text) for part in parts(word))
    return list(dict.fromkeys(word for word in words if word in VERBS))
