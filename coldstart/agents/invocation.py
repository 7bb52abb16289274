"""How a client, or the agent's shell, should start coldstart in a repository."""

from __future__ import annotations

import os

from coldstart.repo.root import relative_path
from coldstart.system import launch, portable

ON_PATH, VENDORED, ABSOLUTE = "on PATH", "vendored", "absolute"
PYTHONS = (["python3"], ["py", "-3"], ["python"])
HOOK_PROGRAM = "coldstart-hook"  # installed beside coldstart, and short for `coldstart hook`
_SNIFF_BYTES = 2048  # of a launcher script, to see what it starts


class Invocation:
    __slots__ = ("kind", "words")

    def __init__(self, kind: str, words: list[str]) -> None:
        self.kind = kind
        self.words = words  # when vendored, they work in the root only

    def typed(self) -> str:
        return "coldstart" if self.kind == ON_PATH else " ".join(map(quote, self.words))

    def everywhere(self) -> list[list[str]]:
        """The words to try in turn on any teammate's system."""
        return [[*python, self.words[1]] for python in PYTHONS] if self.kind == VENDORED else [self.words]


def choose(root: str) -> Invocation:
    """The way that works for most teammates."""
    script = own_script()
    inside = relative_path(root, script)
    # A virtual environment inside the repository is not committed.
    if inside and not {"site-packages", "dist-packages"} & set(inside.split("/")):
        return Invocation(
            VENDORED, [portable.python_command(), "./" + inside if inside.startswith("-") else inside]
        )
    program = portable.find_program("coldstart")
    if program and not is_node_tool(program):
        return Invocation(ON_PATH, ["coldstart"])
    return Invocation(ABSOLUTE, [portable.python_command(), portable.slashed(script)])


def for_folder(root: str, folder: str) -> Invocation:
    """The way that works on this machine from that folder, or from any if it is ""."""
    found = choose(root)
    if found.kind == VENDORED and not (folder and os.path.realpath(folder) == root):
        return Invocation(ABSOLUTE, [found.words[0], portable.slashed(own_script())])
    return found


def quote(word: str) -> str:
    """For a POSIX shell."""
    if all(char.isalnum() or char in "_-+./:@" for char in word):
        return word
    return '"' + "".join("\\" + char if char in '"$`\\' else char for char in word) + '"'


def own_script() -> str:
    launcher = launch.PACKAGE + ".py"
    plain = launcher if os.path.isfile(launcher) else os.path.join(launch.PACKAGE, "__main__.py")
    return os.path.abspath(launch.bundle_path() or plain)


def is_node_tool(program: str) -> bool:
    try:
        with open(program, "rb") as file:
            head = file.read(_SNIFF_BYTES)
    except OSError:
        return False
    return b"node_modules" in head or head.partition(b"\n")[0].rstrip().endswith((b" node", b"/node"))
