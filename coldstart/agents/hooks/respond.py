"""What to say to an event. The same for every client."""

from __future__ import annotations

import os
import time

from coldstart.agents.activity.event import AFTER_TOOL, BEFORE_TOOL, EDIT, MAIN_AGENT, PROMPT, START, Event
from coldstart.agents.hooks import switches
from coldstart.agents.hooks.advice import guard, nudge, together
from coldstart.agents.hooks.observe import touched_files
from coldstart.agents.hooks.observe.memory import Memory, Session
from coldstart.agents.wording import MARK
from coldstart.notebook.store.checkout import is_shared_privately
from coldstart.repo import tally
from coldstart.repo.root import find_root

MAX_ANSWER_BYTES = 9_000  # within the cap of every client
_MACHINE_PROMPTS = ("<task-notification>", MARK)  # Cursor submits our own follow-up as a prompt
_NOTEBOOK = os.path.join(".coldstart", "notebook")


def respond(event: Event) -> str:
    """The text for the agent, or ""."""
    if event.kind == PROMPT and event.prompt.lstrip().startswith(_MACHINE_PROMPTS):
        return ""
    root = find_root(start=event.folder)
    enabled = switches.enabled(root)
    text = _advice(root, event, enabled) if enabled else ""
    tally.add(root, tally.of_hook(event.host, event.name))
    return _finish(text) if text else ""


def _advice(root: str, event: Event, enabled: set[str]) -> str:
    if not (os.path.isdir(os.path.join(root, _NOTEBOOK)) or is_shared_privately(root)):
        enabled -= {switches.RECALL, switches.CAPTURE, switches.STALE}
    handlers = {START: _on_start, PROMPT: _on_prompt, BEFORE_TOOL: _before_tool, AFTER_TOOL: _after_tool}
    with Session(root, event.session) as memory:
        return handlers.get(event.kind, _on_stop)(root, event, memory, enabled)


def _on_start(root: str, event: Event, memory: Memory, enabled: set[str]) -> str:
    """Also after a compaction or a clearing, when the context has lost what we put in it."""
    from coldstart.agents.hooks.observe.transcripts import size_of
    from coldstart.keeper.control import ensure_running

    agent = memory.of(event.agent)
    agent.finds.clear()
    if not event.resumed:
        memory.recalled.clear()
    elif not agent.transcript_offset:
        agent.transcript_offset = size_of(event.transcript)
    ensure_running(root)  # a keeper started from Codex's sandbox dies with the command; a hook's lives
    return ""


def _on_prompt(root: str, event: Event, memory: Memory, enabled: set[str]) -> str:
    from coldstart.agents.hooks.advice.capture import is_short_question

    memory.prompts += 1
    memory.prompted_at, memory.ran_commands = time.time(), False
    memory.is_short_question = is_short_question(event.prompt)
    memory.edited, memory.named, memory.undelivered = [], [], ""
    for agent in memory.agents.values():
        agent.finds.clear()
        agent.blind_searches = 0
    if switches.RECALL not in enabled:
        return ""
    from coldstart.agents.hooks.advice import recall

    return recall.notice(root, event, memory)


def _before_tool(root: str, event: Event, memory: Memory, enabled: set[str]) -> str:
    return guard.denial(root, event, memory.of(event.agent)) if switches.GUARD in enabled else ""


def _after_tool(root: str, event: Event, memory: Memory, enabled: set[str]) -> str:
    agent = memory.of(event.agent)
    agent.calls += 1
    edited = [] if event.failed else touched_files.record(root, event.actions, agent)
    memory.edited += [path for path in edited if path not in memory.edited]
    memory.ran_commands = (
        memory.ran_commands or not event.actions or any(it.kind == EDIT for it in event.actions)
    )
    notices = []
    if event.agent == MAIN_AGENT:
        notices, memory.undelivered = [memory.undelivered], ""
    if switches.GUARD in enabled:
        guard.remember(root, event, agent)
    if edited and switches.STALE in enabled:
        from coldstart.agents.hooks.advice import stale

        notices.append(stale.notice(root, edited, event, memory))
    if edited and switches.TOGETHER in enabled:
        notices.append(together.notice(root, memory))
    if switches.NUDGE in enabled:
        notices.append(nudge.notice(root, event, memory))
    return "\n\n".join(filter(None, notices))


def _on_stop(root: str, event: Event, memory: Memory, enabled: set[str]) -> str:
    from coldstart.agents.hooks.advice import capture, left_behind

    request = capture.request(root, event, memory) if switches.CAPTURE in enabled else ""
    warning = left_behind.notice(root, event, memory) if switches.IMPACT in enabled else ""
    return "\n\n".join(filter(None, [warning, request]))


def _finish(text: str) -> str:
    from coldstart.text.display import printable

    return f"{MARK} {printable(text)}".encode()[:MAX_ANSWER_BYTES].decode(errors="ignore")
