"""The list of what ``init`` found in place, written by a person just as it would have written it.

Nothing in such a line or entry tells it from ours, and a teammate's clone has no receipt. So the list is a
file to commit. Most repositories have nothing to list, and no such file.
"""

from __future__ import annotations

from collections.abc import Iterable

from coldstart.agents.editors import paragraphs
from coldstart.agents.wiring.draft import Draft
from coldstart.repo.read import read_text

FILE = ".coldstartkeep"
_HEAD = "# These were here before `coldstart init`, so `coldstart unwire` leaves them.\n"


def read(root: str) -> list[str]:
    """Keys of ``Draft.wrote``."""
    lines = map(str.strip, (read_text(root, FILE) or "").split("\n"))
    return [line for line in lines if line and not line.startswith("#")]


def write(draft: Draft, parts: Iterable[str]) -> None:
    text = "".join(f"{part}\n" for part in sorted(parts))
    if text or draft.as_found(FILE):
        draft.write(FILE, paragraphs.in_style_of(draft.as_found(FILE), _HEAD + text) if text else None)
