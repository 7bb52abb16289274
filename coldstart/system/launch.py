"""Starting another copy of ourselves, and reading the files that ship inside the package."""

from __future__ import annotations

import os
import sys

import coldstart
from coldstart.system import portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

_started: list[Popen[bytes]] = []

PACKAGE = os.path.dirname(os.path.abspath(coldstart.__file__))


def bundle_path() -> str:
    """The one-file bundle that was started, or "" for an installed or vendored package."""
    return str(getattr(coldstart, "BUNDLE", ""))


def own_command() -> list[str]:
    """The start of a command line that runs this very code, whatever the environment and folder.

    Not ``-m``, which would put the working folder, someone's repository, on the module path.
    """
    script = os.path.join(PACKAGE, "__main__.py")
    flags = ["-I", "-S"] + (["-B"] if sys.dont_write_bytecode else [])
    return [sys.executable, *flags, script if os.path.isfile(script) else os.path.dirname(PACKAGE)]


def start_detached(arguments: list[str]) -> None:
    """Run a command of ours in the background, holding on to none of our streams or folders."""
    import subprocess

    null = subprocess.DEVNULL
    process = subprocess.Popen(
        own_command() + arguments,
        stdin=null,
        stdout=null,
        stderr=null,
        cwd=os.path.abspath(os.sep),
        **portable.child_options(detached=True),
    )
    _started[:] = [earlier for earlier in _started if earlier.poll() is None] + [process]  # reaps the ended


def read_resource(name: str) -> bytes:
    """A file of the package, such as ``pages/graph.js``, also when the package is inside a zip."""
    content: bytes = coldstart.__loader__.get_data(os.path.join(PACKAGE, *name.split("/")))  # type: ignore[union-attr]
    return content
