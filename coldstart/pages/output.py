"""Where a page goes.

A cloned repository may hold a link at any of our default paths, so none is followed. A path that the
user names is theirs, links and all.
"""

from __future__ import annotations

import os

from coldstart.notebook.store import layout, setup
from coldstart.system import files
from coldstart.system.errors import Refusal

GRAPH_PAGE = ".coldstart/graph.html"
NOTEBOOK_PAGE = layout.NOTEBOOK + "/index.html"
_IGNORES = ".coldstart/.gitignore"


def graph_path(root: str) -> str:
    """The default place of the graph, with its folder made and git told to ignore it."""
    for path in (GRAPH_PAGE, _IGNORES):
        layout.refuse_links(root, path)
    try:
        layout.make_folder(root, os.path.dirname(GRAPH_PAGE))
        _ignore(root, os.path.basename(GRAPH_PAGE))
    except OSError as error:
        raise Refusal(
            f"cannot write {GRAPH_PAGE}: {error.strerror}. Name another place with --out."
        ) from None
    return os.path.normpath(os.path.join(root, GRAPH_PAGE))


def notebook_path(root: str) -> str:
    """The place of the notebook's page. The skeleton of any notebook has git ignore it."""
    layout.require(root)
    layout.refuse_links(root, NOTEBOOK_PAGE)
    setup.apply(root, setup.plan_skeleton(root))
    return os.path.normpath(os.path.join(root, NOTEBOOK_PAGE))


def chosen_path(given: str) -> str:
    """The real path for ``--out``, with its folder made."""
    wanted = os.path.expanduser(given)
    # Renaming over a device, such as /dev/null, would replace it.
    if given.endswith(("/", os.sep)) or (os.path.exists(wanted) and not os.path.isfile(wanted)):
        raise Refusal(f"--out {given} is not a plain file. Give a file's name, such as graph.html.")
    path = os.path.realpath(wanted)
    if os.path.exists(path) and os.path.getsize(path) and not path.lower().endswith((".html", ".htm")):
        raise Refusal(f"--out {given} exists and is not an HTML file, so it is kept. Give another name.")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return path


def save(path: str, page: bytes) -> None:
    files.write_atomically(path, page, files.SHARED)


def _ignore(root: str, name: str) -> None:
    path = os.path.join(root, _IGNORES)
    # A file of our own making ignores itself too, so that drawing a graph leaves `git status` as it was.
    # The slash spares the notebook's .gitignore, which is shared.
    content = b"/.gitignore\n"
    if os.path.exists(path):
        with open(path, "rb") as file:
            content = file.read()
    if name.encode() not in content.split():
        lead = b"\n" if content and not content.endswith(b"\n") else b""
        setup.apply(root, {_IGNORES: content + lead + name.encode() + b"\n"})
