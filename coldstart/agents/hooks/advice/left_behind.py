"""Saying, once, that a turn's edits removed something that is still used."""

from __future__ import annotations

import os
import time

from coldstart.agents.activity.event import MAIN_AGENT, Event
from coldstart.agents.hooks.observe.memory import Memory
from coldstart.system import portable

_MOST_NAMED, _PLACES = 4, 3
_LINE_CHARS = 300
_SECONDS = 3.5  # of the hook's own limit; past it the rest of the hook still speaks


def notice(root: str, event: Event, memory: Memory) -> str:
    if event.agent != MAIN_AGENT or not event.can_continue or not (memory.edited or memory.ran_commands):
        return ""
    from coldstart.navigate.peek import left_behind

    memory.ran_commands = False
    # What the agent has committed since the prompt is part of its turn too.
    since = time.strftime("HEAD@{%Y-%m-%d %H:%M:%S +0000}", time.gmtime(memory.prompted_at))
    try:
        found = portable.within(_SECONDS, lambda: left_behind(root, since if memory.prompted_at else ""))
    except portable.OutOfTime:
        return ""
    by_text: dict[str, list[str]] = {}
    for text, origin, (path, line) in found:
        if f"{origin} {text}" not in memory.told_left and _is_of_this_turn(root, origin, memory):
            by_text.setdefault(text, []).append(f"{path}:{line}")
    if not by_text:
        return ""
    from coldstart.agents import invocation, wording
    from coldstart.text.budget import joined, more
    from coldstart.text.display import clip, one_line

    memory.told_left += {f"{origin} {text}": None for text, origin, _ in found if text in by_text}
    lines = [
        clip(one_line(f"- {text}: {joined(sites, _PLACES)}"), _LINE_CHARS) for text, sites in by_text.items()
    ]
    lines[_MOST_NAMED:] = more(len(lines) - _MOST_NAMED, "impact", "- ")
    typed = invocation.for_folder(root, event.folder).typed()
    return wording.load("left-behind.md", LINES="\n".join(lines), CLI=typed)


def _is_of_this_turn(root: str, path: str, memory: Memory) -> bool:
    """A command may have edited or deleted it, and a deletion shows in the time of what held the file."""
    full = os.path.join(root, path)
    while not os.path.lexists(full):
        full = os.path.dirname(full)
    return path in memory.edited or 0 < memory.prompted_at < os.lstat(full).st_mtime
