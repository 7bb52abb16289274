"""Scoring files: a rough pass over all postings, then a weighted sum of signals for the best few.

A posting is ``file << 4 | weight`` (see ``index.keys``); the loops over them spell that out for speed.
"""

from __future__ import annotations

from math import exp, log

from coldstart.index.store import keys
from coldstart.index.store.history import History
from coldstart.navigate.find import weights
from coldstart.navigate.find.commit_words import Past
from coldstart.navigate.find.occurrences import LONGER, PAIR, PART, TERM, Clue
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook

    # File -> signal -> value
    Signals = dict[int, dict[str, float]]

_WEIGHTS = {**weights.SIGNALS, **weights.UNFITTED}
_BODY_SIGNALS = {TERM: "body", PART: "parts", PAIR: "phrase"}


def score(signals: dict[str, float]) -> float:
    return sum([_WEIGHTS[name] * value for name, value in signals.items()])


class Ranker:
    def __init__(self, relations: Relations, clues: list[Clue], notebook: Notebook | None) -> None:
        self._relations = relations
        self._catalog = relations.snapshot.catalog
        self._clues = clues
        self._terms = [clue for clue in clues if clue.kind == TERM]
        self._words = [words(clue.term.text) for clue in self._terms]
        distinct = list(dict.fromkeys(word for own in self._words for word in own))
        self.past = Past(History(relations.snapshot), distinct)
        self._noted = {word: notebook.paths_mentioning(word) for word in distinct} if notebook else {}
        self._rarity = sum(clue.rarity for clue in self._terms) or 1.0
        # Between a sum, which drowns the other signals in a long query, and a mean, which mutes it.
        self._scale = self._rarity**-0.5

    def rough_scores(self) -> dict[int, float]:
        """For every file that has anything to do with the query."""
        scores = [0.0] * len(self._catalog.paths)
        for clue in self._clues:
            worth = clue.rarity * weights.ROUGH_CLUES[clue.kind] / self._rarity
            gains = [worth * (weights.ROUGH_PRESENT + count / (count + 3)) for count in keys.COUNTS]
            for entry in clue.body:
                scores[entry >> 4] += gains[entry & 15]
            gains = [worth * _rough_worth_of_name(flags) for flags in range(16)]
            for entry in clue.named:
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
        roles, importers, central = self._catalog.roles, self._catalog.importers, weights.ROUGH_IMPORTERS
        return {
            file: found + by_role[roles[file]] + central * log(1 + importers[file])
            for file, found in enumerate(scores)
            if found
        }

    def is_remembered(self, file: int) -> bool:
        """Whether a note on the file, or a commit like the query, has all the words of some term."""
        path = self._catalog.paths[file]
        return any(
            all(path in self._noted.get(word, ()) for word in own)
            or (path in self.past.similar and self.past.mentions(path, own))
            for own in self._words
        )

    def signals(self, files: list[int]) -> Signals:
        found: Signals = {file: self._of_file(file) for file in files}
        for clue in self._clues:
            self._add_clue(found, clue)
        for clue in self._terms:
            if len(clue.term.pieces) > 1:
                definers = self._relations.snapshot.files_under(keys.definition_key(clue.term.joined))
                for file in found.keys() & definers:
                    _add(found[file], "definition", len(definers) ** -0.5)
        self._add_leaders(found)
        return found

    def _of_file(self, file: int) -> dict[str, float]:
        path = self._catalog.paths[file]
        name = path.rpartition("/")[2]
        own = words(name.rpartition(".")[0] or name) or [""]
        notes = [self._note_rarity(paths) for paths in self._noted.values() if path in paths]
        return {
            self._catalog.roles[file]: 1.0,
            "file name": sum([word in self.past.saying for word in own]) / len(own),
            "has symbols": self._catalog.has_symbols[file] == "y",
            "length": log(20 + self._catalog.lengths[file]),
            "notes": sum(notes) * self._scale,
            **self.past.signals(path),
        }

    def _add_clue(self, found: Signals, clue: Clue) -> None:
        worth, lengths = clue.rarity * self._scale, self._catalog.lengths
        per_token = weights.LENGTH_EFFECT / max(self._relations.snapshot.mean_length(), 1)
        for entry in [entry for entry in clue.body if entry >> 4 in found]:
            signals, count = found[entry >> 4], keys.COUNTS[entry & 15]
            if clue.kind in (TERM, LONGER):
                _add(signals, "coverage" if clue.kind == TERM else "longer words", worth)
            if clue.kind in _BODY_SIGNALS:
                damping = weights.SATURATION * (1 - weights.LENGTH_EFFECT + per_token * lengths[entry >> 4])
                _add(signals, _BODY_SIGNALS[clue.kind], worth * count / (count + damping))
        for entry in [entry for entry in clue.named if entry >> 4 in found] if clue.kind == TERM else ():
            signals = found[entry >> 4]
            _add(signals, "symbols", worth * weights.BY_SYMBOL_COUNT[entry & keys.SYMBOLS_MASK])
            _add(signals, "path", worth * bool(entry & (keys.IN_FILE_NAME | keys.IN_FOLDER)))
            if clue is self._terms[0] and entry & (keys.IN_FILE_NAME | keys.IN_FOLDER):
                signals["first term"] = 1.0
            _add(signals, "folder", bool(entry & keys.IN_FOLDER))

    def _add_leaders(self, found: Signals) -> None:
        """A task seldom ends in one file: those linked to the best ones are likelier too."""
        paths = self._catalog.paths
        leaders = sorted([(-round(score(s), 6), paths[file]) for file, s in found.items()])[: weights.LEADERS]
        odds = [exp(leaders[0][0] - loss) for loss, _ in leaders]
        for (_, path), each in zip(leaders, odds):
            for file in found.keys() & self._relations.linked_files(path):
                _add(found[file], "linked to a leader", each / sum(odds))

    def _note_rarity(self, paths: dict[str, int]) -> float:
        return log(1 + self._relations.snapshot.file_count() / len(paths))


def _rough_worth_of_name(flags: int) -> float:
    return (
        weights.ROUGH_SYMBOLS * weights.BY_SYMBOL_COUNT[flags & keys.SYMBOLS_MASK]
        + weights.ROUGH_FOLDER * bool(flags & keys.IN_FOLDER)
        + weights.ROUGH_FILE_NAME * bool(flags & keys.IN_FILE_NAME)
    )


def _add(signals: dict[str, float], name: str, value: float) -> None:
    signals[name] = signals.get(name, 0.0) + value
