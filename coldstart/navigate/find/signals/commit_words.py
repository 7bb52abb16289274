"""What past commits say of a query. Their subjects speak of symptoms, in words that the code may lack."""

from __future__ import annotations

from math import log

from coldstart.index.store.history import History
from coldstart.navigate.find.signals import weights


class Past:
    def __init__(self, history: History, words: dict[str, float]) -> None:
        """``words`` has the stress that the query lays on each."""
        self.history = history
        self.stress = words
        self.saying = {word: set(history.commits_saying(word)) for word in words}
        self._rarity = {
            word: words[word] * log(1 + len(history) / (len(found) + 1))
            for word, found in self.saying.items()
        }
        self._total = sum(self._rarity.values()) or 1.0
        self._likeness: dict[int, float] = {}  # commit -> the share of the query that its subject has
        for word, commits in self.saying.items():
            share = self._rarity[word] / self._total
            for commit in commits:
                self._likeness[commit] = self._likeness.get(commit, 0.0) + share
        self._best = max(self._likeness.values(), default=1.0)
        self.similar = self._paths_of_similar_commits()
        self._commits: dict[str, list[int]] = {}

    def commits_on(self, path: str) -> list[int]:
        """Sweeps aside."""
        if path not in self._commits:
            self._commits[path] = self.history.small_commits_on(path)
        return self._commits[path]

    def mentions(self, path: str, words: list[str]) -> bool:
        """Whether a commit on the file has all these words of the query."""
        return bool(set(self.commits_on(path)).intersection(*(self.saying.get(word, ()) for word in words)))

    def signals(self, path: str) -> dict[str, float]:
        commits = self.commits_on(path)
        if not commits:
            return {}
        found = {
            "last commit": 1 / (1 + commits[0] / weights.LAST_COMMITS),
            "all commits": log(1 + len(commits)),
        }
        likeness = self._likeness
        if alike := likeness.keys() & commits:
            damping = 1 + len(commits) / 30
            counts = [(self._rarity[word], len(alike & saying)) for word, saying in self.saying.items()]
            recent = [likeness[c] ** 2 / (1 + c / weights.LATEST_COMMITS) for c in sorted(alike)]
            found["commit words"] = (
                sum([rarity * n / (n + damping) for rarity, n in counts]) / self._total**0.5
            )
            found["similar commits"] = log(1 + self.similar.get(path, 0.0) / self._best**2)
            found["recent and similar"] = log(1 + 4 * sum(recent))
        return found

    def _paths_of_similar_commits(self) -> dict[str, float]:
        found: dict[str, float] = {}
        best = sorted(sorted(self._likeness), key=self._likeness.__getitem__, reverse=True)
        for commit in best[: weights.SIMILAR_COMMITS]:
            paths = self.history.paths_in(commit)
            for path in paths:
                found[path] = found.get(path, 0.0) + 4 * self._likeness[commit] ** 2 / len(paths) ** 0.5
        return found
