"""XML: the outer elements, those that carry a name, and the files that it includes."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts, Import, Symbol
from coldstart.languages.engine.line_outline import LineCounter, Outline

# Elements without a name are listed only this far down; named ones, this many listed levels down.
MAX_PLAIN_DEPTH = 2
MAX_DEPTH = 4
# A closing tag looks this far up for its partner, past elements that were left open.
MAX_UNCLOSED = 8

_TAG = re.compile(
    r"""<(?:!--[\s\S]*?(?:-->|\Z)|!\[CDATA\[[\s\S]*?(?:\]\]>|\Z)
      |(/?)([^\W\d][\w:.-]*)([^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*))""",
    re.VERBOSE,
)
_NAME = re.compile(r"""[\s:](?:id|[Nn]ame|Include|Key|Class)\s*=\s*["'](?:@\+?id/)?([^"'\n]+)""")
# Maven names an element by a child, which comes first or after the group.
_NAMING_CHILD = re.compile(r">\s*(?:<groupId>[^<]*</groupId>\s*)?<(?:artifactId|id|name)>([^<\n]+)<")
_INCLUDING_TAGS = frozenset({"import", "include", "Import", "ProjectReference"})
_INCLUDED = re.compile(
    r"""\s(?:schemaLocation|href|resource|file|Project|Include)\s*=\s*["']([^"'\n:$]+)["']"""
)


def extract(path: str, text: str, language: str) -> Facts:
    outline, lines = Outline(), LineCounter(text)
    imports = []
    elements: list[tuple[str, Symbol | None]] = []  # all that are open
    listed: list[Symbol] = []  # those of them that are symbols
    for match in _TAG.finditer(text):
        closing, tag, attributes = match.groups()
        if not tag:
            continue
        if not closing:
            symbol = None
            name = _name(match, len(elements)) if len(listed) < MAX_DEPTH else ""
            if name:
                # The root element would only lengthen every name.
                parent = listed[-1] if len(listed) > 1 else None
                symbol = outline.add(max(1, len(listed)), parent, name, "element", lines.at(match.start()))
                listed.append(symbol)
            elements.append((tag, symbol))
            if tag.rpartition(":")[2] in _INCLUDING_TAGS and (target := _INCLUDED.search(attributes)):
                imports.append(Import(target[1].replace("\\", "/"), "", "", lines.at(match.start())))
        if closing or attributes.endswith("/"):
            for _ in range(_distance_to_partner(elements, tag)):
                if elements.pop()[1]:
                    listed.pop().end = lines.at(match.end())
    for symbol in listed:
        symbol.end = lines.last_filled(len(text))
    facts = outline.facts()
    facts.imports = imports
    return facts


def _name(tag: re.Match[str], depth: int) -> str:
    given = _NAME.search(tag[3]) if tag[3] else _NAMING_CHILD.match(tag.string, tag.end())
    if given and given[1].strip():
        return given[1].strip()
    return tag[2] if depth < MAX_PLAIN_DEPTH and not tag[3].endswith("/") else ""


def _distance_to_partner(elements: list[tuple[str, Symbol | None]], tag: str) -> int:
    for distance in range(1, min(len(elements), MAX_UNCLOSED) + 1):
        if elements[-distance][0] == tag:
            return distance
    return 0
