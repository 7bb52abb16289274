"""Pairs brackets and counts what is listed in them, leaving as much of the work as possible to C.

The only loop runs over a skeleton of the code: its brackets and commas, in which each innermost
bracket with a short list has shrunk to one byte, its number of items.
"""

from __future__ import annotations

import re
from io import BytesIO
from itertools import accumulate, compress

from coldstart.languages.engine.facts import ANY_COUNT
from coldstart.system.memo import Memo

_OPEN, _CLOSE, _COMMA = b"(),"
_SPREAD = "\x01"
_TYPE_ARGUMENTS = re.compile(r"<(?<=[\w.:]<)[\w\s.?:\[\]]{1,80},[\w\s.,?:<>\[\]]{0,200}>")
_SHORT_LISTS = ((b"()", b"\1"), (b"(,)", b"\2"), (b"(,,)", b"\3"))


def _table(sources: bytes, targets: bytes, otherwise: bytes) -> bytes:
    """For ``bytes.translate``."""
    table = bytearray(otherwise * 256)
    for source, target in zip(sources, targets):
        table[source] = target
    return bytes(table)


_ROLES = _table(b"([{)]}," + _SPREAD.encode(), b"((())),*", b"x")
_OPENER_AS_ONE = bytes.maketrans(b"(", b"\1")
_IS_PARENTHESIS = _table(b"(", b"\1", b"\0")
_IS_BRACE = _table(b"{", b"\1", b"\0")
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"()[]{}")
_as_newlines: Memo[bytes, bytes] = Memo(lambda characters: _table(characters, b"\n" * len(characters), b" "))


class Brackets:
    """``openers`` ascend, and so do ``closers``.

    ``counts`` has the number of items after each opener, and ``partners`` the opener of each closer.
    """

    __slots__ = ("openers", "counts", "closers", "partners", "_kinds")

    def __init__(
        self, openers: list[int], counts: list[int], closers: list[int], partners: list[int], kinds: bytes
    ) -> None:
        """``kinds`` has the character of each opener."""
        self.openers = openers
        self.counts = counts
        self.closers = closers
        self.partners = partners
        self._kinds = kinds

    def parentheses(self) -> tuple[list[int], list[int]]:
        """The offset of each ``(``, and its number of arguments."""
        wanted = self._kinds.translate(_IS_PARENTHESIS)
        return list(compress(self.openers, wanted)), list(compress(self.counts, wanted))

    def braces(self) -> list[int]:
        return list(compress(self.openers, self._kinds.translate(_IS_BRACE)))


def pair(code: str, data: bytes, spread: str) -> Brackets | None:
    """None when the brackets do not balance. ``data`` is the code with one byte for each character."""
    kinds = data.translate(None, _NOT_BRACKETS)
    if any(kinds.count(opener) != kinds.count(closer) for opener, closer in (b"()", b"{}", b"[]")):
        return None
    skeleton, openers = _skeleton(code, spread), positions(data, b"([{")
    counts = [*skeleton.translate(_OPENER_AS_ONE, b"),*"), 0]  # the last is for the top level
    partners: list[int] = []
    outer: list[int] = []
    spreading = []
    current, following = -1, 0
    for mark in skeleton:
        if mark < _OPEN:
            partners.append(openers[following])
            following += 1
        elif mark == _OPEN:
            outer.append(current)
            current = following
            following += 1
        elif mark == _CLOSE:
            if not outer:
                return None
            partners.append(openers[current])
            current = outer.pop()
        elif mark == _COMMA:
            counts[current] += 1
        else:
            spreading.append(current)
    for index in spreading:
        counts[index] = ANY_COUNT
    return Brackets(openers, counts[:-1], positions(data, b")]}"), partners, kinds.translate(None, b")]}"))


def positions(data: bytes, characters: bytes) -> list[int]:
    """Every offset of one of these characters: they become the ends of lines, whose lengths add up."""
    return running_lengths(data.translate(_as_newlines[characters]), -1)[1:]


def running_lengths(data: bytes, initial: int) -> list[int]:
    """``initial``, and then the same plus the offset after each newline."""
    lengths = list(accumulate(map(len, BytesIO(data)), initial=initial))
    if data and not data.endswith(b"\n"):
        lengths.pop()
    return lengths


def _skeleton(code: str, spread: str) -> bytes:
    """Commas that trail, or that part type arguments, are left out. A spread operator is ``*``."""
    code = _TYPE_ARGUMENTS.sub(lambda match: match[0].replace(",", ""), code)
    if spread:
        code = code.replace(spread, _SPREAD)
    roles = code.encode("ascii", "replace").translate(_ROLES, b" \t\n\r\f")
    # Replacing is faster when the length stays.
    skeleton = roles.replace(b",)", b"x)").replace(b"()", b"\0x").translate(None, b"x")
    for written, count in _SHORT_LISTS:
        skeleton = skeleton.replace(written, count)
    return skeleton
