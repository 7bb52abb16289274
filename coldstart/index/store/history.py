"""What git history says of files: which are edited together, and with what words.

The table depends on HEAD alone, and numbers commits from the newest.

    head        the commit that it describes
    log         the commits as git gave them, so that the next update asks only for new ones
    paths       the files of ``commits`` under their latest names, by folder:
                [[folder, ...], [the place of each one's first file, ...], ["name/name/...", ...]]
    commits     "place place,place,": the files of each commit; none for one of over MOST_FILES
    f<path>     the commits that touched the file
    w<word>     the commits whose subject has the word

Every query reads ``paths`` and ``commits``, and splitting a string is several times quicker than parsing a list.
"""

from __future__ import annotations

from bisect import bisect_right

from coldstart.index.store.snapshot import Snapshot
from coldstart.system.memo import Memo

MOST_COMMITS = 12_000
MOST_FILES = 30  # a larger commit is a sweep, and says nothing about any one file
FILE, WORD = "f", "w"
_LEAST_SHARED = 2  # one shared commit is chance


class History:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._table = snapshot.history
        folders, starts, names = self._table.get("paths") if self._table else ([], [], [])
        self._folders: list[str] = folders
        self._starts: list[int] = starts
        self._names: Memo[int, list[str]] = Memo(lambda folder: names[folder].split("/"))
        self._commits: list[str] = self._table.get("commits").split(",")[:-1] if self._table else []

    def __len__(self) -> int:
        return len(self._commits)

    def commits_on(self, path: str) -> list[int]:
        return self._table.get(FILE + path, []) if self._table else []

    def commits_saying(self, word: str) -> list[int]:
        return self._table.get(WORD + word, []) if self._table else []

    def small_commits_on(self, path: str) -> list[int]:
        return list(filter(self._commits.__getitem__, self.commits_on(path)))

    def paths_in(self, commit: int) -> list[str]:
        """They need not exist any more."""
        return [self._path_at(int(place)) for place in self._commits[commit].split()]

    def edited_together(self, path: str, least: int = _LEAST_SHARED) -> list[tuple[str, int, int]]:
        """(indexed file, shared commits, all commits of ``path``), the most shared first."""
        commits = self.commits_on(path)
        shared: dict[str, int] = {}
        for place in " ".join([self._commits[commit] for commit in commits]).split():
            shared[place] = shared.get(place, 0) + 1
        ranked = sorted(
            (-count, self._path_at(int(place))) for place, count in shared.items() if count >= least
        )
        return [
            (other, -count, len(commits))
            for count, other in ranked
            if other != path and self._snapshot.id_of(other) is not None
        ]

    def _path_at(self, place: int) -> str:
        folder = bisect_right(self._starts, place) - 1
        return self._folders[folder] + self._names[folder][place - self._starts[folder]]
