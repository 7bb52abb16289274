"""Index the tree of each task once, and keep the index, so that a ranking can be tried again in minutes.

python3 -m tests.bench.ranking.trees TASKS.jsonl KEPT

A repository's commits are checked out in order in one scratch clone, so its index is mostly patched.
Tables never change once written, so a generation is kept as hard links. Files are then read from git.
"""

import os
import shutil
import subprocess
import sys
from itertools import groupby
from pathlib import Path

from coldstart.index import refresh
from coldstart.index.build.progress import Progress
from coldstart.index.store.place import MANIFEST, Place
from coldstart.index.store.snapshot import Snapshot, read_manifest
from coldstart.repo.read import to_text
from tests.bench.ranking import sets
from tests.bench.tools import git


def folder_of(task, kept):
    return Path(kept, task.kind.removesuffix("-titles"), task.repository, task.commit or "files")


def tree_of(task, kept):
    return folder_of(task, kept).with_name("tree") if task.commit else Path(task.clone)


def opened(tasks, kept):
    """(task, its index), for the tasks whose index was kept."""
    for folder, same in groupby(tasks, lambda task: folder_of(task, kept)):
        same = list(same)
        if (folder / MANIFEST).exists():
            snapshot = KeptSnapshot(same[0], kept)
            yield from ((task, snapshot) for task in same)


class KeptSnapshot(Snapshot):
    """The last tree of a repository is still on disk. The others are only in git."""

    def __init__(self, task, kept):
        folder = str(folder_of(task, kept))
        super().__init__(read_manifest(folder), [folder])
        self._task, self._git = task, None

    def read(self, file):
        if not self._task.commit:
            return super().read(file)
        self._git = self._git or subprocess.Popen(
            ["git", "cat-file", "--batch"],
            cwd=self._task.clone,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        path = self.catalog.paths[file]
        self._git.stdin.write(f"{self._task.commit}:{Path(self._task.folder, path)}\n".encode())
        self._git.stdin.flush()
        size = int(self._git.stdout.readline().split()[2])
        return to_text(path, self._git.stdout.read(size + 1)[:-1], "") or ""

    def __del__(self):
        if self._git:
            self._git.communicate()


def keep(task, kept):
    folder, tree = folder_of(task, kept), tree_of(task, kept)
    if task.commit:
        if not tree.exists():
            git(".", "clone", "--shared", "--no-checkout", task.clone, str(tree))
        # It fails for a file that the clone lacks, and checks out the rest.
        subprocess.run(
            ["git", "checkout", "--force", task.commit], cwd=tree, capture_output=True, check=False
        )
        if git(tree, "rev-parse", "HEAD").strip() != task.commit:
            raise SystemExit(f"cannot check out {task.commit} of {task.repository}")
    place = Place(os.path.realpath(tree / task.folder), str(folder.with_name("cache")))
    snapshot = refresh.current(place, Progress(quiet=True))
    folder.mkdir(parents=True, exist_ok=True)
    for table in snapshot.tables():
        os.link(table.path, folder / Path(table.path).name)
    shutil.copy(place.file(MANIFEST), folder)


def main():
    tasks, kept = sets.read(sys.argv[1]), sys.argv[2]
    trees = {folder_of(task, kept): task for task in tasks}
    dated = []
    for folder, task in trees.items():
        try:
            date = git(task.clone, "log", "-1", "--format=%ct", task.commit) if task.commit else "0"
            dated.append((folder.parent, int(date), folder))
        except subprocess.CalledProcessError:
            print(f"{task.repository} lacks {task.commit}", flush=True)
    for *_, folder in sorted(dated):
        if not (folder / MANIFEST).exists():
            shutil.rmtree(folder, ignore_errors=True)
            keep(trees[folder], kept)


if __name__ == "__main__":
    main()
