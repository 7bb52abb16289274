"""The verdict on a statement whose files are not all as they were stamped, and the cache of those."""

from __future__ import annotations

from zlib import crc32

from coldstart.notebook.store import cache
from coldstart.system import fastjson, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from coldstart.notebook.freshness.versions import Tree
    from coldstart.notebook.store.note import Stamp

# The states of a claim, from best to worst. Those of a symbol are CHANGED, MOVED and the next three.
FRESH, USABLE, MOVED, UNVERIFIED = "fresh", "usable", "moved", "unverified"
CHANGED, MISSING, CONFLICT = "changed", "missing", "conflict"
UNCHANGED, GONE, UNKNOWN = "unchanged", "gone", "unknown"
SOUND = (FRESH, USABLE, MOVED)  # nothing that the claim rests on has changed
STALE = (CHANGED, MISSING, CONFLICT)

_MOST_SAVED = 2_000  # verdicts on one version of a file


class Verdict:
    __slots__ = ("state", "symbols", "homes", "causes", "seen", "is_open")

    def __init__(self, claim_state: str) -> None:
        self.state = claim_state
        self.symbols: dict[str, str] = {}  # symbol -> the state of its own code
        self.homes: dict[str, list[str]] = {}  # symbol that was followed -> [its file, its name]
        self.causes: dict[str, str] = {}  # name that it uses, which changed -> its file, or "" if it is gone
        self.seen: dict[str, str] = {}  # the other files that decided this -> their hashes, or ""
        self.is_open = False  # something was not found, and may yet turn up in any file


class Verdicts:
    """One cache file for each anchored file, good for one version of it."""

    def __init__(self, tree: Tree, thorough: bool) -> None:
        self._tree, self._thorough = tree, thorough
        self._saved: dict[str, dict[str, Any]] = {}
        self.suspects: set[str] = set()  # files to which a symbol may have moved

    def get(self, path: str, symbols: list[str], stamp: Stamp, judge: Callable[[], Verdict]) -> Verdict:
        name = f"verdicts.{state.key_for(path)}.json"
        if path not in self._saved:
            saved = cache.recall(self._tree.root, name)
            is_good = saved.get("hash") == self._hash(path) and len(saved) < _MOST_SAVED
            self._saved[path] = saved if is_good else {"hash": self._hash(path)}
        key = f"{stamp['hash']} {crc32(fastjson.dumps([symbols, stamp]).encode())}"
        verdict = Verdict("")
        for field, value in zip(Verdict.__slots__, self._saved[path].get(key, ())):
            setattr(verdict, field, value)
        may_be_found = verdict.is_open and (self._thorough or not self.suspects <= verdict.seen.keys())
        if (
            not verdict.state
            or may_be_found
            or any(self._hash(p) != seen for p, seen in verdict.seen.items())
        ):
            verdict = judge()
            verdict.seen = {
                p: self._hash(p) for p in [*verdict.seen, *(self.suspects if verdict.is_open else ())]
            }
            row = [getattr(verdict, field) for field in Verdict.__slots__]
            if row != self._saved[path].get(key):
                self._saved[path][key] = row
                cache.remember(self._tree.root, name, self._saved[path])
        return verdict

    def _hash(self, path: str) -> str:
        version = self._tree.evidence(path)
        return version.hash if version else ""
