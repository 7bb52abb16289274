"""The files as git has them, and among those the version that a stamp names. Any call may raise GitError."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from coldstart.notebook.freshness.versions import Evidence, Tree
from coldstart.notebook.store import limits
from coldstart.repo import git
from coldstart.repo.differences import Differences
from coldstart.system.memo import Memo

if TYPE_CHECKING:
    from coldstart.notebook.store.note import Stamp

_COMMITS_SEARCHED = 40  # of those that touched the file; a note is usually written just before its commit


class Commit(Tree):
    def __init__(self, root: str, name: str) -> None:
        super().__init__(root)
        self.name = name

    @cached_property
    def _blobs(self) -> dict[str, str]:
        rows = (row.partition("\t") for row in git.listed(self.root, "ls-tree", "-r", "-z", self.name))
        return {path: about.split()[2] for about, _, path in rows if about.startswith("100")}

    @cached_property
    def changed_since(self) -> list[str]:
        """The files of the working tree that differ from this commit's."""
        return sorted(Differences(self.root, self.name).files)

    @property
    def files(self) -> list[str]:
        return list(self._blobs)

    def contents_in(self, folder: str) -> dict[str, bytes]:
        wanted = {path: blob for path, blob in self._blobs.items() if path.startswith(folder + "/")}
        contents = git.blobs(self.root, list(wanted.values())) if wanted else {}
        lacking = [path for path, blob in wanted.items() if blob not in contents]
        if lacking:
            raise git.GitError(f"it does not have {lacking[0]} of {self.name[:12]}. Fetch it.")
        return {path: contents[blob] for path, blob in wanted.items()}

    def read(self, paths: list[str]) -> list[Evidence | None]:
        ids = [self._blobs.get(path, "") for path in paths]
        contents = git.blobs(self.root, list(filter(None, ids))) if any(ids) else {}
        return [_version(self.root, path, contents.get(blob)) for path, blob in zip(paths, ids)]


class History:
    def __init__(self, root: str) -> None:
        self._root = root
        self._is_usable = git.is_usable(root)
        self._commits: Memo[str, Commit | None] = Memo(
            lambda name: Commit(root, name) if git.commit_of(root, name) else None
        )
        self._stamped: dict[tuple[str, str, str], tuple[Evidence | None, Commit | None]] = {}

    def commit_of(self, stamp: Stamp) -> Commit | None:
        """The one that was checked out. Its name comes from a log, so it must not become an option."""
        head = stamp.get("head", "")
        is_an_id = 7 <= len(head) <= 64 and not head.strip("0123456789abcdef")
        return self._commits[head] if is_an_id and self._is_usable else None

    def stamped(self, path: str, stamp: Stamp) -> tuple[Evidence | None, Commit | None]:
        """Exactly the file that was stamped, and the commit that best stands for the other files then."""
        path = stamp.get("was") or path
        key = (path, stamp["hash"], stamp.get("head", ""))
        if key not in self._stamped:
            self._stamped[key] = self._search(path, stamp) if self._is_usable else (None, None)
        return self._stamped[key]

    def _search(self, path: str, stamp: Stamp) -> tuple[Evidence | None, Commit | None]:
        head = self.commit_of(stamp)
        found = head.evidence(path) if head else None
        if found and found.matches(stamp):
            return found, head
        since = self._log(path, "--reverse", f"{head.name}..HEAD")[:_COMMITS_SEARCHED] if head else []
        # "" is git's index.
        names = list(dict.fromkeys([*since, *self._log(path, f"-{_COMMITS_SEARCHED}"), ""]))
        contents = git.blobs(self._root, [f"{name}:./{path}" for name in names]) if "\n" not in path else {}
        for name in names:
            found = _version(self._root, path, contents.get(f"{name}:./{path}"))
            if found and found.matches(stamp):
                return found, self._commits[name] if name else head
        return None, head

    def _log(self, path: str, *selection: str) -> list[str]:
        if not self._commits["HEAD"]:
            return []
        return git.run(self._root, "log", "--format=%H", *selection, "--", path).decode().split()


def _version(root: str, path: str, content: bytes | None) -> Evidence | None:
    is_read = content is not None and len(content) <= limits.ANCHORED_FILE_BYTES
    return Evidence(root, path, content or b"", is_current=False) if is_read else None
