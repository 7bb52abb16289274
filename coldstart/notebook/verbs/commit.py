"""``kb commit``: commit the notebook and its git plumbing, and nothing else."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from coldstart.notebook.store import checkout, layout, log, setup
from coldstart.repo import git
from coldstart.system import files, portable
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal
from coldstart.text.display import plural

# What git keeps in its folder while an operation is stopped half-way.
_OPERATIONS = {
    "rebase-merge": "rebase", "rebase-apply": "rebase or `git am`", "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert", "sequencer": "cherry-pick or revert",
}  # fmt: skip


def commit(root: str, message: str) -> Answer:
    top = git.top_folder(root)
    if portable.find_program("git") is None:
        raise Refusal("kb commit needs git, which cannot be run here. Install it, or put it on PATH.")
    if top is None:
        raise Refusal("this is not a git repository. Run `git init` first.")
    if setup.is_private(root):
        return _nothing(setup.privacy_notice(root))
    git_folder = git.own_folders(top)[0]
    for name, operation in _OPERATIONS.items():
        if os.path.exists(os.path.join(git_folder, name)):
            raise Refusal(f"a {operation} is in progress. Finish or abort it, then commit the notes again.")
    paths, warnings = _paths_to_commit(root)
    if not paths:
        return _nothing("Nothing to commit: git sees no change in the notebook.", warnings)
    count = len(log.list_ids(os.path.join(root, layout.LOGS)))
    message = message or f"kb: publish notebook notes ({count} notes)"
    try:
        with _index_kept_on_failure(root, os.path.join(git_folder, "index")):
            beyond_the_cone = ["--sparse"] if checkout.is_sparse(root) else []
            git.run_as_user(root, "add", "--all", *beyond_the_cone, "--", *paths)
            staged = git.listed(root, "diff", "--cached", "--name-only", "--relative", "-z", "--", *paths)
            git.run_as_user(root, "commit", "--quiet", "--only", f"--message={message}", "--", *paths)
    except git.GitError as error:
        raise Refusal(
            f"{error}\nThe notes are safe, and nothing was staged. "
            "Mend that, or what a git hook of yours objects to, and commit again."
        ) from None
    changed, head = sum(name.endswith(layout.LOG_SUFFIX) for name in staged), git.commit_of(root)[:12]
    data = {"committed": True, "commit": head, "notes": changed, "paths": staged}
    return Answer(
        f"Committed {plural(changed, 'changed note')} as {head}. Nothing was pushed.", data, 0, warnings
    )


def _paths_to_commit(root: str) -> tuple[list[str], list[str]]:
    """And warnings about those that are left out."""
    plain = git.without_filters(root)

    def has_changes(path: str) -> bool:
        return bool(git.run(root, *plain, "status", "--porcelain", "--untracked-files=all", "--", path))

    paths, warnings = [layout.LOGS, setup.VERSION_FILE, setup.OWN_IGNORES, setup.OWN_ATTRIBUTES], []
    for path in (setup.ATTRIBUTES, setup.IGNORES):
        our_line, other_lines = setup.differences(root, path, git.file_at(root, "HEAD", path))
        if our_line and other_lines:
            warnings.append(f"{path} has changes of yours too, so it is left for you to commit.")
        elif our_line:
            paths.append(path)
    return list(filter(has_changes, paths)), warnings


@contextmanager
def _index_kept_on_failure(root: str, index: str) -> Iterator[None]:
    """Byte for byte, since unstaging would also drop what the user had staged of the notebook."""
    head, content = git.commit_of(root), _content(index)
    written = os.stat(index).st_mtime_ns if content else 0  # git judges its entries by this time
    try:
        yield
    except BaseException:
        if _content(index) != content and git.commit_of(root) == head and not os.path.exists(index + ".lock"):
            if content:
                files.write_atomically(index, content, files.SHARED, durable=True)
                os.utime(index, ns=(written, written))
            else:
                os.unlink(index)
        raise


def _content(file: str) -> bytes:
    try:
        with open(file, "rb") as opened:
            return opened.read()
    except FileNotFoundError:
        return b""


def _nothing(text: str, warnings: list[str] | None = None) -> Answer:
    return Answer(text, {"committed": False, "message": text}, 0, warnings)
