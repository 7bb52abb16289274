"""Doing one job of an update, and the process that does nothing else."""

from __future__ import annotations

import gc
import os
import sys

from coldstart.index.snapshot import TEXT, Snapshot
from coldstart.system import fastjson
from coldstart.system.errors import Damaged, explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    # kind, root, out (the table to write), files (ids), spared (ids that crashed a worker), and more by kind
    Job = dict[str, Any]
    Result = dict[str, Any]

FILE_SECONDS = 10  # to extract or link one file; the largest real ones take under one
BEGIN_MARK = b"."  # printed before each file; the result follows as one line of JSON


def perform(job: Job, begin: Callable[[int], object], snapshot: Snapshot | None = None) -> Result:
    """``begin`` is told each file before it is touched."""
    if job["kind"] == "history":
        from coldstart.index.history_write import write_history

        return {"table": write_history(job["root"], job["earlier"], job["out"])}
    if job["kind"] == TEXT:
        from coldstart.index.text_write import write_text_segment

        return write_text_segment(job, begin, FILE_SECONDS)
    from coldstart.index.links_write import write_link_segment

    snapshot = snapshot or Snapshot(job["root"], job["manifest"], job["folders"])
    return write_link_segment(job, snapshot, begin, FILE_SECONDS)


def serve_job() -> int:
    """``coldstart --worker``: read a job from stdin and report on stdout."""
    import signal

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    parent = os.getppid()
    gc.disable()  # a job is short, and what it drops is freed by its counts of references
    os.environ["GIT_FLUSH"] = "0"  # or git's log wakes this process for every commit

    def begin(_: int) -> None:
        if os.getppid() != parent:
            raise KeyboardInterrupt  # nobody is left to want the result
        os.write(1, BEGIN_MARK)

    try:
        result = perform(fastjson.loads(sys.stdin.buffer.read()), begin)
    except Damaged as error:
        result = {"damaged": str(error)}
    except Exception as error:
        result = {"error": explain(error)}
    sys.stdout.buffer.write(fastjson.dumps(result).encode() + b"\n")
    return 0
