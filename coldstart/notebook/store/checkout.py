"""Putting on disk the part of the notebook that belongs in this working tree and is not there.

That is what other worktrees wrote to a private notebook, and what a sparse checkout left out.
"""

from __future__ import annotations

import os

from coldstart.notebook.store import layout
from coldstart.repo import fingerprint, git
from coldstart.system import files
from coldstart.system.errors import Refusal

_LAST_SHARED = layout.LOCAL + "/shared.json"


def exclusion(root: str) -> tuple[str, str, str]:
    """git's own ignore file, and our two lines in it for a private notebook: a mark and the rule.

    That file serves every worktree, and no commit, stash or clean touches it. Outside git all are "".
    """
    top = git.top_folder(root)
    if top is None:
        return "", "", ""
    below = root[len(top) :].replace(os.sep, "/")
    rule = "".join("\\" + char if char in "*?[\\" else char for char in below) + "/.coldstart/"
    file = os.path.join(git.own_folders(top)[1], "info", "exclude")
    return file, f"# coldstart: all worktrees share the private notebook in {rule}", rule


def is_shared_privately(root: str) -> bool:
    file, mark, _ = exclusion(root)
    try:
        with open(file, "rb") as opened:
            return os.fsencode(mark) in opened.read().splitlines()
    except OSError:
        return False


def is_sparse(root: str) -> bool:
    top = git.top_folder(root)
    return top is not None and os.path.exists(
        os.path.join(git.own_folders(top)[0], "info", "sparse-checkout")
    )


def share_privately(root: str) -> None:
    """Make a private notebook and its second copy hold the same records. Do not hold the write lock."""
    if not is_shared_privately(root):
        return
    from coldstart.notebook.store import backup

    watched = [*backup.folders(root), layout.LOGS]
    if files.read_json(os.path.join(root, _LAST_SHARED)) == fingerprint.current(root, watched):
        return
    try:
        with layout.write_lock(root):
            marks = fingerprint.take(root, watched)
            _exchange(root, watched[:-1])
            files.write_json(os.path.join(root, _LAST_SHARED), marks)
    except (OSError, Refusal):
        pass  # a tree that cannot be written shows the notes that it has


def fill_in_sparse(root: str) -> None:
    """A log that was begun beside a committed one would replace it."""
    if not (is_sparse(root) and git.is_usable(root)):
        return
    from coldstart.repo.write import write_file

    absent = {
        path: entry.blob
        for path, entry in git.tracked(root).items()
        if entry.is_skipped
        and path.startswith(layout.NOTEBOOK + "/")
        and not os.path.lexists(os.path.join(root, path))
    }
    contents = git.blobs(root, list(absent.values())) if absent else {}
    for path, blob in absent.items():
        if blob not in contents:
            raise Refusal(
                f"{path} is outside the sparse checkout, and git has not fetched it. "
                f"Run `git sparse-checkout add {layout.NOTEBOOK}`."
            )
    if absent:
        with layout.write_lock(root):
            for path, blob in absent.items():
                layout.refuse_links(root, path)
                if not os.path.lexists(os.path.join(root, path)):
                    write_file(root, path, contents[blob])


def _exchange(root: str, folders: list[str]) -> None:
    from coldstart.notebook.store import backup, log

    tree = layout.make_folder(root, layout.LOGS)
    here = backup.sizes(tree)
    for folder in folders:
        for note_id, size in backup.sizes(folder).items():
            if here.get(note_id) != size:
                log.add_missing(tree, note_id, log.sound_lines(folder, note_id))
    backup.keep(root, backup.uncopied(root))
