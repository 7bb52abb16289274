"""Loops over a literal of the same file, in Python and JavaScript. What they declare stands for each item."""

from __future__ import annotations

import re
from typing import NamedTuple

from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.routes.chains import Code, Span

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.routes.declarations import Declaration

_MOST_LOOPS, _MOST_ITEMS = 200, 200  # of a file, and of a loop
_NAMES = r"(?P<names>[\w$ ,()\[\]{}]{1,120}?)"
_VIEW = r"(?:Object\.(?P<view>entries|keys|values)\()?"
_FOR = re.compile(rf"\bfor ?(?P<header>\((?:const|let|var) )?{_NAMES} (?P<word>of|in) {_VIEW}")
_FOR_EACH = re.compile(
    r"\.(?:forEach|map)(?P<call>\()(?:function ?)?\(?(?P<names>[\[{][\w$ ,]{1,120}[\]}]|[\w$]+)"
)
_BEFORE_EACH = re.compile(rf"{_VIEW}(?P<name>[\w$]+)\)?\Z")
_NAMED = re.compile(r"([\w$]+)(?:\.(items|entries|keys|values)\(\))?(?![\w$.(\[])")
_LITERAL = re.compile(r"(?:new (?:Map|Set)\()?(?=[(\[{])")
_BODY = re.compile(r"([ \t]*).*(?:\n(?:\1[ \t].*|[ \t]*(?=\n))){0,200}")
_STRING = re.compile(r"""[a-z]?(["'`])(.*)\1""")
# A hole in a template, or a name outside any string.
_USE = re.compile(r"""\$?(?<!\{)\{([\w$.]+)\}|(?:^|(?<=\+)|(?<=\+ ))([\w$.]+)(?= ?\+|$)""")


class _Loop(NamedTuple):
    first: int  # line
    last: int
    rounds: list[dict[str, str]]  # what each name is, as it is written


class Loops:
    def __init__(self, source: Code, is_read: bool) -> None:
        self._source, self._line_at = source, LineCounter(source.text).at
        self._loops: list[_Loop] = []
        for header in list(_FOR.finditer(source.code))[:_MOST_LOOPS] if is_read else ():
            self._read_for(header)
        for header in list(_FOR_EACH.finditer(source.code))[:_MOST_LOOPS] if is_read else ():
            self._read_for_each(header)

    def binds(self, name: str, line: int) -> bool:
        return any(it.first <= line <= it.last and name in it.rounds[0] for it in self._loops)

    def unrolled(self, found: list[Declaration]) -> list[Declaration]:
        """Of loops within each other, only the last that changes a declaration counts."""
        unrolled: list[Declaration] = []
        for each in found:
            around = (it for it in reversed(self._loops) if it.first <= each[1] <= it.last)
            copies = ([_with(each, names) for names in it.rounds] for it in around)
            unrolled += next((it for it in copies if it[0] != each), [each])
        return unrolled

    def _read_for(self, header: re.Match[str]) -> None:
        source, start = self._source, header.start()
        opener = -1 if header["header"] else source.opener_around(start)
        if opener >= 0:  # a comprehension
            span = opener, source.closer(opener)
        else:
            span = _BODY.match(source.code, source.code.rfind("\n", 0, start) + 1).span()  # type: ignore[union-attr]
        named = _NAMED.match(source.code, header.end())
        literal = self._literal_of(named[1]) if named else header.end()
        view = header["view"] or (named and named[2]) or ("keys" if header["word"] == "in" else "")
        self._add(header["names"], literal, view, span)

    def _read_for_each(self, header: re.Match[str]) -> None:
        source, end = self._source, header.start()
        named = _BEFORE_EACH.search(source.code, max(0, end - 80), end)
        literal = self._literal_of(named["name"]) if named else source.closer(end - 1)
        view = (named and named["view"]) or ""
        self._add(header["names"], literal, view, (end, source.closer(header.start("call"))))

    def _literal_of(self, name: str) -> int:
        found = re.search(rf"(?<![\w$.]){re.escape(name)}(?:: [^=\n]{{1,80}})? = ", self._source.code)
        return found.end() if found else -1

    def _add(self, names: str, start: int, view: str, span: Span) -> None:
        literal = _LITERAL.match(self._source.code, start) if min(start, *span) >= 0 else None
        items = self._parts(literal.end())[:_MOST_ITEMS] if literal else []
        if rounds := [self._bound(names, key, item, view) for key, item in items]:
            self._loops.append(_Loop(self._line_at(span[0]), self._line_at(span[1]), rounds))

    def _parts(self, opener: int) -> list[tuple[str, Span]]:
        """The key, or "", and the value of each item of a literal."""
        source, parts = self._source, []
        for start, end in source.items((opener + 1, source.closer(opener))):
            colon = source.code.find(":", start, end) if source.code[opener] == "{" else -1
            value = end - len(source.code[max(start, colon + 1) : end].lstrip())
            parts.append((source.text[start:colon].strip() if colon >= 0 else "", (value, end)))
        return parts

    def _bound(self, names: str, key: str, item: Span, view: str) -> dict[str, str]:
        words, written = re.findall(r"[\w$]+", names), self._source.written
        if key and view != "values":
            is_quoted = "'" in key or '"' in key or view == "items"
            return dict(zip(words, [key if is_quoted else f'"{key}"', written(item)]))
        parts = self._parts(item[0]) if self._source.code[item[0] : item[0] + 1] in ("(", "[", "{") else []
        if names.startswith("{"):
            return {name: written(value) for name, value in parts}
        if len(words) > 1 or names.startswith("["):
            return dict(zip(words, (written(value) for _, value in parts)))
        return {"".join(words): written(item), **{f"{names}.{name}": written(it) for name, it in parts}}


def _with(declaration: Declaration, names: dict[str, str]) -> Declaration:
    def fill(use: re.Match[str]) -> str:
        value = names.get(use[1] or use[2], "")
        string = _STRING.fullmatch(value)
        is_hole = use[1] and (use[0][0] == "$" or path[0] == "f")
        return string[2] if is_hole and string else value if use[2] and value else use[0]

    role, first, last, router, path, method, targets = declaration
    given = (names.get(it[1:], it[1:]) if it[0] == "?" else "" for it in targets)
    targets = ["?" + name if re.fullmatch(r"[\w$.]+", name) else it for it, name in zip(targets, given)]
    return role, first, last, router, _USE.sub(fill, path), method, targets
