"""Which files git would leave out of a commit."""

from __future__ import annotations

from coldstart.repo import git


def ignored_by_git(root: str, paths: list[str]) -> list[str]:
    """Those of these existing files that are ignored and not tracked. None without git."""
    options = ("-z", "--others", "--ignored", "--exclude-standard")
    return (paths and git.fields(root, "ls-files", *options, "--", *paths)) or []
