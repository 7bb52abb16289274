"""Comparing a generation with the working tree, by ``stat`` alone."""

from __future__ import annotations

from coldstart.index.snapshot import Snapshot
from coldstart.repo import fingerprint
from coldstart.system import fastjson, portable
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_WORTH_A_FORK = 1000  # files; checking fewer takes no longer than forking
_STATS_PER_QUERY = 8000  # about as many as take the time of answering one


class Drift:
    """What may have changed. False when nothing has."""

    __slots__ = ("files", "folders", "controls", "head", "touched")

    def __init__(
        self, files: list[str], folders: list[str], controls: list[str], head: bool, touched: list[str]
    ) -> None:
        self.files = files
        self.folders = folders
        self.controls = controls
        self.head = head
        self.touched = touched  # folders with a new fingerprint but the same entries: no cause to patch

    def __bool__(self) -> bool:
        return bool(self.files or self.folders or self.controls or self.head)

    def describe(self) -> str:
        groups = (("file", self.files), ("folder", self.folders), ("git or ignore file", self.controls))
        reasons = [f"{plural(len(paths), noun)} changed ({one_line(min(paths))}{', ...' * (len(paths) > 1)})"
                   for noun, paths in groups if paths]  # fmt: skip
        return "; ".join(reasons + ["HEAD may have moved"] * self.head)


def measure(snapshot: Snapshot, first_file: int = 0) -> Drift:
    catalog = snapshot.catalog

    def changed(marks: dict[str, int]) -> list[str]:
        return _differing(snapshot.root, list(marks), list(marks.values()))

    files = _differing(snapshot.root, catalog.paths[first_file:], catalog.prints[first_file:])
    drift = Drift(files, [], changed(catalog.controls), bool(changed(catalog.heads)), [])
    for folder in changed(catalog.folders):
        is_same = fingerprint.has_entries(snapshot.root, folder, catalog.contents[folder])
        (drift.touched if is_same else drift.folders).append(folder)
    return drift


def measure_beside(snapshot: Snapshot) -> Callable[[], Drift] | None:
    """Start measuring on another core, and return the wait for the result, to be called once.

    None if that would not pay. Of a large tree, the waiting side checks a share too.
    """
    count = snapshot.file_count()
    own = max(count - _STATS_PER_QUERY, 0) // 2

    def work() -> bytes:
        drift = measure(snapshot, own)
        return fastjson.dumps([getattr(drift, name) for name in Drift.__slots__]).encode()

    wait = portable.run_beside(work) if count >= _WORTH_A_FORK else None

    def finish(wait: Callable[[], bytes]) -> Drift:
        catalog = snapshot.catalog
        try:
            files = _differing(snapshot.root, catalog.paths[:own], catalog.prints[:own]) if own else []
        finally:
            report = wait()
        drift = Drift(*fastjson.loads(report)) if report else measure(snapshot, own)
        drift.files[:0] = files
        return drift

    return (lambda: finish(wait)) if wait else None


def _differing(root: str, paths: list[str], stored: list[int]) -> list[str]:
    now = fingerprint.current(root, paths)
    return [] if now == stored else [path for path, old, new in zip(paths, stored, now) if old != new]
