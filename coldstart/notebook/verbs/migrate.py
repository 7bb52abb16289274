"""``kb migrate``: check the format's version, and restate older fields in today's form by appending."""

from __future__ import annotations

from coldstart.notebook.freshness.claims import listed
from coldstart.notebook.read.notebook import Notebook
from coldstart.notebook.store import log, setup
from coldstart.notebook.store.note import BEHAVIOR, FACET, Statement
from coldstart.notebook.write.draft import Draft
from coldstart.notebook.write.session import Session
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal
from coldstart.text.display import plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.notebook.store.note import Note


def migrate(root: str) -> Answer:
    _refuse_later_format(root)
    upgraded = []
    with Session(root) as session:
        notes = session.notebook.notes()
        for note in notes:
            if note.is_active and (note.outdated or note.behaviors or _lacks_character(note)):
                draft = Draft(session, note.id, note.type)
                fields = list(_upgrade(draft))
                if fields:
                    draft.save()
                    upgraded.append({"note": note.id, "fields": fields})
    lines = [f"Format {log.VERSION}: {plural(len(notes), 'note')} checked, {len(upgraded):,} upgraded."]
    lines += [f"  {row['note']}: {', '.join(row['fields'])}" for row in upgraded]
    data = {"version": log.VERSION, "notes": len(notes), "upgraded": upgraded}
    return Answer("\n".join(lines), data, warnings=session.notebook.damage_notice())


def _refuse_later_format(root: str) -> None:
    later = [setup.VERSION_FILE] if setup.later_format(root) else []
    later += [text.partition(":")[0] for text in Notebook(root, True).faults(log.TOO_NEW)]
    if later:
        raise Refusal(
            f"{listed(later)}: not in format {log.VERSION}, the latest known here. Upgrade coldstart."
        )


def _lacks_character(note: Note) -> bool:
    return note.type == "file" and not note.character


def _upgrade(draft: Draft) -> Iterator[str]:
    """Add the records, and name each field that they restate."""
    note = draft.note
    if "aliases" in note.outdated:
        draft.add({"identityAliases": note.all_aliases})
        yield "aliases"
    if "kind" in note.outdated:
        draft.add({"lessonKind": note.kind})
        yield "kind"
    if [behavior for behavior in list(note.behaviors) if _make_facet(draft, behavior["concept_id"])]:
        yield "behaviors"
    if _lacks_character(note):
        draft.add({"character": "hub" if note.facets else "single"})
        yield "character"


def _make_facet(draft: Draft, concept: str) -> bool:
    """A behavior about one symbol is that symbol's facet, and keeps its stamp. Others stay as they are."""
    note, own = draft.note, draft.note.own_anchor
    behavior = next(behavior for behavior in note.behaviors if behavior["concept_id"] == concept)
    symbols, detail = behavior.get("symbols", []), behavior["detail"]
    if own is None or len(symbols) != 1 or any(facet["symbol"] == symbols[0] for facet in note.facets):
        return False
    stamp = note.stamp_of(Statement(BEHAVIOR, own["path"], symbols, detail)) or {}
    claims = [Statement(FACET, own["path"], symbols, detail).key]
    anchor = {"path": own["path"], "symbols": symbols, **stamp, "claims": claims}
    draft.add({"character": "hub", "facets": [{"symbol": symbols[0], "detail": detail}], "anchors": [anchor]})
    draft.retract("behavior", concept)
    return True
