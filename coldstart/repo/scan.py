"""Searching the text of files, for what the index cannot answer.

ripgrep, when there is one, only shortlists among files known to be plain ASCII. Python reads the
others, confirms every hit and withholds secrets, so the answer is the same with and without it.
"""

from __future__ import annotations

import os

from coldstart.repo.read import read_text
from coldstart.system import portable
from coldstart.text.terms import squash

_WORTH_A_PROCESS = 300  # files; reading fewer takes less time than starting ripgrep
_RIPGREP_FLAGS = ("--no-config", "--no-unicode", "--no-messages", "--no-ignore", "-l", "-0", "-i", "-a")
_EDITOR_COPIES = (
    "/usr/share/code/resources/app",
    "/usr/share/cursor/resources/app",
    "/Applications/Visual Studio Code.app/Contents/Resources/app",
    "/Applications/Cursor.app/Contents/Resources/app",
)


def files_containing(
    root: str, needles: list[str], paths: list[str], ascii_paths: list[str] | None = None
) -> dict[str, list[str]]:
    """For each needle, the sorted paths whose text contains it, whatever the case, width, ``-`` and ``_``.

    Both lists are searched; the files in ``ascii_paths`` must be pure ASCII.
    """
    squashed = {needle: squash(needle) for needle in needles}
    found: dict[str, list[str]] = {needle: [] for needle in needles}
    ascii_needles = [needle for needle in squashed.values() if needle.isascii()]
    shortlist = _shortlist(root, ascii_needles, ascii_paths) if ascii_paths and ascii_needles else []
    for path in sorted(paths + shortlist):
        text = squash(read_text(root, path) or "")
        for needle, wanted in squashed.items():
            if wanted and wanted in text:
                found[needle].append(path)
    return found


def _find_ripgrep() -> str | None:
    chosen = os.environ.get("COLDSTART_RG")
    if chosen:
        return os.path.abspath(chosen) if os.path.dirname(chosen) else portable.find_program(chosen)
    copies = (f"{folder}/node_modules/@vscode/ripgrep/bin/rg" for folder in _EDITOR_COPIES)
    return portable.find_program("rg") or next((path for path in copies if os.path.isfile(path)), None)


def _shortlist(root: str, needles: list[str], paths: list[str]) -> list[str]:
    """The paths that may match. If ripgrep is missing or fails, all of them."""
    program = _find_ripgrep()
    if program is None or len(paths) < _WORTH_A_PROCESS:
        return paths
    import subprocess

    pattern = "|".join("[-_]*".join(f"\\x{ord(char):02x}" for char in needle) for needle in needles)
    # Standard input is searched too and always matches, which shows that the program did its work.
    command = [program, *_RIPGREP_FLAGS, "-e", pattern, "--", "-"]
    size = max(1, portable.ARGUMENT_BYTES * len(paths) // (sum(map(len, paths)) + 12 * len(paths)))
    kept = []
    for start in range(0, len(paths), size):
        batch = paths[start : start + size]
        try:
            done = subprocess.run(
                command + ["./" + path for path in batch],
                cwd=root, input=needles[0].encode(), capture_output=True, check=False, **portable.child_options(),
            )  # fmt: skip
        except OSError:
            return paths
        named = set(portable.slashed(os.fsdecode(done.stdout)).split("\0"))
        answered = done.returncode == 0 and "<stdin>" in named
        kept += [path for path in batch if "./" + path in named or not answered]
    return kept
