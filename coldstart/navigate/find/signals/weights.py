"""Every number that decides a ranking. The same serve all repositories.

``python3 -m tests.bench.ranking.tuning`` fits CLUES, FILES and DEFINITIONS, and prints them. A pair
has the weight for a short query, and then that for a report. A score is a logarithm of odds.
"""

from coldstart.index.store import roles

# A clue's worth is e to the sum of these times its traits: see ``Clue.traits``.
CLUES = {
    "rarity": (0.68, 1.16),
    "part": (-0.74, -0.17),
    "pair": (-0.91, -0.44),
    "longer": (-1.38, 0.0),
    "shorter": (-0.73, -0.28),
    "in title": (0.0, 0.71),
    "in prose": (0.0, 0.43),
    "late": (-0.14, 0.03),
}
# A file's score is the sum of these times its signals.
FILES = {
    # Summed over the clues, each times its worth.
    "coverage": (0.38, 0.01),  # it has the clue at all
    "body": (1.62, 0.5),  # how often, against its length
    "symbols": (0.36, 0.0),
    "defines": (0.8, 0.0),
    "file name": (0.54, 0.54),  # less if the names of other good files have it too
    "folder": (1.05, 0.88),
    "path": (1.37, 0.21),  # however common the clue is
    # The file itself.
    "name letters": (0.38, 0.24),  # the share of its name that the query spells
    "all name letters": (0.57, 0.32),
    "header": (-0.7, -0.23),
    "depth": (-0.57, 0.2),
    "has symbols": (0.62, 0.06),
    # Its best definition, if it was read again.
    "read": (0.42, 0.22),
    "best text": (0.28, 0.51),
    "best name share": (0.38, 0.59),
    "best spelt": (0.0, 0.23),
    "scattered": (-0.14, -0.13),
    # Marks.
    "named in title": (0.71, 0.84),
    "named in prose": (0.0, 0.4),
    "inherited": (0.0, 0.39),
    "edited with a test": (0.0, 0.8),
    "named as a test": (0.0, 0.83),
    # History.
    "commit words": (0.48, 0.67),  # subjects of its commits have the terms
    "similar commits": (0.4, 0.41),  # it was in the commits whose subjects are most like the query
    "recent and similar": (0.65, 0.31),
    "last commit": (0.42, 0.4),
    "all commits": (-0.06, -0.14),  # offsets those above, which favour any file with a long history
    # One of the best files imports it, or they share commits.
    "used by a leader": (0.72, 0.52),
    "edited with a leader": (0.9, 0.61),
}
# The same for a definition, against the others of its file.
DEFINITIONS = {
    "text": 0.38,
    "share of best text": 2.24,
    "name share": 1.15,
    "owner": 0.79,  # the name of its type has the clue
    "member": 0.75,  # its type is marked
    "lines": 0.51,
    "function": 0.28,
    "type": -0.45,
    "named in title": 1.18,
    "named in prose": 1.01,
    "named in code": 0.93,
}
# Set by judgement, for files and definitions alike. The tasks of the fit have no notes, and only code for
# answers. The marks here are too rare for the fit to trust, and where a query has nothing else they must decide.
UNFITTED = {
    "notes": 1.2, "path named": 1.1, "frame": 1.0, "deepest frame": 1.0, "verbatim": 0.8, "message": 1.4,
    "pasted line": 0.3, "called": 0.4, "tested": 0.4, "length, for want of history": 0.15,
    roles.CODE: 0.0, roles.AUXILIARY: -1.0, roles.TEST: -0.3, roles.MARKUP: -1.0, roles.DATA: -2.0,
    roles.PROSE: -2.5, roles.STYLE: -2.5, roles.BORROWED: -2.5,
}  # fmt: skip

# Added to a definition's score, by judgement. DEFINITIONS is fitted to fixes, which are mostly in long
# functions. Whoever types a few words mostly wants what is called so, and that is often a type.
DEFINITIONS_OF_SHORT_QUERY = {"type": 0.9, "name": 0.7, "spelt": 0.7, "lines": -0.2}
WHOLE_QUERY = 8.0

# The worths of a query's clues are divided by this power of their sum. A plain sum would drown the other
# signals in a long query, and a mean would mute it.
SCALE = (0.5, 0.5)
# BM25: so many repeats of a clue earn half of what any number can, and more in a longer file.
SATURATION, SATURATION_PER_TOKEN = 0.5, 0.002
BY_SYMBOL_COUNT = (0.0, 0.6, 0.85, 1.0)  # none, one, a few, many

# The rough pass, which only picks the files to score. Its priors are shares of the query's worth.
ROUGH_PRESENT, ROUGH_SYMBOLS, ROUGH_FOLDER, ROUGH_FILE_NAME = 0.3, 0.5, 0.3, 1.2
ROUGH_SIMILAR, ROUGH_ROLE = 0.3, 0.1

SIMILAR_COMMITS = 40
LAST_COMMITS = 50  # a file's last commit counts half if it is this far back
LATEST_COMMITS = 150  # the same, for one that is like the query
FEWEST_COMMITS = 20  # fewer, as in a shallow clone, do not tell which files are central
LEADERS = 4


def for_kind(table: dict[str, tuple[float, float]], is_report: bool) -> dict[str, float]:
    return {name: row[is_report] for name, row in table.items()}


def total(table: dict[str, float], signals: dict[str, float]) -> float:
    return sum([table.get(name, 0.0) * value for name, value in signals.items()])
