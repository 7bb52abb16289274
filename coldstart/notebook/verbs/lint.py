"""``kb lint``: all that is wrong with the notebook. It only reports."""

from __future__ import annotations

import re

from coldstart.notebook.freshness.claims import label_of
from coldstart.notebook.freshness.verdicts import CHANGED, FRESH, MISSING, MOVED, UNVERIFIED
from coldstart.notebook.read.unnoted import ignore_rules
from coldstart.notebook.store.log import TORN
from coldstart.notebook.store.setup import later_format
from coldstart.notebook.write.gate import take_same_way
from coldstart.system.command import Answer
from coldstart.text.budget import more
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

    Finding = tuple[str, str, str]  # check, note, detail

# Check -> what to do about it, in the order of the report. The first six fail --strict.
_ADVICE = {
    "later-format": "notes may be misread, and none can be written",
    "malformed": "delete those lines from the log; its other records count",
    "conflict": "two branches worded these apart: write the text that holds",
    "dead-anchor": "write the note again with the new path, or retract it",
    "stale": "`kb review` shows each with its diff",
    "absence-stale": "narrow its scope, or retract it",
    "torn": "no note was reported written by these lines, and they may be deleted",
    "duplicate-flows": "merge them, and supersede one",
    "moved": "`kb verify ID` records the new path",
    "unverified": "read the file, then `kb verify ID`",
    "broken-link": "link to an active note",
    "ignored-anchor": "anchor it in source code",
}
_FAILING = list(_ADVICE)[:6]
_CHECK_BY_STATE = {MISSING: "dead-anchor", CHANGED: "stale", MOVED: "moved", UNVERIFIED: "unverified"}
_SHOWN_PER_CHECK = 30
_LINK = re.compile(r"\[\[([a-z0-9][a-z0-9-]{0,99})\]\]")


def lint(notebook: Notebook, strict: bool) -> Answer:
    notes = notebook.notes()
    active = [note for note in notes if note.is_active]
    findings = [("malformed", *warning.split(": ", 1)) for warning in notebook.damage()]
    findings += [("torn", *fault.split(": ", 1)) for fault in notebook.faults(TORN)]
    too_new = later_format(notebook.root)
    findings += [("later-format", *too_new.split(": ", 1))] if too_new else []
    findings += [*_freshness(notebook, active), *_duplicate_flows(active), *_links(notes)]
    findings += _ignored_anchors(notebook.root, active)
    by_check = {check: sorted(found for found in findings if found[0] == check) for check in _ADVICE}
    failing = sum(len(by_check[check]) for check in _FAILING)
    lines = [f"{plural(len(active), 'active note')}; {plural(failing, 'stale or broken finding')}"]
    for check, found in by_check.items():
        if found:
            lines += [f"{check} ({len(found):,}): {_ADVICE[check]}", *_finding_lines(found)]
    rows = [
        {"check": c, "note": note, "detail": detail}
        for found in by_check.values()
        for c, note, detail in found
    ]
    return Answer("\n".join(lines), {"findings": rows, "failing": failing}, 1 if strict and failing else 0)


def _finding_lines(found: list[tuple[str, ...]]) -> list[str]:
    rest = more(len(found) - _SHOWN_PER_CHECK, "--json")
    return [one_line(f"  {note} {detail}") for _, note, detail in found[:_SHOWN_PER_CHECK]] + rest


def _freshness(notebook: Notebook, notes: list[Note]) -> Iterator[Finding]:
    notebook.check_absences(notes)
    for note in notes:
        claims = notebook.claims_of(note)
        if note.rivals or any(claim.rivals for claim in claims):
            yield "conflict", note.id, notebook.label_of(note)
        alike: dict[tuple[str, str], list[Claim]] = {}
        for claim in claims:
            if claim.file_state in _CHECK_BY_STATE:
                alike.setdefault((claim.file_state, claim.path), []).append(claim)
        for (state, _), group in alike.items():
            yield _CHECK_BY_STATE[state], note.id, label_of(group)
        absence = notebook.absence(note)
        if absence and absence.state != FRESH:
            yield (
                "unverified" if absence.unread and not absence.matches else "absence-stale",
                note.id,
                absence.label,
            )


def _duplicate_flows(notes: list[Note]) -> Iterator[Finding]:
    ways = {note.id: set(note.paths) for note in notes if note.type == "flow"}
    earlier: dict[str, list[str]] = {}  # path -> the flows so far that pass through it
    for note_id, paths in ways.items():
        for other in sorted({other for path in paths for other in earlier.get(path, [])}):
            if take_same_way(paths, ways[other]):
                yield "duplicate-flows", other, f"takes much the same way as {note_id}"
        for path in paths:
            earlier.setdefault(path, []).append(note_id)


def _links(notes: list[Note]) -> Iterator[Finding]:
    links = {note.id: _linked_ids(note) for note in notes}
    active = {note.id: note for note in notes if note.is_active}
    for note in active.values():
        for target in links[note.id] - active.keys():
            yield "broken-link", note.id, f"links to {target}"


def _linked_ids(note: Note) -> set[str]:
    prose = [note.summary, note.body, *note.invariants, *(e["detail"] for e in note.facets + note.behaviors)]
    named = [flow for facet in note.facets for flow in facet.get("flows", [])]
    return {*named, *(feature["concept_id"] for feature in note.features), *_LINK.findall("\n".join(prose))}


def _ignored_anchors(root: str, notes: list[Note]) -> list[Finding]:
    rules = ignore_rules(root)
    return [
        ("ignored-anchor", note.id, path) for note in notes for path in note.paths if rules.ignores_file(path)
    ]
