"""The working trees for which this user has state."""

from __future__ import annotations

import os
import time

from coldstart.index.build.publish import root_of_tree
from coldstart.index.store.place import FOLDER, FOLDER_PREFIX, WRITER_LOCK
from coldstart.keeper import control
from coldstart.system import files, state

# How long an index is kept after it was last written: that of a query's --include or --exclude, and that of
# another version. A vendored copy and an installed one may differ, and both be in use.
_SCOPE_SECONDS, _VERSION_SECONDS = 86_400, 14 * 86_400
_MOST_SCOPES = 2  # of one tree, besides one that is being made


def known() -> list[tuple[str, str]]:
    """(root, state folder), by root."""
    found = []
    for parent in state.readable(state.TREES):
        for name in _names(parent):
            root = root_of_tree(os.path.join(parent, name))
            if root and state.key_for(root) == name:
                found.append((root, os.path.join(parent, name)))
    return sorted(found)


def clear_unwanted() -> None:
    """Delete the state of trees that no longer exist, and the indexes that are unlikely to be asked for again."""
    import shutil

    for root, folder in known():
        if not os.path.exists(root) and not control.is_alive(root):
            shutil.rmtree(folder, ignore_errors=True)
            files.remove(control.log_file(root))
        for index in _idle_indexes(folder):
            if not files.is_locked(os.path.join(index, WRITER_LOCK)):
                shutil.rmtree(index, ignore_errors=True)


def _idle_indexes(folder: str) -> list[str]:
    names = [name for name in _names(folder) if name.startswith(FOLDER_PREFIX) and name != FOLDER]
    ages = {name: _age(os.path.join(folder, name)) for name in names}
    scoped = sorted((name for name in names if name.startswith(FOLDER + "-")), key=ages.__getitem__)
    idle = [name for name in names if ages[name] > (_SCOPE_SECONDS if name in scoped else _VERSION_SECONDS)]
    return [os.path.join(folder, name) for name in idle + scoped[_MOST_SCOPES:]]


def _age(folder: str) -> float:
    try:
        return time.time() - os.path.getmtime(folder)
    except OSError:
        return 0.0


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
