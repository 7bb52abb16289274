"""Notes as the lines of a page. Whatever a note says is indented, so it cannot pass for our own words."""

from __future__ import annotations

from coldstart.notebook.freshness.claims import FRESH, label_of
from coldstart.notebook.store.note import ANCHOR, FACET, STEP, SUMMARY
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

PREVIEW_WIDTH = 340
_TITLE_WIDTH = 160


def flat(text: str, width: int = PREVIEW_WIDTH) -> str:
    return clip(" ".join(text.split()), width)


def heading(notebook: Notebook, note: Note, label: str) -> str:
    own = note.own_anchor
    path = notebook.current_path(own["path"]) if own else ""
    title = "" if own and note.title == own["path"] else flat(note.title, _TITLE_WIDTH)
    name = one_line(f"{path}: {title}" if path and title else path or title)
    return f"▸ {name} ({note.kind if note.type == 'lesson' and note.kind else note.type}) {label}".rstrip()


def claim_line(claim: Claim, width: int = PREVIEW_WIDTH, labelled: bool = True) -> str:
    symbols = f" {', '.join(claim.symbols)}" if claim.symbols else ""
    if claim.kind == STEP:
        line = f"{claim.statement.step}. {claim.path}{symbols}: {flat(claim.text, width)}"
    elif claim.kind == ANCHOR:
        line = f"at {claim.path}{symbols}"
    else:
        name = claim.name if claim.kind == FACET else claim.kind + symbols
        line = f"{name}: {flat(claim.text, width)}"
    return one_line(f"{line} {claim.mark}" if labelled else line)


def note_lines(notebook: Notebook, note: Note, claims: list[Claim], width: int, whole: bool) -> list[str]:
    """A heading, the note's text, the given claims, and its page. ``whole`` adds the invariants.

    The heading's label speaks for the whole note. Where claims differ, each shown has its own.
    """
    every = notebook.claims_of(note)
    mixed = len(every) > 1 and any(claim.file_state != FRESH for claim in every)
    lines = [flat(note.text, width)] if note.text.strip() else []
    summaries = [claim for claim in every if claim.kind == SUMMARY]
    if mixed and summaries:
        lines[0] += " " + summaries[0].mark
    lines += [claim_line(claim, width, mixed) for claim in claims if claim.kind != SUMMARY]
    left_out = len(every) - len(summaries) - sum(claim.kind != SUMMARY for claim in claims)
    if whole:
        lines += [f"invariant: {flat(invariant, width)}" for invariant in note.invariants]
    else:
        left_out += len(note.invariants)
    lines.append((f"{left_out} more in " if left_out else "") + notebook.page_of(note))
    label = label_of(every, notebook.absence(note), with_symbols=not mixed)
    return [heading(notebook, note, label), *("  " + line for line in lines)]
