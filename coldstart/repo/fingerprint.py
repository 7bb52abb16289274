"""Telling that a file changed without reading it.

A fingerprint is a hash of size, mtime, ctime and inode. File times advance in ticks, so a file
that changed within the current tick can change again and keep its fingerprint. ``take`` is
therefore the only way to get one for storing, and gives such a file UNTRUSTED, which equals nothing
that ``current`` returns. Take it before reading the file, never after.
"""

from __future__ import annotations

import os
import time
from zlib import adler32, crc32

from coldstart.system import portable

ABSENT, UNTRUSTED = 0, 1
_FINE_TICK_NS = 20_000_000  # Linux and Windows advance file times at least this often
_COARSE_TICK_NS = 2_000_000_000  # FAT; the file systems with whole seconds show it in their times
_CHUNK = 512  # stat results held at a time


def current(root: str, paths: list[str]) -> list[int]:
    """For comparing with stored fingerprints. Paths are absolute or relative to the root."""
    found: list[int] = []
    for start in range(0, len(paths), _CHUNK):
        found += [
            ABSENT if s is None else hash((s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino))
            for s in portable.stat_all(root, paths[start : start + _CHUNK])
        ]
    return found


def take(root: str, paths: list[str]) -> list[int]:
    """For storing."""
    found: list[int] = []
    for start in range(0, len(paths), _CHUNK):
        now = time.time_ns()
        for s in portable.stat_all(root, paths[start : start + _CHUNK]):
            if s is None:
                found.append(ABSENT)
                continue
            changed = portable.changed_at(s)
            tick = _FINE_TICK_NS if changed % 10_000_000 else _COARSE_TICK_NS
            racy = now - tick < changed < time.time_ns() + tick
            found.append(UNTRUSTED if racy else hash((s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino)))
    return found


def digest(content: bytes) -> int:
    """Tells whether a file that was touched really changed. Not proof against forgery."""
    return crc32(content) << 32 | adler32(content)


def entries_of(folder: str) -> dict[str, bool]:
    """Name -> whether it is a real folder. Empty for what cannot be listed."""
    try:
        with os.scandir(folder) as found:
            return {e.name: e.is_dir(follow_symlinks=False) and not portable.is_link(e) for e in found}
    except OSError:
        return {}


def digest_of_entries(entries: dict[str, bool]) -> int:
    """The same for a folder, which is touched whenever an editor saves by renaming a temporary file."""
    return digest(os.fsencode("\0".join([name + "/" * entries[name] for name in sorted(entries)])))


def has_entries(root: str, folder: str, stored_digest: int) -> bool:
    full = os.path.join(root, folder)
    return (
        os.path.isdir(full)
        and not os.path.islink(full)
        and digest_of_entries(entries_of(full)) == stored_digest
    )
