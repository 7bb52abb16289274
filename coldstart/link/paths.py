"""Arithmetic on paths that are relative to the root and use ``/``. The root folder is ""."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_MOST_SYMLINKS = 8  # on one path; more is a circle


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def join(folder: str, relative: str) -> str:
    """The normalised path. One that leaves the root starts with ``..``, and so names no file."""
    parts = folder.split("/") if folder else []
    for part in relative.split("/"):
        if part == ".." and parts and parts[-1] != "..":
            parts.pop()
        elif part and part != ".":
            parts.append(part)
    return "/".join(parts)


def through_symlinks(path: str, symlinks: dict[str, str]) -> str:
    for _ in range(_MOST_SYMLINKS):
        link = next((above for above in reversed(ancestors(path)) if above in symlinks), None)
        if link is None:
            break
        path = join(folder_of(link), symlinks[link] + path[len(link) :])
    return path


def ancestors(folder: str) -> list[str]:
    """The folder itself, then each one above it, down to the root."""
    folders = [folder]
    while folder:
        folder = folder_of(folder)
        folders.append(folder)
    return folders


def closest(path: str, candidates: Iterable[str]) -> str | None:
    """The candidate that shares most leading folders with the path; then the shallowest, then the first."""
    folders = path.split("/")[:-1]

    def distance(candidate: str) -> tuple[int, int]:
        others = candidate.split("/")[:-1]
        shared = 0
        for ours, theirs in zip(folders, others):
            if ours != theirs:
                break
            shared += 1
        return -shared, len(others)

    return min(candidates, key=distance, default=None)
