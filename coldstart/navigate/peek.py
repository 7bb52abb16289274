"""Looks at the index for hooks, which must never wait for a large build."""

from __future__ import annotations

from coldstart.index.store import drift
from coldstart.index.store.history import History
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import load
from coldstart.system.errors import Damaged, Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.navigate.impact.losses.breakage import LeftBehind

_MOST_INDEXED = 300  # files that a hook reads to make the index current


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


def left_behind(root: str, since: str) -> list[LeftBehind]:
    """What ``impact --check`` fails on, against a revision or, if git does not know that, against HEAD."""
    from coldstart.index.build.progress import Progress
    from coldstart.index.refresh import answer_from
    from coldstart.repo import git

    place = Place(root)
    try:
        base = git.is_usable(root) and ((since and git.commit_of(root, since)) or git.commit_of(root))
        snapshot = load(place) if base else None
        if not base or len(drift.measure(snapshot).files if snapshot else git.tracked(root)) > _MOST_INDEXED:
            return []
        from coldstart.navigate.impact.losses.breakage import Breakage

        return answer_from(place, Progress(quiet=True), lambda now: Breakage(now, [], base).left_behind())
    except (Damaged, Refusal):
        return []
