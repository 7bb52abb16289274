"""Fit the ranking's weights, and show what each signal is worth on repositories left out of the fit.

python3 -m tests.bench.ranking.tuning KEPT TASKS.jsonl... [--held-out WEIGHTS.json] [--worth SIGNAL,SIGNAL]

Needs numpy. The fit makes the right answers as probable as it can under a softmax of the scores. Which
files are scored and read depends on the present weights, so run it again after a large change.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np

from coldstart.navigate.find import query
from coldstart.navigate.find.reading.query_text import parse_query
from coldstart.navigate.find.signals import weights
from tests.bench import tools
from tests.bench.ranking import measures, sets, trees

FOLDS = 6  # of whole repositories
SHRINKAGE = {"short": 2e-3, "report": 1e-2, "definitions": 2e-3}
SHARES = {"swe-bench": 0.6, "multi-swe-bench": 0.4, "commits": 0.5, "semble": 0.3, "symptoms": 0.01,
          "swe-bench-titles": 0.12, "multi-swe-bench-titles": 0.08}  # fmt: skip
PER_CLUE = ["coverage", "body", "symbols", "file name", "folder", "path", "defines"]
# All other signals are evidence. A weight below zero for one of those is noise, and is set to zero.
EITHER_WAY = {"depth", "header", "all commits", "scattered", "type"}


class Sample:
    """One task's clues, candidates and definitions, with their raw signals."""

    def __init__(self, task, snapshot):
        found = query.search(snapshot, parse_query(task.text), [], False, 0)
        hits = [hit for hit in found.hits if measures.counts(task, hit.path) and not query.is_last(hit)]
        columns = {hit.candidate.file: column for column, hit in enumerate(hits)}
        self.task, self.is_report = task, found.query.is_report
        self.paths = [hit.path for hit in hits]
        self.pins = np.array([hit.score - hit.candidate.score for hit in hits])
        self.signals = [hit.candidate.signals for hit in hits]
        self.traits = [clue.traits() for clue in found.ranker.clues]
        self.evidence = np.zeros((len(self.traits), len(hits), len(PER_CLUE)), "f")
        for row, clue in enumerate(found.ranker.clues):
            for file, signal, value in found.ranker.evidence(clue, columns):
                self.evidence[row, columns[file], PER_CLUE.index(signal)] = value
        self.definitions = [
            [(p.signals, any(p.start <= line <= p.end for line in lines)) for p in passages if p.symbol]
            for hit in hits
            if (lines := task.answer.get(hit.path)) and (passages := found.ranker.passages(hit.candidate))
        ]


def matrix(rows, names):
    return np.array([[row.get(name, 0) for name in names] for row in rows], "f")


def importance(samples):
    """Each kind of task has its share, and a repository with many tasks does not drown the others."""
    sizes = Counter((each.task.kind, each.task.repository) for each in samples)
    raw = np.array([sizes[each.task.kind, each.task.repository] ** -0.35 for each in samples])
    kinds = np.array([each.task.kind for each in samples])
    for kind in set(kinds):
        raw[kinds == kind] *= SHARES[kind] / raw[kinds == kind].sum()
    return raw / raw.sum()


def newton(table, rest, wanted, sizes, start, shrinkage, signed, prior=0):
    """One step toward the best weights. ``sizes`` cuts the rows into tasks; only the ``signed`` go below zero."""
    starts, tasks = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    scores = table @ start + rest
    odds = np.exp(scores - np.maximum.reduceat(scores, starts)[tasks])
    chances, mass = odds / np.add.reduceat(odds, starts)[tasks], np.add.reduceat(wanted, starts)
    expected = (chances * mass[tasks]).astype("f")
    means = np.add.reduceat(table * chances[:, None].astype("f"), starts)
    slope = (expected - wanted) @ table + shrinkage * (start - prior)
    curve = (table.T * expected) @ table - (means.T * mass) @ means + shrinkage * np.eye(len(start))
    fitted = start.copy()
    for _ in range(300):  # coordinate descent on the quadratic, which keeps to the bounds
        for at in range(len(start)):
            value = fitted[at] - (slope[at] + curve[at] @ (fitted - start)) / curve[at, at]
            fitted[at] = value if signed[at] else max(value, 0)
    return start + (fitted - start) * min(1, 0.7 / max(np.abs(fitted - start).max(), 1e-9))


class Files:
    """The scores of the files of one kind of query. They are linear in all but the weights of the clues' traits."""

    def __init__(self, samples, is_report):
        self.samples = [each for each in samples if each.is_report == is_report and each.evidence.size]
        self.is_report, self.power = is_report, weights.SCALE[is_report]
        self.own = [name for name in weights.FILES if name not in PER_CLUE]
        self.names = [*PER_CLUE, *self.own, *weights.CLUES]
        rows = [signals for each in self.samples for signals in each.signals]
        self.table = matrix(rows, self.own)
        self.rest = np.array([weights.total(weights.UNFITTED, signals) for signals in rows])
        self.traits = [matrix(each.traits, weights.CLUES) for each in self.samples]
        self.sizes = np.array([len(each.paths) for each in self.samples])
        answers = [(path, each.task.answer) for each in self.samples for path in each.paths]
        self.right = np.array([(path in answer) / len(answer) ** 0.6 for path, answer in answers])

    def linear(self, fitted):
        """(table, rest) such that near these weights the scores are ``table @ weights + rest``."""
        of_clue, of_traits = fitted[: len(PER_CLUE)].astype("f"), fitted[-len(weights.CLUES) :].astype("f")
        sums, slopes = [], []
        for sample, traits in zip(self.samples, self.traits):
            worths = np.exp(traits @ of_traits)
            centred = traits - self.power * (worths @ traits) / worths.sum()
            worths /= worths.sum() ** self.power
            sums.append((worths @ sample.evidence.reshape(len(worths), -1)).reshape(-1, len(PER_CLUE)))
            slopes.append((sample.evidence @ of_clue).T @ (centred * worths[:, None]))
        slopes = np.concatenate(slopes)
        return np.hstack([np.concatenate(sums), self.table, slopes]), self.rest - slopes @ of_traits

    def fit(self, left_out=(), without=()):
        shares = importance(self.samples) * [each.task.repository not in left_out for each in self.samples]
        wanted = self.right * np.repeat(shares / shares.sum(), self.sizes)
        signed = [name in EITHER_WAY or name in weights.CLUES for name in self.names]
        without = [*without, *([] if self.is_report else ["in title"])]  # all of a short query is
        used = np.array([name not in without for name in self.names], "f")
        prior = np.array([name == "rarity" for name in self.names], float)
        fitted = prior + 0.2 * used * [name in PER_CLUE for name in self.names]  # no trace of an earlier fit
        shrinkage = SHRINKAGE["report" if self.is_report else "short"]
        for _ in range(8):
            table, rest = self.linear(fitted)
            fitted = newton(table * used, rest, wanted, self.sizes, fitted, shrinkage, signed, prior)
        return fitted

    def figures(self, fits):
        """By kind of task, given (repositories, the weights to score them with)."""
        found = {}
        for repositories, fitted in fits:
            table, rest = self.linear(fitted)
            for sample, scores in zip(self.samples, np.split(table @ fitted + rest, np.cumsum(self.sizes))):
                if sample.task.repository in repositories:
                    paths = [sample.paths[at] for at in np.argsort(-scores - sample.pins, kind="stable")[:10]]
                    found.setdefault(sample.task.kind, []).append(measures.of_task(sample.task, paths))
        return {kind: np.array(measures.mean(rows)) for kind, rows in sorted(found.items())}


def fit_definitions(samples, left_out=()):
    """Among the definitions of a file that the fix touched."""
    samples = [each for each in samples if each.definitions and each.task.repository not in left_out]
    names, rows, wanted, sizes = list(weights.DEFINITIONS), [], [], []
    for sample, share in zip(samples, importance(samples)):
        for own in sample.definitions:
            if count := sum(is_right for _, is_right in own):
                rows += [signals for signals, _ in own]
                wanted += [share * is_right / count / len(sample.definitions) for _, is_right in own]
                sizes.append(len(own))
    table, fitted, signed = matrix(rows, names), np.zeros(len(names)), [name in EITHER_WAY for name in names]
    rest = np.array([weights.total(weights.UNFITTED, signals) for signals in rows])
    for _ in range(10):
        fitted = newton(
            table, rest, np.array(wanted), np.array(sizes), fitted, SHRINKAGE["definitions"], signed
        )
    return {name: round(float(weight), 2) for name, weight in zip(names, fitted)}


def tables(models, fits, of_definitions):
    """As ``weights`` has them."""
    short, report = (
        dict(zip(model.names, (fitted.round(2) + 0).tolist())) for model, fitted in zip(models, fits)
    )
    return {
        "CLUES": {name: (short[name], report[name]) for name in weights.CLUES},
        "FILES": {name: (short[name], report[name]) for name in weights.FILES},
        "DEFINITIONS": of_definitions,
    }


def folds_of(samples):
    """Sets of repositories, with about as many reports, and as many short queries, in each."""
    folds, names = [set() for _ in range(FOLDS)], {each.task.repository for each in samples}
    for is_report in (True, False):
        sizes = Counter(each.task.repository for each in samples if each.is_report == is_report)
        for repository, _ in sizes.most_common():
            if not any(repository in fold for fold in folds):
                kin = [name for name in names if _family(name) == _family(repository)]
                min(folds, key=lambda fold: sum(sizes[name] for name in fold)).update(kin)
    return folds


def _family(repository):
    """The sets name one repository in several ways, and a wheel of it is the same code."""
    return re.split(r"[-.]", repository)[0]


def tune(samples, held_out="", worth=()):
    models, folds = [Files(samples, False), Files(samples, True)], folds_of(samples)
    fits = [[model.fit(fold) for model in models] for fold in folds]
    for place, model in enumerate(models):
        full = model.figures([(fold, pair[place]) for fold, pair in zip(folds, fits)])
        rows = [["none", *map(measures.show, full.values())]]
        for names in [names.split(",") for names in worth]:
            lacking = model.figures([(fold, model.fit(fold, names)) for fold in folds])
            losses = [
                " / ".join(f"{loss:+.1f}" for loss in (lacking[kind] - full[kind]) * 100) for kind in full
            ]
            rows.append([", ".join(names), *losses])
        tools.print_table(["Signals left out", *(f"{kind}: {measures.TITLES[kind]}" for kind in full)], rows)
    if held_out:
        by_fold = [tables(models, pair, fit_definitions(samples, fold)) for fold, pair in zip(folds, fits)]
        by_repository = {name: own for fold, own in zip(folds, by_fold) for name in fold}
        Path(held_out).write_text(json.dumps(by_repository), encoding="utf-8")
    return tables(models, [model.fit() for model in models], fit_definitions(samples))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kept")
    parser.add_argument("tasks", nargs="+")
    parser.add_argument("--held-out", help="save here, for each repository, the weights fitted without it")
    parser.add_argument("--worth", action="append", default=[], help="fit again without these signals: a,b,c")
    options = parser.parse_args()
    tasks = [task for path in options.tasks for task in sets.read(path)]
    samples = [Sample(task, snapshot) for task, snapshot in trees.opened(tasks, options.kept)]
    for name, table in tune(samples, options.held_out, options.worth).items():
        print(f"{name} = {table}")


if __name__ == "__main__":
    main()
