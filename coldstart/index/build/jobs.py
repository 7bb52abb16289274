"""Running the jobs of an update, here or in worker processes.

The files are cut into stripes, which the workers claim one after another, so that all finish
together however uneven the files or the cores are. A worker may crash or hang on any file. It
names each file before starting on it, so its stripes are done again with that one file spared.
"""

from __future__ import annotations

import os
import time
from itertools import chain, repeat

from coldstart.index.build import worker
from coldstart.index.build.progress import Progress
from coldstart.index.build.publish import new_name
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import Snapshot
from coldstart.system import fastjson, files, launch, portable
from coldstart.system.errors import Damaged, Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    import subprocess
    from collections.abc import Callable, Iterator

    from coldstart.index.build.job import Job, Result, Stripe

_MOST_WORKERS = 8  # each takes over 100 MB, and more segments slow every query
# Neighbouring files share words and imports, so a stripe is as long as it can be without leaving
# a worker alone at the end: this share of what is left for each, within these bounds on its size.
_STRIPE_SHARE = 0.3
_LEAST_STRIPE_SHARE, _MOST_STRIPE_SHARE = 0.004, 0.25  # of a worker's whole load
_POLL_SECONDS = 0.005
_HUNG_SECONDS = 3 * worker.FILE_SECONDS  # on one file; the worker's own limit should have ended it
_PARTING_SECONDS = 3
_MOST_CRASHES = 20  # beyond that the fault is not a file's


def worker_count() -> int:
    return min(portable.core_count(), _MOST_WORKERS)


def cut_into_stripes(sizes: dict[int, int], workers: int, load: int) -> list[Stripe]:
    """Runs of neighbouring files, in order, which get shorter towards the end."""
    left = sum(sizes.values())
    stripes: list[Stripe] = []
    members, size = [], 0
    for file in sorted(sizes):
        members.append(file)
        size += sizes[file]
        wanted = min(left * _STRIPE_SHARE / workers, load * _MOST_STRIPE_SHARE)
        if size == left or size >= max(wanted, load * _LEAST_STRIPE_SHARE):
            stripes.append((size, members))
            members, size, left = [], 0, left - size
    return stripes


class Jobs:
    def __init__(self, place: Place, progress: Progress) -> None:
        self._place = place
        self._progress = progress
        self._started: list[_Worker] = []

    def here(self, job: Job, members: list[int], snapshot: Snapshot) -> list[Result]:
        if not members:
            return []
        return [worker.perform({**job, "out": self._new_table(job)}, members, snapshot)]

    def in_workers(self, verb: str, job: Job, sizes: dict[int, int], least: int, most: int) -> list[Result]:
        """One result for each segment. A worker is started for ``least`` bytes, and takes on about ``most``."""
        from functools import partial

        results: list[Result] = []
        job, left, crashes = {**job, "spared": []}, dict(sizes), 0
        while left:
            total = sum(left.values())
            workers = min(worker_count(), total // least + 1)
            segments = workers * (total // (most * workers) + 1)
            load = total // segments + 1
            job["stripes"], job["claims"] = cut_into_stripes(left, workers, load), self._new_stem()
            # The last ones may take more, so that what a slower one leaves needs no further segment.
            loads = chain(repeat(load, segments - workers), repeat(load * 3 // 2))
            for each in self._run_all(job, workers, loads, partial(self._tick, verb, sizes, left)):
                if each.result is None:
                    job["spared"] += each.last_file()
                    crashes += 1
                elif each.result["files"]:
                    results.append(each.result)
                    for file in each.result["files"]:
                        del left[file]
            if crashes > _MOST_CRASHES:
                raise self._dying()
        return results

    def start_beside(self, job: Job) -> None:
        """Start a job without files, which runs while the others do."""
        self._start(job)

    def result_of(self, job: Job, doing: str) -> Result:
        """Wait for a job that was started beside the others. Do it now if it was not, or if it died."""
        for each in self._started:
            if each.job is job:
                while not each.has_ended():
                    self._progress.tick(doing)
                    time.sleep(_POLL_SECONDS)
                if each.result is not None:
                    return each.result
        return worker.perform(job, [], None)

    def cancel(self) -> None:
        for each in self._started:
            each.kill()

    def _run_all(
        self, job: Job, workers: int, loads: Iterator[int], tick: Callable[[int], None]
    ) -> list[_Worker]:
        """Keep the workers coming until every stripe is claimed, or one of them has died."""
        last_claim = worker.claim_path(job, len(job["stripes"]) - 1)
        mine: list[_Worker] = []
        while True:
            ended = [each for each in mine if each.has_ended()]
            running = len(mine) - len(ended)
            if running < workers and all(each.result for each in ended) and not os.path.exists(last_claim):
                mine.append(self._start({**job, "out": self._new_table(job), "load": next(loads)}))
            elif running:
                tick(sum(each.begun for each in mine))
                time.sleep(_POLL_SECONDS)
            else:
                return mine

    def _tick(self, verb: str, sizes: dict[int, int], left: dict[int, int], begun: int) -> None:
        self._progress.tick(f"{verb} {len(sizes) - len(left) + begun:,} of {len(sizes):,} files")

    def _start(self, job: Job) -> _Worker:
        self._started.append(_Worker(job, self._new_stem()))
        self._started[-1].start()
        return self._started[-1]

    def _new_stem(self) -> str:
        return self._place.file(f"job.{files.unique_name()}")

    def _new_table(self, job: Job) -> str:
        return self._place.file(new_name(job["kind"]))

    def _dying(self) -> Refusal:
        return Refusal(
            "an index worker keeps dying. Check the free memory, and the free space in "
            f"{self._place.writable()}; --exclude leaves folders out."
        )


class _Worker:
    """One job in a process. They talk through files, which need no threads on any platform."""

    def __init__(self, job: Job, stem: str) -> None:
        self.job = job
        self.result: Result | None = None  # stays so if it dies
        self.begun = 0  # files
        self._input, self._output = stem + ".in.tmp", stem + ".out.tmp"
        self._marks = b""
        self._heard_at = 0.0
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        import subprocess

        from coldstart.system import interrupts

        files.write_json(self._input, self.job)
        files.write_atomically(self._output, b"")
        with open(self._input, "rb") as source, open(self._output, "ab") as sink, interrupts.held_back():
            self._process = subprocess.Popen(
                [*launch.own_command(), "--worker"], stdin=source, stdout=sink, stderr=subprocess.DEVNULL,
                cwd=os.path.abspath(os.sep), **portable.child_options(),
            )  # fmt: skip

    def has_ended(self) -> bool:
        from coldstart.system import interrupts

        if self._process is None:
            return True
        with interrupts.held_back():
            status = self._process.poll()
        if status is not None:
            self._process = None
            self._collect()
            return True
        begun = os.path.getsize(self._output) // worker.MARK_BYTES
        if begun != self.begun:
            self.begun, self._heard_at = begun, time.monotonic()
        elif begun and time.monotonic() - self._heard_at > _HUNG_SECONDS:
            self._process.kill()
        return False

    def last_file(self) -> list[int]:
        """The file that it had begun when it died, if any."""
        return list(map(int, self._marks.split()[-1:]))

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
            self._marks, brace, report = file.read().partition(b"{")
        self.begun = len(self._marks) // worker.MARK_BYTES
        if not report.endswith(b"\n"):
            return
        result = fastjson.loads(brace + report)
        if "damaged" in result:
            raise Damaged(result["damaged"])
        if "error" in result:
            raise Refusal(result["error"])
        self.result = result
