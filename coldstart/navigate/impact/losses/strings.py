"""Strings that a change took away and that stand for something: an event, a queue, a variable, a flag.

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
    FLAG,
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
_STYLE = re.compile(r"""\bclass(?:Name)?=["'{`]+\Z""")
# Of argparse, click, commander, and Go's flag and pflag.
_FLAG = re.compile(
    r"""(?:add_argument|add_?[oO]ption|\.option)\(\s*(?:["']-\w["'],\s*)?["'](?:-\w,? )?--([\w-]+)"""
    r"""|(?:\bflag|Flags\(\))\.(?!Get|Lookup|Set|Changed|Mark)\w+\((?:&[\w.]+, )?"([\w-]+)"(?=,)"""
)
_READS_A_FLAG = re.compile(
    r"""(?:\b(?:args|opts|options)(?:\.|(?:\[|\.get\()["'])|\.(?:Get\w*|Lookup|Changed)\(")\Z"""
)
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


def lost_flags(search: TextSearch, file: FileChange, new_text: str) -> Iterator[Loss]:
    """Other programs have flags of the same name, so only what the declaring file reads of one is sure."""
    kept = {found[1] or found[2] for found in _FLAG.finditer(new_text)}
    program = file.path.rpartition("/")[2].partition(".")[0]
    for found in _FLAG.finditer(file.old_text):
        flag = found[1] or found[2]
        first, *rest = flag.split("-")
        names = {flag, flag.replace("-", "_"), first + "".join(map(str.title, rest))}
        if flag in kept or search.was_moved(flag, file):
            continue
        kept.add(flag)
        hits = [
            (name, hit) for name in sorted(names) for hit in search.hits(name) if not hit.is_in_a_longer_name
        ]
        verdicts: list[tuple[Hit, int | None]] = []
        for name, hit in hits:
            is_here = hit.path in (file.path, file.renamed_to)
            if _READS_A_FLAG.search(hit.before) and is_here:  # unless `dest` or an assignment now gives it
                is_given = re.search(
                    rf"""(?:dest=|add_argument\(\s*)["']{name}["']|\b{name} ?=[^=]""", new_text
                )
                verdicts.append((hit, None if is_given else TALK if hit.is_talk else SURE))
            elif hit.before.endswith("--") and (program in hit.before or is_telling(flag)):
                verdicts.append((hit, TALK if hit.is_talk else None if _FLAG.search(hit.line) else DOUBTFUL))
        line = file.old_text.count("\n", 0, found.end()) + 1
        yield Loss("--" + flag, flag, file.path, line, FLAG, left_of(verdicts))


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
    is_sure = is_renamed and is_telling(text) and successor.lower() != text.lower()  # a header has any case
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
    if _STYLE.search(line.partition(text)[0]):  # another element may keep the class
        hits = [hit for hit in hits if not _STYLE.search(hit.before)]
    if not is_renamed and any(hit.setting != IN_PROSE and search.is_key(hit, text) for hit in hits):
        return []  # one user fewer of a key that is still defined

    def weigh(hit: Hit) -> int | None:
        is_heard = hit.before.endswith((" @", "v-on:", " on:")) and hit.after.startswith(("=", "."))
        is_whole = hit.string == text or is_heard or (text.isupper() and is_telling(text))
        if not is_whole and not (is_telling(text) and hit.setting in (IN_DATA, IN_PROSE)):
            return None
        return TALK if hit.setting == IN_PROSE else SURE if is_sure and is_whole else DOUBTFUL

    left = left_of([(hit, weigh(hit)) for hit in hits])
    return left if is_renamed or any(it.level != TALK for it in left) else []
