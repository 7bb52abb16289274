"""From a log's records to its note. A value of the wrong type is passed over, so folding never fails."""

from __future__ import annotations

from coldstart.notebook.store import log
from coldstart.notebook.store.note import (
    ABSENCE,
    ACTIVE,
    BEHAVIOR,
    FACET,
    LESSON_KINDS,
    RETRACTED,
    SUMMARY,
    SUPERSEDED,
    Note,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.notebook.store.log import Fault, Record
    from coldstart.notebook.store.note import Entry, Stamp, Statement

KNOWN_KEYS = frozenset(
    {"v", "ts", "id", "type", "op", "head", "title", "summary", "body", "identityAliases", "incidentAliases",
     "aliases", "aliasesVerified", "anchors", "verified", "character", "facets", "behaviors", "features",
     "steps", "invariants", "kind", "lessonKind", "scope", "target", "by"}
)  # fmt: skip
# What a retraction may name -> the note's list, and the key by which its entries go.
_RETRACTABLE_ENTRIES = {
    "anchor": ("anchors", "path"),
    "facet": ("facets", "symbol"),
    "behavior": ("behaviors", "concept_id"),
    "feature": ("features", "concept_id"),
}
RETRACT_KINDS = ("note", "alias", "invariant", *_RETRACTABLE_ENTRIES)


def load(root: str, note_id: str) -> tuple[Note | None, list[Fault]]:
    """The note in a log, if there is one, and all warnings about the log."""
    records, warnings = log.read(root, note_id)
    note, more = fold(note_id, records)
    return note, warnings + [(log.MALFORMED, text) for text in more]


def reopen_if_left_behind(note: Note) -> None:
    """Make a renamed file's old note active again, with only what its successor did not take.

    Another branch may have added to the old log, and its records arrive with the merge.
    """
    if note.status == SUPERSEDED and note.carried is not None:
        left = [wording for wording in note.wordings() if wording.key not in note.carried]
        if left:
            note.keep_only(left)
            note.status, note.superseded_by = ACTIVE, ""


def fold(note_id: str, records: list[Record]) -> tuple[Note | None, list[str]]:
    if not records:
        return None, []
    note = Note(note_id, records[0]["type"])
    note.updated = records[0]["ts"]
    warnings = [
        f"the record of {record['ts']} {fault}" for record in records for fault in apply(note, record)
    ]
    if not note.title:
        note.title = note.anchors[0]["path"] if note.type == "file" and note.anchors else note_id
    _keep_current_stamps(note)
    return note, warnings


def apply(note: Note, record: Record) -> list[str]:
    """Change the note by one record, and say what is wrong with the record."""
    if record["type"] != note.type:
        return [f"is of a {record['type']}, not a {note.type}"]
    faults: list[str] = []
    if record["op"] == "put":
        faults = _put(note, record)
    elif record["op"] == "retract":
        target = record.get("target")
        if not isinstance(target, dict) or target.get("kind") not in RETRACT_KINDS:
            return ["retracts nothing known"]
        _retract(note, target["kind"], target.get("key"))
    elif isinstance(record.get("by"), str):
        note.status, note.superseded_by = SUPERSEDED, record["by"]
        carried = record.get("carried")
        note.carried = _joined(note.carried or [], strings(carried)) if isinstance(carried, list) else None
    else:
        return ["names no successor"]
    note.edits += 1
    note.updated = record["ts"]
    return faults


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _entries(value: object, *required: str) -> list[Entry]:
    listed = value if isinstance(value, list) else []
    return [e for e in listed if isinstance(e, dict) and all(isinstance(e.get(key), str) for key in required)]


def _joined(items: list[str], more: list[str]) -> list[str]:
    present = set(items)
    return items + [item for item in dict.fromkeys(more) if item not in present]


def _copy_strings(source: Entry, target: Entry, *keys: str) -> Entry:
    target.update({key: source[key] for key in keys if isinstance(source.get(key), str)})
    return target


def _with_symbols(source: Entry, *keys: str) -> Entry:
    listed = {"symbols": strings(source["symbols"])} if isinstance(source.get("symbols"), list) else {}
    return {**_copy_strings(source, {}, *keys), **listed}


def _put(note: Note, record: Record) -> list[str]:
    if note.status == RETRACTED:
        note.status = ACTIVE
    _put_text(note, record)
    _put_anchors(note, record)
    _put_facets(note, record)
    _put_older_entries(note, record)
    if isinstance(record.get("steps"), list):
        note.steps = [_with_symbols(s, "path", "role") for s in _entries(record["steps"], "path", "role")]
    note.invariants = _joined(note.invariants, strings(record.get("invariants")))
    if isinstance(record.get("scope"), (dict, list)):
        scope = record["scope"] if isinstance(record["scope"], dict) else {}
        globs = {"globs": strings(scope["globs"])} if isinstance(scope.get("globs"), list) else {}
        note.scope = {"terms": strings(scope.get("terms")), **globs}
    if isinstance(record.get("head"), str):
        note.head = record["head"]
    if record.get("aliasesVerified") is True:
        note.aliases_verified_at = note.edits + 1
    note.extra.update({key: value for key, value in record.items() if key not in KNOWN_KEYS})
    faults = _put_classes(note, record)
    _put_stamps(note, record)
    return faults


def _put_text(note: Note, record: Record) -> None:
    title = record["title"].strip() if isinstance(record.get("title"), str) else ""
    former = [note.title] if title and note.title not in ("", title) else []
    note.title = title or note.title
    older = strings(record.get("aliases"))
    note.all_aliases = _joined(note.all_aliases, former + strings(record.get("identityAliases")) + older)
    if older or "identityAliases" in record:
        _mark_outdated(note, "aliases", bool(older))
    for field in ("summary", "body"):
        if isinstance(record.get(field), str):
            setattr(note, field, record[field])
            note.incident_aliases = strings(record.get("incidentAliases"))


def _put_classes(note: Note, record: Record) -> list[str]:
    faults = []
    if record.get("character") in ("single", "hub"):
        note.character = record["character"]
    elif isinstance(record.get("character"), str):
        faults.append("has an unknown character")
    for field in ("kind", "lessonKind"):
        if record.get(field) in LESSON_KINDS:
            note.kind = record[field]
            _mark_outdated(note, "kind", field == "kind" and note.kind != ABSENCE)
        elif isinstance(record.get(field), str):
            faults.append("has an unknown kind")
    return faults


def _mark_outdated(note: Note, field: str, outdated: bool) -> None:
    note.outdated = [name for name in note.outdated if name != field] + [field] * outdated


def _put_anchors(note: Note, record: Record) -> None:
    anchors = {anchor["path"]: anchor for anchor in note.anchors}
    for given in _entries(record.get("anchors"), "path"):
        anchor = anchors.setdefault(given["path"], _with_symbols(given, "path"))
        if isinstance(given.get("symbols"), list):
            anchor["symbols"] = _joined(anchor.get("symbols", []), strings(given["symbols"]))
        _copy_strings(given, anchor, "hash", "head")
        if isinstance(given.get("declares"), str):
            note.declared = given["declares"].split()
    note.anchors = list(anchors.values())


def _put_facets(note: Note, record: Record) -> None:
    facets = {facet["symbol"]: facet for facet in note.facets}
    for given in _entries(record.get("facets"), "symbol", "detail"):
        facet = _copy_strings(given, facets.setdefault(given["symbol"], {}), "symbol", "detail")
        if strings(given.get("flows")):
            facet["flows"] = _joined(facet.get("flows", []), strings(given["flows"]))
        _copy_strings(record, facet, "head")
    note.facets = list(facets.values())


def _put_older_entries(note: Note, record: Record) -> None:
    behaviors = {behavior["concept_id"]: behavior for behavior in note.behaviors}
    for given in _entries(record.get("behaviors"), "concept_id", "detail"):
        behaviors[given["concept_id"]] = _with_symbols(given, "concept_id", "detail")
    features = {feature["concept_id"]: feature for feature in note.features}
    for given in _entries(record.get("features"), "concept_id"):
        _copy_strings(given, features.setdefault(given["concept_id"], {"role": ""}), "concept_id", "role")
    note.behaviors, note.features = list(behaviors.values()), list(features.values())


def _put_stamps(note: Note, record: Record) -> None:
    """A hash vouches for the statements that it lists, or else for those that its record implies."""
    implied: dict[str, list[str]] | None = None
    for anchor in _entries(record.get("anchors"), "path", "hash"):
        if isinstance(anchor.get("claims"), list):
            keys = strings(anchor["claims"])
        else:
            implied = _implied_keys(note, record) if implied is None else implied
            keys = implied.get(anchor["path"], [])
        stamp = _copy_strings(anchor, {"ts": record["ts"]}, "hash", "head", "lf", "by", "was")
        if "was" in stamp:
            arrival = _copy_strings(stamp, {}, "was", "hash", "lf")
            arrivals = note.arrivals.setdefault(anchor["path"], [])
            arrivals += [arrival] * (arrival not in arrivals)
        if isinstance(anchor.get("spans"), dict):
            stamp["spans"] = _copy_strings(anchor["spans"], {}, *anchor["spans"])
        note.stamps.setdefault(anchor["path"], {}).update(dict.fromkeys(keys, stamp))


def _implied_keys(note: Note, record: Record) -> dict[str, list[str]]:
    """Path -> keys. Of a file note's statements, a record that words some vouches for those alone."""
    facets = {facet["symbol"] for facet in _entries(record.get("facets"), "symbol", "detail")}
    behaviors = {behavior["detail"] for behavior in _entries(record.get("behaviors"), "detail")}
    has_text = isinstance(record.get("summary"), str) or isinstance(record.get("body"), str)

    def is_vouched_for(statement: Statement) -> bool:
        if not (facets or behaviors or has_text):
            return True
        if statement.kind == FACET:
            return statement.symbols[0] in facets
        if statement.kind == BEHAVIOR:
            return statement.text in behaviors
        return has_text or statement.kind != SUMMARY

    keys: dict[str, list[str]] = {}
    for statement in filter(is_vouched_for, note.statements()):
        keys.setdefault(statement.path, []).append(statement.key)
    return keys


def _keep_current_stamps(note: Note) -> None:
    kept: dict[str, dict[str, Stamp]] = {}
    for statement in note.statements():
        stamp = note.stamp_of(statement)
        if stamp is not None:
            spans = _copy_strings(stamp.get("spans", {}), {}, *statement.symbols)
            kept.setdefault(statement.path, {})[statement.key] = {**stamp, "spans": spans}
    note.stamps = kept


def _retract(note: Note, kind: str, key: Any) -> None:
    if kind == "note":
        note.status, note.carried = RETRACTED, None
    elif kind == "alias":
        note.all_aliases = [alias for alias in note.all_aliases if alias != key]
        note.incident_aliases = [alias for alias in note.incident_aliases if alias != key]
    elif kind == "invariant":
        note.invariants = [invariant for invariant in note.invariants if invariant != key]
    else:
        field, name = _RETRACTABLE_ENTRIES[kind]
        setattr(note, field, [entry for entry in getattr(note, field) if entry[name] != key])
