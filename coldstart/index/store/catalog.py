"""The list of files, with one column for each thing that is known of all of them."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.system.tables import Table, write_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HISTORY = ".git"  # stands for the history among the problems
NOWHERE = 0  # the segment of a file that is not indexed
# Column -> its value for a file that is not indexed. The one-character columns are stored as strings.
_PER_FILE: dict[str, Any] = {
    "paths": "", "prints": 0, "digests": 0, "lengths": 0, "lines": 0, "importers": 0,
    "text_homes": NOWHERE, "link_homes": NOWHERE, "roles": roles.UNINDEXED, "plain": "n", "has_symbols": "n",
    "is_masked": "y",
}  # fmt: skip
_CHARACTERS = ("roles", "plain", "has_symbols", "is_masked")
_PAGED = ("paths", "prints", "digests")
_MOST_WHOLE = 12_000  # files; up to here, reading a paged column whole is quicker
# What is known of few files.
_BY_PATH = ("skipped", "problems", "link_problems", "unsearched", "undecodable", "symlinks")
_OTHERS = ("folders", "contents", "controls", "heads", "walk", "unread", "encodings", *_BY_PATH)


class Catalog:
    """A file's id is its place in the columns, and is never reused. A column is read on first use.

    In a large catalog the largest columns, and ``ids``, are those of ``columns`` until ``make_writable``.
    """

    paths: list[str]  # "" once the file has left the listing
    ids: dict[str, int]  # by path, for every listed file, indexed or not
    prints: list[int]  # fingerprints
    digests: list[int]
    lengths: list[int]  # in tokens
    lines: list[int]
    importers: list[int]  # how many files link to it
    text_homes: list[int]  # the number of the one segment whose word about the file counts
    link_homes: list[int]
    roles: list[str]
    plain: list[str]  # "y" when its bytes can be searched in place of its text: see repo.scan
    has_symbols: list[str]
    is_masked: list[str]  # "n" when nothing of its text is withheld
    folders: dict[str, int]  # fingerprints: see repo.listing.Listing
    contents: dict[str, int]
    controls: dict[str, int]
    heads: dict[str, int]  # fingerprints of the files that name HEAD
    walk: dict[str, Any]  # the rest of the Listing
    skipped: dict[str, str]  # path -> why it is not indexed
    problems: dict[str, str]  # path -> why its symbols are partial
    link_problems: dict[str, str]
    unsearched: dict[str, str]  # the skipped files that may hold text -> the kind of `Unreadable`
    undecodable: dict[str, str]  # indexed files of which only the ASCII is certain -> the reason
    symlinks: dict[str, str]  # skipped symbolic links -> their targets, as written
    unread: dict[str, str]  # of the Listing
    encodings: dict[str, str]  # those that are declared to git

    def __init__(self, table: Table | None = None) -> None:
        self.table = table
        self._count: int = table.get("count") if table else 0
        self._is_paged = self._count > _MOST_WHOLE

    def __getattr__(self, name: str) -> Any:
        if name not in _PER_FILE and name not in _OTHERS and name != "ids":
            raise AttributeError(name)
        setattr(self, name, value := self._read(name))
        return value

    def _read(self, name: str) -> Any:
        table = self.table
        if table and self._is_paged and name in (*_PAGED, "ids"):
            from coldstart.index.store.columns import Column, Ids

            return Ids(table, self.paths) if name == "ids" else Column(table, name, self._count)
        if name == "ids":
            ids = dict(zip(self.paths, range(len(self.paths))))
            ids.pop("", None)
            return ids
        if not table:
            return [] if name in _PER_FILE else {}
        if name in _PAGED:
            values: list[Any] = []
            for _, page in table.items(name + " "):
                values += page
            return values
        return list(table.get(name)) if name in _CHARACTERS else table.get(name)

    def make_writable(self) -> None:
        """Also for one who will look at most files."""
        if self._is_paged:
            self._is_paged = False
            for name in (*_PAGED, "ids"):
                vars(self).pop(name, None)

    def add(self, path: str) -> int:
        file = self.ids[path] = len(self.paths)
        for name, blank in _PER_FILE.items():
            getattr(self, name).append(blank)
        self.paths[file] = path
        return file

    def describe(self, file: int, values: dict[str, Any]) -> None:
        for name, value in values.items():
            getattr(self, name)[file] = "ny"[value] if isinstance(value, bool) else value

    def unindex(self, file: int) -> None:
        """Forget the file's content. Those who link to it still count until they are linked again."""
        for name, blank in _PER_FILE.items():
            if name not in ("paths", "prints", "importers"):
                getattr(self, name)[file] = blank
        for name in _BY_PATH:
            getattr(self, name).pop(self.paths[file], None)

    def partial(self) -> dict[str, str]:
        """Path -> why it is only partly indexed."""
        return self.undecodable | self.link_problems | self.problems

    def remove(self, file: int) -> None:
        self.unindex(file)
        del self.ids[self.paths[file]]
        self.paths[file], self.prints[file] = "", 0

    def is_rectangular(self) -> bool:
        return all(len(getattr(self, name)) == len(self.paths) for name in _PER_FILE)

    def save(self, path: str) -> None:
        from coldstart.index.store import columns

        entries = [("count", len(self.paths))]
        for name in (*_PER_FILE, *_OTHERS):
            value: Any = "".join(getattr(self, name)) if name in _CHARACTERS else getattr(self, name)
            entries += columns.pages_of(name, value) if name in _PAGED else [(name, value)]
        entries += columns.buckets_of(self.paths) if len(self.paths) > _MOST_WHOLE else []
        write_table(path, sorted(entries, key=lambda entry: entry[0]))
