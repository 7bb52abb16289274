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
from coldstart.system.errors import Damaged
from coldstart.system.tables import Table
from coldstart.text.display import plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.build.job import Job, Result
    from coldstart.languages.engine.facts import Facts

# Past this many changed files, and this share of all, patching saves too little over a rebuild.
_MOST_PATCHED_FILES, _MOST_PATCHED_SHARE = 30, 0.5
_WORTH_A_DONOR = 200  # changed files; with fewer, comparing every file with another tree's index costs more
# Work is measured in bytes of source. Below the first figure, workers would take longer to start
# than it takes to do; the second bounds a worker's memory.
_WORTH_WORKERS = 700_000
WORTH_DEFERRING = 3_000_000  # less is linked in the time that `find` would take to link its own few files
_MOST_PER_WORKER = {TEXT: 48_000_000, LINKS: 120_000_000}
# A linker would ask every text segment for each name, so past this many its time grows with their square.
_MOST_SEGMENTS_ASKED, _WIDE_SHARE = 3, 0.2
_BYTES_PER_FILE = 1500  # what a file costs however short it is
_BYTES_PER_TOKEN = 9


def build(
    place: Place,
    scope: list[str],
    progress: Progress,
    events: dict[str, tuple[float, str]] | None = None,
    needs_links: bool = True,
) -> Snapshot:
    """Without ``needs_links``, linking is left to a later patch, unless it takes next to no time."""
    update = _Update(place, Snapshot(Manifest(place.root, scope, events), []), progress, needs_links)
    progress.tick("building the index")
    sweep(place)
    changed, _ = survey(place, update.snapshot, None)
    return update.apply(changed, [], history=True)


def start(place: Place, scope: list[str], progress: Progress, needs_links: bool) -> Snapshot:
    """For a tree that has no index: from that of another working tree if there is one, else a build."""
    from coldstart.index.build import donors

    if borrowed := donors.borrow(place, scope, float("inf")):
        try:
            return patch(place, *borrowed, progress, needs_links, may_borrow=False)
        except Damaged:
            pass  # its owner will find that out too
    return build(place, scope, progress, needs_links=needs_links)


def patch(
    place: Place,
    snapshot: Snapshot,
    drift: Drift,
    progress: Progress,
    needs_links: bool,
    may_borrow: bool = True,
) -> Snapshot:
    """Changes the snapshot in place. Raises Damaged if it, or the result, is not sound."""
    update, manifest = _Update(place, snapshot, progress, needs_links), snapshot.manifest
    changed, gone = survey(place, snapshot, drift)
    catalog, total = snapshot.catalog, snapshot.file_count()
    count = len(gone) + sum(catalog.paths[file] not in catalog.skipped for file in changed)
    if may_borrow and drift.head and count > _WORTH_A_DONOR:
        from coldstart.index.build import donors

        if borrowed := donors.borrow(place, manifest.scope, count / 2):
            return patch(place, *borrowed, progress, needs_links, may_borrow=False)
    dead = sum(segment.written - segment.current for segment in snapshot.segments[TEXT])
    if count > max(_MOST_PATCHED_FILES, min(_MOST_PATCHED_SHARE * total, total - dead)):
        return build(place, manifest.scope, progress, manifest.events, needs_links)
    # A change to git's settings may be what lets it answer.
    return update.apply(
        changed, gone, history=drift.head or (bool(drift.controls) and snapshot.history is None)
    )


class _Update:
    def __init__(self, place: Place, snapshot: Snapshot, progress: Progress, needs_links: bool) -> None:
        self._place = place
        self.snapshot = snapshot
        self._catalog = snapshot.catalog
        self._catalog.make_writable()
        self._jobs = Jobs(place, progress)
        self._needs_links = needs_links
        self._started = time.monotonic()

    def apply(self, changed: list[int], gone: list[int], history: bool) -> Snapshot:
        """Read the changed files, and link them, those that they affect, and any that were left unlinked.

        ``find`` needs no links. It leaves them to a later patch, and another writer publishes for it before it
        begins on many.
        """
        snapshot, catalog = self.snapshot, self._catalog
        is_first, count = not snapshot.segments[TEXT], len(changed) + len(gone)
        try:
            self._take_in(changed, gone, history, is_first)
            unlinked = [file for file in snapshot.files() if catalog.link_homes[file] == NOWHERE]
            sizes = {file: catalog.lengths[file] * _BYTES_PER_TOKEN + _BYTES_PER_FILE for file in unlinked}
            event = "rebuild" if is_first else "patch" if count else ""
            detail = plural(snapshot.file_count(), "file") if is_first else f"{plural(count, 'file')} changed"
            is_much = sum(sizes.values()) > WORTH_DEFERRING
            if self._needs_links or not count or (is_first and not is_much):
                if is_much and count:
                    self._publish(event, detail)
                detail += "" if is_first else f", {len(unlinked):,} linked"
                self._link(sizes)
            if not is_first:
                compact.keep_segments_few(self._place, snapshot)
                check.after_patch(snapshot, changed + gone)
        except BaseException:
            self._jobs.cancel()
            sweep(self._place)
            raise
        self._publish(event, detail)
        return snapshot

    def _publish(self, event: str, detail: str) -> None:
        if event:
            seconds = time.monotonic() - self._started
            self.snapshot.manifest.events[event] = time.time(), f"{detail} in {seconds:.2f} s"
        publish(self._place, self.snapshot)

    def _take_in(self, changed: list[int], gone: list[int], history: bool, is_first: bool) -> None:
        snapshot, catalog = self.snapshot, self._catalog
        sizes = {file: _size(snapshot.root, catalog.paths[file]) for file in changed}
        history_job = self._start_history(sum(sizes.values()) > _WORTH_WORKERS) if history else None
        before = {file: self._outline(file) for file in changed + gone}
        names = {file: catalog.paths[file] for file in before}
        symlinks = dict(catalog.symlinks)
        self._unlink(list(before))
        for file in changed:
            catalog.unindex(file)
        for file in gone:
            catalog.remove(file)
        recount(snapshot, TEXT)
        self._read(sizes)
        if before and not is_first:
            self._unlink(sorted(self._affected(names, before, symlinks != catalog.symlinks)))
        if history_job is not None:
            self._adopt_history(self._jobs.result_of(history_job, "reading git history"))

    def _start_history(self, in_background: bool) -> Job:
        watch_head(self.snapshot.root, self._catalog)
        earlier = self.snapshot.history.path if self.snapshot.history else ""
        job: Job = {"kind": "history", "root": self.snapshot.root, "earlier": earlier,
               "out": self._place.file(new_name("history"))}  # fmt: skip
        if in_background:
            self._jobs.start_beside(job)
        return job

    def _adopt_history(self, result: Result) -> None:
        self._catalog.problems.pop(HISTORY, None)
        self._note(result)
        if not result["is_same"]:
            self.snapshot.history = Table(result["out"]) if result["out"] else None

    def _note(self, result: Result) -> None:
        for column, notes in result["notes"].items():
            getattr(self._catalog, column).update(notes)

    def _outline(self, file: int) -> tuple[str, Facts] | None:
        return None if self._catalog.roles[file] == roles.UNINDEXED else self.snapshot.outline(file)

    def _read(self, sizes: dict[int, int]) -> None:
        catalog = self._catalog
        for result in self._run("reading", TEXT, sizes):
            number = next_number(self.snapshot, TEXT)
            for file, values in result["indexed"]:
                catalog.describe(file, {**values, "text_homes": number})
            self._note(result)
            adopt(self.snapshot, TEXT, result["out"], number, len(result["indexed"]))

    def _affected(
        self, names: dict[int, str], before: dict[int, tuple[str, Facts] | None], symlinks_differ: bool
    ) -> set[int]:
        """The unchanged files that asked a question whose answer may now differ."""
        from coldstart.link.linker import invalidated
        from coldstart.link.questions import SYMLINKS

        def is_kept(key: str) -> bool:
            return any(file not in before for file in self.snapshot.files_under(keys.FILED + key))

        questions: set[tuple[str, ...]] = {(SYMLINKS,)} if symlinks_differ else set()
        for file, old in before.items():
            new = self._outline(file)
            if old and new and old[0] == new[0]:
                questions.update(invalidated(names[file], new[0], old[1], new[1], is_kept))
                continue
            questions.update(invalidated(names[file], old[0], old[1], None, is_kept) if old else ())
            questions.update(invalidated(names[file], new[0], None, new[1], is_kept) if new else ())
        askers = {
            key: set(self.snapshot.files_under(keys.ASKED + key, LINKS))
            for key in {key for question in questions for key in question}
        }
        return {
            file for question in questions for file in set.intersection(*map(askers.__getitem__, question))
        }

    def _unlink(self, files: list[int]) -> None:
        catalog = self._catalog
        for file in [file for file in files if catalog.link_homes[file] != NOWHERE]:
            for target, _ in self.snapshot.row(LINKS, file, keys.TARGETS)[0]:
                catalog.importers[target] -= 1
            catalog.link_homes[file] = NOWHERE
            catalog.link_problems.pop(catalog.paths[file], None)
        recount(self.snapshot, LINKS)

    def _link(self, sizes: dict[int, int]) -> None:
        snapshot, catalog = self.snapshot, self._catalog
        for result in self._run("linking", LINKS, sizes):
            number = next_number(snapshot, LINKS)
            for file in result["files"]:
                catalog.link_homes[file] = number
            for target, count in result["imported"]:
                catalog.importers[target] += count
            self._note(result)
            adopt(snapshot, LINKS, result["out"], number, len(result["files"]))

    def _run(self, verb: str, kind: str, sizes: dict[int, int]) -> list[Result]:
        snapshot = self.snapshot
        job: Job = {"kind": kind, "root": snapshot.root}
        if sum(sizes.values()) <= _WORTH_WORKERS:
            return self._jobs.here(job, sorted(sizes), snapshot)
        draft = new_name("catalog")
        snapshot.catalog.save(self._place.file(draft))
        rows = [segment.row() for segment in snapshot.segments[TEXT]]
        manifest = Manifest(snapshot.root, [], catalog=draft, segments={TEXT: rows, LINKS: []})
        job["manifest"], job["folders"] = manifest.row(), self._place.folders()
        is_wide = len(sizes) > _WIDE_SHARE * snapshot.file_count()
        if kind == LINKS and is_wide and len(rows) > _MOST_SEGMENTS_ASKED:
            job["filings"] = compact.merge_filings(self._place, snapshot)
        return self._jobs.in_workers(verb, job, sizes, _WORTH_WORKERS, _MOST_PER_WORKER[kind])


def _size(root: str, path: str) -> int:
    try:
        size = os.lstat(os.path.join(root, path)).st_size
    except OSError:
        size = 0
    return _BYTES_PER_FILE + (size if size <= MAX_FILE_BYTES else 0)
