"""From a log's records to its note. A value of the wrong type is passed over, so folding never fails."""

from __future__ import annotations

from coldstart.notebook.store import layout, log, rivals, stamps
from coldstart.notebook.store.fields import copy_strings, entries, strings
from coldstart.notebook.store.note import (
    ABSENCE,
    ACTIVE,
    LESSON_KINDS,
    RETRACTED,
    STEPS_SLOT,
    SUPERSEDED,
    TEXT_SLOT,
    Note,
    facet_slot,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.notebook.store.log import Fault, Record
    from coldstart.notebook.store.note import Entry, Rival

KNOWN_KEYS = frozenset(
    {"v", "ts", "id", "type", "op", "head", "title", "summary", "body", "identityAliases", "incidentAliases",
     "aliases", "aliasesVerified", "anchors", "verified", "character", "facets", "behaviors", "features",
     "steps", "invariants", "kind", "lessonKind", "scope", "target", "by", "overwrites",
     "continues"}
)  # fmt: skip
# What a retraction may name -> the note's list, and the key by which its entries go.
_RETRACTABLE_ENTRIES = {
    "anchor": ("anchors", "path"),
    "facet": ("facets", "symbol"),
    "behavior": ("behaviors", "concept_id"),
    "feature": ("features", "concept_id"),
}
RETRACT_KINDS = ("note", "alias", "invariant", *_RETRACTABLE_ENTRIES)
_MOST_RENAMES = 8  # that a retraction is carried over


def load(root: str, note_id: str, later: tuple[str, ...] = ()) -> tuple[Note | None, list[Fault]]:
    """The note in a log, if there is one, and all that is wrong with the log. ``later`` notes continue it."""

    def withdrawn_from(former_id: str) -> list[str]:
        is_new = former_id not in (note_id, *later) and len(later) < _MOST_RENAMES
        former = load(root, former_id, (*later, note_id))[0] if is_new else None
        return former.withdrawn if former and note_id in former.successors else []

    records, faults = log.read(root, note_id)
    note, more = fold(note_id, records, withdrawn_from)
    return note, faults + [(log.MALFORMED, text) for text in more]


def reopen_if_left_behind(note: Note) -> None:
    """Make a renamed file's old note active again, with only what its successor did not take.

    Another branch may have added to the old log, and its records arrive with the merge.
    """
    if note.status == SUPERSEDED and note.carried is not None:
        left = [wording for wording in note.wordings() if wording.key not in note.carried]
        if left:
            note.keep_only(left)
            note.status, note.superseded_by = ACTIVE, ""


def fold(
    note_id: str, records: list[Record], withdrawn_from: Callable[[str], list[str]] = lambda _: []
) -> tuple[Note | None, list[str]]:
    """``withdrawn_from`` gives what another branch retracted from a log that this one continues."""
    if not records:
        return None, []
    note = Note(note_id, records[0]["type"])
    note.updated = records[0]["ts"]
    warnings, withdrawn = [], set()
    for record in records:
        warnings += [f"the record of {record['ts']} {fault}" for fault in apply(note, record)]
        keys = {key for former in _continued_by(record) for key in withdrawn_from(former)}
        if keys and note.type == "file":
            withdrawn |= keys
            note.keep_only([wording for wording in note.wordings() if wording.key not in keys])
    if withdrawn:
        left = {wording.key for wording in note.wordings()}
        note.withdrawn += sorted(withdrawn - left)
        note.status = note.status if left else RETRACTED
    if not note.title:
        note.title = note.anchors[0]["path"] if note.type == "file" and note.anchors else note_id
    stamps.keep_current(note)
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
        _retract(note, record, target["kind"], target.get("key"))
    elif isinstance(record.get("by"), str):
        note.status, note.superseded_by = SUPERSEDED, record["by"]
        carried = record.get("carried")
        note.carried = _joined(note.carried or [], strings(carried)) if isinstance(carried, list) else None
        note.successors = _joined(note.successors, [record["by"]] if note.carried else [])
    else:
        return ["names no successor"]
    note.edits += 1
    note.updated = record["ts"]
    return faults


def slots_of(note: Note, record: Record) -> list[str]:
    """The places whose wording a record replaces or removes."""
    target = record.get("target")
    if isinstance(target, dict) and target.get("kind") == "facet":
        return [facet_slot(str(target.get("key")))]
    slots = [facet_slot(facet["symbol"]) for facet in entries(record.get("facets"), "symbol", "detail")]
    own_field, other_field = ("body", "summary") if note.type == "lesson" else ("summary", "body")
    if isinstance(
        record.get(own_field if getattr(note, own_field) else other_field, record.get(own_field)), str
    ):
        slots.append(TEXT_SLOT)
    return [*slots, STEPS_SLOT] if isinstance(record.get("steps"), list) else slots


def _continued_by(record: Record) -> list[str]:
    """A record from before ``continues`` names the former file in its stamps."""
    if record["type"] != "file" or "overwrites" in record:
        return strings(record.get("continues"))
    return sorted({layout.file_note_id(anchor["was"]) for anchor in entries(record.get("anchors"), "was")})


def _overwrites(record: Record) -> list[str] | None:
    return strings(record["overwrites"]) if "overwrites" in record else None


def _joined(items: list[str], more: list[str]) -> list[str]:
    present = set(items)
    return items + [item for item in dict.fromkeys(more) if item not in present]


def _with_symbols(source: Entry, *keys: str) -> Entry:
    listed = {"symbols": strings(source["symbols"])} if isinstance(source.get("symbols"), list) else {}
    return {**copy_strings(source, {}, *keys), **listed}


def _put(note: Note, record: Record) -> list[str]:
    slots, overwrites = slots_of(note, record), _overwrites(record)
    # Merely verifying a note on one branch does not undo its retraction on another.
    if note.status == RETRACTED and (
        overwrites is None or RETRACTED in overwrites or slots or "invariants" in record
    ):
        note.status, note.withdrawn = ACTIVE, []
    own_paths = note.paths if overwrites == [] and note.text else []  # two writers each began the note
    named = {anchor["path"] for anchor in entries(record.get("anchors"), "path")} if own_paths else ()
    own_paths = [path for path in own_paths if path not in named]
    before: dict[str, Rival] = {
        slot: {"text": text, "paths": own_paths} for slot, text in rivals.texts_in(note, slots).items()
    }
    grounds = note.grounds() if note.invariants and STEPS_SLOT in slots else {}
    _put_text(note, record)
    _put_anchors(note, record)
    _put_facets(note, record)
    _put_older_entries(note, record)
    if isinstance(record.get("steps"), list):
        note.steps = [_with_symbols(s, "path", "role") for s in entries(record["steps"], "path", "role")]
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
    rivals.settle(note, slots, before, overwrites)
    if overwrites is not None and TEXT_SLOT in before and before[TEXT_SLOT]["text"] != note.text:
        stamps.forget_anchors(note)
    if grounds and not entries(record.get("anchors"), "was") and _has_lost_ground(note, grounds):
        stamps.forget_invariants(note)
    stamps.put(note, record)
    if note.withdrawn:
        note.withdrawn = sorted(set(note.withdrawn).difference(wording.key for wording in note.wordings()))
    return faults


def _has_lost_ground(note: Note, before: dict[str, list[str]]) -> bool:
    """Whether new steps leave out code that the invariants rested on, so that its change would go unseen."""
    now = note.grounds()
    return any(
        path not in now or (bool(now[path]) and not (symbols and set(symbols) <= set(now[path])))
        for path, symbols in before.items()
    )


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
    note.outdated = [name for name in note.outdated if name != field] + ([field] if outdated else [])


def _put_anchors(note: Note, record: Record) -> None:
    anchors = {anchor["path"]: anchor for anchor in note.anchors}
    for given in entries(record.get("anchors"), "path"):
        anchor = anchors.setdefault(given["path"], _with_symbols(given, "path"))
        if isinstance(given.get("symbols"), list):
            anchor["symbols"] = _joined(anchor.get("symbols", []), strings(given["symbols"]))
        copy_strings(given, anchor, "hash", "head")
        if isinstance(given.get("declares"), str):
            note.declared = given["declares"].split()
    note.anchors = list(anchors.values())


def _put_facets(note: Note, record: Record) -> None:
    facets = {facet["symbol"]: facet for facet in note.facets}
    for given in entries(record.get("facets"), "symbol", "detail"):
        facet = copy_strings(given, facets.setdefault(given["symbol"], {}), "symbol", "detail")
        if strings(given.get("flows")):
            facet["flows"] = _joined(facet.get("flows", []), strings(given["flows"]))
        copy_strings(record, facet, "head")
    note.facets = list(facets.values())


def _put_older_entries(note: Note, record: Record) -> None:
    behaviors = {behavior["concept_id"]: behavior for behavior in note.behaviors}
    for given in entries(record.get("behaviors"), "concept_id", "detail"):
        behaviors[given["concept_id"]] = _with_symbols(given, "concept_id", "detail")
    features = {feature["concept_id"]: feature for feature in note.features}
    for given in entries(record.get("features"), "concept_id"):
        copy_strings(given, features.setdefault(given["concept_id"], {"role": ""}), "concept_id", "role")
    note.behaviors, note.features = list(behaviors.values()), list(features.values())


def _has_moved(note: Note, path: object) -> bool:
    return any(stamp["was"] == path for arrivals in note.arrivals.values() for stamp in arrivals)


def _retract(note: Note, record: Record, kind: str, key: object) -> None:
    overwrites, worded = _overwrites(record), [wording.key for wording in note.wordings()]
    # Whoever saw the rename recorded means this log alone. Without ``overwrites``, leftovers are the sign.
    has_leftovers = note.carried is not None and not set(worded) <= set(note.carried)
    saw_rename = has_leftovers if overwrites is None else SUPERSEDED in overwrites
    if kind == "note":
        note.status, note.carried, note.rivals = RETRACTED, None, {}
    elif kind == "alias":
        note.all_aliases = [alias for alias in note.all_aliases if alias != key]
        note.incident_aliases = [alias for alias in note.incident_aliases if alias != key]
    elif kind == "invariant":
        note.invariants = [invariant for invariant in note.invariants if invariant != key]
    else:
        if (
            kind == "anchor"
            and key not in {step["path"] for step in note.steps}
            and not _has_moved(note, key)
        ):
            stamps.forget_invariants(note)
        field, name = _RETRACTABLE_ENTRIES[kind]
        setattr(note, field, [entry for entry in getattr(note, field) if entry[name] != key])
        for slot in slots_of(note, record):
            note.rivals.pop(slot, None)
    if kind != "anchor" and not saw_rename:
        left = set() if kind == "note" else {wording.key for wording in note.wordings()}
        note.withdrawn = _joined(note.withdrawn, [key for key in worded if key not in left])
