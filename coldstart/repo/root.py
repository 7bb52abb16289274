"""Finding the repository, and naming files inside it."""

from __future__ import annotations

import os

from coldstart.system import portable, state
from coldstart.system.errors import Refusal


def find_root(given: str = "", start: str = "") -> str:
    """The real path of ``--root`` if given, else of the working tree that holds ``start`` or the working folder."""
    if given:
        root = os.path.realpath(os.path.expanduser(given))
        if not os.path.isdir(root):
            raise Refusal(f"--root {given} is not a folder. Give the top folder of the repository.")
        return root
    try:
        here = os.path.realpath(start or os.getcwd())
    except OSError:
        raise Refusal("the working folder no longer exists. Change to another, or pass --root DIR.") from None
    user_home = os.path.realpath(os.path.expanduser("~"))
    # A repository of dotfiles in the home folder does not own the projects below it.
    folders = [folder for folder in upwards(here) if folder == here or not state.is_inside(user_home, folder)]
    for marker in (".git", os.path.join(".coldstart", "notebook")):
        for folder in folders:
            if os.path.exists(os.path.join(folder, marker)):
                return folder
    if state.is_inside(user_home, here):
        raise Refusal(f"{here} is not a repository. Change to one, or name it with --root DIR.")
    return here


def upwards(folder: str) -> list[str]:
    """The folder and all its ancestors."""
    folders = [folder]
    while os.path.dirname(folders[-1]) != folders[-1]:
        folders.append(os.path.dirname(folders[-1]))
    return folders


def relative_path(root: str, path: str, start: str = "") -> str | None:
    """A path as we store it: from the root, with ``/``, links resolved. None if it leads outside the root.

    A relative path is taken from ``start``, or else from the root. The file need not exist. The root is "".
    """
    try:
        real = os.path.realpath(os.path.join(start or root, path))
    except (OSError, ValueError):
        return None
    return portable.slashed(real[len(root) :].lstrip(os.sep)) if state.is_inside(real, root) else None
