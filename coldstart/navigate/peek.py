"""Looks at the index for hooks, which must never build one or wait for one."""

from __future__ import annotations

from coldstart.index.store import drift
from coldstart.index.store.history import History
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import load
from coldstart.system.errors import Damaged


def edited_together(root: str, path: str) -> list[tuple[str, int, int]]:
    """(other path, shared commits, all commits of ``path``) as of the last index, the most shared first."""
    try:
        snapshot = load(Place(root))
        return History(snapshot).edited_together(path) if snapshot else []
    except Damaged:
        return []


def tree_token(root: str) -> str:
    """A value that differs after any change to the working tree, or "" when that cannot be told."""
    try:
        snapshot = load(Place(root))
        return str(snapshot.manifest.generation) if snapshot and not drift.measure(snapshot) else ""
    except Damaged:
        return ""
