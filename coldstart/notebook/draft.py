"""Records on their way into a log, with the note as it will then be. Nothing is written before ``save``."""

from __future__ import annotations

from coldstart.notebook import fold, layout, log
from coldstart.notebook.note import ANCHOR, SUMMARY, SUPERSEDED, Note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.notebook.evidence import Evidence
    from coldstart.notebook.log import Record
    from coldstart.notebook.note import Entry, Statement
    from coldstart.notebook.serve import Notebook

_MOST_DECLARED = 40  # names of a file's definitions that its note can be found by


class Draft:
    def __init__(self, notebook: Notebook, note_id: str, note_type: str, head: str) -> None:
        self._notebook = notebook
        self._head = head
        self._payloads: list[Record] = []
        self._replaces = ""  # the id of this file note under the file's former name
        stored = fold.load(notebook.root, note_id)[0]
        self.is_new = stored is None
        self.note = stored or Note(note_id, note_type)

    def add(self, payload: Record) -> None:
        self._apply(payload)
        self._payloads.append(payload)

    def retract(self, kind: str, key: str = "") -> None:
        self.add({"op": "retract", "target": {"kind": kind, "key": key} if key else {"kind": kind}})

    def put(self, payload: Record, was_read: Callable[[Statement], bool]) -> None:
        """Add a put that also stamps the statements that were just checked against their files."""
        self._apply(payload)
        read: dict[str, list[Statement]] = {}
        for statement in filter(was_read, self.note.statements()):
            read.setdefault(statement.path, []).append(statement)
        anchors = {anchor["path"]: dict(anchor) for anchor in payload.get("anchors", [])}
        for path, statements in read.items():
            evidence = self._notebook.evidence(path)
            if evidence:
                self._stamp(anchors.setdefault(path, {"path": path}), statements, evidence)
        stamped = {"verified": list(read)} if read else {}
        self.add({**payload, **({"anchors": list(anchors.values())} if anchors else {}), **stamped})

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
        kept = ("summary", "body", "character", "incidentAliases", "identityAliases", "facets", "behaviors",
                "features", "invariants")  # fmt: skip
        content = {key: value for key, value in former.as_json().items() if key in kept and value}
        title = {} if former.title in former.paths else {"title": former.title}
        self.add({**former.extra, **title, **content, "anchors": self._anchors_now(former, former.paths)})
        self.is_new, self._replaces = False, former.id

    def follow_renames(self) -> None:
        """Point a flow's or lesson's paths at where the files are now. Each statement keeps its stamp."""
        current = self._notebook.current_path
        moved = [path for path in self.note.paths if current(path) != path]
        if moved and self.note.type != "file":
            steps = [{**step, "path": current(step["path"])} for step in self.note.steps]
            self.add({**({"steps": steps} if steps else {}), "anchors": self._anchors_now(self.note, moved)})
            for path in moved:
                self.retract("anchor", path)

    def save(self) -> None:
        """Hold the write lock."""
        self._append(self.note.id, self._payloads)
        if self._replaces:
            self._append(self._replaces, [{"op": "supersede", "by": self.note.id}])

    def _append(self, note_id: str, payloads: list[Record]) -> None:
        log.append(self._notebook.root, note_id, self.note.type, payloads, self._head)
        self._notebook.reread(note_id)
        note = self._notebook.note(note_id)
        if note:
            self._notebook.page_of(note)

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
        if self._notebook.is_ignored(evidence.path):
            symbols = []  # the hash of one line, such as a password's, is easily guessed
        anchor.update(evidence.stamp(symbols, self._head), claims=[statement.key for statement in statements])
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
            carried = {field: value for field, value in stamp.items() if field != "ts" and value}
            anchors.append({"path": current(path), "was": path, **carried, "claims": [key]})
        return anchors


def open_file_draft(notebook: Notebook, path: str, head: str) -> Draft:
    """The draft of a file's note, continuing the note that it had under a former name."""
    draft = Draft(notebook, layout.file_note_id(path), "file", head)
    if draft.is_new or not draft.note.is_active:
        former = notebook.file_note(path)
        if former:
            draft.take_over(former)
    return draft
