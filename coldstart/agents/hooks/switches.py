"""Which hooks the user has switched off, by a variable or by a file in the repository."""

from __future__ import annotations

import os

RECALL, CAPTURE, TOGETHER, STALE, NUDGE, GUARD = "recall", "capture", "together", "stale", "nudge", "guard"
IMPACT = "impact"
ALL = (RECALL, CAPTURE, IMPACT, TOGETHER, STALE, NUDGE, GUARD)

VARIABLE = "COLDSTART_HOOKS_OFF"
FILE = ".coldstart/hooks-off"


def enabled(root: str) -> set[str]:
    """Both list names, or ``all``, between commas or white space."""
    lines = [os.environ.get(VARIABLE, ""), *read_setting(root, FILE).split("\n")]
    off = {name for line in lines for name in line.partition("#")[0].lower().replace(",", " ").split()}
    return set() if "all" in off else set(ALL) - off


def read_setting(root: str, path: str) -> str:
    """The text of an optional file in the repository."""
    if not os.path.exists(os.path.join(root, path)):
        return ""
    from coldstart.repo.read import read_text
    from coldstart.repo.root import relative_path

    inside = relative_path(root, path)
    return (read_text(root, inside) or "") if inside else ""
