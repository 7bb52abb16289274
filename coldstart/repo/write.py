"""Writing one file of the working tree, so that a writer killed at any point leaves nothing else there."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator

from coldstart.repo import git
from coldstart.system import files, state
from coldstart.system.errors import Refusal


def write_file(root: str, path: str, content: bytes) -> None:
    """Make or replace it atomically and durably. It keeps its mode. The caller has ruled out links."""
    full = os.path.join(root, path)
    kept_mode = stat.S_IMODE(os.stat(full).st_mode) if os.path.exists(full) else None
    mode = files.SHARED if kept_mode is None else kept_mode
    os.makedirs(os.path.dirname(full), exist_ok=True)
    for folder in _staging_folders(root):
        try:
            files.write_atomically(full, content, mode, durable=True, staging=folder)
            break
        except OSError:
            pass  # it is read-only, or on another file system
    else:
        files.write_atomically(full, content, mode, durable=True)
    if kept_mode is not None:
        os.chmod(full, kept_mode)  # the umask may have taken bits away


def _staging_folders(root: str) -> Iterator[str]:
    """git's first: a file made there gets the group and access rules of the repository."""
    top = git.top_folder(root)
    if top:
        yield git.own_folders(top)[0]
    try:
        yield state.writable("staging", root)
    except Refusal:
        return
