"""How every command reaches the index: the options that choose it, and asking it a question."""

from __future__ import annotations

import os
import time

from coldstart.index.build.progress import Progress
from coldstart.index.refresh import answer_from
from coldstart.index.store.place import MANIFEST, WRITER_LOCK, Place
from coldstart.keeper import control
from coldstart.repo.root import find_root
from coldstart.system import files
from coldstart.system.command import FLAG, LIST, ROOT, TEXT, Option

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from coldstart.index.store.snapshot import Snapshot
    from coldstart.system.command import Arguments

    T = TypeVar("T")

INDEX_OPTIONS = [
    ROOT,
    Option("--include", LIST, "index only these folders or globs", "GLOB"),
    Option("--exclude", LIST, "leave these folders or globs out of the index", "GLOB"),
    Option("--cache-dir", TEXT, "keep the index here, with no keeper", "DIR"),
    Option("--no-daemon", FLAG, "start no keeper (also COLDSTART_NO_DAEMON=1)"),
    Option("--quiet", FLAG, "print no progress"),
]
WATCHER = "watcher"  # among the arguments, where the caller is a program: see Progress
_HANDOVER_SECONDS = 1.0  # for a new keeper to begin the first build, before the reader does it itself


def scope_of(arguments: Arguments) -> list[str]:
    return [*arguments["include"], *("!" + pattern for pattern in arguments["exclude"])]


def with_index(
    arguments: Arguments, question: Callable[[Snapshot], T], is_quick: bool = False, needs_links: bool = True
) -> T:
    """Answer from a current index, for a command that has INDEX_OPTIONS. The question may be asked twice."""
    place = Place(find_root(arguments["root"]), arguments["cache_dir"], scope_of(arguments))
    wants_keeper = place.is_default and not arguments["no_daemon"]
    progress = Progress(arguments["quiet"], arguments.get(WATCHER))
    is_new = not _exists(place)
    if is_new and not place.cache_dir:
        from coldstart.keeper import trees

        trees.clear_unwanted()
    if wants_keeper and is_new and control.ensure_running(place.root):
        # A first build may outlast the patience of whoever runs us. In the keeper it is not lost then.
        progress.tick("building the index")
        deadline = time.monotonic() + _HANDOVER_SECONDS
        while time.monotonic() < deadline and not (
            _exists(place) or files.is_locked(place.file(WRITER_LOCK))
        ):
            time.sleep(0.005)
    try:
        return answer_from(place, progress, question, is_quick, needs_links)
    finally:
        progress.finish()
        if wants_keeper:
            control.ensure_running(place.root)


def _exists(place: Place) -> bool:
    return any(os.path.exists(os.path.join(folder, MANIFEST)) for folder in place.folders())
