"""Ranking active notes for a query: BM25 over names, anchors and text."""

from __future__ import annotations

from math import log

from coldstart.notebook.store import limits
from coldstart.notebook.store.tallies import CHANNELS, STOP_STEMS, search_words, unpack
from coldstart.system.errors import Refusal
from coldstart.text.terms import SUFFIXES, is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note
    from coldstart.notebook.store.tallies import Tally

_NAME_WEIGHT, _ANCHOR_WEIGHT = 3, 2  # against 1 for text: an author chooses names to be found by
_SATURATION, _LENGTH_PENALTY = 1.2, 0.6  # BM25's k1 and b; b is low so that rich hub notes are not buried
_PREFIX_WEIGHT = 0.5  # `auth` for `authentication`: a likely meaning, not a sure one
_SHORTEST_PREFIX = 4
_MOST_COMPLETIONS = 20
_NAMED_FILE_FACTOR = {"file": 3.0, "flow": 1.5, "lesson": 1.5}  # for notes on a file that the query names
_RESCORED = 50  # the best hits, which are read to see whether they earn that


class Hit:
    __slots__ = ("note", "score", "matched", "inactive")

    def __init__(self, note: Note, score: float, matched: dict[str, list[str]], inactive: bool) -> None:
        self.note = note
        self.score = score
        self.matched = matched  # "names", "anchors" and "text" -> the query's words found there
        self.inactive = inactive  # all its files are gone


class Results:
    __slots__ = ("words", "frequency", "rarity", "notes", "hits", "omitted")

    def __init__(self, words: list[str], notes: int) -> None:
        self.words = words  # the query as `terms.words` gives it, without stop words and repeats
        self.frequency: dict[str, int] = {}  # word -> how many notes have it
        self.rarity: dict[str, float] = {}  # word -> its idf
        self.notes = notes  # active ones, in the notebook
        self.hits: list[Hit] = []  # best first, inactive ones last
        self.omitted = 0  # matching notes past the limit


def search(
    notebook: Notebook, query: str, limit: int, skip: Collection[str] = (), exact: bool = False
) -> Results:
    """The best notes whose ids are not in ``skip``. Unless ``exact``, a word also matches as a prefix."""
    if len(query) > limits.QUERY_CHARACTERS:
        raise Refusal(f"the query is over {limits.QUERY_CHARACTERS:,} characters. Give its key words.")
    totals = notebook.catalog.tally("totals")
    named = _named_files(query)
    former_names = [old for old, new in notebook.vanished.items() if new and _is_named(new, named)]
    words = list(dict.fromkeys(search_words(" ".join([query, *former_names]))))
    results = Results(words, totals.get("notes", 0))
    average_length = _average_length(totals)
    postings: dict[str, Tally] = {}
    scores: dict[str, float] = {}
    for word in words:
        whole = notebook.catalog.tally("in/" + word)
        postings[word] = whole if exact else {**_completions(notebook, word), **whole}
        results.frequency[word] = len(postings[word])
        results.rarity[word] = rarity(len(postings[word]), results.notes)
        for note_id, posting in postings[word].items():
            weight = results.rarity[word] * (1 if note_id in whole or not whole else _PREFIX_WEIGHT)
            scores[note_id] = scores.get(note_id, 0) + weight * _strength(posting, average_length)
    ranked = sorted((-score, note_id) for note_id, score in scores.items() if note_id not in skip)
    for score, note_id in ranked[: max(limit, _RESCORED)]:
        note = notebook.note(note_id)
        if note and note.is_active:
            is_named = any(_is_named(notebook.current_path(path), named) for path in note.paths)
            score *= -_NAMED_FILE_FACTOR[note.type] if is_named else -1
            results.hits.append(Hit(note, score, _matched(note_id, postings), notebook.is_inactive(note)))
    results.hits.sort(key=lambda hit: (hit.inactive, -hit.score, hit.note.id))
    del results.hits[limit:]
    results.omitted = len(ranked) - len(results.hits)
    return results


def as_tables(notebook: Notebook, numbers: dict[str, int]) -> dict[str, object]:
    """All that it takes to run this search elsewhere, as the notebook's page does. A note goes by its number."""
    catalog = notebook.catalog
    average_length = _average_length(catalog.tally("totals"))

    def postings(name: str) -> list[tuple[int, float]]:
        found = sorted(catalog.tally(name).items())
        return [
            (numbers[i], round(_strength(posting, average_length), 3)) for i, posting in found if i in numbers
        ]

    every = [(name.removeprefix("in/"), postings(name)) for name in catalog.names("in/")]
    return {
        "postings": [row for row in every if row[1]], "suffixes": SUFFIXES, "stopWords": sorted(STOP_STEMS),
        "prefixWeight": _PREFIX_WEIGHT, "shortestPrefix": _SHORTEST_PREFIX, "mostCompletions": _MOST_COMPLETIONS,
        "namedFileFactor": _NAMED_FILE_FACTOR, "renames": sorted(row for row in notebook.vanished.items() if row[1]),
    }  # fmt: skip


def notes_titled(notebook: Notebook, title: str) -> list[Note]:
    """The active notes with this title, whatever its case and spacing."""
    hits = search(notebook, title[: limits.QUERY_CHARACTERS], _RESCORED, exact=True).hits
    return [hit.note for hit in hits if hit.note.title.lower().split() == title.lower().split()]


def rarity(frequency: int, notes: int) -> float:
    return log(1 + (notes - frequency + 0.5) / (frequency + 0.5))


def _average_length(totals: Tally) -> float:
    return max(totals.get("words", 0), 1) / max(totals.get("notes", 0), 1)


def _strength(posting: int, average_length: float) -> float:
    length, names, anchors, text = unpack(posting)
    dilution = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * length / average_length
    count = _NAME_WEIGHT * names + _ANCHOR_WEIGHT * anchors + text / dilution
    return count * (_SATURATION + 1) / (count + _SATURATION)


def _completions(notebook: Notebook, word: str) -> Tally:
    """The postings of longer words that start with this one. A lone kanji may also end a pair."""
    catalog = notebook.catalog
    if len(word) == 1 and is_unspaced(word):
        names = [name for name in catalog.names("in/") if word in name]
    else:
        names = catalog.names("in/" + word)[:_MOST_COMPLETIONS] if len(word) >= _SHORTEST_PREFIX else []
    found: Tally = {}
    for name in names:
        if name != "in/" + word:
            found.update(catalog.tally(name))
    return found


def _matched(note_id: str, postings: dict[str, Tally]) -> dict[str, list[str]]:
    counts = {word: unpack(tally[note_id])[1:] for word, tally in postings.items() if note_id in tally}
    return {channel: [word for word in counts if counts[word][n]] for n, channel in enumerate(CHANNELS)}


def _named_files(query: str) -> tuple[str, ...]:
    pieces = (piece.strip("`'\"(),:;?").removeprefix("./").rstrip(".") for piece in query.lower().split())
    return tuple("/" + piece for piece in pieces if "." in piece or "/" in piece)


def _is_named(path: str, named: tuple[str, ...]) -> bool:
    return f"/{path.lower()}".endswith(named)
