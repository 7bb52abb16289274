"""Routes that are declared by calls on a router, and the calls that make routers and mount them."""

from __future__ import annotations

import re
from typing import NamedTuple

from coldstart.languages.engine.spelling import qualified
from coldstart.languages.routes.chains import Link, Span, head_of
from coldstart.languages.routes.declarations import GLOBAL, MOUNT, PREFIX, REMOUNT, ROUTE, VERBS
from coldstart.languages.routes.frameworks import CONTROLLER, GROUP, METHODS, RESOURCE, ROUTER, Row
from coldstart.languages.routes.ledger import Ledger, methods_of, verbs_in

# Of `app = module.exports = express()`, the first name.
_ASSIGNED = re.compile(r"([\w$.]+)(?:\s*: *[\w.<>\[\]&*]+)?\s*:?=\s*(?:[\w$.]+ *= *)*(?:new\s+|await\s+)?$")
_PASSED = re.compile(r"(?<![\w.])([\w.]+)\((?:[^()]*,)?\s*$")
_GIVEN = re.compile(r"(?<![\w.])([\w.]+)\((?:[^()\n]{0,200}, ?)??&?(\w+)(?=[,)])")
_FUNCTION = re.compile(
    r"(?:async|static|move)?\s*(?:func(?:tion)?\b|fn\b|lambda\b|\||(?:\([^()]*\)|\w+)[^(){}]*=>)"
)
_REF = re.compile(
    r"(?<![\w$])(?!(?:new|await|include)\b)[A-Za-z_$\\][\w$\\]*(?:(?:\.|::|->)\w+)*(?![\w$]|\s*=[^=>])"
)
_MODULE = re.compile(r"""(?:await )?(?:require|import|include)\(\s*\(?\s*["']([^"']+)["']""")
_INCLUDES = re.compile(r"include\(|[\w.]+\.urls$")  # Django mounts by the call that also makes a route
_LIST = re.compile(r"(?:include[(\s]+)?\[")
_ACTION = re.compile(r"""\[\s*([\w\\]+)::class\s*,\s*["'](\w+)|["'](?:[\w\\]+@|(?![A-Z]))(\w+)["']""")
_CONTROLLER = re.compile(r"""["']([\w\\]+(?=@)|[\w\\]+Controller(?=["']))""")
_VERB_CALL = re.compile(rf"(?i)\b({'|'.join(VERBS)}|any)(?:_service)?\(")
_LIMITED = re.compile(r"""\)\s*->(only|except)\(([^()]*)\)""")


class _Place(NamedTuple):
    """Where a route would hang: at some point of a chain, or anywhere in a span of arguments."""

    router: str
    controller: str = ""
    span: Span = (0, 0)


class Calls:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._source = ledger, ledger.source
        self._blocks: list[_Place] = []

    def read(self, start: int, before: str) -> None:
        """``before`` is the code that leads up to the chain."""
        ledger, blocks = self._ledger, self._blocks
        while blocks and blocks[-1].span[1] <= start:
            blocks.pop()
        around = next((block for block in reversed(blocks) if block.span[0] <= start), None)
        head, links = head_of(self._source.chain(start)[0])
        bound, since = ledger.lookup(head, start, around.span[0] if around else 0), len(ledger.found)
        place = first = _Place(
            bound or (around.router if around else f"?{head}"), around.controller if around else ""
        )
        for link in (link for link in links if link.inside):
            row = ledger.row(link.name, None if bound or place != first else head)
            if row and row.role == ROUTER:
                place = self._new_router(link, row, around)
            elif row:
                place = self._declare(link, row, place, place != first)
            elif link.name.startswith("Map") and (bound or place != first):  # an extension method of C#
                ledger.add(MOUNT, link, place.router, targets=[f"?!.{link.name}"])
        assigned, passed = _ASSIGNED.search(before), _PASSED.search(before)
        if assigned and (bound or place != first):
            named = ledger.bind(assigned[1], start, place.router, since)
            self._blocks = [it._replace(router=named) if it.router == place.router else it for it in blocks]
        elif passed and place != first and not ledger.row(passed[1].rpartition(".")[2], None):
            ledger.add(MOUNT, links[0], place.router, targets=["?" + passed[1]])

    def finish(self) -> None:
        """A function that is given a group adds its routes to that."""
        ledger = self._ledger
        below = {target for it in ledger.found if it[0] == MOUNT for target in it[6][:1]}
        for call in _GIVEN.finditer(self._source.code) if ledger.bound else ():
            router = ledger.lookup(call[2], call.start())
            if router in below and not ledger.row(call[1].rpartition(".")[2], None):
                ledger.add(MOUNT, Link("", call.start(), None), router, targets=["?" + call[1]])

    def _new_router(self, link: Link, row: Row, around: _Place | None) -> _Place:
        ledger = self._ledger
        router, arguments = ledger.fresh(link.start), self._source.arguments(link.inside)
        if prefix := self._source.written(ledger.path_of(row, arguments)):
            ledger.add(PREFIX, link, router, prefix)
        given = [ref for span in row.pick(arguments, row.target) for ref in self._refs(span)[:1]]
        for parent in (
            [around.router] if around else [ledger.lookup(it[1:], link.start) or it for it in given]
        ):
            ledger.add(MOUNT, link, parent, targets=[router])
        return _Place(router)

    def _declare(self, link: Link, row: Row, place: _Place, is_below: bool) -> _Place:
        """Returns where the chain goes on."""
        ledger, written = self._ledger, self._source.written
        arguments = self._source.arguments(link.inside)
        span = ledger.path_of(row, arguments)
        path, targets = (
            written(span) or row.fixed_path,
            [it for it in row.pick(arguments, row.target) if it != span],
        )
        if row.role == ROUTE and targets and _INCLUDES.match(written(targets[0])):
            self._mount(link, MOUNT, place, path, targets[:1])
        elif row.role == ROUTE and targets and (path or is_below or not row.needs_path):
            self._declare_route(link, row, arguments, place, path, targets[0])
        elif row.role == RESOURCE and targets and path:
            self._declare_resource(link, row, place, path, targets[0])
        elif row.role in (MOUNT, REMOUNT, GROUP):
            below = self._mount(
                link, REMOUNT if row.role == REMOUNT and path else MOUNT, place, path, targets
            )
            return below if row.role == GROUP or not targets else place
        elif row.role == CONTROLLER and targets:
            return place._replace(controller="".join(self._refs(targets[0]))[1:])
        elif row.role == METHODS and ledger.found and ledger.found[-1][0] == ROUTE:
            last = ledger.found.pop()
            ledger.found += [(*last[:5], verb, last[6]) for verb in verbs_in(written(link.inside)) or [""]]
        elif row.role == GLOBAL:
            ledger.add(GLOBAL, link, "=", path)
        return place

    def _mount(self, link: Link, role: str, place: _Place, path: str, spans: list[Span]) -> _Place:
        below = _Place(self._ledger.fresh(link.start), place.controller, link.inside or (0, 0))
        self._blocks.append(below)
        targets = [below.router]
        for span in spans:
            if module := _MODULE.match(self._source.text, *span):
                targets.append(":" + module[1])
            elif not _LIST.match(self._source.code, *span):
                refs = [ref.removesuffix(".urls") for ref in self._refs(span)[:2]]
                targets += [self._ledger.lookup(ref[1:], link.start) or ref for ref in refs]
        self._ledger.add(role, link, place.router, path, targets=targets)
        return below

    def _declare_route(
        self, link: Link, row: Row, arguments: dict[str, Span], place: _Place, path: str, target: Span
    ) -> None:
        source, add = self._source, self._ledger.add
        if target in row.pick(arguments, row.methods):  # `get(show).post(save)`
            for verb in _VERB_CALL.finditer(source.code, *target):
                handlers = self._refs((verb.end(), source.closer(verb.end() - 1)))
                add(ROUTE, link, place.router, path, "".join(verbs_in(verb[1])), reversed(handlers))
            return
        handlers = self._refs(target)[::-1]
        if action := _ACTION.match(source.text, *target):
            owner = action[1] or "".join(handlers)[1:] or place.controller or "!"
            handlers = [f"?{owner}.{action[2] or action[3]}"]
        elif source.written(target).endswith("::class") or _CONTROLLER.match(source.text, *target):
            handlers = [ref + ".__invoke" for ref in handlers]
        for method in methods_of(row, link.name, source, arguments) or [""]:
            add(ROUTE, link, place.router, path, method, handlers)

    def _declare_resource(self, link: Link, row: Row, place: _Place, path: str, target: Span) -> None:
        source, end = self._source, target[1]
        limit = _LIMITED.search(source.text, end, source.code.find(";", end, end + 500) + 1)
        path = re.sub(r"(?<=\w)\.(?=\w+['\"])", "/{id}/", path)  # a nested one
        for owner in self._refs(target)[:1]:
            self._ledger.add(MOUNT, link, place.router, path, targets=[owner])
            for method, rest, action in row.actions:
                if not limit or (action in limit[2]) == (limit[1] == "only"):
                    handlers = [f"{owner}.{action}", owner]
                    self._ledger.add(ROUTE, link, place.router, f'{path} + "{rest}"', method, handlers)

    def _refs(self, span: Span) -> list[str]:
        """The names in an argument, the outermost first. A function that is written there has none."""
        written = self._source.code[span[0] : min(span[1], span[0] + 500)]
        if controller := _CONTROLLER.match(self._source.text, *span):
            return ["?" + qualified(controller[1])]
        if _FUNCTION.match(written):
            return []
        names = _REF.findall(written.partition(".as_view(")[0].replace("{}.", "."))[:4]
        refs = (re.sub("::|->", ".", name).removesuffix(".class") for name in names)
        return ["?" + re.sub(r"^(this|self|\$this)\.", "@.", ref) for ref in refs]
