"""Bringing the catalog's list of files up to date, and finding those whose content must be read."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.index.store.drift import Drift
from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import Snapshot
from coldstart.repo import encodings, fingerprint, git
from coldstart.repo.read import Unreadable, read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.index.store.catalog import Catalog
    from coldstart.repo.listing import Listing


def survey(place: Place, snapshot: Snapshot, drift: Drift | None) -> tuple[list[int], list[int]]:
    """The files that are new or differ, and those that left the listing. Without drift, list everything.

    The catalog gets its new entries and fingerprints here, before anything is read.
    """
    catalog = snapshot.catalog
    stale = drift.files if drift else []
    gone: list[int] = []
    _mark_again(place.root, catalog, drift.touched if drift else [])
    listing = _relist(place, snapshot, drift)
    if listing is not None:
        gone = [file for path, file in catalog.ids.items() if path not in listing.files]
        new = sorted(listing.files - catalog.ids.keys())
        for path in new:
            catalog.add(path)
        stale = [path for path in stale if path in listing.files] + new
        catalog.folders, catalog.contents, catalog.controls = (
            listing.folders,
            listing.contents,
            listing.controls,
        )
        catalog.unread = listing.unread
        catalog.walk = {"forced": listing.forced, "outer": listing.outer_rules, "case": listing.ignore_case}
    changed = set(_recoded(place.root, catalog, stale, listing is not None))
    for path, mark in zip(stale, fingerprint.take(place.root, stale)):
        file = catalog.ids[path]
        catalog.prints[file] = mark
        if not _has_same_content(place.root, catalog, file):
            changed.add(file)
    return sorted(changed.difference(gone)), gone


def _recoded(root: str, catalog: Catalog, stale: list[str], is_relisted: bool) -> list[int]:
    """Brings the declared encodings up to date, and returns the files whose encoding has changed."""
    if not is_relisted and not any(path.endswith(encodings.ATTRIBUTES) for path in stale):
        return []
    before, catalog.encodings = catalog.encodings, encodings.declared(root, list(catalog.ids))
    return [
        catalog.ids[path] for path, _ in before.items() ^ catalog.encodings.items() if path in catalog.ids
    ]


def watch_head(root: str, catalog: Catalog) -> None:
    top = git.top_folder(root)
    paths = git.head_files(top) if top else []
    catalog.heads = dict(zip(paths, fingerprint.take(root, paths)))
    if top and git.head_files(top) != paths:  # the branch changed between reading HEAD and marking it
        catalog.heads[paths[0]] = fingerprint.UNTRUSTED


def _mark_again(root: str, catalog: Catalog, folders: list[str]) -> None:
    for folder, mark in zip(folders, fingerprint.take(root, folders)):
        if fingerprint.has_entries(root, folder, catalog.contents[folder]):
            catalog.folders[folder] = mark


def _relist(place: Place, snapshot: Snapshot, drift: Drift | None) -> Listing | None:
    catalog = snapshot.catalog
    # The folders of a forced file are not watched, and may have become links.
    whole = drift is None or drift.controls or not set(drift.files).isdisjoint(catalog.walk["forced"])
    if not whole and not (drift and drift.folders):
        return None
    from coldstart.repo.listing import Listing, Walk

    def walk() -> Walk:
        return Walk(place.root, snapshot.manifest.scope, place.cache_dir)

    if whole or drift is None:
        return walk().everything()
    earlier = Listing()
    earlier.files, earlier.folders, earlier.controls = set(catalog.ids), catalog.folders, catalog.controls
    earlier.forced, earlier.outer_rules = catalog.walk["forced"], catalog.walk["outer"]
    earlier.unread = catalog.unread
    earlier.contents, earlier.ignore_case = catalog.contents, catalog.walk["case"]
    return walk().again(earlier, set(drift.folders)) or walk().everything()


def _has_same_content(root: str, catalog: Catalog, file: int) -> bool:
    if catalog.roles[file] == roles.UNINDEXED:
        return False
    try:
        return fingerprint.digest(read_bytes(root, catalog.paths[file])) == catalog.digests[file]
    except Unreadable:
        return False
