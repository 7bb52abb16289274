"""Running git, and finding its files without running it. git may be absent: every caller copes."""

from __future__ import annotations

import os

from coldstart.repo.root import upwards
from coldstart.system import portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Reading must not take locks, fetch, or start a program that the repository's settings name.
_SETTINGS = (
    "core.fsmonitor=false", "core.quotePath=false", "protocol.allow=never", "log.showSignature=false",
    "color.ui=false", "gc.auto=0", "maintenance.auto=false",
    "core.deltaBaseCacheLimit=24m", "core.packedGitWindowSize=8m", "core.packedGitLimit=32m",  # memory, during a build
)  # fmt: skip
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}  # fmt: skip
# Set when we are run from a git hook, and then about another repository than the one we ask of.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_TIMEOUT_SECONDS = 300


def call(root: str, *arguments: str, stdin: bytes = b"") -> CompletedProcess[bytes] | None:
    """Run git in the root; None if it cannot be run. Put ``--`` before paths; they are never globs."""
    import subprocess

    from coldstart.system import interrupts

    program = portable.find_program("git")
    if program is None:
        return None
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    command = [program, "--no-pager", *settings, *arguments]
    try:
        return interrupts.run(command, root, stdin, {**environment, **_ENVIRONMENT}, _TIMEOUT_SECONDS)
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None


def output(root: str, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """What git printed, or None if it failed."""
    done = call(root, *arguments, stdin=stdin)
    return done.stdout if done is not None and done.returncode == 0 else None


def fields(root: str, *arguments: str) -> list[str] | None:
    """The output of a command that was given ``-z``, split."""
    printed = output(root, *arguments)
    return None if printed is None else os.fsdecode(printed).split("\0")[:-1]


def head(root: str) -> str:
    """The full id of the checked-out commit, or ""."""
    return (output(root, "rev-parse", "--verify", "--quiet", "HEAD") or b"").decode().strip()


def top_folder(root: str) -> str | None:
    """The top of the git working tree that holds the root."""
    return next((folder for folder in upwards(root) if os.path.exists(os.path.join(folder, ".git"))), None)


def own_folders(top: str) -> tuple[str, str]:
    """Where git keeps what is this working tree's alone, and what it shares with linked ones."""
    private = os.path.join(top, ".git")
    if os.path.isfile(private):
        private = os.path.normpath(os.path.join(top, _first_line(private).removeprefix("gitdir:").strip()))
    return private, os.path.normpath(os.path.join(private, _first_line(os.path.join(private, "commondir"))))


def head_files(top: str) -> list[str]:
    """The files of which at least one changes whenever HEAD names another commit or history deepens."""
    private, common = own_folders(top)
    head_file = os.path.join(private, "HEAD")
    names = ["packed-refs", "shallow", "reftable/tables.list"]
    pointer = _first_line(head_file)
    if pointer.startswith("ref: refs/") and "\0" not in pointer:
        names.append(pointer[5:])
    return [
        head_file,
        os.path.join(private, "reftable", "tables.list"),
        *(os.path.join(common, n) for n in names),
    ]


def _first_line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip().replace("\0", "")
    except OSError:
        return ""
