"""Every number that decides a ranking. The same serve all repositories.

``python3 -m tests.bench.ranking.tuning`` fits the three tables and prints them. Each row of two
has the weight for a short query, and that for a report.
"""

from coldstart.index.store import roles

# FITTED
CLUES = {
    "rarity": (1.0, 1.0),
    "part": (-0.8, -0.8),
    "pair": (-0.4, -0.4),
    "longer": (-1.2, 0.0),
    "in title": (0.0, 0.8),
    "in prose": (0.0, 0.5),
    "in code": (0.0, 0.2),
    "written as code": (0.0, 0.3),
    "in names": (0.0, 0.3),
}
FILES = {
    "coverage": (0.5, 0.3),
    "body": (1.0, 0.6),
    "symbols": (0.15, 0.3),
    "file name": (0.4, 0.6),
    "folder": (0.4, 0.4),
    "name share": (1.4, 1.0),
    "defines": (0.5, 0.5),
    "length": (-0.1, -0.1),
    "commit words": (0.9, 0.6),
    "similar commits": (0.95, 0.9),
    "recent commits": (0.63, 0.4),
    "all commits": (-0.29, 0.0),
    "linked to a leader": (1.0, 0.5),
    "has symbols": (1.5, 1.5),
    "path named": (2.0, 2.0),
    "frame": (1.0, 1.0),
    "deepest frame": (1.0, 1.0),
    "message": (2.0, 2.0),
    "named in title": (1.0, 1.0),
    "called": (1.0, 1.0),
    "edited with a test": (1.0, 1.0),
    "best text": (0.3, 0.5),
}
DEFINITIONS = {
    "text": 1.0,
    "name": 0.5,
    "name share": 1.0,
    "function": 1.0,
    "frame": 1.0,
    "named in title": 1.0,
}
# END

# Set by judgement: the tasks of the fit have no notes, and only code for answers.
UNFITTED = {
    "notes": 1.2,
    roles.CODE: 0.0, roles.AUXILIARY: -1.0, roles.TEST: -0.3, roles.MARKUP: -0.8, roles.DATA: -2.0,
    roles.PROSE: -2.5, roles.STYLE: -2.5, roles.BORROWED: -2.5,
}  # fmt: skip

# BM25: how soon repeats stop counting, and how much a file's length weighs against them.
SATURATION, LENGTH_EFFECT = 1.5, 0.6
BY_SYMBOL_COUNT = (0.0, 0.6, 0.85, 1.0)  # none, one, a few, many

# The rough pass, which only picks the files to score. Its priors are shares of the query's worth.
ROUGH_PRESENT, ROUGH_SYMBOLS, ROUGH_FOLDER, ROUGH_FILE_NAME = 0.3, 0.5, 0.3, 1.2
ROUGH_SIMILAR, ROUGH_ROLE, ROUGH_IMPORTERS = 0.3, 0.1, 0.02

SIMILAR_COMMITS = 40
RECENT_COMMITS = 500  # a commit this far back counts half
LEADERS = 4


def for_kind(table: dict[str, tuple[float, float]], is_report: bool) -> dict[str, float]:
    return {name: row[is_report] for name, row in table.items()}


def total(table: dict[str, float], signals: dict[str, float]) -> float:
    return sum([table.get(name, 0.0) * value for name, value in signals.items()])
