"""``kb lookup``: all that is known of one file, or of one symbol in it."""

from __future__ import annotations

from itertools import accumulate

from coldstart.notebook.freshness.claims import grounds_of, label_of, worst
from coldstart.notebook.read.page_lines import PREVIEW_WIDTH, note_lines
from coldstart.notebook.read.targets import concerns, find_note, find_path
from coldstart.notebook.store.note import FACET, STEP, SUMMARY
from coldstart.system.command import Answer
from coldstart.text.budget import PAGE_BYTES, Section, fit, more
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

_WIDTH = 1_200  # of one text; longer ones end on the note's page


def lookup(notebook: Notebook, given: str, symbol: str) -> Answer:
    path = notebook.current_path(find_path(notebook, given, symbol))
    found: dict[str, list[Claim]] = {}
    for claim in notebook.claims_on(path):
        if not symbol or claim.kind == SUMMARY or not claim.symbols or concerns(claim.names, symbol):
            found.setdefault(claim.id, []).append(claim)
    groups = list(found.values())
    notebook.check_absences([claims[0].note for claims in groups])
    data = _as_json(notebook, path, symbol, groups)
    if groups:
        return Answer(_page(notebook, groups), data, warnings=notebook.damage_notice())
    if notebook.note(given):
        note = find_note(notebook, given)
        lines = note_lines(notebook, note, notebook.claims_of(note), _WIDTH, whole=True)
        return Answer("\n".join(lines), {**data, "note": notebook.describe(note)})
    others = len(notebook.claims_on(path))
    rest = f" The file has {plural(others, 'other claim')}: leave the symbol out." if others else ""
    text = one_line(f"No note on {path} {symbol}".rstrip() + f".{rest}")
    return Answer(text, data, 2, notebook.damage_notice())


def _page(notebook: Notebook, groups: list[list[Claim]]) -> str:
    width = _WIDTH if sum(len(c.text) for claims in groups for c in claims) < PAGE_BYTES else PREVIEW_WIDTH

    def word(number: int) -> list[str]:
        claims = groups[number]
        sizes = accumulate(min(len(claim.text), width) + len(claim.name) for claim in claims)
        shown = [claim for claim, size in zip(claims, sizes) if size < PAGE_BYTES or claim is claims[0]]
        return note_lines(notebook, claims[0].note, shown, width, whole=True)

    def rest(shown: int) -> list[str]:
        return more(len(groups) - shown, "name a symbol, or add --json", "")

    return "\n".join(fit([Section("", len(groups), word, rest=rest)]))


def _as_json(notebook: Notebook, path: str, symbol: str, groups: list[list[Claim]]) -> dict[str, Any]:
    arrived = (claims[0].note for claims in groups if claims[0].type == "file" and claims[0].verdict.homes)
    own = notebook.file_note(path) or next(arrived, None)
    by_id = {claims[0].id: claims for claims in groups}
    return {
        "path": path,
        **({"symbol": symbol} if symbol else {}),
        "fileNote": _file_row(own, by_id[own.id]) if own and own.id in by_id else None,
        "flows": [_flow_row(notebook, claims) for claims in groups if claims[0].type == "flow"],
        "lessons": [_lesson_row(claims) for claims in groups if claims[0].type == "lesson"],
        "claims": [{"note": claim.id, **claim.as_json()} for claims in groups for claim in claims],
        "warnings": notebook.warnings(),
    }


def _file_row(note: Note, claims: list[Claim]) -> dict[str, Any]:
    symbols = {claim.name for claim in claims if claim.kind == FACET}
    return {
        "id": note.id,
        **{key: value for key, value in (("character", note.character), ("summary", note.summary)) if value},
        "facets": [facet for facet in note.facets if facet["symbol"] in symbols],
        "features": note.features,
        **_verdict(claims),
    }


def _flow_row(notebook: Notebook, claims: list[Claim]) -> dict[str, Any]:
    """The verdict is on the whole flow, like the page's heading. Each step on this file has its own."""
    note = claims[0].note
    steps = [
        {"index": c.statement.number, "role": c.text, "state": c.state}
        | ({"symbols": c.symbols} if c.symbols else {})
        for c in claims
        if c.kind == STEP
    ]
    via = {} if steps else {"viaAnchor": True}
    verdict = {"state": notebook.state_of(note), "label": notebook.label_of(note)}
    return {"id": note.id, "title": note.title, "steps": steps, **via, **verdict}


def _lesson_row(claims: list[Claim]) -> dict[str, Any]:
    note = claims[0].note
    kind = {"kind": note.kind} if note.kind else {}
    return {"id": note.id, **kind, "title": note.title, "gist": note.gist, **_verdict(claims)}


def _verdict(claims: list[Claim]) -> dict[str, str]:
    label = claims[0].label if len(claims) == 1 else label_of(grounds_of(claims))
    return {"state": worst([claim.state for claim in claims]), "label": label}
