"""Telling an edit that changed only comments or layout, from which there is nothing to note."""

from __future__ import annotations

from coldstart.agents.activity.event import Action
from coldstart.languages.registry import language_of
from coldstart.notebook.freshness.basis.tokens import tokens_of
from coldstart.repo import git
from coldstart.repo.read import read_text, to_text


def is_one(root: str, path: str, edit: Action) -> bool:
    now = read_text(root, path)
    return now is not None and _is_same_code(path, edit.undone(now), now)


def are_all_since_head(root: str, path: str) -> bool:
    """For edits of which the client did not say what they replaced."""
    try:
        content = git.file_at(root, "HEAD", path) if git.is_usable(root) else None
    except git.GitError:
        return False
    now = read_text(root, path)
    return content is not None and now is not None and _is_same_code(path, to_text(path, content), now)


def _is_same_code(path: str, before: str | None, now: str) -> bool:
    language = language_of(path, now)
    if before is None or before == now:  # then the edit is not to be seen here
        return False
    return tokens_of(before.split("\n"), language) == tokens_of(now.split("\n"), language)
