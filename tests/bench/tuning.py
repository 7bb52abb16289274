"""Fit the ranking's weights, and show what each signal is worth on a repository left out of the fit.

python3 -m tests.bench.tuning CLONE:TIP[:ext,ext]... FOLDER:questions.json [--cache-dir DIR]

Needs numpy. The fit makes the right files as probable as it can under a softmax of the scores. Some
signals depend on the present weights, so run it again after changing those.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from coldstart.index import refresh
from coldstart.index.build.progress import Progress
from coldstart.index.store.place import Place
from coldstart.navigate.find import query, ranking, weights
from coldstart.navigate.find.terms import parse_query
from tests.bench import tasks, tools

TASKS = 400
WIDTH = 64  # candidates per task
SHRINKAGE = 2e-3
NAMES = list(weights.SIGNALS)
HISTORY = [name for name in NAMES if "commit" in name]


class TaskSet:
    """Each task's candidates as arrays: their signals, the unfitted rest of their scores, and the answers."""

    def __init__(self, spec, cache):
        root, found = tasks.load(spec, TASKS)
        snapshot = refresh.current(Place(root, cache), Progress(quiet=True))
        self.name, self.has_history = Path(root).name, not spec.endswith(".json")
        self.signals = np.zeros((len(found), WIDTH, len(NAMES)))
        self.rest = np.full((len(found), WIDTH), -1e4)
        self.right = np.zeros((len(found), WIDTH))
        self.answers = np.array([len(answer) for _, answer in found])
        for row, (terms, answer) in enumerate(found):
            hits = query.search(snapshot, parse_query(" ".join(terms)), [], False, 0).hits
            hits = [hit for hit in hits if hit.group == query.MAIN and tasks.counts(hit.path)]
            for column, hit in enumerate(hits[:WIDTH]):
                self.signals[row, column] = [hit.signals.get(name, 0) for name in NAMES]
                self.rest[row, column] = ranking.score(
                    {n: v for n, v in hit.signals.items() if n not in NAMES}
                )
                self.right[row, column] = hit.path in answer

    def measures(self, fitted):
        order = np.argsort(-(self.signals @ fitted + self.rest), axis=1, kind="stable")[:, :10]
        top = np.take_along_axis(self.right, order, axis=1)
        first = np.where(top.any(axis=1), 1 / (top.argmax(axis=1) + 1), 0)
        return np.array([top[:, :3].sum(axis=1) / self.answers, top.sum(axis=1) / self.answers, first]).mean(
            axis=1
        )


def fit(sets, without=()):
    """Newton's method. Each set counts alike, whatever its size."""
    signals = np.concatenate([each.signals for each in sets]) * [name not in without for name in NAMES]
    rest = np.concatenate([each.rest for each in sets])
    wanted = np.concatenate([s.right / s.answers[:, None] ** 0.8 / len(s.right) / len(sets) for s in sets])
    mass, flat, fitted = (
        wanted.sum(axis=1, keepdims=True),
        signals.reshape(-1, len(NAMES)),
        np.zeros(len(NAMES)),
    )
    for step in range(9):
        scores = signals @ fitted + rest
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        means = np.einsum("tc,tcs->ts", chances, signals)
        slope = (chances * mass - wanted).ravel() @ flat + SHRINKAGE * fitted
        curve = (flat.T * (chances * mass).ravel()) @ flat - (means * mass).T @ means
        fitted -= min(1, 0.3 * (step + 1)) * np.linalg.solve(curve + SHRINKAGE * np.eye(len(NAMES)), slope)
    return fitted


def left_out(sets, without=()):
    return {
        each: each.measures(fit([other for other in sets if other is not each], without)) for each in sets
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--cache-dir")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sets = [TaskSet(spec, options.cache_dir or scratch) for spec in options.sets]
    print({name: round(float(weight), 2) for name, weight in zip(NAMES, fit(sets))})
    full = left_out(sets)
    tools.print_table(
        ["Left out", "Tasks", "R@3 / R@10 / MRR"], [[s.name, len(s.right), tasks.show(full[s])] for s in sets]
    )
    rows = []
    for label, names in [*((name, [name]) for name in NAMES), ("all of history", HISTORY)]:
        lacking = left_out(sets, names)
        gains = np.array([full[each] - lacking[each] for each in sets if each.has_history]) * 100
        other = np.mean([full[each] - lacking[each] for each in sets if not each.has_history], axis=0) * 100
        points = [" / ".join(f"{gain:+.1f}" for gain in figures) for figures in (gains.mean(axis=0), other)]
        rows.append([label, points[0], f"{(gains.sum(axis=1) > 0).sum()} of {len(gains)}", points[1]])
    tools.print_table(["Signal", "Points gained on commits", "Repositories helped", "On questions"], rows)


if __name__ == "__main__":
    main()
