"""Pending changes to a repository's text files.

The repository is untrusted: a link is followed only to a plain file inside the root and outside ``.git``.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import NamedTuple

from coldstart.agents.editors import markdown
from coldstart.repo.read import Unreadable, read_bytes
from coldstart.repo.root import relative_path
from coldstart.repo.write import write_file
from coldstart.system.errors import Refusal
from coldstart.text.decode import decode

MAX_SETTINGS_BYTES = 4 << 20
_BOM = b"\xef\xbb\xbf"


class Unsuitable(Refusal):
    """The file is of a kind that we never write, so it holds nothing of ours."""


class Change(NamedTuple):
    path: str
    before: str | None  # None stands for no file
    after: str | None


class Draft:
    def __init__(self, root: str, wrote: dict[str, bool] | None = None) -> None:
        self.root = root
        # For the parts that carry no mark of ours: whether ``init`` wrote it, where that is known.
        self.wrote = dict(wrote or {})
        self._on_disk: dict[str, str | None] = {}
        self._edited: dict[str, str | None] = {}
        self._with_bom: set[str] = set()

    def read(self, path: str) -> str | None:
        """The text with the edits so far, without a BOM. Bytes that are not UTF-8 survive in it."""
        real = self._resolve(path)
        if real not in self._on_disk:
            self._on_disk[real] = self._edited[real] = self._load(real)
        return self._edited[real]

    def as_found(self, path: str) -> str:
        """The text before any edit; "" if there is none, or none that we would write to."""
        try:
            self.read(path)
            return self._on_disk[self._resolve(path)] or ""
        except Unsuitable:
            return ""

    def write(self, path: str, text: str | None) -> None:
        self.read(path)
        self._edited[self._resolve(path)] = text

    def edit(self, path: str, change: Callable[[str], str], start_with: str = "") -> None:
        """Apply an editor. A file that is absent or blank begins as ``start_with``."""
        present = self.read(path) or ""
        try:
            self.write(path, change(present if present.strip() else start_with))
        except ValueError as error:
            raise Refusal(f"{path}, {error}. It was left untouched. Mend it, then run this again.") from None

    def strip(self, path: str, remove: Callable[[str], str], leftovers: tuple[str, ...] = ()) -> None:
        """Apply a removal, and delete the file if that leaves only what ``init`` starts a file with."""
        before = self.read(path)
        if before and before.strip():
            self.edit(path, remove)
            after = self.read(path) or ""
            if after != before and "".join(after.split()) in ["".join(t.split()) for t in ("", *leftovers)]:
                self.write(path, None)

    def add_line(self, path: str, line: str, seems_ours: bool, start_with: str = "") -> None:
        """``seems_ours`` judges a line that is there already, unless its author is known."""
        before, part = self.read(path), f"{path} {line}"
        self.edit(path, lambda text: markdown.add_line(text, line), start_with)
        self.wrote[part] = self.read(path) != before or self.wrote.get(part, seems_ours)

    def remove_line(self, path: str, line: str, seems_ours: bool, leftovers: tuple[str, ...] = ()) -> None:
        if self.wrote.get(f"{path} {line}", seems_ours):
            self.strip(path, lambda text: markdown.remove_line(text, line), leftovers)

    def copy(self) -> Draft:
        twin = Draft(self.root, self.wrote)
        twin._on_disk, twin._edited = dict(self._on_disk), dict(self._edited)
        twin._with_bom = set(self._with_bom)
        return twin

    def exists(self, path: str) -> bool:
        return os.path.exists(os.path.join(self.root, path))

    def is_link(self, path: str) -> bool:
        return os.path.islink(os.path.join(self.root, path))

    def changes(self) -> list[Change]:
        found = (Change(path, before, self._edited[path]) for path, before in self._on_disk.items())
        return [change for change in found if change.before != change.after]

    def save(self) -> None:
        """Each file is replaced atomically and keeps its mode."""
        for path, _, after in self.changes():
            if after is None:
                os.unlink(os.path.join(self.root, path))
            else:
                mark = _BOM if path in self._with_bom else b""
                write_file(self.root, path, mark + after.encode(errors="surrogateescape"))

    def _resolve(self, path: str) -> str:
        real = relative_path(self.root, path)
        if not real or ".git" in real.lower().split("/"):
            raise Unsuitable(
                f"{path} leads through a link out of the working tree, where coldstart does not write. "
                "Replace the link with a copy, then run this again."
            )
        return real

    def _load(self, path: str) -> str | None:
        try:
            os.lstat(os.path.join(self.root, path))
            content = read_bytes(self.root, path, MAX_SETTINGS_BYTES)
        except FileNotFoundError:
            return None
        except NotADirectoryError:
            raise Unsuitable(
                f"{path} cannot be made: a file stands in place of its folder. Move it."
            ) from None
        except Unreadable as reason:
            raise Refusal(f"{path} is {reason}. Make it a readable text file, then run this again.") from None
        if b"\0" in content:
            was_ours = "coldstart" in (decode(content) or "")  # converted after we wrote to it
            raise (Refusal if was_ours else Unsuitable)(
                f"{path} is saved as UTF-16 or is binary, which clients do not read. Save it as UTF-8."
            )
        if content.startswith(_BOM):
            self._with_bom.add(path)
        return content.removeprefix(_BOM).decode(errors="surrogateescape")
