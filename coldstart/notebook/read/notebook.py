"""Reading the notebook: the way in for ``find``, ``gs``, hooks and pages.

    notebook = open_notebook(root)                 None when there is none
    claim = notebook.summary_for(path, words)      claim.text, claim.label, claim.page
    for claim in notebook.claims_on(path): ...     claim.id, .type, .title, .kind, .symbols, .state
    for note in notebook.notes(): ...              notebook.claims_of(note), notebook.describe(note)

A Notebook remembers the files that it has read, so open one for each request. Reading never changes a log.
"""

from __future__ import annotations

from coldstart.notebook.freshness import claims
from coldstart.notebook.freshness.verdicts import CONFLICT, MISSING
from coldstart.notebook.freshness.worktree import Worktree
from coldstart.notebook.store import markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.store.note import Note


class Notebook(Worktree):
    # An edition; the files whose noted symbols have each name or digest; and all those files.
    _origins: tuple[str | None, dict[str, set[str]], set[str]] = None, {}, set()
    # By path. These know active notes only, and go by the paths that files have now.

    def noted_paths(self) -> set[str]:
        paths = self.catalog.tally("paths").keys()
        return (paths - self.vanished.keys()) | set(filter(None, self.vanished.values()))

    def paths_mentioning(self, word: str) -> dict[str, int]:
        """Path -> how many claims on it use a word, as ``terms.words`` gives it."""
        counts = dict(self.catalog.tally("about/" + word))
        for old, new in self.vanished.items() if counts else ():
            count = counts.pop(old, 0)
            if count and new:
                counts[new] = counts.get(new, 0) + count
        return counts

    def notes_on(self, path: str) -> list[Note]:
        """The file note, then flows, then lessons. A path that is gone still gives its notes."""
        ids = sorted(
            {note_id for name in self._names_of(path) for note_id in self.catalog.tally("on/" + name)}
        )
        notes = [note for note in map(self.note, ids) if note and note.is_active]
        return sorted(notes, key=lambda note: note.type)

    def file_note(self, path: str) -> Note | None:
        """The note about this very file; if it has one under a former name too, the one under this."""
        return next(iter(self.file_notes(path)), None)

    def file_notes(self, path: str) -> list[Note]:
        """That note, then those under former names. A merge can leave a file with several."""
        ids = [
            note_id for name in self._names_of(path) for note_id in sorted(self.catalog.tally("of/" + name))
        ]
        return [note for note in map(self.note, ids) if note and note.is_active]

    def claims_on(self, path: str) -> list[Claim]:
        """Those on the file, then those whose symbols have moved to it."""
        found = [claim for note in self.notes_on(path) for claim in self.claims_of(note)]
        return [claim for claim in found if path in (claim.path, claim.statement.path)] + self._arrived_in(
            path
        )

    def claims_resting_on(self, path: str) -> list[Claim]:
        """Those on the file, then those in other files whose symbols use something in it."""
        own = self.claims_on(path)
        notes = filter(None, map(self.note, sorted(self.catalog.tally("via/" + path))))
        known = {(claim.id, claim.path) for claim in own}
        others = [
            claim for note in notes for claim in self.claims_of(note) if (claim.id, claim.path) not in known
        ]
        return own + [claim for claim in others if path in claim.reached_files]

    def _arrived_in(self, path: str) -> list[Claim]:
        own_names = self._names_of(path)
        if self._origins[0] != self.catalog.edition:
            by_mark: dict[str, set[str]] = {}
            for mark, _, origin in (row.partition(" ") for row in self.catalog.tally("symbols")):
                by_mark.setdefault(mark, set()).add(origin)
            self._origins = self.catalog.edition, by_mark, set().union(*by_mark.values())
        _, by_mark, noted = self._origins
        version = None if noted.issubset(own_names) else self.evidence(path)
        if version is None:
            return []
        marks = {name.rpartition(".")[2] for name, _, _ in version.definitions}
        if self.thorough and version.is_parsed:  # a symbol that was renamed too is known by its code
            marks |= self.judge.symbol_digests[version]
        origins = {origin for mark in marks for origin in by_mark.get(mark, ())}.difference(own_names)
        self.verdicts.suspects.add(path)
        notes = {note.id: note for origin in sorted(origins) for note in self.notes_on(origin)}
        found = [c for note in notes.values() for c in self.claims_of(note) if c.statement.path in origins]
        return [claim for claim in found if claim.has_lost_a_symbol and path in claim.places]

    def summary_for(self, path: str, words: Iterable[str] = ()) -> Claim | None:
        """The claim that has most of the words; among equals, the first of ``claims_on``."""
        edition = self.catalog.edition
        rows = [row for name in self._names_of(path) for row in self.catalog.tally("says/" + name)]
        if not rows:
            return None
        wanted = {f" {word} " for word in words}
        parted = (row.partition(":") for row in sorted(rows))  # by type, which is file, flow or lesson
        _, note_id, place = max(parted, key=lambda row: sum(word in row[2] for word in wanted))[0].split()
        note = self.note(note_id)
        if self.catalog.edition != edition:  # its log had changed
            return self.summary_for(path, [word.strip() for word in wanted])
        return self.claims_of(note)[int(place)] if note else None

    def _names_of(self, path: str) -> list[str]:
        return [path, *(old for old, new in self.vanished.items() if new == path)]

    # By note. These know notes of every status.

    def note(self, note_id: str) -> Note | None:
        return self.catalog.note(note_id)

    def notes(self) -> list[Note]:
        return self.catalog.notes()

    def warnings(self) -> list[str]:
        """What is wrong with the logs, each as ``id: fault``."""
        return sorted(fault for name in self.catalog.names("faults/") for fault in self.catalog.tally(name))

    def faults(self, kind: str) -> list[str]:
        """The same for one of the kinds in ``log``."""
        return sorted(self.catalog.tally("faults/" + kind))

    def damage(self) -> list[str]:
        """Those that may hide a record."""
        from coldstart.notebook.store.log import MALFORMED, TOO_NEW

        return self.faults(MALFORMED) + self.faults(TOO_NEW)

    def damage_notice(self) -> list[str]:
        """One line if any log is damaged, and one if the notebook is of a later format."""
        from coldstart.notebook.store.setup import later_format

        first, *rest = self.damage() or [""]
        more = f", and {len(rest):,} more" if rest else ""
        damage = f"damaged log {first}{more}. See `coldstart kb lint`." if first else ""
        return list(filter(None, [later_format(self.root), damage]))

    def claims_of(self, note: Note) -> list[Claim]:
        return claims.claims_of(self, note)

    def state_of(self, note: Note) -> str:
        """That of its worst claim: one of the states in ``verdicts``."""
        return CONFLICT if note.rivals else claims.state_of(self.claims_of(note), self.absence(note))

    def label_of(self, note: Note, in_detail: bool = True, with_rivals: bool = True) -> str:
        every = self.claims_of(note)
        label = claims.label_of(every, self.absence(note), in_detail, with_rivals)
        if note.rivals and not any(claim.rivals for claim in every):  # as for a lesson without an anchor
            rivals = [rival["text"] for texts in note.rivals.values() for rival in texts if with_rivals]
            return claims.conflict_label(rivals)
        return label

    def is_inactive(self, note: Note) -> bool:
        """Whether all that a file note or flow rests on is gone. A lesson outlives its files."""
        if (
            note.type == "lesson"
            or not note.paths
            or any(self.vanished.get(path) != "" for path in note.paths)
        ):
            return False
        return all(claim.verdict.state == MISSING for claim in self.claims_of(note))

    def page_of(self, note: Note) -> str:
        return markdown.page_of(self.root, note)

    def describe(self, note: Note) -> dict[str, Any]:
        """``note.as_json()`` with ``state``, ``label``, ``inactive``, ``claims`` and ``history``."""
        from coldstart.notebook.read.timeline import history_of

        return {
            **note.as_json(),
            "state": self.state_of(note),
            "label": self.label_of(note),
            "inactive": self.is_inactive(note),
            "claims": [claim.as_json(under_note=True) for claim in claims.once_each(self.claims_of(note))],
            "history": history_of(self.root, note.id),
        }
