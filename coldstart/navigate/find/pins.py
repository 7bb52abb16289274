"""The files that a query names outright, by path or by symbol. These go first whatever their score."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.navigate.find.terms import Query
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import fold, squash

# Ranks: the higher goes first.
BY_PATH, BY_SYMBOL, BY_LESSER_SYMBOL = 3, 2, 1
_MOST_NAMESAKES = 12  # a file name that more files share points at none of them
_MOST_DEFINERS = 40  # opened per name, the best matches first
_MOST_NAMED = 20


def pinned(relations: Relations, query: Query, rough: dict[int, float]) -> dict[int, int]:
    """File -> rank."""
    pins: dict[int, int] = {}
    for name in query.names[:_MOST_NAMED]:
        for path, rank in _defining(relations, name, rough):
            pins[relations.ids[path]] = max(rank, pins.get(relations.ids[path], 0))
    for path in query.paths:
        pins.update((relations.ids[found], BY_PATH) for found in _at_path(relations, fold(path)))
    return pins


def _at_path(relations: Relations, path: str) -> list[str]:
    """The path may be cut short, or be an absolute one from another machine."""
    overlaps = {
        namesake: min(len(folded), len(path)) + (folded == path)
        for namesake in relations.called(path.rpartition("/")[2])
        for folded in [fold(namesake)]
        if ("/" + folded).endswith("/" + path) or path.endswith("/" + folded)
    }
    best = [namesake for namesake, overlap in overlaps.items() if overlap == max(overlaps.values())]
    return best if len(best) <= _MOST_NAMESAKES else []


def _defining(relations: Relations, name: str, rough: dict[int, float]) -> list[tuple[str, int]]:
    ending = "." + squash(name)
    qualifier, _, short = ending[1:].rpartition(".")
    paths = [
        path for path in relations.defining(name) if relations.role(path) not in (roles.PROSE, roles.BORROWED)
    ]
    paths.sort(key=lambda path: (relations.is_test(path), -rough.get(relations.ids[path], 0.0)))
    found = []
    for path in paths[:_MOST_DEFINERS]:
        in_module = bool(qualifier) and qualifier in squash(path).replace(".", "/").split("/")[-3:]
        ranks = [
            BY_SYMBOL if is_main and ("." + symbol.name).endswith("." + name) else BY_LESSER_SYMBOL
            for symbol in relations.symbols(path)
            if ("." + squash(symbol.name)).endswith(ending) or (in_module and squash(symbol.name) == short)
            for is_main in [symbol.kind in TYPE_KINDS or symbol.kind in CALLABLE_KINDS]
            # A plain word is a topic more often than it is the name of some variable or key.
            if is_main or not (name.isalpha() and name.islower())
        ]
        found += [(path, max(ranks))] if ranks else []
    return found
