"""``kb verify``: stamp claims anew that were re-read and still hold."""

from __future__ import annotations

from coldstart.notebook.freshness import symbol_drift
from coldstart.notebook.freshness.claims import FRESH, MISSING, listed
from coldstart.notebook.read.targets import find_claims, find_note
from coldstart.notebook.store.note import FACET, STEP
from coldstart.notebook.write.draft import Draft, clashes, open_file_draft
from coldstart.notebook.write.session import Session
from coldstart.system.command import Answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note


def verify(root: str, name: str, part: str) -> Answer:
    with Session(root) as session:
        notebook = session.notebook
        note = find_note(notebook, name)
        behind = [claim for claim in find_claims(notebook, note, part) if claim.file_state != FRESH]
        obstacles = {claim: _obstacle(notebook, claim) for claim in behind}
        sound = [claim for claim in behind if not obstacles[claim]]
        if sound:
            note = _stamp(session, note, sound)
        refused = [f"{claim.name}: {obstacle}" for claim, obstacle in obstacles.items() if obstacle]
        absence = notebook.absence(note)
        if absence and absence.state != FRESH:
            refused.append("the absence: its search does not confirm it. Change its scope, or retract it.")
        label = notebook.label_of(note)
    names = [claim.path if claim.kind == "anchor" else claim.name for claim in sound]
    done = f"verified {listed(names, 12)}" if sound else "nothing stamped"
    lines = [f"kb verify: {note.id}: {done}. Now {label}", *(f"cannot verify {line}" for line in refused)]
    data = {"id": note.id, "verified": names, "refused": refused, "label": label}
    return Answer("\n".join(lines), data, 1 if refused else 0)


def _obstacle(notebook: Notebook, claim: Claim) -> str:
    now = notebook.evidence(claim.path)
    if claim.file_state == MISSING or now is None:
        return f"{claim.path} is gone. Write the note again with the new path, or retract it."
    successor = notebook.file_note(claim.path) if claim.moved_from and claim.type == "file" else None
    if successor and claim.statement.key in {wording.key for wording in clashes(successor, claim.note)}:
        return f"{successor.id} words it otherwise. Write there what holds of both, then retract this one."
    gone = [
        s for s in claim.symbols if claim.symbol_states.get(s) == symbol_drift.GONE or not now.contains(s)
    ]
    # A summary or a lesson outlives some of its symbols, and sheds them; a facet or a step does not.
    if gone and (claim.kind in (FACET, STEP) or gone == claim.symbols):
        fix = "Retract the facet." if claim.kind == FACET else "Write it again with the symbols of today."
        return f"{listed(gone)} is gone from {claim.path}. {fix}"
    return ""


def _stamp(session: Session, note: Note, claims: list[Claim]) -> Note:
    notebook, own = session.notebook, note.own_anchor
    if own and notebook.vanished.get(own["path"]):
        draft = open_file_draft(session, notebook.current_path(own["path"]))
    else:
        draft = Draft(session, note.id, note.type)
        draft.follow_renames()
    chosen = {(path, claim.statement.key) for claim in claims for path in (claim.path, claim.moved_from)}
    draft.put({}, lambda statement: (statement.path, statement.key) in chosen)
    draft.save()
    return draft.note
