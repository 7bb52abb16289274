"""Reads the declarations of routes in a file, by the rows of ``frameworks``."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import NamedTuple

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS, Facts, Symbol
from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.registry import Language
from coldstart.languages.routes.chains import Code, Link, Span
from coldstart.languages.routes.declarations import GLOBAL, MOUNT, PREFIX, REMOUNT, ROUTE, VERBS
from coldstart.languages.routes.frameworks import (
    CLASS_PREFIXES,
    FILE_PREFIXES,
    FRAMEWORKS,
    GROUP,
    METHODS,
    RESOURCE,
    ROUTER,
    Row,
)
from coldstart.languages.sightings.literals import code_of
from coldstart.text.terms import parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.routes.declarations import Declaration

_NEAR = 160  # characters before a chain that tell what becomes of its value
_LONGEST_PATH = 500
_ASSIGNED = re.compile(r"([\w$.]+)(?:\s*: *[\w.<>\[\]&*]+)?\s*:?=\s*(?:new\s+|await\s+)?$")
_PASSED = re.compile(r"([\w.]+)\((?:[^()]*,)?\s*$")
_ANNOTATED = re.compile(r"(?:@|^[ \t]*#?\[(?:[^\n]*[,\[] ?)?)\Z", re.MULTILINE)
_ANNOTATION = re.compile(r"[\s,\]]*(?:@[\w.]+(\()?|#?(\[))")
_LITERAL = re.compile(r"""(?:[\[{]\s*|arrayOf\()?[a-zA-Z$@]{0,2}["'`]|/\^?\\/""")
_CONSTANT = re.compile(r"[\w$.:]+(?:\s*[+.]\s.*|\+.*)?", re.DOTALL)
_ROOTED = re.compile(r"""[\[\s]*[$@]?(?:["'`](?:[/*"'`]|\$?\{|[A-Z]+ +[\w.]*/)|/)""")
_FUNCTION = re.compile(
    r"(?:async|static|move)?\s*(?:func(?:tion)?\b|fn\b|lambda\b|\||(?:\([^()]*\)|\w+)[^(){}]*=>)"
)
_REF = re.compile(r"(?<![\w$])[A-Za-z_$\\][\w$\\]*(?:(?:\.|::|->)[A-Za-z_]\w*)*(?![\w$]|\s*=[^=>])")
_MODULE = re.compile(r"""(?:await )?(?:require|import|include)\(\s*\(?\s*["']([^"']+)["']""")
_PHP_ACTION = re.compile(r"""\[\s*([\w\\]+)::class\s*,\s*["'](\w+)|["'](?:([\w\\]+)@)?(\w+)["']""")
_VERB_CALL = re.compile(rf"(?i)\b({'|'.join(VERBS)}|any)(?:_service)?\(")
_LIMITED = re.compile(r"""\)\s*->(only|except)\(([^()]*)\)""")


class _Block(NamedTuple):
    """A span of arguments, in which a route hangs on this router."""

    start: int
    end: int
    router: str
    controller: str


def declarations(path: str, text: str, language: Language, facts: Facts) -> list[Declaration]:
    rows = FRAMEWORKS[language.family]
    names = rf"(?<![\w$])(?:{'|'.join(row.names for row in rows)})(?![\w$])(?=\s*[(<\]]|\s+[@\w])"
    if not re.search(names, text):
        return []
    reader = _Reader(Code(text, code_of(path, text, language)), language, facts)
    for start in sorted({reader.source.start_of_chain(it.start()) for it in re.finditer(names, reader.code)}):
        reader.read_chain(start)
    found = reader.finish()
    prefix = next((prefix for end, prefix in FILE_PREFIXES.items() if path.endswith(end)), "")
    return [(PREFIX, 1, 1, "=", f'"{prefix}"', "", []), *found] if found and prefix else found


class _Reader:
    def __init__(self, source: Code, language: Language, facts: Facts) -> None:
        self.source, self.code, self.text = source, source.code, source.text
        self._family = language.family
        self._symbols = [it for it in facts.symbols if it.kind != "field"]
        self._starts = [symbol.start for symbol in self._symbols]
        self._lines = LineCounter(source.text)
        self._found: list[Declaration] = []
        self._bound: dict[str, list[tuple[int, str, str]]] = {}  # a variable -> (offset, scope, router)
        self._names: set[str] = set()
        self._blocks: list[_Block] = []
        self._annotations: dict[
            Symbol, list[tuple[int, str, str, list[str]]]
        ] = {}  # line, router, path, methods

    def read_chain(self, start: int) -> None:
        links, end = self.source.chain(start)
        before = self.code[max(start - _NEAR, 0) : start]
        while self._blocks and self._blocks[-1].end <= start:
            self._blocks.pop()
        first_call = next((n for n, link in enumerate(links) if link.inside), len(links) - 1)
        head = ".".join(link.name for link in links[:first_call])
        if _ANNOTATED.search(before):
            self._annotate(links[first_call], head, start, end)
            return
        around = next((block for block in reversed(self._blocks) if block.start <= start), None)
        bound = self._lookup(head, start, around.start if around else 0)
        router = first = bound or (around.router if around else f"?{head}")
        controller, is_sure = around.controller if around else "", bool(bound)
        for link in links[first_call:]:
            row = self._row(link.name, "" if is_sure else head, is_sure, False) if link.inside else None
            if not row:
                if router != first and link.inside and link.name.startswith("Map"):  # an extension of C#
                    self._add(MOUNT, link, router, targets=[f"?!.{link.name}"])
                continue
            arguments = self.source.arguments(link.inside)
            if link.name == "controller":
                controller = "".join(self._refs(arguments.get("0")))[1:]
            elif row.role == ROUTER:
                router, is_sure = self._new_router(link, row, arguments, around), True
            else:
                router = self._declare(link, row, arguments, router, controller, router != first, is_sure)
        if router != first or bound:
            self._hand_on(links[0], before, router)

    def finish(self) -> list[Declaration]:
        for symbol, marks in self._annotations.items():
            self._declare_annotated(symbol, marks)
        for name, bindings in self._bound.items():
            for call in re.finditer(rf"([\w.]+)\((?:[^()\n]*, ?)?&?{re.escape(name)}[,)]", self.code):
                if call.start() > bindings[0][0] and self._family in ("go", "csharp"):
                    router = self._lookup(name, call.start(), 0)
                    link = Link("", call.start(), None)
                    self._add(MOUNT, link, router, targets=["?" + call[1]]) if router else None
        for symbol in self._symbols:
            for base, prefix in CLASS_PREFIXES.items():
                if any(re.fullmatch(base, it) for it in symbol.bases):
                    self._found.append(
                        (PREFIX, symbol.start, symbol.start, "=" + symbol.name, f'"{prefix}"', "", [])
                    )
        return self._found

    def _row(self, name: str, head: str, is_sure: bool, annotates: bool) -> Row | None:
        for row in FRAMEWORKS[self._family]:
            fits = row.annotates == annotates and re.fullmatch(row.names, name)
            if fits and (
                not row.receiver or (is_sure and row.role != ROUTER) or re.match(row.receiver, head)
            ):
                return row
        return None

    # Calls

    def _new_router(self, link: Link, row: Row, arguments: dict[str, Span], around: _Block | None) -> str:
        router = self._fresh(link.start)
        if around:
            self._add(MOUNT, link, around.router, targets=[router])
        if path := self._written(_first(arguments, row.path)):
            self._add(PREFIX, link, router, path)
        return router

    def _declare(
        self, link: Link, row: Row, arguments: dict[str, Span], router: str, controller: str, is_below: bool,
        is_sure: bool,
    ) -> str:  # fmt: skip
        """Returns the router on which the chain goes on."""
        place, target = _first(arguments, row.path), _first(arguments, row.target)
        if row.role == ROUTE and self._family == "csharp" and not self._is_path(place, False):
            place, target = arguments.get("1"), place  # the handler may come first
        is_named = not any(place == arguments.get(word) for word in "01")
        may_be_name = row.role != MOUNT or is_named or (self._family != "javascript" and place != target)
        place = (
            place
            if self._is_path(place, may_be_name and (is_named or place != target or row.role != ROUTE))
            else None
        )
        path, target = self._written(place), None if target == place else target
        if row.role == METHODS and self._found and self._found[-1][0] == ROUTE:
            last = self._found.pop()
            self._found += [
                (*last[:5], verb, last[6]) for verb in _verbs_in(self._written(link.inside)) or [""]
            ]
        elif row.role == GLOBAL:
            self._add(GLOBAL, link, "=", path)
        elif row.role == RESOURCE and path:
            self._declare_resource(link, row, router, path, target)
        elif row.role == ROUTE and self._written(target).startswith("include("):
            self._mount(link, MOUNT, router, path, [target] if target else [], controller)
        elif row.role == ROUTE and target and (path or is_below or self._family == "csharp"):
            is_strict = self._family == "go" or (self._family == "javascript" and not is_sure)
            is_literal = bool(_LITERAL.match(path))
            if (
                not is_strict
                or not path
                or (_ROOTED.match(path) if is_literal else link.name[1:].islower() <= is_sure)
            ):
                self._declare_route(link, row, arguments, router, path, target, controller)
        elif row.role in (MOUNT, REMOUNT, GROUP):
            spans = {span for word, span in arguments.items() if word.isdigit() and span != place}
            targets = sorted(spans) if row.target == "*" else [target] if target and row.role != GROUP else []
            if row.role == GROUP:
                targets = [span for span in spans if link.name in ("Route", "group")]
            below = self._mount(
                link, REMOUNT if row.role == REMOUNT and path else MOUNT, router, path, targets, controller
            )
            return below if row.role == GROUP or not spans else router
        return router

    def _mount(
        self, link: Link, role: str, router: str, path: str, spans: list[Span], controller: str
    ) -> str:
        below = self._fresh(link.start)
        if link.inside:
            self._blocks.append(_Block(*link.inside, below, controller))
        targets = []
        for span in spans:
            module = _MODULE.match(self.text, *span)
            if module:
                targets.append(":" + module[1])
            elif "[" not in self.code[span[0] : span[0] + len("include(([")]:  # a list is read as a block
                refs = [ref.removesuffix(".urls") for ref in self._refs(span)[:2]]
                targets += [self._lookup(ref[1:], link.start, 0) or ref for ref in refs]
        self._add(role, link, router, path, targets=[below, *targets])
        return below

    def _declare_route(
        self,
        link: Link,
        row: Row,
        arguments: dict[str, Span],
        router: str,
        path: str,
        target: Span,
        controller: str,
    ) -> None:
        listed = _first(arguments, row.methods)
        if listed == target:  # `get(show).post(save)`
            for verb in _VERB_CALL.finditer(self.code, *target):
                inside = verb.end(), self.source.closer(verb.end() - 1)
                self._add(ROUTE, link, router, path, "".join(_verbs_in(verb[1])), self._refs(inside)[::-1])
            return
        handlers = self._refs(target)[::-1]
        if self._family == "php" and (action := _PHP_ACTION.match(self.text, *target)):
            handlers = [f"?{action[1] or action[3] or controller}.{action[2] or action[4]}"]
        elif self._family == "php":
            handlers = [ref + ".__invoke" for ref in handlers]
        for method in _verbs_in(link.name) or _verbs_in(self._written(listed)) or [row.default]:
            self._add(ROUTE, link, router, path, method, handlers)

    def _declare_resource(self, link: Link, row: Row, router: str, path: str, target: Span | None) -> None:
        end = link.inside[1] if link.inside else 0
        limit = _LIMITED.search(self.text, end, self.code.find(";", end) + 1)
        path = re.sub(r"(?<=\w)\.(?=\w)", "/{id}/", path) if self._family == "php" else path
        for owner in self._refs(target)[:1]:
            for method, rest, action in row.actions:
                if not limit or (action in limit[2]) == (limit[1] == "only"):
                    self._add(ROUTE, link, router, f'{path} + "{rest}"', method, [f"{owner}.{action}", owner])

    def _hand_on(self, first: Link, before: str, router: str) -> None:
        """The chain's value is kept in a variable, or given to a function that adds routes to it."""
        if assigned := _ASSIGNED.search(before):
            scope, name = self._scope(first.start), assigned[1]
            dotted = (
                name
                if scope == name
                else scope
                if scope.endswith("." + name)
                else f"{scope}.{name}".lstrip(".")
            )
            if dotted not in self._names and "#" in router:
                self._names.add(dotted)
                self._rename(router, "=" + dotted)
                router = "=" + dotted
            self._bound.setdefault(name, []).append((first.start, dotted.rpartition(".")[0], router))
        elif (passed := _PASSED.search(before)) and not self._row(
            passed[1].rpartition(".")[2], "", True, False
        ):
            self._add(MOUNT, first, router, targets=["?" + passed[1]])

    def _rename(self, old: str, new: str) -> None:
        for number in range(len(self._found) - 1, -1, -1):
            role, first, last, router, path, method, targets = self._found[number]
            if first < int(old.rpartition("#")[2].partition("-")[0]):
                break
            renamed = [new if target == old else target for target in targets]
            self._found[number] = role, first, last, new if router == old else router, path, method, renamed
        self._blocks = [it._replace(router=new) if it.router == old else it for it in self._blocks]

    # Annotations

    def _annotate(self, link: Link, head: str, start: int, end: int) -> None:
        row = self._row(link.name, head, False, True)
        while row and (further := _ANNOTATION.match(self.code, end)):
            end = self.source.closer(further.end() - 1) + 1 if further.lastindex else further.end()
        following = re.compile(r"[\s\]]*([^({]{0,200})").match(self.code, end)
        if not row or not following:
            return
        kinds = TYPE_KINDS if re.search(r"\b(class|interface)\b", following[1]) else CALLABLE_KINDS
        symbol = self._around(self._lines.at(following.start(1)), kinds)
        arguments = self.source.arguments(link.inside)
        place = _first(arguments, row.path)
        path = self._written(place) if self._is_path(place, True) else ""
        if symbol and (path or not head):
            methods = _verbs_in(link.name) or _verbs_in(self._written(_first(arguments, row.methods)))
            router = (self._lookup(head, start, 0) or "?" + head) if head else ""
            entry = self._lines.at(start), router, path, methods or [row.default] * bool(row.default)
            self._annotations.setdefault(symbol, []).append(entry)

    def _declare_annotated(self, symbol: Symbol, annotations: list[tuple[int, str, str, list[str]]]) -> None:
        """One annotation may give the method and another the path."""
        owner = "=" + symbol.name.rpartition(".")[0]
        if re.search("@FeignClient|@HttpExchange|@RegisterRestClient", self.code):
            return
        shared = [method for _, _, path, methods in annotations if not path for method in methods]
        for line, router, path, methods in [it for it in annotations if it[2]] or annotations[:1]:
            if symbol.kind in TYPE_KINDS and not router:
                self._found.append((PREFIX, line, line, "=" + symbol.name, path, "", []))
                continue
            for method in (methods if path else []) or shared or [""]:
                self._found.append(
                    (ROUTE, line, symbol.end, router or owner, path, method, ["=" + symbol.name])
                )

    # Names and places

    def _add(
        self,
        role: str,
        link: Link,
        router: str,
        path: str = "",
        method: str = "",
        targets: list[str] | None = None,
    ) -> None:
        first = self._lines.at(link.start)
        last = self._lines.at(link.inside[1]) if link.inside else first
        self._found.append((role, first, last, router, path, method, targets or []))

    def _fresh(self, offset: int) -> str:
        line = self._lines.at(offset)
        scope = self._around(line, CALLABLE_KINDS)
        return f"={scope.name + '.' if scope else ''}#{line}-{len(self._found)}"

    def _lookup(self, name: str, offset: int, since: int) -> str:
        scope = self._scope(offset) + "." if name in self._bound else ""
        for start, outer, router in reversed(self._bound.get(name, [])[-20:]):
            if since <= start < offset and (not outer or scope.startswith(outer + ".")):
                return router
        return ""

    def _scope(self, offset: int) -> str:
        symbol = self._around(self._lines.at(offset), None)
        return symbol.name if symbol else ""

    def _around(self, line: int, kinds: frozenset[str] | None) -> Symbol | None:
        after = bisect_right(self._starts, line)
        for number in range(after - 1, max(after - 200, 0) - 1, -1):
            symbol = self._symbols[number]
            if symbol.end >= line and (kinds is None or symbol.kind in kinds):
                return symbol
        return None

    def _written(self, span: Span | None) -> str:
        return self.text[span[0] : min(span[1], span[0] + _LONGEST_PATH)] if span else ""

    def _is_path(self, span: Span | None, may_be_name: bool) -> bool:
        written = self._written(span)
        is_named = may_be_name and _CONSTANT.fullmatch(written)
        return bool(
            is_named or (_LITERAL.match(written) and not re.match(r"""\[\s*["']\w+["']\s*=>""", written))
        )

    def _refs(self, span: Span | None) -> list[str]:
        """The names in an argument, the outermost first. A function that is written there has none."""
        if not span or _FUNCTION.match(self.code, *span):
            return []
        written = self.code[span[0] : min(span[1], span[0] + _LONGEST_PATH)].partition(".as_view(")[0]
        names = (re.sub("::|->", ".", name).removesuffix(".class") for name in _REF.findall(written))
        return [
            "?" + re.sub(r"^(this|self|\$this)\.", "@.", name) for name in names if name not in _NO_NAMES
        ][:4]


_NO_NAMES = ("new", "await", "include")


def _first(arguments: dict[str, Span], words: str) -> Span | None:
    return next((arguments[word] for word in words.split() if word in arguments), None)


def _verbs_in(text: str) -> list[str]:
    words = (part.upper() for word in re.findall(r"\w+", text) for part in parts(word))
    return list(dict.fromkeys(word for word in words if word in VERBS))
