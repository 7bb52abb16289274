"""Starting from the index of another working tree of the same repository."""

from __future__ import annotations

import os

from coldstart.index.store.drift import Drift
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import Snapshot, load
from coldstart.repo import git
from coldstart.system.errors import Damaged

_MOST_COMPARED = 6  # the indexes that were saved last


def borrow(place: Place, scope: list[str], most_changed: float) -> tuple[Snapshot, Drift] | None:
    """The nearest such index as this tree's own, with the drift that makes a patch look at every file.

    None unless git says that fewer than ``most_changed`` files differ. That only guides the choice: what is
    kept of the index is decided by each file's content.
    """
    try:
        ranked = sorted(_candidates(place, scope), key=lambda entry: entry[0])
    except git.GitError:
        return None  # the build that follows reports it
    for distance, donor in ranked:
        if distance < most_changed and (snapshot := _adopted(place, donor)):
            return snapshot, Drift([path for path in snapshot.catalog.paths if path], [], [".git"], True, [])
    return None


def _candidates(place: Place, scope: list[str]) -> list[tuple[int, Snapshot]]:
    top = git.top_folder(place.root)
    if not top or not os.path.isdir(os.path.join(git.own_folders(top)[1], "worktrees")):
        return []
    head, found = git.commit_of(place.root), []
    for entry in os.fsdecode(git.run(top, "worktree", "list", "--porcelain")).split("\n\n") if head else ():
        fields = dict(line.partition(" ")[::2] for line in entry.split("\n"))
        root = os.path.realpath(os.path.join(fields.get("worktree", top), os.path.relpath(place.root, top)))
        try:
            donor = load(Place(root, place.cache_dir, place.scope)) if root != place.root else None
            if donor and donor.manifest.scope == scope and fields.get("HEAD", "").strip("0"):
                found.append((donor.history.get("head") if donor.history else "", fields["HEAD"], donor))
        except Damaged:
            continue
    found.sort(key=lambda entry: -entry[2].manifest.saved)
    return [
        (
            len(
                git.listed(
                    place.root, "diff-tree", "-r", "-z", "--name-only", "--relative", indexed or now, head
                )
            ),
            donor,
        )
        for indexed, now, donor in found[:_MOST_COMPARED]
    ]


def _adopted(place: Place, donor: Snapshot) -> Snapshot | None:
    """Tables never change, so both trees can have the same ones on disk."""
    import shutil

    try:
        for table in donor.tables():
            own = place.file(os.path.basename(table.path))
            try:
                os.link(table.path, own)
            except FileExistsError:
                continue
            except OSError:  # another device, or a file system without such links
                shutil.copy(table.path, own)
        donor.manifest.root, donor.manifest.events = place.root, {}
        return Snapshot(donor.manifest, place.folders())
    except (OSError, Damaged):
        return None  # its own writer has just replaced it
