"""Starting, finding and stopping keepers.

A keeper is alive exactly while it holds its lock file, and runs only while its card, a small file
beside the lock, is its own. Stopping one is deleting its card. No signal is ever sent: a pid may
have been reused, and means nothing across sandboxes.
"""

from __future__ import annotations

import os
import time

from coldstart import __version__
from coldstart.system import files, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LOCK, CARD = "keeper.lock", "keeper.json"
_STOP_SECONDS = 10


def tree_folder(root: str) -> str:
    return os.path.join(state.home(), state.tree_name(root))


def log_file(root: str) -> str:
    return os.path.join(state.home(), "daemon", state.key_for(root) + ".keeper.log")


def is_switched_off() -> bool:
    return os.environ.get("COLDSTART_NO_DAEMON", "") not in ("", "0")


def is_alive(root: str) -> bool:
    return files.is_locked(os.path.join(tree_folder(root), LOCK))


def read_card(root: str) -> dict[str, Any]:
    card = files.read_json(os.path.join(tree_folder(root), CARD))
    return card if isinstance(card, dict) else {}


def is_older(version: object) -> bool:
    """Whether that version came before this one."""

    def numbers(text: object) -> list[int]:
        return [int(part) for part in str(text).split(".") if part.isdecimal()]

    return numbers(version) < numbers(__version__)


def ensure_running(root: str) -> bool:
    """Start the tree's keeper unless it runs or cannot, and note the query. Says whether one was started."""
    if is_switched_off():
        return False
    folder = tree_folder(root)
    if is_alive(root) and not is_older(read_card(root).get("version", __version__)):
        try:
            os.utime(os.path.join(folder, LOCK))
        except OSError:
            pass  # a read-only home
        return False
    if state.is_inside(os.path.realpath(folder), root) or not state.can_write(folder):
        return False
    from coldstart.system.launch import start_detached

    try:
        start_detached(["--daemon", "--root", root])
    except OSError:
        return False
    return True


def stop(root: str) -> bool:
    """Ask the tree's keeper to exit and wait for it. Says whether there was one and it is gone."""
    if not is_alive(root):
        return False
    deadline = time.monotonic() + _STOP_SECONDS
    while is_alive(root):
        files.remove(os.path.join(tree_folder(root), CARD))  # again: one just starting writes it late
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
