"""The second copy of every record, outside the working tree, where no git command deletes it.

It is in git's common folder, so all worktrees share it. Where that cannot be written, as in an agent's
sandbox or outside git, it is in the state folder. Each place holds logs, which are only added to.
"""

from __future__ import annotations

import os

from coldstart.notebook.store import layout, log
from coldstart.repo import git
from coldstart.system import files, state
from coldstart.system.errors import Refusal
from coldstart.text.display import plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Lines = dict[str, list[str]]  # id -> records, each as its line


def folders(root: str) -> list[str]:
    """Every place that may hold copies. They need not exist."""
    in_git, name = _places(root)
    return ([in_git] if in_git else []) + state.readable(name, root)


def keep(root: str, ids: Iterable[str]) -> None:
    """Copy what these logs have and the second copy lacks. On return it is on disk."""
    logs = {note_id: log.sound_lines(os.path.join(root, layout.LOGS), note_id) for note_id in ids}
    if not any(logs.values()):
        return
    in_git, name = _places(root)
    folder = in_git if in_git and state.can_write(in_git) else state.writable(name, root)
    with files.Lock(os.path.join(folder, "lock")):
        for note_id, lines in logs.items():
            log.add_missing(folder, note_id, lines)


def sizes(folder: str) -> dict[str, int]:
    """Id -> bytes. A copy has all that was written here, so a log of its size needs no reading."""
    return {i: os.lstat(os.path.join(folder, i + layout.LOG_SUFFIX)).st_size for i in log.list_ids(folder)}


def uncopied(root: str) -> set[str]:
    """The ids of the logs that may hold records which have no copy, as when another tool wrote them."""
    here = sizes(os.path.join(root, layout.LOGS))
    return here.keys() - {
        i for folder in folders(root) for i, size in sizes(folder).items() if here.get(i) == size
    }


def at_risk(root: str) -> set[str]:
    """Those of them that differ from git's index. What came with a clone or a pull is safe as it is."""
    ids = uncopied(root)
    if ids and git.is_usable(root):
        listing = (*git.without_filters(root), "ls-files", "-z", "--others", "--modified", "--", layout.LOGS)
        ids &= {os.path.basename(path).removesuffix(layout.LOG_SUFFIX) for path in git.listed(root, *listing)}
    return ids


def copies(root: str) -> Lines:
    found: Lines = {}
    for folder in folders(root):
        for note_id in log.list_ids(folder):
            found[note_id] = list(dict.fromkeys(found.get(note_id, []) + log.sound_lines(folder, note_id)))
    return found


def lost(root: str) -> Lines:
    """The records that neither this working tree nor any commit has."""
    tree = os.path.join(root, layout.LOGS)
    logs = copies(root)
    return _uncommitted(root, _without(logs, {note_id: log.sound_lines(tree, note_id) for note_id in logs}))


def discard(root: str, unwanted: Lines) -> None:
    for folder in filter(os.path.isdir, folders(root)):
        with files.Lock(os.path.join(folder, "lock")):
            for note_id in unwanted.keys() & log.list_ids(folder):
                path = os.path.join(folder, note_id + layout.LOG_SUFFIX)
                kept = _without({note_id: log.sound_lines(folder, note_id)}, unwanted)
                if kept:
                    files.write_atomically(path, log.joined(kept[note_id]), durable=True)
                else:
                    os.unlink(path)


def keep_before_purge(root: str, dry_run: bool) -> str:
    """Copy every record, and say where those that git lacks can be had again; "" if there are none."""
    tree = os.path.join(root, layout.LOGS)
    ids = log.list_ids(tree) if layout.exists(root) else []
    if not dry_run:
        keep(root, ids)
    logs = copies(root)
    for note_id in ids:
        logs[note_id] = logs.get(note_id, []) + log.sound_lines(tree, note_id)
    try:
        logs = _uncommitted(root, _without(logs, {}))
    except Refusal:
        pass  # git cannot say what it has, so it may have none
    places = [folder for folder in folders(root) if os.path.isdir(folder)] or folders(root)[:1]
    return (
        f"No commit has all of {plural(len(logs), 'note')}. The records stay in {' and '.join(places)}: "
        "`coldstart kb restore` brings them back, and `coldstart kb restore --discard` deletes them."
        if logs
        else ""
    )


def _places(root: str) -> tuple[str, str]:
    """The folder in git, or "", and the name of the one in the state folder."""
    top = git.top_folder(root)
    if top is None:
        return "", os.path.join("notebooks", state.key_for(root))
    common = os.path.realpath(git.own_folders(top)[1])
    name = "notebook" if root == top else "notebook-" + state.key_for(os.path.relpath(root, top))
    in_git = os.path.join(common, "coldstart", name)
    return in_git if os.path.isdir(common) else "", os.path.join("notebooks", state.key_for(in_git))


def _without(logs: Lines, others: Lines) -> Lines:
    known = {note_id: set(others.get(note_id, ())) for note_id in logs}
    left = {note_id: [line for line in logs[note_id] if line not in known[note_id]] for note_id in logs}
    return {note_id: lines for note_id, lines in sorted(left.items()) if lines}


def _uncommitted(root: str, logs: Lines) -> Lines:
    """A stash does not count as a commit: it is easily dropped, or forgotten."""
    if not logs or not git.is_usable(root):
        return logs
    history = ("--exclude=refs/stash", "--all", "--full-history", "-m", "--root", "--no-renames")
    rows = git.listed(root, "log", *history, "--format=", "--raw", "--no-abbrev", "-z", "--", layout.LOGS)
    versions = {
        (os.path.basename(path).removesuffix(layout.LOG_SUFFIX), row.split()[3])
        for row, path in zip(rows[::2], rows[1::2])
    }
    wanted = [(note_id, blob) for note_id, blob in versions if note_id in logs and blob.strip("0")]
    contents = git.blobs(root, [blob for _, blob in wanted]) if wanted else {}
    committed: Lines = {}
    for note_id, blob in wanted:
        committed.setdefault(note_id, []).extend(log.lines_of(contents.get(blob, b"")))
    return _without(logs, committed)
