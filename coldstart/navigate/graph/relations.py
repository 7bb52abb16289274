"""The links of a snapshot, by path and symbol, in an order that never depends on file ids."""

from __future__ import annotations

from coldstart.index.store import keys, roles
from coldstart.index.store.catalog import NOWHERE
from coldstart.index.store.snapshot import LINKS, TEXT, Outdated, Snapshot
from coldstart.languages.engine.facts import FIELD, Facts, enclosing
from coldstart.languages.registry import category_of, language_of
from coldstart.repo.read import MAX_SCANNED_BYTES, read_text
from coldstart.system.memo import Memo
from coldstart.text import concordance
from coldstart.text.terms import parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from coldstart.languages.engine.facts import Symbol

    # Dotted symbol -> [line, argument count, line, argument count, ...]
    Sites = dict[str, list[int]]

Site = tuple[str, int]  # a path and a line
Address = tuple[str, str]  # a path and a dotted name

_WORTH_A_TABLE = 400  # symbols in a file; with fewer, going through them for each line is quicker
_MOST_KIN = 2000  # types followed through inheritance from one


class Relations:
    """Remembers what it has read, for the length of one query.

    A path must be an indexed file's, but for its text, role and outline: a large file has those too.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        concordance.forget()
        self.snapshot = snapshot
        self.paths = snapshot.catalog.paths
        self.ids = snapshot.catalog.ids
        self._outlines: Memo[str, tuple[str, Facts]] = Memo(lambda path: _outline(snapshot, path))
        self._rows: Memo[tuple[str, str], Any] = Memo(_rows_of(snapshot))
        self._reverse: Memo[str, list[Any]] = Memo(lambda key: _incoming(snapshot, key))
        self.texts: Memo[str, str] = Memo(lambda path: _text(snapshot, path))
        texts, outlines, rows, paths = self.texts, self._outlines, self._rows, self.paths
        self._written: Memo[str, dict[str, list[Any]]] = Memo(
            lambda path: _grouped(
                (group[0], group) for group in snapshot.row(TEXT, snapshot.catalog.ids[path], keys.BODY)[0]
            )
        )
        self._linked: Memo[str, dict[str, list[tuple[Address, list[int]]]]] = Memo(
            lambda path: _grouped(
                (called, ((place, called), sites))
                for place, calls in sorted((paths[file], calls) for file, calls in rows[path, keys.CALLS])
                for called, sites in calls.items()
            )
        )
        self._by_last: Memo[str, dict[str, list[Symbol]]] = Memo(
            lambda path: _grouped((symbol.short_name, symbol) for symbol in outlines[path][1].symbols)
        )
        self._own_bases: Memo[str, dict[str, list[Address]]] = Memo(
            lambda path: _bases_in(rows[path, keys.TARGETS][1], paths)
        )
        self._heirs: dict[str, dict[str, set[Address]]] = {}
        self._by_key: dict[str, dict[str, Any]] = {}
        self._by_name: Memo[str, dict[str, list[Symbol]]] = Memo(
            lambda path: _by_name(outlines[path][1].symbols)
        )
        self._by_line: Memo[str, dict[int, Symbol]] = Memo(lambda path: _by_line(outlines[path][1].symbols))
        self._lines: Memo[str, list[str]] = Memo(
            lambda path: ["", *texts[path].removesuffix("\n").split("\n")]
        )

    def role(self, path: str) -> str:
        role = self.snapshot.catalog.roles[self.ids[path]]
        return role if role != roles.UNINDEXED else roles.role_of(path, category_of(language_of(path)), "")

    def is_indexed(self, path: str) -> bool:
        return self.snapshot.id_of(path) is not None

    def is_test(self, path: str) -> bool:
        return self.role(path) == roles.TEST

    def language(self, path: str) -> str:
        return self._outlines[path][0]

    def facts(self, path: str) -> Facts:
        """Without calls and uses."""
        return self._outlines[path][1]

    def symbols(self, path: str) -> list[Symbol]:
        return self.facts(path).symbols

    def named(self, path: str, name: str) -> list[Symbol]:
        """The definitions of a dotted name: several where it is overloaded."""
        return self._by_name[path].get(name, [])

    def short_named(self, path: str, name: str) -> list[Symbol]:
        """The definitions with this last name, whatever their owners."""
        return self._by_last[path].get(name, [])

    def enclosing(self, path: str, line: int) -> Symbol | None:
        """The innermost symbol whose range holds the line."""
        symbols = self.symbols(path)
        if len(symbols) < _WORTH_A_TABLE:
            return enclosing(symbols, line)
        return self._by_line[path].get(line)

    def written_calls(self, path: str, name: str) -> list[tuple[str, int, int]]:
        """The file's calls whose refs end in this name, as extracted, linked or not."""
        groups = self._written[path].get(name, ())
        return [(group[0], line, group[1]) for group in groups for line in group[2:]]

    def calls_named(self, path: str, name: str) -> list[tuple[Address, list[int]]]:
        """The file's resolved calls of symbols with this last name."""
        return self._linked[path].get(name, [])

    def source(self, path: str) -> list[str]:
        """The lines of the file, counted from 1."""
        return self._lines[path]

    def line(self, path: str, number: int) -> str:
        return "".join(self.source(path)[number : number + 1])

    def imports(self, path: str) -> dict[str, str]:
        """Path -> the reason, which is "" for a written import."""
        return self._by_path(self._rows[path, keys.TARGETS][0])

    def importers(self, path: str) -> dict[str, str]:
        return self._once(f"{keys.IMPORTERS}{self.ids[path]}")

    def imported_files(self, path: str) -> set[int]:
        return {file for file, _ in self._rows[path, keys.TARGETS][0]}

    def calls_from(self, path: str) -> dict[str, Sites]:
        """Called file, this one too -> the resolved calls into it."""
        return self._by_path(self._rows[path, keys.CALLS])

    def calls_to(self, path: str) -> dict[str, Sites]:
        """Calling file, this one too -> its resolved calls."""
        return self._once(f"{keys.CALLERS}{self.ids[path]}")

    def defining(self, name: str) -> list[str]:
        """The files that define the last part of the name, in any case and style."""
        return sorted(self.paths[file] for file in self.snapshot.files_under(keys.definition_key(name)))

    def called(self, name: str) -> list[str]:
        """The files of this base name, in any case and normal form."""
        return sorted(self.paths[file] for file in self.snapshot.files_under(keys.name_key(name)))

    def mentioning(self, name: str) -> list[str]:
        """The files that have the name as a word, in any case and style."""
        pieces = parts(name)
        key = keys.word_key(pieces[0]) if len(pieces) == 1 else keys.compound_key(pieces)
        return sorted(self.paths[file] for file in self.snapshot.files_under(key))

    def ancestors(self, path: str, name: str) -> list[Address]:
        """What a type extends or implements, the nearest first."""
        found = [(path, name)]
        seen = set(found)
        for address in found:
            for base in self.bases(*address):
                found += [] if base in seen else [base]
                seen.add(base)
        return found[1:]

    def lineage(self, path: str, name: str) -> list[Address]:
        """The type and its ancestors as a member is looked for: from left to right, each after its heirs."""
        backwards: list[Address] = []
        seen, pending = set(), [((path, name), False)]
        while pending:
            address, has_bases_placed = pending.pop()
            if has_bases_placed:
                backwards.append(address)
            elif address not in seen:
                seen.add(address)
                pending += [(address, True), *((base, False) for base in self.bases(*address))]
        return backwards[::-1]

    def bases(self, path: str, name: str) -> list[Address]:
        return self._own_bases[path].get(name, [])

    def descendants(self, path: str, name: str, enough: int = _MOST_KIN) -> list[Address]:
        found = [(path, name)]
        seen = set(found)
        for place, type_name in found:
            if len(found) > enough:
                break
            if place not in self._heirs:
                heirs = self._heirs[place] = {}
                for file, own, base in self.postings(f"{keys.SUBTYPES}{self.ids[place]}"):
                    heirs.setdefault(base, set()).add((self.paths[file], own))
            new = sorted(self._heirs[place].get(type_name, set()) - seen)
            found += new
            seen.update(new)
        return found[1:]

    def postings(self, key: str) -> list[Any]:
        """What the link segments hold under the key."""
        return self._reverse[key]

    def _once(self, key: str) -> dict[str, Any]:
        if key not in self._by_key:
            self._by_key[key] = self._by_path(self.postings(key))
        return self._by_key[key]

    def _by_path(self, pairs: list[Any]) -> dict[str, Any]:
        paths = self.paths
        return dict(sorted([(paths[file], value) for file, value in pairs]))


def _rows_of(snapshot: Snapshot) -> Callable[[tuple[str, str]], Any]:
    """Where a file points. If the generation has left it unlinked, that is worked out now, to the same result."""
    linked: list[Memo[str, dict[str, Any]]] = []

    def row_of(wanted: tuple[str, str]) -> Any:
        path, part = wanted
        file = snapshot.catalog.ids[path]
        if snapshot.catalog.link_homes[file] != NOWHERE:
            return snapshot.row(LINKS, file, part)
        from coldstart.index.build.link_segment import Linking
        from coldstart.index.build.worker import FILE_SECONDS

        linked[:] = linked or [Memo(Linking(snapshot, FILE_SECONDS).rows_of)]
        return linked[0][path][part]

    return row_of


def _incoming(snapshot: Snapshot, key: str) -> list[Any]:
    if not snapshot.is_linked():
        raise Outdated("the links")  # so the question is asked again when all are there
    return snapshot.postings(key, LINKS)


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    """By the last part of each dotted name."""
    found: dict[str, list[Any]] = {}
    for name, value in pairs:
        found.setdefault(name.rpartition(".")[2], []).append(value)
    return found


def _bases_in(rows: list[Any], paths: list[str]) -> dict[str, list[Address]]:
    found: dict[str, list[Address]] = {}
    for own, target, base in rows:
        found.setdefault(own, []).append((paths[target], base))
    return found


def _by_name(symbols: list[Symbol]) -> dict[str, list[Symbol]]:
    found: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        found.setdefault(symbol.name, []).append(symbol)
    return found


def _by_line(symbols: list[Symbol]) -> dict[int, Symbol]:
    widest_first = sorted((it for it in symbols if it.kind != FIELD), key=lambda it: it.start - it.end)
    return {line: symbol for symbol in widest_first for line in range(symbol.start, symbol.end + 1)}


def _outline(snapshot: Snapshot, path: str) -> tuple[str, Facts]:
    file = snapshot.id_of(path)
    return (language_of(path), Facts()) if file is None else snapshot.outline(file)


def _text(snapshot: Snapshot, path: str) -> str:
    file = snapshot.id_of(path)
    if file is not None:
        return snapshot.read(file)
    return read_text(snapshot.root, path, MAX_SCANNED_BYTES, snapshot.catalog.encodings.get(path, "")) or ""
