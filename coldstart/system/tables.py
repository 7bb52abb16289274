"""Sorted JSON-lines files in which a reader seeks to one key and parses only its line.

    ["key",value]                       entries in key order, in blocks of about BLOCK_BYTES
    ...
    [[first keys],[bounds],[CRC-32s]]   pages of the offset table, each for up to PAGE_BLOCKS blocks
    ...
    [[first keys],[bounds],[CRC-32s]]   the same for those pages
    [offset of that line,its CRC-32]    padded to FOOTER_BYTES

Everything is ASCII. A file may be cut short or garbled at any byte: a reader checks each block
that it relies on, also to say that a key is absent, and raises Damaged.
"""

from __future__ import annotations

import os
from bisect import bisect_right
from zlib import crc32

from coldstart.system import fastjson, files, portable
from coldstart.system.errors import Damaged

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

BLOCK_BYTES = 4096  # reading and checking one takes about as long as parsing a short line
_ONE_LINE_BYTES = 2 * BLOCK_BYTES  # a larger block is one long line, and is read for no other key
PAGE_BLOCKS = 64
FOOTER_BYTES = 32
_LISTS_AT_ONCE = 4096  # bounds the text that is held while writing
# Look-ups come in runs of nearby keys, so the latest blocks of all tables together are kept.
_KEPT_BLOCKS = 512
_kept: dict[tuple[object, int], bytes] = {}


class TableWriter:
    """Writes a new table. Use it in ``with``: the file is finished on success and deleted on failure."""

    def __init__(self, path: str) -> None:
        self._path = path
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | portable.BINARY
        self._file = os.fdopen(os.open(path, flags, files.PRIVATE), "wb")
        self._lines: list[str] = []
        self._pending = self._written = 0
        self._first_keys: list[str] = []
        self._bounds = [0]
        self._checksums: list[int] = []

    def add(self, key: str, value: object) -> None:
        """Keys must come in rising order."""
        self.add_line(key, fastjson.dumps([key, value]))

    def add_line(self, key: str, line: str) -> None:
        """Add an entry that is already the JSON text ``["key",value]``."""
        if self._pending + len(line) > BLOCK_BYTES:
            self._end_block()
        if not self._lines:
            self._first_keys.append(key)
        self._lines.append(line)
        self._pending += len(line)

    def add_lists(self, prefix: str, lists: dict[str, list[str]]) -> None:
        """Add each list that has items, which are already JSON text, under the prefix and its key."""
        from itertools import accumulate, compress

        ordered = sorted(compress(lists, lists.values()))
        quote, join = fastjson.quote, ",".join
        self._end_block()
        for offset in range(0, len(ordered), _LISTS_AT_ONCE):
            some = ordered[offset : offset + _LISTS_AT_ONCE]
            lines = [f"[{quote(prefix + key)},[{join(lists[key])}]]" for key in some]
            starts, first = [0, *accumulate(map(len, lines))], 0
            while first < len(lines):
                after = max(bisect_right(starts, starts[first] + BLOCK_BYTES) - 1, first + 1)
                self._first_keys.append(prefix + some[first])
                self._lines, first = lines[first:after], after
                self._end_block()

    def _end_block(self) -> None:
        if self._lines:
            block = ("\n".join(self._lines) + "\n").encode()
            self._file.write(block)
            self._written += len(block)
            self._bounds.append(self._written)
            self._checksums.append(crc32(block))
            self._lines, self._pending = [], 0

    def _write_offsets(self) -> None:
        keys, bounds, checksums = self._first_keys, self._bounds, self._checksums
        self._first_keys, self._bounds, self._checksums = keys[::PAGE_BLOCKS], [self._written], []
        for first in range(0, len(keys), PAGE_BLOCKS):
            after = first + PAGE_BLOCKS
            self._lines = [
                fastjson.dumps([keys[first:after], bounds[first : after + 1], checksums[first:after]])
            ]
            self._end_block()
        top = fastjson.dumps([self._first_keys, self._bounds, self._checksums]).encode() + b"\n"
        footer = fastjson.dumps([self._written, crc32(top)]).ljust(FOOTER_BYTES - 1) + "\n"
        self._file.write(top + footer.encode())

    def __enter__(self) -> TableWriter:
        return self

    def __exit__(self, _: object, failure: BaseException | None, __: object) -> None:
        try:
            with self._file:
                if failure is None:
                    self._end_block()
                    self._write_offsets()
        except OSError as error:
            failure = error
            raise
        finally:
            if failure is not None:
                files.remove(self._path)
            if isinstance(failure, OSError) and not failure.filename:
                failure.filename = self._path


def write_table(path: str, entries: Iterable[tuple[str, object]]) -> None:
    """Write entries, given in key order, and put the table in place atomically."""
    temporary = f"{path}.{files.unique_name()}.tmp"
    with TableWriter(temporary) as writer:
        for key, value in entries:
            writer.add(key, value)
    portable.replace(temporary, path)


class Table:
    """An open table. It stays readable even if the file is then deleted or replaced.

    Windows replaces no file that is open, so a small one that ``is_replaced`` in place is read whole and closed.
    """

    def __init__(self, path: str, is_replaced: bool = False) -> None:
        self.path = path
        self._descriptor = -1
        self._top: list[Any] = []
        self._pages: dict[int, list[Any]] = {}
        self._token = object()  # stands for it among the kept blocks, without keeping it open
        self._whole: bytes | None = None
        try:
            self._descriptor = os.open(path, os.O_RDONLY | portable.BINARY)
            if is_replaced:
                self._whole = self._read(0, self.size())
                self.close()
        except OSError as error:
            raise Damaged(f"{path}: {error.strerror}") from None

    def get(self, key: str, default: Any = None) -> Any:
        number = self._number_of(key)
        if number < 0:
            return default
        (first_keys, bounds, _), at = self._page(number // PAGE_BLOCKS), number % PAGE_BLOCKS
        if bounds[at + 1] - bounds[at] > _ONE_LINE_BYTES and first_keys[at] != key:
            return default
        opening, block = f"[{fastjson.quote(key)},".encode(), self._block(number)
        start = 0 if block.startswith(opening) else block.find(b"\n" + opening) + 1 or -1
        if start < 0:
            return default
        return fastjson.loads(block[start + len(opening) : block.index(b"\n", start) - 1])

    def items(self, prefix: str = "") -> Iterator[tuple[str, Any]]:
        """The entries whose key starts with the prefix, in order."""
        for line in self.lines(prefix):
            key, value = fastjson.loads(line)
            yield key, value

    def keys(self, prefix: str = "") -> Iterator[str]:
        """The same keys, without the cost of parsing their values."""
        for line in self.lines(prefix):
            key = line[2 : line.index(b'",', 2)]
            yield fastjson.loads(line)[0] if b"\\" in key else key.decode()

    def lines(self, prefix: str = "") -> Iterator[bytes]:
        opening = b"[" + fastjson.dumps(prefix).encode()[:-1]
        first = max(self._number_of(prefix), 0)
        for number in range(first, self._block_count()):
            first_keys = self._page(number // PAGE_BLOCKS)[0]
            if number > first and not first_keys[number % PAGE_BLOCKS].startswith(prefix):
                return
            for line in self._block(number).splitlines():
                if line.startswith(opening):
                    yield line

    def verify(self) -> None:
        """Raise Damaged unless every block is sound."""
        self._token = object()
        self._pages.clear()
        for number in range(self._block_count()):
            self._block(number)

    def size(self) -> int:
        return os.fstat(self._descriptor).st_size if self._whole is None else len(self._whole)

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1

    __del__ = close

    def _top_page(self) -> list[Any]:
        if not self._top:
            end = self.size() - FOOTER_BYTES
            try:
                start, checksum = fastjson.loads(self._read(end, FOOTER_BYTES))
                top = fastjson.loads(self._checked(start, end, checksum))
                if len(top[1]) != len(top[0]) + 1:
                    raise ValueError
                self._top = top
            except (ValueError, TypeError, OverflowError, OSError):
                raise Damaged(f"{self.path} is cut short or garbled") from None
        return self._top

    def _page(self, number: int) -> list[Any]:
        page = self._pages.get(number)
        if page is None:
            _, bounds, checksums = self._top_page()
            content = self._checked(bounds[number], bounds[number + 1], checksums[number])
            page = self._pages[number] = fastjson.loads(content)
        return page

    def _number_of(self, key: str) -> int:
        """That of the block that would hold it, or -1."""
        page = bisect_right(self._top_page()[0], key) - 1
        return page if page < 0 else page * PAGE_BLOCKS + bisect_right(self._page(page)[0], key) - 1

    def _block_count(self) -> int:
        last = len(self._top_page()[0]) - 1
        return 0 if last < 0 else last * PAGE_BLOCKS + len(self._page(last)[0])

    def _block(self, number: int) -> bytes:
        block = _kept.get((self._token, number))
        if block is None:
            (_, bounds, checksums), at = self._page(number // PAGE_BLOCKS), number % PAGE_BLOCKS
            block = self._checked(bounds[at], bounds[at + 1], checksums[at])
            if len(_kept) >= _KEPT_BLOCKS:
                _kept.clear()
            if len(block) <= _ONE_LINE_BYTES:
                _kept[self._token, number] = block
        return block

    def _checked(self, start: int, end: int, checksum: int) -> bytes:
        content = self._read(start, end - start)
        if crc32(content) != checksum:
            raise Damaged(f"{self.path} is garbled")
        return content

    def _read(self, start: int, length: int) -> bytes:
        if self._whole is not None:
            return self._whole[start : start + length]
        return portable.read_at(self._descriptor, start, length)
