"""From a checked spec to a draft: its paths and symbols must be real, and its fields fit its type."""

from __future__ import annotations

import os

from coldstart.notebook.freshness.claims import listed
from coldstart.notebook.freshness.versions import read_evidence, resolve
from coldstart.notebook.store import layout
from coldstart.notebook.store.note import (
    ABSENCE,
    ANCHOR,
    BEHAVIOR,
    FACET,
    INVARIANT,
    LESSON_KINDS,
    STEP,
    SUMMARY,
    SUPERSEDED,
)
from coldstart.notebook.write.draft import Draft, open_file_draft
from coldstart.notebook.write.symbols import fault_of
from coldstart.repo.read import GONE, Unreadable
from coldstart.repo.root import relative_path
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.versions import Evidence
    from coldstart.notebook.store.log import Record
    from coldstart.notebook.store.note import Entry, Note, Statement
    from coldstart.notebook.write.session import Session
    from coldstart.notebook.write.specs import Spec

_OWNERS = {
    "character": "file", "facets": "file", "behaviors": "file", "steps": "flow", "kind": "lesson", "scope": "lesson",
}  # fmt: skip
_NOT_STORED = ("op", "id", "type", "path", "symbols", "verified", "target", "by")


class Put:
    """``draft`` is the note as it stands, until ``complete`` adds the spec to it."""

    def __init__(self, session: Session, spec: Spec, target: Note | None) -> None:
        self._session, self._notebook, self._spec = session, session.notebook, spec
        self.type: str = spec.get("type") or (target.type if target else "")
        if not self.type:
            raise Refusal("type: is missing. Give file, flow or lesson; or the id of the note to update.")
        for field, owner in _OWNERS.items():
            if field in spec and self.type != owner:
                raise Refusal(f"{field}: belongs to a {owner} note, not a {self.type} note. Leave it out.")
        self.payload: Record = {key: value for key, value in spec.items() if key not in _NOT_STORED}
        self.warnings: list[str] = []
        self._has_text = any(spec.get(field, "").strip() for field in ("summary", "body"))
        self._verified = [self._real(path, "verified").path for path in spec.get("verified", [])]
        self.draft = self._open_file(target) if self.type == "file" else self._open_titled()

    def complete(self) -> None:
        note, payload = self.draft.note, self.payload
        if payload.get("incidentAliases") and "summary" not in payload and "body" not in payload:
            # The format reads these aliases only beside the text that they go with.
            payload.update({"body": note.body} if note.body else {"summary": note.summary})
            payload["overwrites"] = self.draft.own_keys(payload)
        named = {entry["path"] for entry in payload.get("anchors", [])}
        stepped = [step["path"] for step in payload.get("steps", [])]
        unanchored = [path for path in dict.fromkeys(stepped + self._verified) if path not in named]
        if unanchored:
            payload["anchors"] = payload.get("anchors", []) + [{"path": path} for path in unanchored]
        if "steps" in payload:
            for path in sorted({step["path"] for step in note.steps} - named - {*unanchored}):
                self.draft.retract("anchor", path)
        worded = {
            (e.get("symbol", ""), e["detail"])
            for e in payload.get("facets", []) + payload.get("behaviors", [])
        }
        self.draft.put(payload, lambda statement: self._was_read(statement, named, worded))
        blanked = [field for field in ("summary", "body") if field in self._spec and not self._has_text]
        if blanked and not (note.text.strip() or note.facets or note.steps):
            raise Refusal(f"{blanked[0]}: is blank, so the note would say nothing. To remove it, retract it.")

    def _was_read(self, statement: Statement, named: set[str], worded: set[tuple[str, str]]) -> bool:
        """Whether the author has just seen this statement hold: by wording it now, or by saying so."""
        payload = self.payload
        if statement.kind == INVARIANT:
            words_others = self._has_text or any(
                field in payload for field in ("steps", "facets", "invariants")
            )
            is_worded = statement.text in payload.get("invariants", [])
            if "verified" in self._spec:
                return statement.path in self._verified and (is_worded or not words_others)
            return is_worded
        if statement.kind in (SUMMARY, FACET, BEHAVIOR):
            if not (self._has_text or "facets" in payload or "behaviors" in payload):
                return statement.path in self._verified
            if statement.kind == SUMMARY:
                return self._has_text
            return (statement.symbols[0] if statement.kind == FACET else "", statement.text) in worded
        if "verified" in self._spec:
            return statement.path in self._verified
        is_new = self.draft.note.stamp_of(statement) is None
        if statement.kind == STEP:
            return is_new and "steps" in payload
        return statement.kind == ANCHOR and statement.path in named and (is_new or self._has_text)

    def _open_file(self, target: Note | None) -> Draft:
        spec, payload = self._spec, self.payload
        says_something = self._has_text or "facets" in spec or "behaviors" in spec
        own = target.own_anchor if target else None
        anchors = payload.pop("anchors", [])
        path = self._file_path(own, anchors, says_something)
        is_of_target = own is not None and self._notebook.current_path(own["path"]) == path
        if "id" in spec and spec["id"] != layout.file_note_id(path) and not is_of_target:
            raise Refusal(f"id: a file note's id comes from its path. For {path}, leave it out.")
        draft = open_file_draft(self._session, path)
        if draft.note.type != "file":
            raise Refusal(f"path: the id of its note, {draft.note.id}, is taken by a {draft.note.type}.")
        if not says_something and (draft.is_new or draft.note.status == SUPERSEDED):
            raise Refusal("summary: is missing. A new file note needs a summary or facets.")
        if says_something and not draft.note.is_active:
            draft.start_afresh()
        self._check_character(draft.note)
        others = [self._anchor(a, f"anchors[{n}]") for n, a in enumerate(anchors)]
        symbols = spec.get("symbols", []) + [
            s for a in others if a["path"] == path for s in a.get("symbols", [])
        ]
        if symbols or "facets" in spec:
            evidence = self._stored(path, "path")
            self._check_symbols(evidence, symbols, "symbols")
            symbols += self._check_facets(evidence, draft.note)
        anchor = {"path": path, **({"symbols": list(dict.fromkeys(symbols))} if symbols else {})}
        payload["anchors"] = [anchor] + [other for other in others if other["path"] != path]
        return draft

    def _file_path(self, own: Entry | None, anchors: list[Entry], must_exist: bool) -> str:
        named = self._spec.get("path") or ("" if own or not anchors else anchors[0]["path"])
        given = named or (own and self._notebook.current_path(own["path"]))
        if not given:
            raise Refusal('path: is missing. A file note needs its file, as in "path": "src/app.py".')
        if not must_exist and self._notebook.vanished.get(given) == "":
            return str(given)  # the names of a note can be mended after its file is gone
        return (self._real if named else self._stored)(given, "path").path

    def _check_character(self, note: Note) -> None:
        character = self._spec.get("character") or note.character
        if "facets" in self._spec and character == "single":
            raise Refusal('facets: need a hub note, and this one is single. Give "type": "file-hub".')
        if not character:
            self.payload["character"] = "hub" if "facets" in self._spec or note.facets else "single"

    def _check_facets(self, evidence: Evidence, note: Note) -> list[str]:
        """Their symbols, each spelled as the facet that the note already has for it."""
        symbols: dict[str, None] = {}
        worded = [facet["symbol"] for facet in note.facets]
        spellings = {str(evidence.definitions_of(symbol) or symbol): symbol for symbol in reversed(worded)}
        for number, facet in enumerate(self.payload.get("facets", [])):
            field = f"facets[{number}]"
            self._check_symbols(evidence, [facet["symbol"]], field + ".symbol")
            if facet["symbol"] not in worded:
                meant = str(evidence.definitions_of(facet["symbol"]) or facet["symbol"])
                facet["symbol"] = spellings.setdefault(meant, facet["symbol"])
            if facet["symbol"] in symbols:
                raise Refusal(f"{field}.symbol: {facet['symbol']} has two facets here. Join them.")
            symbols[facet["symbol"]] = None
            if "flows" in facet:
                facet["flows"] = [self._flow_id(name) for name in facet["flows"]]
        return list(symbols)

    def _flow_id(self, name: str) -> str:
        from coldstart.notebook.read.search import notes_titled

        linked = self._notebook.note(name)
        if linked and linked.is_active:
            return name
        flows = [note.id for note in notes_titled(self._notebook, name) if note.type == "flow"]
        if len(flows) != 1:
            self.warnings.append(
                f"no one flow has the id or title {name!r}. Write flows before their facets."
            )
        return flows[0] if len(flows) == 1 else name

    def _open_titled(self) -> Draft:
        spec, payload = self._spec, self.payload
        draft = Draft(self._session, spec.get("id") or self._free_id(), self.type)
        if draft.note.status == SUPERSEDED:
            raise Refusal(f"id: {draft.note.id} is superseded. Update {draft.note.superseded_by} instead.")
        if draft.is_new:
            self._check_new()
        draft.follow_renames()
        for field in ("anchors", "steps"):
            if field in payload:
                payload[field] = [self._anchor(e, f"{field}[{n}]") for n, e in enumerate(payload[field])]
        if "path" in spec:
            given = {"path": spec["path"], "symbols": spec.get("symbols", [])}
            payload["anchors"] = [self._anchor(given, ""), *payload.get("anchors", [])]
        elif "symbols" in spec:
            raise Refusal('symbols: need their file. Give "anchors": [{"path": ..., "symbols": [...]}].')
        if "anchors" in payload:
            payload["anchors"] = _one_for_each_path(payload["anchors"])
        if self.type == "lesson":
            self._check_kind(draft.note)
        return draft

    def _free_id(self) -> str:
        first = note_id = layout.titled_note_id(self._spec.get("title", "").strip())
        count = 1
        while os.path.lexists(os.path.join(self._notebook.root, layout.log_path(note_id))):
            count += 1
            note_id = f"{first}-{count}"
        return note_id

    def _check_new(self) -> None:
        if not self._spec.get("title", "").strip():
            raise Refusal(f"title: is missing. A new {self.type} needs one; to update a note, give its id.")
        if self.type == "flow" and not (self._has_text or self._spec.get("steps")):
            raise Refusal('steps: are missing. Give [{"path": ..., "role": ...}], or at least a summary.')
        if self.type == "lesson" and not self._spec.get("body", "").strip():
            raise Refusal("body: is missing. Say what was learnt.")

    def _check_kind(self, note: Note) -> None:
        payload = self.payload
        kind = payload.pop("kind", "") or note.kind or (ABSENCE if "scope" in payload else "")
        if not kind:
            raise Refusal(f"kind: is missing. Give one of {', '.join(LESSON_KINDS)}.")
        if kind == ABSENCE and not payload.get("scope", note.scope).get("terms"):
            raise Refusal(
                'scope.terms: is missing. Give the words that must stay absent: {"terms": ["retry"]}.'
            )
        if kind != note.kind:
            payload["kind" if kind == ABSENCE else "lessonKind"] = kind  # the Node tool warns of other kinds

    def _anchor(self, entry: Entry, field: str) -> Entry:
        evidence = self._real(entry["path"], f"{field}.path".lstrip("."))
        self._check_symbols(evidence, entry.get("symbols", []), f"{field}.symbols".lstrip("."))
        return {**entry, "path": evidence.path}

    def _real(self, given: str, field: str) -> Evidence:
        path = stored_path(self._notebook.root, given, field)
        if path is None:
            raise Refusal(f"{field}: {given} is not among the repository's files. Give a path from its root.")
        return self._stored(path, field)

    def _stored(self, path: str, field: str) -> Evidence:
        notebook = self._notebook
        try:
            return notebook.evidence(path) or read_evidence(notebook.root, path)
        except Unreadable as reason:
            if notebook.vanished.get(path):
                raise Refusal(f"{field}: {path} has moved. Give {notebook.vanished[path]}.") from None
            if reason.kind != GONE:
                raise Refusal(f"{field}: {path} is {reason}. Give the path of a file.") from None
            meant = [other for other in notebook.files if other.lower().endswith("/" + path.lower())]
            fix = f"Did you mean {listed(meant)}?" if meant else "Give a path from the repository's root."
            raise Refusal(f"{field}: {path} does not exist. {fix}") from None

    def _check_symbols(self, evidence: Evidence, symbols: list[str], field: str) -> None:
        for symbol in symbols:
            fault = fault_of(self._notebook.root, evidence, symbol)
            if fault:
                raise Refusal(f"{field}: {fault}")


def stored_path(root: str, given: str, field: str) -> str | None:
    """A path from a spec as notes hold it. It starts at the root, and may be written with backslashes."""
    if not os.path.lexists(os.path.join(root, given)):
        given = given.replace("\\", "/")
    path, folder = resolve(root, given), relative_path(root, os.curdir, os.getcwd())
    nearby = resolve(root, os.path.join(folder, given)) if folder else None
    if (
        path
        and nearby
        and nearby != path
        and all(os.path.isfile(os.path.join(root, p)) for p in (path, nearby))
    ):
        raise Refusal(
            f"{field}: {given} means {nearby} from the working folder, and {path} from the root. "
            f"Give {nearby}, or {os.path.join(root, path)}."
        )
    return path


def _one_for_each_path(anchors: list[Entry]) -> list[Entry]:
    symbols: dict[str, list[str]] = {}
    for anchor in anchors:
        symbols.setdefault(anchor["path"], []).extend(anchor.get("symbols", []))
    return [
        {"path": path, **({"symbols": list(dict.fromkeys(names))} if names else {})}
        for path, names in symbols.items()
    ]
