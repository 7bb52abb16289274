"""Keeping Ctrl-C out of the calls of ``subprocess`` that cannot take it.

Inside ``Popen()`` it loses a child that has started. Inside ``poll()`` or ``wait()`` it can leave a
lock held, on which a later ``wait()`` without a timeout hangs.
"""

from __future__ import annotations

import signal
import subprocess
from contextlib import ExitStack, contextmanager, suppress

from coldstart.system import portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


@contextmanager
def held_back() -> Iterator[None]:
    """Run our handlers of SIGINT and SIGTERM only after the block. A signal mask would pass to the child."""
    arrived: list[int] = []
    handlers = {}
    try:
        with suppress(ValueError):  # not the main thread, which alone is interrupted
            for kind in (signal.SIGINT, signal.SIGTERM):
                if callable(signal.getsignal(kind)):
                    handlers[kind] = signal.signal(kind, lambda number, _: arrived.append(number))
        yield
    finally:
        for kind, handler in handlers.items():
            signal.signal(kind, handler)
        for number in arrived:
            signal.raise_signal(number)


def run(
    command: list[str],
    folder: str,
    stdin: bytes,
    env: dict[str, str] | None = None,
    seconds: float | None = None,
) -> subprocess.CompletedProcess[bytes]:
    """``subprocess.run`` with the output captured, which leaves no child behind whenever it is interrupted."""
    pipe = subprocess.PIPE
    with ExitStack() as ending:
        with held_back():
            process = subprocess.Popen(
                command, cwd=folder, env=env, stdin=pipe, stdout=pipe, stderr=pipe, **portable.child_options()
            )
            ending.enter_context(process)
            ending.callback(_end, process)
        printed, complaint = process.communicate(stdin, seconds)
    return subprocess.CompletedProcess(command, process.returncode, printed, complaint)


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(subprocess.TimeoutExpired):
        process.wait(1)
