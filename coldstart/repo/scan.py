"""Searching the text of files, for what the index cannot answer.

A file is *plain* if an ASCII needle is in its text only when it is in its bytes. Those are
shortlisted as bytes, by ripgrep, else by ``git grep``, else by a loop. Python reads the others, confirms
every hit and withholds secrets, so the answer is the same whichever did it.
"""

from __future__ import annotations

import os

from coldstart.repo import git
from coldstart.repo.read import MAX_SCANNED_BYTES, Unreadable, read_bytes, read_text
from coldstart.system import portable
from coldstart.text.terms import fold, squash

_WORTH_A_PROCESS = 300  # files; reading fewer takes less time than starting ripgrep
_ASCII, _LOWER = bytes(range(128)), bytes(range(256)).lower()
_RIPGREP_FLAGS = ("--no-config", "--no-unicode", "--no-messages", "--no-ignore", "-l", "-0", "-i", "-a")
# Without the index, which would stand in for a file that is marked assume-unchanged.
_GIT_FLAGS = ("--no-index", "--exclude-standard", "--no-recurse-submodules", "--no-full-name", "-LzaiP")
_EDITOR_COPIES = (
    "/usr/share/code/resources/app",
    "/usr/share/cursor/resources/app",
    "/Applications/Visual Studio Code.app/Contents/Resources/app",
    "/Applications/Cursor.app/Contents/Resources/app",
)


def is_plain(content: bytes) -> bool:
    if b"\0" in content:
        return False
    try:
        others = "" if content.isascii() else content.translate(None, _ASCII).decode()
    except UnicodeDecodeError:
        return False
    # Full-width letters, ligatures and the like fold to ASCII.
    folded = fold(" ".join(set(others)))
    return not any(char.isalnum() or char in "-_" for char in folded.encode("ascii", "ignore").decode())


def files_containing(
    root: str,
    needles: list[str],
    paths: list[str],
    plain_paths: list[str] | None = None,
    encodings: dict[str, str] | None = None,
) -> dict[str, list[str]]:
    """For each needle, the sorted paths whose text contains it, whatever the case, width, ``-`` and ``_``.

    Both lists are searched. The needles must be letters, digits and dots if there are ``plain_paths``.
    """
    squashed = {needle: squash(needle) for needle in needles}
    found: dict[str, list[str]] = {needle: [] for needle in needles}
    for path in sorted(paths + shortlist(root, list(squashed.values()), plain_paths or [])):
        text = squash(read_text(root, path, MAX_SCANNED_BYTES, (encodings or {}).get(path, "")) or "")
        for needle, wanted in squashed.items():
            if wanted and wanted in text:
                found[needle].append(path)
    return found


def shortlist(root: str, needles: list[str], paths: list[str]) -> list[str]:
    """Those of some plain files that may contain one of the squashed needles."""
    if not all(needle and needle.isascii() for needle in needles):
        return paths
    if len(paths) >= _WORTH_A_PROCESS:
        pattern = "|".join("[-_]*".join(f"\\x{ord(char):02x}" for char in needle) for needle in needles)
        program = _find_ripgrep()
        kept = _ask_ripgrep(program, root, pattern, needles[0], paths) if program else None
        if kept is not None:
            return kept
        lacking = _ask_git(root, pattern)
        paths = [path for path in paths if path not in lacking]
    wanted = [needle.encode() for needle in needles]
    return [path for path in paths if _has_any(root, path, wanted)]


def _has_any(root: str, path: str, needles: list[bytes]) -> bool:
    try:
        content = read_bytes(root, path).translate(_LOWER, b"-_")
    except Unreadable:
        return False
    return any(map(content.__contains__, needles))


def _find_ripgrep() -> str | None:
    chosen = os.environ.get("COLDSTART_RG")
    if chosen:
        return os.path.abspath(chosen) if os.path.dirname(chosen) else portable.find_program(chosen)
    copies = (f"{folder}/node_modules/@vscode/ripgrep/bin/rg" for folder in _EDITOR_COPIES)
    return portable.find_program("rg") or next((path for path in copies if os.path.isfile(path)), None)


def _ask_ripgrep(program: str, root: str, pattern: str, sample: str, paths: list[str]) -> list[str] | None:
    """The paths with a match, or None if it fails."""
    from coldstart.system import interrupts

    # Standard input is searched too and always matches, which shows that the program did its work.
    command = [program, *_RIPGREP_FLAGS, "-e", pattern, "--", "-"]
    size = max(1, portable.ARGUMENT_BYTES * len(paths) // (sum(map(len, paths)) + 12 * len(paths)))
    kept = []
    for start in range(0, len(paths), size):
        batch = paths[start : start + size]
        try:
            done = interrupts.run(command + ["./" + path for path in batch], root, sample.encode())
        except OSError:
            return None
        named = set(portable.slashed(os.fsdecode(done.stdout)).split("\0"))
        if done.returncode or "<stdin>" not in named:
            return None
        kept += [path for path in batch if "./" + path in named]
    return kept


def _ask_git(root: str, pattern: str) -> set[str]:
    """The files that git read and found no match in. It says nothing of those that it passes over."""
    try:
        printed = git.ask(root, "grep", *_GIT_FLAGS, "-e", pattern) if git.is_usable(root) else None
    except git.GitError:
        return set()  # such as one built without PCRE, whose other patterns are slower than our loop
    return set(os.fsdecode(printed or b"").split("\0"))
