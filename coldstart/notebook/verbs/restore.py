"""``kb restore``: bring back from the second copy what git commands or a purge deleted."""

from __future__ import annotations

import os

from coldstart.notebook.store import backup, fold, layout, log
from coldstart.notebook.store.fields import strings
from coldstart.notebook.store.note import RETRACTED
from coldstart.notebook.write.draft import Draft
from coldstart.notebook.write.session import Session
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal
from coldstart.text.budget import joined
from coldstart.text.display import plural

_NAMED = 8


def notice(lost: backup.Lines) -> list[str]:
    """For ``kb status``."""
    advice = "in neither this working tree nor a commit. `coldstart kb restore` brings back"
    return [f"{_counted(lost)} can be restored, being {advice} {joined(list(lost), _NAMED)}."] if lost else []


def restore(root: str, ids: list[str], discard: bool) -> Answer:
    lost = backup.lost(root)
    unknown = [note_id for note_id in ids if note_id not in lost]
    if unknown:
        raise Refusal(f"no record of {unknown[0]} is lost. `coldstart kb status` names those that are.", 2)
    lost = {note_id: lines for note_id, lines in lost.items() if note_id in ids or not ids}
    data = {"discarded" if discard else "restored": list(lost), "records": sum(map(len, lost.values()))}
    if not lost:
        return Answer("Nothing is lost: this working tree or a commit has every record.", data)
    if discard:
        backup.discard(root, lost)
    else:
        copies = backup.copies(root)
        with Session(root) as session:
            for note_id, lines in lost.items():
                _bring_back(session, note_id, lines, copies[note_id])
    done = "Deleted for good" if discard else "Restored"
    return Answer(f"{done} {_counted(lost)}: {joined(list(lost), _NAMED, '--json')}.", data)


def _counted(lost: backup.Lines) -> str:
    return f"{plural(sum(map(len, lost.values())), 'record')} of {plural(len(lost), 'note')}"


def _bring_back(session: Session, note_id: str, lost: list[str], every: list[str]) -> None:
    root = session.notebook.root
    folder = layout.make_folder(root, layout.LOGS)
    # Without a log here, the lost records need the others to make a whole note.
    if not os.path.lexists(os.path.join(root, layout.log_path(note_id))):
        log.add_missing(folder, note_id, [line for line in every if line not in lost])
    before = fold.load(root, note_id)[0]
    log.add_missing(folder, note_id, lost)
    session.notebook.reread(note_id)
    records = log.parse(note_id, log.joined(lost))[0]
    revived_on_purpose = any(RETRACTED in strings(record.get("overwrites")) for record in records)
    if before and before.status == RETRACTED and not revived_on_purpose:
        draft = Draft(session, note_id, before.type)
        if draft.note.status != RETRACTED:
            draft.retract("note")
            draft.save()
