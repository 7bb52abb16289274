"""The files and definitions that a query names: by path, by symbol, or in a stack frame."""

from __future__ import annotations

from coldstart.index.store import keys, roles
from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.navigate.find.reading.terms import CODE, PROSE, TITLE, Query
from coldstart.navigate.find.signals.marks import DEEPEST_FRAME, FRAME, PATH, Mark
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import fold, squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol

NAMED = {TITLE: "named in title", PROSE: "named in prose", CODE: "named in code"}
# Ranks of what is all of a query: the higher goes first.
BY_PATH, BY_SYMBOL, BY_LESSER_SYMBOL, BY_QUOTE = 4, 3, 2, 1
_MOST_NAMESAKES = 12  # a file name that more files share points at none of them
_MOST_DEFINERS = 40  # opened for a name that is all of the query, the best matches first
_FEW_DEFINERS = 3  # opened for each name among other words
_MOST_NAMES, _MOST_FRAMES = 14, 40
_LIBRARY_FOLDERS = ("site-packages/", "dist-packages/", "node_modules/", "/lib/python", "/gems/", "/vendor/")


def pinned(relations: Relations, query: Query, rough: dict[int, float]) -> dict[int, int]:
    """File -> rank, for a query that is just one path or name. These go first whatever their score."""
    if query.whole in query.paths:
        ends = {path: fold(path) for path in relations.called(query.whole.rpartition("/")[2])}
        given = "/" + fold(query.whole)
        return {
            relations.ids[path]: BY_PATH
            for path in _at_path(relations, query.whole)
            if ("/" + ends[path]).endswith(given) or given.endswith("/" + ends[path])
        }
    pins: dict[int, int] = {}
    for path, symbol in _definitions(relations, query.whole, rough, _MOST_DEFINERS) if query.whole else ():
        is_main = _is_main(symbol)
        # A plain word is a topic more often than it is the name of some variable or key.
        if is_main or not (query.whole.isalpha() and query.whole.islower()):
            is_exact = is_main and ("." + symbol.name).endswith("." + query.whole)
            file = relations.ids[path]
            pins[file] = max(BY_SYMBOL if is_exact else BY_LESSER_SYMBOL, pins.get(file, 0))
    return pins


def of_paths(relations: Relations, query: Query) -> list[Mark]:
    return [
        Mark(PATH, 1 / len(found), path, line=line)
        for given, line in query.paths.items()
        for found in [_at_path(relations, given)]
        for path in found
    ]


def of_frames(relations: Relations, query: Query) -> list[Mark]:
    """Depth is counted among the repository's own frames: a library's, and the tests', are passed over."""
    marks = []
    for trace in query.traces:
        depth = 0
        for frame in trace[:_MOST_FRAMES]:
            found = [path for path in _at_path(relations, frame.path) if not relations.is_test(path)]
            for path in found:
                marks.append(Mark(FRAME, (1 + depth) ** -0.5 / len(found), path, frame.function, frame.line))
                if not depth:
                    marks.append(Mark(DEEPEST_FRAME, 1 / len(found), path, frame.function, frame.line))
            depth += bool(found)
    return marks


def of_names(relations: Relations, query: Query, rough: dict[int, float]) -> list[Mark]:
    """The definitions of what is written as code. A name that many files define says little of each."""
    wanted = {".".join(name.split(".")[-2:]): where for name, where in reversed(query.names.items())}
    for term in query.terms:
        if term.is_name or (term.text[0].isupper() and term.first):
            wanted[term.text] = next((where for where in NAMED if term.counts[where]), CODE)
    marks, left = [], _MOST_NAMES
    for name in sorted(wanted, key=lambda name: (list(NAMED).index(wanted[name]), "." not in name)):
        count = 1 if "." in name else len(_definers(relations, name, rough, with_tests=False))
        found = _definitions(relations, name, rough, _FEW_DEFINERS, with_tests=False) if left else []
        left -= bool(found)
        for path, symbol in found:
            is_exact = symbol.short_name == name.rpartition(".")[2]
            value = (1.0 if _is_main(symbol) and is_exact else 0.4) / max(count, len(found)) ** 0.7
            marks.append(Mark(NAMED[wanted[name]], value, path, symbol.name, symbol.start))
    return marks


def _at_path(relations: Relations, given: str) -> list[str]:
    """The path may be cut short, be one on another machine, or lack a source root such as ``src``."""
    steps = fold(given).split("/")[::-1]
    is_installed = any(folder in given for folder in _LIBRARY_FOLDERS)
    overlaps = {}
    for path in relations.called(steps[0]):
        own = fold(path).split("/")[::-1]
        shared = next((at for at, pair in enumerate(zip(steps, own)) if pair[0] != pair[1]), 0)
        if shared > 1 or (not shared and (len(own) > 1 or not is_installed)):
            overlaps[path] = shared or min(len(steps), len(own)) + (0.5 if own == steps else 0.25)
    most = max(overlaps.values(), default=0)
    best = [path for path, overlap in overlaps.items() if overlap == most]
    return best if len(best) <= _MOST_NAMESAKES else []


def _definers(relations: Relations, name: str, rough: dict[int, float], with_tests: bool) -> list[int]:
    """The best matches first, and tests last."""
    file_roles, paths = relations.snapshot.catalog.roles, relations.paths
    unwanted = (roles.PROSE, roles.BORROWED) if with_tests else (roles.PROSE, roles.BORROWED, roles.TEST)
    files = [
        f for f in relations.snapshot.files_under(keys.definition_key(name)) if file_roles[f] not in unwanted
    ]
    return sorted(
        files, key=lambda file: (file_roles[file] == roles.TEST, -rough.get(file, 0.0), paths[file])
    )


def _definitions(
    relations: Relations, name: str, rough: dict[int, float], most: int, with_tests: bool = True
) -> list[tuple[str, Symbol]]:
    ending = "." + squash(name)
    qualifier, _, short = ending[1:].rpartition(".")
    owners = set(relations.snapshot.files_under(keys.definition_key(qualifier))) if qualifier else set()
    found = []
    files = _definers(relations, name, rough, with_tests)
    modules = {
        f
        for f in files
        if qualifier and qualifier in squash(relations.paths[f]).replace(".", "/").split("/")[-3:]
    }
    if qualifier and not with_tests:  # or a method is defined apart from its type, which is rare enough
        files = [file for file in files if file in owners or file in modules]
    for file in files[:most]:
        symbols = relations.symbols(relations.paths[file])
        names = squash("\0.".join(["", *[symbol.name for symbol in symbols]])).split("\0")[1:]
        found += [
            (relations.paths[file], symbol)
            for symbol, own in zip(symbols, names)
            if own.endswith(ending) or (file in modules and own[1:] == short)
        ]
    return found


def _is_main(symbol: Symbol) -> bool:
    return symbol.kind in TYPE_KINDS or symbol.kind in CALLABLE_KINDS
