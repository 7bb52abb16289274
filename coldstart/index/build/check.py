"""What must hold of an index after a patch. A violation is a fault of ours, and is mended by a rebuild."""

from __future__ import annotations

from coldstart.index.store import keys, roles
from coldstart.index.store.catalog import NOWHERE
from coldstart.index.store.snapshot import LINKS, TEXT, Snapshot
from coldstart.system.errors import Damaged


def after_patch(snapshot: Snapshot, touched: list[int]) -> None:
    """Check the totals, and the links of the files that changed or went. Raises Damaged."""
    catalog = snapshot.catalog
    _require(catalog.is_rectangular(), "the catalog's columns differ in length")
    indexed = len(catalog.roles) - catalog.roles.count(roles.UNINDEXED)
    for kind in (TEXT, LINKS):
        homes = snapshot.homes(kind)
        held = sum(segment.current for segment in snapshot.segments[kind])
        _require(held == len(homes) - homes.count(NOWHERE), f"not every file has one {kind} segment")
    _require(indexed == snapshot.file_count(), "not every file was read")
    for file in touched:
        name = catalog.paths[file] or "a removed file"
        importers = snapshot.postings(f"{keys.IMPORTERS}{file}", LINKS)
        _require(len(importers) == catalog.importers[file], f"the importers of {name} are miscounted")
        if catalog.roles[file] == roles.UNINDEXED:
            others = (snapshot.postings(f"{prefix}{file}", LINKS) for prefix in (keys.CALLERS, keys.SUBTYPES))
            _require(not importers and not any(others), f"links still point to {name}")
        elif catalog.link_homes[file] != NOWHERE:
            imports, calls = snapshot.row(LINKS, file, keys.TARGETS)[0], snapshot.row(LINKS, file, keys.CALLS)
            targets = {catalog.roles[target] for target, _ in imports + calls}
            _require(roles.UNINDEXED not in targets, f"{name} links to a file that is not indexed")


def _require(holds: bool, violation: str) -> None:
    if not holds:
        raise Damaged(f"invariant violated: {violation}")
