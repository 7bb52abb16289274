"""Tracing a noted file that is gone to its new name. Any call may raise GitError.

A successor must be new (uncommitted, or added by the commit that removed the file) and either have the
content that was stamped or pair with the file's last version. Failing that, the file may have gone back
to a name that the notes had for it before.
"""

from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

from coldstart.notebook.freshness.commits import Commit
from coldstart.notebook.store import layout
from coldstart.repo import git
from coldstart.repo.renames import pair_renames
from coldstart.system.memo import Memo

if TYPE_CHECKING:
    from coldstart.notebook.freshness.versions import Evidence, Tree
    from coldstart.notebook.store.catalog import Catalog
    from coldstart.notebook.store.note import Note, Stamp

_MOST_COMPARED = 40  # candidates, those with the most similar paths first
_MOST_HOPS = 8  # renames of one file
_NO_HISTORY = "none"  # stands for the commit outside git


class Tracer:
    """Traces many files with the same few questions to git."""

    def __init__(self, tree: Tree, catalog: Catalog, thorough: bool) -> None:
        self._tree, self._root, self._catalog, self._thorough = tree, tree.root, catalog, thorough
        self._commits: Memo[str, Commit] = Memo(lambda name: Commit(tree.root, name))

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
        if dead_at and (not self._thorough or dead_at == self._head):
            return [self._same_content(path) if self._thorough else "", dead_at]
        target = self._same_content(path)
        if target:
            return [target, ""]
        return self._follow_history(path) if self._head else ["", _NO_HISTORY]

    @cached_property
    def _head(self) -> str:
        return git.commit_of(self._root) if git.is_usable(self._root) else ""

    @cached_property
    def _uncommitted(self) -> list[str]:
        """The files that HEAD lacks: outside git, all."""
        committed = set(self._commits["HEAD"].files if self._head else ())
        return [path for path in self._tree.files if path not in committed]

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
            now = self._tree.evidence(name)
            committed = self._commits["HEAD"].evidence(name) if now and self._head else None
            if any(version and version.matches(stamp) for version in (now, committed) for stamp in stamps):
                return name
        return ""

    def _same_content(self, path: str) -> str:
        stamps = self._stamps(path)
        files = self._tree.several(nearest(path, self._uncommitted)) if stamps else []
        same = [file for file in files if file and any(map(file.matches, stamps))]
        return _successor(same[0], path, self._tree, [file.path for file in same]) if same else ""

    def _follow_history(self, path: str) -> list[str]:
        for _ in range(_MOST_HOPS):
            committed = self._commits["HEAD"].evidence(path)
            if committed:
                return [_successor(committed, path, self._tree, self._uncommitted), ""]
            path = self._committed_successor(path)
            if not path:
                break
            if os.path.lexists(os.path.join(self._root, path)):
                return [path, ""]
        return ["", self._head]

    def _committed_successor(self, path: str) -> str:
        removal = ("log", "-1", "--format=%H", "--no-renames", "--diff-filter=D", "--", path)
        name = git.run(self._root, *removal).decode().strip()
        last = self._commits[name + "^"].evidence(path) if name else None
        if last is None:
            return ""
        added = set(self._commits[name].files).difference(self._commits[name + "^"].files)
        return _successor(last, path, self._commits[name], sorted(added))


def nearest(path: str, candidates: list[str]) -> list[str]:
    """The candidates, likeliest first. Among many, only those with the same stem or extension count."""
    names = path.split("/")
    if len(candidates) > _MOST_COMPARED:
        stem, extension = os.path.splitext(names[-1])
        named = ((other, os.path.splitext(os.path.basename(other))) for other in candidates)
        candidates = [other for other, name in named if name[0] == stem or name[1] == extension]
    return sorted(
        candidates, key=lambda p: (p.split("/")[-1] != names[-1], -len(set(p.split("/")) & set(names)))
    )


def _successor(last: Evidence, path: str, tree: Tree, candidates: list[str]) -> str:
    def lines(version: Evidence) -> list[str]:
        return version.lines if version.is_legible else [version.lf_hash]

    files = filter(None, tree.several(nearest(path, candidates)[:_MOST_COMPARED]))
    return pair_renames({path: lines(last)}, {file.path: lines(file) for file in files}).get(path, "")
