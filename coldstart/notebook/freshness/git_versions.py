"""Asking git for the version of a file that a note was verified against. It may not have it."""

from __future__ import annotations

from coldstart.notebook.freshness.versions import Evidence
from coldstart.notebook.store import limits
from coldstart.repo import git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.note import Stamp

_COMMITS_SEARCHED = 40  # of those that touched the file; a note is usually written just before its commit


def commit_of(stamp: Stamp) -> str:
    """The commit that was checked out, or "". It comes from a log, so it must not become an option."""
    head: str = stamp.get("head", "")
    return head if 7 <= len(head) <= 64 and not head.strip("0123456789abcdef") else ""


def version_at(root: str, commit: str, path: str) -> Evidence | None:
    """The file in a commit, or with "" in git's index."""
    content = git.output(root, "cat-file", "blob", f"{commit}:./{path}")
    if content is None or len(content) > limits.ANCHORED_FILE_BYTES:
        return None
    return Evidence(root, path, content)


def ignored_paths(root: str) -> set[str]:
    """What git ignores. A folder, ending in a slash, stands for all that is in it."""
    listing = ("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
    return set(git.fields(root, *listing) or []) if git.top_folder(root) else set()


def stamped_version(root: str, path: str, stamp: Stamp, search: bool) -> Evidence | None:
    """Exactly what was stamped: from the stamp's commit, or with ``search`` from any that has it."""
    if git.top_folder(root) is None:
        return None
    head = commit_of(stamp)
    found = _first_match(root, path, stamp, [head] if head else [])
    if found or not search:
        return found
    since = _commits(root, path, "--reverse", f"{head}..HEAD")[:_COMMITS_SEARCHED] if head else []
    latest = _commits(root, path, f"-{_COMMITS_SEARCHED}")
    return _first_match(root, path, stamp, list(dict.fromkeys(["", *since, *latest])))


def _commits(root: str, path: str, *selection: str) -> list[str]:
    return (git.output(root, "log", "--format=%H", *selection, "--", path) or b"").decode().split()


def _first_match(root: str, path: str, stamp: Stamp, commits: list[str]) -> Evidence | None:
    versions = (version_at(root, commit, path) for commit in commits)
    return next((version for version in versions if version and version.matches(stamp)), None)
