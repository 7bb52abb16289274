"""The notebook and the code as they were: where this branch began, or before one edit."""

from __future__ import annotations

import posixpath
from typing import TYPE_CHECKING

from coldstart.notebook.freshness.commits import Commit
from coldstart.notebook.freshness.judge import Judge
from coldstart.notebook.freshness.verdicts import STALE
from coldstart.notebook.freshness.versions import Evidence, Tree
from coldstart.notebook.store import fold, layout, log
from coldstart.repo import git
from coldstart.system.errors import Refusal
from coldstart.system.memo import Memo

if TYPE_CHECKING:
    from coldstart.notebook.freshness.claims import Claim
    from coldstart.notebook.store.note import Note


class Rewound(Tree):
    """The working tree, with an earlier text for one file."""

    def __init__(self, tree: Tree, path: str, text: str) -> None:
        super().__init__(tree.root)
        self._tree = tree
        self._versions[path] = Evidence(tree.root, path, text.encode(errors="replace"), is_current=False)

    @property
    def files(self) -> list[str]:
        return self._tree.files

    def read(self, paths: list[str]) -> list[Evidence | None]:
        return self._tree.several(paths)


class Base:
    def __init__(self, root: str, revision: str) -> None:
        if not git.is_usable(root):
            raise Refusal("--base needs a git repository, and git on PATH.")
        named = git.commit_of(root, revision)
        if not named:
            raise Refusal(
                f"--base {revision} names no commit. Give a branch, a tag or a commit; fetch it if need be."
            )
        shared = git.ask(root, "merge-base", named, "HEAD")
        self.commit = Commit(root, shared.decode().strip() if shared else named)
        self._judge = Judge(self.commit)
        self.logs = {
            posixpath.basename(path).removesuffix(layout.LOG_SUFFIX): content
            for path, content in self.commit.contents_in(layout.LOGS).items()
        }
        self.notes: Memo[str, Note | None] = Memo(
            lambda note_id: fold.fold(note_id, log.parse(note_id, self.logs.get(note_id, b""))[0])[0]
        )

    def had_as_stale(self, claim: Claim) -> bool:
        """A claim that was stamped since is this branch's own, however the code was before."""
        note, statement, stamp = self.notes[claim.id], claim.statement, claim.stamp
        if claim.rivals:
            return bool(note and note.rivals_of(statement))
        if stamp is None:
            return note is not None and statement.key in {earlier.key for earlier in note.statements()}
        if note:
            is_as_old = note.stamp_of(statement) == stamp
        else:  # a private notebook, or a note that was committed later
            head = self._judge.history.commit_of(stamp)
            name = git.commit_of(self.commit.root, head.name) if head else self.commit.name
            is_as_old = name != self.commit.name and self._is_ancestor(name)
        path = statement.path if self.commit.evidence(statement.path) else claim.path
        return is_as_old and self._judge.verdict(statement, stamp, path).state in STALE

    def _is_ancestor(self, name: str) -> bool:
        return git.ask(self.commit.root, "merge-base", "--is-ancestor", name, self.commit.name) is not None
