"""Which noted files are gone, and where to. Logs are never rewritten for a rename; readers follow it.

A file cannot vanish without changing its folder, so a query only checks the folders of noted files.
"""

from __future__ import annotations

import os

from coldstart.notebook.store import cache, layout
from coldstart.repo import fingerprint, git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.versions import Tree
    from coldstart.notebook.store.catalog import Catalog

_SAVED = "moves.json"


def vanished_files(tree: Tree, catalog: Catalog, thorough: bool) -> dict[str, str]:
    """Each noted path that has no file -> the file's path now, or "" if it was not found."""
    root = tree.root
    saved = cache.recall(root, _SAVED)
    traces: dict[str, list[str]] = saved.get("traces", {})
    if not (
        saved.get("edition") == catalog.edition
        and fingerprint.current(root, saved["watched"]) == saved["marks"]
        and not (thorough and any(not target for target, _ in traces.values()))
    ):
        traces = _look_again(tree, catalog, traces, thorough)
    return {path: target for path, (target, _) in traces.items()}


def _look_again(
    tree: Tree, catalog: Catalog, earlier: dict[str, list[str]], thorough: bool
) -> dict[str, list[str]]:
    root = tree.root
    paths = [path for path in catalog.tally("paths") if _is_relative(path) and layout.can_name_a_file(path)]
    watched = _folders_of(paths)
    marks = fingerprint.take(root, watched)
    gone = [path for path, mark in zip(paths, fingerprint.current(root, paths)) if mark == fingerprint.ABSENT]
    traces: dict[str, list[str]] = {}
    if gone:
        from coldstart.notebook.freshness.renames import Tracer

        watched += _git_files(root)
        marks += fingerprint.take(root, watched[len(marks) :])
        tracer = Tracer(tree, catalog, thorough)
        try:
            traces = {path: tracer.trace(path, earlier.get(path)) for path in gone}
        except git.GitError:  # the files are shown as missing, which they are; nothing is remembered
            return {path: ["", ""] for path in gone}
        watched += _folders_of([target for target, _ in traces.values() if target])
        marks += fingerprint.take(root, watched[len(marks) :])
    cache.remember(
        root, _SAVED, {"edition": catalog.edition, "watched": watched, "marks": marks, "traces": traces}
    )
    return traces


def _git_files(root: str) -> list[str]:
    """Files of which one changes with every commit, checkout or ``git add``."""
    top = git.top_folder(root)
    return [] if top is None else [os.path.join(git.own_folders(top)[0], "index"), *git.head_files(top)]


def _folders_of(paths: list[str]) -> list[str]:
    return sorted({path.rpartition("/")[0] or "." for path in paths})


def _is_relative(path: str) -> bool:
    """Whether a path from a log stays below the root, going by its spelling."""
    names = path.replace("\\", "/").split("/")
    return bool(names[0]) and ".." not in names and not os.path.splitdrive(path)[0]
