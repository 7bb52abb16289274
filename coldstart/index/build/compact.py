"""Merging segments, and dropping what they say of files that have since changed."""

from __future__ import annotations

from coldstart.index.build.publish import adopt, new_name, next_number, recount
from coldstart.index.store import keys
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import TEXT, Segment, Snapshot
from coldstart.system.tables import TableWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# A writer that has someone waiting merges only segments that take milliseconds, and only once
# they are many. An idle keeper takes on more.
_QUICK_BYTES, _MOST_QUICK = 300_000, 6
_SMALL_BYTES, _MOST_SMALL = 4_000_000, 12
_MOSTLY_DEAD = 0.5


def keep_segments_few(place: Place, snapshot: Snapshot) -> None:
    for kind in snapshot.segments:
        for size, most in ((_QUICK_BYTES, _MOST_QUICK), (_SMALL_BYTES, _MOST_SMALL)):
            small = [segment for segment in snapshot.segments[kind] if segment.table.size() < size]
            if len(small) > most:
                _merge(place, snapshot, kind, small)


def untidy(snapshot: Snapshot, kind: str) -> list[Segment]:
    """The segments that an idle keeper should merge: patches, and those that are mostly outdated."""
    wasteful = [s for s in snapshot.segments[kind] if s.current < _MOSTLY_DEAD * s.written]
    small = [s for s in snapshot.segments[kind] if s.table.size() < _SMALL_BYTES and s not in wasteful]
    return wasteful + small if wasteful or len(small) > 2 else []


def tidy(place: Place, snapshot: Snapshot) -> None:
    for kind in snapshot.segments:
        segments = untidy(snapshot, kind)
        if segments:
            _merge(place, snapshot, kind, segments)


def merge_filings(place: Place, snapshot: Snapshot) -> str:
    """A scratch table of the filing keys of all text segments, in which a linker finds each by one look."""
    path = place.file(new_name("filings"))
    _write_merged(path, [_current_entries(snapshot, TEXT, it, keys.FILED) for it in snapshot.segments[TEXT]])
    return path


def _write_merged(path: str, streams: list[Iterator[tuple[str, Any]]]) -> None:
    from heapq import merge
    from itertools import groupby

    with TableWriter(path) as writer:
        for key, group in groupby(merge(*streams, key=_key), key=_key):
            values = [value for _, value in group]  # a row, of any shape, is in one segment only
            writer.add(key, [entry for entries in values for entry in entries] if values[1:] else values[0])


def _merge(place: Place, snapshot: Snapshot, kind: str, segments: list[Segment]) -> None:
    path, number = place.file(new_name(kind)), next_number(snapshot, kind)
    _write_merged(path, [_current_entries(snapshot, kind, segment) for segment in segments])
    merged, homes = {segment.number for segment in segments}, snapshot.homes(kind)
    homes[:] = [number if home in merged else home for home in homes]
    recount(snapshot, kind)
    adopt(snapshot, kind, path, number, homes.count(number))


def _key(entry: tuple[str, Any]) -> str:
    return entry[0]


def _current_entries(
    snapshot: Snapshot, kind: str, segment: Segment, prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    homes = snapshot.homes(kind)
    for key, value in segment.table.items(prefix):
        if key.startswith(keys.ROW):
            if homes[keys.file_of_row(key)] == segment.number:
                yield key, value
        else:
            entries = snapshot.still_current(kind, segment, key, value)
            if entries:
                yield key, entries
