"""The files that a query names outright, by path or by symbol. These go first whatever their score."""

from __future__ import annotations

from coldstart.index import roles
from coldstart.languages.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.navigate.query import Query
from coldstart.navigate.relations import Relations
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
    if query.paths:
        folded = fold("\0".join(relations.paths)).split("\0")
        by_name: dict[str, list[int]] = {}
        for file in relations.snapshot.files():
            by_name.setdefault(folded[file].rpartition("/")[2], []).append(file)
        for path in map(fold, query.paths):
            pins.update(
                dict.fromkeys(_at_path(path, by_name.get(path.rpartition("/")[2], []), folded), BY_PATH)
            )
    return pins


def _at_path(path: str, namesakes: list[int], folded: list[str]) -> list[int]:
    """The path may be cut short, or be an absolute one from another machine."""
    fitting = [
        f for f in namesakes if ("/" + folded[f]).endswith("/" + path) or path.endswith("/" + folded[f])
    ]
    longest = max((min(len(folded[file]), len(path)) for file in fitting), default=0)
    fitting = [file for file in fitting if min(len(folded[file]), len(path)) == longest]
    exact = [file for file in fitting if folded[file] == path]
    return exact or (fitting if len(fitting) <= _MOST_NAMESAKES else [])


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
