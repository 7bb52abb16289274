"""YAML: keys by their indentation, named list items, and Kubernetes resources."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.engine.line_outline import LineCounter, Outline

MAX_DEPTH = 4

# The text gets a leading newline, since a literal first character makes a search several times faster.
# Lines indented beyond MAX_DEPTH levels of four spaces are not even looked at.
_ENTRY = re.compile(
    r"""\n(?P<indent>[ ]{0,12})(?:
        (?P<dash>-)(?!\S)(?:[ ]+(?:name|id):[ ]+(?P<label>[\w"'][^\n#]*))?
        |(?P<key>"[^"\n]*"|'[^'\n]*'|[^\s#"'\[\]{}&*!|>%,?][^\n:#]*(?::[^\s:#]+)*):(?!\S)
         (?:[ \t]+[&!]\S*){0,2}[ \t]*(?P<scalar>[^\s#])?)""",
    re.VERBOSE,
)
_KIND = re.compile(r"\nkind: +(\w+)")
_RESOURCE_NAME = re.compile(r"""\nmetadata: *\n( +)(?! )(?:.*\n\1){0,30}?name: +["']?([\w.:-]+)""")
_DOCUMENT_END = re.compile(r"\n---(?!\S)|\Z")


def extract(path: str, text: str, language: str) -> Facts:
    reader = _Reader(text)
    start = 0
    for end in _DOCUMENT_END.finditer(reader.text):
        reader.read_document(start, end.start())
        start = end.end()
    return reader.outline.facts()


class _Reader:
    __slots__ = ("text", "lines", "outline", "open")

    def __init__(self, text: str) -> None:
        self.text = "\n" + text
        self.lines = LineCounter(text)
        self.outline = Outline()
        self.open: list[tuple[int, Symbol]] = []  # with their ranks, outermost first

    def read_document(self, start: int, end: int) -> None:
        self._open_resource(start, end)
        leaf_rank = None  # what is deeper than a leaf is its value, whatever it looks like
        for entry in _ENTRY.finditer(self.text, start, end):
            # A list may stand at the indentation of its key and still be inside it.
            rank = 2 * len(entry["indent"]) + bool(entry["dash"])
            if leaf_rank is not None and rank > leaf_rank:
                continue
            self._close(rank, entry.start())
            name = (entry["key"] or entry["label"] or "").strip(" \t\"'")
            if name and name != "<<":
                self._open(rank, name, "item" if entry["dash"] else "key", self.lines.at(entry.start()))
            is_leaf = entry["scalar"] or not entry["key"] or len(self.open) >= MAX_DEPTH
            leaf_rank = rank if is_leaf else None
        self._close(-1, end)

    def _open_resource(self, start: int, end: int) -> None:
        kind = _KIND.search(self.text, start, end)
        name = kind and _RESOURCE_NAME.search(self.text, start, end)
        first = name and _ENTRY.search(self.text, start, end)
        if kind and name and first:
            self._open(-1, f"{kind[1]}.{name[2]}", "resource", self.lines.at(first.start()))

    def _open(self, rank: int, name: str, kind: str, line: int) -> None:
        parent = self.open[-1][1] if self.open else None
        self.open.append((rank, self.outline.add(len(self.open), parent, name, kind, line)))

    def _close(self, rank: int, offset: int) -> None:
        if self.open and self.open[-1][0] >= rank:
            line = self.lines.last_filled(offset, "#")
            while self.open and self.open[-1][0] >= rank:
                symbol = self.open.pop()[1]
                symbol.end = max(symbol.start, line)
