"""Asking git, and finding its files without running it.

Every question either has git's answer or raises GitError, so an empty answer always means "none".
git is optional: ask ``is_usable`` first where its absence is no fault.
"""

from __future__ import annotations

import os

from coldstart.repo.root import upwards
from coldstart.system import portable
from coldstart.system.errors import Refusal
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Reading must not take locks, fetch, or start a program that the repository's settings name, and what
# it prints must not depend on them.
_SETTINGS = (
    "core.fsmonitor=false", "core.quotePath=false", "protocol.allow=never", "log.showSignature=false",
    "color.ui=false", "gc.auto=0", "maintenance.auto=false", "i18n.logOutputEncoding=UTF-8", "log.follow=false",
    "core.deltaBaseCacheLimit=24m", "core.packedGitWindowSize=8m", "core.packedGitLimit=32m",  # memory, during a build
)  # fmt: skip
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0", "GIT_LITERAL_PATHSPECS": "1",
    "LC_ALL": "C",
}  # fmt: skip
# Set when we are run from a git hook, and then about another repository than the one we ask of.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_PATHSPEC_STYLES = ("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
_TIMEOUT_SECONDS = 300
_CAUSE_WIDTH = 600


class GitError(Refusal):
    """git gave no answer. ``cause`` is one line in its own words, which often give the way forward."""

    def __init__(self, cause: str) -> None:
        self.cause = one_line(clip(" ".join(cause.split()), _CAUSE_WIDTH))
        super().__init__(f"git failed: {self.cause}")


class Entry:
    """One path of a commit or of git's index."""

    __slots__ = ("blob", "is_submodule", "is_skipped", "is_assumed")

    def __init__(self, mode: str, blob: str, tag: str = "H") -> None:
        self.blob = blob
        self.is_submodule = mode == "160000"
        self.is_skipped = tag in "Ss"  # outside the sparse checkout, or marked skip-worktree
        self.is_assumed = tag.islower()  # marked assume-unchanged


def is_usable(root: str) -> bool:
    """Whether the root is in a git working tree, and git is installed."""
    return top_folder(root) is not None and portable.find_program("git") is not None


def run(root: str, *arguments: str, stdin: bytes = b"") -> bytes:
    """What git printed. Put ``--`` before paths; they are never globs."""
    return _checked(_read_only(root, arguments, stdin))


def ask(root: str, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """The same for a command whose status 1 means "no", such as ``merge-base``: then None."""
    done = _read_only(root, arguments, stdin)
    return None if done.returncode == 1 and not done.stderr else _checked(done)


def listed(root: str, *arguments: str, stdin: bytes = b"") -> list[str]:
    """The output of a command that was given ``-z``, split."""
    return _split(run(root, *arguments, stdin=stdin))


def run_as_user(root: str, *arguments: str) -> bytes:
    """With none of our settings or variables, for a command that writes and runs the user's hooks."""
    return _checked(_start(root, arguments, b"", {}))


def commit_of(root: str, revision: str = "HEAD") -> str:
    """The full id, or "" if there is no such commit, as for HEAD before the first."""
    found = ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
    return (found or b"").decode().strip()


def tracked(root: str) -> dict[str, Entry]:
    """git's index, below the root."""
    rows = (row.split(None, 3) for row in listed(root, "ls-files", "-z", "--stage", "-v"))
    return {rest[2:]: Entry(mode, blob, tag) for tag, mode, blob, rest in rows}


def blobs(root: str, ids: list[str]) -> dict[str, bytes]:
    """Id -> content. One that git lacks, as in a partial clone, is left out."""
    try:
        printed = run(root, "cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in ids).encode())
    except GitError:
        if len(ids) == 1:
            return {}
        half = len(ids) // 2  # git stops at the first that it may not fetch
        return blobs(root, ids[:half]) | blobs(root, ids[half:])
    found, at = {}, 0
    for blob in ids:
        end = printed.index(b"\n", at)
        size, at = printed[at:end].rpartition(b" ")[2], end + 1
        if size.isdigit():
            found[blob], at = printed[at : at + int(size)], at + int(size) + 1
    return found


def file_at(root: str, commit: str, path: str) -> bytes | None:
    """A file of a commit, or with "" of git's index. None if it has no such file, or the commit is unknown."""
    blob = ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{commit}:./{path}")
    return run(root, "cat-file", "blob", blob.decode().strip()) if blob else None


def setting(root: str, name: str, kind: str) -> str | None:
    """A setting as git reads it, ``kind`` being bool or path. None if it is not set."""
    value = ask(root, "config", "-z", f"--type={kind}", "--get", name)
    return None if value is None else _split(value)[0]


def settings(top: str) -> tuple[set[str], list[str]]:
    """The names of all settings, and the files that they come from or that would be included."""
    rows = listed(top, "config", "-z", "--list", "--show-origin")
    names, files = set(), []
    for origin, row in zip(rows[::2], rows[1::2]):
        name, _, value = row.partition("\n")
        names.add(name)
        if origin.startswith("file:"):
            file = os.path.join(top, origin.removeprefix("file:"))
            files.append(file)
            if name.startswith(("include.", "includeif.")):
                files.append(os.path.join(os.path.dirname(file), os.path.expanduser(value)))
    return names, list(dict.fromkeys(files))


def without_filters(root: str) -> list[str]:
    """Options to put before a command that reads working files, so that it runs no clean filter."""
    drivers = {name.rpartition(".")[0] for name in settings(root)[0] if name.startswith("filter.")}
    if any("=" in driver for driver in drivers):
        raise GitError('a filter with "=" in its name cannot be switched off. Rename it.')
    turned_off = (".clean=", ".process=", ".required=false")
    return [word for driver in sorted(drivers) for key in turned_off for word in ("-c", driver + key)]


def _read_only(root: str, arguments: tuple[str, ...], stdin: bytes) -> CompletedProcess[bytes]:
    options = (word for setting in _SETTINGS for word in ("-c", setting))
    return _start(root, ("--no-pager", *options, *arguments), stdin, _ENVIRONMENT)


def _start(
    root: str, arguments: tuple[str, ...], stdin: bytes, variables: dict[str, str]
) -> CompletedProcess[bytes]:
    import subprocess

    from coldstart.system import interrupts

    program = portable.find_program("git")
    if program is None:
        raise GitError("it is not installed, or not on PATH.")
    dropped = _INHERITED + _PATHSPEC_STYLES if variables else _INHERITED
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    try:
        return interrupts.run([program, *arguments], root, stdin, environment | variables, _TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        raise GitError(f"it took over {_TIMEOUT_SECONDS} s.") from None
    except (OSError, ValueError) as error:
        raise GitError(f"it could not be started: {error}.") from None


def _checked(done: CompletedProcess[bytes]) -> bytes:
    if done.returncode:
        said = (done.stderr or done.stdout).decode(errors="replace").removeprefix("fatal: ")
        raise GitError(said or f"it ended with status {done.returncode}.")
    return done.stdout


def _split(printed: bytes) -> list[str]:
    return os.fsdecode(printed).split("\0")[:-1]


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
