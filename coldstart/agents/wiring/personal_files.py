"""The files in ``.coldstart`` that are one person's, and kept out of git: the hooks' tuning and the graph."""

from __future__ import annotations

import os

from coldstart.agents import wording
from coldstart.agents.hooks import switches
from coldstart.agents.wiring.draft import Draft
from coldstart.notebook.read.unnoted import IGNORE_FILE
from coldstart.pages.output import GRAPH_PAGE

_GIT_IGNORES = ".coldstart/.gitignore"
_TUNING = (os.path.basename(IGNORE_FILE), os.path.basename(switches.FILE))
_IGNORED_BY_GRAPH = (os.path.basename(GRAPH_PAGE), "/.gitignore")


def add(draft: Draft) -> None:
    if draft.read(IGNORE_FILE) is None:
        draft.write(IGNORE_FILE, wording.load("coldstartignore.txt") + "\n")
    for name in _TUNING:
        draft.add_line(_GIT_IGNORES, name, True)


def were_added(draft: Draft) -> bool:
    """Whether an earlier ``init`` ran. Unlike the wiring, this outlasts an ``unwire`` without --purge."""
    return set(_TUNING) <= set(draft.as_found(_GIT_IGNORES).split())


def remove(draft: Draft) -> None:
    """The ignore file stays once the user has written in it."""
    if (
        not draft.is_link(IGNORE_FILE)
        and draft.as_found(IGNORE_FILE).split() == wording.load("coldstartignore.txt").split()
    ):
        draft.write(IGNORE_FILE, None)
    for name in (*reversed(_TUNING), *_IGNORED_BY_GRAPH):
        draft.remove_line(_GIT_IGNORES, name, True)
