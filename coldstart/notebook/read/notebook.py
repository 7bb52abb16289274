"""Reading the notebook: the way in for ``find``, ``gs``, hooks and pages.

    notebook = open_notebook(root)                 None when there is none
    claim = notebook.summary_for(path, words)      claim.text, claim.label, claim.page
    for claim in notebook.claims_on(path): ...     claim.id, .type, .title, .kind, .symbols, .state
    for note in notebook.notes(): ...              notebook.claims_of(note), notebook.describe(note)

A Notebook remembers the files that it has read, so open one for each request. Reading never changes a log.
"""

from __future__ import annotations

from coldstart.notebook.store import checkout, layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from coldstart.notebook.freshness.claims import Absence, Claim
    from coldstart.notebook.freshness.versions import Evidence
    from coldstart.notebook.read.markdown import Pages
    from coldstart.notebook.store.note import Note


def open_notebook(root: str, thorough: bool = False) -> Notebook | None:
    """``root`` is a real path. ``thorough`` is for commands about the notebook itself: see ``catalog``."""
    checkout.share_privately(root)
    return Notebook(root, thorough) if layout.exists(root) else None


class Notebook:
    def __init__(self, root: str, thorough: bool) -> None:
        from coldstart.notebook.store.catalog import Catalog

        self.root = root
        self.catalog = Catalog(root, thorough)
        self._thorough = thorough
        self._vanished: dict[str, str] | None = None
        self._evidence: dict[str, Evidence | None] = {}
        self._absences: dict[str, Absence] = {}
        self._files: list[str] | None = None
        self._ignored: set[str] | None = None
        self._pages: Pages | None = None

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
        owners = {n.own_anchor["path"]: n for n in self.notes_on(path) if n.own_anchor}
        names = [name for name in owners if path in (name, self.current_path(name))]
        return [owners[name] for name in sorted(names, key=lambda name: name != path)]

    def claims_on(self, path: str) -> list[Claim]:
        claims = [claim for note in self.notes_on(path) for claim in self.claims_of(note)]
        return [claim for claim in claims if path in (claim.path, claim.statement.path)]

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
        return sorted([*self.faults("malformed"), *self.faults("too-new")])

    def faults(self, kind: str) -> list[str]:
        """The same for one of the kinds in ``log``."""
        return sorted(self.catalog.tally("faults/" + kind))

    def damage_notice(self) -> list[str]:
        """One line if any log is damaged, and one if the notebook is of a later format."""
        from coldstart.notebook.store.setup import later_format

        first, *rest = self.warnings() or [""]
        more = f", and {len(rest):,} more" if rest else ""
        damage = f"damaged log {first}{more}. See `coldstart kb lint`." if first else ""
        return list(filter(None, [later_format(self.root), damage]))

    def claims_of(self, note: Note) -> list[Claim]:
        from coldstart.notebook.freshness.claims import Claim

        return [Claim(self, note, statement) for statement in note.statements()]

    def state_of(self, note: Note) -> str:
        """That of its worst claim: fresh, moved, unverified, changed or missing."""
        from coldstart.notebook.freshness.claims import state_of

        return state_of(self.claims_of(note), self.absence(note))

    def label_of(self, note: Note) -> str:
        from coldstart.notebook.freshness.claims import label_of

        return label_of(self.claims_of(note), self.absence(note))

    def is_inactive(self, note: Note) -> bool:
        """Whether every file that a file note or flow rests on is gone. A lesson outlives its files."""
        paths = note.paths
        return note.type != "lesson" and bool(paths) and all(self.vanished.get(path) == "" for path in paths)

    def page_of(self, note: Note) -> str:
        """The path of the note's Markdown, written now if need be; where that fails, of its log."""
        from coldstart.system.errors import Refusal

        try:
            self.pages.save(note)
        except (OSError, Refusal):
            return layout.log_path(note.id)
        return layout.page_path(note.id)

    @property
    def pages(self) -> Pages:
        if self._pages is None:
            from coldstart.notebook.read.markdown import Pages

            self._pages = Pages(self.root)
        return self._pages

    def describe(self, note: Note) -> dict[str, Any]:
        """``note.as_json()`` with ``state``, ``label``, ``inactive``, ``claims`` and ``history``."""
        from coldstart.notebook.read.timeline import history_of

        return {
            **note.as_json(),
            "state": self.state_of(note),
            "label": self.label_of(note),
            "inactive": self.is_inactive(note),
            "claims": [claim.as_json(under_note=True) for claim in self.claims_of(note)],
            "history": history_of(self.root, note.id),
        }

    # The working tree, as claims see it.

    @property
    def vanished(self) -> dict[str, str]:
        """Noted path that is gone -> where the file is now, or ""."""
        if self._vanished is None:
            from coldstart.notebook.freshness.moves import vanished_files

            self._vanished = vanished_files(self.root, self.catalog, self._thorough)
        return self._vanished

    @property
    def files(self) -> list[str]:
        if self._files is None:
            from coldstart.repo.listing import list_files

            self._files = list_files(self.root)
        return self._files

    def current_path(self, path: str) -> str:
        return self.vanished.get(path) or path

    def evidence(self, path: str) -> Evidence | None:
        if path not in self._evidence:
            from coldstart.notebook.freshness.versions import read_evidence
            from coldstart.repo.read import Unreadable

            try:
                self._evidence[path] = read_evidence(self.root, path)
            except Unreadable:
                self._evidence[path] = None
        return self._evidence[path]

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores the file, which may then hold secrets under any name."""
        if self._ignored is None:
            from coldstart.notebook.freshness.git_versions import ignored_paths

            self._ignored = ignored_paths(self.root)
        folders = (path[: at + 1] for at, char in enumerate(path) if char == "/")
        return not self._ignored.isdisjoint([path, *folders])

    def absence(self, note: Note) -> Absence | None:
        """The result of an absence lesson's search; None for any other note."""
        if not note.is_absence:
            return None
        self.check_absences([note])
        return self._absences[note.id]

    def check_absences(self, notes: list[Note]) -> None:
        """Run the searches of all the absence lessons among these notes in one pass over the files."""
        lessons = [note for note in notes if note.is_absence and note.id not in self._absences]
        if lessons:
            from coldstart.notebook.freshness import absence

            self._absences.update(absence.check(self.root, lessons, self.files))

    def reread(self, note_id: str) -> None:
        """Take in what was just appended to a log."""
        self.catalog.reread(note_id)
        self._absences.pop(note_id, None)
