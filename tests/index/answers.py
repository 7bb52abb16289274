"""All that an index can answer, for comparing a patched one with a rebuilt one."""

from coldstart.index.store import keys
from coldstart.index.store.history import History
from coldstart.index.store.snapshot import LINKS, TEXT
from coldstart.navigate.graph.relations import Relations


def contents(snapshot):
    """Every row and posting with paths in place of ids. Equal contents give equal answers to any query."""
    relations, catalog = Relations(snapshot), snapshot.catalog
    paths, history = catalog.paths, History(snapshot)
    found = {"skipped": catalog.skipped, "problems": catalog.partial(), "count": snapshot.file_count()}
    for file in snapshot.files():
        path = paths[file]
        found["file", path] = (
            [
                column[file]
                for column in (
                    catalog.roles,
                    catalog.has_symbols,
                    catalog.lengths,
                    catalog.lines,
                    catalog.importers,
                )
            ],
            snapshot.row(TEXT, file, keys.OUTLINE),
            snapshot.row(TEXT, file, keys.BODY),
            snapshot.row(TEXT, file, keys.LOCALS),
            relations.imports(path),
            relations.calls_from(path),
            history.commits_on(path),
        )
    for prefix in (keys.WORD, keys.COMPOUND, keys.NAMED, keys.DEFINITION, keys.FILED):
        for key, entries in snapshot.postings_from(prefix).items():
            found[key] = {paths[entry >> keys.WEIGHT_BITS]: entry & keys.WEIGHT_MASK for entry in entries}
    for prefix in (keys.IMPORTERS, keys.CALLERS, keys.SUBTYPES, keys.POSSIBLE):
        for key, entries in snapshot.postings_from(prefix, LINKS).items():
            name = key if prefix == keys.POSSIBLE else (prefix, paths[int(key[1:])])
            found[name] = sorted(
                ([paths[file], *rest] for file, *rest in entries), key=lambda row: str(row[0])
            )
    return found


def differences(patched, rebuilt):
    one, other = contents(patched), contents(rebuilt)
    return {
        key: (one.get(key), other.get(key))
        for key in one.keys() | other.keys()
        if one.get(key) != other.get(key)
    }
