"""``kb verify``: stamp claims anew that were re-read and still hold."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from coldstart.notebook.freshness.claims import listed
from coldstart.notebook.freshness.verdicts import FRESH, GONE
from coldstart.notebook.read.targets import find_claims, find_note
from coldstart.notebook.store.note import ANCHOR, FACET, STEP
from coldstart.notebook.write.draft import Draft, open_file_draft
from coldstart.notebook.write.relocation import Relocation
from coldstart.notebook.write.session import Session
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal

if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note


class _Outcome(NamedTuple):
    id: str
    verified: list[str]
    refused: list[str]
    label: str


def verify(root: str, words: list[str]) -> Answer:
    """Each word names a note, or some claims of the note before it."""
    with Session(root) as session:
        chosen = _chosen(session.notebook, words)
        outcomes = [_verify(session, note_id, parts) for note_id, parts in chosen.items()]
    lines = []
    for outcome in outcomes:
        done = f"verified {listed(outcome.verified, 12)}" if outcome.verified else "nothing stamped"
        lines += [f"kb verify: {outcome.id}: {done}. Now {outcome.label}"]
        lines += [f"cannot verify {line}" for line in outcome.refused]
    rows = [outcome._asdict() for outcome in outcomes]
    code = 1 if any(outcome.refused for outcome in outcomes) else 0
    return Answer("\n".join(lines), rows[0] if len(rows) == 1 else {"notes": rows}, code, session.warnings)


def _chosen(notebook: Notebook, words: list[str]) -> dict[str, list[str]]:
    """Id -> parts. A word that names neither is refused before anything is stamped."""
    words = [
        piece
        for word in words
        for piece in (word.split() if all(map(notebook.note, word.split())) else [word])
    ]
    note = find_note(notebook, words[0] if words else "")
    chosen: dict[str, list[str]] = {note.id: []}
    for word in words[1:]:
        try:
            find_claims(notebook, note, word)
            chosen[note.id].append(word)
        except Refusal as no_part:
            try:
                note = find_note(notebook, word)
            except Refusal as no_note:
                raise Refusal(f"{no_part} And {no_note}", 2) from None
            chosen.setdefault(note.id, [])
    return chosen


def _verify(session: Session, note_id: str, parts: list[str]) -> _Outcome:
    notebook = session.notebook
    note = notebook.note(note_id)
    assert note is not None
    named = {
        (c.statement.path, c.statement.key): c for p in parts or [""] for c in find_claims(notebook, note, p)
    }
    behind = [claim for claim in named.values() if claim.file_state != FRESH]
    obstacles = {claim: _obstacle(notebook, claim) for claim in behind}
    sound = [claim for claim in behind if not obstacles[claim]]
    if sound:
        note = _stamp(session, note, sound)
    refused = [f"{claim.name}: {obstacle}" for claim, obstacle in obstacles.items() if obstacle]
    absence = notebook.absence(note)
    if absence and absence.state != FRESH:
        refused.append("the absence: its search does not confirm it. Change its scope, or retract it.")
    names = dict.fromkeys(claim.path if claim.kind == ANCHOR else claim.name for claim in sound)
    return _Outcome(note.id, list(names), refused, notebook.label_of(note))


def _obstacle(notebook: Notebook, claim: Claim) -> str:
    if claim.rivals:
        return "another branch words it otherwise. Write the text that holds."
    now = notebook.evidence(claim.path)
    staying = [symbol for symbol in claim.symbols if symbol not in claim.verdict.homes]
    if now is None:
        is_all_found = claim.symbols and not staying
        return (
            ""
            if is_all_found
            else f"{claim.path} is gone. Write the note again with the new path, or retract it."
        )
    gone = [s for s in staying if claim.symbol_states.get(s) == GONE or not now.contains(s)]
    # A summary or a lesson outlives some of its symbols, and sheds them; a facet or a step does not.
    if gone and (claim.kind in (FACET, STEP) or gone == claim.symbols):
        fix = "Retract the facet." if claim.kind == FACET else "Write it again with the symbols of today."
        return f"{listed(gone)} is gone from {claim.path}. {fix}"
    return ""


def _stamp(session: Session, note: Note, claims: list[Claim]) -> Note:
    """Returns the note that now has the claims."""
    notebook, own = session.notebook, note.own_anchor
    if own and notebook.vanished.get(own["path"]):
        draft = open_file_draft(session, notebook.current_path(own["path"]))
    else:
        draft = Draft(session, note.id, note.type)
        draft.follow_renames()
    Relocation(session, draft, claims).save()
    return draft.note if draft.note.is_active else notebook.file_note(claims[0].places[-1]) or draft.note
