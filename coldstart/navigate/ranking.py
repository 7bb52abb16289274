"""Scoring files: a rough pass over all postings, then a weighted sum of signals for the best few."""

from __future__ import annotations

from math import log

from coldstart.index import keys
from coldstart.index.history import History
from coldstart.index.snapshot import Snapshot
from coldstart.navigate.occurrences import LONGER, PAIR, PART, TERM, Clue
from coldstart.text.terms import parts, stem, tokens, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.serve import Notebook

WEIGHTS = {
    "term cover": 0.3, "term body": 1.0, "term symbols": 0.4, "term name": 0.8, "term folder": 0.3,
}  # fmt: skip

_SATURATION, _LENGTH_EFFECT = 1.5, 0.6
_SYMBOL_WORTH = (0.0, 0.6, 0.85, 1.0)
_ROUGH_STRENGTH = {TERM: 1.0, PART: 0.3, PAIR: 0.4, LONGER: 0.3}
_SIMILAR_COMMITS = 40


class Ranker:
    def __init__(self, snapshot: Snapshot, clues: list[Clue], notebook: Notebook | None) -> None:
        self._snapshot = snapshot
        self._clues = clues
        self._terms = [clue for clue in clues if clue.kind == TERM]
        self.history = History(snapshot)
        self._words = list(dict.fromkeys(word for clue in self._terms for word in words(clue.term.text)))
        self.commits = {word: self.history.commits_saying(word) for word in self._words}
        self._commit_rarity = {
            word: log(1 + len(self.history) / (len(found) + 1)) for word, found in self.commits.items()
        }
        self._similar = self._files_of_similar_commits()
        self.noted = {word: notebook.paths_mentioning(word) for word in self._words} if notebook else {}
        self._definers = {
            clue: snapshot.files_under(keys.definition_key(clue.term.joined)) for clue in self._terms
        }

    def rough_scores(self) -> dict[int, float]:
        scores = [0.0] * len(self._snapshot.catalog.paths)
        for clue in self._clues:
            worth = clue.rarity * _ROUGH_STRENGTH[clue.kind]
            body = [worth * (0.3 + count / (count + 3)) for count in keys.COUNTS]
            for entry in clue.body:
                scores[entry >> 4] += body[entry & 15]
            named = [
                worth * (0.5 * _SYMBOL_WORTH[w & 3] + 0.3 * (w >> 2 & 1) + 1.2 * (w >> 3)) for w in range(16)
            ]
            for entry in clue.named:
                scores[entry >> 4] += named[entry & 15]
        total = sum(clue.rarity for clue in self._terms)
        for file, worth in self._similar.items():
            scores[file] += total * 0.3 * min(worth, 1.0)
        for paths in self.noted.values():
            for path in paths:
                noted = self._snapshot.id_of(path)
                if noted is not None:
                    scores[noted] += log(1 + self._snapshot.file_count() / len(paths))
        return {file: score for file, score in enumerate(scores) if score}

    def is_remembered(self, file: int) -> bool:
        """Whether a note on the file, or a commit to it, has all the words of some term."""
        path = self._snapshot.catalog.paths[file]
        if not self.noted and file not in self._similar:
            return False
        commits = set(self.history.commits_on(path))
        return any(
            all(
                path in self.noted.get(word, ()) or not commits.isdisjoint(self.commits[word]) for word in own
            )
            for own in (words(clue.term.text) for clue in self._terms)
        )

    def _files_of_similar_commits(self) -> dict[int, float]:
        likeness: dict[int, float] = {}
        for word, commits in self.commits.items():
            rarity = self._commit_rarity[word]
            for commit in commits:
                likeness[commit] = likeness.get(commit, 0.0) + rarity
        total = sum(self._commit_rarity.values())
        found: dict[int, float] = {}
        for commit in sorted(sorted(likeness), key=likeness.__getitem__, reverse=True)[:_SIMILAR_COMMITS]:
            paths = self.history.paths_in(commit)
            for path in paths:
                file = self._snapshot.id_of(path)
                if file is not None:
                    found[file] = (
                        found.get(file, 0.0) + (likeness[commit] / total) ** 2 * 4 / len(paths) ** 0.5
                    )
        return found

    def signals(self, files: list[int]) -> dict[int, dict[str, float]]:
        catalog = self._snapshot.catalog
        found: dict[int, dict[str, float]] = {file: {} for file in files}
        mean = sum(catalog.lengths) / max(1, self._snapshot.file_count()) or 1
        total = sum(clue.rarity for clue in self._terms) or 1.0
        scale = total**-0.5

        def add(file: int, name: str, value: float) -> None:
            found[file][name] = found[file].get(name, 0.0) + value

        for clue in self._clues:
            kind, worth = clue.kind, clue.rarity * scale
            for entry in [entry for entry in clue.body if entry >> 4 in found]:
                file, count = entry >> 4, keys.COUNTS[entry & 15]
                damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * catalog.lengths[file] / mean)
                add(file, kind + " body", worth * count / (count + damping))
                add(file, kind + " cover", worth)
                add(file, kind + " many", worth * count / (count + 6 * damping))
                add(file, kind + " raw", worth * count / (count + 5))
                add(file, kind + " count", 1 / len(self._terms))
            for entry in [entry for entry in clue.named if entry >> 4 in found]:
                file = entry >> 4
                add(file, kind + " symbols", worth * _SYMBOL_WORTH[entry & 3])
                add(file, kind + " name", worth * bool(entry & keys.IN_FILE_NAME))
                add(file, kind + " folder", worth * bool(entry & keys.IN_FOLDER))
                add(file, kind + " path", worth * bool(entry & 12))
                add(file, kind + " flatname", bool(entry & keys.IN_FILE_NAME))
                add(file, kind + " flatfolder", bool(entry & keys.IN_FOLDER))
        for clue, definers in self._definers.items():
            for file in found.keys() & definers:
                add(
                    file,
                    "defines" + ("" if len(clue.term.pieces) < 2 else " compound"),
                    1 / len(definers) ** 0.5,
                )
        asked = {stem(piece) for clue in self._terms for piece in clue.term.pieces}
        commit_total = sum(self._commit_rarity.values()) or 1.0
        commit_sets = {word: set(commits) for word, commits in self.commits.items()}
        for file in files:
            path = catalog.paths[file]
            name = path.rpartition("/")[2]
            own = [stem(p) for t in tokens(name.rpartition(".")[0] or name) for p in parts(t.decode())] or [
                ""
            ]
            share = sum(piece in asked for piece in own) / len(own)
            add(file, "name share", share)
            add(file, "name whole", share == 1)
            add(file, "length", log(catalog.lengths[file] + 20))
            add(file, "importers", log(catalog.importers[file] + 1))
            add(file, "role " + catalog.roles[file], 1.0)
            commits = self.history.commits_on(path)
            if commits:
                small = [c for c in commits if self.history.is_small(c)]
                add(file, "churn", log(len(small) + 1))
                add(file, "recent", log(1 + sum(1 / (1 + c / 100) for c in small)))
                add(file, "recent2", log(1 + sum(1 / (1 + (c / 500) ** 2) for c in small)))
                add(file, "similar", log(1 + self._similar.get(file, 0.0)))
                for word, saying in commit_sets.items():
                    count = len(saying.intersection(small))
                    if count:
                        worth = self._commit_rarity[word] / commit_total**0.5
                        add(file, "commit words", worth * count / (count + 1 + len(small) / 30))
                        add(file, "commit share", worth * (count / len(saying)) ** 0.5)
            for paths in self.noted.values():
                if path in paths:
                    add(file, "notes", log(1 + self._snapshot.file_count() / len(paths)) * scale)
        return found


def score(signals: dict[str, float]) -> float:
    return sum(WEIGHTS.get(name, 0.0) * value for name, value in signals.items())
