"""Gathering the postings of a text segment. There are millions of words, so the loops over them are kept bare."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import chain

from coldstart.index.store import keys
from coldstart.system.memo import Memo
from coldstart.system.tables import TableWriter
from coldstart.text.terms import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_WEIGHTS = [bisect_right(keys.COUNTS, count) - 1 for count in range(keys.COUNTS[-1])]  # by count
_MANY_SYMBOLS = 4
_LONGEST_LICENCE = 2000  # characters
# Words are counted for this much text at a time, as parsing in between would empty the processor's caches.
_BATCH_CHARACTERS = 1_000_000


class _Key(list):  # type: ignore[type-arg]
    """The postings of a word or compound, each already the text of its number.

    It also holds its count in the file being read, which spares two look-ups in large tables.
    """

    __slots__ = ("tally", "named")
    tally: int
    named: list[str] | None  # its postings under NAMED


def _new_key(_: str) -> _Key:
    key = _Key()
    key.tally, key.named = 0, None
    return key


class Postings:
    def __init__(self) -> None:
        self.lengths: dict[int, int] = {}  # in tokens, complete once written
        self._words = words = Memo(_new_key)
        self._plain: defaultdict[str, list[str]] = defaultdict(list)
        key_of = words.__getitem__
        by_token: Memo[bytes, tuple[_Key, ...]] = Memo(
            lambda it: tuple(map(key_of, keys.token_keys(it.decode())))
        )
        self._keys_of = by_token.__getitem__
        self._batch: list[tuple[int, str, str, set[str]]] = []
        self._batch_characters = 0
        self._licence, self._licence_length = "", 0
        self._licence_keys: list[_Key] = []
        self._licence_tallies: list[int] = []
        # A cycle on purpose: a worker has no collector, so it exits without freeing a million objects.
        self._cycle = self

    def add_file(self, file: int, path: str, text: str, dotted_names: set[str]) -> None:
        """The names are those of the symbols that say what the file is about."""
        self._batch.append((file, path, text, dotted_names))
        self._batch_characters += len(text)
        if self._batch_characters > _BATCH_CHARACTERS:
            self._end_batch()

    def _end_batch(self) -> None:
        for file, path, text, dotted_names in self._batch:
            entries = list(map(str, range(file << keys.WEIGHT_BITS, (file + 1) << keys.WEIGHT_BITS)))
            names = {name.rpartition(".")[2] for name in dotted_names}
            self.lengths[file] = self._add_text(entries, text)
            self._add_names(entries, path, names)
            self.add_keys(file, [keys.name_key(path.rpartition("/")[2])])
        self._batch, self._batch_characters = [], 0

    def _add_text(self, entries: list[str], text: str) -> int:
        """``entries`` has the file's posting for each weight. Returns the number of tokens."""
        end = max(text.find("*/", 0, _LONGEST_LICENCE), 0)
        met, found = self._count_licence(text[:end]), tokens(text[end:])
        weights, most, heaviest = _WEIGHTS, len(_WEIGHTS), entries[-1]
        for key in met + self._count(found):
            key.append(entries[weights[key.tally]] if key.tally < most else heaviest)
            key.tally = 0
        return self._licence_length + len(found)

    def _count_licence(self, comment: str) -> list[_Key]:
        """As ``_count``, for the comment that opens a file, which is often that of the file before."""
        if comment == self._licence:
            for key, tally in zip(self._licence_keys, self._licence_tallies):
                key.tally = tally
        else:
            found = tokens(comment)
            self._licence, self._licence_length, self._licence_keys = comment, len(found), self._count(found)
            self._licence_tallies = [key.tally for key in self._licence_keys]
        return self._licence_keys

    def _add_names(self, entries: list[str], path: str, names: set[str]) -> None:
        met = self._count(tokens(" ".join(names)))
        for key in met:
            if key.tally > 2:
                key.tally = 2 if key.tally < _MANY_SYMBOLS else 3
        folder, _, name = path.rpartition("/")
        for text, flag in ((name.rpartition(".")[0] or name, keys.IN_FILE_NAME), (folder, keys.IN_FOLDER)):
            for key in chain.from_iterable(map(self._keys_of, tokens(text))):
                if not key.tally:
                    met.append(key)
                key.tally |= flag
        for key in met:
            if key.named is None:
                key.named = [entries[key.tally]]
            else:
                key.named.append(entries[key.tally])
            key.tally = 0

    def add_keys(self, file: int, plain_keys: Iterable[str]) -> None:
        entry, plain = str(file << keys.WEIGHT_BITS), self._plain
        for key in plain_keys:
            plain[key].append(entry)

    def write(self, writer: TableWriter) -> None:
        self._end_batch()
        words: dict[str, Any] = self._words
        writer.add_lists(keys.NAMED, {name: key.named for name, key in words.items() if key.named})
        words.update(self._plain)
        writer.add_lists("", words)

    def _count(self, found: list[bytes]) -> list[_Key]:
        """The keys that the tokens give, unless tallied before. The caller puts the tallies back to 0."""
        repeats = Counter(found)
        met: list[_Key] = []
        for own, times in zip([*map(self._keys_of, repeats)], repeats.values()):
            for key in own:
                if key.tally:
                    key.tally += times
                else:
                    key.tally = times
                    met.append(key)
        return met
