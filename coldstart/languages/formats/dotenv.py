"""Environment files: the names of the variables, and never any part of a value.

A value may run over several lines, and a line of base64 can look like an assignment. So a value is
consumed with its name, and where its end is in doubt, too much is consumed.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts
from coldstart.languages.engine.line_outline import LineCounter, Outline

_ARMOURED = r"-----BEGIN[\s\S]*?(?:-----END|\Z)"
_ASSIGNMENT = re.compile(
    rf"""^[ \t]*(?:export[ \t]+)?(?P<name>[A-Za-z_][\w.-]*)[ \t]*=(?!=)[ \t]*(?P<value>
          (?:"[^"\\]*(?:\\[\s\S][^"\\]*)*"?|'[^']*'?|`[^`]*`?|<<[\s\S]*)?
          (?:{_ARMOURED}|\\\n|[^\n])*)
        |{_ARMOURED}""",
    re.VERBOSE | re.MULTILINE,
)


def extract(path: str, text: str, language: str) -> Facts:
    outline, lines = Outline(), LineCounter(text)
    for match in _ASSIGNMENT.finditer(text):
        name = match["name"]
        if name and (match["value"].strip() or not _may_be_encoded(name)):
            symbol = outline.add(0, None, name, "variable", lines.at(match.start()))
            symbol.end = lines.at(match.end() - 1)
    return outline.facts()


def _may_be_encoded(name: str) -> bool:
    """Whether `name=` could be the padded last line of a key rather than an empty variable."""
    return not (name.isupper() and (name.isalpha() or "_" in name))
