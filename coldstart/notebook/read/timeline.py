"""A note's history, in words."""

from __future__ import annotations

from coldstart.notebook.store import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.log import Record

_WORDED_FIELDS = {
    "title": "title", "summary": "summary", "body": "body", "steps": "steps", "invariants": "invariants",
    "identityAliases": "aliases", "aliases": "aliases", "scope": "scope", "behaviors": "behaviors",
}  # fmt: skip


def history_of(root: str, note_id: str) -> list[dict[str, str]]:
    """For each record, oldest first: ``ts``, ``op``, ``head``, ``what`` it did, and the ``text`` that it set."""
    return [
        {
            "ts": record["ts"],
            "op": record["op"],
            "head": _text(record, "head"),
            "what": _what(record),
            "text": _text(record, "summary") or _text(record, "body"),
        }
        for record in log.read(root, note_id)[0]
    ]


def _text(entry: object, key: str) -> str:
    value = entry.get(key) if isinstance(entry, dict) else None
    return value if isinstance(value, str) else ""


def _texts(entries: object, key: str) -> list[str]:
    return [_text(entry, key) for entry in entries if _text(entry, key)] if isinstance(entries, list) else []


def _what(record: Record) -> str:
    if record["op"] == "supersede":
        return "superseded by " + _text(record, "by")
    if record["op"] == "retract":
        return f"retracted {_text(record.get('target'), 'kind')} {_text(record.get('target'), 'key')}".strip()
    written = list(dict.fromkeys(name for field, name in _WORDED_FIELDS.items() if record.get(field)))
    written += ["facet " + symbol for symbol in _texts(record.get("facets"), "symbol")]
    if written:
        return "wrote " + ", ".join(written)
    if _texts(record.get("anchors"), "hash"):
        return "verified " + ", ".join(dict.fromkeys(_texts(record["anchors"], "path")))
    return "reviewed the aliases" if record.get("aliasesVerified") is True else "updated"
