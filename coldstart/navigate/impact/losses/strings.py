"""Strings that a change took away and that stand for something: an event, a queue, a variable.

Whether such a string was the thing or only one of its users is not written anywhere. It surely was the thing if it
gave way to a brand-new one.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from coldstart.languages.registry import DATA, category_of, language_of
from coldstart.navigate.impact.file_change import FileChange
from coldstart.navigate.impact.losses.loss import (
    DOUBTFUL,
    IN_DATA,
    IN_PROSE,
    STRING,
    SURE,
    TALK,
    TEXT,
    Left,
    Loss,
    is_telling,
)  # fmt: skip
from coldstart.navigate.impact.losses.text_search import FEW_FILES, Hit, TextSearch, left_of

_IDENTIFYING = re.compile(
    r"(?!(application|text|image)/|(?i:utf-?\d)|\w+://|v?\d)(?=.*[A-Za-z]{3})[\w/][\w./:@{}<>$*-]{3,150}"
)
_BARE_VALUE = re.compile(r"(?:[:=-] +|=)([\w./-]+)(?==|\s*$)")
_IMPORT = re.compile(
    r"\s*(import|from|export .* from|use|#include|\} from)\b|.*\b(require|import)(_relative)?[( ]"
)
_EVENT = re.compile(r"""(?i)(\b(on|once|off)|emit|publish|subscribe|dispatch|trigger|listener)\(["'`]\Z""")
_LONGEST_LINE = 1000


def lost_strings(search: TextSearch, file: FileChange, new_text: str) -> Iterator[Loss]:
    old_lines, new_lines = file.old_text.split("\n"), new_text.split("\n")
    had, has = set(old_lines), set(new_lines)
    is_data = category_of(language_of(file.path)) == DATA
    kept = {text for line in has for text in _strings(line, is_data)}
    added = {_shape(line, is_data): line for line in new_lines if line not in had}
    seen = set(kept)
    for number, line in enumerate(old_lines, 1):
        own = [] if line in has else _strings(line, is_data)
        if not own or _IMPORT.match(line) or line.lstrip().startswith(("//", "# ", "* ")):
            continue
        successors = dict(zip(own, _strings(added.get(_shape(line, is_data), ""), is_data)))
        for text in [text for text in own if text not in seen and _IDENTIFYING.fullmatch(text)]:
            seen.add(text)
            left = _users(search, file, line, text, successors.get(text, ""))
            yield Loss(text, text, file.path, number, TEXT, left)


def _strings(line: str, is_data: bool) -> list[str]:
    if len(line) > _LONGEST_LINE:
        return []
    quoted = [found[0][1:-1] for found in STRING.finditer(line)]
    return quoted if quoted or not is_data else _BARE_VALUE.findall(line)


def _shape(line: str, is_data: bool) -> str:
    """The line without its strings, by which the one that took its place is known."""
    for text in filter(None, _strings(line, is_data)):
        line = line.replace(text, "")
    return line


def _users(search: TextSearch, file: FileChange, line: str, text: str, successor: str) -> list[Left]:
    is_renamed = bool(_IDENTIFYING.fullmatch(successor)) and search.is_brand_new(successor)
    is_sure = is_renamed and is_telling(text)
    most = FEW_FILES * (5 if is_sure or (is_renamed and text.startswith("/")) else 1)
    if not (is_renamed or is_telling(text)) or len(search.holders[text]) > most:
        return []
    is_a_file = "." in text and search.relations.called(text.rpartition("/")[2])
    if is_a_file or search.was_moved(text, file):
        return []
    hits = [hit for hit in search.hits(text) if not hit.is_in_a_longer_name]
    if search.is_defined(text):  # the string only named that symbol, unless an event is called the same
        is_event = is_renamed and bool(_EVENT.search(line.partition(text)[0]))
        hits = [hit for hit in hits if is_event and _EVENT.search(hit.before)]
    if not is_renamed and any(hit.setting != IN_PROSE and search.is_key(hit, text) for hit in hits):
        return []  # one user fewer of a key that is still defined

    def weigh(hit: Hit) -> int | None:
        is_whole = hit.string == text or (text.isupper() and is_telling(text))
        if not is_whole and not (is_telling(text) and hit.setting in (IN_DATA, IN_PROSE)):
            return None
        return TALK if hit.setting == IN_PROSE else SURE if is_sure and is_whole else DOUBTFUL

    left = left_of([(hit, weigh(hit)) for hit in hits])
    return left if is_renamed or any(it.level != TALK for it in left) else []
