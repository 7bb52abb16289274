"""Naming new files, making them the current generation, and deleting what it no longer needs."""

from __future__ import annotations

import os
import time

from coldstart.index.store.place import MANIFEST, Place
from coldstart.index.store.snapshot import Segment, Snapshot, read_manifest
from coldstart.system import files
from coldstart.system.errors import Damaged
from coldstart.system.tables import Table, write_table

ROOT_FILE = "root.txt"  # beside the index folders of a working tree, for `status` and for clearing them away


def new_name(kind: str) -> str:
    return f"{kind}.{files.unique_name()}.jsonl"


def next_number(snapshot: Snapshot, kind: str) -> int:
    return max((segment.number for segment in snapshot.segments[kind]), default=0) + 1


def adopt(snapshot: Snapshot, kind: str, path: str, number: int, written: int) -> None:
    """Add a segment that the catalog already names as the home of its files."""
    if written:
        snapshot.segments[kind].append(Segment(Table(path), number, written, written))


def recount(snapshot: Snapshot, kind: str) -> None:
    """After files have left their segments: count what each still holds, and drop the emptied."""
    homes = snapshot.homes(kind)
    for segment in snapshot.segments[kind]:
        segment.current = homes.count(segment.number)
    snapshot.segments[kind] = [segment for segment in snapshot.segments[kind] if segment.current]


def publish(place: Place, snapshot: Snapshot) -> None:
    manifest = snapshot.manifest
    catalog = place.file(new_name("catalog"))
    try:
        snapshot.catalog.save(catalog)
        snapshot.catalog.table = Table(catalog)
        manifest.segments = {kind: [s.row() for s in held] for kind, held in snapshot.segments.items()}
        manifest.catalog = os.path.basename(catalog)
        manifest.history = os.path.basename(snapshot.history.path) if snapshot.history else ""
        manifest.generation = files.unique_name()
        manifest.saved = max(time.time(), manifest.saved + 0.001)  # the clock may go back
        name_tree(os.path.dirname(place.writable()), place.root)
        write_table(place.file(MANIFEST), [("manifest", manifest.row())])
    finally:
        sweep(place)


def name_tree(tree_folder: str, root: str) -> None:
    if root_of_tree(tree_folder) != root:
        files.write_atomically(os.path.join(tree_folder, ROOT_FILE), os.fsencode(root))


def root_of_tree(tree_folder: str) -> str:
    """The working tree that a state folder belongs to, or ""."""
    try:
        with open(os.path.join(tree_folder, ROOT_FILE), "rb") as file:
            return os.fsdecode(file.read()).replace("\0", "")
    except OSError:
        return ""


def sweep(place: Place) -> None:
    """Delete older generations, and whatever a writer that failed or was killed left behind."""
    folder = place.writable()
    try:
        manifest = read_manifest(folder)
        needed = {MANIFEST, manifest.catalog, manifest.history}
        needed.update(row[0] for rows in manifest.segments.values() for row in rows)
    except Damaged:
        needed = set()
    for name in os.listdir(folder):
        if name.endswith((".jsonl", ".tmp")) and name not in needed:
            files.remove(os.path.join(folder, name))
