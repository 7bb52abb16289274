"""Every number that decides a ranking. One set serves all repositories.

``python3 -m tests.bench.tuning`` fits SIGNALS and shows what each is worth on repositories that
were left out of the fit. The values here are that fit, rounded and moved a little toward file
names and commit words, which gain recall at 10 on the tasks that it is fitted to.
"""

from coldstart.index.store import roles

# A file's score is the sum of these times its signals. Those about words grow with their rarity.
SIGNALS = {
    "coverage": 0.5,  # it has the term at all; keeps large central files from being buried
    "body": 1.05,  # how often, against its length
    "path": 0.3,
    "folder": 0.7,  # a folder is named by the term, however common that is
    "first term": 0.6,  # it is in the path: a query tends to open with the part of the product that it is about
    "file name": 1.4,  # the share of its name that the query spells
    "definition": 0.8,  # it defines a compound term
    "parts": 0.5,  # the words of a compound term, apart
    "phrase": 0.75,  # neighbouring terms as one identifier
    "longer words": 0.25,
    "length": -0.1,
    "commit words": 0.9,  # subjects of its commits have the terms
    "similar commits": 0.95,  # it was in the commits whose subjects are most like the query
    "recent commits": 0.63,
    "all commits": -0.29,  # offsets the three above, which favour any file with a long history
    "linked to a leader": 1.05,  # it imports one of the best files, or is imported by one
    "has symbols": 1.5,  # below the fit, whose answers are never templates or settings
}
# Set by judgement: the tasks that SIGNALS is fitted to have no notes, and only code for answers.
UNFITTED = {
    "notes": 1.2,
    "symbols": 0.15,  # makes no difference on the tasks, but a definition should come before a mention
    roles.CODE: 0.0, roles.AUXILIARY: -0.3, roles.TEST: -0.3, roles.MARKUP: -0.8, roles.DATA: -2.0,
    roles.PROSE: -2.5, roles.STYLE: -2.5, roles.BORROWED: -2.5,
}  # fmt: skip

# BM25: how soon repeats stop counting, and how much a file's length weighs against them.
SATURATION, LENGTH_EFFECT = 1.5, 0.6
BY_SYMBOL_COUNT = (0.0, 0.6, 0.85, 1.0)  # none, one, a few, many

# The rough pass, which only picks the files to score. Its priors are shares of the query's rarity.
ROUGH_CLUES = {"term": 1.0, "part": 0.3, "pair": 0.4, "longer": 0.3}
ROUGH_PRESENT, ROUGH_SYMBOLS, ROUGH_FOLDER, ROUGH_FILE_NAME = 0.3, 0.5, 0.3, 1.2
ROUGH_SIMILAR, ROUGH_ROLE, ROUGH_IMPORTERS = 0.3, 0.1, 0.02

SIMILAR_COMMITS = 40
RECENT_COMMITS = 500  # a commit this far back counts half
LEADERS = 4
