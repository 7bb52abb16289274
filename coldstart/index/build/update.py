"""Making the next generation. A build is a patch of the empty index, so the two cannot disagree.

The caller holds the writer lock.
"""

from __future__ import annotations

import os
import time

from coldstart.index.build import check, compact
from coldstart.index.build.jobs import Jobs
from coldstart.index.build.progress import Progress
from coldstart.index.build.publish import adopt, new_name, next_number, publish, recount, sweep
from coldstart.index.build.survey import survey, watch_head
from coldstart.index.store import keys, roles
from coldstart.index.store.catalog import HISTORY, NOWHERE
from coldstart.index.store.drift import Drift
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import LINKS, TEXT, Manifest, Snapshot
from coldstart.repo.read import MAX_FILE_BYTES
from coldstart.system.tables import Table
from coldstart.text.display import plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.build.job import Job, Result
    from coldstart.languages.engine.facts import Facts

# Past this many changed files, and this share of all, patching saves too little over a rebuild.
_MOST_PATCHED_FILES, _MOST_PATCHED_SHARE = 30, 0.2
# Work is measured in bytes of source. Below the first figure, workers would take longer to start
# than it takes to do; the second bounds a worker's memory.
_WORTH_WORKERS = 700_000
_MOST_PER_WORKER = {TEXT: 48_000_000, LINKS: 120_000_000}
# A linker would ask every text segment for each name, so past this many its time grows with their square.
_MOST_SEGMENTS_ASKED = 3
_BYTES_PER_FILE = 1500  # what a file costs however short it is
_BYTES_PER_TOKEN = 9


def build(
    place: Place, scope: list[str], progress: Progress, events: dict[str, tuple[float, str]] | None = None
) -> Snapshot:
    started = time.monotonic()
    progress.tick("building the index")
    sweep(place)
    snapshot = Snapshot(Manifest(place.root, scope, events), [])
    changed, _ = survey(place, snapshot, None)
    _Update(place, snapshot, progress).apply(changed, [], history=True)
    return _finish(place, snapshot, "rebuild", plural(snapshot.file_count(), "file"), started)


def patch(place: Place, snapshot: Snapshot, drift: Drift, progress: Progress) -> Snapshot:
    """Changes the snapshot in place. Raises Damaged if it, or the result, is not sound."""
    started = time.monotonic()
    changed, gone = survey(place, snapshot, drift)
    count = len(changed) + len(gone)
    is_large = count > max(_MOST_PATCHED_FILES, _MOST_PATCHED_SHARE * snapshot.file_count())
    if is_large:
        return build(place, snapshot.manifest.scope, progress, snapshot.manifest.events)
    # A change to git's settings may be what lets it answer.
    history = drift.head or (bool(drift.controls) and snapshot.history is None)
    relinked = _Update(place, snapshot, progress).apply(changed, gone, history)
    compact.keep_segments_few(place, snapshot)
    check.after_patch(snapshot, changed + gone)
    detail = f"{plural(count, 'file')} changed, {relinked:,} linked"
    return _finish(place, snapshot, "patch" if count else "", detail, started)


def _finish(place: Place, snapshot: Snapshot, event: str, detail: str, started: float) -> Snapshot:
    if event:
        snapshot.manifest.events[event] = time.time(), f"{detail} in {time.monotonic() - started:.2f} s"
    publish(place, snapshot)
    return snapshot


class _Update:
    def __init__(self, place: Place, snapshot: Snapshot, progress: Progress) -> None:
        self._place = place
        self._snapshot = snapshot
        self._catalog = snapshot.catalog
        self._jobs = Jobs(place, progress)

    def apply(self, changed: list[int], gone: list[int], history: bool) -> int:
        """Read and link the changed files, and link those that they affect. Returns how many were linked."""
        snapshot, catalog = self._snapshot, self._catalog
        sizes = {file: _size(snapshot.root, catalog.paths[file]) for file in changed}
        is_first = not snapshot.segments[TEXT]
        try:
            history_job = self._start_history(sum(sizes.values()) > _WORTH_WORKERS) if history else None
            before = {file: self._outline(file) for file in changed + gone}
            names = {file: catalog.paths[file] for file in before}
            symlinks = dict(catalog.symlinks)
            self._unlink([file for file in before if before[file]])
            for file in changed:
                catalog.unindex(file)
            for file in gone:
                catalog.remove(file)
            recount(snapshot, TEXT)
            self._read(sizes)
            fresh = {file for file in changed if catalog.roles[file] != roles.UNINDEXED}
            affected = (
                set() if is_first else self._affected(names, before, symlinks != catalog.symlinks) - fresh
            )
            self._unlink(sorted(affected))
            self._link(sorted(fresh | affected))
            if history_job is not None:
                self._adopt_history(self._jobs.result_of(history_job, "reading git history"))
            return len(fresh | affected)
        except BaseException:
            self._jobs.cancel()
            sweep(self._place)
            raise

    def _start_history(self, in_background: bool) -> Job:
        watch_head(self._snapshot.root, self._catalog)
        earlier = self._snapshot.history.path if self._snapshot.history else ""
        job: Job = {"kind": "history", "root": self._snapshot.root, "earlier": earlier,
               "out": self._place.file(new_name("history"))}  # fmt: skip
        if in_background:
            self._jobs.start_beside(job)
        return job

    def _adopt_history(self, result: Result) -> None:
        self._catalog.problems.pop(HISTORY, None)
        self._note(result)
        if not result["is_same"]:
            self._snapshot.history = Table(result["out"]) if result["out"] else None

    def _note(self, result: Result) -> None:
        for column, notes in result["notes"].items():
            getattr(self._catalog, column).update(notes)

    def _outline(self, file: int) -> tuple[str, Facts] | None:
        return None if self._catalog.roles[file] == roles.UNINDEXED else self._snapshot.outline(file)

    def _read(self, sizes: dict[int, int]) -> None:
        catalog = self._catalog
        for result in self._run("reading", TEXT, sizes):
            number = next_number(self._snapshot, TEXT)
            for file, values in result["indexed"]:
                catalog.describe(file, {**values, "text_homes": number})
            self._note(result)
            adopt(self._snapshot, TEXT, result["out"], number, len(result["indexed"]))

    def _affected(
        self, names: dict[int, str], before: dict[int, tuple[str, Facts] | None], symlinks_differ: bool
    ) -> set[int]:
        """The unchanged files that asked a question whose answer may now differ."""
        from coldstart.link.linker import invalidated
        from coldstart.link.questions import SYMLINKS

        def is_kept(key: str) -> bool:
            return any(file not in before for file in self._snapshot.files_under(keys.FILED + key))

        questions: set[tuple[str, ...]] = {(SYMLINKS,)} if symlinks_differ else set()
        for file, old in before.items():
            new = self._outline(file)
            if old and new and old[0] == new[0]:
                questions.update(invalidated(names[file], new[0], old[1], new[1], is_kept))
                continue
            questions.update(invalidated(names[file], old[0], old[1], None, is_kept) if old else ())
            questions.update(invalidated(names[file], new[0], None, new[1], is_kept) if new else ())
        askers = {
            key: set(self._snapshot.files_under(keys.ASKED + key, LINKS))
            for key in {key for question in questions for key in question}
        }
        return {
            file for question in questions for file in set.intersection(*map(askers.__getitem__, question))
        }

    def _unlink(self, files: list[int]) -> None:
        catalog = self._catalog
        for file in files:
            for target, _ in self._snapshot.row(LINKS, file)[0]:
                catalog.importers[target] -= 1
            catalog.link_homes[file] = NOWHERE
            catalog.link_problems.pop(catalog.paths[file], None)
        recount(self._snapshot, LINKS)

    def _link(self, files: list[int]) -> None:
        snapshot, catalog = self._snapshot, self._catalog
        sizes = {file: catalog.lengths[file] * _BYTES_PER_TOKEN + _BYTES_PER_FILE for file in files}
        for result in self._run("linking", LINKS, sizes):
            number = next_number(snapshot, LINKS)
            for file in result["files"]:
                catalog.link_homes[file] = number
            for target, count in result["imported"]:
                catalog.importers[target] += count
            self._note(result)
            adopt(snapshot, LINKS, result["out"], number, len(result["files"]))

    def _run(self, verb: str, kind: str, sizes: dict[int, int]) -> list[Result]:
        snapshot = self._snapshot
        job: Job = {"kind": kind, "root": snapshot.root}
        if sum(sizes.values()) <= _WORTH_WORKERS:
            return self._jobs.here(job, sorted(sizes), snapshot)
        draft = new_name("catalog")
        snapshot.catalog.save(self._place.file(draft))
        rows = [segment.row() for segment in snapshot.segments[TEXT]]
        manifest = Manifest(snapshot.root, [], catalog=draft, segments={TEXT: rows, LINKS: []})
        job["manifest"], job["folders"] = manifest.row(), self._place.folders()
        is_wide = len(sizes) > _MOST_PATCHED_SHARE * snapshot.file_count()
        if kind == LINKS and is_wide and len(rows) > _MOST_SEGMENTS_ASKED:
            job["filings"] = compact.merge_filings(self._place, snapshot)
        return self._jobs.in_workers(verb, job, sizes, _WORTH_WORKERS, _MOST_PER_WORKER[kind])


def _size(root: str, path: str) -> int:
    try:
        size = os.lstat(os.path.join(root, path)).st_size
    except OSError:
        size = 0
    return _BYTES_PER_FILE + (size if size <= MAX_FILE_BYTES else 0)
