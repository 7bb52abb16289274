"""Where one index is kept."""

from __future__ import annotations

import os

from coldstart import __version__
from coldstart.system import state
from coldstart.system.errors import Refusal

FORMAT = 66  # raise it when the store, or what any extractor or resolver yields, changes within a version
FOLDER_PREFIX = "index-"
FOLDER = f"{FOLDER_PREFIX}{__version__}-{FORMAT}"
MANIFEST, WRITER_LOCK, PROGRESS, REPAIR_LOG = "manifest.jsonl", "writer.lock", "progress.txt", "repairs.log"


class Place:
    """A working tree, and the folders that may hold its index.

    A ``scope`` (globs, ``!`` to exclude) makes it an index of its own, so that one narrowed query
    never narrows the next.
    """

    __slots__ = ("root", "cache_dir", "scope", "_name", "_writable")

    def __init__(self, root: str, cache_dir: str = "", scope: list[str] | None = None) -> None:
        self.root = root
        self.cache_dir = os.path.realpath(os.path.expanduser(cache_dir)) if cache_dir else ""
        self.scope = scope or []
        variant = "-" + state.key_for("\n".join(self.scope))[-16:] if self.scope else ""
        self._name = os.path.join(state.tree_name(root), FOLDER + variant)
        self._writable = ""

    @property
    def is_default(self) -> bool:
        return not self.cache_dir and not self.scope

    def folders(self) -> list[str]:
        """Where to look. A generation in a later folder may rest on files in an earlier one."""
        if self.cache_dir:
            return [os.path.join(self.cache_dir, self._name)]
        return state.readable(self._name, self.root)

    def writable(self) -> str:
        if not self._writable or not os.path.isdir(self._writable):
            if self.cache_dir and not state.can_write(self.folders()[0]):
                raise Refusal(
                    f"cannot write to --cache-dir {self.cache_dir}. Name a folder that you can write to."
                )
            self._writable = self.folders()[0] if self.cache_dir else state.writable(self._name, self.root)
        return self._writable

    def file(self, name: str) -> str:
        """The path of a file to write."""
        return os.path.join(self.writable(), name)
