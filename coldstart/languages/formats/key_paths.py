"""The keys of settings, translations and literal maps, each with those that enclose it.

They are too many to index, so a query reads them from the few files that it needs.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from coldstart.languages.engine.line_outline import LineCounter
from coldstart.languages.registry import CODE, category_of, language_of

_DEEPEST = 12  # enclosing keys that are kept
_QUOTED = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_BRACKETED = re.compile(
    rf"""(?P<open>[{{\[(])|(?P<close>[}}\])])|(?P<comma>,)|(?://|\#[ ])[^\n]*|/\*[\s\S]*?(?:\*/|\Z)
        |(?P<word>{_QUOTED}|[\w$]+)(?P<colon>[ \t]*(?::(?!:)|=>))?""",
    re.VERBOSE,
)
_ENTRY = re.compile(
    rf"""^(?P<indent>[ \t]*(?:-[ ]+)*)(?:
        \[+(?P<section>[^\]\n]+)\]+[ \t]*$
        |(?:export[ ]+)?(?P<key>{_QUOTED}|\w[\w./-]*)[ \t]*(?:=|:(?!\S)|$(?<=:))[ \t]*(?P<value>[^\s\#&])?)""",
    re.VERBOSE | re.MULTILINE,
)
_NAMED = re.compile(r"""^msgid "(.+)"|\b(?:name|[kK]ey|id)="(?:@\+id/)?([\w.:-]+)\"""", re.MULTILINE)
_BY_LINES = (".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".strings", ".ftl", ".tfvars")
_BY_NAMES = (".po", ".pot", ".xml", ".resx", ".xlf", ".xliff", ".config", ".xaml")
_BY_BRACKETS = (".json", ".jsonc", ".json5", ".arb")


class Key(NamedTuple):
    names: tuple[str, ...]  # the outermost first
    line: int

    @property
    def dotted(self) -> str:
        return ".".join(self.names)


def keys_of(path: str, text: str) -> list[Key]:
    language = language_of(path)
    if language == "env" or path.endswith(_BY_LINES):
        return list(_by_lines(text, is_nested=language == "yaml"))
    if path.endswith(_BY_NAMES):
        lines = LineCounter(text)
        return [Key((found[1] or found[2],), lines.at(found.start())) for found in _NAMED.finditer(text)]
    return list(_by_brackets(text)) if path.endswith(_BY_BRACKETS) or category_of(language) == CODE else []


def _by_lines(text: str, is_nested: bool) -> Iterator[Key]:
    lines = LineCounter(text)
    section: tuple[str, ...] = ()
    above: list[tuple[int, str]] = []
    leaf = len(text)  # the indentation past which a line is the rest of a value
    for entry in _ENTRY.finditer(text):
        indent = len(entry["indent"])
        if entry["section"] and not is_nested:
            section = tuple(name.strip("\"' ") for name in entry["section"].split("."))
            yield Key(section, lines.at(entry.start()))
        elif entry["key"] and indent <= leaf:
            while above and above[-1][0] >= indent:
                above.pop()
            key = entry["key"].strip("\"'")
            yield Key((*section, *(name for _, name in above[-_DEEPEST:]), key), lines.at(entry.start()))
            if is_nested:
                above.append((indent, key))
                leaf = indent if entry["value"] else len(text)


def _by_brackets(text: str) -> Iterator[Key]:
    """A key stands first in braces or square brackets, or after a comma in them."""
    lines = LineCounter(text)
    opened: list[tuple[str, tuple[str, ...]]] = [("(", ())]  # each bracket, and the keys that lead into it
    last: tuple[str, ...] = ()  # the keys whose value a bracket here would be
    may_be_key = False
    for token in _BRACKETED.finditer(text):
        bracket, above = opened[-1]
        if token["open"]:
            opened.append((token[0], last or (above if may_be_key else ())))
        elif token["close"] and len(opened) > 1:
            opened.pop()
        elif not token.lastgroup:
            continue  # a comment
        last = ()
        if token["colon"] and may_be_key and bracket != "(":
            last = (*above[-_DEEPEST:], token["word"].strip("\"'"))
            yield Key(last, lines.at(token.start()))
        may_be_key = bool(token["open"] or token["comma"])
