"""The working trees for which this user has state."""

from __future__ import annotations

import os

from coldstart.index.build.publish import root_of_tree
from coldstart.index.store.place import FOLDER_PREFIX, WRITER_LOCK
from coldstart.keeper import control
from coldstart.system import files, state


def known() -> list[tuple[str, str]]:
    """(root, state folder), by root."""
    found = []
    for parent in state.readable(state.TREES):
        for name in _names(parent):
            root = root_of_tree(os.path.join(parent, name))
            if root and state.key_for(root) == name:
                found.append((root, os.path.join(parent, name)))
    return sorted(found)


def clear_vanished() -> None:
    """Delete the state of trees that no longer exist, and the indexes of earlier versions."""
    import shutil

    for root, folder in known():
        if not os.path.exists(root) and not control.is_alive(root):
            shutil.rmtree(folder, ignore_errors=True)
            files.remove(control.log_file(root))
        for name in _names(folder):
            index = os.path.join(folder, name)
            is_earlier = name.startswith(FOLDER_PREFIX) and control.is_older(name.split("-")[1])
            if is_earlier and not files.is_locked(os.path.join(index, WRITER_LOCK)):
                shutil.rmtree(index, ignore_errors=True)


def _names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
