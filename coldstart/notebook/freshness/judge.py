"""Comparing what a statement rested on when it was stamped with what is there now."""

from __future__ import annotations

from typing import TYPE_CHECKING
from zlib import crc32

from coldstart import __version__
from coldstart.notebook.freshness.basis.reach import Reach, file_digest, own_digest
from coldstart.notebook.freshness.commits import Commit, History
from coldstart.notebook.freshness.following import follow
from coldstart.notebook.freshness.verdicts import (
    CHANGED,
    FRESH,
    GONE,
    MISSING,
    MOVED,
    STALE,
    UNCHANGED,
    UNKNOWN,
    USABLE,
    Verdict,
)
from coldstart.notebook.freshness.versions import Evidence, Tree, content_hash
from coldstart.repo.git import GitError
from coldstart.system.memo import Memo

if TYPE_CHECKING:
    from coldstart.notebook.store.note import Basis, Stamp, Statement


class Judge:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._file_digests = Memo(file_digest)
        self.symbol_digests: Memo[Evidence, set[str]] = Memo(
            lambda file: {own_digest(file, [(start, end)], name) for name, start, end in file.definitions}
        )
        self.history = History(tree.root)
        self.reach: Memo[Tree, Reach] = Memo(Reach)

    def stamp(self, version: Evidence, symbols: list[str], head: str, with_digests: bool) -> Stamp:
        """What an anchor records of this version."""
        stamp: Stamp = {"hash": version.hash, "by": __version__}
        if head:
            stamp["head"] = head
        if version.lf_hash != version.hash:
            stamp["lf"] = version.lf_hash
        return self._with_digests(stamp, self._tree, version, symbols) if with_digests else stamp

    def verdict(self, statement: Statement, stamp: Stamp, path: str) -> Verdict:
        """``path`` is where the statement's file is now."""
        symbols = statement.symbols
        is_complete = "code" in stamp and all(name in stamp.get("basis", {}) for name in symbols)
        verdict = self._compare(statement, stamp, path) if "code" in stamp else None
        # Another version may have found other bounds or other names, and a symbol may have been added since.
        if verdict and not (verdict.state in STALE and (stamp.get("by") != __version__ or not is_complete)):
            return verdict
        try:
            then, commit = self.history.stamped(statement.path, stamp)
            if then and then.is_legible:
                tree = commit or self._tree
                return self._compare(statement, self._with_digests(stamp, tree, then, symbols), path)
        except GitError:
            verdict = verdict or self._by_the_whole_file(statement, stamp, path)
            verdict.is_open = True
        return verdict or self._by_the_whole_file(statement, stamp, path)

    def _with_digests(self, stamp: Stamp, tree: Tree, version: Evidence, symbols: list[str]) -> Stamp:
        stamp = stamp.copy()
        if version.is_legible:
            bases = {symbol: self.reach[tree].basis(version, symbol) for symbol in symbols}
            stamp["code"] = self._file_digests[version]
            stamp["basis"] = {symbol: basis for symbol, basis in bases.items() if basis}
        return stamp

    def _compare(self, statement: Statement, stamp: Stamp, path: str) -> Verdict:
        now, bases = self._tree.evidence(path), stamp.get("basis", {})
        verdict = Verdict(FRESH if now and now.matches(stamp) else USABLE)
        for symbol in statement.symbols:
            if symbol in bases:
                self._compare_symbol(verdict, statement, stamp, path, symbol)
            elif now and now.is_parsed and verdict.state != FRESH:
                verdict.symbols[symbol] = UNKNOWN if now.contains(symbol) else GONE
        on_whole_file = not statement.symbols or any(symbol not in bases for symbol in statement.symbols)
        is_alike = now is not None and (verdict.state == FRESH or self._file_digests[now] == stamp["code"])
        own_states = {verdict.symbols[symbol] for symbol in statement.symbols if symbol in bases}
        if now is None and (on_whole_file or not verdict.homes):
            verdict.state, verdict.symbols = MISSING, {}
        elif (on_whole_file and not is_alike) or verdict.causes or not own_states <= {UNCHANGED, MOVED}:
            verdict.state = CHANGED
        elif verdict.homes:
            verdict.state = MOVED
        else:
            verdict.symbols = {} if verdict.state == FRESH else dict.fromkeys(verdict.symbols, UNCHANGED)
        return verdict

    def _compare_symbol(
        self, verdict: Verdict, statement: Statement, stamp: Stamp, path: str, symbol: str
    ) -> None:
        then, reach = stamp["basis"][symbol], self.reach[self._tree]
        holder, name = self._tree.evidence(path), symbol
        if holder and not holder.is_parsed:
            verdict.symbols[symbol] = UNKNOWN
            return
        if not (holder and holder.definitions_of(symbol)):
            home = self._follow(statement, stamp, path, symbol)
            if home:
                holder, name = self._tree.evidence(home[0]), home[1]
                verdict.homes[symbol], verdict.seen[home[0]] = list(home), ""
        now: Basis | None = reach.basis(holder, name) if holder else None
        if now is None or holder is None:
            verdict.symbols[symbol], verdict.is_open = GONE, True
            return
        is_same = now["own"] == then["own"]
        verdict.symbols[symbol] = CHANGED if not is_same else MOVED if symbol in verdict.homes else UNCHANGED
        verdict.seen.update(then["files"], **now["files"])
        # A name that changed code no longer uses is part of that change, and no cause of its own.
        differing = [
            u for u, digest in then["uses"].items() if now["uses"].get(u, "" if is_same else digest) != digest
        ]
        places = {used: file.path for used, (file, _) in reach.uses(holder, name)} if differing else {}
        verdict.causes.update({used: places.get(used, "") for used in differing})
        verdict.is_open |= any(used not in places for used in differing)

    def _follow(self, statement: Statement, stamp: Stamp, path: str, symbol: str) -> tuple[str, str] | None:
        old: Evidence | None
        before: Commit | None
        digest = stamp["basis"][symbol]["own"]
        try:
            old, before = self.history.stamped(statement.path, stamp)
            return follow(self._tree, before, old, path, symbol, digest)
        except GitError:
            return follow(self._tree, None, None, path, symbol, digest)

    def _by_the_whole_file(self, statement: Statement, stamp: Stamp, path: str) -> Verdict:
        """With nothing but the file's hash, any change flags the claim. ``spans`` may add a remark."""
        now = self._tree.evidence(path)
        verdict = Verdict(MISSING if now is None else FRESH if now.matches(stamp) else CHANGED)
        if now and verdict.state == CHANGED and now.is_parsed:
            spans = stamp.get("spans", {})
            verdict.symbols = {name: _by_span(now, name, spans.get(name, "")) for name in statement.symbols}
        return verdict


def _by_span(now: Evidence, symbol: str, then: str) -> str:
    """A span is ``lines:first line's mark:hash``, so its lines can be sought where other bounds are drawn now."""

    def span_of(lines: list[str]) -> str:
        return f"{len(lines)}:{mark(lines[0] if lines else '')}:{content_hash(encoded(lines))[7:17]}"

    def encoded(lines: list[str]) -> bytes:
        return "\n".join(lines).encode(errors="replace")

    def mark(line: str) -> str:
        return f"{crc32(encoded([line])) & 0xFFFF:04x}"

    def still_occurs(span: str) -> bool:
        count, _, rest = span.partition(":")
        if not (count.isascii() and count.isdigit() and len(count) < 9):
            return True  # not a span that we know, so it proves no change
        starts = (at for at, line in enumerate(now.lines) if mark(line) == rest[:4])
        return any(span_of(now.lines[at : at + int(count)]) == span for at in starts)

    spans = [span_of(now.lines[start - 1 : end]) for _, start, end in now.definitions_of(symbol)]
    if not spans:
        return UNKNOWN if now.mentions(symbol) else GONE
    if sorted(spans) == sorted(then.split()):
        return UNCHANGED
    return UNKNOWN if all(map(still_occurs, then.split())) else CHANGED
