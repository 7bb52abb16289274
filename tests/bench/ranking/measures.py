"""The figures by which a ranking is judged, for each kind of task."""

import re
from math import log2

from coldstart.languages.engine.facts import CALLABLE_KINDS
from tests.bench import tasks

NOT_CODE = re.compile(r"\.(md|mdx|rst|txt|adoc|rdoc|css|scss|sass|less)$")
TITLES = {
    "swe-bench": "first / top 5 / functions in top 10",
    "multi-swe-bench": "R@10 / MRR",
    "swe-bench-titles": "R@10 / MRR",
    "multi-swe-bench-titles": "R@10 / MRR",
    "semble": "NDCG@10",
    "commits": "R@3 / R@10 / MRR",
    "symptoms": "R@3 / R@10 / MRR",
}


def counts(task, path):
    """Tests, prose and stylesheets are dropped from the rankings of commit subjects and symptoms."""
    return task.kind not in ("commits", "symptoms") or not (tasks.TEST.search(path) or NOT_CODE.search(path))


def functions_of(task, snapshot):
    """(path, name) of the outermost function around each line that the fix touched."""
    found = set()
    for path, lines in task.answer.items():
        file = snapshot.id_of(path)
        symbols = snapshot.outline(file)[1].symbols if lines and file is not None else []
        for line in lines:
            around = [s.name for s in symbols if s.kind in CALLABLE_KINDS and s.start <= line <= s.end]
            found.update((path, name) for name in around[:1])
    return found


def of_task(task, paths, symbols=(), functions=()):
    """The figures of ``TITLES``. None stands where the task does not count."""
    places = [
        place
        for place, path in enumerate([p for p in paths if counts(task, p)][:10], 1)
        if path in task.answer
    ]
    wanted, reciprocal = len(task.answer), 1 / places[0] if places else 0
    if task.kind == "swe-bench":
        has_all = set(functions) <= set(symbols[:10]) if functions else None
        return [reciprocal == 1, reciprocal >= 1 / 5, has_all] if wanted == 1 else [None] * 3
    if task.kind == "semble":
        ideal = sum(1 / log2(place + 2) for place in range(min(wanted, 10)))
        return [sum(1 / log2(place + 1) for place in places) / ideal]
    figures = [sum(place <= 3 for place in places) / wanted, len(places) / wanted, reciprocal]
    return figures[-TITLES[task.kind].count("/") - 1 :]


def mean(rows):
    columns = [[figure for figure in column if figure is not None] for column in zip(*rows)]
    return [sum(column) / len(column) if column else 0.0 for column in columns]


def show(figures):
    return " / ".join(f"{figure:.3f}".removeprefix("0") for figure in figures)
