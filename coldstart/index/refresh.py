"""Getting an index that describes the working tree as it is now.

Readers and the keeper call the same functions. Any of them may die at any point, and any cache
file may be damaged: only the holder of the writer lock changes anything, a generation appears by
one rename, and damage found at any time leads to a rebuild.
"""

from __future__ import annotations

import os
import time

from coldstart.index.store import drift
from coldstart.index.store.place import MANIFEST, PROGRESS, REPAIR_LOG, WRITER_LOCK, Place
from coldstart.index.store.snapshot import Outdated, Snapshot, load
from coldstart.repo import fingerprint
from coldstart.system import files
from coldstart.system.errors import Damaged, Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from coldstart.index.build.progress import Progress

    T = TypeVar("T")

_ATTEMPTS = 8  # at answering while the very files of the answer keep changing
_SILENT_WAIT_SECONDS = 0.5  # a patch by someone else is over before this
_REPAIR_LOG_BYTES = 32_768


def answer_from(
    place: Place,
    progress: Progress,
    question: Callable[[Snapshot], T],
    is_quick: bool = False,
    needs_links: bool = True,
) -> T:
    """Ask the question of a current index, and again if it meets damage or a file that just changed.

    A quick one is asked while another core still checks for drift, and its answer dropped if there is any.
    One that does not need links asks only where files point, and so need not wait until all are linked.
    """
    saved, changes = _saved(place, needs_links), None
    check = drift.measure_beside(saved) if saved and is_quick else None
    if saved and check:
        answers, changes = _ask_unchecked(saved, check, question)
        if answers:
            return answers[0]
    snapshot = _checked(place, progress, needs_links, saved, changes)
    for _ in range(_ATTEMPTS):
        try:
            return question(snapshot)
        except Outdated as error:
            cause = f"{error} keeps changing"
            snapshot = refresh(place, progress, suspect=str(error))
        except Damaged as error:
            cause = str(error)
            snapshot = refresh(place, progress, damaged=(snapshot, cause))
    raise Refusal(f"cannot get a steady answer: {cause}. Try again in a moment.")


def current(place: Place, progress: Progress) -> Snapshot:
    return _checked(place, progress, True, _saved(place, True))


def _saved(place: Place, needs_links: bool) -> Snapshot | None:
    """An unlinked generation serves only while someone is linking it. Else that is ours to do."""
    try:
        saved = load(place)
    except Damaged:
        return None  # or a writer has just replaced it; under the lock we can tell
    is_usable = saved and (saved.is_linked() or (not needs_links and is_being_written(place)))
    return saved if is_usable else None


def is_being_written(place: Place) -> bool:
    return any(files.is_locked(os.path.join(folder, WRITER_LOCK)) for folder in place.folders())


def _checked(
    place: Place,
    progress: Progress,
    needs_links: bool,
    saved: Snapshot | None,
    changes: drift.Drift | None = None,
) -> Snapshot:
    """The saved generation if it still holds, else the next. ``changes`` is its drift, if that is known."""
    while True:
        try:
            seen = None if saved is None else (saved, drift.measure(saved) if changes is None else changes)
        except Damaged:
            seen = None
        if seen and not seen[1]:
            return seen[0]
        try:
            return refresh(place, progress, seen=seen, needs_links=needs_links)
        except _Overtaken:
            saved, changes = _saved(place, needs_links), None


def _ask_unchecked(
    snapshot: Snapshot, check: Callable[[], drift.Drift], question: Callable[[Snapshot], T]
) -> tuple[list[T], drift.Drift | None]:
    """The answer, if there was one and no drift; and the drift, if it could be measured."""
    waits, changes, answers = [check], None, []

    def confirm() -> None:
        nonlocal changes
        if waits:
            changes = waits.pop()()
        if changes or changes is None:
            raise Outdated("the tree")

    snapshot.confirm = confirm
    try:
        try:
            answers.append(question(snapshot))
        finally:
            snapshot.confirm = lambda: None
            confirm()  # a failure too counts only for a current index
    except (Outdated, Damaged):
        return [], changes
    return answers, changes


def refresh(
    place: Place,
    progress: Progress,
    seen: tuple[Snapshot, drift.Drift] | None = None,
    damaged: tuple[Snapshot, str] | None = None,
    suspect: str = "",
    needs_links: bool = True,
) -> Snapshot:
    """Patch or build, as the one writer.

    ``seen`` is drift that was already measured, ``damaged`` a generation that must not be built
    on, and ``suspect`` a file to read again whatever its fingerprint says.
    """
    from coldstart.index.build import update

    writing = Writing(place, progress, yields=not needs_links)
    if not needs_links and not seen and (saved := _saved(place, False)) and not saved.is_linked():
        raise _Overtaken  # just before we began to watch for that
    with writing:
        scope = place.scope
        try:
            snapshot = load(place)
            if snapshot is None:
                return update.start(place, scope, progress, needs_links)
            scope, is_linked = snapshot.manifest.scope, snapshot.is_linked()
            if damaged and _is_same(snapshot, damaged[0]):
                raise Damaged(damaged[1])
            changes = seen[1] if seen and _is_same(snapshot, seen[0]) else drift.measure(snapshot)
            if suspect and suspect in snapshot.catalog.ids and suspect not in changes.files:
                changes.files.append(suspect)
            if changes or not is_linked:
                return update.patch(place, snapshot, changes, progress, needs_links)
            return snapshot
        except Damaged as error:
            log_repair(place, str(error))
        return update.build(place, scope, progress)


def log_repair(place: Place, cause: str) -> None:
    stamp = time.strftime("%Y-%m-%d %H:%M:%S")
    files.append_capped(place.file(REPAIR_LOG), f"{stamp} rebuilt: {cause}", _REPAIR_LOG_BYTES)


def _is_same(one: Snapshot, other: Snapshot) -> bool:
    return bool(one.manifest.generation == other.manifest.generation)


class _Overtaken(Exception):
    """The writer that we were waiting for has published a generation."""


class Writing:
    """Holds the writer lock. While waiting for it, passes on the progress of whoever has it.

    One that ``yields`` stops waiting, by ``_Overtaken``, as soon as there is a new generation.
    """

    def __init__(self, place: Place, progress: Progress, yields: bool = False) -> None:
        self._lock = files.Lock(place.file(WRITER_LOCK))
        self._progress = progress
        self._shared_file = place.file(PROGRESS)
        self._started = time.monotonic()
        self._watched = [place.file(MANIFEST)] if yields else []
        self._marks = fingerprint.current(place.root, self._watched)
        self._root = place.root

    def __enter__(self) -> None:
        self._lock.acquire(self._report_wait)
        self._progress.shared_file = self._shared_file

    def __exit__(self, *_: object) -> None:
        self._progress.shared_file = ""
        files.remove(self._shared_file)
        self._lock.release()
        self._progress.finish()

    def _report_wait(self) -> None:
        if fingerprint.current(self._root, self._watched) != self._marks:
            raise _Overtaken
        try:
            with open(self._shared_file, encoding="utf-8", errors="replace") as file:
                self._progress.tick(file.read(200))
        except OSError:
            if time.monotonic() - self._started > _SILENT_WAIT_SECONDS:
                self._progress.tick("waiting for another process to update the index")
