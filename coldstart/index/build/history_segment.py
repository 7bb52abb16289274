"""Reading git history into the table that ``history`` describes."""

from __future__ import annotations

import os
from collections import defaultdict
from itertools import accumulate, chain

from coldstart.index.store.catalog import HISTORY
from coldstart.index.store.history import FILE, MOST_COMMITS, MOST_FILES, WORD
from coldstart.repo import git
from coldstart.system.errors import Damaged
from coldstart.system.memo import Memo
from coldstart.system.tables import Table, write_table
from coldstart.text.terms import STOP_WORDS, tokens, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.index.build.job import Result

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


def write_history(root: str, earlier_table: str, out: str) -> Result:
    result: Result = {"out": "", "is_same": False, "notes": {}}
    try:
        head = git.commit_of(root) if git.is_usable(root) else ""
        if not head:
            return result
        log = _Log(earlier_table)
        is_shallow = os.path.exists(os.path.join(git.own_folders(git.top_folder(root) or root)[1], "shallow"))
        if log.head == head and not is_shallow:
            return {**result, "is_same": True}
        commits = log.read(root)
    except git.GitError as error:
        return {**result, "notes": {"problems": {HISTORY: f"no history, as {error}"}}}
    tables = _tables(log.names, list(commits.values()))
    write_table(
        out, sorted({**tables, "head": "" if is_shallow else head, "log": [log.names, commits]}.items())
    )
    return {**result, "out": out}


class _Log:
    """Commits by id, those of an earlier table included. Paths are numbered, as they repeat so often."""

    def __init__(self, earlier_table: str) -> None:
        self.head = ""
        names: list[str] = []
        self._known: dict[str, Commit] = {}
        self._words_in = Memo(_subject_words).__getitem__
        try:
            table = Table(earlier_table)
            self.head, (names, self._known) = table.get("head"), table.get("log")
        except Damaged:
            pass  # none, or lost: git still has it all
        self._places: Memo[str, int] = Memo(lambda _: len(self._places))
        self._places.update(zip(names, range(len(names))))

    @property
    def names(self) -> list[str]:
        return list(self._places)

    def read(self, root: str) -> dict[str, Commit]:
        """The commits of HEAD, newest first."""
        if not self._known:
            return self._parse(git.run(root, *_HOW, *_WHICH))
        wanted = git.run(root, "rev-list", *_WHICH).decode().split()
        # At the edge of a shallow clone a commit seems to have no parent and to add every file.
        missing = [commit for commit in wanted if not self._known.get(commit, [False])[0]]
        if missing:
            listing = "\n".join(missing).encode() + b"\n"
            self._known.update(
                self._parse(git.run(root, *_HOW, "--no-walk=unsorted", "--stdin", stdin=listing))
            )
        return {commit: self._known[commit] for commit in wanted if commit in self._known}

    def _parse(self, printed: bytes) -> dict[str, Commit]:
        commits: dict[str, Commit] = {}
        place = self._places.__getitem__
        for entry in os.fsdecode(b"\0" + printed).split("\0" + _COMMIT_MARK)[1:]:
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


def _subject_words(token: bytes) -> list[str]:
    head = token.rstrip(b"0123456789")
    text = (head if head.endswith(b"-") else token).decode()  # of a ticket, the number says nothing
    return [] if text.lower() in STOP_WORDS else [word for word in words(text) if not word.isdigit()]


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
    small = []
    for number, (_, subject, paths, renames) in enumerate(commits):
        touched = dict.fromkeys([latest.get(file, file) for file in paths])
        for file in touched:
            by_file[file].append(number)
        if len(touched) > MOST_FILES:
            touched.clear()
        small.append(touched)
        for word in subject.split() if touched else ():
            by_word[word].append(number)
        if renames:
            latest.update([(old, latest.get(new, new)) for old, new in renames])
    split = sorted((names[file].rpartition("/"), file) for file in set(chain.from_iterable(small)))
    places: dict[int, str] = {}
    folders: dict[str, list[str]] = {}
    for (folder, slash, name), file in split:
        places[file] = str(len(places))
        folders.setdefault(folder + slash, []).append(name)
    starts = list(accumulate(map(len, folders.values()), initial=0))[:-1]
    return {
        "paths": [list(folders), starts, list(map("/".join, folders.values()))],
        "commits": "".join([" ".join(map(places.__getitem__, touched)) + "," for touched in small]),
        **{FILE + names[file]: numbers for file, numbers in by_file.items()},
        **{WORD + word: numbers for word, numbers in by_word.items()},
    }
