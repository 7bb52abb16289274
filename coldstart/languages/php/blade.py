"""Blade templates: their sections, the views and components that they use, and their PHP.

kind                              value
@extends, @include and the like   a view's dotted name
component                         the name in ``<x-name>``
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import blank
from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.php import extractor

_COMMENT = re.compile(r"\{\{--.*?(?:--\}\}|\Z)|@verbatim\b.*?(?:@endverbatim|\Z)", re.S)
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\)){0,2000}\)"
_CODE = re.compile(
    rf"""\{{\{{(?<!@\{{\{{)(.*?)(?:\}}\}}|\Z) | \{{!!(.*?)(?:!!\}}|\Z) | <\?(?:php|=)(.*?)(?:\?>|\Z)
       | @(?<![\w@]@)(?!media|import)\w+\ ?({_ARGUMENTS}) | @php\b(.*?)(?:@endphp|\Z)""",
    re.S | re.X,
)
_TAG = re.compile(
    r"""@(?<![\w@]@)(?:
          (?: (?P<uses>extends|include|includeIf|each|component) \s*\(
            | (?P<maybe>includeWhen|includeUnless) \s*\( [^,\n]{1,200}, )
          \s*["'](?P<view>[\w./:-]+)["']\s*[,)]
        | (?P<opens>section|yield) \s*\(\s* ["'](?P<name>[\w-]+)["'] \s*(?P<inline>,)?
        | (?P<closes>endsection|stop|show|overwrite)\b )
      | <x-(?!slot\b)(?P<component>[\w.-]+)(?![\w.:-])""",
    re.X,
)


def read_blade(path: str, text: str) -> Facts:
    text = _COMMENT.sub(lambda comment: blank(comment[0]), text)
    facts = extractor.extract(path, "<?php " + _code_of(text), "php")
    lines = LineCounter(text)
    opened: list[Symbol] = []
    for tag in _TAG.finditer(text):
        line = lines.at(tag.start())
        if tag["view"]:
            facts.hints.append(("@" + (tag["uses"] or tag["maybe"]), tag["view"], line))
        elif tag["component"]:
            facts.hints.append(("component", tag["component"], line))
        elif tag["opens"]:
            facts.symbols.append(Symbol(tag["name"], "block", line, line))
            if tag["opens"] == "section" and not tag["inline"]:
                opened.append(facts.symbols[-1])
        elif opened:
            opened.pop().end = line
    facts.symbols.sort(key=lambda symbol: symbol.start)
    return facts


def _code_of(text: str) -> str:
    """The PHP alone, each piece on the line where it stood."""
    pieces: list[str] = []
    position = 0
    for found in _CODE.finditer(text):
        start, end = found.span(found.lastindex or 0)
        pieces += "\n" * text.count("\n", position, start), text[start:end], ";"
        position = end
    return "".join(pieces)
