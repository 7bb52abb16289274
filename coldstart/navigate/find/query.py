"""``find``: from a query to ranked files and definitions, as values."""

from __future__ import annotations

from math import exp, log

from coldstart.index.store import keys, roles
from coldstart.index.store.snapshot import Snapshot
from coldstart.navigate.find.ranking import Candidate, Ranker
from coldstart.navigate.find.reading.terms import Query, Term
from coldstart.navigate.find.signals import file_names, weights
from coldstart.navigate.find.signals.marks import PATH, Mark
from coldstart.navigate.find.signals.mentions import BY_PATH, BY_QUOTE, pinned
from coldstart.navigate.find.signals.occurrences import LONGER, TERM, Clue, gather
from coldstart.navigate.graph.coverage import large_files, unread_for
from coldstart.navigate.graph.relations import Relations
from coldstart.notebook.read.opening import open_notebook
from coldstart.text.terms import squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Symbol

MAIN = "main"  # the group of all roles that are not listed apart
# How many of each group are scored in full. Past these the rough pass all but never misses an answer.
_POOL = {MAIN: 60, roles.PROSE: 5, roles.STYLE: 3, roles.BORROWED: 3}
DETAILED = 3  # so many files are shown with their lines, and so are always read
_MOST_MARKED = 30  # files that join the pool because something points at them
_PIN_SCORE = 1000.0  # far above any sum of signals
_TESTS_DOUBTED, _IMPORTERS_TRIED = 3, 4


class Hit:
    __slots__ = ("candidate", "path", "role", "score", "is_pinned", "covered", "defines", "in_path")

    def __init__(self, candidate: Candidate, role: str, pin: int) -> None:
        self.candidate = candidate
        self.path = candidate.path
        self.role = role
        self.score = candidate.score + _PIN_SCORE * pin
        self.is_pinned = pin > 0
        self.covered: list[Term] = []
        self.defines: list[Term] = []  # those in the name of one of its symbols
        self.in_path: list[Term] = []

    @property
    def group(self) -> str:
        return _group(self.role)


class Found:
    def __init__(self, relations: Relations, query: Query, clues: list[Clue]) -> None:
        self.relations = relations
        self.query = query
        self.notebook = open_notebook(relations.snapshot.root)
        self.ranker = Ranker(relations, query, clues, self.notebook)
        # A report has many words that are not the repository's, and they are not scanned for.
        unindexed = [clue.term for clue in clues if clue.kind == TERM and not clue and not query.is_report]
        self.in_large_files = _in_large_files(relations.snapshot, unindexed)  # which are not ranked
        self.absent = [term for term in unindexed if term not in self.in_large_files]
        self.unread = unread_for(relations.snapshot, "".join([term.text for term in query.terms]))
        self.worth = {clue.term: clue.worth for clue in clues if clue.kind == TERM}
        self.rarity = {clue.term: clue.rarity for clue in clues if clue.kind == TERM}
        self.hits: list[Hit] = []
        self.matching = 0  # files that have a term and pass the filters, listed or not
        self.tests: list[str] = []  # those that were left out, the best first
        self.filtered_out = 0  # by --path

    def definitions(self, hit: Hit, names_suffice: bool) -> list[tuple[Symbol, float]]:
        """Those of the file that fit, the best first. They share the file's odds, so a score is at most its."""
        scored = [
            (symbol, passage.score + self._lift(symbol, passage.signals))
            for passage in self.ranker.passages(hit.candidate, names_suffice)
            if (symbol := passage.symbol)
        ]
        scored.sort(key=lambda pair: -round(pair[1], 6))
        best = scored[0][1] if scored else 0.0
        total = best + log(sum([exp(score - best) for _, score in scored]) or 1)
        return [(symbol, hit.score + score - total) for symbol, score in scored]

    def best_definitions(self, most: int) -> list[tuple[Hit, Symbol, float]]:
        """Over all the files. No definition outscores its file, so few files need be opened."""
        found: list[tuple[Hit, Symbol, float]] = []
        for place, hit in enumerate([hit for hit in self.hits if hit.group == MAIN or hit.is_pinned][:most]):
            if len(found) == most and hit.score < found[-1][2]:
                break
            found += [(hit, *scored) for scored in self.definitions(hit, place >= DETAILED)[:most]]
            found = sorted(found, key=lambda each: -round(each[2], 6))[:most]
        return found

    def _lift(self, symbol: Symbol, signals: dict[str, float]) -> float:
        """A name that is all of the query puts its own definitions first."""
        whole = self.query.whole
        if whole and squash(symbol.short_name) == squash(whole.rpartition(".")[2]):
            is_qualified = ("." + squash(symbol.name)).endswith("." + squash(whole))
            return weights.WHOLE_QUERY * (
                1 + is_qualified + symbol.name.endswith(whole) + (symbol.name == whole)
            )
        return 0.0 if self.query.is_report else weights.total(weights.DEFINITIONS_OF_SHORT_QUERY, signals)


def search(snapshot: Snapshot, query: Query, globs: list[str], with_tests: bool, most: int) -> Found:
    relations, clues = Relations(snapshot), gather(snapshot, query)
    found = Found(relations, query, clues)
    ranker = found.ranker
    marks = ranker.marks()
    pins = {relations.ids[mark.path]: BY_QUOTE for mark in marks if mark.is_exact}
    pins.update(pinned(relations, query, ranker.rough))
    holders = {e >> keys.WEIGHT_BITS for clue in clues if clue.kind == TERM for e in clue.body + clue.named}
    rough = ranker.rough
    if not holders:  # parts of a name that is nowhere are no answer
        rough = {file: score for file, score in rough.items() if ranker.is_remembered(relations.paths[file])}
    order = _order(relations, rough, marks, pins)
    admits = _path_test(globs)
    if admits:
        order = [file for file in order if admits(relations.paths[file])]
        found.filtered_out = len(holders.difference(order))
    if not with_tests:
        file_roles = snapshot.catalog.roles
        tests = [file for file in order if file_roles[file] == roles.TEST]
        left_out = set(tests) - _tests_asked_for(found, tests, marks, pins)
        found.tests = [relations.paths[file] for file in tests if file in left_out and file in holders]
        order = [file for file in order if file not in left_out]
    found.matching = len(holders.intersection(order))
    hits = {
        candidate.file: Hit(candidate, snapshot.catalog.roles[candidate.file], pins.get(candidate.file, 0))
        for candidate in ranker.rank(_pool(snapshot, order, most), marks, pins)
    }
    _add_coverage(hits, clues)
    # A file that has only a part of some term stands in for a term that is nowhere, and not otherwise.
    kept = [
        hit
        for hit in hits.values()
        if hit.covered
        or found.absent
        or hit.is_pinned
        or hit.candidate.marks
        or ranker.is_remembered(hit.path)
    ]
    found.hits = sorted(kept, key=lambda hit: (is_last(hit), -hit.score, hit.path))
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


def _order(
    relations: Relations, rough: dict[int, float], marks: list[Mark], pins: dict[int, int]
) -> list[int]:
    """Every file that may be an answer, in the order in which they are given room in the pool."""
    marked: dict[str, float] = {}
    for mark in marks:
        marked[mark.path] = marked.get(mark.path, 0.0) + mark.value
    ordering = dict(rough)
    for path in sorted(marked, key=lambda path: (-round(marked[path], 6), path))[:_MOST_MARKED]:
        ordering[relations.ids[path]] = ordering.get(relations.ids[path], 0.0) + marked[path]
    for file, rank in pins.items():
        ordering[file] = ordering.get(file, 0.0) + 1e6 * rank
    return sorted(sorted(ordering, key=relations.paths.__getitem__), key=ordering.__getitem__, reverse=True)


def _tests_asked_for(found: Found, tests: list[int], marks: list[Mark], pins: dict[int, int]) -> set[int]:
    """Those that the query names, that alone define its name, or that the product itself imports."""
    relations, query = found.relations, found.query
    catalog = relations.snapshot.catalog
    asked = {file for file, rank in pins.items() if rank in (BY_PATH, BY_QUOTE)}
    if not query.is_report:
        asked.update(relations.ids[mark.path] for mark in marks if mark.signal == PATH)
        for term in [term for term in query.terms if term.is_name or query.whole]:
            definers = relations.snapshot.files_under(keys.definition_key(term.joined))
            if all(catalog.roles[file] in (roles.TEST, roles.PROSE) for file in definers):
                asked.update(definers)
    return asked | {file for file in tests[:_TESTS_DOUBTED] if _is_imported_by_product(relations, file)}


def _is_imported_by_product(relations: Relations, file: int) -> bool:
    """Asked of a few files that have its name, as incoming links may not be known yet."""
    snapshot, path = relations.snapshot, relations.paths[file]
    top = path.partition("/")[0] + "/"
    product = [
        relations.paths[holder]
        for key in keys.token_keys(file_names.own_name(path).partition(".")[0])[-1:]
        for holder in snapshot.files_under(key)
        if snapshot.catalog.roles[holder] == roles.CODE
    ]
    nearest = sorted([other for other in product if other.startswith(top)] or product)[:_IMPORTERS_TRIED]
    return any(relations.imports(other).get(path) == "" for other in nearest)


def _pool(snapshot: Snapshot, order: list[int], most: int) -> list[int]:
    """The files worth scoring in full."""
    room = {group: max(size, most) for group, size in _POOL.items()}
    file_roles, pool = snapshot.catalog.roles, []
    for file in order:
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
