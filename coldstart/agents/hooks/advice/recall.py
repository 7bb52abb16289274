"""Showing, with a prompt, the few notes that bear on it."""

from __future__ import annotations

from coldstart.agents import wording
from coldstart.agents.activity.event import Event
from coldstart.agents.hooks.advice.relevance import relevant_notes
from coldstart.agents.hooks.observe import transcripts
from coldstart.agents.hooks.observe.memory import Memory
from coldstart.notebook.read.opening import open_notebook
from coldstart.repo import tally
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

MOST_NOTES = 3
_TITLE_CHARS, _LABEL_CHARS, _GIST_CHARS = 120, 200, 340
_PROMPT_CHARS = 2_000  # what follows is pasted material more than the request
# What clients put into a prompt besides the user's words.
_CLIENT_TAGS = (
    "system-reminder", "ide_opened_file", "ide_selection", "ide_diagnostics", "task-notification",
    "local-command-caveat", "local-command-stdout", "local-command-stderr", "command-name", "command-message",
    "user-prompt-submit-hook", "browser_instruction", "environment_context", "user_instructions",
)  # fmt: skip


def notice(root: str, event: Event, memory: Memory) -> str:
    notebook = open_notebook(root)
    if notebook is None:
        return ""
    prompt = _users_words(event.prompt).replace(root + "/", "")  # notes know files from the root
    notes = relevant_notes(notebook, prompt)[:MOST_NOTES]
    if notes and memory.recalled and transcripts.was_compacted_since(event, memory.recalled_at):
        memory.recalled.clear()
    # A note shown before is not replaced by the next best: that one did not make the cut.
    notes = [note for note in notes if note.id not in memory.recalled]
    if not notes:
        return ""
    memory.recalled += [note.id for note in notes]
    tally.add(root, tally.RECALLED, len(notes))
    memory.recalled_at = transcripts.size_of(event.transcript)
    headings = [_heading(notebook, note) for note in notes]
    if event.context_may_be_lost:
        memory.undelivered = wording.load("recall-reminder.md", NOTES="\n".join(headings))
    entries = [f"{heading}\n  {_short(note.gist, _GIST_CHARS)}" for heading, note in zip(headings, notes)]
    return wording.load("recall.md", NOTES="\n".join(entries))


def _heading(notebook: Notebook, note: Note) -> str:
    label = _short(notebook.label_of(note), _LABEL_CHARS)
    return f"- {_short(note.title, _TITLE_CHARS)} {label} ({one_line(notebook.page_of(note))})"


def _short(text: str, width: int) -> str:
    """A note is somebody else's text: it may not start a line, or close a tag that the client wraps us in."""
    return clip(one_line(" ".join(text.split())).replace("</", "<\\/"), width)


def _users_words(prompt: str) -> str:
    for tag in _CLIENT_TAGS:
        first, *opened = prompt.split(f"<{tag}>")
        prompt = " ".join([first, *(piece.partition(f"</{tag}>")[2] for piece in opened)])
    return prompt.strip()[:_PROMPT_CHARS]
