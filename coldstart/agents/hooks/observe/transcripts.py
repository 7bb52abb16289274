"""Reading what is new in a client's transcript, a file of JSON lines. Its host says what the rows mean.

Rows repeat prompt text and tool output, so raw text only ever rules a row out, never in.
"""

from __future__ import annotations

import os

from coldstart.agents.activity.event import Action, Event, json_in, text_at
from coldstart.agents.hosts import registry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_TRANSCRIPT_BYTES = 32 << 20  # read in one go; of more, the end counts


def size_of(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def actions_since(event: Event, path: str, offset: int) -> tuple[list[Action], int]:
    """What the calls after the offset did, and the offset to go on from."""
    host = registry.load(event.host)
    content, end = _read_since(path, offset)
    return host.actions_in(_rows(content, host.call_marks), event.folder), end


def was_compacted_since(event: Event, offset: int) -> bool:
    """Whether the client has since dropped earlier turns from the model's context."""
    if size_of(event.transcript) < offset:
        return True
    types = registry.load(event.host).compaction_types
    rows = _rows(_read_since(event.transcript, offset)[0], types)
    return any(text_at(row, "subtype", "type") in types for row in rows)


def of_subagents(event: Event) -> dict[str, str]:
    return registry.load(event.host).subagent_transcripts(event.transcript) if event.transcript else {}


def _read_since(path: str, offset: int) -> tuple[bytes, int]:
    size = size_of(path)
    if not size:
        return b"", 0
    start = max(offset if offset <= size else 0, size - MAX_TRANSCRIPT_BYTES)
    try:
        with open(path, "rb") as file:
            file.seek(start)
            content = file.read(size - start)
    except OSError:
        return b"", offset
    whole = len(content) if content.endswith(b"}") else content.rfind(b"\n") + 1  # a row may be half written
    return content[:whole], start + whole


def _rows(content: bytes, words: tuple[str, ...]) -> Iterator[object]:
    """Those that hold one of these JSON strings."""
    marks = [f'"{word}"'.encode() for word in words]
    return (json_in(line) for line in content.split(b"\n") if any(mark in line for mark in marks))
