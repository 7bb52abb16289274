"""What the notebook page shows.

name        of the repository's folder
notes       each as ``Notebook.describe`` gives it, with ``path`` (a file note's file), ``absence``, and ``mends``:
            {claim, state, label, text, commands: [[when, command]]}
review      [note, mend]: the stale claims, in the order of ``kb review``
search      the tables of ``kb search``
unnoted     [path, files that use it, commits]: much-used files on which no note rests
warnings    what is wrong with the logs
"""

from __future__ import annotations

import os
import shlex

from coldstart.index.store import roles
from coldstart.index.store.history import History
from coldstart.notebook.freshness.claims import label_of, once_each, state_of
from coldstart.notebook.freshness.verdicts import CHANGED, MOVED, UNVERIFIED
from coldstart.notebook.read import search
from coldstart.notebook.read.unnoted import ignore_rules
from coldstart.notebook.store.note import ANCHOR
from coldstart.notebook.verbs.review import Item, stale_items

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
    numbers = {note.id: number for number, note in enumerate(notes)}
    described = [_describe(notebook, note) for note in notes]
    review = []
    for item in stale_items(notebook):
        mends = described[numbers[item.note.id]]["mends"]
        review.append([numbers[item.note.id], len(mends)])
        mends.append(_mend(notebook, item))
    return {
        "name": os.path.basename(snapshot.root),
        "notes": described,
        "review": review,
        "search": search.as_tables(notebook, numbers),
        "unnoted": [row for row in unnoted_files(snapshot, notebook.noted_paths()) if row[1]][:_MOST_UNNOTED],
        "warnings": notebook.warnings(),
    }


def _describe(notebook: Notebook, note: Note) -> dict[str, Any]:
    described = {key: value for key, value in notebook.describe(note).items() if key not in _UNSHOWN}
    for claim, row in zip(once_each(notebook.claims_of(note)), described["claims"]):
        # An absence lesson's search is shown apart, as it is no fault of these files.
        grounds = [claim] if claim.kind == ANCHOR else claim.grounds
        row.update(state=state_of(grounds, None), label=label_of(grounds, with_rivals=False))
    is_behind = note.is_active and described["state"] in (MOVED, UNVERIFIED)
    described["mends"] = [_upkeep(notebook, note)] if is_behind else []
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


def _mend(notebook: Notebook, item: Item) -> dict[str, Any]:
    """The diff is left to a command, since a page holds no source."""
    claim = item.claim
    state = state_of(item.stale, None) if claim else notebook.state_of(item.note)
    look = [("to see what changed", item.diff_command)] if claim and state == CHANGED else []
    return {
        "claim": claim.name if claim and claim.kind != ANCHOR else "",
        "state": state,
        "label": item.label,
        "text": item.text,
        "commands": [*look, item.command],
    }


def _upkeep(notebook: Notebook, note: Note) -> dict[str, Any]:
    """For a note that is not stale, and so not up for review, but has moved or was never checked."""
    mend, absence = _mend(notebook, Item(notebook, note, None)), notebook.absence(note)
    if note.paths and not (absence and absence.state == UNVERIFIED):
        when = "to record the move" if mend["state"] == MOVED else "if it holds"
        mend["commands"] = [(when, shlex.join(["coldstart", "kb", "verify", note.id]))]
    return mend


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
