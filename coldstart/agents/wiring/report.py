"""Telling the user which files were written."""

from __future__ import annotations

import os
from collections.abc import Mapping

from coldstart.agents.wiring.draft import Draft
from coldstart.notebook.store.layout import NOTEBOOK
from coldstart.text.display import one_line

_CREATE, _UPDATE, _DELETE = "create", "update", "delete"


def outcomes(draft: Draft, notebook_plan: Mapping[str, bytes | None]) -> dict[str, str]:
    """Path -> what is about to happen to it. The notebook's own files count as one."""
    planned = {change.path: change.after is not None for change in draft.changes()}
    for path, content in notebook_plan.items():
        planned[NOTEBOOK + "/" if path.startswith(NOTEBOOK) else path] = content is not None
    return {
        path: _DELETE if not stays else _UPDATE if os.path.exists(os.path.join(draft.root, path)) else _CREATE
        for path, stays in sorted(planned.items())
    }


def lines(found: dict[str, str], dry_run: bool) -> list[str]:
    return [f"{'would ' + verb if dry_run else verb + 'd'} {one_line(path)}" for path, verb in found.items()]
