"""Denying a `find` whose answer the agent already has. In any doubt the call goes ahead."""

from __future__ import annotations

import os
import time

from coldstart.agents.activity.event import EDIT, Event
from coldstart.agents.hooks.observe.memory import AgentMemory, RecentFind

# Clients also trim old tool results without telling anybody, so only a recent answer counts as in context.
_RECENT_CALLS = 15
_RECENT_SECONDS = 600


def remember(root: str, event: Event, agent: AgentMemory) -> None:
    """After a tool call."""
    if any(action.kind == EDIT for action in event.actions):
        agent.finds.clear()
    agent.finds = {key: found for key, found in agent.finds.items() if _is_recent(found, agent)}
    if event.lone_find and not event.failed:
        from coldstart.agents.hooks.observe.transcripts import size_of

        token = _state_of(root)
        if token:
            agent.finds[event.lone_find] = RecentFind(
                token, agent.calls, int(time.time()), size_of(event.transcript)
            )


def denial(root: str, event: Event, agent: AgentMemory) -> str:
    found = agent.finds.get(event.lone_find)
    if found is None or not _is_recent(found, agent):
        return ""
    from coldstart.agents import wording
    from coldstart.agents.hooks.observe.transcripts import was_compacted_since

    if was_compacted_since(event, found.offset) or found.token != _state_of(root):
        return ""
    agent.calls += 1  # so that insisting gets through in the end
    return wording.load("repeated-find.md")


def _is_recent(found: RecentFind, agent: AgentMemory) -> bool:
    return agent.calls - found.call < _RECENT_CALLS and 0 <= time.time() - found.time < _RECENT_SECONDS


def _state_of(root: str) -> str:
    """Of the tree and of the notes, which show in the answer too; "" if it cannot be told."""
    from coldstart.navigate.peek import tree_token
    from coldstart.notebook.store.layout import LOGS
    from coldstart.repo import fingerprint

    token, folder = tree_token(root), os.path.join(root, LOGS)
    logs = fingerprint.current(folder, os.listdir(folder)) if token and os.path.isdir(folder) else []
    return token and f"{token} {sum(logs)}"
