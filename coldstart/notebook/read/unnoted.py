"""The files that are not worth a note: data, build output, and what ``.coldstartignore`` adds."""

from __future__ import annotations

from coldstart.notebook.store import layout
from coldstart.repo.ignore import IgnoreRules
from coldstart.repo.read import read_text

IGNORE_FILE = ".coldstart/.coldstartignore"

_DATA = "*.json *.lock pnpm-lock.yaml go.sum .env .env.*"
_FOLDERS = "dist/ build/ out/ coverage/ node_modules/ vendor/ .next/ __snapshots__/"
_EXTENSIONS = (
    "min.js min.css map snap png jpg jpeg gif svg ico webp woff woff2 ttf eot otf pdf zip gz tar wasm mo po "
    "pyc class jar o dylib so dll"
)


def ignore_rules(root: str) -> IgnoreRules:
    """The user's lines follow the defaults, and the last match wins."""
    defaults = [*_DATA.split(), *_FOLDERS.split(), *("*." + extension for extension in _EXTENSIONS.split())]
    own = read_text(root, IGNORE_FILE) if layout.is_direct(root, IGNORE_FILE) else ""
    return IgnoreRules("\n".join([*defaults, own or ""]))
