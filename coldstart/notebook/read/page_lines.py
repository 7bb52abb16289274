"""Notes as the lines of a page. Whatever a note says is indented, so it cannot pass for our own words."""

from __future__ import annotations

from coldstart.notebook.freshness.claims import once_each
from coldstart.notebook.freshness.verdicts import FRESH
from coldstart.notebook.store.note import ANCHOR, FACET, INVARIANT, STEP, SUMMARY
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

HEADING = "▸"  # opens each note; all else of it is indented
PREVIEW_WIDTH = 340
_TITLE_WIDTH = 160


def flat(text: str, width: int = PREVIEW_WIDTH) -> str:
    return clip(" ".join(text.split()), width)


def heading(notebook: Notebook, note: Note, label: str) -> str:
    own = note.own_anchor
    path = notebook.current_path(own["path"]) if own else ""
    title = "" if own and note.title == own["path"] else flat(note.title, _TITLE_WIDTH)
    name = one_line(f"{path}: {title}" if path and title else path or title)
    return f"{HEADING} {name} ({note.kind if note.type == 'lesson' and note.kind else note.type}) {label}".rstrip()


def claim_line(claim: Claim, width: int = PREVIEW_WIDTH, labelled: bool = True) -> str:
    symbols = f" {', '.join(claim.symbols)}" if claim.symbols else ""
    if claim.kind == STEP:
        line = f"{claim.statement.number}. {claim.path}{symbols}: {flat(claim.text, width)}"
    elif claim.kind == ANCHOR:
        line = f"at {claim.path}{symbols}"
    else:
        name = claim.name if claim.kind in (FACET, INVARIANT) else claim.kind + symbols
        line = f"{name}: {flat(claim.text, width)}"
    return one_line(f"{line} {claim.mark}" if labelled else line)


def note_lines(notebook: Notebook, note: Note, claims: list[Claim], width: int, whole: bool) -> list[str]:
    """A heading, the note's text, the given claims, and its page. ``whole`` adds the invariants.

    The heading's label speaks for the whole note. Where claims differ, each shown has its own.
    """
    every = once_each(notebook.claims_of(note))
    mixed = len(every) > 1 and any(claim.file_state != FRESH for claim in notebook.claims_of(note))
    summary = next((claim for claim in every if claim.kind == SUMMARY), None)
    own_text = next((claim.text for claim in claims if claim.kind == ANCHOR), note.text)
    lines = (
        [flat(own_text, width) + (f" {summary.mark}" if mixed and summary else "")]
        if own_text.strip()
        else []
    )
    shown = [claim for claim in claims if claim.kind not in (SUMMARY, INVARIANT)]
    shown += [claim for claim in every if claim.kind == INVARIANT and whole]
    lines += [claim_line(claim, width, mixed) for claim in shown]
    rivals = {text: claim.name for claim in every if claim.kind == FACET for text in claim.rivals}
    for slot, texts in note.rivals.items():
        rivals.update(
            {note.text if r["text"] == own_text else r["text"]: slot.removeprefix("facet ") for r in texts}
        )
    rivals.update(dict.fromkeys(summary.rivals if summary else (), "text"))
    lines += [
        one_line(f"{name}, as also written: {flat(text, width)} [in conflict]")
        for text, name in rivals.items()
    ]
    if whole and not note.paths:
        lines += [f"invariant: {flat(invariant, width)}" for invariant in note.invariants]
    left_out = sum(claim.kind != SUMMARY for claim in every) - len(shown)
    lines.append((f"{left_out} more in " if left_out else "") + notebook.page_of(note))
    label = notebook.label_of(note, in_detail=not mixed, with_rivals=False)
    return [heading(notebook, note, label), *("  " + line for line in lines)]
