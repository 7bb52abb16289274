"""Which notes are worth showing with a prompt that did not ask for any.

Search always has a best hit. Here each hit must earn its place by evidence that chance does not give:
rare words, all the words of one of its names, a symbol or a file that the prompt spells out.
"""

from __future__ import annotations

from coldstart.notebook.read.search import Hit, Results, rarity, search
from coldstart.notebook.store.tallies import search_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.read.notebook import Notebook
    from coldstart.notebook.store.note import Note

# Evidence is counted in words that only one note has. Prose counts least: it holds words in passing, where
# names are chosen to be found by. Tuned on the vite set of tests/bench/recall.py.
_CHANNEL_WEIGHTS = {"names": 1.4, "anchors": 1.1, "text": 0.7}
_EVERYDAY_WEIGHT = 0.3  # for a word that any request may have, however rare it is in the notebook
# Japanese is matched by pairs of characters. Hiragana is mostly grammar, and one katakana word has many pairs.
_HIRAGANA_WEIGHT, _KATAKANA_WEIGHT = 0.05, 0.35
_WHOLE_NAME_BONUS = 0.8
_SPELLED_OUT_BONUS = 3.0  # enough by itself
_NEEDED = 1.75
_USUAL_WORDS, _NEEDED_PER_EXTRA_WORD = 12, 0.03  # a long prompt meets every note somewhere
_SHARE_OF_BEST = 0.8  # for a second and third note
_CANDIDATES = 12
_IMAGINED_NOTES = 20  # added to the real ones, since in a tiny notebook rarity says nothing
_SHORTEST_SPELLED = 5

_EVERYDAY = (
    "add again already always another app back bad better break bug call change check code command commit "
    "config correct create current default delete doc done empty end error every example explain fail feature "
    "file find first fix folder function get give go good help issue just keep last let like line list look make "
    "many mean message method more move much name need never new next now off ok old one only open option other "
    "out output over please print problem project put read remove rename request return right run same say see set "
    "show something start still stop support sure take tell test thank thing think three time try turn two type "
    "up update use user value variable version want way without work write wrong yes don doesn isn aren didn "
    "t s ll re ve m d"
)


def relevant_notes(notebook: Notebook, prompt: str) -> list[Note]:
    """Best first."""
    results = search(notebook, prompt, _CANDIDATES, exact=True)
    if not results.hits:
        return []
    weights, spelled = _weights(results), _spelled_out(prompt)
    needed = _NEEDED + _NEEDED_PER_EXTRA_WORD * max(len(results.words) - _USUAL_WORDS, 0)
    scored = [
        (_evidence(notebook, hit, weights, spelled), hit.note) for hit in results.hits if not hit.inactive
    ]
    scored.sort(key=lambda pair: -pair[0])
    return [note for score, note in scored if score >= max(needed, _SHARE_OF_BEST * scored[0][0])]


def _weights(results: Results) -> dict[str, float]:
    """For each word of the prompt, from 0 to 1."""
    everyday = set(search_words(_EVERYDAY))
    notes = results.notes + _IMAGINED_NOTES
    weights = {}
    for word, count in results.frequency.items():
        worth = _EVERYDAY_WEIGHT if word in everyday else _worth_by_script(word)
        weights[word] = worth * rarity(max(count, 1), notes) / rarity(1, notes)
    return weights


def _worth_by_script(word: str) -> float:
    if any("\u3040" <= char <= "\u309f" for char in word):
        return _HIRAGANA_WEIGHT
    return _KATAKANA_WEIGHT if "\u30a0" <= word[0] <= "\u30ff" else 1


def _evidence(notebook: Notebook, hit: Hit, weights: dict[str, float], spelled: set[str]) -> float:
    strongest: dict[str, float] = {}
    for channel, words in hit.matched.items():
        for word in words:
            strongest[word] = max(strongest.get(word, 0), _CHANNEL_WEIGHTS[channel] * weights[word])
    score = sum(strongest.values())
    if _is_named_whole(hit.note, weights):
        score += _WHOLE_NAME_BONUS
    if spelled & _addresses(notebook, hit.note):
        score += _SPELLED_OUT_BONUS
    return score


def _is_named_whole(note: Note, weights: dict[str, float]) -> bool:
    for name in (note.title, *note.aliases, *note.incident_aliases):
        words = search_words(name)
        if (
            words
            and all(word in weights for word in words)
            and max(map(weights.__getitem__, words)) > _EVERYDAY_WEIGHT
        ):
            return True
    return False


def _spelled_out(prompt: str) -> set[str]:
    """The prompt's pieces that can only be code: paths, and compound or dotted names."""
    pieces = "".join(
        char if char.isascii() and (char.isalnum() or char in "_./-") else " " for char in prompt
    )
    found = set()
    for piece in pieces.split():
        piece = piece.removeprefix("./").strip(".-")
        compound = any(char in piece for char in "_./") or not (piece[1:].islower() or piece.isupper())
        if compound and len(piece) >= _SHORTEST_SPELLED:
            found.add(piece)
    return found


def _addresses(notebook: Notebook, note: Note) -> set[str]:
    """Every way to spell the note's files and symbols: each with and without what encloses it."""
    found: set[str] = set()
    for statement in note.statements():
        for name, separator in [
            (notebook.current_path(statement.path), "/"),
            *((s, ".") for s in statement.symbols),
        ]:
            pieces = name.split(separator)
            found.update(separator.join(pieces[at:]) for at in range(len(pieces)))
    return found
