"""Where a notebook's files are, and how notes are named."""

from __future__ import annotations

import os

from coldstart.system import files
from coldstart.system.errors import Refusal

NOTEBOOK = ".coldstart/notebook"
LOGS = NOTEBOOK + "/.raw"
PAGES = NOTEBOOK + "/notes"
LOCAL = NOTEBOOK + "/.local"
LOG_SUFFIX = ".jsonl"

_ID_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789-"
_LONGEST_ID = 100
_LONGEST_SLUG = 60


def exists(root: str) -> bool:
    """Whether there is a notebook. One that is reached through a link is not ours to read."""
    return os.path.isdir(os.path.join(root, NOTEBOOK)) and is_direct(root, LOGS)


def require(root: str) -> None:
    if not exists(root):
        refuse_links(root, LOGS, code=2)
        raise Refusal(
            "there is no notebook here yet. Start one with `coldstart kb init`, "
            "or if git deleted it, run `coldstart kb restore`.",
            2,
        )


def is_direct(root: str, path: str) -> bool:
    """Whether the path, present or not, is reached from the root without passing a link."""
    full = os.path.normpath(os.path.join(root, path))
    return os.path.normcase(os.path.realpath(full)) == os.path.normcase(full)


def can_name_a_file(path: str) -> bool:
    """Whether the operating system would take this text from a log or a spec as a path."""
    try:
        return b"\0" not in os.fsencode(path)
    except UnicodeError:
        return False


def refuse_links(root: str, path: str, code: int = 1) -> None:
    if not is_direct(root, path):
        raise Refusal(f"{path} is a link, or lies behind one. Put the real file or folder there.", code)


def make_folder(root: str, folder: str) -> str:
    """The full path of a folder of the notebook, made if need be."""
    refuse_links(root, folder)
    full = os.path.join(root, folder)
    os.makedirs(full, exist_ok=True)
    return full


def make_unshared_folder(root: str, folder: str) -> str:
    """The same for a folder that git must not see, whatever the repository's own rules say."""
    full = make_folder(root, folder)
    if not os.path.lexists(os.path.join(full, ".gitignore")):
        files.write_atomically(os.path.join(full, ".gitignore"), b"*\n", files.SHARED)
    return full


def write_lock(root: str) -> files.Lock:
    """It is in the work tree, the one place that writers inside and outside a sandbox share."""
    make_unshared_folder(root, LOCAL)
    refuse_links(root, LOCAL + "/write.lock")
    return files.Lock(os.path.join(root, LOCAL, "write.lock"))


def log_path(note_id: str) -> str:
    return f"{LOGS}/{note_id}{LOG_SUFFIX}"


def page_path(note_id: str) -> str:
    return f"{PAGES}/{note_id}.md"


def is_valid_id(text: str) -> bool:
    return 0 < len(text) <= _LONGEST_ID and text[0] != "-" and not text.strip(_ID_CHARACTERS)


def file_note_id(path: str) -> str:
    return f"{_slug(path)}-{_short_digest(path)}".lstrip("-")


def titled_note_id(title: str) -> str:
    """Where the slug loses part of the title a digest follows, so that two branches never fuse two notes."""
    slug = _slug(title)
    if slug and title.isascii() and len(title) <= _LONGEST_SLUG:
        return slug
    return f"{slug or 'note'}-{_short_digest(title)}"


def _slug(text: str) -> str:
    spaced = "".join(char if char in _ID_CHARACTERS[:-1] else " " for char in text.lower())
    return "-".join(spaced.split())[:_LONGEST_SLUG].rstrip("-")


def _short_digest(text: str) -> str:
    import hashlib

    return hashlib.sha1(text.encode(errors="replace"), usedforsecurity=False).hexdigest()[:8]
