"""``kb diff``: what changed under a note since its claims were verified, as far as git can tell."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coldstart.notebook.freshness.changes import change_under
from coldstart.notebook.freshness.claims import grounds_of, label_of
from coldstart.notebook.freshness.verdicts import FRESH, SOUND
from coldstart.notebook.read.page_lines import claim_line
from coldstart.notebook.read.targets import find_claims, find_note
from coldstart.system.command import Answer
from coldstart.text.budget import Section, fit, more

if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook

LINE_WIDTH = 200


def diff(notebook: Notebook, name: str, part: str, full: bool) -> Answer:
    note = find_note(notebook, name)
    claims = find_claims(notebook, note, part)
    behind = [claim for claim in claims if claim.file_state != FRESH]
    label = label_of(grounds_of(claims), notebook.absence(note), with_symbols=len(claims) == 1)
    parts: list[str | Section] = [f"{note.id} {label}"]
    rows, shown = [], []
    for claim in sorted(behind, key=lambda claim: not claim.symbols):
        remark, lines = change_under(notebook, claim, full)
        rows.append({**claim.as_json(), "remark": remark, "diff": "\n".join(lines)})
        parts += [claim_line(claim, labelled=len(claims) > 1), *([f"  {remark}"] if remark else [])]
        if lines and lines in shown:
            parts.append("  (the same change as above)")
        else:
            parts += lines if full else [_section(lines)]
        shown.append(lines)
    sound = sum(claim.file_state in SOUND for claim in claims)
    if sound < len(claims):
        count = f"{sound} of {len(claims)} claims need nothing. " if sound else ""
        parts.append(
            f"{count}What still holds: `coldstart kb verify {note.id} [symbol]`. The rest: `kb write`."
        )
    data = {"id": note.id, "state": notebook.state_of(note), "label": notebook.label_of(note), "claims": rows}
    return Answer("\n".join(fit(parts)), data)


def _section(lines: list[str]) -> Section:
    def rest(shown: int) -> list[str]:
        return more(len(lines) - shown, "name a symbol, or add --full", "")

    return Section("", len(lines), lambda number: [lines[number][:LINE_WIDTH]], least=0, rest=rest)
