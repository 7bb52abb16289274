"""Telling a vendored copy of coldstart by its files, so that every clone knows it with no setting."""

from __future__ import annotations

import os

_MODULE, _PAGE = "coldstart/keeper/daemon.py", "docs/notebook-format.md"
MARKS = (_MODULE, _PAGE)  # the files whose presence decides


def copy_in(root: str, folder: str) -> tuple[str, ...]:
    """The files and folders that make up a copy in this folder ("" or "a/b/"), each with a / at its end."""
    if not os.path.isfile(os.path.join(root, folder + _MODULE)):
        return ()
    if os.path.isfile(os.path.join(root, folder + _PAGE)):  # a whole checkout, which at the top is no copy
        return (folder,) if folder else ()
    return folder + "coldstart/", folder + "coldstart.py/"


def among(root: str, paths: list[str]) -> list[str]:
    """Those of the files that belong to a copy."""
    folders = {path[: at + 1] for path in paths for at, char in enumerate(path) if char == "/"}
    copies = tuple(part for folder in ("", *folders) for part in copy_in(root, folder))
    return [path for path in paths if f"{path}/".startswith(copies)]
