"""Remembering what a function gave. ``functools`` takes longer to import than a query takes to answer."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Key = TypeVar("Key")
    Value = TypeVar("Value")


class Memo(dict["Key", "Value"]):
    """``memo[key]`` is ``work(key)``, worked out once. A hit runs no Python code, so it suits hot loops.

    With ``most``, it starts afresh when it holds that many. A bound method as ``work`` ties its owner
    into a cycle, which only the collector frees.
    """

    __slots__ = ("_work", "_most")

    def __init__(self, work: Callable[[Key], Value], most: int = 0) -> None:
        self._work = work
        self._most = most

    def __missing__(self, key: Key) -> Value:
        if 0 < self._most <= len(self):
            self.clear()
        self[key] = value = self._work(key)
        return value
