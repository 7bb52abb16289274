"""Ranking tasks: the subject of a later commit as the query, the files that it modified as the answer."""

import json
import re
from pathlib import Path

from tests.bench.tools import git

SOURCE = re.compile(
    r"\.(py|jsx?|tsx?|mjs|cjs|vue|svelte|java|kt|scala|go|rb|rs|cs|php|c|cc|cpp|h|hpp|swift|dart)$"
)
TEST = re.compile(
    r"(^|/)(tests?|specs?|__tests__|__tests_dts__|testdata|playground)/|(^|/)test_|_(test|spec)s?\.|\.(test|spec)\."
    r"|(Tests?|IT)\.(java|kt|scala|cs)$|(^|/)tests?\.py$"
)
NOT_CODE = re.compile(r"\.(md|mdx|rst|txt|adoc|rdoc|css|scss|sass|less)$")
CHORE = re.compile(
    r"\b(bump|release|revert|typos?|lint(er|ing)?|docs?|javadocs?|format(ting)?|chore|rubocop|clippy|changelog)\b",
    re.I,
)
FILLER = set(
    "fix fixes fixed add adds added the a an and or of to in for on with from by is are be it its this that as at "  # noqa: SIM905
    "not no when if use using should into re feat minor update updates remove make more some".split()
)


def query_of(subject):
    subject = re.sub(r"#\d+|\b[A-Z]{2,}-\d+\b", " ", subject)
    words = {}
    for word in re.findall(r"[A-Za-z_][A-Za-z0-9_]{2,}", subject):
        if word.lower() not in FILLER:
            words.setdefault(word.lower(), word)
    return list(words.values())[:10]


def from_history(root, tip, count=100, extensions=()):
    """``root`` is a clone checked out at the cut-off. Returns (terms, answer) pairs, the newest first."""
    present = set(git(root, "ls-files", "-z").split("\0"))
    log = git(root, "log", "--no-merges", "--no-renames", "--name-status", "--format=%x01%s", f"HEAD..{tip}")
    tasks = []
    for commit in log.split("\x01")[1:]:
        subject, *changes = commit.split("\n")
        modified = [line[2:] for line in changes if line.startswith("M\t")]
        answer = [
            path for path in modified if SOURCE.search(path) and not TEST.search(path) and path in present
        ]
        answer = [path for path in answer if not extensions or path.rpartition(".")[2] in extensions]
        terms = query_of(subject)
        if 1 <= len(answer) <= 5 and len(terms) >= 3 and not CHORE.search(subject):
            tasks.append((terms, answer))
    return tasks[:count]


def from_file(path):
    return [
        (task["terms"], task["gold"]) for task in json.loads(Path(path).read_text(encoding="utf-8"))["tasks"]
    ]


def load(spec, count=100):
    """``CLONE:TIP[:ext,ext]`` or ``FOLDER:questions.json``, as (root, tasks)."""
    root, source, *extensions = spec.split(":")
    root = str(Path(root).resolve())
    if source.endswith(".json"):
        return root, from_file(source)
    return root, from_history(root, source, count, extensions[0].split(",") if extensions else ())


def counts(path):
    return not TEST.search(path) and not NOT_CODE.search(path)


def measures(rankings, answers):
    """Mean recall at 3 and at 10, and mean reciprocal rank within the top 10."""
    totals = [0.0, 0.0, 0.0]
    for ranking, answer in zip(rankings, answers):
        places = [place for place, path in enumerate(list(filter(counts, ranking))[:10], 1) if path in answer]
        totals[0] += sum(place <= 3 for place in places) / len(answer)
        totals[1] += len(places) / len(answer)
        totals[2] += 1 / places[0] if places else 0
    return [total / len(answers) for total in totals]


def show(figures):
    return " / ".join(f"{figure:.3f}".removeprefix("0") for figure in figures)


def is_test_case(path):
    """A file that holds tests, as opposed to their fixtures and playgrounds."""
    return bool(TEST.search(path.rpartition("/")[2]) or re.search(r"(^|/)tests/(?!.*fixtures/)", path))
