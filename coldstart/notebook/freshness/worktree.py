"""The working tree as claims see it. It remembers the files that it has read, so make one for each request."""

from __future__ import annotations

from coldstart.notebook.freshness.verdicts import FRESH, Verdict, Verdicts
from coldstart.notebook.freshness.versions import Evidence, Tree, read_evidence
from coldstart.notebook.store.catalog import Catalog
from coldstart.notebook.store.layout import file_note_id
from coldstart.notebook.store.note import FACET, SUMMARY
from coldstart.repo import git
from coldstart.repo.read import Unreadable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.freshness.absence import Absence
    from coldstart.notebook.freshness.judge import Judge
    from coldstart.notebook.store.note import Note, Stamp, Statement
    from coldstart.repo.listing import Listing


class Worktree(Tree):
    def __init__(self, root: str, thorough: bool) -> None:
        super().__init__(root)
        self.catalog = Catalog(root, thorough)
        self.thorough = thorough
        self.verdicts = Verdicts(self, thorough)
        self._absences: dict[str, Absence] = {}
        self._vanished: dict[str, str] | None = None
        self._listing: Listing | None = None
        self._files: list[str] = []
        self._ignored: set[str] | None = None
        self._judge: Judge | None = None

    @property
    def vanished(self) -> dict[str, str]:
        """Noted path that is gone -> where the file is now, or ""."""
        if self._vanished is None:
            from coldstart.notebook.freshness.moves import vanished_files

            self._vanished = vanished_files(self, self.catalog, self.thorough)
        return self._vanished

    @property
    def listing(self) -> Listing:
        if self._listing is None:
            from coldstart.repo.listing import Walk

            self._listing = Walk(self.root).everything()
            self._files = sorted(self._listing.files)
        return self._listing

    @property
    def files(self) -> list[str]:
        return self._files if self.listing.files else []

    @property
    def judge(self) -> Judge:
        if self._judge is None:
            from coldstart.notebook.freshness.judge import Judge

            self._judge = Judge(self)
        return self._judge

    def read(self, paths: list[str]) -> list[Evidence | None]:
        found: list[Evidence | None] = []
        for path in paths:
            try:
                found.append(read_evidence(self.root, path))
            except Unreadable:
                found.append(None)
        return found

    def current_path(self, path: str) -> str:
        return self.vanished.get(path) or path

    def verdict(self, statement: Statement, stamp: Stamp) -> Verdict:
        path = self.current_path(statement.path)
        now = self.evidence(path)
        # Nothing is parsed while every file is as it was stamped. An older stamp does not list the others.
        if now and now.matches(stamp) and ("code" in stamp or not statement.symbols):
            bases = [stamp.get("basis", {}).get(symbol) for symbol in statement.symbols]
            others = {other: seen for basis in bases if basis for other, seen in basis["files"].items()}
            if all(file and file.hash == others[p] for p, file in zip(others, self.several(list(others)))):
                return Verdict(FRESH)
        return self.verdicts.get(
            path, statement.symbols, stamp, lambda: self.judge.verdict(statement, stamp, path)
        )

    def clashes(self, note: Note, statement: Statement) -> list[str]:
        """What the note of the same file under another name says in a summary's or a facet's place."""
        if statement.kind not in (SUMMARY, FACET) or not self.vanished:
            return []
        path = self.current_path(statement.path)
        names = [path, *(old for old, new in self.vanished.items() if new == path)]
        others = [self.catalog.note(file_note_id(name)) for name in names if name != statement.path]
        return [
            theirs.text
            for other in others
            if other and other.is_active
            for theirs in other.wordings()
            if theirs.slot == statement.slot and theirs.key != statement.key
            if theirs.key not in (note.carried or ()) and statement.key not in (other.carried or ())
        ]

    def is_ignored(self, path: str) -> bool:
        """Whether git ignores the file, which may then hold secrets under any name. If git fails, it may."""
        if self._ignored is None:
            listing = ("ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
            try:
                self._ignored = set(git.listed(self.root, *listing)) if git.is_usable(self.root) else set()
            except git.GitError:
                return True
        folders = (path[: at + 1] for at, char in enumerate(path) if char == "/")
        return not self._ignored.isdisjoint([path, *folders])

    def is_left_out(self, path: str) -> bool:
        """Whether a file that is not on disk is in a part of the repository that is not checked out."""
        from coldstart.notebook.store.checkout import is_sparse
        from coldstart.repo.unread import SPARSE

        places = self.listing.unread.items() if is_sparse(self.root) else ()
        return any(reason == SPARSE and f"{path}/".startswith(place + "/") for place, reason in places)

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

            self._absences.update(absence.check(self.root, lessons, self.files, self.listing.unread))

    def reread(self, note_id: str) -> None:
        """Take in what was just appended to a log."""
        self.catalog.reread(note_id)
        self._absences.pop(note_id, None)
