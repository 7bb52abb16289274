"""Linking files into a link segment."""

from __future__ import annotations

from collections import defaultdict
from itertools import islice

from coldstart.index.store import keys
from coldstart.index.store.snapshot import TEXT, Outdated, Snapshot
from coldstart.languages.engine.facts import Facts
from coldstart.languages.registry import language_of
from coldstart.link.linker import Linker
from coldstart.link.records import Links
from coldstart.system import portable
from coldstart.system.errors import Damaged
from coldstart.system.fastjson import dumps, loads, quote
from coldstart.system.tables import Table, TableWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from coldstart.index.build.job import Job, Result

# Looking one filing key up costs as much as reading the keys of this many files in a row. So a job that
# asks often reads them all, unless they would take too much memory.
_FILES_PER_LOOK_UP = 15
_MOST_FILING_KEYS = 60_000


def write_link_segment(job: Job, snapshot: Snapshot, files: Iterable[int], seconds_per_file: float) -> Result:
    linking = Linking(snapshot, seconds_per_file, Table(job["filings"]) if "filings" in job else None)
    segment, done = _Segment(snapshot.catalog.ids), []
    with TableWriter(job["out"]) as writer:
        for file in files:
            done.append(file)
            path, is_spared = snapshot.catalog.paths[file], file in job.get("spared", ())
            if is_spared:
                linking.problems[path] = "no links: linking it crashed a worker"
            segment.add(writer, file, Links() if is_spared else linking.links_of(path))
        segment.finish(writer)
    notes = {"link_problems": linking.problems}
    return {"out": job["out"], "files": done, "imported": segment.importer_counts(), "notes": notes}


class Linking:
    """Links files of one snapshot. One that fails or takes too long gets no links, and a line in ``problems``."""

    def __init__(self, snapshot: Snapshot, seconds_per_file: float, filings: Table | None = None) -> None:
        self.problems: dict[str, str] = {}
        self._catalog, self._seconds = snapshot.catalog, seconds_per_file
        self._source = _Source(snapshot, filings)
        self._linker: Linker | None = None

    def links_of(self, path: str) -> Links:
        linker = self._linker = self._linker or Linker(
            self._source, self._source.text, self._catalog.symlinks
        )
        try:
            return portable.within(self._seconds, lambda: linker.link(path))
        except (Damaged, OSError):
            raise
        except (Exception, portable.OutOfTime) as error:
            self.problems[path] = f"no links: linking it failed with {type(error).__name__}"
            self._linker = None  # it may have been left halfway through remembering something
            return Links()

    def rows_of(self, path: str) -> dict[str, list[Any]]:
        """What a segment would hold for it, by part."""
        links, ids = self.links_of(path), self._catalog.ids
        imports = [[ids[target], reason] for target, reason in links.imports.items()]
        return {
            keys.TARGETS: [imports, [[name, ids[target], base] for name, target, base in links.bases]],
            keys.CALLS: [[ids[target], symbols] for target, symbols in links.calls.items()],
        }


class _Segment:
    """Writes each file's own row at once, and gathers the reverse direction as JSON text."""

    def __init__(self, ids: dict[str, int]) -> None:
        self._ids = ids
        self._importers: defaultdict[int, list[str]] = defaultdict(list)
        self._callers: defaultdict[int, list[str]] = defaultdict(list)
        self._choices: defaultdict[int, list[str]] = defaultdict(list)
        self._subtypes: defaultdict[int, list[str]] = defaultdict(list)
        self._possible: defaultdict[str, list[str]] = defaultdict(list)
        self._askers: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, writer: TableWriter, file: int, links: Links) -> None:
        ids, askers, opening = self._ids, self._askers, f"[{file},"
        imports, calls, written_import = [], [], opening + '""]'
        for path, reason in links.imports.items():
            target = ids[path]
            imports.append((target, reason))
            self._importers[target].append(f"{opening}{quote(reason)}]" if reason else written_import)
        for path, symbols in links.calls.items():
            target, sites = ids[path], dumps(symbols)
            calls.append(f"[{target},{sites}]")
            self._callers[target].append(f"{opening}{sites}]")
        for path, choices in links.choices.items():
            self._choices[ids[path]].append(dumps([file, choices]))
        bases = [(name, ids[path], base) for name, path, base in links.bases]
        for name, target, base in bases:
            self._subtypes[target].append(dumps([file, name, base]))
        for key, possible_sites in links.possible.items():
            self._possible[key].append(dumps([file, possible_sites]))
        entry = str(file << keys.WEIGHT_BITS)
        for asking in map(askers.__getitem__, links.asked):
            asking.append(entry)
        writer.add(keys.row_key(file, keys.TARGETS), [imports, bases])
        key = keys.row_key(file, keys.CALLS)
        writer.add_line(key, f'["{key}",[{",".join(calls)}]]')

    def finish(self, writer: TableWriter) -> None:
        """The prefixes come in key order."""
        writer.add_lists(keys.ASKED, self._askers)
        writer.add_lists(keys.IMPORTERS, _by_text(self._importers))
        writer.add_lists(keys.CALLERS, _by_text(self._callers))
        writer.add_lists(keys.OVERLOADS, _by_text(self._choices))
        writer.add_lists(keys.POSSIBLE, self._possible)
        writer.add_lists(keys.SUBTYPES, _by_text(self._subtypes))

    def importer_counts(self) -> list[tuple[int, int]]:
        return [(target, len(importers)) for target, importers in self._importers.items()]


def _by_text(lists: dict[int, list[str]]) -> dict[str, list[str]]:
    return {str(target): items for target, items in lists.items()}


class _Source:
    """The snapshot as ``link.records.Source``."""

    def __init__(self, snapshot: Snapshot, merged: Table | None) -> None:
        self._snapshot = snapshot
        self._look_up: Callable[[str], list[int] | None] = merged.get if merged else snapshot.postings
        self._ids = snapshot.catalog.ids
        self._look_ups_left = snapshot.file_count() // _FILES_PER_LOOK_UP
        self._filings: dict[str, list[int]] | None = None

    def has(self, path: str) -> bool:
        return self._snapshot.id_of(path) is not None

    def language(self, path: str) -> str:
        language = language_of(path)
        return self._snapshot.outline(self._ids[path])[0] if language == "text" else language

    def outline(self, path: str) -> Facts:
        return self._snapshot.outline(self._ids[path])[1]

    def facts(self, path: str) -> Facts:
        facts = self.outline(path)
        facts.call_groups, facts.uses = self._snapshot.row(TEXT, self._ids[path], keys.BODY)
        return facts

    def text(self, path: str) -> str:
        try:
            return self._snapshot.read(self._ids[path])
        except Outdated:  # it has changed since it was read, and so will be linked again
            return ""

    def filed_under(self, key: str) -> list[str]:
        if self._look_ups_left == 0:
            self._filings = self._all_filings()
        self._look_ups_left -= 1
        key, paths = keys.FILED + key, self._snapshot.catalog.paths
        entries = self._look_up(key) if self._filings is None else self._filings.get(key)
        return sorted([paths[entry >> keys.WEIGHT_BITS] for entry in entries]) if entries else []

    def _all_filings(self) -> dict[str, list[int]] | None:
        snapshot, room = self._snapshot, _MOST_FILING_KEYS
        filings: dict[str, list[int]] = {}
        for segment in snapshot.segments[TEXT]:
            lines = list(islice(segment.table.lines(keys.FILED), room))
            room -= len(lines)
            if not room:
                return None
            for key, entries in loads(b"[%b]" % b",".join(lines)):
                current = snapshot.still_current(TEXT, segment, key, entries)
                filings[key] = filings[key] + current if key in filings else current
        return filings
