"""Ranking tasks: the subject of a later commit as the query, the files that it modified as the answer."""

import re

from tests.bench.tools import git

SOURCE = re.compile(
    r"\.(py|jsx?|tsx?|mjs|cjs|vue|svelte|java|kt|scala|go|rb|rs|cs|php|c|cc|cpp|h|hpp|swift|dart)$"
)
TEST = re.compile(
    r"(^|/)(tests?|specs?|__tests__|__tests_dts__|testdata|playground)/|(^|/)test_|_(test|spec)s?\.|\.(test|spec)\."
    r"|(Tests?|IT)\.(java|kt|scala|cs)$|(^|/)tests?\.py$|(^|[/.])Tests/"
)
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


def from_history(root, cut_off, tip, extensions=(), count=100):
    """Returns (terms, answer) pairs, the newest first."""
    present = set(git(root, "ls-tree", "-rz", "--name-only", cut_off).split("\0"))
    log = git(
        root, "log", "--no-merges", "--no-renames", "--name-status", "--format=%x01%s", f"{cut_off}..{tip}"
    )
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


def is_test_case(path):
    """A file that holds tests, as opposed to their fixtures and playgrounds."""
    return bool(TEST.search(path.rpartition("/")[2]) or re.search(r"(^|/)tests/(?!.*fixtures/)", path))
