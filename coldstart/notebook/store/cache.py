"""The notebook's corner of the state folder. All of it can be rebuilt, so failing to save is no error."""

from __future__ import annotations

import os
from zlib import crc32

from coldstart import __version__
from coldstart.system import fastjson, files, state
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# What was cached under another value is dropped. Raise the number when a cached shape changes.
FORMAT = f"{__version__}/5"


def newest(root: str, name: str) -> str:
    """The path of a cache file, or "". With a read-only home there may be two."""
    found = []
    for folder in state.readable(_folder_name(root), root):
        path = os.path.join(folder, name)
        try:
            found.append((os.stat(path).st_mtime_ns, path))
        except OSError:
            pass
    return max(found)[1] if found else ""


def writable_folder(root: str) -> str:
    return state.writable(_folder_name(root), root)


def recall(root: str, name: str) -> dict[str, Any]:
    """What ``remember`` saved, or nothing if that is missing, damaged or of another version."""
    try:
        with open(newest(root, name), "rb") as file:
            seal, _, content = file.read().partition(b"\n")
        saved: dict[str, Any] = fastjson.loads(content) if seal == _seal(content) else {}
    except (OSError, ValueError):
        return {}
    return saved


def remember(root: str, name: str, value: dict[str, Any]) -> None:
    content = fastjson.dumps(value).encode() + b"\n"
    try:
        files.write_atomically(os.path.join(writable_folder(root), name), _seal(content) + b"\n" + content)
    except (OSError, Refusal):
        pass


def _seal(content: bytes) -> bytes:
    return fastjson.dumps([FORMAT, crc32(content)]).encode()


def _folder_name(root: str) -> str:
    return os.path.join(state.tree_name(root), "notebook")
