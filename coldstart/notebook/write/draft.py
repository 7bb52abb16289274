"""Records on their way into a log, with the note as it will then be. Nothing is written before ``save``."""

from __future__ import annotations

from coldstart.notebook.store import fold, layout, rivals
from coldstart.notebook.store.note import ANCHOR, FACET, SUMMARY, SUPERSEDED, TEXT_SLOT, Note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.notebook.freshness.versions import Evidence
    from coldstart.notebook.store.log import Record
    from coldstart.notebook.store.note import Entry, Stamp, Statement
    from coldstart.notebook.write.session import Session

_MOST_DECLARED = 40  # names of a file's definitions that its note can be found by
_CONTINUED = (
    "summary", "body", "character", "incidentAliases", "identityAliases", "facets", "behaviors", "features",
    "invariants",
)  # fmt: skip


class Draft:
    def __init__(self, session: Session, note_id: str, note_type: str) -> None:
        self._session = session
        self._notebook = session.notebook
        self._payloads: list[Record] = []
        self._replaces: dict[str, list[str]] = {}  # id under a former name of the file -> the keys taken
        self._clashing: list[tuple[str, Statement]] = []  # what stays under those ids, being worded otherwise
        stored = fold.load(session.notebook.root, note_id)[0]
        self.is_new = stored is None
        self.note = stored or Note(note_id, note_type)

    @property
    def continues(self) -> list[str]:
        """The ids of the notes under the file's former names from which this draft has taken something."""
        return list(self._replaces)

    def add(self, payload: Record) -> None:
        payload = self._with_overwrites(payload)
        self._apply(payload)
        self._payloads.append(payload)

    def restate(self, payload: Record) -> None:
        """Add a put that says no new thing, and so settles no conflict."""
        self.add({**payload, "overwrites": self.own_keys(payload)})

    def own_keys(self, payload: Record) -> list[str]:
        """For ``overwrites``: the note's own texts in the places that the payload words, and not their rivals."""
        return list(
            map(rivals.key_of, rivals.texts_in(self.note, fold.slots_of(self.note, payload)).values())
        )

    def retract(self, kind: str, key: str = "") -> None:
        self.add({"op": "retract", "target": {"kind": kind, "key": key} if key else {"kind": kind}})

    def put(self, payload: Record, was_read: Callable[[Statement], bool]) -> None:
        """Add a put that also stamps the statements that were just checked against their files."""
        payload, text = self._with_overwrites(payload), self.note.text
        is_worded = TEXT_SLOT in fold.slots_of(self.note, payload)
        resting = [s for s in self.note.statements() if s.kind == ANCHOR] if is_worded else []
        earlier = [(s, self.note.stamp_of(s)) for s in resting]
        for former, wording in self._clashing:  # writing its place settles it
            if wording.slot in fold.slots_of(self.note, payload):
                self._replaces.setdefault(former, []).append(wording.key)
        self._apply(payload)
        read: dict[str, list[Statement]] = {}
        for statement in filter(was_read, self.note.statements()):
            read.setdefault(statement.path, []).append(statement)
        anchors = {anchor["path"]: dict(anchor) for anchor in payload.get("anchors", [])}
        for path, statements in read.items():
            evidence = self._notebook.evidence(path)
            if evidence:
                self._stamp(anchors.setdefault(path, {"path": path}), statements, evidence)
        # New words end the anchors' stamps, so those that were not renewed are given again.
        listed = list(anchors.values()) + [
            {"path": s.path, **_stored(stamp), "claims": [s.key]}
            for s, stamp in earlier
            if stamp and text != self.note.text and s.path in self.note.paths and s.path not in read
        ]
        self.add(
            {
                **payload,
                **({"anchors": listed} if listed else {}),
                **({"verified": list(read)} if read else {}),
            }
        )

    def start_afresh(self) -> None:
        """Ready a retracted or superseded file note for new words: a put alone would revive the old."""
        if self.note.status == SUPERSEDED:
            self.retract("note")
        for kind, key, entries in (
            ("facet", "symbol", self.note.facets),
            ("behavior", "concept_id", self.note.behaviors),
            ("anchor", "path", self.note.anchors),
        ):
            for entry in entries:
                self.retract(kind, entry[key])
        self.add({"summary": "", **({"body": ""} if self.note.body else {})})
        self.note.character = ""

    def take_over(self, former: Note) -> None:
        """Continue the file note of a renamed file. Its id is tied to the old path, so it gets a new log."""
        if not self.is_new:
            self.start_afresh()
        content = {key: value for key, value in former.as_json().items() if key in _CONTINUED and value}
        title = {} if former.title in former.paths else {"title": former.title}
        self._continue(former, {**former.extra, **title, **content})
        self.is_new = False
        if former.id != self.note.id:
            self._replaces[former.id] = [wording.key for wording in former.wordings()]

    def take_in(self, former: Note) -> None:
        """Add to an active file note what the file has under a former name. What clashes stays there."""
        clashing = {wording.key for wording in _clashes(self.note, former)}
        self._clashing += [(former.id, wording) for wording in former.wordings() if wording.key in clashing]
        taken = [wording for wording in former.wordings() if wording.key not in clashing]
        if not taken:
            return
        present = {wording.key for wording in self.note.wordings()}
        news = Note.from_row(former.row())
        news.keep_only([wording for wording in taken if wording.key not in present])
        news.stamps = {
            path: {s.key: stamps[s.key] for s in news.statements() if s.path == path and s.key in stamps}
            for path, stamps in former.stamps.items()
        }
        content = {key: value for key, value in news.as_json().items() if key in _CONTINUED and value}
        content["character"] = "hub" if news.facets else self.note.character or "single"
        self._continue(news, content)
        self._replaces[former.id] = [wording.key for wording in taken]

    def follow_renames(self) -> None:
        """Point a flow's or lesson's paths at where the files are now. Each statement keeps its stamp."""
        current = self._notebook.current_path
        moved = [path for path in self.note.paths if current(path) != path]
        if moved and self.note.type != "file":
            steps = [{**step, "path": current(step["path"])} for step in self.note.steps]
            self.restate(
                {**({"steps": steps} if steps else {}), "anchors": self._anchors_now(self.note, moved)}
            )
            for path in moved:
                self.retract("anchor", path)

    def save(self) -> None:
        self._session.append(self.note.id, self.note.type, self._payloads)
        for former, keys in self._replaces.items():
            self._session.append(former, "file", [{"op": "supersede", "by": self.note.id, "carried": keys}])

    def _continue(self, former: Note, content: Record) -> None:
        self.add({**content, "anchors": self._anchors_now(former, former.paths), "continues": [former.id]})
        for wording in former.wordings():
            for text in former.rivals_of(wording):
                facets = [{"symbol": symbol, "detail": text} for symbol in wording.symbols]
                self.add(
                    {**({"facets": facets} if wording.kind == FACET else {"summary": text}), "overwrites": []}
                )

    def _with_overwrites(self, payload: Record) -> Record:
        """What the writer saw: the texts that go, and that the note was retracted or superseded."""
        status = [] if self.note.is_active else [self.note.status]
        seen = payload.get("overwrites")
        seen = rivals.seen_in(self.note, fold.slots_of(self.note, payload)) if seen is None else seen
        return {**payload, "overwrites": list(dict.fromkeys(seen + status))}

    def _apply(self, payload: Record) -> None:
        fold.apply(self.note, {"op": "put", **payload, "type": self.note.type, "ts": ""})

    def _stamp(self, anchor: Entry, statements: list[Statement], evidence: Evidence) -> None:
        # These two kinds take their symbols from the anchor, which sheds one only by being retracted.
        listed = [name for s in statements if s.kind in (SUMMARY, ANCHOR) for name in s.symbols]
        gone = [name for name in listed if not evidence.contains(name)]
        if gone:
            self.retract("anchor", anchor["path"])
            anchor["symbols"] = [name for name in listed if name not in gone]
        symbols = [name for statement in statements for name in statement.symbols if name not in gone]
        is_public = not self._notebook.is_ignored(evidence.path)  # a password's digest is easily guessed
        stamp = self._notebook.judge.stamp(
            evidence, list(dict.fromkeys(symbols)), self._session.head, is_public
        )
        anchor.update(stamp, claims=[statement.key for statement in statements])
        if any(statement.kind == ANCHOR for statement in statements):
            anchor["for"] = rivals.key_of(self.note.text)
        if self.note.type == "file" and layout.file_note_id(anchor["path"]) == self.note.id:
            names = (name.rpartition(".")[2] for name in evidence.main_symbols(_MOST_DECLARED))
            declared = " ".join(dict.fromkeys(names))
            if declared.split() != self.note.declared:
                anchor["declares"] = declared

    def _anchors_now(self, note: Note, paths: list[str]) -> list[Entry]:
        """The anchors on these paths under their current names, then one more for each stamp."""
        current = self._notebook.current_path
        anchors = [
            {"path": current(anchor["path"]), "symbols": anchor.get("symbols", [])}
            for anchor in note.anchors
            if anchor["path"] in paths
        ]
        stamps = [(path, *entry) for path in paths for entry in note.stamps.get(path, {}).items()]
        for path, key, stamp in sorted(stamps, key=lambda entry: entry[2]["ts"]):
            anchors.append({"path": current(path), "was": path, **_stored(stamp), "claims": [key]})
        return anchors


def open_file_draft(session: Session, path: str) -> Draft:
    """The draft of a file's note, continuing the notes that it has under former names."""
    draft = Draft(session, layout.file_note_id(path), "file")
    for former in session.notebook.file_notes(path):
        if draft.is_new or not draft.note.is_active:
            draft.take_over(former)
        elif former.id != draft.note.id:
            draft.take_in(former)
    return draft


def _stored(stamp: Stamp) -> Entry:
    return {field: value for field, value in stamp.items() if field != "ts" and value}


def _clashes(note: Note, former: Note) -> list[Statement]:
    """The former note's summary and facets that the file's note words otherwise, and not by having copied them."""
    own = {w.slot: w.key for w in note.wordings() if w.slot and w.key not in (former.carried or ())}
    return [wording for wording in former.wordings() if own.get(wording.slot, wording.key) != wording.key]
