"""What one log adds to the catalog's look-up tables.

Every table maps names to numbers, and the catalog holds their sums over all logs. A log that changed
is therefore taken out by subtracting what it had added.

    logs          id -> 1 more than its fingerprint, which may be 0
    faults/<kind> "id: what is wrong" -> 1
    totals        "notes", "words" -> how many, in active notes
    paths         path -> active notes that rest on it
    on/<path>     id -> 1
    of/<path>     id -> 1, for the file's own note
    symbols       "name path", "digest path" -> statements on that symbol, by which one that moved is found
    via/<path>    id -> 1, for a note on symbols that use something in the file
    says/<path>   "type id place: word word " -> 1 for each statement with text, so one is picked unread
    in/<word>     id -> a posting
    about/<word>  path -> how many statements on it have the word, or belong to a note named by it
"""

from __future__ import annotations

from coldstart.system.memo import Memo
from coldstart.text.terms import STOP_WORDS, stem, tokens, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.notebook.store.log import Fault
    from coldstart.notebook.store.note import Note

    Tally = dict[str, int]

CHANNELS = ("names", "anchors", "text")
_COUNT_BITS = 4  # a posting is the note's length, then the word's count in each channel, capped
_MOST_COUNTED = (1 << _COUNT_BITS) - 1
STOP_STEMS = frozenset(word for word in STOP_WORDS if stem(word) == word) | {"do", "doe", "ther", "thes"}
_WORDS_OF_TOKEN: Memo[bytes, list[str]] = Memo(  # halves the time that folding a large notebook takes
    lambda token: [word for word in words(token.decode()) if word not in STOP_STEMS], 100_000
)


def search_words(text: str) -> list[str]:
    return [word for token in tokens(text) for word in _WORDS_OF_TOKEN[token]]


def channel_words(note: Note) -> tuple[list[str], list[str], list[str]]:
    """A note's words, by CHANNELS."""
    symbols = [symbol for entry in note.steps + note.anchors for symbol in entry.get("symbols", [])]
    symbols += [facet["symbol"] for facet in note.facets]
    details = [entry["detail"] for entry in note.facets + note.behaviors]
    roles = [entry["role"] for entry in note.steps + note.features]
    rivals = [rival["text"] for rivals in note.rivals.values() for rival in rivals]
    prose = [
        *rivals,
        note.summary,
        note.body,
        *details,
        *roles,
        *note.invariants,
        *note.scope.get("terms", []),
    ]
    return (
        _name_words(note),
        search_words("\n".join([*note.paths, *dict.fromkeys(symbols)])),
        search_words("\n".join(prose)),
    )


def unpack(posting: int) -> tuple[int, int, int, int]:
    """The note's length in words, and the word's count in each channel."""
    return (
        posting >> 3 * _COUNT_BITS,
        posting >> 2 * _COUNT_BITS & _MOST_COUNTED,
        posting >> _COUNT_BITS & _MOST_COUNTED,
        posting & _MOST_COUNTED,
    )


def of_log(note_id: str, mark: int, note: Note | None, faults: list[Fault]) -> dict[str, Tally]:
    tables = {"logs": {note_id: mark + 1}}
    for kind, text in faults:
        tables.setdefault("faults/" + kind, {})[f"{note_id}: {text}"] = 1
    if note is None or not note.is_active:
        return tables
    channels = channel_words(note)
    length = sum(map(len, channels))
    tables["totals"] = {"notes": 1, "words": length}
    tables["paths"] = dict.fromkeys(note.paths, 1)
    tables.update({"on/" + path: {note_id: 1} for path in note.paths})
    if note.own_anchor:
        tables["of/" + note.own_anchor["path"]] = {note_id: 1}
    for word, counts in _counts(channels, search_words(" ".join(note.declared))).items():
        tables["in/" + word] = {note_id: length << 3 * _COUNT_BITS | counts}
    names = set(channels[0])
    for place, statement in enumerate(note.statements()):
        bases = (note.stamp_of(statement) or {}).get("basis", {})
        for name in [*(s.rpartition(".")[2] for s in statement.symbols), *(b["own"] for b in bases.values())]:
            tables.setdefault("symbols", {})[f"{name} {statement.path}"] = 1
        tables.update({"via/" + path: {note_id: 1} for basis in bases.values() for path in basis["files"]})
        said = names.union(search_words(statement.text))
        if statement.text.strip():
            every = " ".join(sorted(said.union(search_words(" ".join(statement.symbols)))))
            tables.setdefault("says/" + statement.path, {})[f"{note.type} {note_id} {place:04}: {every} "] = 1
        for word in said:
            about = tables.setdefault("about/" + word, {})
            about[statement.path] = about.get(statement.path, 0) + 1
    return tables


def _name_words(note: Note) -> list[str]:
    # A file note without a title goes by its path, which is counted as an anchor.
    title = "" if note.title in note.paths else note.title
    return search_words("\n".join([title, *note.aliases, *note.incident_aliases]))


def _counts(channels: tuple[list[str], ...], declared: list[str]) -> Tally:
    counts: Tally = {}
    for number, channel in enumerate(reversed(channels)):
        shift = number * _COUNT_BITS
        for word in channel:
            so_far = counts.get(word, 0)
            if so_far >> shift < _MOST_COUNTED:
                counts[word] = so_far + (1 << shift)
    # A name that the file merely defines counts once, as text: the note need not say anything of it.
    return {**dict.fromkeys(declared, 1), **counts}
