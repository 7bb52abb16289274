"""``kb repair`` and ``kb repair-aliases``: notes that are hard to find, each with a spec that mends it."""

from __future__ import annotations

from coldstart.notebook.read.page_lines import flat
from coldstart.notebook.store import log
from coldstart.notebook.write.draft import Draft, open_file_draft
from coldstart.notebook.write.session import Session
from coldstart.notebook.write.specs import NAME_BLANK, ROLE_BLANK, WORD_BLANK
from coldstart.system.command import Answer
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

    Gap = tuple[str, str, dict[str, Any]]  # check, detail, the fields that mend it

_FILLED_SYMBOLS = 15
_GAPS_SHOWN = 15
_HINTS = {
    "file-no-symbols": "keep the symbols that the note is about",
    "flow-no-steps": "list the files in order, each with its role",
    "flow-steps-unanchored": "re-read those files, then send the spec as it is",
    "missing-identity-aliases": "give two to five lasting names that a task would use",
    "missing-scope-terms": "give the words whose search must find nothing",
}


def repair(root: str) -> Answer:
    with Session(root) as session:
        notebook = session.notebook
        joined = [row for path in sorted(set(notebook.vanished.values())) for row in _join(session, path)]
        fixed = [row for note in notebook.notes() for row in _fill_symbols(session, note)]
        active = [note for note in notebook.notes() if note.is_active]
    gaps = [_finding(notebook, note, *gap) for note in active for gap in _gaps(notebook, note)]
    findings = sorted(gaps, key=lambda finding: (list(_HINTS).index(finding["check"]), finding["note"]))
    lines = [f"Carried {row['from']} over to {row['note']}, as its file was renamed." for row in joined]
    if fixed:
        lines.append(f"Filled in the symbols of {plural(len(fixed), 'file note')}.")
    lines.append(f"{plural(len(findings), 'gap')} in {plural(len(active), 'active note')}.")
    if findings:
        lines[-1] += " Replace each <...>, and send the specs to `coldstart kb write` as one array."
    for number, finding in enumerate(findings[:_GAPS_SHOWN]):
        if number == 0 or finding["check"] != findings[number - 1]["check"]:
            lines.append(f"{finding['check']}: {finding['hint']}")
        lines += [one_line(f"  {flat(finding['title'], 80)}: {finding['detail']}"), "  " + finding["fix"]]
    if len(findings) > _GAPS_SHOWN:
        lines.append(
            f"{len(findings) - _GAPS_SHOWN:,} more: run this again after mending these, or add --json."
        )
    data = {"v": 1, "notes": len(active), "findings": findings, "mechanicallyFixed": fixed}
    return Answer("\n".join(lines), {**data, "carriedOver": joined})


def repair_aliases(notebook: Notebook, offset: int, limit: int) -> Answer:
    due = [
        n for n in notebook.notes() if n.is_active and n.type != "lesson" and n.aliases_verified_at < n.edits
    ]
    entries = [_alias_entry(notebook, note) for note in due[offset : offset + limit]]
    data: dict[str, Any] = {"total": len(due), "offset": offset, "entries": entries}
    lines = [f"{plural(len(due), 'note')} changed since their aliases were reviewed."]
    for entry in entries:
        lines += [f"▸ {entry['note']}: {flat(entry.get('summary') or entry['title'], 160)}"]
        lists = {
            "names": "identityAliases",
            "over the cap": "hiddenIdentityAliases",
            "symptoms": "incidentAliases",
        }
        lines += [f"  {name}: {flat('; '.join(entry[key]))}" for name, key in lists.items() if entry[key]]
    if entries:
        retract = {"op": "retract", "id": entries[0]["note"], "target": {"kind": "alias", "key": "<alias>"}}
        lines += [
            "With `coldstart kb write`, drop each alias that is no longer true:",
            log.encode(retract).decode(),
        ]
        lines += ["then mark each note reviewed, adding any identityAliases:", entries[0]["fix"]]
    remaining = len(due) - offset - len(entries)
    if remaining > 0:
        data["more"] = {"remaining": remaining, "nextOffset": offset + len(entries)}
        lines.append(
            f"{remaining:,} more: run this again after marking these, or --offset {offset + len(entries)}."
        )
    return Answer("\n".join(lines), data)


def _join(session: Session, path: str) -> list[dict[str, str]]:
    """Make one note of those that a renamed file has under several names. Each claim keeps its stamp."""
    if len(session.notebook.file_notes(path)) < 2:
        return []
    draft = open_file_draft(session, path)
    if draft.continues:
        draft.save()
    return [{"note": draft.note.id, "from": former} for former in draft.continues]


def _own_symbols(notebook: Notebook, note: Note) -> list[str]:
    """What the file of a file note without symbols defines."""
    own = note.own_anchor
    if own is None or not note.is_active or any(anchor.get("symbols") for anchor in note.anchors):
        return []
    evidence = notebook.evidence(notebook.current_path(own["path"]))
    return evidence.main_symbols(_FILLED_SYMBOLS) if evidence else []


def _fill_symbols(session: Session, note: Note) -> Iterator[dict[str, Any]]:
    """This stamps nothing: nobody has re-read the file."""
    symbols = [] if note.character == "hub" else _own_symbols(session.notebook, note)
    if symbols and note.own_anchor:
        anchor = {"path": note.own_anchor["path"], "symbols": symbols}
        draft = Draft(session, note.id, note.type)
        reviewed = {"aliasesVerified": True} if note.aliases_verified_at == note.edits else {}
        draft.add({"anchors": [anchor], **reviewed})
        draft.save()
        yield {"note": note.id, **anchor}


def _gaps(notebook: Notebook, note: Note) -> Iterator[Gap]:
    said = flat(note.gist, 120)
    present = [path for path in map(notebook.current_path, note.paths) if notebook.evidence(path)]
    if note.type != "lesson" and not note.aliases:
        yield "missing-identity-aliases", said, {"identityAliases": [NAME_BLANK]}
    if note.is_absence and not note.scope.get("terms"):
        yield "missing-scope-terms", said, {"scope": {**note.scope, "terms": [WORD_BLANK]}}
    symbols = _own_symbols(notebook, note)
    if symbols:
        yield "file-no-symbols", said, {"symbols": symbols}
    if note.type == "flow" and not note.steps:
        yield "flow-no-steps", said, {"steps": [{"path": path, "role": ROLE_BLANK} for path in present]}
    unanchored = {step["path"] for step in note.steps} - {anchor["path"] for anchor in note.anchors}
    loose = sorted(set(map(notebook.current_path, unanchored)).intersection(present))
    if loose:
        yield "flow-steps-unanchored", "never verified against " + ", ".join(loose), {"verified": loose}


def _spec(note: Note, fields: dict[str, Any]) -> str:
    return log.encode({"type": note.type, "id": note.id, **fields}).decode()


def _about(notebook: Notebook, note: Note) -> dict[str, Any]:
    page = notebook.page_of(note)
    return {"note": note.id, "type": note.type, "title": note.title, "notePath": page, "paths": note.paths}


def _finding(
    notebook: Notebook, note: Note, check: str, detail: str, fields: dict[str, Any]
) -> dict[str, Any]:
    mend = {"detail": detail, "hint": _HINTS[check], "fix": _spec(note, fields)}
    return {"check": check, **_about(notebook, note), **mend}


def _alias_entry(notebook: Notebook, note: Note) -> dict[str, Any]:
    visible = note.aliases
    return {
        **_about(notebook, note),
        "identityAliases": visible,
        "hiddenIdentityAliases": note.all_aliases[: len(note.all_aliases) - len(visible)],
        "incidentAliases": note.incident_aliases,
        **({"summary": note.summary} if note.summary else {}),
        "fix": _spec(note, {"aliasesVerified": True}),
    }
