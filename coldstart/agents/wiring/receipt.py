"""What ``unwire`` cannot tell from the files alone.

A line or a server's entry may have been the user's. And ``unwire`` deletes the keys, files and folders that
it leaves empty, but some were there, empty, before. So ``init`` notes both in the user's state folder.
Without that note, as on a teammate's machine, the guidance tells what was wired, ``handwritten`` tells the
exceptions, and what is empty goes.
"""

from __future__ import annotations

import hashlib
import os
from typing import NamedTuple

from coldstart.agents.wiring import handwritten
from coldstart.agents.wiring.draft import Change, Draft
from coldstart.system import files, state

_FOLDER = "wiring"


class Repair(NamedTuple):
    digest: str  # of what the removals leave
    start: int
    end: int
    lost: str  # what stood between those offsets


class Receipt:
    def __init__(self, root: str) -> None:
        self._root = root
        self._name = state.key_for(root) + ".json"
        self._places = [os.path.join(folder, self._name) for folder in state.readable(_FOLDER, root)]
        stored = next((found for found in map(files.read_json, self._places) if isinstance(found, dict)), {})
        self.wrote: dict[str, bool] = stored.get("wrote", {})  # as in a Draft
        self.wrote.update(dict.fromkeys(handwritten.read(root), False))
        self._repairs = {path: Repair(*row) for path, row in stored.get("repairs", {}).items()}
        self._empty_folders: list[str] = stored.get("emptyFolders", [])

    def note(self, change: Change, unwired: str | None) -> None:
        """Record a file's first wiring, given what the removals would now leave of it."""
        self._repairs.pop(change.path, None)
        self._empty_folders += [folder for folder in _folders_of(change.path) if self._is_empty(folder)]
        if change.before is not None and change.before != unwired:
            left = unwired or ""
            start = _common_start(left, change.before)
            tail = _common_start(left[start:][::-1], change.before[start:][::-1])
            lost = change.before[start : len(change.before) - tail]
            self._repairs[change.path] = Repair(_digest(left), start, len(left) - tail, lost)

    def restore(self, draft: Draft) -> None:
        """Put back what the removals took too much, in the files that nobody has edited since."""
        for path, _, after in draft.changes():
            if path in self._repairs:
                digest, start, end, lost = self._repairs[path]
                left = after or ""
                if digest == _digest(left):
                    draft.write(path, left[:start] + lost + left[end:])

    def prune_folders(self, deleted: list[str]) -> None:
        for path in deleted:
            for folder in _folders_of(path):
                if folder not in self._empty_folders and self._is_empty(folder):
                    os.rmdir(os.path.join(self._root, folder))

    def save(self) -> None:
        repairs = {path: list(repair) for path, repair in self._repairs.items()}
        stored = {"wrote": self.wrote, "repairs": repairs, "emptyFolders": sorted(set(self._empty_folders))}
        files.write_json(os.path.join(state.writable(_FOLDER, self._root), self._name), stored)

    def discard(self, but_for: tuple[str, ...]) -> None:
        """Forget all but who wrote these parts."""
        for place in self._places:
            files.remove(place)
        self.wrote = {part: self.wrote[part] for part in but_for if part in self.wrote}
        self._repairs, self._empty_folders = {}, []
        if self.wrote:
            self.save()

    def _is_empty(self, folder: str) -> bool:
        full = os.path.join(self._root, folder)
        return os.path.isdir(full) and not os.listdir(full)


def _folders_of(path: str) -> list[str]:
    """Innermost first."""
    return [path[:at] for at in reversed(range(len(path))) if path[at] == "/"]


def _common_start(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
