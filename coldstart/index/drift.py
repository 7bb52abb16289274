"""Comparing a generation with the working tree, by ``stat`` alone."""

from __future__ import annotations

from coldstart.index.snapshot import Snapshot
from coldstart.repo import fingerprint
from coldstart.system import portable
from coldstart.text.display import one_line, plural

_WORTH_A_FORK = 12_000  # files; past this, checking half of them on another core saves over 10 ms


class Drift:
    """What may have changed. False when nothing has."""

    __slots__ = ("files", "folders", "controls", "head", "touched")

    def __init__(self, files: list[str], folders: list[str], controls: list[str], head: bool) -> None:
        self.files = files
        self.folders = folders
        self.controls = controls
        self.head = head
        self.touched: list[str] = []  # folders with a new fingerprint but the same entries: no cause to patch

    def __bool__(self) -> bool:
        return bool(self.files or self.folders or self.controls or self.head)

    def describe(self) -> str:
        groups = (("file", self.files), ("folder", self.folders), ("git or ignore file", self.controls))
        reasons = [f"{plural(len(paths), noun)} changed ({one_line(min(paths))}{', ...' * (len(paths) > 1)})"
                   for noun, paths in groups if paths]  # fmt: skip
        return "; ".join(reasons + ["HEAD may have moved"] * self.head)


def measure(snapshot: Snapshot) -> Drift:
    catalog = snapshot.catalog

    def changed(marks: dict[str, int]) -> list[str]:
        return _differing(snapshot.root, list(marks), list(marks.values()))

    files = _differing(snapshot.root, catalog.paths, catalog.prints)
    drift = Drift(files, [], changed(catalog.controls), bool(changed(catalog.heads)))
    for folder in changed(catalog.folders):
        is_same = fingerprint.has_entries(snapshot.root, folder, catalog.contents[folder])
        (drift.touched if is_same else drift.folders).append(folder)
    return drift


def _differing(root: str, paths: list[str], stored: list[int]) -> list[str]:
    if len(paths) < _WORTH_A_FORK:
        return _compare(root, paths, stored)
    half = len(paths) // 2
    rest_is_same = portable.check_beside(lambda: not _compare(root, paths[half:], stored[half:]))
    found = _compare(root, paths[:half], stored[:half])
    return found if rest_is_same() else found + _compare(root, paths[half:], stored[half:])


def _compare(root: str, paths: list[str], stored: list[int]) -> list[str]:
    now = fingerprint.current(root, paths)
    return [] if now == stored else [path for path, old, new in zip(paths, stored, now) if old != new]
