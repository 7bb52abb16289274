"""Chains of calls, such as ``app.group("/a").get("/b", show)``, in any language with brackets."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

_BRACKET = re.compile(r"[(\[{]|[)\]}]")
_ITEM_MARK = re.compile(r"[(\[{,]")
_NEXT = re.compile(r"\s*(?:\?\.|\.|->|::)\s*([\w$]+)(?:(?:::)?<[\w\s<>,.\[\]:]{0,200}>)?(\s*\()?")
_FIRST = re.compile(r"([\w$]+)(?:(?:::)?<[\w\s<>,.\[\]:]{0,200}>)?( ?\()?")
_KEY = re.compile(r"""\s*(?:["']?(\w+)["']?\s*(?:=>|:(?![:=]))|(\w+)\s*=(?![=>]))\s*""")
_SEPARATORS = ("?.", ".", "->", "::")
_LONGEST_OPTIONS = 1000

Span = tuple[int, int]


class Link(NamedTuple):
    """One name of a chain. ``inside`` is the span between its parentheses, if it is called."""

    name: str
    start: int
    inside: Span | None


def head_of(links: list[Link]) -> tuple[str, list[Link]]:
    """The dotted names before the first call, and the links from there on."""
    first = next((number for number, link in enumerate(links) if link.inside), len(links) - 1)
    return ".".join(link.name for link in links[:first]), links[first:]


class Code:
    """A text, and the same with its comments and strings hidden."""

    def __init__(self, text: str, code: str) -> None:
        self.text, self.code = text, code
        self._partners: dict[int, int] = {}
        opened = []
        for bracket in _BRACKET.finditer(code):
            if bracket[0] in "([{":
                opened.append(bracket.start())
            elif opened:
                opener = opened.pop()
                self._partners[opener], self._partners[bracket.start()] = bracket.start(), opener

    def closer(self, opener: int) -> int:
        return self._partners.get(opener, opener + 1)

    def opener_around(self, at: int) -> int:
        """Of the innermost brackets, if they open nearby; else -1."""
        for offset in range(at, max(at - _LONGEST_OPTIONS, -1), -1):
            if self.code[offset] in "([{" and self.closer(offset) > at:
                return offset
        return -1

    def written(self, span: Span | None) -> str:
        return self.text[span[0] : min(span[1], span[0] + _LONGEST_OPTIONS)] if span else ""

    def chain_starts(self, names: Iterable[int]) -> list[int]:
        """Of the chains that have the names at these offsets, which come in order."""
        starts: dict[int, int] = {}
        for at in names:
            starts[at] = self._start_of_chain(at, starts)
        return sorted(set(starts.values()))

    def _start_of_chain(self, at: int, known: dict[int, int]) -> int:
        code = self.code
        while at not in known:
            end = self._skip_back(at)
            separator = next((mark for mark in _SEPARATORS if code.endswith(mark, 0, end)), "")
            end = self._skip_back(end - len(separator))
            if not separator or not end:
                return at
            start = end = self._partners.get(end - 1, end) if code[end - 1] == ")" else end
            while start and (code[start - 1].isalnum() or code[start - 1] in "_$"):
                start -= 1
            if start == end:
                return at
            at = start
        return known[at]

    def chain(self, start: int) -> tuple[list[Link], int]:
        """Its links, and where it ends."""
        links, found = [], _FIRST.match(self.code, start)
        while found:
            inside = (found.end(), self.closer(found.end() - 1)) if found[2] else None
            links.append(Link(found[1], found.start(1), inside))
            start = inside[1] + 1 if inside else found.end()
            found = _NEXT.match(self.code, start)
        return links, start

    def arguments(self, inside: Span | None) -> dict[str, Span]:
        """By position and by keyword, as ``frameworks.Row`` names them. The keys of a literal count as keywords."""
        found: dict[str, Span] = {}
        position = 0
        for start, end in self.items(inside) if inside else ():
            key = _KEY.match(self.text, start, end)
            if key and (key[1] or key[2]) and not self._is_lambda(key):
                found.setdefault(key[1] or key[2], (key.end(), end))
                continue
            found[str(position)] = found["-1"] = start, end
            position += 1
            if self.code[start] in "[{" and end - start < _LONGEST_OPTIONS:
                for first, last in self.items((start + 1, self.closer(start))):
                    if key := _KEY.match(self.text, first, last):
                        found.setdefault(key[1] or key[2], (key.end(), last))
        return found

    def _is_lambda(self, key: re.Match[str]) -> bool:
        return key[0].rstrip().endswith("=>") and key[0].lstrip()[0] not in "\"'"

    def items(self, inside: Span) -> list[Span]:
        code, (start, end), spans = self.code, inside, []
        at = start
        while True:
            mark = _ITEM_MARK.search(code, at, end)
            if mark and mark[0] != ",":
                at = self.closer(mark.start()) + 1
                continue
            stop = mark.start() if mark else end
            item = code[start:stop]
            if item.strip():
                spans.append((stop - len(item.lstrip()), start + len(item.rstrip())))
            if not mark:
                return spans
            start = at = stop + 1

    def _skip_back(self, end: int) -> int:
        while end > 0 and self.code[end - 1].isspace():
            end -= 1
        return end
