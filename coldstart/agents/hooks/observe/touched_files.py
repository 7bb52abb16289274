"""Which of the repository's files an agent has read and edited."""

from __future__ import annotations

import os

from coldstart.agents.activity.event import EDIT, READ, Action
from coldstart.agents.hooks.observe.memory import AgentMemory
from coldstart.repo.root import relative_path

_MOST_FILES = 500  # remembered of each kind for each agent; the least recent go
_NOT_THE_CODE = (".coldstart/", ".git/")


def record(root: str, actions: list[Action], agent: AgentMemory) -> list[str]:
    """Count the actions on files that exist inside the root. Returns those edited.

    An edit of comments alone counts as reading the file.
    """
    edited = []
    for action in actions:
        if action.kind not in (READ, EDIT) or not os.path.isfile(action.subject):
            continue
        path = relative_path(root, action.subject)
        if not path or path.startswith(_NOT_THE_CODE):
            continue
        is_work = action.kind == EDIT
        if is_work and action.replaced and path not in agent.edits:
            from coldstart.agents.hooks.observe import comment_edits

            is_work = not comment_edits.is_one(root, path, action)
        counts = agent.edits if is_work else agent.reads
        counts[path] = counts.pop(path, 0) + 1
        if len(counts) > _MOST_FILES:
            del counts[next(iter(counts))]
        agent.worked = True
        if action.kind == EDIT and path not in edited:
            edited.append(path)
    return edited
