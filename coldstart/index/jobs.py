"""Running the jobs of an update, here or in worker processes.

A worker may crash or hang on any file. It names each file before starting on it, so the job is
run again with that one file spared, and the build goes on.
"""

from __future__ import annotations

import os
import time

from coldstart.index import worker
from coldstart.index.place import Place
from coldstart.index.progress import Progress
from coldstart.index.snapshot import Snapshot
from coldstart.system import fastjson, files, launch, portable
from coldstart.system.errors import Damaged, Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess

    from coldstart.index.worker import Job, Result

_MOST_WORKERS = 8  # each takes over 100 MB, and more segments slow every query
_STRIPE = 24  # neighbouring files share words and imports, so they go to the same worker
_POLL_SECONDS = 0.01
_HUNG_SECONDS = 3 * worker.FILE_SECONDS  # on one file; the worker's own limit should have ended it
_PARTING_SECONDS = 3
_MOST_CRASHES = 20  # of one job; beyond that the fault is not a file's


def worker_count() -> int:
    return min(portable.core_count(), _MOST_WORKERS)


def share_out(sizes: dict[int, int], least: int, most: int) -> list[list[int]]:
    """Deal the files into even shares, each sorted: one for each worker, or more where they exceed ``most``."""
    total, workers = sum(sizes.values()), worker_count()
    count = min(workers, total // least + 1) * (total // (most * workers) + 1)
    ordered = sorted(sizes)
    stripe = max(1, min(len(ordered) // (count * 8), _STRIPE * count * count))
    shares: list[list[int]] = [[] for _ in range(count)]
    loads = [0] * count
    stripes = [ordered[start : start + stripe] for start in range(0, len(ordered), stripe)]
    for load, members in sorted(((sum(map(sizes.__getitem__, s)), s) for s in stripes), reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest] += members
        loads[lightest] += load
    return [sorted(share) for share in shares if share]


class Jobs:
    def __init__(self, place: Place, progress: Progress) -> None:
        self._place = place
        self._progress = progress
        self._started: list[_Worker] = []

    def here(self, jobs: list[Job], snapshot: Snapshot | None = None) -> list[Result]:
        return [worker.perform(job, lambda _: None, snapshot) for job in jobs]

    def in_workers(self, verb: str, jobs: list[Job]) -> list[Result]:
        total = sum(len(job["files"]) for job in jobs)
        mine: list[_Worker] = []
        while True:
            running = sum(not each.poll() for each in mine)
            for job in jobs[len(mine) : len(mine) + worker_count() - running]:
                mine.append(self._start(job))
                running += 1
            if not running:
                return [each.result for each in mine]
            self._progress.tick(f"{verb} {sum(each.begun for each in mine):,} of {total:,} files")
            time.sleep(_POLL_SECONDS)

    def start_beside(self, job: Job) -> None:
        """Start a job that runs while the others do."""
        self._start(job)

    def result_of(self, job: Job, doing: str) -> Result:
        """Wait for a job that was started beside the others, or else do it now."""
        for each in self._started:
            if each.job is job:
                while not each.poll():
                    self._progress.tick(doing)
                    time.sleep(_POLL_SECONDS)
                return each.result
        return self.here([job])[0]

    def cancel(self) -> None:
        for each in self._started:
            each.kill()

    def _start(self, job: Job) -> _Worker:
        self._started.append(_Worker(job, self._place.file(f"job.{files.unique_name()}")))
        self._started[-1].start()
        return self._started[-1]


class _Worker:
    """One job in a process. They talk through files, which need no threads on any platform."""

    def __init__(self, job: Job, stem: str) -> None:
        self.job = job
        self.result: Result = {}
        self.begun = 0  # files
        self._input, self._output = stem + ".in.tmp", stem + ".out.tmp"
        self._heard_at = 0.0
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        import subprocess

        files.write_json(self._input, self.job)
        files.write_atomically(self._output, b"")
        with open(self._input, "rb") as source, open(self._output, "ab") as sink:
            self._process = subprocess.Popen(
                [*launch.own_command(), "--worker"], stdin=source, stdout=sink, stderr=subprocess.DEVNULL,
                cwd=os.path.abspath(os.sep), **portable.child_options(),
            )  # fmt: skip
        self.begun, self._heard_at = 0, time.monotonic()

    def poll(self) -> bool:
        """Whether the result is in."""
        if self._process is None:
            return True
        ended = self._process.poll() is not None
        begun = min(os.path.getsize(self._output), len(self.job.get("files", ())))
        if begun != self.begun:
            self.begun, self._heard_at = begun, time.monotonic()
        if ended:
            self._collect()
        elif begun and time.monotonic() - self._heard_at > _HUNG_SECONDS:
            self._process.kill()
        return self._process is None

    def kill(self) -> None:
        import subprocess

        if self._process is not None:
            self._process.terminate()  # so that it can end its git
            try:
                self._process.wait(_PARTING_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.kill()
                self._process.wait()

    def _collect(self) -> None:
        with open(self._output, "rb") as file:
            printed = file.read()
        report = printed.lstrip(worker.BEGIN_MARK)
        if not report.endswith(b"\n"):
            self._spare(len(printed) - len(report))
            return
        self._process = None
        self.result = fastjson.loads(report)
        if "damaged" in self.result:
            raise Damaged(self.result["damaged"])
        if "error" in self.result:
            raise Refusal(self.result["error"])

    def _spare(self, begun: int) -> None:
        spared = self.job.setdefault("spared", [])
        if len(spared) >= _MOST_CRASHES or (not begun and -1 in spared):
            raise Refusal(
                "an index worker keeps dying. Check the free memory, and the free space in "
                f"{os.path.dirname(self._input)}; --exclude leaves folders out."
            )
        spared.append(self.job["files"][begun - 1] if begun else -1)
        self.start()
