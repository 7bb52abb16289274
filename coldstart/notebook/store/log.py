"""A note's log: one JSON record per line, only ever appended to. docs/notebook-format.md specifies it.

A log may hold torn lines, conflict markers and records of a later format. Each costs that line and a
warning, never the rest. Line order carries no meaning, which is what lets git merge logs by union.
"""

from __future__ import annotations

import os
import time

from coldstart.notebook.store import layout, limits
from coldstart.repo.read import Unreadable, read_bytes
from coldstart.system import fastjson, files, portable
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Record = dict[str, Any]

VERSION = 1
TYPES = ("file", "flow", "lesson")
OPS = ("put", "retract", "supersede")
TOO_NEW = "was written in a later format"

_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_WIDE_OPENINGS = {
    b"\xff\xfe": "utf-16-le",
    b"{\0": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
    b"\0{": "utf-16-be",
}
_MOST_WARNINGS = 20  # per log


def list_ids(root: str) -> list[str]:
    """The names of all logs, valid as ids or not, in no order."""
    try:
        names = os.listdir(os.path.join(root, layout.LOGS))
    except OSError:
        return []
    return [name[: -len(layout.LOG_SUFFIX)] for name in names if name.endswith(layout.LOG_SUFFIX)]


def read(root: str, note_id: str) -> tuple[list[Record], list[str]]:
    """The sound records in the order in which they apply, and warnings about the rest."""
    if not layout.is_valid_id(note_id):
        return [], ["the log's name is not a valid id (a-z, 0-9 and -)"]
    try:
        return parse(note_id, read_bytes(root, layout.log_path(note_id), limits.LOG_BYTES))
    except Unreadable as reason:
        return [], [] if str(reason) == "gone" else [f"the log is {reason}"]


def parse(note_id: str, content: bytes) -> tuple[list[Record], list[str]]:
    records, warnings = [], []
    for number, line in enumerate(_decode(content).split("\n"), 1):
        line = line.strip().strip("\ufeff\0").strip()
        if line:
            try:
                records.append(_parse_line(note_id, line))
            except ValueError as fault:
                warnings.append(f"line {number} {fault}")
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"{len(warnings) - _MOST_WARNINGS} more lines are damaged"]
    if len({record["ts"] for record in records}) < len(records):
        records.sort(key=lambda record: _code_units(_canonical(record)))
    records.sort(key=lambda record: _code_units(record["ts"]))
    return records, warnings


def append(root: str, note_id: str, note_type: str, payloads: list[Record], head: str) -> None:
    """Add records after all that the log has. On return they are on disk. Hold the write lock."""
    folder = layout.make_folder(root, layout.LOGS)
    content = _content_to_extend(root, note_id)
    earlier, _ = parse(note_id, content)
    latest = earlier[-1]["ts"] if earlier else ""
    lines = b"\n" if content and not content.endswith(b"\n") else b""
    for payload in payloads:
        latest = _time_after(latest)
        envelope = {"v": VERSION, "ts": latest, "id": note_id, "type": note_type, "op": "put"}
        lines += encode({**envelope, **payload, **({"head": head} if head else {})}) + b"\n"
    if len(content) + len(lines) > limits.LOG_BYTES:
        raise Refusal(f"the log of {note_id} is full ({limits.LOG_BYTES >> 20} MB). Start a new note.")
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | portable.BINARY
    with open(os.open(os.path.join(root, layout.log_path(note_id)), flags, files.SHARED), "wb") as file:
        file.write(lines)
        file.flush()
        os.fsync(file.fileno())
    if not content:
        portable.sync_folder(folder)
    try:
        os.utime(folder)  # readers of a large notebook watch the folder, not each log
    except OSError:
        pass


def encode(value: object) -> bytes:
    import json

    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def is_plain(value: object, depth: int = limits.NESTING) -> bool:
    """Whether a parsed value can be written as JSON again: finite numbers, and not nested too deeply."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return depth > 0 and all(isinstance(item, str) or is_plain(item, depth - 1) for item in value)
    return not isinstance(value, float) or value - value == 0


def _wide_encoding(content: bytes) -> str:
    return _WIDE_OPENINGS.get(content[:2], "")


def _decode(content: bytes) -> str:
    encoding = _wide_encoding(content)
    if not encoding:
        return content.decode(errors="replace")
    # Another tool may have appended UTF-8 to a log that an editor had saved as UTF-16.
    newline = "\n".encode(encoding)
    wide, found, rest = content.partition(newline + b'{"')
    return wide.decode(encoding, "replace") + ('\n{"' + rest.decode(errors="replace") if found else "")


def _content_to_extend(root: str, note_id: str) -> bytes:
    """What the log holds. One in UTF-16 is first saved again in UTF-8, line for line."""
    path = layout.log_path(note_id)
    try:
        content = read_bytes(root, path, limits.LOG_BYTES)
    except Unreadable as reason:
        if str(reason) == "gone":
            return b""
        raise Refusal(f"{path} is {reason}. Mend or remove it, then write again.") from None
    if _wide_encoding(content):
        content = _decode(content).lstrip("\ufeff").encode()
        files.write_atomically(os.path.join(root, path), content, files.SHARED, durable=True)
    return content


def _parse_line(note_id: str, line: str) -> Record:
    if line.startswith(_CONFLICT_MARKERS):
        raise ValueError("is a merge conflict marker")
    try:
        record = fastjson.loads(line)
    except ValueError:
        raise ValueError("is not JSON (a torn write?)") from None
    if not isinstance(record, dict) or not is_plain(record):
        raise ValueError("is not a record")
    if type(record.get("v")) not in (int, float):
        raise ValueError("has no format version")
    if record["v"] > VERSION:
        raise ValueError(f"{TOO_NEW} (v{record['v']})")
    if not isinstance(record.get("ts"), str):
        raise ValueError("has no time")
    if isinstance(record.get("id"), str) and record["id"] != note_id:
        raise ValueError("belongs to another note")
    if record.get("type") not in TYPES or record.get("op") not in OPS:
        raise ValueError("has an unknown type or op")
    return record


def _code_units(text: str) -> bytes:
    """Orders text as JavaScript does, so that both tools fold a log alike."""
    return text.encode("utf-16-be", "surrogatepass")


def _canonical(value: object) -> str:
    if isinstance(value, dict):
        members = (f"{_canonical(key)}:{_canonical(value[key])}" for key in sorted(value, key=_code_units))
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_canonical, value)) + "]"
    return encode(int(value) if isinstance(value, float) and value.is_integer() else value).decode()


def _time_after(latest: str) -> str:
    """Now, unless the log already has a later time: another machine's clock may run ahead."""
    from datetime import datetime, timedelta

    def spell(moment: datetime) -> str:
        return moment.isoformat(timespec="milliseconds") + "Z"

    now = spell(datetime(1970, 1, 1) + timedelta(seconds=time.time()))
    if now > latest:
        return now
    try:
        following = spell(datetime.fromisoformat(latest[:23]) + timedelta(milliseconds=1))
    except (ValueError, OverflowError):
        following = ""
    return following if following > latest else latest + "0"
