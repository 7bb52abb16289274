"""What ``unwire`` cannot tell from the files alone.

It deletes the keys, files and folders that it leaves empty. But some were there, empty, before ``init``.
For those alone, ``init`` notes in the user's state folder how to put them back. Without that note,
as on a teammate's machine, ``unwire`` works all the same and they go.
"""

from __future__ import annotations

import hashlib
import os

from coldstart.agents.wiring.draft import Change, Draft
from coldstart.system import files, state

_FOLDER = "wiring"


class Receipt:
    def __init__(self, root: str) -> None:
        self._root = root
        self._name = state.key_for(root) + ".json"
        self._places = [os.path.join(folder, self._name) for folder in state.readable(_FOLDER, root)]
        stored = next((found for found in map(files.read_json, self._places) if isinstance(found, dict)), {})
        # path -> [digest of what the removals leave, start, end, what stood between those offsets]
        self._repairs: dict[str, tuple[str, int, int, str]] = stored.get("repairs", {})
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
            self._repairs[change.path] = (_digest(left), start, len(left) - tail, lost)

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
        if not (self._repairs or self._empty_folders):
            return self.discard()
        stored = {"repairs": self._repairs, "emptyFolders": sorted(set(self._empty_folders))}
        return files.write_json(os.path.join(state.writable(_FOLDER, self._root), self._name), stored)

    def discard(self) -> None:
        for place in self._places:
            files.remove(place)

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
