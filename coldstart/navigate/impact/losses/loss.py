"""Something that a change took away, and the lines that are left with it."""

from __future__ import annotations

import re
from typing import NamedTuple

from coldstart.index.store import roles
from coldstart.languages.engine.facts import Symbol
from coldstart.languages.registry import CODE, LANGUAGES, PROSE, is_parsed
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import parts

# How sure it is that a line is broken. Only the first fails --check; the last is only talk.
SURE, DOUBTFUL, TALK = 0, 1, 2
# What was done to it, in a page's words.
GONE, NARROWED, STRANDED = "removed", "no longer visible there", "moved out of reach"
PARAMETER, KEY, TEXT, FILE = "parameter removed", "key removed", "text removed", "file gone"
ROUTE, ROUTE_NAME, UNPASSED = "route removed", "route's name removed", "no longer passed to the template"
ARITY, FLAG = "takes another number of arguments", "flag removed"
# Where a word stands. The first is in a parsed language, and only the sorter knows it.
IN_CODE = "code"
IN_PROSE, IN_STRING, IN_TEMPLATE, IN_DATA, IN_UNPARSED = "prose", "string", "template", "data", "unparsed"

STRING = re.compile(r""""((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`([^`\n]*)`""")
_TEMPLATE_SIGNS = re.compile(r"""\{\{|\{%|<%|[\w\])]="|\{[#:@]\w|</?\w+[ >]""")
_HISTORY = re.compile(
    r"(?i)(^|/)(migrations?|migrate|alembic|changelogs?|releases?|docs?)/|\.(snap|patch|diff|log)$"
)
_SQL = re.compile(
    r"\b(?:SELECT|WHERE|UPDATE|SET|JOIN|(?:ORDER|GROUP) BY|AND|FROM) "
    r"|(?i:\bselect .* from |\binsert into |\bupdate \w+ set |\bdelete from )"
)
_COMPONENTS = (".vue", ".svelte")
_ALONE = re.compile(r"\s*\w+\s*")
_NEARBY = 300  # characters before a word that tell where it stands


class Left(NamedTuple):
    path: str
    line: int
    level: int
    role: str  # of `occurrence`: a call, a use or a mention


class Loss(NamedTuple):
    text: str  # a dotted name, a key, a string or a path
    word: str  # what the lines have of it
    path: str
    line: int  # in the old version
    how: str
    left: list[Left]
    symbol: Symbol | None = None


def is_telling(word: str) -> bool:
    """Whether another thing is unlikely to have this name by chance."""
    pieces = [piece for name in re.findall(r"\w+", word) for piece in parts(name)]
    return len(pieces) > 1 and sum(map(len, pieces)) > 6


def is_history(path: str) -> bool:
    """Whether it tells of what was, and so may keep any name."""
    return bool(_HISTORY.search(path))


def string_around(line: str, column: int) -> str | None:
    """The text between the quotes that hold this column."""
    start = max(column - _NEARBY, 0) if len(line) > 4 * _NEARBY else 0
    for found in STRING.finditer(line, start, column + 4 * _NEARBY):
        if found.start() < column < found.end():
            return found[0][1:-1]
    return None


def setting_of(relations: Relations, path: str, number: int, column: int) -> str:
    """For a word that is not IN_CODE."""
    language, line = LANGUAGES[relations.language(path)], relations.line(path, number)
    if language.category == PROSE or relations.role(path) == roles.PROSE or is_history(path):
        return IN_PROSE
    before = STRING.sub("", line[max(column - _NEARBY, 0) : column]).replace("://", "")
    openings = [mark.partition("…")[0] for mark in language.comments] or ["<!--", "{#", "# ", "/*", "// "]
    string = string_around(line, column)
    if before.lstrip().startswith((*openings, "* ")) or (
        string is None and any(map(before.__contains__, openings))
    ):
        return IN_PROSE
    if language.category != CODE:
        is_markup = relations.role(path) == roles.MARKUP or _TEMPLATE_SIGNS.search(line[: 4 * _NEARBY])
        return IN_TEMPLATE if is_markup else IN_DATA
    if not is_parsed(language.name):
        return IN_UNPARSED
    if language.name == "shell" and string is None:
        return IN_DATA  # a command's argument
    if _TEMPLATE_SIGNS.search(line[: 4 * _NEARBY]) and language.family == "javascript":
        return IN_TEMPLATE
    if string is None and (path.endswith(_COMPONENTS) or (path.endswith("sx") and _ALONE.fullmatch(line))):
        return IN_TEMPLATE  # a tag or an expression that runs over several lines
    # The first is Ruby's symbol, or an atom.
    if re.search(r"[ (\[]:$", before) or _SQL.search(line[: 4 * _NEARBY]):
        return IN_STRING
    return IN_STRING if string is not None and " " not in string.strip() else IN_PROSE
