"""The keys in ``Links.asked``.

A question is a place (a file, or a space in which files are filed) and a topic. The two are recorded
apart, so a file's keys number its places plus its topics, not their product. Places are hashed to keep
them short: a collision only relinks a file that did not need it.
"""

from __future__ import annotations

from zlib import crc32

SYMLINKS = "/symlinks"  # they are few and seldom change, so all of them are one question


def file_key(path: str) -> str:
    """Files that differ only in their extension share a key, since resolvers try many in turn."""
    dot = path.rfind(".")
    return space_key(path[:dot] if dot > path.rfind("/") + 1 else path)


def space_key(space: str) -> str:
    return f"/{crc32(space.encode('utf-8', 'surrogatepass')) >> 4:x}"


def presence_key(space: str) -> str:
    """For asking whether any file is filed under a name, and not which."""
    return space_key("?" + space)


def filing_key(space: str, name: str) -> str:
    return f"{space} {name}"
