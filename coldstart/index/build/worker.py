"""Doing one job of an update, and the process that does nothing else."""

from __future__ import annotations

import gc
import os
import sys

from coldstart.index.store.snapshot import TEXT, Manifest, Snapshot
from coldstart.system import fastjson, files
from coldstart.system.errors import Damaged, explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from coldstart.index.build.job import Job, Result

FILE_SECONDS = 10  # to extract or link one file; the largest real ones take under one
MARK_BYTES = 8  # a file's id, printed before it is touched; the result follows as one line of JSON


def perform(job: Job, members: Iterable[int], snapshot: Snapshot | None) -> Result:
    """The files come in rising order."""
    if job["kind"] == "history":
        from coldstart.index.build.history_segment import write_history

        return write_history(job["root"], job["earlier"], job["out"])
    snapshot = snapshot or Snapshot(Manifest(*job["manifest"]), job["folders"])
    snapshot.catalog.make_writable()
    if job["kind"] == TEXT:
        from coldstart.index.build.text_segment import write_text_segment

        return write_text_segment(job, snapshot, members, FILE_SECONDS)
    from coldstart.index.build.link_segment import write_link_segment

    return write_link_segment(job, snapshot, members, FILE_SECONDS)


def claim_path(job: Job, stripe: int) -> str:
    return f"{job['claims']}.{stripe}.tmp"


def serve_job() -> int:
    """``coldstart --worker``: read a job from stdin and report on stdout."""
    import signal

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    if hasattr(sys, "getrefcount"):  # PyPy counts no references
        gc.disable()  # a job is short, and what it drops is freed by its counts of references
    os.environ["GIT_FLUSH"] = "0"  # or git's log wakes this process for every commit
    parent = os.getppid()
    try:
        job = fastjson.loads(sys.stdin.buffer.read())
        result = perform(job, _claimed_files(job, parent), None)
    except Damaged as error:
        result = {"damaged": str(error)}
    except Exception as error:
        result = {"error": explain(error)}
    sys.stdout.buffer.write(fastjson.dumps(result).encode() + b"\n")
    return 0


def _claimed_files(job: Job, parent: int) -> Iterator[int]:
    """The files of each stripe that no other worker has claimed, until they amount to the job's load."""
    load = 0
    for number, (size, members) in enumerate(job["stripes"]):
        try:
            os.close(os.open(claim_path(job, number), os.O_WRONLY | os.O_CREAT | os.O_EXCL, files.PRIVATE))
        except FileExistsError:
            continue
        for file in members:
            if os.getppid() != parent:
                raise KeyboardInterrupt  # nobody is left to want the result
            os.write(1, b"%*d" % (MARK_BYTES, file))
            yield file
        load += size
        if load >= job["load"]:
            return
