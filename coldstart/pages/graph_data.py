"""What the graph page shows. A file is named by its place in ``files``, which is in path order.

    name        of the repository's folder
    groups      [folder, label], the largest first
    kinds       names of symbol kinds
    files       [path, group, lines, commits, [[symbol, kind, line]]]
    links       for each file, [target, import's label, convention's label, [target's symbols called], [bases]]
    together    [file, later file, shared commits]
    notes       {id, type, title, state, text, files}
    counts      what ``graph --json`` prints

Only resolved calls are drawn. The page holds names and note text, never a line of source.
"""

from __future__ import annotations

import os
from itertools import combinations

from coldstart.index.store.history import History
from coldstart.index.store.snapshot import LINKS, Snapshot
from coldstart.languages.registry import LANGUAGES, main_symbols
from coldstart.link.registry import resolver_class
from coldstart.pages.groups import group_by_folder, labels_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.notebook.read.notebook import Notebook

    Row = list[Any]

# The reasons for a link that come from a language's own scoping. Any other is a framework's convention.
_IMPLIED_IMPORTS = {resolver_class(language).ambient_reason for language in LANGUAGES}
_PARTNERS = 3  # files edited together, for each file; as many as `gs` names


def gather(snapshot: Snapshot, notebook: Notebook | None) -> dict[str, Any]:
    catalog, history = snapshot.catalog, History(snapshot)
    ids = sorted(snapshot.files(), key=catalog.paths.__getitem__)
    paths = [catalog.paths[file] for file in ids]
    places = {path: place for place, path in enumerate(paths)}
    groups = group_by_folder(paths)
    group_of = {path: number for number, members in enumerate(groups.values()) for path in members}
    kinds: dict[str, int] = {}
    symbols = [_symbols(snapshot, file, kinds) for file in ids]
    data = {
        "name": os.path.basename(snapshot.root),
        "groups": list(zip(groups, labels_for(groups))),
        "kinds": list(kinds),
        "files": [
            [path, group_of[path], catalog.lines[file], len(history.commits_on(path)), own]
            for file, path, own in zip(ids, paths, symbols)
        ],
        "links": _links(snapshot, ids, symbols),
        "together": _edited_together(history, places),
        "notes": _notes(notebook, places) if notebook else [],
    }
    return {**data, "counts": _counts(data)}


def _symbols(snapshot: Snapshot, file: int, kinds: dict[str, int]) -> list[Row]:
    language, facts = snapshot.outline(file)
    symbols = main_symbols(language, facts.symbols)
    return [[symbol.name, kinds.setdefault(symbol.kind, len(kinds)), symbol.start] for symbol in symbols]


def _links(snapshot: Snapshot, ids: list[int], symbols: list[list[Row]]) -> list[list[Row]]:
    places = {file: place for place, file in enumerate(ids)}
    numbers = [{row[0]: number for number, row in enumerate(own)} for own in symbols]

    def links_from(file: int) -> list[Row]:
        imports, calls, bases = snapshot.row(LINKS, file)
        reasons, called = dict(imports), dict(calls)
        extended: dict[int, set[str]] = {}
        for _, target, base in bases:
            extended.setdefault(target, set()).add(base)
        rows = []
        for target in {*reasons, *called, *extended} - {file}:
            place = places[target]
            names = _most_called(called.get(target, {}), numbers[place])
            rows.append([place, *_labels(reasons.get(target)), names, sorted(extended.get(target, ()))])
        return sorted(row for row in rows if any(row[1:]))

    return [links_from(file) for file in ids]


def _labels(reason: str | None) -> tuple[str, str]:
    """As an import, and as a convention."""
    if reason is None:
        return "", ""
    return (reason or "imports", "") if not reason or reason in _IMPLIED_IMPORTS else ("", reason)


def _most_called(sites: dict[str, list[int]], numbers: dict[str, int]) -> list[int]:
    names = sorted(sites, key=lambda name: (-len(sites[name]), name))
    return [numbers[name] for name in names if name in numbers]


def _edited_together(history: History, places: dict[str, int]) -> list[Row]:
    pairs = {}
    for path, place in places.items():
        for other, shared, _ in history.edited_together(path)[:_PARTNERS]:
            pairs[min(place, places[other]), max(place, places[other])] = shared
    return [[*pair, shared] for pair, shared in sorted(pairs.items())]


def _notes(notebook: Notebook, places: dict[str, int]) -> list[dict[str, Any]]:
    active = [note for note in notebook.notes() if note.is_active]
    notebook.check_absences(active)
    return [
        {
            "id": note.id,
            "type": note.type,
            "title": note.title,
            "state": notebook.state_of(note),
            "text": note.text.strip() or note.gist,
            "files": sorted(
                {places[path] for path in map(notebook.current_path, note.paths) if path in places}
            ),
        }
        for note in active
    ]


def _counts(data: dict[str, Any]) -> dict[str, Any]:
    links = [(source, *link) for source, own in enumerate(data["links"]) for link in own]
    noted = [pair for note in data["notes"] for pair in combinations(note["files"], 2)]
    by_kind = [
        sum(1 for _, _, imported, convention, _, bases in links if imported or convention or bases),
        sum(1 for *_, called, _ in links if called),
        len(data["together"]),
        len(noted),
    ]
    connected = {end for edges in (links, data["together"], noted) for edge in edges for end in edge[:2]}
    return {
        "files": len(data["files"]),
        "clusters": len(data["groups"]),
        "edges": sum(by_kind),
        "byKind": by_kind,
        "isolated": len(data["files"]) - len(connected),
        "notes": len(data["notes"]),
    }
