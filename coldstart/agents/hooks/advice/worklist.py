"""The files that an agent is asked to write notes on, and the words of the request."""

from __future__ import annotations

import os

from coldstart.agents import invocation, wording
from coldstart.agents.activity.event import MAIN_AGENT, Event
from coldstart.agents.hooks.advice.stale import made_stale
from coldstart.agents.hooks.observe.memory import AgentMemory, Memory
from coldstart.agents.hooks.switches import read_setting
from coldstart.agents.ignored import ignored_by_git
from coldstart.notebook.read.notebook import Notebook
from coldstart.notebook.read.opening import open_notebook
from coldstart.notebook.read.unnoted import ignore_rules
from coldstart.repo.git import GitError
from coldstart.repo.ignore import IgnoreRules
from coldstart.text.budget import joined
from coldstart.text.display import clip, one_line

MAX_REQUEST_CHARS = 2_400
CHECKLIST_FILE = ".coldstart/checklist.md"  # a team's own wording, in place of ours
_SHARED_IGNORE_FILE = ".coldstartignore"  # at the top, where a team can commit it
_MOST_LISTED = 10
_LIST_CHARS = 1_000  # in a team's own wording
_NOTES_NAMED = 2
_LINE_CHARS = 300


class Item:
    __slots__ = ("path", "edited", "stale_notes", "state")

    def __init__(self, path: str, edited: bool, stale_notes: list[str], state: str) -> None:
        self.path = path
        self.edited = edited
        self.stale_notes = stale_notes  # ids
        self.state = state  # of its notes; differs once one is written or verified


def open_items(root: str, agent: AgentMemory, memory: Memory) -> list[Item]:
    """The agent's files with no note or one that it made stale, if not yet asked about. Most worked on first."""
    notebook = open_notebook(root)
    if notebook is None:
        return []
    rules = IgnoreRules(read_setting(root, _SHARED_IGNORE_FILE), outer=ignore_rules(root))
    paths = sorted(
        {*agent.edits, *agent.reads}, key=lambda p: (-agent.edits.get(p, 0), -agent.reads.get(p, 0), p)
    )
    paths = [
        path for path in paths if os.path.isfile(os.path.join(root, path)) and not rules.ignores_file(path)
    ]
    found = (_item(notebook, path, path in agent.edits, memory) for path in paths)
    items = [item for item in found if item and memory.offered.get(item.path) != item.state]
    try:
        unseen = ignored_by_git(root, [item.path for item in items])  # notes get committed, and these do not
    except GitError:
        return (
            items  # a request for one note too many is better than none, as in a container that git distrusts
        )
    return [item for item in items if item.path not in unseen]


def request_text(root: str, event: Event, items: list[Item]) -> str:
    program = invocation.for_folder(root, event.folder).typed()
    values = {"CLI": program, "ROOT": root, "SID": event.session, "AID": event.agent}
    closing = wording.load("capture-main.md" if event.agent == MAIN_AGENT else "capture-subagent.md")
    own = read_setting(root, CHECKLIST_FILE).strip()
    if own:
        template = own if "{{WORKLIST}}" in own else own + "\n\n{{WORKLIST}}"
        return f"{wording.fill(template, WORKLIST=_listed(items, _LIST_CHARS), **values)}\n{closing}"
    parts = [wording.load("capture.md", EXAMPLE=wording.example_call(program), **values)]
    if any(item.stale_notes for item in items[:_MOST_LISTED]):
        parts.append(wording.load("capture-stale.md", **values))
    template = "\n".join([*parts, closing])
    return wording.fill(template, WORKLIST=_listed(items, MAX_REQUEST_CHARS - len(template)))


def _item(notebook: Notebook, path: str, edited: bool, memory: Memory) -> Item | None:
    stale = {claim.id: claim.note.edits for claim in made_stale(notebook, path, memory)} if edited else {}
    if not stale and notebook.claims_on(path):
        return None
    return Item(
        path, edited, sorted(stale), " ".join(f"{note}@{edits}" for note, edits in sorted(stale.items()))
    )


def _listed(items: list[Item], room: int) -> str:
    lines = [_line(item) for item in items[:_MOST_LISTED]]
    while True:
        rest = (
            [f"- and {len(items) - len(lines)} more that you worked in less"] if items[len(lines) :] else []
        )
        text = "\n".join(lines + rest if len(items) > len(lines) else lines)
        if len(text) <= room or len(lines) == 1:
            return text
        lines.pop()


def _line(item: Item) -> str:
    notes = "stale: " + joined(item.stale_notes, _NOTES_NAMED) if item.stale_notes else "no note"
    return clip(one_line(f"- {item.path} ({'edited' if item.edited else 'read'}; {notes})"), _LINE_CHARS)
