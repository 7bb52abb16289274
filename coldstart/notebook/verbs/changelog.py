"""``kb log``: what a branch did to the notebook, as Markdown for a pull request."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from coldstart.notebook.freshness.base import Base
from coldstart.notebook.store import layout, log
from coldstart.notebook.store.note import ANCHOR, FACET, INVARIANT, STEP, SUMMARY, SUPERSEDED
from coldstart.system.command import Answer

if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note, Statement

ADDED, REWORDED, VERIFIED, MOVED, RETRACTED = "added", "reworded", "verified", "moved", "retracted"
_ORDER = (ADDED, REWORDED, VERIFIED, MOVED, RETRACTED)


class _Entry(NamedTuple):
    change: str
    id: str
    title: str
    part: str  # "" for the note's own text
    text: str
    was: str = ""


def changelog(notebook: Notebook, revision: str) -> Answer:
    base, folder = Base(notebook.root, revision), os.path.join(notebook.root, layout.LOGS)
    changed = [
        note_id
        for note_id in sorted({*base.logs, *log.list_ids(folder)})
        if set(log.sound_lines(folder, note_id)) != set(log.lines_of(base.logs.get(note_id, b""))) - {""}
    ]
    notes = {note_id: notebook.note(note_id) for note_id in changed}
    # A renamed file's note goes on under a new id, and is compared with what it was under the old.
    formers = {n.superseded_by: n.id for n in notes.values() if n and n.status == SUPERSEDED and n.carried}
    entries: list[_Entry] = []
    for note_id, note in notes.items():
        if note_id not in formers.values():
            entries += _compare(base.notes[note_id] or base.notes[formers.get(note_id, "")], note)
    entries = _with_moves(entries, {note.id for note in notes.values() if note and note.type == "file"})
    lines = [f"## Notebook changes since {_plain(revision)}"]
    for change in _ORDER:
        found = [_line(entry) for entry in entries if entry.change == change]
        lines += ["", f"### {change.capitalize()} ({len(found):,})", "", *found] if found else []
    data = {change: [e._asdict() for e in entries if e.change == change] for change in _ORDER}
    return Answer("\n".join(lines if entries else [*lines, "", "None."]), {"base": base.commit.name, **data})


def _with_moves(entries: list[_Entry], file_notes: set[str]) -> list[_Entry]:
    """A claim that follows its symbol leaves one place and comes to another in the same words."""
    left: dict[str, list[_Entry]] = {}
    for entry in entries:
        if entry.change == RETRACTED and entry.id in file_notes:
            left.setdefault(entry.text, []).append(entry)
    moves: dict[_Entry, _Entry | None] = {}
    for entry in entries:
        if entry.change == ADDED and entry.id in file_notes and left.get(entry.text):
            former = left[entry.text].pop(0)
            was = ", ".join(filter(None, (former.title, former.part)))
            moves |= {former: None, entry: entry._replace(change=MOVED, was=was)}
    return [kept for entry in entries if (kept := moves.get(entry, entry))]


def _compare(before: Note | None, after: Note | None) -> Iterator[_Entry]:
    note = after or before
    if note is None:
        return
    old, new = (_said(n) if n and n.is_active else {} for n in (before, after))
    for place, (part, text) in new.items():
        if place not in old:
            yield _Entry(ADDED, note.id, note.title, part, text)
        elif old[place][1] != text:
            yield _Entry(REWORDED, note.id, note.title, part, text, old[place][1])
    successor = f" (superseded by {note.superseded_by})" if note.status == SUPERSEDED else ""
    for place, (part, text) in old.items():
        if place not in new:
            yield _Entry(RETRACTED, note.id, note.title, part, text + successor)
    if not (before and after and old and new):
        return
    if set(before.paths) - set(after.paths) and set(after.paths) - set(before.paths):
        yield _Entry(MOVED, note.id, note.title, "", ", ".join(after.paths), ", ".join(before.paths))
    elif before.title != after.title:
        yield _Entry(REWORDED, note.id, note.title, "title", after.title, before.title)
    earlier = {(s.key, _hash_of(before, s)) for s in before.statements()}
    restamped = [
        s for s in after.statements() if after.stamp_of(s) and (s.key, _hash_of(after, s)) not in earlier
    ]
    for place in dict.fromkeys(map(_place, restamped)):
        if place in new and old.get(place) == new[place]:
            yield _Entry(VERIFIED, note.id, note.title, *new[place])


def _said(note: Note) -> dict[str, tuple[str, str]]:
    """Place -> what to call it, and its text."""
    said = {"": ("", note.text)} if note.text.strip() else {}
    for s in note.statements():
        if s.kind not in (SUMMARY, ANCHOR):
            name = s.symbols[0] if s.kind == FACET else f"step {s.number}" if s.kind == STEP else s.kind
            said[_place(s)] = (
                name,
                f"{' '.join([s.path, *s.symbols])}: {s.text}" if s.kind == STEP else s.text,
            )
    said.update({INVARIANT + text: (INVARIANT, text) for text in note.invariants})
    said.update({f"scope {key}": (f"scope {key}", ", ".join(values)) for key, values in note.scope.items()})
    rivals = (rival["text"] for texts in note.rivals.values() for rival in texts)
    return said | {"rival " + text: ("in conflict", text) for text in rivals}


def _place(statement: Statement) -> str:
    if statement.kind in (SUMMARY, ANCHOR):
        return ""
    if statement.kind == STEP:
        return f"step {statement.number}"
    return statement.slot or statement.kind + statement.text


def _hash_of(note: Note, statement: Statement) -> str:
    """Of the stamp, but for when and under which name it was written down."""
    stamp = note.stamp_of(statement) or {}
    return f"{stamp.get('hash')} {stamp.get('basis')}"


def _line(entry: _Entry) -> str:
    part = f", {_plain(entry.part)}" if entry.part else ""
    was = f"\n  - was: {_plain(entry.was)}" if entry.was else ""
    return f"- **{_plain(entry.title)}**{part} (`{entry.id}`): {_plain(entry.text)}{was}"


def _plain(text: str) -> str:
    """On one line, with nothing that Markdown would act on. An underscore inside a word is inert."""
    return re.sub(r"[\\`*\[\]<>&~|@]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
