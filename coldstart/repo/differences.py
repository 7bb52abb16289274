"""What differs between a commit and the working tree, submodules included. No clean filter is run."""

from __future__ import annotations

import os

from coldstart.repo import git
from coldstart.repo.unread import Unread

ADDED, MODIFIED, DELETED = "added", "modified", "deleted"
_SUBMODULE = "160000"


class Difference:
    __slots__ = ("status", "repository", "blob")

    def __init__(self, status: str, repository: str, blob: str = "") -> None:
        self.status = status
        self.repository = repository  # the folder in which git has the blob
        self.blob = blob  # of the old content


class Differences:
    """``files`` is by path from the root. What could not be compared is in ``unread``."""

    def __init__(self, root: str, commit: str) -> None:
        """With no commit, every file is added. Raises GitError if git cannot say what differs."""
        self._root = root
        self.files: dict[str, Difference] = {}
        self.unread: Unread = {}
        self._add_repository("", commit)

    def old_contents(self, paths: list[str]) -> dict[str, bytes]:
        """Of those that the commit had. One that git cannot give goes to ``unread``."""
        wanted: dict[str, dict[str, str]] = {}
        for path in paths:
            difference = self.files.get(path)
            if difference and difference.blob:
                wanted.setdefault(difference.repository, {})[path] = difference.blob
        found = {}
        for repository, ids in wanted.items():
            contents = git.blobs(repository, sorted(set(ids.values())))
            for path, blob in ids.items():
                if blob in contents:
                    found[path] = contents[blob]
                else:
                    self.unread[path] = "git cannot read its old version; fetch it, or run `git fsck`"
        return found

    def _add_repository(self, prefix: str, commit: str) -> None:
        folder = os.path.join(self._root, prefix)
        tracked, plain = git.tracked(folder), git.without_filters(folder)
        untracked = git.listed(folder, "ls-files", "-z", "--others", "--exclude-standard")
        found = {
            path: Difference(ADDED, folder)
            for path in untracked + ([] if commit else [p for p in tracked if not tracked[p].is_submodule])
            if not path.endswith("/") and os.path.lexists(os.path.join(folder, path))
        }
        if commit:
            found |= self._against(prefix, commit, tracked, plain)
        self.files.update({prefix + path: difference for path, difference in found.items()})
        for path, entry in tracked.items():
            if entry.is_submodule and os.path.exists(os.path.join(folder, path, ".git")):
                try:
                    old = (
                        git.ask(folder, "rev-parse", "--verify", "--quiet", f"{commit}:./{path}")
                        if commit
                        else b""
                    )
                    self._add_repository(f"{prefix}{path}/", (old or b"").decode().strip())
                except git.GitError as error:
                    self.unread[prefix + path] = f"a submodule in which {error}"

    def _against(
        self, prefix: str, commit: str, tracked: dict[str, git.Entry], plain: list[str]
    ) -> dict[str, Difference]:
        folder = os.path.join(self._root, prefix)
        options = ("-z", "--raw", "--no-renames", "--relative", "--ignore-submodules=dirty")
        rows = git.listed(folder, *plain, "diff-index", *options, commit, "--")
        # git does not look at these on disk. The others that it lists may only have been touched.
        unwatched = {
            path: entry.blob
            for path, entry in tracked.items()
            if entry.is_assumed or (entry.is_skipped and os.path.lexists(os.path.join(folder, path)))
        }
        suspects, found = dict(unwatched), {}
        for row, path in zip(rows[::2], rows[1::2]):
            old_mode, mode, old, _, letter = row[1:].split()
            suspects.pop(path, None)
            if _SUBMODULE in (old_mode, mode):
                if not os.path.exists(os.path.join(folder, path, ".git")):
                    self.unread[prefix + path] = "a submodule that changed and is not checked out"
            elif not old.strip("0"):
                found[path] = Difference(ADDED, folder)
            elif old_mode != mode and letter != "D":
                found[path] = Difference(MODIFIED, folder, old)
            else:
                suspects[path] = old
        for path in _differing(folder, suspects, plain):
            is_there = os.path.lexists(os.path.join(folder, path)) and not _is_folder(folder, path)
            is_sparse = path in tracked and tracked[path].is_skipped
            found[path] = Difference(MODIFIED if is_there or is_sparse else DELETED, folder, suspects[path])
            if path in unwatched:
                self.unread[prefix + path] = (
                    "marked assume-unchanged or skip-worktree, so git does not see its edit"
                )
        modified = [path for path in found if found[path].status == MODIFIED] if plain else []
        filters = (
            git.listed(folder, "check-attr", "-z", "--stdin", "filter", stdin=_joined(modified))
            if modified
            else []
        )
        for path, driver in zip(filters[::3], filters[2::3]):
            if f"filter.{driver}.clean=" in plain:
                self.unread[prefix + path] = f"git stores it through the filter {driver}, which is never run"
        return found


def _differing(folder: str, old_blobs: dict[str, str], plain: list[str]) -> list[str]:
    """The paths whose content on disk is not the old blob, once git has converted its line endings."""
    full = {path: os.path.join(folder, path) for path in old_blobs}
    links = [path for path in old_blobs if os.path.islink(full[path])]
    files = [
        p for p in old_blobs if os.path.isfile(full[p]) and os.access(full[p], os.R_OK) and p not in links
    ]
    same: set[str] = set()
    for options in ((), ("--no-filters",)):  # a blob may have been stored unconverted
        left = [path for path in files if path not in same]
        listing = "".join(_quoted(full[path]) + "\n" for path in left)
        hashes = (
            git.run(folder, *plain, "hash-object", *options, "--stdin-paths", stdin=os.fsencode(listing))
            if left
            else b""
        )
        same.update(path for path, blob in zip(left, hashes.decode().split()) if blob == old_blobs[path])
    targets = git.blobs(folder, [old_blobs[path] for path in links]) if links else {}
    same.update(
        path for path in links if targets.get(old_blobs[path]) == os.fsencode(os.readlink(full[path]))
    )
    return [path for path in old_blobs if path not in same]


def _is_folder(folder: str, path: str) -> bool:
    full = os.path.join(folder, path)
    return os.path.isdir(full) and not os.path.islink(full)


def _joined(paths: list[str]) -> bytes:
    return os.fsencode("\0".join(paths))


def _quoted(path: str) -> str:
    return '"' + path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
