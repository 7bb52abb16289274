"""Objective-C: its classes, methods and messages by a table, and all the rest as the C that it is."""

from __future__ import annotations

import re

from coldstart.languages.c import extractor as c
from coldstart.languages.engine.facts import Facts
from coldstart.languages.outlines.reading import facts_of, masked
from coldstart.languages.outlines.tables import OBJC

_BEFORE_SELECTOR = re.compile(r"(?<=[\w\])])(?<!\bcase)(?<!\bin)(?<!\breturn) (?=[a-z]\w*[:\]])")
_ITS_OWN = re.compile(r"^[ \t]*(?:@|NS_ASSUME_).*", re.M)
_ENUM = re.compile(r"typedef +NS_(?:ENUM|OPTIONS) *\(\w+, *(\w+)\)")
_SIGNS = re.compile(r"^[ \t]*(?:#[ \t]*(?:import|include)|@)", re.M)


def visible(path: str, text: str) -> str:
    """``[tile save]`` as ``[tile.save]``, which reads as a member of any language does."""
    return _BEFORE_SELECTOR.sub(".", masked(text, OBJC))


def extract(path: str, text: str, language: str) -> Facts:
    if not _SIGNS.search(text):  # MATLAB and Mathematica use the extension too
        facts = Facts()
        facts.problem = "no symbols: it is not Objective-C"
        return facts
    own = facts_of(text, visible(path, text), OBJC, language)
    lines = _ITS_OWN.sub("", _ENUM.sub(r"enum \1", text)).split("\n")
    for symbol in own.symbols:
        if symbol.kind in ("method", "property"):
            lines[symbol.start - 1 : symbol.end] = [""] * (symbol.end - symbol.start + 1)
    facts = c.extract(path, "\n".join(lines), "c")
    facts.symbols = sorted(facts.symbols + own.symbols, key=lambda symbol: symbol.start)
    in_methods = {line for it in own.symbols if it.kind == "method" for line in range(it.start, it.end + 1)}
    facts.calls += [call for call in own.calls if "." in call[0] or call[1] in in_methods]
    return facts
