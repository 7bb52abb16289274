"""Which files git would leave out of a commit."""

from __future__ import annotations

from coldstart.repo import git


def ignored_by_git(root: str, paths: list[str]) -> list[str]:
    """Those of these existing files that are ignored and not tracked. Raises GitError if git refuses."""
    if not paths or not git.is_usable(root):
        return []
    return git.listed(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *paths)
