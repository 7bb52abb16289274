"""Keeping Ctrl-C out of the calls of ``subprocess`` that cannot take it.

Inside ``Popen()`` it loses a child that has started. Inside ``poll()`` or ``wait()`` it can leave a
lock held, on which a later ``wait()`` without a timeout hangs.
"""

from __future__ import annotations

import signal
from contextlib import contextmanager, suppress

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
