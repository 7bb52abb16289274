"""Scoring files in three passes, each dearer than the last and over fewer: the postings, a weighted sum
of signals, and the definitions of the best files, which are read again.

A posting is ``file << 4 | weight`` (see ``index.keys``); the loops over them spell that out for speed.
"""

from __future__ import annotations

from math import exp, log

from coldstart.index.store import keys, roles
from coldstart.index.store.history import History
from coldstart.navigate.find.reading.terms import Query, Term
from coldstart.navigate.find.signals import definitions, file_names, mentions, weights
from coldstart.navigate.find.signals.commit_words import Past
from coldstart.navigate.find.signals.occurrences import LONGER, TERM, Clue
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    from coldstart.navigate.find.signals.marks import Mark
    from coldstart.notebook.read.notebook import Notebook

_MOST_COMMIT_WORDS = 30
_CLUES_PER_FILE, _CLUES_PER_NAME = 24, 40  # that are looked for in its definitions, and in its name
# How many files are read again, and how many tokens of them: for a short query, and for a report.
_READ_FILES, _READ_TOKENS = (5, 20), (15_000, 130_000)
_ALWAYS_READ = 3
_NOT_READ = (roles.PROSE, roles.STYLE, roles.BORROWED)
_BEST_OF_PASSAGES = ("text", "name share", "spelt")


class Candidate:
    """A file that is scored in full."""

    __slots__ = ("file", "path", "signals", "score", "clues", "marks", "passages")

    def __init__(self, file: int, path: str) -> None:
        self.file = file
        self.path = path
        self.signals: dict[str, float] = {}
        self.score = 0.0
        self.clues: list[Clue] = []  # those in its text, the weightiest first
        self.marks: list[Mark] = []
        self.passages: list[definitions.Passage] | None = None  # until it is read

    def add(self, signal: str, value: float) -> None:
        self.signals[signal] = self.signals.get(signal, 0.0) + value


class Ranker:
    def __init__(
        self, relations: Relations, query: Query, clues: list[Clue], notebook: Notebook | None
    ) -> None:
        self._relations = relations
        self._catalog = relations.snapshot.catalog
        self._query = query
        _weigh(clues, query.is_report)
        self.clues = sorted(filter(None, clues), key=lambda clue: -clue.worth)
        self._needles = [clue.needle for clue in self.clues[:_CLUES_PER_NAME] if len(clue.needle) > 2]
        self._weights = weights.for_kind(weights.FILES, query.is_report) | weights.UNFITTED
        self._words = {clue: words(clue.term.text) for clue in clues if clue.kind == TERM}
        self._total = sum([clue.worth for clue in self._words if clue]) or 1.0
        stress = self._stress()
        self.past = Past(History(relations.snapshot), stress)
        self._noted = {word: notebook.paths_mentioning(word) for word in stress} if notebook else {}
        self._rarity = sum([clue.rarity for clue in self._words if clue]) or 1.0
        self.rough = self._rough_scores()

    def _stress(self) -> dict[str, float]:
        """The words to look for in commits and notes, and what each is worth apart from its rarity in the code."""
        if not self._query.is_report:
            return {word: 1.0 for own in self._words.values() for word in own}
        found: dict[str, float] = {}
        for clue in sorted(self._words, key=lambda clue: -clue.worth / clue.rarity ** (0.3 if clue else 1)):
            for word in self._words[clue] if len(found) < _MOST_COMMIT_WORDS else ():
                found[word] = found.get(word, 0.0) + clue.worth / clue.rarity / len(self._words[clue])
        most = max(found.values(), default=1.0)
        return {word: worth / most for word, worth in found.items()}

    def _rough_scores(self) -> dict[int, float]:
        """For every file that has anything to do with the query."""
        scores = [0.0] * len(self._catalog.paths)
        in_text = [weights.ROUGH_PRESENT + count / (count + 3) for count in keys.COUNTS]
        in_names = [*map(_rough_worth_of_name, range(16))]
        for clue in self.clues:
            for postings, worths in ((clue.body, in_text), (clue.named, in_names)):
                gains = [clue.worth / self._total * worth for worth in worths]
                for entry in postings:
                    scores[entry >> 4] += gains[entry & 15]
        remembered = [
            (path, weights.ROUGH_SIMILAR * min(worth, 1.0)) for path, worth in self.past.similar.items()
        ]
        for paths in self._noted.values():
            remembered += [(path, self._note_rarity(paths) / self._rarity) for path in paths]
        for path, worth in remembered:
            file = self._relations.snapshot.id_of(path)
            if file is not None:
                scores[file] += worth
        by_role = {role: weights.ROUGH_ROLE * weight for role, weight in weights.UNFITTED.items()}
        file_roles = self._catalog.roles
        return {file: found + by_role[file_roles[file]] for file, found in enumerate(scores) if found}

    def is_remembered(self, path: str) -> bool:
        """Whether a note on the file, or a commit like the query, has all the words of some term."""
        return any(
            all(path in self._noted.get(word, ()) for word in own) or self.is_in_commits(path, clue.term)
            for clue, own in self._words.items()
        )

    def is_in_commits(self, path: str, term: Term) -> bool:
        return path in self.past.similar and self.past.mentions(path, words(term.text))

    def marks(self) -> list[Mark]:
        relations, query, rough = self._relations, self._query, self.rough
        named, frames = mentions.of_names(relations, query, rough), mentions.of_frames(relations, query)
        found = mentions.of_paths(relations, query) + named + frames
        if query.quotes:
            from coldstart.navigate.find.signals.quotes import of_quotes

            found += of_quotes(relations, query, rough)
        if query.is_report:
            from coldstart.navigate.find.signals import trails

            file_roles, paths = self._catalog.roles, self._catalog.paths
            tests = [f for f in rough if file_roles[f] == roles.TEST and self._catalog.has_symbols[f] == "y"]
            lengths = self._catalog.lengths
            tests.sort(key=lambda f: (-round(rough[f] / log(500 + lengths[f]), 9), paths[f]))
            found += trails.down_the_calls(relations, named) + trails.up_the_types(relations, named)
            found += trails.from_tests(relations, self.past.history, [paths[file] for file in tests])
        return found

    def rank(self, files: list[int], marks: list[Mark], first: Container[int]) -> list[Candidate]:
        """The best first. The files in ``first`` are read whatever their score."""
        pool = {file: self._candidate(file) for file in files}
        for clue in self.clues:
            for file, signal, value in self.evidence(clue, pool):
                pool[file].add(signal, clue.worth * value)
                if signal == "coverage":
                    pool[file].clues.append(clue)
        for mark in marks:
            candidate = pool.get(self._relations.ids[mark.path])
            if candidate:
                candidate.marks.append(mark)
                candidate.signals[mark.signal] = max(candidate.signals.get(mark.signal, 0.0), mark.value)
        ranked = self._sorted([*pool.values()])
        self._read_best(sorted(ranked, key=lambda candidate: candidate.file not in first))
        self._add_leaders(pool, self._sorted(ranked)[: weights.LEADERS])
        return self._sorted(ranked)

    def _sorted(self, candidates: list[Candidate]) -> list[Candidate]:
        for candidate in candidates:
            candidate.score = round(weights.total(self._weights, candidate.signals), 6)
        return sorted(candidates, key=lambda candidate: (-candidate.score, candidate.path))

    def _candidate(self, file: int) -> Candidate:
        catalog = self._catalog
        candidate = Candidate(file, catalog.paths[file])
        notes = [self._note_rarity(paths) for paths in self._noted.values() if candidate.path in paths]
        candidate.signals = {
            catalog.roles[file]: 1.0,
            "has symbols": catalog.has_symbols[file] == "y",
            "notes": sum(notes) / self._rarity**0.5,
            **file_names.of_path(candidate.path, self._needles),
            **self.past.signals(candidate.path),
        }
        if len(self.past.history) < weights.FEWEST_COMMITS:  # large files are edited most
            candidate.signals["length, for want of history"] = log(1 + catalog.lengths[file] / 1000)
        return candidate

    def evidence(self, clue: Clue, files: Container[int]) -> Iterator[tuple[int, str, float]]:
        """(file, signal, value) for one clue, before its worth."""
        lengths, least, per_token = self._catalog.lengths, weights.SATURATION, weights.SATURATION_PER_TOKEN
        for entry in [entry for entry in clue.body if entry >> 4 in files]:
            file, count = entry >> 4, keys.COUNTS[entry & 15]
            yield file, "coverage", 1.0
            yield file, "body", count / (count + least + per_token * lengths[file])
        named = [entry for entry in clue.named if entry >> 4 in files]
        namesakes = [entry >> 4 for entry in named if entry & keys.IN_FILE_NAME]
        yield from [(file, "file name", len(namesakes) ** -0.5) for file in namesakes]
        for entry in named:
            if entry & keys.SYMBOLS_MASK:
                yield entry >> 4, "symbols", weights.BY_SYMBOL_COUNT[entry & keys.SYMBOLS_MASK]
            if entry & keys.IN_FOLDER:
                yield entry >> 4, "folder", 1.0
            if entry & (keys.IN_FILE_NAME | keys.IN_FOLDER):
                yield entry >> 4, "path", 1 / (clue.rarity + 0.5)
        if clue.kind != LONGER and named and not self._query.is_report:
            name = clue.term.joined if clue.kind == TERM else clue.needle
            definers = self._relations.snapshot.files_under(keys.definition_key(name))
            yield from [(file, "defines", len(definers) ** -0.5) for file in definers if file in files]

    def _read_best(self, ranked: list[Candidate]) -> None:
        is_report = self._query.is_report
        wanted = [each for each in ranked if self._catalog.roles[each.file] not in _NOT_READ]
        left = _READ_TOKENS[is_report]
        for place, candidate in enumerate(wanted[: _READ_FILES[is_report]]):
            left -= self._catalog.lengths[candidate.file]
            if left < 0 and place >= _ALWAYS_READ:
                break
            passages, signals = self.passages(candidate), candidate.signals
            signals["read"] = 1.0
            for name in _BEST_OF_PASSAGES:
                signals["best " + name] = max([each.signals.get(name, 0.0) for each in passages], default=0.0)
            # Where no definition stands out, the terms are scattered over the file by chance.
            signals["scattered"] = log(sum([exp(each.score - passages[0].score) for each in passages]) or 1)

    def passages(self, candidate: Candidate, names_suffice: bool = False) -> list[definitions.Passage]:
        """With ``names_suffice``, a file that was not read is judged by its outline alone."""
        if candidate.passages is not None:
            return candidate.passages
        relations, path = self._relations, candidate.path
        clues = [clue for clue in candidate.clues if clue.kind != LONGER][:_CLUES_PER_FILE] or candidate.clues
        if self._query.whole:  # where the name itself is, its parts would only point away from it
            clues = [clue for clue in clues if clue.kind == TERM] or clues
        if names_suffice:
            return definitions.by_name(relations.symbols(path), clues, candidate.marks)
        candidate.passages = definitions.read(
            relations.texts[path], relations.symbols(path), clues, candidate.marks
        )
        return candidate.passages

    def _add_leaders(self, pool: dict[int, Candidate], leaders: list[Candidate]) -> None:
        """A task seldom ends in one file: those that go with the best ones are likelier too."""
        odds = [exp(leader.score - leaders[0].score) for leader in leaders]
        for leader, share in zip(leaders, [each / sum(odds) for each in odds]):
            for file in pool.keys() & self._relations.imported_files(leader.path):
                pool[file].add("used by a leader", share)
            own = set(self.past.commits_on(leader.path))
            for other in [other for other in pool.values() if own and other is not leader]:
                shared = len(own.intersection(self.past.commits_on(other.path)))
                other.add("edited with a leader", share * (shared / (len(own) + 3)) ** 0.5)

    def _note_rarity(self, paths: dict[str, int]) -> float:
        return log(1 + self._relations.snapshot.file_count() / len(paths))


def _weigh(clues: list[Clue], is_report: bool) -> None:
    table = weights.for_kind(weights.CLUES, is_report)
    for clue in clues:
        clue.worth = exp(weights.total(table, clue.traits()))
    scale = sum([clue.worth for clue in clues if clue]) ** weights.SCALE[is_report] or 1.0
    for clue in clues:
        clue.worth /= scale


def _rough_worth_of_name(flags: int) -> float:
    return (
        weights.ROUGH_SYMBOLS * weights.BY_SYMBOL_COUNT[flags & keys.SYMBOLS_MASK]
        + (weights.ROUGH_FOLDER if flags & keys.IN_FOLDER else 0)
        + (weights.ROUGH_FILE_NAME if flags & keys.IN_FILE_NAME else 0)
    )
