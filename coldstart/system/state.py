"""Where caches and other per-user state live.

The home is ``COLDSTART_HOME`` or ``~/.coldstart``. Where it is read-only, as in an agent's sandbox,
it is still read, and changes go to a private folder in the system's temp folder. The Node tool
shares the home and owns ``indexes/`` and ``daemon/*.json``; we use neither name.
"""

from __future__ import annotations

import os

from coldstart.system import files, portable
from coldstart.system.errors import Refusal

TREES = "trees"  # one folder per working tree
_PRIME = 2**64 - 59


def home() -> str:
    return os.path.abspath(os.path.expanduser(os.environ.get("COLDSTART_HOME") or "~/.coldstart"))


def fallback_home() -> str:
    return os.path.join(portable.temp_folder(), "coldstart-state-" + portable.user_tag())


def is_inside(path: str, folder: str) -> bool:
    """Whether one real, absolute path is the other or lies below it."""
    return (os.path.normcase(path) + os.sep).startswith(os.path.normcase(folder).rstrip(os.sep) + os.sep)


def key_for(text: str) -> str:
    """A file name that stands for a root, a session id or the like: its readable end, and a hash."""
    name = "".join(
        char if char.isascii() and char.isalnum() else "_" for char in os.path.basename(text)[-40:]
    )
    return f"{name}.{int.from_bytes(text.encode(errors='surrogatepass'), 'big') % _PRIME:016x}"


def _usable_home(root: str) -> list[str]:
    # A cache inside the repository could have come with the clone.
    return [] if root and is_inside(os.path.realpath(home()), root) else [home()]


def readable(name: str, root: str = "") -> list[str]:
    """The places where the state folder of this name may be, the home first. They need not exist."""
    homes = _usable_home(root) + ([fallback_home()] if portable.is_private(fallback_home()) else [])
    return [os.path.join(base, name) for base in homes]


def writable(name: str, root: str = "") -> str:
    """The state folder of this name, made if need be: in the home, or else in the temp folder."""
    for base in _usable_home(root):
        if can_write(os.path.join(base, name)):
            return os.path.join(base, name)
    base = fallback_home()
    if can_write(base) and portable.is_private(base) and can_write(os.path.join(base, name)):
        return os.path.join(base, name)
    raise Refusal(
        f"cannot write to {home()} or to {base}. Set COLDSTART_HOME to a folder that you can write to."
    )


def tree_name(root: str) -> str:
    """The name of a working tree's state folder. It is deleted once the tree is gone."""
    return os.path.join(TREES, key_for(root))


def can_write(folder: str) -> bool:
    """Make the folder, private to the user, and try it: a sandbox may refuse what the mode bits allow."""
    probe = os.path.join(folder, f"probe.{files.unique_name()}.tmp")
    try:
        _make_private(folder)
        os.close(os.open(probe, os.O_WRONLY | os.O_CREAT, files.PRIVATE))
    except OSError:
        return False
    files.remove(probe)
    return True


def _make_private(folder: str) -> None:
    parent = os.path.dirname(folder)
    if not os.path.isdir(folder) and parent != folder:
        _make_private(parent)
        os.makedirs(folder, 0o700, exist_ok=True)
