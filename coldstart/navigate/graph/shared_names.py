"""Files that share rare names with a file: the ties that no import shows, such as a key in a template."""

from __future__ import annotations

from coldstart.index.store import keys, roles
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import parts, tokens

_MOST_NAMES = 30  # looked up per file, the longest first: those are the likeliest to be rare
_SHORTEST_NAME, _LONGEST_NAME = 8, 60
_MOST_SHARERS = 6  # other files that may have a name for it to count as rare
_UNINFORMATIVE = (roles.BORROWED, roles.PROSE, roles.TEST)


def rare_names(relations: Relations, path: str) -> dict[str, list[str]]:
    """Other file -> the rare names that both contain."""
    snapshot = relations.snapshot
    imported = {entry.line for entry in relations.facts(path).imports}
    text = "\n".join([line for number, line in enumerate(relations.source(path)) if number not in imported])
    candidates = [
        token.decode() for token in set(tokens(text)) if _SHORTEST_NAME <= len(token) <= _LONGEST_NAME
    ]
    compounds = [
        name
        for name in candidates
        if name[0].isalpha() and ("_" in name or "-" in name or not (name[1:].islower() or name.isupper()))
    ]
    shared: dict[str, list[str]] = {}
    seen = set()
    for name in sorted(compounds, key=lambda name: (-len(name), name))[:_MOST_NAMES]:
        pieces = parts(name)
        key = keys.compound_key(pieces)
        if len(pieces) < 2 or key in seen:
            continue
        seen.add(key)
        files = snapshot.files_under(key)
        if len(files) <= _MOST_SHARERS + 1:
            for file in files:
                shared.setdefault(relations.paths[file], []).append(name)
    shared.pop(path, None)
    return shared


def related(relations: Relations, path: str, known: set[str]) -> list[tuple[str, list[str]]]:
    """Those not ``known`` already, the ones that share most first."""
    shared = rare_names(relations, path)
    kept = [other for other in shared if other not in known and relations.role(other) not in _UNINFORMATIVE]
    return [(other, shared[other]) for other in sorted(kept, key=lambda other: (-len(shared[other]), other))]
