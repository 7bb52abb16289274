"""The part of the fold that decides which statements a record's hashes vouch for."""

from __future__ import annotations

from coldstart.notebook.store.fields import entries, string_table, strings
from coldstart.notebook.store.note import ANCHOR, BEHAVIOR, FACET, INVARIANT, SUMMARY, Statement
from coldstart.notebook.store.rivals import key_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.log import Record
    from coldstart.notebook.store.note import Entry, Note, Stamp

_ANCHOR_KEY = Statement(ANCHOR, "", [], "").key


def put(note: Note, record: Record) -> None:
    """A hash vouches for the statements that it lists, or else for those that its record implies."""
    implied: dict[str, list[str]] | None = None
    for anchor in entries(record.get("anchors"), "path", "hash"):
        if isinstance(anchor.get("claims"), list):
            keys = strings(anchor["claims"])
        else:
            implied = _implied_keys(note, record) if implied is None else implied
            keys = implied.get(anchor["path"], [])
        if "for" in anchor and anchor["for"] != key_of(note.text):  # another branch has reworded the note
            keys = [key for key in keys if key != _ANCHOR_KEY]
        stamp = _stamp_in(anchor, record["ts"])
        if "was" in stamp:
            arrival: Stamp = {"was": stamp["was"], "hash": stamp["hash"], "lf": stamp.get("lf", "")}
            if arrival not in note.arrivals.setdefault(anchor["path"], []):
                note.arrivals[anchor["path"]].append(arrival)
        stamps = note.stamps.setdefault(anchor["path"], {})
        for key in keys:
            stamps.pop(key, None)  # the latest comes last
            stamps[key] = stamp
    if "overwrites" not in record:
        _lend_to_invariants(note, strings(record.get("invariants")))


def forget_anchors(note: Note) -> None:
    """An anchor's key does not name the note's text, so its stamps end when that is reworded."""
    for stamps in note.stamps.values():
        stamps.pop(_ANCHOR_KEY, None)


def forget_invariants(note: Note) -> None:
    keys = {Statement(INVARIANT, "", [], text).key for text in note.invariants}
    note.stamps = {
        path: {k: s for k, s in stamps.items() if k not in keys} for path, stamps in note.stamps.items()
    }


def keep_current(note: Note) -> None:
    """Drop the stamps of former wordings, and from each of the others what is about other symbols."""
    kept: dict[str, dict[str, Stamp]] = {}
    for statement in note.statements():
        stamp = note.stamp_of(statement)
        if stamp is not None:
            stamp, bases, spans = stamp.copy(), stamp.get("basis"), stamp.get("spans")
            if bases:
                stamp["basis"] = {name: bases[name] for name in statement.symbols if name in bases}
            if spans:
                stamp["spans"] = {name: spans[name] for name in statement.symbols if name in spans}
            kept.setdefault(statement.path, {})[statement.key] = stamp
    note.stamps = kept


def _stamp_in(anchor: Entry, time: str) -> Stamp:
    stamp: Stamp = {"ts": time}
    for key in ("hash", "head", "lf", "by", "was", "code"):
        if isinstance(anchor.get(key), str):
            stamp[key] = anchor[key]
    if "spans" in anchor:
        stamp["spans"] = string_table(anchor["spans"])
    if isinstance(anchor.get("basis"), dict):
        stamp["basis"] = {
            symbol: {
                "own": b["own"],
                "uses": string_table(b.get("uses")),
                "files": string_table(b.get("files")),
            }
            for symbol, b in anchor["basis"].items()
            if entries([b], "own")
        }
    return stamp


def _lend_to_invariants(note: Note, worded: list[str]) -> None:
    """Other writers stamp no invariant. One of theirs is taken as checked when its files last were."""
    for stamps in note.stamps.values() if worded else ():
        for latest in list(stamps.values())[-1:]:
            for text in worded:
                stamps[Statement(INVARIANT, "", [], text).key] = latest


def _implied_keys(note: Note, record: Record) -> dict[str, list[str]]:
    """Path -> keys. Of a file note's statements, a record that words some vouches for those alone."""
    facets = {facet["symbol"] for facet in entries(record.get("facets"), "symbol", "detail")}
    behaviors = {behavior["detail"] for behavior in entries(record.get("behaviors"), "detail")}
    has_text = isinstance(record.get("summary"), str) or isinstance(record.get("body"), str)
    words_some = bool(facets or behaviors or has_text)

    def is_vouched_for(statement: Statement) -> bool:
        if statement.kind == INVARIANT:
            return not words_some and "steps" not in record
        if not words_some:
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
