"""Which files differ between a revision and the working tree."""

from __future__ import annotations

import os
from typing import NamedTuple

from coldstart.index.store.roles import is_test
from coldstart.languages.registry import CODE, category_of, language_of
from coldstart.navigate.graph.locate import locate_path, readings
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.impact.file_change import NAMED, FileChange, compare
from coldstart.repo import git, read, vendored
from coldstart.repo.differences import ADDED, DELETED, Differences
from coldstart.repo.renames import pair_renames
from coldstart.repo.unread import Unread
from coldstart.system.errors import Refusal
from coldstart.text.display import one_line
from coldstart.text.own_files import is_wiring

_LARGEST_COMPARED = 16 << 20  # bytes


class Change(NamedTuple):
    base: str  # the commit that is compared with; "" if there is none
    files: list[FileChange]  # code, its tests, then the rest
    unread: Unread  # what could not be compared
    wiring: list[str]  # the files in which only `init` has written, and those of a vendored coldstart
    unchecked: list[str]  # those of ``unread`` that may have lost a name: not a new file, or an image in LFS


def find_change(relations: Relations, given: list[str], base: str) -> Change:
    root = relations.snapshot.root
    if not git.is_usable(root) and (base or not given):
        raise Refusal(
            "impact needs git to see what changed. Without it, name the files: `coldstart impact a.py`."
        )
    commit = _base_commit(root, base) if git.is_usable(root) else ""
    differences = Differences(root, commit) if git.is_usable(root) else None
    differing = differences.files if differences else {}
    statuses = {path: differing[path].status for path in differing if not path.startswith(".coldstart/")}
    if given:
        statuses = {
            path: status for text in given for path, status in _selected(relations, text, statuses).items()
        }
    copied = vendored.among(root, sorted(statuses))
    for path in copied:
        del statuses[path]
    order = sorted(statuses, key=lambda path: (category_of(language_of(path)) != CODE, is_test(path), path))
    old_contents = differences.old_contents(order) if differences else {}
    unread = dict(differences.unread) if differences else {}
    if given:
        unread = {
            path: why for path, why in unread.items() if any(f"{p}/".startswith(path + "/") for p in order)
        }
    files = [FileChange(path, statuses[path]) for path in order]
    for file in files:
        if reason := _read_versions(relations, file, old_contents.get(file.path)):
            unread.setdefault(file.path, reason)
    wiring = [f.path for f in files if f.status != NAMED and is_wiring(f.path, f.old_text, f.new_text)]
    files = [file for file in files if file.path not in wiring]
    origins = _renames(files)
    for file in files:
        if not file.renamed_to and (reason := compare(relations, origins.get(file.path, file), file)):
            unread.setdefault(file.path, reason)
    unchecked = [path for path in unread if statuses.get(path) != ADDED and not read.is_binary(root, path)]
    return Change(commit, files, unread, wiring + copied, unchecked)


def _base_commit(root: str, base: str) -> str:
    commit = git.commit_of(root, base or "HEAD")
    if not base:
        return commit
    if not commit:
        raise Refusal(
            f"--base {one_line(base)} is no commit that git knows here. Give a branch, a tag or an id."
        )
    shared = git.ask(root, "merge-base", commit, "HEAD")
    if not shared and git.run(root, "rev-parse", "--is-shallow-repository").strip() == b"true":
        raise Refusal(
            f"this clone is too shallow to show where it left {one_line(base)}. Run `git fetch --unshallow`."
        )
    return shared.decode().strip() if shared else commit


def _selected(relations: Relations, text: str, statuses: dict[str, str]) -> dict[str, str]:
    for reading in readings(relations.snapshot.root, text):
        below = {
            p: status for p, status in statuses.items() if not reading or (p + "/").startswith(reading + "/")
        }
        if below:
            return below
    target = locate_path(relations, text)
    if target.is_folder:
        prefix = target.path + "/" if target.path else ""
        below = {path: status for path, status in statuses.items() if path.startswith(prefix)}
        indexed = map(relations.paths.__getitem__, relations.snapshot.files())
        return below or {path: NAMED for path in indexed if prefix and path.startswith(prefix)}
    return {target.path: statuses.get(target.path, NAMED)}


def _read_versions(relations: Relations, file: FileChange, old_content: bytes | None) -> str:
    """Gives the file both its texts or, as for a binary one, neither. Returns why not, if that is a gap."""
    snapshot, path = relations.snapshot, file.path
    if old_content is None and file.status not in (ADDED, NAMED):
        return ""  # git has said why
    if len(old_content or b"") > _LARGEST_COMPARED:
        return f"over {_LARGEST_COMPARED >> 20} MB"
    old = read.to_text(path, old_content or b"")
    new: str | None = ""
    if relations.is_indexed(path) and file.status != DELETED:
        new = relations.texts[path]
    elif file.status != DELETED:
        encoding = snapshot.catalog.encodings.get(path, "")
        try:
            new = read.to_text(path, read.read_bytes(snapshot.root, path, _LARGEST_COMPARED), encoding)
        except read.Unreadable as error:
            is_text = not os.path.islink(os.path.join(snapshot.root, path))
            return str(error) if is_text and not read.is_binary(snapshot.root, path, encoding) else ""
    if old is not None and new is not None:
        file.old_text, file.new_text = old, new
    return ""


def _renames(files: list[FileChange]) -> dict[str, FileChange]:
    """Marks the pairs, and gives the old side by the new path."""
    by_path = {file.path: file for file in files}
    gone = {file.path: file.old_text.split("\n") for file in files if file.status == DELETED}
    new = {file.path: file.new_text.split("\n") for file in files if file.status == ADDED and gone}
    pairs = pair_renames(gone, new)
    for old, path in pairs.items():
        by_path[old].renamed_to, by_path[path].renamed_from = path, old
    return {path: by_path[old] for old, path in pairs.items()}
