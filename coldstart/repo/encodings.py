"""The encodings that a repository declares for its files, by git's ``working-tree-encoding`` attribute."""

from __future__ import annotations

import os

from coldstart.repo import git

ATTRIBUTES = ".gitattributes"
_ATTRIBUTE = "working-tree-encoding"


def declared(root: str, paths: list[str]) -> dict[str, str]:
    """Path -> a codec, for those that have one. git is asked only if an attributes file has the word.

    A file that is left out, also because git or the codec is missing, is read as UTF-8, and is known
    not to be whole if it is not.
    """
    top = git.top_folder(root)
    if top is None or not any(map(_has_attribute, _attribute_files(root, top, paths))):
        return {}
    try:
        rows = git.listed(
            root, "check-attr", "-z", "--stdin", _ATTRIBUTE, stdin=os.fsencode("\0".join(paths))
        )
    except git.GitError:
        return {}
    codecs = {name: _codec(name) for name in set(rows[2::3])}
    return {path: codecs[name] for path, name in zip(rows[::3], rows[2::3]) if codecs[name]}


def own_attributes(top: str) -> str:
    """The attributes file that is outside the working tree."""
    return os.path.join(git.own_folders(top)[1], "info", "attributes")


def _attribute_files(root: str, top: str, paths: list[str]) -> list[str]:
    folders = {top}
    for folder in {path.rpartition("/")[0] for path in paths}:
        folder = os.path.normpath(os.path.join(root, folder))
        while folder not in folders and len(folder) > len(top):
            folders.add(folder)
            folder = os.path.dirname(folder)
    return [own_attributes(top), *(os.path.join(folder, ATTRIBUTES) for folder in folders)]


def _has_attribute(file: str) -> bool:
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return False
    with open(file, "rb") as opened:
        return _ATTRIBUTE.encode() in opened.read(1 << 20)


def _codec(name: str) -> str:
    codec = name.upper().removesuffix("-BOM")  # git's own names for UTF-16 and UTF-32 with a mark
    try:
        b"\xff".decode(codec, "replace")
    except (LookupError, ValueError):  # "unspecified" is among these
        return ""
    return codec
