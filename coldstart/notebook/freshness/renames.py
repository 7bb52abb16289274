"""Tracing a noted file that is gone to its new name.

A successor must be new (uncommitted, or added by the commit that removed the file) and either have the
content that was stamped or share most of its lines with the file's last version. We compare lines
ourselves, since git's own detection skips untracked files and breaks on partial clones.
Failing that, the file may have gone back to a name that the notes had for it before.
"""

from __future__ import annotations

import os

from coldstart.notebook.freshness.git_versions import version_at
from coldstart.notebook.freshness.versions import read_evidence
from coldstart.notebook.store import layout
from coldstart.repo import git
from coldstart.repo.read import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.notebook.freshness.versions import Evidence
    from coldstart.notebook.store.catalog import Catalog
    from coldstart.notebook.store.note import Note, Stamp

_LEAST_SHARED = 0.5  # of the two versions' text, as for git
_LEAST_LEAD = 0.1  # over the next best candidate; closer than this, naming either would be a guess
_MOST_COMPARED = 40  # candidates, those with the most similar paths first
_MOST_HOPS = 8  # renames of one file
_NO_HISTORY = "none"  # stands for the commit outside git


def git_files(root: str) -> list[str]:
    """Files of which one changes with every commit, checkout or ``git add``."""
    top = git.top_folder(root)
    return [] if top is None else [os.path.join(git.own_folders(top)[0], "index"), *git.head_files(top)]


class Tracer:
    """Traces many files with the same few questions to git."""

    def __init__(self, root: str, catalog: Catalog, thorough: bool) -> None:
        self._root, self._catalog, self._thorough = root, catalog, thorough
        self._head: str | None = None
        self._new_files: list[str] | None = None
        self._files: dict[str, Evidence | None] = {}
        self._versions: dict[tuple[str, str], Evidence | None] = {}
        self._changes: dict[str, dict[str, tuple[str, str]]] = {}

    def trace(self, path: str, earlier: list[str] | None) -> list[str]:
        """[the new path, ""], or ["", the commit at which history led nowhere, if it did].

        Only a thorough reader looks again for a file of the second kind.
        """
        target, dead_at = self._trace_onward(path, earlier)
        target = target or self._way_back(path)
        return [target, "" if target else dead_at]

    def _trace_onward(self, path: str, earlier: list[str] | None) -> list[str]:
        target, dead_at = earlier or ("", "")
        if target and os.path.lexists(os.path.join(self._root, target)):
            return [target, ""]
        if dead_at and (not self._thorough or dead_at == self._head_commit()):
            return [self._same_content(path) if self._thorough else "", dead_at]
        target = self._same_content(path)
        if target:
            return [target, ""]
        return self._follow_history(path) if self._head_commit() else ["", _NO_HISTORY]

    def _head_commit(self) -> str:
        if self._head is None:
            self._head = git.head(self._root) if git.top_folder(self._root) else ""
        return self._head

    def _uncommitted(self) -> list[str]:
        """The files that HEAD lacks: outside git, all."""
        if self._new_files is None:
            if self._head_commit():
                staged = (
                    "diff-index",
                    "--cached",
                    "--relative",
                    "--name-only",
                    "--diff-filter=A",
                    "-z",
                    "HEAD",
                )
                untracked = ("ls-files", "--others", "--exclude-standard", "-z")
                found = (git.fields(self._root, *staged) or []) + (git.fields(self._root, *untracked) or [])
                self._new_files = [path for path in found if not path.startswith(".coldstart/")]
            else:
                from coldstart.repo.listing import list_files

                self._new_files = list_files(self._root)
        return self._new_files

    def _file(self, path: str) -> Evidence | None:
        if path not in self._files:
            try:
                self._files[path] = read_evidence(self._root, path)
            except Unreadable:
                self._files[path] = None
        return self._files[path]

    def _version(self, commit: str, path: str) -> Evidence | None:
        if (commit, path) not in self._versions:
            self._versions[commit, path] = version_at(self._root, commit, path)
        return self._versions[commit, path]

    def _notes_on(self, path: str) -> list[Note]:
        return list(filter(None, map(self._catalog.note, list(self._catalog.tally("on/" + path)))))

    def _stamps(self, path: str) -> list[Stamp]:
        return [stamp for note in self._notes_on(path) for stamp in note.stamps.get(path, {}).values()]

    def _way_back(self, path: str) -> str:
        """A former name that has the file again. To git, undoing an uncommitted rename leaves nothing new."""
        notes, names = self._notes_on(path), [path]
        if not any(note.arrivals for note in notes):
            return ""
        stamps = self._stamps(path)
        for name in names:  # grows, from the latest name to the first
            file_note = self._catalog.note(layout.file_note_id(name))
            arrivals = [s for note in [*notes, file_note] if note for s in note.arrivals.get(name, [])]
            stamps += arrivals
            names += sorted({stamp["was"] for stamp in arrivals}.difference(names))
        for name in names[1:]:
            now = self._file(name)
            if now and any(map(now.matches, stamps)):
                return name
            committed = self._version("HEAD", name) if now and self._head_commit() else None
            if committed and any(map(committed.matches, stamps)):
                return name
        return ""

    def _same_content(self, path: str) -> str:
        stamps = self._stamps(path)
        candidates = _nearest(path, self._uncommitted()) if stamps else []
        files = (self._file(candidate) for candidate in candidates)
        return _only(path, [f.path for f in files if f and any(f.lines) and any(map(f.matches, stamps))])

    def _follow_history(self, path: str) -> list[str]:
        for _ in range(_MOST_HOPS):
            committed = self._version("HEAD", path)
            if committed:
                return [_most_alike(committed, self._uncommitted(), self._file), ""]
            path = self._committed_successor(path)
            if not path:
                break
            if os.path.lexists(os.path.join(self._root, path)):
                return [path, ""]
        return ["", self._head_commit()]

    def _committed_successor(self, path: str) -> str:
        removal = ("log", "-1", "--format=%H", "--no-renames", "--diff-filter=D", "--", path)
        commit = (git.output(self._root, *removal) or b"").decode().strip()
        changes = self._changes_in(commit) if commit else {}
        if path not in changes:
            return ""
        added = {name: blob for name, (status, blob) in changes.items() if status == "A"}
        identical = [name for name, blob in added.items() if blob == changes[path][1]]
        if identical:
            return _only(path, identical)
        last = self._version(commit + "^", path) if added else None
        return _most_alike(last, list(added), lambda name: self._version(commit, name)) if last else ""

    def _changes_in(self, commit: str) -> dict[str, tuple[str, str]]:
        """Path -> (A or D, the blob that came or went)."""
        if commit not in self._changes:
            listing = ("diff-tree", "-r", "--relative", "--no-renames", "--diff-filter=AD", "-z")
            fields = git.fields(self._root, *listing, commit + "^", commit) or []
            details = [field.split() for field in fields[::2]]
            self._changes[commit] = {
                name: (status, new if status == "A" else old)
                for (_, _, old, new, status), name in zip(details, fields[1::2])
            }
        return self._changes[commit]


def _closeness(path: str, other: str) -> tuple[bool, int]:
    names, others = path.split("/"), other.split("/")
    return names[-1] == others[-1], len(set(names) & set(others))


def _nearest(path: str, candidates: list[str]) -> list[str]:
    """The candidates, likeliest first. Among many, only those with the same stem or extension count."""
    if len(candidates) > _MOST_COMPARED:
        stem, extension = os.path.splitext(os.path.basename(path))
        named = ((other, os.path.splitext(os.path.basename(other))) for other in candidates)
        candidates = [other for other, name in named if name[0] == stem or name[1] == extension]
    return sorted(candidates, key=lambda other: _closeness(path, other), reverse=True)


def _only(path: str, identical: list[str]) -> str:
    """Of several files with the same content, the one whose path is clearly the most like the old."""
    ranked = _nearest(path, identical)
    if len(ranked) > 1 and _closeness(path, ranked[0]) == _closeness(path, ranked[1]):
        return ""
    return ranked[0] if ranked else ""


def _most_alike(old: Evidence, candidates: list[str], read: Callable[[str], Evidence | None]) -> str:
    old_lines = {line.strip() for line in old.lines}
    scores = [(0.0, ""), (0.0, "")]
    for candidate in _nearest(old.path, candidates)[:_MOST_COMPARED]:
        new = read(candidate)
        new_lines = {line.strip() for line in new.lines} if new else set()
        larger = max(sum(map(len, old_lines)), sum(map(len, new_lines)), 1)
        shared = sum(map(len, old_lines & new_lines)) / larger
        if shared >= _LEAST_SHARED:
            scores.append((shared + _LEAST_LEAD * 2 * _closeness(old.path, candidate)[0], candidate))
    (best, path), (second, _) = sorted(scores, reverse=True)[:2]
    return path if best - second >= _LEAST_LEAD else ""
