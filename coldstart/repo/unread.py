"""The places that could hold a line and were not searched. While there is one, no page may say "none"."""

from __future__ import annotations

from coldstart.text.display import one_line

# Path -> the reason, with the way forward where there is one.
Unread = dict[str, str]

NESTED_CLONE = "a nested clone; search it with --root"
SPARSE = "outside the sparse checkout"
ABSENT_SUBMODULE = "a submodule that is not checked out"
OUT_OF_SCOPE = "left out by --include or --exclude"
UNDECODABLE = "not decodable; declare its working-tree-encoding in .gitattributes"
_NAMED = 3


def caveat(unread: Unread, verb: str = "searched") -> list[str]:
    """The line that must stand beside any absence, or nothing if all was read."""
    by_reason: dict[str, list[str]] = {}
    for path in sorted(unread):
        by_reason.setdefault(unread[path], []).append(one_line(path))
    groups = [f"{_in_brief(paths)} ({reason})" for reason, paths in by_reason.items()]
    return [f"Not {verb}: {'; '.join(groups)}."] if groups else []


def _in_brief(paths: list[str]) -> str:
    """They are in order. The line is on every page, so many are given by the folder that they share."""
    if len(paths) <= _NAMED:
        return ", ".join(paths)
    folder = paths[0]
    while folder and not paths[-1].startswith(folder + "/"):
        folder = folder.rpartition("/")[0]
    if folder:
        return f"{len(paths):,} paths in {folder}/"
    return f"{', '.join(paths[:_NAMED])} and {len(paths) - _NAMED:,} more"


def none(unread: Unread, certain: str, hedged: str) -> str:
    """The words for an absence: ``certain`` only if all was read. The page must then show ``caveat``."""
    return hedged if unread else certain


def as_json(unread: Unread) -> list[dict[str, str]]:
    return [{"path": path, "reason": unread[path]} for path in sorted(unread)]
