"""Reading the clients' transcripts. Their rows differ enough to be told apart by shape.

Rows repeat prompt text and tool output, so raw text only ever rules a row out, never in.
"""

from __future__ import annotations

import os

from coldstart.agents.activity import tool_calls
from coldstart.agents.activity.event import EDIT, Action, list_at, text_at, value_at
from coldstart.system import fastjson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_TRANSCRIPT_BYTES = 32 << 20  # read in one go; of more, the end counts
_CALL_MARKS = (b'"tool_use"', b'"is_error"', b'"item_completed"', b'"exec_command"', b'"patch_apply_end"')
_COMPACTION_MARKS = (b'"compact_boundary"', b'"microcompact_boundary"', b'"compacted"')


def size_of(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def actions_since(path: str, offset: int, folder: str) -> tuple[list[Action], int]:
    """What the calls after the offset did, without those known to have failed, and the offset to go on from."""
    content, end = _read_since(path, offset)
    calls: dict[object, list[Action]] = {}
    for row in _rows(content, _CALL_MARKS):
        for block in list_at(row, "message", "content"):
            if text_at(block, "type") == "tool_use":
                given, where = value_at(block, "input"), text_at(row, "cwd") or folder
                done = tool_calls.actions_of(text_at(block, "name"), given, where)
                calls[text_at(block, "id") or object()] = done  # Cursor's have no ids, and no results
            elif value_at(block, "is_error"):
                calls.pop(text_at(block, "tool_use_id"), None)
        calls[object()] = _codex_actions(value_at(row, "payload"), folder)
    return [action for done in calls.values() for action in done], end


def was_compacted_since(path: str, offset: int) -> bool:
    """Whether the client has since dropped earlier turns from the model's context."""
    if size_of(path) < offset:
        return True
    rows = _rows(_read_since(path, offset)[0], _COMPACTION_MARKS)
    return any("compact" in text_at(row, "subtype", "type") for row in rows)


def of_subagents(path: str) -> dict[str, str]:
    """The transcripts that Claude Code and Cursor keep near the main one, by agent id."""
    found = {}
    for base in (path.removesuffix(".jsonl"), os.path.dirname(path)) if path else ():
        for folder, _, names in os.walk(os.path.join(base, "subagents")):
            for name in names:
                if name.endswith(".jsonl") and not name.startswith("agent-acompact"):
                    found[name.removesuffix(".jsonl").removeprefix("agent-")] = os.path.join(folder, name)
    return found


def _codex_actions(payload: object, folder: str) -> list[Action]:
    if text_at(payload, "type") == "function_call":
        return tool_calls.actions_of(text_at(payload, "name"), _parse(text_at(payload, "arguments")), folder)
    item = value_at(payload, "item") or payload
    if text_at(item, "status") != "completed" and not value_at(item, "success"):
        return []
    changes, command = value_at(item, "changes"), list_at(item, "command")
    if isinstance(changes, dict):
        paths = [text_at(change, "move_path") or path for path, change in changes.items()]
        return [Action(EDIT, os.path.join(folder, path)) for path in paths]
    if command:
        where = _path_of(text_at(item, "cwd")) or folder
        return tool_calls.actions_of("Bash", {"command": command[-1]}, where)
    if text_at(item, "server") == "coldstart":
        return tool_calls.actions_of("MCP:" + text_at(item, "tool"), value_at(item, "arguments"), folder)
    return []


def _path_of(address: str) -> str:
    path = address.removeprefix("file://")
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return path[1:] if path[2:3] == ":" else path  # /C:/work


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


def _rows(content: bytes, marks: tuple[bytes, ...]) -> Iterator[object]:
    return (_parse(line) for line in content.split(b"\n") if any(mark in line for mark in marks))


def _parse(source: str | bytes) -> object:
    try:
        return fastjson.loads(source)
    except ValueError:
        return None
