"""``kb status`` with what it takes the code index to know: where the first notes would be of most use."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from coldstart.index.store.keys import definition_key
from coldstart.keeper.access import INDEX_OPTIONS, with_index
from coldstart.notebook import commands
from coldstart.notebook.read.opening import open_notebook
from coldstart.pages.notebook_data import unnoted_files
from coldstart.repo.read import read_text
from coldstart.repo.root import find_root
from coldstart.system.command import FLAG, Answer, Command, Option
from coldstart.text.budget import Section, fit, more
from coldstart.text.display import clip, one_line, plural
from coldstart.text.marks import BLOCK_END, BLOCK_START

if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot
    from coldstart.system.command import Arguments

_FILES_NAMED = 8  # of each kind
_RULE_WIDTH = 200
_MOST_DEFINERS = 3  # a name that more files define points at none
_RULE_FILE = re.compile(
    r"(?i)(?:^|/)(?:(?:claude|agents|gemini)(?:\.local|\.override)?\.md|(?:adrs?|decisions|decision[-_]records)/.+"
    r"\.(?:md|rst|txt|adoc)|adr[-_]?\d[^/]*\.md)$"
)
# In backticks; or shaped as no word of prose is: a path, a call, snake_case or camelCase.
_NAME = re.compile(
    r"`([^`\s]{2,200})`|(?<![\w./-])([\w-]+(?:[./][\w-]+)+|\w+(?=\()|\w*(?:[^\W_]_|[a-z][A-Z])\w+)"
)
_ADVICE = (
    "Read these, then write what took work to learn; `coldstart kb write` shows the forms. "
    "A rule becomes a lesson, anchored to the code that it names, once you have seen that it holds."
)


class _Rule(NamedTuple):
    path: str
    line: int
    text: str
    anchors: list[str]  # the files that it names, or that define what it names


def _status(arguments: Arguments) -> Answer:
    notebook = open_notebook(find_root(arguments["root"]))
    answer = commands.STATUS.run(arguments) if notebook or not arguments["suggest"] else Answer("", {})
    is_empty = notebook is not None and not notebook.catalog.tally("totals")
    if not (arguments["suggest"] or (is_empty and not arguments["paths"])):
        return answer
    noted = notebook.noted_paths() if notebook else set()
    given = {option.key: option.initial() for option in INDEX_OPTIONS} | arguments
    files, rules = with_index(
        given, lambda snapshot: (unnoted_files(snapshot, noted), list(_rules(snapshot)))
    )
    lessons = (
        [note for note in notebook.notes() if note.type == "lesson" and note.is_active] if notebook else []
    )
    taught = {path for note in lessons for path in note.paths}
    rules = [rule for rule in rules if not taught.issuperset(rule.anchors)]
    used = [row for row in files if row[1]][:_FILES_NAMED]
    changed = sorted((row for row in files if row not in used), key=lambda row: -row[2])[:_FILES_NAMED]
    parts: list[str | Section] = [answer.text] if answer.text else []
    for title, rows in (("Most used, with no note:", used), ("Most changed, with no note:", changed)):
        lines = [
            f"  {one_line(p)} (used by {plural(users, 'file')}, {plural(n, 'commit')})"
            for p, users, n in rows
        ]
        parts += [title, *lines] if lines else []
    parts.append(
        Section(
            "Rules that name code:",
            len(rules),
            lambda n: [_rule_line(rules[n])],
            rest=lambda shown: more(len(rules) - shown, "--json"),
        )
    )
    parts += [_ADVICE] if used or changed or rules else []
    suggested = {
        "files": [
            {"path": path, "users": users, "commits": commits} for path, users, commits in used + changed
        ],
        "rules": [rule._asdict() for rule in rules],
    }
    return Answer(
        "\n".join(fit(parts)), {**(answer.data or {}), "suggested": suggested}, answer.code, answer.warnings
    )


def _rule_line(rule: _Rule) -> str:
    return one_line(
        f"  {rule.path}:{rule.line} {clip(rule.text, _RULE_WIDTH)} → {', '.join(rule.anchors[:3])}"
    )


def _rules(snapshot: Snapshot) -> Iterator[_Rule]:
    paths = [snapshot.catalog.paths[file] for file in snapshot.files()]
    by_name: dict[str, list[str]] = {}
    for path in paths:
        by_name.setdefault(path.rpartition("/")[2], []).append(path)
    for path in sorted(filter(_RULE_FILE.search, paths), key=lambda path: (path.count("/"), path)):
        is_ours = False
        for number, line in enumerate((read_text(snapshot.root, path) or "").split("\n"), 1):
            is_ours = BLOCK_START in line or (is_ours and BLOCK_END not in line)
            names = [] if is_ours else [quoted or bare for quoted, bare in _NAME.findall(line[:2000])]
            anchors = [
                anchor for name in names for anchor in _meant(snapshot, by_name, name.removesuffix("()"))
            ]
            anchors = [anchor for anchor in dict.fromkeys(anchors) if not anchor.endswith(".md")]
            if anchors:
                yield _Rule(path, number, line.strip("-*# \t"), anchors)


def _meant(snapshot: Snapshot, by_name: dict[str, list[str]], name: str) -> list[str]:
    ending = "/" + name.removeprefix("./")
    found = [path for path in by_name.get(name.rpartition("/")[2], []) if f"/{path}".endswith(ending)]
    files = snapshot.files_under(definition_key(name)) if not found and "/" not in name else []
    short = name.rpartition(".")[2]
    for file in files if len(files) <= _MOST_DEFINERS else ():
        if any(symbol.short_name == short for symbol in snapshot.outline(file)[1].symbols):
            found.append(snapshot.catalog.paths[file])
    return found if len(found) <= _MOST_DEFINERS else []


STATUS = Command(
    commands.STATUS.name,
    "Count the notes, and list the stale ones; with no note yet, say where to begin.",
    [
        Option("--suggest", FLAG, "also list files and written rules that lack a note"),
        *commands.STATUS.options,
    ],
    _status,
)
