"""``kb status``: how many notes there are, and which need attention."""

from __future__ import annotations

from coldstart.notebook.freshness.claims import grounds_of, label_of, worst
from coldstart.notebook.freshness.verdicts import STALE
from coldstart.notebook.read.targets import find_path
from coldstart.notebook.store import backup, layout, log
from coldstart.notebook.verbs import restore
from coldstart.repo.git import GitError
from coldstart.system.command import Answer
from coldstart.text.budget import more
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

_STALE_SHOWN = 10


def without_notebook(root: str, as_json: bool) -> Answer:
    lost = backup.lost(root)
    if not (lost or as_json):
        layout.require(root)
    return Answer("\n".join(restore.notice(lost)), {"notes": [], "paths": [], **_restorable(lost)})


def _restorable(lost: backup.Lines) -> dict[str, list[str]]:
    return {"restorable": list(lost)} if lost else {}


def overview(notebook: Notebook) -> Answer:
    notes = notebook.notes()
    active = [note for note in notes if note.is_active]
    notebook.check_absences(active)
    stale = [note for note in active if notebook.state_of(note) in STALE]
    by_type = {name: sum(note.type == name for note in notes) for name in log.TYPES}
    withdrawn, warnings = len(notes) - len(active), len(notebook.warnings())
    types = ", ".join(f"{count:,} {name}" for name, count in by_type.items())
    lines = [
        f"{plural(len(notes), 'note')} ({types}): {len(stale):,} stale, {withdrawn:,} retracted or superseded"
    ]
    lines += [f"  {note.id} {notebook.label_of(note)}" for note in stale[:_STALE_SHOWN]]
    lines += more(len(stale) - _STALE_SHOWN, "`coldstart kb lint`")
    if stale:
        lines.append("`coldstart kb review` shows what changed under each.")
    data = {
        "total": len(notes), "byType": by_type, "flagged": len(stale), "superseded": withdrawn,
        "warnings": warnings, "stale": [note.id for note in stale],
    }  # fmt: skip
    try:
        lost = backup.lost(notebook.root)
    except GitError as error:
        lost = {}
        lines.append(f"Whether any record is lost is not known, as {error}")
    lines += restore.notice(lost) + notebook.damage_notice()
    return Answer("\n".join(lines), {**data, **_restorable(lost)})


def of_paths(notebook: Notebook, given: list[str]) -> Answer:
    """The notes of every status on each path."""
    on_path: dict[str, list[Note]] = {}
    for note in notebook.notes():
        for path in {*note.paths, *map(notebook.current_path, note.paths)}:
            on_path.setdefault(path, []).append(note)
    rows, lines = [], []
    for path in (find_path(notebook, text) for text in given):
        notes = [_row(notebook, note, path) for note in on_path.get(path, [])]
        rows.append({"path": path, "notes": notes})
        lines.append(one_line(path) + ("" if notes else ": no notes"))
        lines += [f"  {n['id']} {n['label'] if n['status'] == 'active' else n['status']}" for n in notes]
    return Answer("\n".join(lines), {"paths": rows})


def _row(notebook: Notebook, note: Note, path: str) -> dict[str, str]:
    claims = [claim for claim in notebook.claims_of(note) if path in (claim.path, claim.statement.path)]
    label = label_of(grounds_of(claims), notebook.absence(note))
    return {
        "id": note.id, "type": note.type, "title": note.title, "status": note.status,
        "state": worst([claim.state for claim in claims]), "label": label,
    }  # fmt: skip
