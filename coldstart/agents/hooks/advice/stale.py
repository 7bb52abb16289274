"""Saying, once, that an edit has left a note behind."""

from __future__ import annotations

from coldstart.agents.activity.event import Event
from coldstart.agents.hooks.observe.memory import Memory
from coldstart.notebook.read.notebook import open_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.store.note import Note

_MOST_NAMED = 5
_LINE_CHARS = 260


def notice(root: str, edited: list[str], event: Event, memory: Memory) -> str:
    notebook = open_notebook(root)
    by_version: dict[str, list[Claim]] = {}
    for path in edited:
        for claim in notebook.claims_on(path) if notebook else ():
            if version_of(claim.note) not in memory.told_stale and claim.file_state == "changed":
                by_version.setdefault(version_of(claim.note), []).append(claim)
    if not by_version:
        return ""
    from coldstart.agents import invocation, wording
    from coldstart.notebook.freshness.claims import label_of
    from coldstart.text.display import clip, one_line

    memory.told_stale += by_version
    lines = [
        clip(one_line(f"- {claims[0].id} {label_of(claims)}"), _LINE_CHARS) for claims in by_version.values()
    ]
    if len(lines) > _MOST_NAMED:
        lines[_MOST_NAMED:] = [f"- and {len(lines) - _MOST_NAMED} more, which `kb lint` lists"]
    return wording.load(
        "stale.md", NOTES="\n".join(lines), CLI=invocation.for_folder(root, event.folder).typed()
    )


def version_of(note: Note) -> str:
    """Once written or verified anew, a note can go stale anew."""
    return f"{note.id}@{note.edits}"
