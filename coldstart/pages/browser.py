"""Handing a page to the desktop's browser.

Not ``webbrowser``: without a display it starts a text-mode browser in our terminal, and waits for it.
"""

from __future__ import annotations

import os
import subprocess

from coldstart.system import portable

_VERDICT_SECONDS = 0.5  # an opener that is going to fail does so at once; one that works may never return


def show(path: str) -> bool:
    """Whether a browser was asked to open the file."""
    try:
        opener = portable.desktop_opener()
        return bool(opener) and _starts([*opener, path])
    except OSError:
        return False


def _starts(command: list[str]) -> bool:
    null = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=null, stdout=null, stderr=null, cwd=os.sep, **portable.child_options(detached=True)
    )
    try:
        return process.wait(_VERDICT_SECONDS) == 0
    except subprocess.TimeoutExpired:
        return True
