"""Which text the index does not hold: the large files that a query reads itself, and what nothing can read."""

from __future__ import annotations

import os

from coldstart.repo import read
from coldstart.repo.unread import OUT_OF_SCOPE, UNDECODABLE, Unread

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.snapshot import Snapshot


def large_files(snapshot: Snapshot) -> list[str]:
    """The text files that are too large to index, and not too large to scan."""
    unsearched = snapshot.catalog.unsearched
    return sorted(p for p in unsearched if unsearched[p] == read.LARGE and not _is_huge(snapshot.root, p))


def unread_for(snapshot: Snapshot, text: str = "") -> Unread:
    """The places that could hold the text and are not searched. ASCII survives a wrong encoding."""
    catalog = snapshot.catalog
    found = dict(catalog.unread) | ({} if text.isascii() else catalog.undecodable)
    for path, kind in catalog.unsearched.items():
        if kind != read.LARGE:
            found[path] = UNDECODABLE if kind == UNDECODABLE else "it may not be read"
        elif _is_huge(snapshot.root, path):
            found[path] = f"over {read.MAX_SCANNED_BYTES >> 20} MB"
    scope = snapshot.manifest.scope
    found.update({pattern[1:]: OUT_OF_SCOPE for pattern in scope if pattern.startswith("!")})
    if included := [pattern for pattern in scope if not pattern.startswith("!")]:
        found["."] = f"all but {', '.join(included)} is {OUT_OF_SCOPE}"
    return found


def secrets_aside(snapshot: Snapshot, file: int | None = None) -> str:
    """What ends an absence if anything is withheld. It is the same for any text, and so confirms no secret."""
    is_masked = snapshot.catalog.is_masked
    if file is None:
        is_whole = all(is_masked[it] == "n" for it in snapshot.files()) and not large_files(snapshot)
    else:
        is_whole = is_masked[file] == "n"
    return "" if is_whole else ", secret values aside"


def _is_huge(root: str, path: str) -> bool:
    try:
        return os.path.getsize(os.path.join(root, path)) > read.MAX_SCANNED_BYTES
    except OSError:
        return False
