"""A turn at changing the notebook. Writers take turns, so the gate sees every note written before it."""

from __future__ import annotations

from coldstart.notebook.read.notebook import Notebook
from coldstart.notebook.store import layout, setup
from coldstart.repo import git
from coldstart.system.errors import Refusal


class Session:
    """Use it in ``with``. It needs to write only to the work tree, as in an agent's sandbox."""

    def __init__(self, root: str) -> None:
        self.head = git.head(root)[:12] if git.top_folder(root) else ""
        self._root = root

    def __enter__(self) -> Session:
        too_new = setup.later_format(self._root)
        if too_new:
            raise Refusal(too_new)
        self._lock = layout.write_lock(self._root)
        self._lock.acquire()
        try:
            setup.apply(self._root, setup.plan_first_write(self._root))
            self.notebook = Notebook(self._root, thorough=True)
        except BaseException:
            self._lock.release()
            raise
        self._edition = self.notebook.catalog.edition
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None and self.notebook.catalog.edition != self._edition:
                self.notebook.pages.save_index(self.notebook.notes())
                self.notebook.catalog.refresh()
        except (OSError, Refusal):
            pass  # the records are on disk; all else is derived from them
        finally:
            self._lock.release()
