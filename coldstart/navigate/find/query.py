"""``find``: from a query to ranked files, as values."""

from __future__ import annotations

from coldstart.index.store import keys, roles
from coldstart.index.store.snapshot import Snapshot
from coldstart.navigate.find import ranking
from coldstart.navigate.find.occurrences import LONGER, TERM, Clue, gather
from coldstart.navigate.find.pins import BY_PATH, pinned
from coldstart.navigate.find.terms import Query, Term
from coldstart.navigate.graph.coverage import large_files, unread_for
from coldstart.navigate.graph.relations import Relations
from coldstart.notebook.read.notebook import open_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAIN = "main"  # the group of all roles that are not listed apart
# How many of each group are scored in full. Past these the rough pass all but never misses an answer.
_POOL = {MAIN: 60, roles.PROSE: 6, roles.STYLE: 6, roles.BORROWED: 4}
_PIN_SCORE = 1000.0  # far above any sum of signals


class Hit:
    __slots__ = ("path", "role", "score", "signals", "covered", "defines", "in_path")

    def __init__(self, path: str, role: str, score: float, signals: dict[str, float]) -> None:
        self.path = path
        self.role = role
        self.score = score
        self.signals = signals
        self.covered: list[Term] = []
        self.defines: list[Term] = []  # those in the name of one of its symbols
        self.in_path: list[Term] = []

    @property
    def group(self) -> str:
        return _group(self.role)

    @property
    def is_pinned(self) -> bool:
        return self.score > _PIN_SCORE / 2


class Found:
    def __init__(self, relations: Relations, query: Query, clues: list[Clue]) -> None:
        self.relations = relations
        self.query = query
        self.notebook = open_notebook(relations.snapshot.root)
        self.ranker = ranking.Ranker(relations, clues, self.notebook)
        unindexed = [clue.term for clue in clues if clue.kind == TERM and not clue]
        self.in_large_files = _in_large_files(relations.snapshot, unindexed)  # which are not ranked
        self.absent = [term for term in unindexed if term not in self.in_large_files]
        self.unread = unread_for(relations.snapshot, "".join([term.text for term in query.terms]))
        self.rarity = {clue.term: clue.rarity for clue in clues if clue.kind == TERM}
        self.hits: list[Hit] = []
        self.matching = 0  # files that have a term and pass the filters, listed or not
        self.tests: list[str] = []  # those that were left out, the best first
        self.filtered_out = 0  # by --path


def search(snapshot: Snapshot, query: Query, globs: list[str], with_tests: bool, most: int) -> Found:
    relations, clues = Relations(snapshot), gather(snapshot, query)
    found = Found(relations, query, clues)
    rough = found.ranker.rough_scores()
    pins = pinned(relations, query, rough)
    holders = {e >> keys.WEIGHT_BITS for clue in clues if clue.kind == TERM for e in clue.body + clue.named}
    if not holders:  # parts of a name that is nowhere are no answer
        rough = {file: score for file, score in rough.items() if found.ranker.is_remembered(file)}
    pool = _pool(found, rough, pins, holders, _path_test(globs), with_tests, most)
    hits = {}
    for file, signals in found.ranker.signals(pool).items():
        score = ranking.score(signals) + _PIN_SCORE * pins.get(file, 0)
        hits[file] = Hit(relations.paths[file], snapshot.catalog.roles[file], score, signals)
    _add_coverage(hits, clues)
    # A file that has only a part of some term stands in for a term that is nowhere, and not otherwise.
    kept = [
        hit
        for file, hit in hits.items()
        if hit.covered or found.absent or file in pins or found.ranker.is_remembered(file)
    ]
    found.hits = sorted(kept, key=lambda hit: (is_last(hit), -round(hit.score, 6), hit.path))
    return found


def _in_large_files(snapshot: Snapshot, terms: list[Term]) -> dict[Term, list[str]]:
    paths = large_files(snapshot) if terms else []
    if not paths:
        return {}
    from coldstart.repo.scan import files_containing

    needles = [term.joined for term in terms]
    found = files_containing(snapshot.root, needles, paths, encodings=snapshot.catalog.encodings)
    return {term: found[term.joined] for term in terms if found[term.joined]}


def is_last(hit: Hit) -> bool:
    return hit.role == roles.BORROWED and not hit.is_pinned


def _group(role: str) -> str:
    return role if role in _POOL else MAIN


def _path_test(globs: list[str]) -> Callable[[str], bool] | None:
    if not globs:
        return None
    from coldstart.text.globs import PathFilter

    return PathFilter(globs).admits


def _pool(
    found: Found,
    rough: dict[int, float],
    pins: dict[int, int],
    holders: set[int],
    admits: Callable[[str], bool] | None,
    with_tests: bool,
    most: int,
) -> list[int]:
    """The files worth scoring in full. Counts on ``found`` what the filters leave out."""
    catalog = found.relations.snapshot.catalog
    paths, file_roles = catalog.paths, catalog.roles
    candidates = list(rough.keys() | pins.keys())
    if admits:
        candidates = [file for file in candidates if admits(paths[file])]
        found.filtered_out = len(holders.difference(candidates))
    candidates.sort(key=paths.__getitem__)
    ordering = {**rough, **{file: rough.get(file, 0.0) + 1e6 * rank for file, rank in pins.items()}}
    candidates.sort(key=ordering.__getitem__, reverse=True)
    if not with_tests:
        left_out = {f for f in candidates if file_roles[f] == roles.TEST and pins.get(f) != BY_PATH}
        found.tests = [paths[file] for file in candidates if file in left_out and file in holders]
        candidates = [file for file in candidates if file not in left_out]
    found.matching = len(holders.intersection(candidates))
    room = {group: max(size, most) for group, size in _POOL.items()}
    pool = []
    for file in candidates:
        group = _group(file_roles[file])
        if room[group]:
            room[group] -= 1
            pool.append(file)
    return pool


def _add_coverage(hits: dict[int, Hit], clues: list[Clue]) -> None:
    shift = keys.WEIGHT_BITS
    for term in [clue.term for clue in clues if clue.kind == TERM]:
        own = [clue for clue in clues if clue.term is term and clue.kind in (TERM, LONGER)]
        flags = {e >> shift: 0 for clue in own for e in clue.body if e >> shift in hits}
        for entry in [entry for clue in own for entry in clue.named if entry >> shift in hits]:
            flags[entry >> shift] = flags.get(entry >> shift, 0) | entry
        for file, flag in flags.items():
            hits[file].covered.append(term)
            if flag & keys.SYMBOLS_MASK:
                hits[file].defines.append(term)
            if flag & (keys.IN_FILE_NAME | keys.IN_FOLDER):
                hits[file].in_path.append(term)
