"""Taking a spec from standard input unasked. An agent's shell often leaves that open and never writes to it."""

from __future__ import annotations

import os
import sys

from coldstart.notebook.store import limits
from coldstart.system import portable

_PATIENCE_SECONDS = 1.0  # for each piece: enough for a script to start, and little to wait for the guide
_PIECE_BYTES = 1 << 16


def read() -> bytes | None:
    """What was piped in, until it ends or falls silent. None if the input is open and nothing came."""
    pieces: list[bytes] = []
    size = 0
    try:
        if sys.stdin is None or sys.stdin.isatty():
            return b""
        descriptor = sys.stdin.fileno()
        while size <= limits.INPUT_BYTES:
            if not portable.wait_for_input(descriptor, _PATIENCE_SECONDS):
                return b"".join(pieces) or None
            pieces.append(os.read(descriptor, _PIECE_BYTES))
            size += len(pieces[-1])
            if not pieces[-1]:
                break
    except (OSError, ValueError):
        pass  # closed, or not a stream that can be read
    return b"".join(pieces)
