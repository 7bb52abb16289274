"""The files in ``.coldstart`` by which one person tunes the hooks. They are kept out of git."""

from __future__ import annotations

import os
from functools import partial

from coldstart.agents import wording
from coldstart.agents.editors import markdown
from coldstart.agents.hooks import switches
from coldstart.agents.wiring.draft import Draft
from coldstart.notebook.read.unnoted import IGNORE_FILE

_GIT_IGNORES = ".coldstart/.gitignore"
_NAMES = (os.path.basename(IGNORE_FILE), os.path.basename(switches.FILE))


def add(draft: Draft) -> None:
    if draft.read(IGNORE_FILE) is None:
        draft.write(IGNORE_FILE, wording.load("coldstartignore.txt") + "\n")
    for name in _NAMES:
        draft.edit(_GIT_IGNORES, partial(markdown.add_line, line=name))


def remove(draft: Draft) -> None:
    """An ignore file with rules stays if it was the user who began it."""
    lines = (draft.read(IGNORE_FILE) or "").splitlines()
    begun_by_us = lines[:1] == wording.load("coldstartignore.txt").splitlines()[:1]
    if lines and not draft.is_link(IGNORE_FILE) and (begun_by_us or all(line[:1] in "#" for line in lines)):
        draft.write(IGNORE_FILE, None)
    for name in reversed(_NAMES):
        draft.strip(_GIT_IGNORES, partial(markdown.remove_line, line=name))
