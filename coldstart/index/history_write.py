"""Reading git history into the table that ``history`` describes."""

from __future__ import annotations

import os
from collections import defaultdict

from coldstart.index.history import FILE, MOST_COMMITS, MOST_FILES, WORD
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
# Only exact renames, since finding others needs the contents, which a partial clone lacks.
_HOW = ("log", "-z", "--name-status", "-M100%", "--relative", "--root", "--no-ext-diff", "--no-textconv",
        "--no-notes", "--encoding=UTF-8", "--format=%x01%H %p%x02%s")  # fmt: skip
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
        self.names: list[str] = []
        self._known: dict[str, Commit] = {}
        self._words: dict[bytes, list[str]] = {}
        try:
            table = Table(earlier_table)
            self.head, (self.names, self._known) = table.get("head"), table.get("log")
        except Damaged:
            pass  # none, or lost: git still has it all
        self._places = {name: place for place, name in enumerate(self.names)}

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
        paths: list[int] = []
        renames: list[list[int]] = []
        fields = iter(os.fsdecode(printed or b"").split("\0"))
        for field in fields:
            status = field.lstrip("\n")[:1]
            if status == "\x01":
                ids, _, subject = field.lstrip("\n")[1:].partition("\x02")
                commit, _, parents = ids.partition(" ")
                paths, renames = [], []
                commits[commit] = [bool(parents), self._words_of(subject), paths, renames]
            elif status:
                paths.append(self._place(next(fields)))
                if status == "R":
                    renames.append([paths.pop(), self._place(next(fields))])
        return commits

    def _place(self, name: str) -> int:
        place = self._places.get(name)
        if place is None:
            place = self._places[name] = len(self.names)
            self.names.append(name)
        return place

    def _words_of(self, subject: str) -> str:
        found: list[str] = []
        for token in tokens(subject[:_LONGEST_SUBJECT]):
            if token not in self._words:
                is_filler = token.decode().lower() in STOP_WORDS
                self._words[token] = (
                    [] if is_filler else [w for w in words(token.decode()) if not w.isdigit()]
                )
            found += self._words[token]
        return " ".join(dict.fromkeys(found))


def _tables(names: list[str], commits: list[Commit]) -> dict[str, object]:
    latest: dict[int, int] = {}  # a renamed file's earlier name -> its last one
    by_file: defaultdict[int, list[int]] = defaultdict(list)
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    places: dict[int, str] = {}
    small = []
    for number, (_, subject, paths, renames) in enumerate(commits):
        touched = dict.fromkeys([latest.get(file, file) for file in paths])
        for file in touched:
            by_file[file].append(number)
        if len(touched) > MOST_FILES:
            touched.clear()
        small.append(
            " ".join([places.get(file) or places.setdefault(file, str(len(places))) for file in touched])
        )
        for word in subject.split() if touched else ():
            by_word[word].append(number)
        latest.update([(old, latest.get(new, new)) for old, new in renames])
    return {
        "paths": [names[file] for file in places],
        "commits": small,
        **{FILE + names[file]: numbers for file, numbers in by_file.items()},
        **{WORD + word: numbers for word, numbers in by_word.items()},
    }
