"""Reading one file of the repository. It may be a pipe, a link, huge, unreadable or gone."""

from __future__ import annotations

import os
import stat

from coldstart.system import portable
from coldstart.text.decode import decode
from coldstart.text.secrets import withhold

MAX_FILE_BYTES = 1_048_576
_OPENING_BYTES = 8192  # more than `decode` looks at to tell text from binary


class Unreadable(Exception):
    """The message is the reason, as ``status`` gives it."""


def read_bytes(root: str, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a regular file. A path from a user or a note goes through ``relative_path`` first."""
    full = os.path.join(root, path)
    try:
        descriptor = os.open(full, portable.READ_UNTRUSTED)
    except (OSError, ValueError):
        reason = "a link" if os.path.islink(full) else "unreadable" if os.path.exists(full) else "gone"
        raise Unreadable(reason) from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("not a regular file")
        if status.st_size > limit:
            raise Unreadable(f"over {limit >> 20} MB")
        return os.read(descriptor, status.st_size + 1)
    except OSError:
        raise Unreadable("unreadable") from None
    finally:
        os.close(descriptor)


def is_binary(root: str, path: str) -> bool:
    """Whether a file of any size is known not to be text, going by its first bytes."""
    try:
        descriptor = os.open(os.path.join(root, path), portable.READ_UNTRUSTED)
        try:
            return decode(os.read(descriptor, _OPENING_BYTES)) is None
        finally:
            os.close(descriptor)
    except (OSError, ValueError):
        return False


def to_text(path: str, content: bytes) -> str | None:
    """A file's content as we may store and show it: decoded, secrets withheld. None if binary."""
    text = decode(content)
    return None if text is None else withhold(path, text)


def read_text(root: str, path: str, limit: int = MAX_FILE_BYTES) -> str | None:
    """The same for a file on disk; None too when it cannot be read."""
    try:
        return to_text(path, read_bytes(root, path, limit))
    except Unreadable:
        return None
