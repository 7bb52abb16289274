"""Variables that a view no longer passes to a template which still reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.index.store import roles
from coldstart.navigate.graph.holders import numbers_of, offsets_of
from coldstart.navigate.impact.file_change import FUNCTION_KINDS, FileChange
from coldstart.navigate.impact.losses.loss import DOUBTFUL, STRING, SURE, UNPASSED, Left, Loss, is_telling
from coldstart.navigate.impact.losses.text_search import TextSearch
from coldstart.navigate.uses.occurrence import MENTION

# In quotes, as a key or a named argument, or alone in an object.
_PASSED = re.compile(r"""["'](\w+)["']|(?<![\w.$])(\w+)(?=[ \t]*(?:[:,}]|=(?!=)))""")
_WORD = re.compile(r"\w+")
_RENDERS = re.compile(r"(?i)render|view|template|return|include|extends|import")
_INCLUDES = re.compile(r"(?i)\b(?:include|extends|render|partial|template)\b[^\n]{0,200}")
_IN_AN_EXPRESSION = re.compile(r"(?:\{\{|\{%|\{!!|<%|[$#*]\{|@\w+ ?\()(?:(?!\}\}|%\}|%>).)*\Z", re.DOTALL)
_NO_VARIABLE = re.compile(r"(?:[\w)\]]\.|->|\|\s*)\Z")  # a member or a filter
_BINDS = r"\b(?:for|set|as|let|const|var|macro)\s+(?:\w+\s*[,(]\s*)*\$?{0}\b|\bwith\b[^}}\n]*\b{0}="
_TESTED = r"\b(?:if|isset|unless)\b[^}}\n]*\b{0}\b|\b{0}\s*(?:\|\s*default|\?\?)"
_NEARBY, _MOST_TEMPLATES = 200, 30


def lost_variables(search: TextSearch, file: FileChange) -> Iterator[Loss]:
    if not (file.old_text and file.new_text and search.templates) or roles.is_test(file.path):
        return
    old_lines, new_lines = file.old_lines, file.new_lines
    views = [(old, new) for old, new in file.edited if new.kind in FUNCTION_KINDS]
    # A handler without a name is no symbol, so then the whole file is taken as the view.
    spans = [((old.start, old.end), (new.start, new.end), new.name) for old, new in views]
    gone = {n for symbol in file.outermost_removed() for n in range(symbol.start, symbol.end + 1)}
    for (first, last), (start, end), name in spans or [((1, len(old_lines)), (1, len(new_lines)), "")]:
        body = new_lines[start - 1 : end]
        kept, lost = set(_WORD.findall("\n".join(body))), {}
        for number, line in enumerate(old_lines[first - 1 : last], first):
            lost.update({it[1] or it[2]: number for it in _PASSED.finditer(line) if number not in gone})
        words = sorted(lost.keys() - kept)
        named = _named(search, body) if words else []
        if words and not named:  # a class may name the template for its methods
            owners = search.relations.named(file.path, name.rpartition(".")[0]) if "." in name else []
            settings = (line for it in owners for line in new_lines[it.start - 1 : it.end][:_NEARBY])
            named = _named(search, [line for line in settings if "template_name" in line])
        templates = _with_parts(search, named)
        for word in words if templates else ():
            is_sure = is_telling(word) and not search.was_moved(word, file)
            is_sure = is_sure and not numbers_of(file.new_text, word)
            left = [it for path in templates for it in _reads(search, path, word, is_sure and path in named)]
            if left:
                yield Loss(word, word, file.path, lost[word], UNPASSED, left)


def _named(search: TextSearch, lines: list[str]) -> list[str]:
    """The templates that these lines name. Without an extension, only where they seem to render it."""
    found = [
        path
        for line in lines
        for string in STRING.finditer(line)
        for name in [string[0][1:-1].lstrip("./")]
        for path in search.templates.get(name, ()) or search.templates.get(name.replace(".", "/"), ())
        if path.endswith(name) or _RENDERS.search(line)
    ]
    return list(dict.fromkeys(found))[:_MOST_TEMPLATES]


def _with_parts(search: TextSearch, named: list[str]) -> list[str]:
    """Also what they include or extend, which sees the same variables."""
    found = named[:]
    for path in found:
        parts = _named(search, _INCLUDES.findall(search.relations.texts[path]))
        found += [part for part in parts if part not in found][: _MOST_TEMPLATES - len(found)]
    return found


def _reads(search: TextSearch, path: str, word: str, is_sure: bool) -> list[Left]:
    """A template that asks whether it has a variable does without it."""
    text = search.relations.texts[path]
    if word not in text or re.search(_BINDS.format(word), text):
        return []
    level = SURE if is_sure and not re.search(_TESTED.format(word), text) else DOUBTFUL
    lines = ((number, search.relations.line(path, number)) for number in numbers_of(text, word))
    return [
        Left(path, number, level, MENTION)
        for number, line in lines
        if any(_is_read(line, at, at + len(word)) for at in offsets_of(line, word))
    ]


def _is_read(line: str, start: int, end: int) -> bool:
    before = line[max(start - _NEARBY, 0) : start]
    expression = _IN_AN_EXPRESSION.search(before)
    if not expression or _NO_VARIABLE.search(before) or re.match(r"=(?!=)", line[end : end + 2]):
        return False
    is_tag = expression[0].rstrip("- ") == "{%"
    return not is_tag and not re.search("[\"']", STRING.sub("", expression[0]))
