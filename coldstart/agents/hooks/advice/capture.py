"""Asking for notes when an agent stops after real work.

Three things keep this from looping, any one of them enough: the client's own signal that it is continuing,
one request to an agent for each prompt, and one request for each file in each state of its notes.
"""

from __future__ import annotations

from coldstart.agents.activity.event import MAIN_AGENT, Event
from coldstart.agents.hooks.observe import touched_files, transcripts
from coldstart.agents.hooks.observe.memory import AgentMemory, Memory

_READS_NEEDED = 3  # without an edit, fewer files are a glance and not an investigation
_READS_FOR_A_QUESTION = 8  # fewer only looked its answer up
_QUESTION_CHARS = 200
_QUESTION_WORDS = ("what", "where", "which", "who", "why", "how", "when", "is", "are", "does")


def is_short_question(prompt: str) -> bool:
    text = prompt.strip().lower()
    first_word = text.replace("'", " ").partition(" ")[0]
    return len(text) <= _QUESTION_CHARS and (text.endswith(("?", "？")) or first_word in _QUESTION_WORDS)


def request(root: str, event: Event, memory: Memory) -> str:
    agent = memory.of(event.agent)
    touched_files.record(root, event.actions, agent)
    memory.edited += [
        p for p in _read_transcript(root, event, event.transcript, agent) if p not in memory.edited
    ]
    if event.agent == MAIN_AGENT:
        _inherit_from_subagents(root, event, memory)
    # Where prompts are not hooked, the client's id for the turn tells them apart.
    prompt = f"{memory.prompts}:{'' if memory.prompts else event.turn}"
    continuing = event.continuations > agent.continuations
    due = agent.worked and event.can_continue and not continuing and agent.asked_in != prompt
    agent.worked, agent.continuations = False, event.continuations
    if due and agent.edits:
        from coldstart.agents.hooks.observe.comment_edits import are_all_since_head

        agent.edits = {
            path: count for path, count in agent.edits.items() if not are_all_since_head(root, path)
        }
    if due and memory.is_short_question and not agent.edits and len(agent.reads) < _READS_FOR_A_QUESTION:
        agent.reads = {}  # or a few questions would add up to an investigation
    if not due or not _is_real_work([*agent.edits, *agent.reads], agent):
        return ""
    from coldstart.agents.hooks.advice import worklist

    items = worklist.open_items(root, agent, memory)
    if not _is_real_work([item.path for item in items], agent):
        return ""
    agent.asked_in = prompt
    agent.reads, agent.edits = {}, {}
    memory.offered.update({item.path: item.state for item in items})
    return worklist.request_text(root, event, items)


def _is_real_work(paths: list[str], agent: AgentMemory) -> bool:
    return len(paths) >= _READS_NEEDED or any(path in agent.edits for path in paths)


def _read_transcript(root: str, event: Event, path: str, agent: AgentMemory) -> list[str]:
    """Returns the files that it tells were edited."""
    if not path:
        return []
    actions, agent.transcript_offset = transcripts.actions_since(event, path, agent.transcript_offset)
    return touched_files.record(root, actions, agent)


def _inherit_from_subagents(root: str, event: Event, memory: Memory) -> None:
    """Take over the work of finished subagents that they were not asked about themselves."""
    for name, path in transcripts.of_subagents(event).items():
        if name not in event.running_agents:
            _read_transcript(root, event, path, memory.of(name))
    main = memory.of(MAIN_AGENT)
    for name, agent in memory.agents.items():
        if name != MAIN_AGENT and name not in event.running_agents and (agent.reads or agent.edits):
            main.reads, main.edits = {**agent.reads, **main.reads}, {**agent.edits, **main.edits}
            agent.reads, agent.edits = {}, {}
            main.worked = True
