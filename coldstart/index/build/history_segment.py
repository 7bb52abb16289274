"""Reading git history into the table that ``history`` describes."""

from __future__ import annotations

import os
from collections import defaultdict
from itertools import chain

from coldstart.index.store.history import FILE, MOST_COMMITS, MOST_FILES, WORD
from coldstart.repo import git
from coldstart.system.errors import Damaged
from coldstart.system.tables import Table, write_table
from coldstart.text.terms import STOP_WORDS, tokens, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    # [has a parent, the subject's words, paths as places in a list of names, [old, new] places of renames]
    Commit = list[Any]

_WHICH = ("--no-merges", f"--max-count={MOST_COMMITS}", "HEAD", "--")
# Each tree is wanted by neighbouring commits only, so memory is better spent on keeping the pack mapped.
_MEMORY = ("-c", "core.deltaBaseCacheLimit=8m", "-c", "core.packedGitLimit=56m")
# Only exact renames, since finding others needs the contents, which a partial clone lacks.
_HOW = (*_MEMORY, "log", "-z", "--name-status", "-M100%", "--relative", "--root", "--no-ext-diff",
        "--no-textconv", "--no-notes", "--encoding=UTF-8", "--format=%x01%x02%x01%H %P%x02%s")  # fmt: skip
_COMMIT_MARK, _SUBJECT_MARK = "\x01\x02\x01", "\x02"
_LONGEST_SUBJECT = 300


def write_history(root: str, earlier_table: str, out: str) -> str | None:
    """The name of the new table, "" if there is no history, or None if the earlier one still holds."""
    listed = git.head(root) if git.top_folder(root) else ""
    if not listed:
        return ""
    log = _Log(earlier_table)
    shallow = os.path.exists(os.path.join(git.own_folders(git.top_folder(root) or root)[1], "shallow"))
    head = listed + " shallow" * shallow
    if log.head == head and not shallow:
        return None
    commits = log.read(root)
    tables = _tables(log.names, list(commits.values()))
    write_table(out, sorted({**tables, "head": head, "log": [log.names, commits]}.items()))
    return os.path.basename(out)


class _Log:
    """Commits by id, those of an earlier table included. Paths are numbered, as they repeat so often."""

    def __init__(self, earlier_table: str) -> None:
        self.head = ""
        names: list[str] = []
        self._known: dict[str, Commit] = {}
        self._words_in = _WordsByToken().__getitem__
        try:
            table = Table(earlier_table)
            self.head, (names, self._known) = table.get("head"), table.get("log")
        except Damaged:
            pass  # none, or lost: git still has it all
        self._places = _Numbering(zip(names, range(len(names))))

    @property
    def names(self) -> list[str]:
        return list(self._places)

    def read(self, root: str) -> dict[str, Commit]:
        """The commits of HEAD, newest first."""
        if not self._known:
            return self._parse(git.output(root, *_HOW, *_WHICH))
        wanted = (git.output(root, "rev-list", *_WHICH) or b"").decode().split()
        # At the edge of a shallow clone a commit seems to have no parent and to add every file.
        missing = [commit for commit in wanted if not self._known.get(commit, [False])[0]]
        if missing:
            listing = "\n".join(missing).encode() + b"\n"
            self._known.update(
                self._parse(git.output(root, *_HOW, "--no-walk=unsorted", "--stdin", stdin=listing))
            )
        return {commit: self._known[commit] for commit in wanted if commit in self._known}

    def _parse(self, printed: bytes | None) -> dict[str, Commit]:
        commits: dict[str, Commit] = {}
        place = self._places.__getitem__
        for entry in os.fsdecode(b"\0" + (printed or b"")).split("\0" + _COMMIT_MARK)[1:]:
            header, *fields = entry.rstrip("\0").replace("\0\n", "\0", 1).split("\0")
            ids, _, subject = header.partition(_SUBJECT_MARK)
            commit, _, parents = ids.partition(" ")
            renames: list[list[str]] = []
            if "R100" in fields:
                fields, renames = _without_renames(fields)
            paths = list(map(place, fields[1::2]))
            commits[commit] = [
                bool(parents),
                self._words_of(subject),
                paths,
                [list(map(place, r)) for r in renames],
            ]
        return commits

    def _words_of(self, subject: str) -> str:
        return " ".join(
            dict.fromkeys(chain.from_iterable(map(self._words_in, tokens(subject[:_LONGEST_SUBJECT]))))
        )


class _WordsByToken(dict):  # type: ignore[type-arg]
    def __missing__(self, token: bytes) -> list[str]:
        text = token.decode()
        head = token.rstrip(b"0123456789")
        if not head or text.lower() in STOP_WORDS:
            found = []
        elif head != token and head.endswith(b"-"):
            found = self[head]  # a ticket, of which only the number is new
        else:
            found = [word for word in words(text) if not word.isdigit()]
        self[token] = found
        return found


class _Numbering(dict):  # type: ignore[type-arg]
    """Gives each new key the next number."""

    def __missing__(self, key: object) -> int:
        self[key] = number = len(self)
        return number


def _without_renames(fields: list[str]) -> tuple[list[str], list[list[str]]]:
    """Status and path in turn, for all but the renames; and their old and new paths."""
    rest: list[str] = []
    renames = []
    at = 0
    while at < len(fields):
        if fields[at] == "R100":
            renames.append(fields[at + 1 : at + 3])
            at += 3
        else:
            rest += fields[at : at + 2]
            at += 2
    return rest, renames


def _tables(names: list[str], commits: list[Commit]) -> dict[str, object]:
    latest: dict[int, int] = {}  # a renamed file's earlier name -> its last one
    by_file: defaultdict[int, list[int]] = defaultdict(list)
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    places = _Numbering()
    small = []
    for number, (_, subject, paths, renames) in enumerate(commits):
        touched = dict.fromkeys([latest.get(file, file) for file in paths])
        for file in touched:
            by_file[file].append(number)
        if len(touched) > MOST_FILES:
            touched.clear()
        small.append(" ".join(map(str, map(places.__getitem__, touched))))
        for word in subject.split() if touched else ():
            by_word[word].append(number)
        if renames:
            latest.update([(old, latest.get(new, new)) for old, new in renames])
    return {
        "paths": [names[file] for file in places],
        "commits": small,
        **{FILE + names[file]: numbers for file, numbers in by_file.items()},
        **{WORD + word: numbers for word, numbers in by_word.items()},
    }
