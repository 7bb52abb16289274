"""The folded notes and their look-up tables, cached so that a query reads only the lines it needs.

A large base table is written rarely. A small ``recent`` table, replaced atomically, names its base and
holds the notes folded since, with the differences that they make to the tables of ``tallies``. Either
may be damaged or deleted at any time; the catalog is then folded again from the logs. Where nothing
can be saved it works from memory.
"""

from __future__ import annotations

import os

from coldstart.notebook.store import cache, layout
from coldstart.notebook.store.note import Note
from coldstart.repo import fingerprint
from coldstart.system import files, portable
from coldstart.system.errors import Damaged, Refusal
from coldstart.system.tables import Table, write_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypedDict, TypeVar

    from coldstart.notebook.store.log import Fault
    from coldstart.notebook.store.tallies import Tally

    T = TypeVar("T")

    class About(TypedDict):
        format: str
        base: str  # the path of the base table
        folders: list[int]  # the fingerprints of the watched ones
        logs: int
        edition: str


_RECENT = "recent.table"
_NOTE = "note/"  # + id -> [fingerprint, the note's row or None, warnings]; [] once the log is gone
_ABOUT = "."  # -> About
_MOST_RECENT_NOTES = 64  # every change rewrites `recent`; past this it is merged into a new base
# Checking a log takes 3 microseconds. Past this many, a query that only decorates its answer with notes
# checks the two folders, which git, the Node tool and our writer all change, and each log that it shows.
_ALWAYS_CHECKED_LOGS = 1_000
_WATCHED_FOLDERS = [layout.LOGS, layout.PAGES]


class Catalog:
    def __init__(self, root: str, thorough: bool) -> None:
        self._root = root
        self._log_folder = os.path.join(root, layout.LOGS)
        self._forget()
        try:
            self._open_saved()
        except Damaged:
            self._forget()
        self._all_checked = False
        if (
            thorough
            or self._about["logs"] <= _ALWAYS_CHECKED_LOGS
            or self._about["folders"] != fingerprint.current(root, _WATCHED_FOLDERS)
        ):
            self.refresh()

    @property
    def edition(self) -> str:
        """Differs whenever any note does."""
        return self._about["edition"]

    def tally(self, name: str) -> Tally:
        """One of the tables of ``tallies``. Do not change it."""
        return self._surely(lambda: self._tally(name))

    def names(self, prefix: str) -> list[str]:
        """The tables whose name starts so. Some may be empty."""
        return self._surely(lambda: sorted(self._keys(prefix)))

    def note(self, note_id: str) -> Note | None:
        entry = self._surely(lambda: self._entry(note_id))
        if entry and not self._all_checked and [entry[0]] != self._marks(fingerprint.current, [note_id]):
            self.refresh()
            return self.note(note_id)
        return Note.from_row(entry[1]) if entry and entry[1] else None

    def notes(self) -> list[Note]:
        """Every note, by id."""
        if not self._all_checked:
            self.refresh()
        entries = self._surely(lambda: {**self._base_items(_NOTE), **self._recent_items(_NOTE)})
        return [Note.from_row(entry[1]) for _, entry in sorted(entries.items()) if entry and entry[1]]

    def refresh(self) -> None:
        """Fold every log that changed, and save the result."""
        self._surely(self._refresh)
        self._all_checked = True

    def reread(self, note_id: str) -> None:
        """Fold a log that was just appended to. The next ``refresh`` saves it."""
        self._surely(lambda: self._fold([note_id]))

    def _surely(self, work: Callable[[], T]) -> T:
        try:
            return work()
        except Damaged:
            self._forget()
            self._refresh()
            return work()

    def _forget(self) -> None:
        self._base: Table | None = None
        self._saved: Table | None = None  # `recent`, until it has to change
        self._recent: dict[str, Any] = {}
        self._about: About = {
            "format": cache.FORMAT,
            "base": "",
            "folders": [],
            "logs": 0,
            "edition": "",
        }
        self._unsaved = False

    def _open_saved(self) -> None:
        saved = Table(cache.newest(self._root, _RECENT), is_replaced=True)
        about = saved.get(_ABOUT, {})
        if about.get("format") == cache.FORMAT:
            self._base = Table(about["base"]) if about["base"] else None
            self._saved, self._about = saved, about

    def _recent_value(self, key: str) -> Any:
        return self._saved.get(key) if self._saved else self._recent.get(key)

    def _recent_items(self, prefix: str) -> dict[str, Any]:
        if self._saved:
            return dict(self._saved.items(prefix))
        return {key: value for key, value in self._recent.items() if key.startswith(prefix)}

    def _base_items(self, prefix: str) -> dict[str, Any]:
        return dict(self._base.items(prefix)) if self._base else {}

    def _keys(self, prefix: str) -> set[str]:
        return set(self._recent_items(prefix)).union(self._base.keys(prefix) if self._base else ())

    def _tally(self, name: str) -> Tally:
        tally: Tally = self._base.get(name, {}) if self._base else {}
        return _add(tally, self._recent_value(name) or {})

    def _entry(self, note_id: str) -> list[Any]:
        entry: list[Any] | None = self._recent_value(_NOTE + note_id)
        if entry is None and self._base:
            entry = self._base.get(_NOTE + note_id)
        return entry or []

    def _marks(self, measure: Callable[[str, list[str]], list[int]], ids: Iterable[str]) -> list[int]:
        names = [note_id + layout.LOG_SUFFIX for note_id in ids]
        try:
            return measure(self._log_folder, names)
        except OSError:
            return [fingerprint.ABSENT] * len(names)

    def _refresh(self) -> None:
        folders = fingerprint.take(self._root, _WATCHED_FOLDERS)
        known = self._tally("logs")
        marks = self._marks(fingerprint.current, known)
        changed = [note_id for (note_id, stored), mark in zip(known.items(), marks) if stored != mark + 1]
        if folders != self._about["folders"] or fingerprint.UNTRUSTED in folders:
            from coldstart.notebook.store import log

            changed += [note_id for note_id in log.list_ids(self._log_folder) if note_id not in known]
            self._about["folders"] = folders
            self._unsaved = True
        if changed:
            self._fold(changed)
        if self._unsaved:
            self._save()

    def _load_recent(self) -> None:
        self._recent, self._saved = self._recent_items("") if self._saved else self._recent, None
        self._recent.pop(_ABOUT, None)

    def _fold(self, ids: list[str]) -> None:
        from coldstart.notebook.store import fold

        self._load_recent()
        pending, queued = list(zip(ids, self._marks(fingerprint.take, ids))), set(ids)
        for note_id, mark in pending:  # grows: what is retracted from a log goes from its successors too
            old = self._entry(note_id)
            if old:
                self._count(-1, note_id, old[0], old[1] and Note.from_row(old[1]), old[2])
            self._recent[_NOTE + note_id] = []
            successors = Note.from_row(old[1]).successors if old and old[1] else []
            if mark != fingerprint.ABSENT:
                note, warnings = fold.load(self._root, note_id)
                if note:
                    fold.reopen_if_left_behind(note)
                    successors = successors + note.successors
                self._recent[_NOTE + note_id] = [mark, note and note.row(), warnings]
                self._count(1, note_id, mark, note, warnings)
            more = sorted(filter(layout.is_valid_id, set(successors) - queued))
            pending += zip(more, self._marks(fingerprint.take, more))
            queued.update(more)
        self._about["edition"] = files.unique_name()
        self._unsaved = True

    def _count(self, sign: int, note_id: str, mark: int, note: Note | None, warnings: list[Fault]) -> None:
        from coldstart.notebook.store import tallies

        for name, tally in tallies.of_log(note_id, mark, note, warnings).items():
            _add(self._recent.setdefault(name, {}), tally, sign)
        self._about["logs"] += sign

    def _save(self) -> None:
        self._load_recent()
        self._unsaved = False
        try:
            folder = cache.writable_folder(self._root)
            lock = files.Lock(os.path.join(folder, "catalog.lock"))
            if lock.try_acquire():  # else another process is saving much the same
                try:
                    self._save_in(folder)
                finally:
                    lock.release()
        except (OSError, Refusal):
            pass

    def _save_in(self, folder: str) -> None:
        base_is_gone = self._base is not None and not os.path.exists(self._base.path)
        if base_is_gone or len(self._recent_items(_NOTE)) > _MOST_RECENT_NOTES:
            self._merge_into(os.path.join(folder, f"base.{files.unique_name()}.table"))
        draft = os.path.join(folder, "draft.table")
        write_table(draft, sorted({**self._recent, _ABOUT: self._about}.items()))
        portable.replace(draft, os.path.join(folder, _RECENT))
        for name in os.listdir(folder):
            if name.startswith("base.") and os.path.join(folder, name) != self._about["base"]:
                files.remove(os.path.join(folder, name))

    def _merge_into(self, path: str) -> None:
        merged = self._base_items("")
        for key, value in self._recent.items():
            merged[key] = _add(merged[key], value) if key in merged and not key.startswith(_NOTE) else value
        write_table(path, sorted(item for item in merged.items() if item[1]))
        self._base, self._recent, self._about["base"] = Table(path), {}, path


def _add(tally: Tally, more: Tally, sign: int = 1) -> Tally:
    for name, number in more.items():
        tally[name] = tally.get(name, 0) + sign * number
        if not tally[name]:
            del tally[name]
    return tally
