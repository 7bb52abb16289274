"""A note's log: one JSON record per line, only ever appended to. docs/notebook-format.md specifies it.

A log may hold torn lines, conflict markers and records of a later format. Each costs that line and a
warning, never the rest. Line order carries no meaning, which is what lets git merge logs by union.
"""

from __future__ import annotations

import os
import time

from coldstart.notebook.store import layout, limits
from coldstart.repo.read import GONE, Unreadable, read_bytes
from coldstart.system import fastjson, files, portable
from coldstart.system.errors import Refusal
from coldstart.text.decode import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Record = dict[str, Any]  # as parsed: any key may be missing, or hold any type
    Fault = tuple[str, str]  # its kind, and what is wrong

VERSION = 1
TYPES = ("file", "flow", "lesson")
OPS = ("put", "retract", "supersede")
# A torn line was never reported as written, so nothing is lost with it.
MALFORMED, TOO_NEW, TORN = "malformed", "too-new", "torn"

_CONFLICT_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")
_MOST_FAULTS = 20  # per log


class _Unsound(Exception):
    def __init__(self, reason: str, kind: str = MALFORMED) -> None:
        super().__init__(reason)
        self.kind = kind


def list_ids(folder: str) -> list[str]:
    """The names of all logs, valid as ids or not, in no order."""
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    return [name[: -len(layout.LOG_SUFFIX)] for name in names if name.endswith(layout.LOG_SUFFIX)]


def read(root: str, note_id: str) -> tuple[list[Record], list[Fault]]:
    """The sound records in the order in which they apply, and what is wrong with the rest."""
    if not layout.is_valid_id(note_id):
        return [], [(MALFORMED, "the log's name is not a valid id (a-z, 0-9 and -)")]
    try:
        return parse(note_id, read_bytes(root, layout.log_path(note_id), limits.LOG_BYTES))
    except Unreadable as reason:
        return [], [] if reason.kind == GONE else [(MALFORMED, f"the log is {reason}")]


def parse(note_id: str, content: bytes) -> tuple[list[Record], list[Fault]]:
    """A line that two branches both have, as after ``kb restore`` on each, counts once."""
    by_line, faults = {}, []
    for number, line in enumerate(lines_of(content), 1):
        try:
            if line:
                by_line[line] = _parse_line(note_id, line)
        except _Unsound as fault:
            faults.append((fault.kind, f"line {number} {fault}"))
    if len(faults) > _MOST_FAULTS:
        kind = TORN if all(kind == TORN for kind, _ in faults) else MALFORMED
        faults[_MOST_FAULTS:] = [(kind, f"{len(faults) - _MOST_FAULTS} more lines are damaged")]
    records = list(by_line.values())
    if len({record["ts"] for record in records}) < len(records):
        records.sort(key=lambda record: _code_units(_canonical(record)))
    records.sort(key=lambda record: _code_units(record["ts"]))
    return records, faults


def lines_of(content: bytes) -> list[str]:
    """A tool may have appended UTF-8 to what an editor saved as UTF-16, and a crash may leave a run of NUL."""
    before, opening, rest = content.partition(b'{"')
    parts = (before, opening + rest)
    text = "".join(decode(part) or decode(part.replace(b"\0", b"\1")) or "" for part in parts)
    return [line.strip().strip("\ufeff\0\x01").strip() for line in text.split("\n")]


def sound_lines(folder: str, note_id: str) -> list[str]:
    """The lines that are records, of a log in any folder."""
    try:
        content = read_bytes(folder, note_id + layout.LOG_SUFFIX, limits.LOG_BYTES)
    except Unreadable:
        return []
    lines = lines_of(content) if layout.is_valid_id(note_id) else []
    return [line for line in dict.fromkeys(lines) if _is_sound(note_id, line)]


def joined(lines: list[str]) -> bytes:
    return "".join(line + "\n" for line in lines).encode()


def append(root: str, note_id: str, note_type: str, payloads: list[Record], head: str) -> None:
    """Add records after all that the log has. On return they are on disk. Hold the write lock."""
    folder = layout.make_folder(root, layout.LOGS)
    content = _content_to_extend(folder, note_id)
    earlier, _ = parse(note_id, content)
    latest = earlier[-1]["ts"] if earlier else ""
    lines = []
    for payload in payloads:
        latest = _time_after(latest)
        envelope = {"v": VERSION, "ts": latest, "id": note_id, "type": note_type, "op": "put"}
        lines.append(encode({**envelope, **payload, **({"head": head} if head else {})}) + b"\n")
    if len(content) + sum(map(len, lines)) > limits.LOG_BYTES:
        raise Refusal(f"the log of {note_id} is full ({limits.LOG_BYTES >> 20} MB). Start a new note.")
    _extend(folder, note_id, content, b"".join(lines))


def add_missing(folder: str, note_id: str, lines: list[str]) -> None:
    """Add those of another log's lines that this one lacks. Hold the folder's lock."""
    content = _content_to_extend(folder, note_id) if lines else b""
    present = set(lines_of(content))
    missing = [line for line in lines if line not in present]
    if missing:
        _extend(folder, note_id, content, joined(missing))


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


def _content_to_extend(folder: str, note_id: str) -> bytes:
    """What the log holds. One that an editor saved in another encoding is first saved again in UTF-8."""
    path = os.path.join(folder, note_id + layout.LOG_SUFFIX)
    try:
        content = read_bytes("", path, limits.LOG_BYTES)
    except Unreadable as reason:
        if reason.kind == GONE:
            return b""
        raise Refusal(f"{path} is {reason}. Mend or remove it, then write again.") from None
    if decode(content[:2] + b"{}", "utf-8") == decode(content[:2] + b"{}"):
        return content
    content = joined(list(filter(None, lines_of(content))))
    files.write_atomically(path, content, files.SHARED, durable=True)
    return content


def _extend(folder: str, note_id: str, content: bytes, lines: bytes) -> None:
    flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | portable.BINARY
    path = os.path.join(folder, note_id + layout.LOG_SUFFIX)
    descriptor = os.open(path, flags, files.SHARED)
    try:
        unwritten = b"\n" + lines if content and not content.endswith(b"\n") else lines
        while unwritten:
            unwritten = unwritten[os.write(descriptor, unwritten) :]
        os.fsync(descriptor)
    except OSError as error:  # as on a full disk: leave no torn line
        os.ftruncate(descriptor, len(content))
        error.filename = path
        raise
    finally:
        os.close(descriptor)
    if not content:
        portable.sync_folder(folder)
    try:
        os.utime(folder)  # readers of a large notebook watch the folder, not each log
    except OSError:
        pass


def _is_sound(note_id: str, line: str) -> bool:
    try:
        _parse_line(note_id, line)
    except _Unsound as fault:
        return fault.kind == TOO_NEW
    return True


def _parse_line(note_id: str, line: str) -> Record:
    if line.startswith(_CONFLICT_MARKERS):
        raise _Unsound("is a merge conflict marker")
    try:
        record = fastjson.loads(line)
    except ValueError:
        if _is_cut_short(line):
            raise _Unsound("is torn: a write was cut short, as by a full disk", TORN) from None
        raise _Unsound("is not JSON") from None
    if not isinstance(record, dict) or not is_plain(record):
        raise _Unsound("is not a record")
    if type(record.get("v")) not in (int, float):
        raise _Unsound("has no format version")
    if record["v"] > VERSION:
        raise _Unsound(f"was written in a later format (v{record['v']})", TOO_NEW)
    if not isinstance(record.get("ts"), str):
        raise _Unsound("has no time")
    if isinstance(record.get("id"), str) and record["id"] != note_id:
        raise _Unsound("belongs to another note")
    if record.get("type") not in TYPES or record.get("op") not in OPS:
        raise _Unsound("has an unknown type or op")
    return record


def _is_cut_short(line: str) -> bool:
    outside_strings = "".join(line.replace("\\\\", "").replace('\\"', "").split('"')[::2])
    return line.startswith("{") and outside_strings.count("{") > outside_strings.count("}")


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
