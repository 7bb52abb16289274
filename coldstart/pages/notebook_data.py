"""What the notebook page shows.

name        of the repository's folder
notes       each as ``Notebook.describe`` gives it, with ``path`` (a file note's file) and ``absence``
unnoted     [path, files that use it, commits]: much-used files on which no note rests
warnings    what is wrong with the logs
"""

from __future__ import annotations

import os

from coldstart.index.store import roles
from coldstart.index.store.history import History
from coldstart.notebook.read.unnoted import ignore_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.index.store.snapshot import Snapshot
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

_MOST_UNNOTED = 40
_MOST_MATCHES = 20  # of an absence lesson's search
# What `describe` gives that the claims repeat, or that only the tool has a use for.
_UNSHOWN = ("anchors", "steps", "behaviors", "extra", "label")


def gather(snapshot: Snapshot, notebook: Notebook) -> dict[str, Any]:
    notes = notebook.notes()
    notebook.check_absences(notes)
    return {
        "name": os.path.basename(snapshot.root),
        "notes": [_describe(notebook, note) for note in notes],
        "unnoted": [row for row in unnoted_files(snapshot, notebook.noted_paths()) if row[1]][:_MOST_UNNOTED],
        "warnings": notebook.warnings(),
    }


def _describe(notebook: Notebook, note: Note) -> dict[str, Any]:
    described = {key: value for key, value in notebook.describe(note).items() if key not in _UNSHOWN}
    if note.own_anchor:
        described["path"] = notebook.current_path(note.own_anchor["path"])
    absence = notebook.absence(note)
    if absence:
        matches = absence.matches
        described["absence"] = {
            "state": absence.state,
            "count": len(matches),
            "paths": matches[:_MOST_MATCHES],
        }
    return described


def unnoted_files(snapshot: Snapshot, noted: set[str]) -> list[tuple[str, int, int]]:
    """Each with the files that use it and its commits, the most used first."""
    catalog, history = snapshot.catalog, History(snapshot)
    rules = ignore_rules(snapshot.root)
    rows = [
        (path, users, len(history.commits_on(path)))
        for path, role, users in zip(catalog.paths, catalog.roles, catalog.importers)
        if role == roles.CODE and path not in noted and not rules.ignores_file(path)
    ]
    return sorted(rows, key=lambda row: (-row[1], -row[2], row[0]))
