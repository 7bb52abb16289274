"""The keeper: poll, wait for a burst of changes to settle, refresh, tidy when idle."""

from __future__ import annotations

import gc
import os
import time

from coldstart import __version__
from coldstart.index import refresh
from coldstart.index.build import compact
from coldstart.index.build.progress import Progress
from coldstart.index.build.publish import name_tree, publish
from coldstart.index.store import drift
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import Snapshot, load
from coldstart.keeper import control, trees
from coldstart.notebook.read.opening import open_notebook
from coldstart.repo import fingerprint
from coldstart.system import files, state
from coldstart.system.errors import Damaged, Refusal, explain

_HEARTBEAT_SECONDS = 0.2  # between looks at the card, so that `stop` is quick
# Polling starts quick after a change or a query and slows down, until it takes this share of a core.
_QUICKEST_POLL_SECONDS, _SLOWEST_POLL_SECONDS = 0.25, 5.0
_BUSY_SHARE, _IDLE_SHARE = 0.1, 0.004
_BACK_OFF = 1.6
# A burst has settled after this much quiet, but is never waited out for longer than the second figure.
_SETTLE_SECONDS, _LONGEST_SETTLE_SECONDS = 0.15, 1.0
_TIDY_AFTER_SECONDS = 20
_RETRY_SECONDS = 60  # after a failure such as a full disk
_UNWANTED_SECONDS = 4 * 3600
_LOG_BYTES = 262_144


class _Dismissed(BaseException):
    """The keeper is to exit, whatever it is doing. The argument is why."""


def keep(place: Place) -> bool:
    """Be the tree's keeper until dismissed. False if it has one already."""
    folder = control.tree_folder(place.root)
    if not state.can_write(folder) or not state.can_write(os.path.dirname(control.log_file(place.root))):
        raise Refusal(f"a keeper must write to {state.home()}. Queries work without one.")
    if control.is_older(control.read_card(place.root).get("version", __version__)):
        control.stop(place.root)
    lock = files.Lock(os.path.join(folder, control.LOCK))
    for _ in range(3):  # a reader that asks whether we are alive holds the lock for an instant
        if lock.try_acquire():
            try:
                name_tree(folder, place.root)
                _Keeper(place, lock).run()
            finally:
                lock.release()
            return True
        time.sleep(0.01)
    return False


class _Keeper(Progress):
    """As the Progress of its own builds, it can be dismissed in the middle of one."""

    def __init__(self, place: Place, lock: files.Lock) -> None:
        super().__init__(quiet=True)
        self._place = place
        self._lock = lock
        self._card_file = os.path.join(control.tree_folder(place.root), control.CARD)
        self._card = {"pid": os.getpid(), "version": __version__, "started": time.time()}
        self._snapshot: Snapshot | None = None
        self._changed_at = time.monotonic()

    def run(self) -> None:
        os.utime(self._lock.path)
        files.write_json(self._card_file, self._card)
        self._log(f"started, version {__version__}, pid {os.getpid()}")
        try:
            pause = self._guarded_poll(0)
            self._check_dismissal()
            self._card["reconciled"] = time.time()
            files.write_json(self._card_file, self._card)
            trees.clear_unwanted()
            self._warm_notebook()
            while True:
                was_asked = self._rest(pause)
                pause = self._guarded_poll(0 if was_asked else pause)
        except _Dismissed as reason:
            self._log(f"exiting: {reason}")
        if self._lock.is_intact():
            files.remove(self._card_file)
        if not os.path.isdir(self._place.root):
            self._lock.release()
            self._snapshot = None
            gc.collect()  # closes its files: Windows deletes none that is open
            trees.clear_unwanted()

    def tick(self, line: str) -> None:
        self._check_dismissal()
        super().tick(line)

    def _warm_notebook(self) -> None:
        """Folding a freshly cloned notebook takes longer than a hook may."""
        try:
            open_notebook(self._place.root)
        except Exception as error:
            self._log(f"failed to read the notebook: {explain(error)}")

    def _guarded_poll(self, pause: float) -> float:
        """Poll once, and return how long to rest."""
        try:
            started = time.process_time()
            changed = self._poll()
            cost = min(time.process_time() - started, self._cost_limit())
        except Exception as error:
            self._check_dismissal()
            self._log(f"failed: {explain(error)}")
            self._snapshot = None
            return _RETRY_SECONDS
        if changed or not pause:
            return max(_QUICKEST_POLL_SECONDS, 0 if changed else cost / _BUSY_SHARE)
        return min(pause * _BACK_OFF, max(_SLOWEST_POLL_SECONDS, cost / _IDLE_SHARE))

    def _cost_limit(self) -> float:
        """Tidying is part of a poll now and then, and must not count as what polling costs."""
        return 0.05 + (self._snapshot.file_count() / 100_000 if self._snapshot else 0)

    def _poll(self) -> bool:
        try:
            if self._snapshot is None or not self._snapshot.is_linked() or drift.measure(self._snapshot):
                self._snapshot = load(self._place)  # a reader may have done the work
                changes = drift.measure(self._snapshot) if self._snapshot else None
                if not self._snapshot or changes or not self._snapshot.is_linked():
                    self._settle(changes)
                    self._refresh()
                self._changed_at = time.monotonic()
                return True
            if self._changed_at and time.monotonic() - self._changed_at > _TIDY_AFTER_SECONDS:
                self._changed_at = 0
                self._tidy()
        except Damaged as error:
            self._refresh((self._snapshot, str(error)) if self._snapshot else None)
        return False

    def _settle(self, changes: drift.Drift | None) -> None:
        paths = changes.files + changes.folders + changes.controls if changes else []
        deadline = time.monotonic() + _LONGEST_SETTLE_SECONDS
        earlier: list[int] = []
        while time.monotonic() < deadline:
            marks = fingerprint.current(self._place.root, paths)
            if marks == earlier:
                return
            earlier = marks
            time.sleep(_SETTLE_SECONDS)

    def _refresh(self, damaged: tuple[Snapshot, str] | None = None) -> None:
        self._check_dismissal()
        started = time.time()
        events = refresh.refresh(self._place, self, damaged=damaged).manifest.events
        gc.collect()  # an idle keeper allocates too little for that to happen by itself
        for event, (when, detail) in events.items():
            if when >= started:
                self._log(f"{event}: {detail}")
        self._snapshot = load(self._place)  # afresh: polling needs few of the columns that writing loaded

    def _tidy(self) -> None:
        """Merge the patches, and check the files that no query has happened to read."""
        with refresh.Writing(self._place, self):
            self._snapshot = snapshot = load(self._place)
            if snapshot is None or not snapshot.is_linked():
                return
            if any(compact.untidy(snapshot, kind) for kind in snapshot.segments):
                compact.tidy(self._place, snapshot)
                publish(self._place, snapshot)
                self._log("compacted")
                for table in snapshot.tables():
                    table.verify()
        self._snapshot = load(self._place)

    def _rest(self, seconds: float) -> bool:
        """Sleep, and say whether a query came meanwhile."""
        asked_at = self._check_dismissal()
        for _ in range(max(1, round(seconds / _HEARTBEAT_SECONDS))):
            time.sleep(_HEARTBEAT_SECONDS)
            latest = self._check_dismissal()
        return latest != asked_at

    def _check_dismissal(self) -> float:
        """Returns the time of the last query."""
        if not os.path.isdir(self._place.root):
            raise _Dismissed("the root is gone")
        if not self._lock.is_intact():
            raise _Dismissed("the lock file is gone")
        if not os.path.exists(self._card_file):
            raise _Dismissed("asked to stop")
        asked_at = os.fstat(self._lock.descriptor).st_mtime
        if time.time() - asked_at > _UNWANTED_SECONDS:
            raise _Dismissed("no query for hours")
        return asked_at

    def _log(self, line: str) -> None:
        stamp = time.strftime("%Y-%m-%d %H:%M:%S")
        files.append_capped(control.log_file(self._place.root), f"{stamp} {line}", _LOG_BYTES)
