"""Reading one generation of the index.

Every file is a table (see ``system.tables``) and, but for the manifest, is never changed once
written. A generation is published by renaming a new manifest into place.

manifest.jsonl
    "manifest"    the fields of ``Manifest``, in order
catalog.*
    "count", and one key per column of ``catalog.Catalog``; for the largest columns, see ``columns``.
text.*            what was read from a set of files
    #<id>o        the outline of the file's facts, after its language; symbols and imports by columns
    #<id>b        their body: [[[ref, argument count, line, line, ...]], uses]
    #<id>l        their locals: {name: [first line, last line, ref, ...]}
    w<stem>       postings of a word, c<stem> of joined words; Nw and Nc of the same in names
    d<name>       files that define the name
    n<name>       files of that base name
    f<key>        files that the linker filed under the key
links.*           where a set of files point
    #<id>         imports and bases: [[[target, reason]], [[type, target, base]]]
    #<id>c        calls: [[target, {symbol: sites}]]
    i<target>     [[id, reason]]
    k<target>     [[id, {symbol: sites}]]        sites: line, argument count, line, ...
    o<target>     [[id, {symbol: choices}]]      see ``link.records.Links.choices``
    s<target>     [[id, type, base]]
    p<key>        [[id, sites]] for calls known only by name
    a<question>   files whose links rest on the answer
history.*
    See ``history``.

A patch adds segments that hold only the files concerned. What older segments say of those files
stays on disk and is skipped, since the catalog names each file's one current segment of each kind.
A generation may leave files unlinked, with no home among the link segments; the next one links them.
Ids depend on the order of past patches, so nothing shown to a user may depend on them.
"""

from __future__ import annotations

import os

from coldstart.index.store import keys, roles
from coldstart.index.store.catalog import Catalog
from coldstart.index.store.place import MANIFEST, Place
from coldstart.languages.engine.facts import Facts
from coldstart.repo import fingerprint
from coldstart.repo.read import Unreadable, read_bytes, to_text
from coldstart.system.errors import Damaged
from coldstart.system.tables import Table
from coldstart.text.decode import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    SegmentRow = tuple[str, int, int, int]  # its file, its number, files written, files still current

TEXT, LINKS = "text", "links"


class Outdated(Exception):
    """A file on disk is no longer what the index describes. The argument is its path."""


class Manifest:
    """What makes up one generation. Files are named within the index's folder."""

    __slots__ = ("root", "scope", "events", "generation", "saved", "catalog", "history", "segments")

    def __init__(
        self,
        root: str,
        scope: list[str],
        events: dict[str, tuple[float, str]] | None = None,
        generation: str = "",
        saved: float = 0.0,
        catalog: str = "",
        history: str = "",
        segments: dict[str, list[SegmentRow]] | None = None,
    ) -> None:
        self.root = root
        self.scope = scope
        self.events = events or {}  # the last rebuild and patch: when, and a few words
        self.generation = generation
        self.saved = saved
        self.catalog = catalog
        self.history = history
        self.segments = segments or {TEXT: [], LINKS: []}

    def row(self) -> list[Any]:
        return [getattr(self, name) for name in self.__slots__]


def read_manifest(folder: str) -> Manifest:
    return Manifest(*Table(os.path.join(folder, MANIFEST), is_replaced=True).get("manifest"))


class Segment:
    __slots__ = ("table", "number", "written", "current")

    def __init__(self, table: Table, number: int, written: int, current: int) -> None:
        self.table = table
        self.number = number
        self.written = written
        self.current = current

    def row(self) -> SegmentRow:
        return os.path.basename(self.table.path), self.number, self.written, self.current


class Snapshot:
    """All its files are opened at once, so a later writer cannot take them away."""

    def __init__(self, manifest: Manifest, folders: list[str]) -> None:
        self.root = manifest.root
        self.manifest = manifest
        # Raises Outdated if a drift check that is under way finds any. Call it before slow work on the tree.
        self.confirm: Callable[[], None] = lambda: None
        self.catalog = Catalog(_open(folders, manifest.catalog) if manifest.catalog else None)
        self.segments = {
            kind: [Segment(_open(folders, row[0]), *row[1:]) for row in rows]
            for kind, rows in manifest.segments.items()
        }
        self.history = _open(folders, manifest.history) if manifest.history else None

    def tables(self) -> list[Table]:
        segments = [segment.table for segments in self.segments.values() for segment in segments]
        return segments + [table for table in (self.catalog.table, self.history) if table]

    def homes(self, kind: str) -> list[int]:
        return self.catalog.text_homes if kind == TEXT else self.catalog.link_homes

    def file_count(self) -> int:
        return sum(segment.current for segment in self.segments[TEXT])

    def is_linked(self) -> bool:
        """If not, what points at a file is not known, and a file without a home must be linked on demand."""
        return self.file_count() == sum(segment.current for segment in self.segments[LINKS])

    def files(self) -> list[int]:
        """The indexed files, in no particular order."""
        return [file for file, role in enumerate(self.catalog.roles) if role != roles.UNINDEXED]

    def id_of(self, path: str) -> int | None:
        file = self.catalog.ids.get(path)
        return None if file is None or self.catalog.roles[file] == roles.UNINDEXED else file

    def postings(self, key: str, kind: str = TEXT) -> list[Any]:
        """What the current segments hold under a key, in no particular order."""
        found: list[Any] = []
        for segment in self.segments[kind]:
            found += self.still_current(kind, segment, key, segment.table.get(key, ()))
        return found

    def postings_from(self, prefix: str, kind: str = TEXT) -> dict[str, list[Any]]:
        """The same for every key that starts with the prefix."""
        found: dict[str, list[Any]] = {}
        for segment in self.segments[kind]:
            for key, entries in segment.table.items(prefix):
                found.setdefault(key, []).extend(self.still_current(kind, segment, key, entries))
        return {key: found[key] for key in sorted(found) if found[key]}

    def files_under(self, key: str, kind: str = TEXT) -> list[int]:
        return [entry >> keys.WEIGHT_BITS for entry in self.postings(key, kind)]

    def still_current(self, kind: str, segment: Segment, key: str, entries: list[Any]) -> list[Any]:
        if segment.current == segment.written or not entries:
            return entries
        homes, number, shift = self.homes(kind), segment.number, keys.WEIGHT_BITS
        if key.startswith(keys.PACKED):
            return [entry for entry in entries if homes[entry >> shift] == number]
        return [entry for entry in entries if homes[entry[0]] == number]

    def row(self, kind: str, file: int, part: str = "") -> Any:
        home = self.homes(kind)[file]
        for segment in self.segments[kind]:
            if segment.number == home:
                row = segment.table.get(keys.row_key(file, part))
                if row is not None:
                    return row
        raise Damaged(f"no {kind} segment holds {self.catalog.paths[file]}")

    def outline(self, file: int) -> tuple[str, Facts]:
        """The file's language, and its facts without calls and uses."""
        language, outline = self.row(TEXT, file, keys.OUTLINE)
        return language, Facts.from_rows(outline)

    def read(self, file: int) -> str:
        """The text that was indexed, from disk, so that stored line numbers hold for it."""
        path = self.catalog.paths[file]
        try:
            content = read_bytes(self.root, path)
        except Unreadable:
            raise Outdated(path) from None
        if fingerprint.digest(content) != self.catalog.digests[file]:
            raise Outdated(path)
        encoding = self.catalog.encodings.get(path, "")
        if self.catalog.is_masked[file] == "n":  # looking for them again would import and compile patterns
            return decode(content, encoding) or ""
        return to_text(path, content, encoding) or ""


def load(place: Place) -> Snapshot | None:
    """The newest generation that opens, or None if none was ever saved."""
    folders = place.folders()
    manifests, damage = [], None
    for folder in folders:
        try:
            if os.path.exists(os.path.join(folder, MANIFEST)):
                manifests.append(read_manifest(folder))
        except Damaged as error:
            damage = error
    for manifest in sorted(manifests, key=lambda manifest: -manifest.saved):
        try:
            if manifest.root == place.root:
                return Snapshot(manifest, folders)
        except Damaged as error:
            damage = error
    if damage:
        raise damage
    return None


def _open(folders: list[str], name: str) -> Table:
    for folder in folders[:-1]:
        if os.path.exists(os.path.join(folder, name)):
            return Table(os.path.join(folder, name))
    return Table(os.path.join(folders[-1], name))
