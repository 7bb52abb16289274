"""Which repository a call is about, and which others a model may name.

A client may start the server in any folder, so that one is trusted last, and only if it is a repository.
"""

from __future__ import annotations

import os
from collections.abc import Callable

from coldstart.agents.hosts import registry
from coldstart.notebook.store import layout
from coldstart.repo import git
from coldstart.repo.root import find_root
from coldstart.system import state
from coldstart.system.errors import Refusal
from coldstart.text.display import clip, one_line


class Workspace:
    def __init__(self, given: str, allowed: list[str]) -> None:
        self._given = "" if given.startswith("${") else given  # a variable that the client did not expand
        self._allowed = [os.path.realpath(os.path.expanduser(folder)) for folder in allowed]
        self.client_roots: Callable[[], list[str]] = list

    def root_for(self, asked: str = "") -> str:
        """``asked`` is a call's input: absolute, or relative to the server's own repository."""
        if not asked:
            return self._own()
        try:
            own = [self._own()]
        except Refusal:
            if not os.path.isabs(asked):
                raise
            own = []
        bases = [*own, *self._of_client(), *self._allowed]
        full = os.path.join(*own, asked)
        real = os.path.realpath(full) if os.path.isdir(full) else ""
        top = real and git.top_folder(real)
        holding = [base for base in bases if real and state.is_inside(real, base)]
        if top and any(state.is_inside(top, base) for base in holding):
            return top
        if holding:
            return real if holding[0] in self._allowed else holding[0]
        if top and any(_is_worktree_of(top, base) for base in bases):
            return top
        known = ", ".join(dict.fromkeys(bases)) or "none"
        raise Refusal(
            f"root {one_line(clip(asked, 300))} is no folder that this server may read. It serves these, with their "
            f"worktrees and nested clones: {known}. The user can add one by starting it with --allow-root DIR."
        )

    def _own(self) -> str:
        if self._given:
            return find_root(self._given)
        offered, here = self._of_client(), _repository_of(".")
        if len(offered) > 1 and here not in offered:
            raise Refusal(f"the client has several folders open. Give one as root: {', '.join(offered)}.")
        variables = (os.environ.get(host.project_variable, "") for host in registry.everyone())
        found = (
            here if here in offered else next(filter(None, [*offered, *map(_repository_of, variables)]), "")
        )
        if found:
            return found
        if here and (git.top_folder(here) == here or layout.exists(here)):
            return here
        raise Refusal(
            f"the server was started in {here or 'a folder'}, which is not a repository, and the client named no "
            "project folder. Start it with --root DIR."
        )

    def _of_client(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(_repository_of, self.client_roots()))))


def _repository_of(folder: str) -> str:
    """Empty for what is no folder, or is the home folder or above it."""
    try:
        return find_root(start=folder) if os.path.isdir(folder) else ""
    except (Refusal, OSError):
        return ""


def _is_worktree_of(top: str, base: str) -> bool:
    """Of a whole repository: a server for one folder of it has no claim to the rest."""
    shared = [os.path.realpath(git.own_folders(folder)[1]) for folder in (top, base)]
    return git.top_folder(base) == base and shared[0] == shared[1]
