"""Handing a page to the desktop's browser.

Not ``webbrowser``: without a display it starts a text-mode browser in our terminal, and waits for it.
"""

from __future__ import annotations

import os
import subprocess
import sys

from coldstart.system import portable

_VERDICT_SECONDS = 0.5  # an opener that is going to fail does so at once; one that works may never return


def show(path: str) -> bool:
    """Whether a browser was asked to open the file."""
    try:
        if sys.platform == "win32":
            os.startfile(path)
            return True
        opener = _opener()
        return opener is not None and _starts([opener, path])
    except OSError:
        return False


def _opener() -> str | None:
    if sys.platform == "darwin":
        return None if os.environ.get("SSH_CONNECTION") else portable.find_program("open")
    if os.environ.get("WSL_DISTRO_NAME") and portable.find_program("wslview"):
        return portable.find_program("wslview")
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return portable.find_program("xdg-open") if has_display else None


def _starts(command: list[str]) -> bool:
    null = subprocess.DEVNULL
    process = subprocess.Popen(
        command, stdin=null, stdout=null, stderr=null, cwd=os.sep, **portable.child_options(detached=True)
    )
    try:
        return process.wait(_VERDICT_SECONDS) == 0
    except subprocess.TimeoutExpired:
        return True
