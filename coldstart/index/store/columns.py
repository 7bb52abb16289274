"""The large columns of a large catalog, of which a query reads only the pages that it needs.

<name> <page>     PAGE values of that column
ids <bucket>      [hash of a path, its id, ...] for the paths whose hashes fall in the bucket
"""

from __future__ import annotations

from zlib import crc32

from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from coldstart.system.tables import Table

PAGE = 256
_BUCKETS = 1024


def pages_of(name: str, values: Sequence[Any]) -> list[tuple[str, Any]]:
    return [
        (_key(name, start // PAGE), values[start : start + PAGE]) for start in range(0, len(values), PAGE)
    ]


def buckets_of(paths: Sequence[str]) -> list[tuple[str, Any]]:
    buckets: list[list[int]] = [[] for _ in range(_BUCKETS)]
    for file, hashed in enumerate(map(_hash, paths)):
        buckets[hashed % _BUCKETS] += hashed // _BUCKETS, file
    return [(_key("ids", number), bucket) for number, bucket in enumerate(buckets)]


def _key(name: str, number: int) -> str:
    return f"{name} {number:05d}"


def _hash(path: str) -> int:
    return crc32(path.encode("utf-8", "surrogatepass"))


class Column:
    """Reads as a list does. It keeps the values that were asked for one by one, and not their pages."""

    def __init__(self, table: Table, name: str, length: int) -> None:
        self._length = length
        pages: Memo[int, list[Any]] = Memo(lambda number: table.get(_key(name, number)), most=4)
        self._pages = pages
        self._values: Memo[int, Any] = Memo(lambda file: pages[file // PAGE][file % PAGE])

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, where: int | slice) -> Any:
        if isinstance(where, int):
            return self._values[where]
        start, end, _ = where.indices(self._length)
        held = [value for number in range(start // PAGE, -(-end // PAGE)) for value in self._pages[number]]
        return held[start % PAGE :][: end - start]

    def __iter__(self) -> Iterator[Any]:
        for number in range(-(-self._length // PAGE)):
            yield from self._pages[number]


class Ids:
    """Reads as a dict from path to id does."""

    def __init__(self, table: Table, paths: Sequence[str]) -> None:
        def find(path: str) -> int | None:
            rest, number = divmod(_hash(path), _BUCKETS)
            bucket = table.get(_key("ids", number))
            files = [file for hashed, file in zip(bucket[::2], bucket[1::2]) if hashed == rest]
            return next((file for file in files if path and paths[file] == path), None)

        self.get = Memo(find).__getitem__

    def __contains__(self, path: str) -> bool:
        return self.get(path) is not None

    def __getitem__(self, path: str) -> int:
        file = self.get(path)
        if file is None:
            raise KeyError(path)
        return file
