"""Comparing a generation with the working tree, by ``stat`` alone."""

from __future__ import annotations

import os

from coldstart.index.store.snapshot import Snapshot
from coldstart.repo import fingerprint
from coldstart.system import fastjson, portable
from coldstart.text.display import one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_WORTH_A_FORK = 1000  # files; checking fewer takes no longer than forking
_SHARES = 64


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


def measure(snapshot: Snapshot) -> Drift:
    drift = _apart_from_files(snapshot)
    shares = _SHARES if snapshot.file_count() >= _WORTH_A_FORK else 1
    drift.files = [path for number in range(shares) for path in _in_share(snapshot, number, shares)]
    return drift


def measure_beside(snapshot: Snapshot) -> Callable[[], Drift] | None:
    """Start measuring on another core, and return the wait for the result, to be called once.

    None if that would not pay. The waiting side helps with the shares of the files that are left by then.
    """
    if snapshot.file_count() < _WORTH_A_FORK:
        return None
    tickets, sink = os.pipe()  # one byte for each share: whoever reads it checks that share
    os.write(sink, bytes(range(_SHARES)))
    os.close(sink)

    def work() -> bytes:
        drift = _apart_from_files(snapshot)
        drift.files = _in_claimed_shares(snapshot, tickets)
        return fastjson.dumps([getattr(drift, name) for name in Drift.__slots__]).encode()

    def finish(wait: Callable[[], bytes]) -> Drift:
        try:
            files = _in_claimed_shares(snapshot, tickets)
        finally:
            os.close(tickets)
            report = wait()
        if not report:
            return measure(snapshot)
        drift = Drift(*fastjson.loads(report))
        drift.files = sorted(drift.files + files)
        return drift

    wait = portable.run_beside(work)
    if not wait:
        os.close(tickets)
        return None
    return lambda: finish(wait)


def _apart_from_files(snapshot: Snapshot) -> Drift:
    catalog = snapshot.catalog

    def changed(marks: dict[str, int]) -> list[str]:
        return _differing(snapshot.root, list(marks), list(marks.values()))

    drift = Drift([], [], changed(catalog.controls), bool(changed(catalog.heads)), [])
    for folder in changed(catalog.folders):
        is_same = fingerprint.has_entries(snapshot.root, folder, catalog.contents[folder])
        (drift.touched if is_same else drift.folders).append(folder)
    return drift


def _in_claimed_shares(snapshot: Snapshot, tickets: int) -> list[str]:
    found = []
    while ticket := os.read(tickets, 1):
        found += _in_share(snapshot, ticket[0], _SHARES)
    return found


def _in_share(snapshot: Snapshot, number: int, shares: int) -> list[str]:
    catalog = snapshot.catalog
    share = slice(len(catalog.paths) * number // shares, len(catalog.paths) * (number + 1) // shares)
    return _differing(snapshot.root, catalog.paths[share], catalog.prints[share])


def _differing(root: str, paths: list[str], stored: list[int]) -> list[str]:
    now = fingerprint.current(root, paths)
    return [] if now == stored else [path for path, old, new in zip(paths, stored, now) if old != new]
