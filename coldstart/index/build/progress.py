"""Telling the user, and readers who wait for us, how far a build is."""

from __future__ import annotations

import sys
import time

from coldstart.system import files
from coldstart.text.display import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_SHARE_SECONDS = 0.25
_LOG_SECONDS = (
    2.0  # between the first lines when stderr is no terminal; it doubles, as an agent pays for each
)


class Progress:
    def __init__(self, quiet: bool = False, watcher: Callable[[str], None] | None = None) -> None:
        self._watcher = watcher  # is told each line, and may raise to call the work off
        self.shared_file = ""  # where other processes read the latest line
        self._quiet = quiet or sys.stderr is None
        self._shown_at = self._shared_at = 0.0
        self._shown = ""
        self._pause = _LOG_SECONDS / 2

    def tick(self, line: str) -> None:
        """Report a line that the next one replaces. A subclass may raise here to call the work off."""
        if self._watcher:
            self._watcher(line)
        now = time.monotonic()
        if self.shared_file and now - self._shared_at > _SHARE_SECONDS:
            self._shared_at = now
            files.write_atomically(self.shared_file, line.encode())
        if self._quiet or line == self._shown:
            return
        if sys.stderr.isatty():
            self._write(f"\rcoldstart: {one_line(line)}".ljust(len(self._shown) + 12))
        elif not self._shown_at or now - self._shown_at > self._pause:
            self._pause *= 2
            self._write(f"coldstart: {one_line(line)}\n")
        else:
            return
        self._shown, self._shown_at = line, now

    def finish(self) -> None:
        if self._shown and sys.stderr.isatty():
            self._write("\r" + " " * (len(self._shown) + 12) + "\r")
        self._shown = ""

    def _write(self, text: str) -> None:
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except OSError:
            self._quiet = True
