"""Pointing an agent that keeps searching blindly to `find`."""

from __future__ import annotations

from coldstart.agents.activity.event import EDIT, QUERY, SEARCH, Event
from coldstart.agents.hooks.observe.memory import Memory

_SEARCHES_NEEDED = 3  # one or two are often just the right tool
_MOST_PER_SESSION = 2  # an agent that ignores two has its reasons


def notice(root: str, event: Event, memory: Memory) -> str:
    agent = memory.of(event.agent)
    kinds = {action.kind for action in event.actions}
    if QUERY in kinds or EDIT in kinds:
        agent.blind_searches = 0
    elif SEARCH in kinds:
        agent.blind_searches += 1
    enough = memory.prompts in memory.nudged_in or len(memory.nudged_in) >= _MOST_PER_SESSION
    if agent.blind_searches < _SEARCHES_NEEDED or enough:
        return ""
    from coldstart.agents import invocation, wording

    agent.blind_searches = 0
    memory.nudged_in.append(memory.prompts)
    return wording.load("nudge.md", CLI=invocation.for_folder(root, event.folder).typed())
