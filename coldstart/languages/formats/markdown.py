"""Markdown: headings, each with the range of its section."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.engine.line_outline import MAX_SYMBOLS, LineCounter, Outline

# The text gets a leading newline, since a literal first character makes a search several times faster.
_BLOCK = re.compile(
    r"""\n(?:[ \t]*(?:[-*+][ ]+|\d+\.[ ]+)?(?P<fence>`{3,}(?!`)(?=[^`\n]*$)|~{3,}(?!~))
             (?:[\s\S]*?\n[ \t]*(?P=fence)[`~]*[ \t]*$|[\s\S]*)
      |[ ]{0,3}<!--[\s\S]*?(?:-->|\Z)
      |[ ]{0,3}(?P<marks>\#{1,6})[ \t](?P<title>.*)
      |(?<![^\n]\n)[ ]{0,3}(?P<underlined>[^\s>|<*+-].*)\n[ ]{0,3}(?P<rule>=+|--+)[ \t]*$)""",
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\n(---|\+\+\+)[ \t]*\n[\s\S]*?\n\1[ \t]*(?=\n)")
# Link targets, tags outside code, explicit anchors, and marks of emphasis.
_DECORATION = re.compile(r"`([^`]*)`|!?\[|\](?:\([^()]*\))?|</?\w[^<>]*>|\{#[\w-]*\}|\*\*|\\(?=[^\w\s])")


def extract(path: str, text: str, language: str) -> Facts:
    outline, lines = Outline(), LineCounter(text)
    sections: list[tuple[int, Symbol]] = []

    def close_sections(level: int, offset: int) -> None:
        while sections and sections[-1][0] >= level:
            sections.pop()[1].end = lines.last_filled(offset)

    padded = "\n" + text
    front_matter = _FRONT_MATTER.match(padded)
    for block in _BLOCK.finditer(padded, front_matter.end() if front_matter else 0):
        title = _plain(block["title"] or block["underlined"] or "")
        if title:
            level = len(block["marks"]) if block["marks"] else 1 + block["rule"].startswith("-")
            close_sections(level, block.start())
            sections.append(
                (level, outline.add(len(sections), None, title, "heading", lines.at(block.start())))
            )
    close_sections(0, len(text))
    return outline.facts(MAX_SYMBOLS)


def _plain(title: str) -> str:
    words = _DECORATION.sub(lambda match: match[1] or "", title).split()
    if words and not words[-1].strip("#"):
        words.pop()
    return " ".join(words)
