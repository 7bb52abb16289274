"""Telling a rewording from two writers who did not see each other's words.

Our records list in ``overwrites`` the keys of the texts that their writer saw and replaced. A text that
is replaced without being listed stays, as a rival of the new one. A record without that list replaces all.
"""

from __future__ import annotations

from zlib import crc32

from coldstart.notebook.store.note import STEPS_SLOT, TEXT_SLOT, facet_slot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.note import Note, Rival


def key_of(text: str) -> str:
    return f"{crc32(text.encode(errors='surrogatepass')):08x}"


def texts_in(note: Note, slots: list[str]) -> dict[str, str]:
    """Slot -> what the note says there, if anything."""
    said = {TEXT_SLOT: note.text}
    if STEPS_SLOT in slots:
        said[STEPS_SLOT] = "; ".join(
            " ".join([s["path"], *s.get("symbols", [])]) + ": " + s["role"] for s in note.steps
        )
    symbols = {slot.removeprefix(facet_slot("")) for slot in slots}
    said.update(
        {facet_slot(facet["symbol"]): facet["detail"] for facet in note.facets if facet["symbol"] in symbols}
    )
    return {slot: said[slot] for slot in slots if said.get(slot, "").strip()}


def seen_in(note: Note, slots: list[str]) -> list[str]:
    """For ``overwrites``: the keys of all the texts in these slots."""
    texts = [
        *texts_in(note, slots).values(),
        *(r["text"] for slot in slots for r in note.rivals.get(slot, [])),
    ]
    return list(dict.fromkeys(map(key_of, texts)))


def settle(note: Note, slots: list[str], before: dict[str, Rival], overwrites: list[str] | None) -> None:
    """After a record has worded these slots, which said ``before``."""
    contested = [slot for slot in slots if slot in before or slot in note.rivals]
    now = texts_in(note, contested) if contested else {}
    for slot in contested:
        earlier = note.rivals.pop(slot, []) + ([before[slot]] if slot in before else [])
        unseen = [r for r in earlier if overwrites is not None and key_of(r["text"]) not in overwrites]
        rivals = [rival for rival in unseen if rival["text"].split() != now.get(slot, "").split()]
        if rivals:
            note.rivals[slot] = rivals
