"""What the graph page shows. A file is named by its place in ``files``, which is in path order.

    name        of the repository's folder
    groups      [folder, label], the largest first
    kinds       names of symbol kinds
    files       [path, group, lines, commits, [[symbol, kind, line]], [own symbols called], namespaces]
    links       for each file, [target, import's label, convention's label, [target's symbols called], [bases],
                [target's symbols used]]
    routes      [name, declaring file, line, handler's file, handler, [certain clients], [possible clients]]
    hasClients  false if there are too many routes to look for those
    together    [file, later file, shared commits]
    notes       {id, type, title, state, label, text, files, claims: [[file, name, text]]}
    counts      what ``graph --json`` prints

Only resolved calls are drawn, and of uses those that take no reading of source: the names that a file imports, and the
types and constants that the index has for it. The page holds names and note text, never a line of source.
"""

from __future__ import annotations

import os
from itertools import combinations

from coldstart.index.store import keys, roles
from coldstart.index.store.history import History
from coldstart.index.store.snapshot import LINKS, Snapshot
from coldstart.languages.registry import LANGUAGES, main_symbols
from coldstart.link.registry import resolver_class
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.uses.meanings import Meanings
from coldstart.navigate.wire.links import Wire
from coldstart.notebook.freshness.claims import once_each
from coldstart.notebook.store.note import STEP
from coldstart.pages.groups import group_by_folder, labels_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

    Row = list[Any]

# The reasons for a link that come from a language's own scoping. Any other is a framework's convention.
_IMPLIED_IMPORTS = {resolver_class(language).ambient_reason for language in LANGUAGES}
_PARTNERS = 3  # files edited together, for each file; as many as `gs` names
# A file is searched once for each route's word that it has, so the cost may grow with their product.
_MOST_ROUTES_WITH_CLIENTS = 2000


def gather(snapshot: Snapshot, notebook: Notebook | None) -> dict[str, Any]:
    catalog, history = snapshot.catalog, History(snapshot)
    ids = sorted(snapshot.files(), key=catalog.paths.__getitem__)
    paths = [catalog.paths[file] for file in ids]
    places = {path: place for place, path in enumerate(paths)}
    groups = group_by_folder(paths)
    group_of = {path: number for number, members in enumerate(groups.values()) for path in members}
    kinds: dict[str, int] = {}
    relations = Relations(snapshot)
    symbols = [_symbols(relations, path, kinds) for path in paths]
    links, inner_calls = _links(relations, ids, symbols)
    data = {
        "name": os.path.basename(snapshot.root),
        "groups": list(zip(groups, labels_for(groups))),
        "kinds": list(kinds),
        "files": [
            [
                path, group_of[path], catalog.lines[file], len(history.commits_on(path)), own, called,
                " ".join(relations.facts(path).namespaces),
            ]
            for file, path, own, called in zip(ids, paths, symbols, inner_calls)
        ],
        "links": links,
        **_routes(relations, places),
        "together": _edited_together(history, places),
        "notes": _notes(notebook, places) if notebook else [],
    }  # fmt: skip
    return {**data, "counts": _counts(data)}


def _symbols(relations: Relations, path: str, kinds: dict[str, int]) -> list[Row]:
    symbols = main_symbols(relations.language(path), relations.symbols(path))
    return [[symbol.name, kinds.setdefault(symbol.kind, len(kinds)), symbol.start] for symbol in symbols]


def _links(
    relations: Relations, ids: list[int], symbols: list[list[Row]]
) -> tuple[list[list[Row]], list[list[int]]]:
    """For each file, its links to others, and which of its own symbols it calls."""
    places = {file: place for place, file in enumerate(ids)}
    numbers = [{row[0]: number for number, row in enumerate(own)} for own in symbols]
    meanings = Meanings(relations, {})
    meanings.view.read_all_filings()
    links, inner_calls = [], []
    for file in ids:
        imports, bases = relations.snapshot.row(LINKS, file, keys.TARGETS)
        reasons, called = dict(imports), dict(relations.snapshot.row(LINKS, file, keys.CALLS))
        extended: dict[int, set[str]] = {}
        for _, target, base in bases:
            extended.setdefault(target, set()).add(base)
        used: dict[int, list[int]] = {}
        for path, name in meanings.named_by(relations.paths[file]):
            target = relations.ids[path]
            is_told = name in called.get(target, ()) or name in extended.get(target, ())
            if not is_told and name in numbers[places[target]]:
                used.setdefault(target, []).append(numbers[places[target]][name])
        rows = []
        for target in {*reasons, *called, *extended, *used} - {file}:
            names = _most_called(called.get(target, {}), numbers[places[target]])
            others = sorted(extended.get(target, ())), sorted(used.get(target, ()))
            rows.append([places[target], *_labels(reasons.get(target)), names, *others])
        links.append(sorted(row for row in rows if any(row[1:])))
        inner_calls.append(sorted(_most_called(called.get(file, {}), numbers[places[file]])))
    return links, inner_calls


def _routes(relations: Relations, places: dict[str, int]) -> dict[str, Any]:
    """Without those that a test declares for itself."""
    requests = Wire(relations).requests
    routes = [
        route for route in requests.table.routes if route.path in places and not roles.is_test(route.path)
    ]
    has_clients = len(routes) <= _MOST_ROUTES_WITH_CLIENTS
    rows = []
    for route in sorted(routes, key=lambda route: (route.pattern, route.method, route.path, route.start)):
        home, handler = route.handler or (route.path, "")
        clients = [it for it in requests.clients(route) if it.site[0] in places] if has_clients else []
        certain = {places[client.site[0]] for client in clients if client.is_certain}
        possible = {places[client.site[0]] for client in clients} - certain
        where = [places[route.path], route.start, places[home], handler]
        rows.append([route.name, *where, sorted(certain), sorted(possible)])
    return {"routes": rows, "hasClients": has_clients}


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
    return [_note(notebook, note, places) for note in active]


def _note(notebook: Notebook, note: Note, places: dict[str, int]) -> dict[str, Any]:
    """``claims`` are what it says of one file alone: a flow's steps, or all there is if it has no summary."""
    claims = [it for it in once_each(notebook.claims_of(note)) if it.kind == STEP or not note.text.strip()]
    return {
        "id": note.id,
        "type": note.type,
        "title": note.title,
        "state": notebook.state_of(note),
        "label": notebook.label_of(note),
        "text": note.text.strip(),
        "files": sorted({places[path] for path in map(notebook.current_path, note.paths) if path in places}),
        "claims": [[places[it.path], it.name, it.text] for it in claims if it.path in places and it.text],
    }


def _counts(data: dict[str, Any]) -> dict[str, Any]:
    links = [(source, *link) for source, own in enumerate(data["links"]) for link in own]
    noted = [pair for note in data["notes"] for pair in combinations(note["files"], 2)]
    requests = {
        (client, home)
        for *_, home, _, certain, possible in data["routes"]
        for client in certain + possible
        if client != home
    }
    by_kind = [
        sum(
            1
            for _, _, imported, convention, _, bases, used in links
            if imported or convention or bases or used
        ),
        sum(1 for *_, called, _, _ in links if called) + len(requests),
        len(data["together"]),
        len(noted),
    ]
    connected = {
        end for edges in (links, requests, data["together"], noted) for edge in edges for end in edge[:2]
    }
    return {
        "files": len(data["files"]),
        "clusters": len(data["groups"]),
        "edges": sum(by_kind),
        "byKind": by_kind,
        "isolated": len(data["files"]) - len(connected),
        "notes": len(data["notes"]),
    }
