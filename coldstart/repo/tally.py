"""Counting what happens in a working tree, for ``doctor``. The counts never leave the state folder.

A counter is a file that grows by a byte for each event: its size is the count and its time that of the
last. So counting takes one append and no lock.
"""

from __future__ import annotations

import os

from coldstart.repo.root import find_root
from coldstart.system import files, state
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.system.command import Arguments

QUERIES, RECALLED, WRITTEN = "queries", "recalled", "written"
_QUERY_COMMANDS = ("find", "gs", "impact", "kb search", "kb lookup")


def of_hook(host: str, event: str) -> str:
    return f"{host}.{event.lower()}"


def add(root: str, counter: str, amount: int = 1) -> None:
    """Never fails."""
    try:
        try:
            descriptor = _open(state.readable(_folder(root), root)[0], counter)
        except (OSError, IndexError):
            descriptor = _open(state.writable(_folder(root), root), counter)
        try:
            os.write(descriptor, b"." * amount)
        finally:
            os.close(descriptor)
    except (OSError, Refusal):
        pass


def add_command(name: str, arguments: Arguments) -> None:
    """With --cache-dir, nothing is to be written elsewhere."""
    if name in _QUERY_COMMANDS and not arguments.get("cache_dir"):
        add(find_root(arguments["root"]), QUERIES)


def read(root: str, counter: str) -> tuple[int, float]:
    """The count, and the time of the last event or 0."""
    paths = (os.path.join(folder, counter) for folder in state.readable(_folder(root), root))
    found = [os.stat(path) for path in paths if os.path.isfile(path)]
    return sum(each.st_size for each in found), max((each.st_mtime for each in found), default=0)


def _folder(root: str) -> str:
    return os.path.join(state.tree_name(root), "tally")


def _open(folder: str, counter: str) -> int:
    return os.open(os.path.join(folder, counter), os.O_WRONLY | os.O_CREAT | os.O_APPEND, files.PRIVATE)
