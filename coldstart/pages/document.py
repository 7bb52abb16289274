"""One self-contained HTML document from a viewer's files and its data.

Nothing of the repository is ever markup. The data travels as compressed JSON in Base64, which has no
character that could end its element, and the viewers put text on the page only as text nodes. Should
that fail, the content security policy lets only our own script and style run, and nothing load.
"""

from __future__ import annotations

import base64
import hashlib
import zlib
from string import Template
from typing import NamedTuple

from coldstart.system import fastjson
from coldstart.system.launch import read_resource

_POLICY = (
    "default-src 'none'; style-src '{style}'; script-src '{script}'; base-uri 'none'; form-action 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)


class Viewer(NamedTuple):
    folder: str  # it has a main.html, and names the page
    prompt: str  # in the search box
    files: str  # its styles and scripts, in the order in which they are joined, after the shared ones


_SHARED = "base.css controls.css text.js dom.js freshness.js place.js route.js shell.js"
GRAPH = Viewer(
    "graph",
    "Find a file, symbol or route",
    "graph.css trail.css model.js connections.js vectors.js layout.js camera.js labels.js painter.js "
    "globe.js wires.js remarks.js trail.js panel.js search.js main.js",
)
NOTEBOOK = Viewer(
    "notebook",
    "Search the notes",
    "notebook.css note.css model.js words.js search.js prose.js list.js overview.js claims.js note.js main.js",
)


def render(viewer: Viewer, data: object) -> bytes:
    """The same data gives the same bytes."""
    style, script = _joined(viewer, ".css"), _joined(viewer, ".js")
    page = Template(_read("shared/page.html")).substitute(
        viewer=viewer.folder,
        prompt=viewer.prompt,
        policy=_POLICY.format(style=_hash(style), script=_hash(script)),
        style=style,
        main=_read(f"{viewer.folder}/main.html"),
        data=base64.encodebytes(zlib.compress(fastjson.dumps(data).encode())).decode(),
        script=script,
    )
    return page.encode()


def _joined(viewer: Viewer, extension: str) -> str:
    names = [f"shared/{name}" for name in _SHARED.split()]
    names += [f"{viewer.folder}/{name}" for name in viewer.files.split()]
    return "\n".join(_read(name) for name in names if name.endswith(extension))


def _read(name: str) -> str:
    # A browser hashes the text after turning CRLF, which git may have checked out, into LF.
    return read_resource("pages/" + name).decode().replace("\r\n", "\n")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
