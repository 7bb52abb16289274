"""Finding the notes that a new one would repeat. Sharing a word or a file is not enough."""

from __future__ import annotations

from math import sqrt

from coldstart.languages.engine.spelling import dotted
from coldstart.notebook.freshness.verdicts import FRESH
from coldstart.notebook.freshness.versions import same_symbol
from coldstart.notebook.read.search import search
from coldstart.notebook.store import limits
from coldstart.notebook.store.note import FACET
from coldstart.notebook.store.tallies import search_words
from coldstart.text.display import clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Entry, Note

    Candidate = dict[str, str]

# Cosines between two sets of words.
_SAME_NAME = 0.8  # a title and another's title or alias: one word in five may differ
_SAME_TEXT = 0.55  # all that the two notes say
_SAME_TEXT_ON_SAME_GROUND = 0.3  # the same, for notes about the same symbols or chain of files
_SAME_FILES = 0.6  # Jaccard overlap from which two flows take the same way
_COMPARED = 25  # best search hits
_MOST_CANDIDATES = 5
_GIST_WIDTH = 160


def near_duplicates(notebook: Notebook, new: Note) -> list[Candidate]:
    """For a new flow or lesson."""
    grounds = [name for path, symbols in new.grounds().items() for name in [path, *symbols]]
    query = "\n".join([*grounds, _all_said(new)])[: limits.QUERY_CHARACTERS]
    others = [hit.note for hit in search(notebook, query, _COMPARED, exact=True).hits]
    scored = {other.id: (_likeness(new, other), other) for other in others if other.type == new.type}
    ranked = sorted(scored.values(), key=lambda entry: (-entry[0], entry[1].id))
    found = [_candidate(other, other.title, other.gist) for likeness, other in ranked if likeness >= 1]
    if new.type == "lesson":
        found += _facets_saying(notebook, new)
    return found[:_MOST_CANDIDATES]


def clashing_facets(notebook: Notebook, note: Note, facets: list[Entry]) -> list[Candidate]:
    """The fresh facets that these would overwrite. Rewording a stale one is how it is mended."""
    details = {facet["symbol"]: facet["detail"] for facet in facets}
    return [
        _candidate(note, f"{note.title}: {claim.name}", claim.text)
        for claim in notebook.claims_of(note)
        if claim.kind == FACET and details.get(claim.name, claim.text) != claim.text and claim.state == FRESH
    ]


def take_same_way(paths: set[str], others: set[str]) -> bool:
    return min(len(paths), len(others)) >= 2 and len(paths & others) >= _SAME_FILES * len(paths | others)


def _likeness(new: Note, other: Note) -> float:
    """1 or more for a near-duplicate."""
    names = [(new.title, name) for name in [other.title, *other.aliases]]
    names += [(alias, other.title) for alias in new.aliases]
    by_name = max(_cosine(*pair) for pair in names) / _SAME_NAME
    if new.title.casefold().split() == other.title.casefold().split():
        by_name = 1 / _SAME_NAME  # also when the title is all stop words or signs
    enough = _SAME_TEXT_ON_SAME_GROUND if _on_same_ground(new, other) else _SAME_TEXT
    return max(by_name, _cosine(_all_said(new), _all_said(other)) / enough)


def _on_same_ground(new: Note, other: Note) -> bool:
    if new.type == "flow":
        return take_same_way(set(new.paths), set(other.paths))
    if new.is_absence and other.is_absence and set(new.scope["terms"]) & set(other.scope.get("terms", [])):
        return True
    return any(
        ours.path == theirs.path and any(same_symbol(a, b) for a in ours.symbols for b in theirs.symbols)
        for ours in new.statements()
        for theirs in other.statements()
    )


def _facets_saying(notebook: Notebook, lesson: Note) -> list[Candidate]:
    return [
        _candidate(note, f"{note.title}: {facet['symbol']}", facet["detail"])
        for path, symbols in lesson.grounds().items()
        for note in notebook.file_notes(path)
        for symbol in symbols
        for last_name in [dotted(symbol).rpartition(".")[2]]
        for facet in note.facets
        if last_name in facet["symbol"] and same_symbol(facet["symbol"], symbol)
        if _cosine(lesson.text, facet["detail"]) >= _SAME_TEXT
    ]


def _all_said(note: Note) -> str:
    roles = [step["role"] for step in note.steps]
    names = [note.title, *note.aliases, *note.incident_aliases]
    return "\n".join([*names, note.text, *roles, *note.scope.get("terms", [])])


def _cosine(one: str, other: str) -> float:
    ours, theirs = set(search_words(one)), set(search_words(other))
    return len(ours & theirs) / sqrt(len(ours) * len(theirs) or 1)


def _candidate(note: Note, title: str, text: str) -> Candidate:
    return {
        "id": note.id,
        "type": note.type,
        "title": title,
        "summary": clip(text.partition("\n")[0], _GIST_WIDTH),
    }
