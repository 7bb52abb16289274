"""``kb commit``: commit the notebook and its git plumbing, and nothing else."""

from __future__ import annotations

from coldstart.notebook.store import layout, log, setup
from coldstart.repo import git
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal
from coldstart.text.display import plural


def commit(root: str, message: str) -> Answer:
    probe = git.call(root, "rev-parse", "--is-inside-work-tree")
    if probe is None:
        raise Refusal("kb commit needs git, which cannot be run here. Install it, or put it on PATH.")
    if probe.returncode:
        raise Refusal("this is not a git repository. Run `git init` first.")
    if setup.is_private(root):
        return _nothing(setup.privacy_notice(root))
    ours = [layout.LOGS, setup.VERSION_FILE, setup.OWN_IGNORES, setup.OWN_ATTRIBUTES]
    paths = [path for path in ours if _has_changes(root, path)]
    warnings = []
    for path in (setup.ATTRIBUTES, setup.IGNORES):
        committed = git.output(root, "cat-file", "blob", f"HEAD:./{path}")
        our_line, other_lines = setup.differences(root, path, committed)
        if our_line and other_lines:
            warnings.append(f"{path} has changes of yours too, so it is left for you to commit.")
        elif our_line and _has_changes(root, path):
            paths.append(path)
    if not paths:
        return _nothing("Nothing to commit: git sees no change in the notebook.", warnings)
    _run(root, "add", "--all", "--", *paths)
    staged = git.fields(root, "diff", "--cached", "--name-only", "--relative", "-z", "--", *paths) or []
    changed = sum(name.endswith(layout.LOG_SUFFIX) for name in staged)
    message = message or f"kb: publish notebook notes ({len(log.list_ids(root))} notes)"
    _run(root, "commit", "--quiet", "--only", f"--message={message}", "--", *paths)
    head = git.head(root)[:12]
    data = {"committed": True, "commit": head, "notes": changed, "paths": staged}
    return Answer(
        f"Committed {plural(changed, 'changed note')} as {head}. Nothing was pushed.", data, 0, warnings
    )


def _nothing(text: str, warnings: list[str] | None = None) -> Answer:
    return Answer(text, {"committed": False, "message": text}, 0, warnings)


def _has_changes(root: str, path: str) -> bool:
    return bool(git.output(root, "status", "--porcelain", "--untracked-files=all", "--", path))


def _run(root: str, *arguments: str) -> None:
    done = git.call(root, *arguments)
    if done is None or done.returncode:
        said = (done.stderr + done.stdout).decode(errors="replace").strip() if done else "it did not finish"
        raise Refusal(f"git {arguments[0]} failed: {said}\nThe notes are safe. Mend that, and commit again.")
