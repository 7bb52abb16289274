"""Whole-file reads, atomic writes and locks.

A writer may be killed at any point and the disk may be full: a reader then sees the old content
or the new, never a part.
"""

from __future__ import annotations

import os
import time

from coldstart.system import fastjson, portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

PRIVATE, SHARED = 0o600, 0o666  # modes for state, and for files in the user's repository
_LOCK_POLL_SECONDS = (0.002, 0.05)  # first and longest wait between attempts


def unique_name() -> str:
    return os.urandom(6).hex()


def read_json(path: str) -> Any:
    """The value in a state file, or None if it is missing or unreadable."""
    try:
        with open(path, "rb") as file:
            return fastjson.loads(file.read())
    except (OSError, ValueError):
        return None


def write_json(path: str, value: object) -> None:
    write_atomically(path, fastjson.dumps(value).encode() + b"\n")


def write_atomically(
    path: str, content: bytes, mode: int = PRIVATE, durable: bool = False, staging: str = ""
) -> None:
    """Replace the file. ``durable`` waits for the disk, for content that cannot be rebuilt.

    The content is first written beside it, or in the folder ``staging``.
    """
    temporary = f"{os.path.join(staging, 'coldstart') if staging else path}.{unique_name()}.tmp"
    try:
        with open(
            os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL | portable.BINARY, mode), "wb"
        ) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        portable.replace(temporary, path)
    except BaseException as error:
        remove(temporary)
        if isinstance(error, OSError):
            error.filename = path
        raise
    if durable:
        portable.sync_folder(os.path.dirname(path) or ".")


def remove(path: str) -> None:
    """Delete a file if it is there and can be deleted."""
    try:
        os.unlink(path)
    except OSError:
        pass


def append_capped(path: str, line: str, limit: int) -> None:
    """Add a line to a diagnostic log, dropping its older half at the limit. Never fails."""
    try:
        with open(
            os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND | portable.BINARY, PRIVATE), "r+b"
        ) as file:
            file.write(line.encode(errors="backslashreplace") + b"\n")
            if file.seek(0, os.SEEK_END) <= limit:
                return
            file.seek(-(limit // 2), os.SEEK_END)
            kept = file.read().partition(b"\n")[2]
        write_atomically(path, kept)
    except OSError:
        pass


class Lock:
    """An exclusive lock on a file. It is the operating system's, so it dies with its holder."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.descriptor = -1

    def try_acquire(self) -> bool:
        self.descriptor = os.open(self.path, os.O_RDWR | os.O_CREAT | portable.BINARY, PRIVATE)
        if portable.try_lock(self.descriptor) and self.is_intact():
            return True
        self.release()
        return False

    def acquire(self, waiting: Callable[[], None] | None = None) -> None:
        """Wait for the lock, calling ``waiting`` between attempts."""
        pause, longest = _LOCK_POLL_SECONDS
        while not self.try_acquire():
            if waiting:
                waiting()
            time.sleep(pause)
            pause = min(pause * 1.5, longest)

    def is_intact(self) -> bool:
        """Whether the path still names the file that we hold: a lock on a deleted file excludes nobody."""
        try:
            return os.path.samestat(os.fstat(self.descriptor), os.stat(self.path))
        except OSError:
            return False

    def release(self) -> None:
        if self.descriptor >= 0:
            os.close(self.descriptor)
            self.descriptor = -1

    def __enter__(self) -> Lock:
        self.acquire()
        return self

    def __exit__(self, *_: object) -> None:
        self.release()


def is_locked(path: str) -> bool:
    """Whether some process holds the Lock at this path."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return False
    try:
        return not portable.try_lock(descriptor)
    finally:
        os.close(descriptor)
