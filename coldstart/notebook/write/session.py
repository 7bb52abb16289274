"""A turn at changing the notebook. Writers take turns, so the gate sees every note written before it."""

from __future__ import annotations

from coldstart.notebook.read.notebook import Notebook
from coldstart.notebook.store import backup, layout, log, setup
from coldstart.notebook.store.markdown import Pages
from coldstart.repo import git
from coldstart.system.errors import Refusal, explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.log import Record


class Session:
    """Use it in ``with``. It needs to write only to the work tree, as in an agent's sandbox.

    Outside ``with`` it serves for a rehearsal, in which nothing may be appended.
    """

    def __init__(self, root: str) -> None:
        setup.make_present(root)
        self.notebook = Notebook(root, thorough=True)
        self.warnings: list[str] = []
        self._appended: set[str] = set()
        try:
            self.head = git.commit_of(root)[:12] if git.is_usable(root) else ""
        except git.GitError as error:
            self.head = ""
            self.warnings.append(f"the notes do not record their commit, as {error}")

    def __enter__(self) -> Session:
        root = self.notebook.root
        too_new = setup.later_format(root)
        if too_new:
            raise Refusal(too_new)
        self._lock = layout.write_lock(root)
        self._lock.acquire()
        try:
            setup.apply(root, setup.plan_first_write(root))
            self.notebook = Notebook(root, thorough=True)
        except BaseException:
            self._lock.release()
            raise
        self._edition = self.notebook.catalog.edition
        return self

    def append(self, note_id: str, note_type: str, payloads: list[Record]) -> None:
        log.append(self.notebook.root, note_id, note_type, payloads, self.head)
        self._appended.add(note_id)
        self.notebook.reread(note_id)

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            self._keep_second_copy()
            if failure is None and self.notebook.catalog.edition != self._edition:
                self._render()
        finally:
            self._lock.release()

    def _keep_second_copy(self) -> None:
        try:
            backup.keep(self.notebook.root, self._appended)
            backup.keep(self.notebook.root, backup.at_risk(self.notebook.root))
        except git.GitError:
            pass  # our own records are copied, and ``warnings`` has the cause
        except (OSError, Refusal) as error:
            self.warnings.append(f"no second copy could be kept, so commit the notes soon: {explain(error)}")

    def _render(self) -> None:
        notes = self.notebook.notes()
        try:
            pages = Pages(self.notebook.root)
            for note in notes:
                if note.id in self._appended:
                    pages.save(note)
            pages.save_index(notes)
            self.notebook.catalog.refresh()
        except (OSError, Refusal):
            pass  # the records are on disk; all else is derived from them
