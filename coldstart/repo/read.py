"""Reading one file of the repository. It may be a pipe, a link, huge, unreadable or gone."""

from __future__ import annotations

import os
import stat

from coldstart.system import portable
from coldstart.text.decode import decode
from coldstart.text.secrets.files import withhold

MAX_FILE_BYTES = 1_048_576
# Of a file that is too large to index, but is searched when a name is asked for.
MAX_SCANNED_BYTES = 256 << 20
_OPENING_BYTES = 16_384  # more than `decode` looks at to tell text from binary

GONE, LINK, IRREGULAR, DENIED, BINARY, LARGE = (
    "gone",
    "a link",
    "not a regular file",
    "unreadable",
    "binary",
    "large",
)


class Unreadable(Exception):
    """``kind`` is one of the constants above. The message is the reason, as ``status`` gives it."""

    def __init__(self, kind: str, reason: str = "") -> None:
        super().__init__(reason or kind)
        self.kind = kind


def read_bytes(root: str, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """The content of a regular file. A path from a user or a note goes through ``relative_path`` first."""
    full = os.path.join(root, path)
    try:
        descriptor = os.open(full, portable.READ_UNTRUSTED)
    except (OSError, ValueError):
        # Windows opens no folder.
        cause = IRREGULAR if os.path.isdir(full) else DENIED if os.path.exists(full) else GONE
        raise Unreadable(LINK if os.path.islink(full) else cause) from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(IRREGULAR)
        if status.st_size > limit:
            raise Unreadable(LARGE, f"over {limit >> 20} MB")
        return os.read(descriptor, status.st_size + 1)
    except OSError:
        raise Unreadable(DENIED) from None
    finally:
        os.close(descriptor)


def link_target(root: str, path: str) -> str:
    """Where a symbolic link points, from its folder; "" if it is absolute or gone."""
    try:
        target = os.readlink(os.path.join(root, path))
    except OSError:
        return ""
    return "" if os.path.isabs(target) else portable.slashed(target)


def is_binary(root: str, path: str, encoding: str = "") -> bool:
    """Whether a file of any size is known not to be text, going by its first bytes."""
    try:
        descriptor = os.open(os.path.join(root, path), portable.READ_UNTRUSTED)
        try:
            return decode(os.read(descriptor, _OPENING_BYTES), encoding) is None
        finally:
            os.close(descriptor)
    except (OSError, ValueError):
        return False


def to_text(path: str, content: bytes, encoding: str = "") -> str | None:
    """A file's content as we may store and show it: decoded, secrets withheld. None if binary.

    ``encoding`` is what ``encodings.declared`` gives for a working file. What git stores needs none.
    """
    text = decode(content, encoding)
    return None if text is None else withhold(path, text)


def read_text(root: str, path: str, limit: int = MAX_FILE_BYTES, encoding: str = "") -> str | None:
    """The same for a file on disk; None too when it cannot be read."""
    try:
        return to_text(path, read_bytes(root, path, limit), encoding)
    except Unreadable:
        return None
