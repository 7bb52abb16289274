"""Names in the repository that are a slip of the fingers from a term that is not."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.index.store.snapshot import TEXT
from coldstart.navigate.find.reading.terms import Term
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import parts, squash, stem, tokens

_MOST_SPELLINGS = 3
_SHORTEST = 4  # anything is near a shorter word
_LONG = 9  # a word of this length may have two slips
_KEPT_SHARE = 0.5  # of a compound's start that must be right: all the compounds are too many to try


def near_spellings(relations: Relations, term: Term) -> list[str]:
    word, snapshot = term.joined, relations.snapshot
    if len(word) < _SHORTEST:
        return []
    most = 1 + (len(word) >= _LONG)
    prefixes = [
        keys.DEFINITION + word[0],
        keys.WORD + word[0],
        keys.COMPOUND + word[: int(len(word) * _KEPT_SHARE)],
    ]
    tried = {
        key
        for prefix in prefixes
        for segment in snapshot.segments[TEXT]
        for key in segment.table.keys(prefix)
    }
    tried.update(_with_one_part_mended(relations, term))
    forms = {keys.DEFINITION: word, keys.WORD: stem(word), keys.COMPOUND: word.rstrip("s")}
    near = [
        (slips, not key.startswith(keys.DEFINITION), key)
        for key in tried
        if abs(len(key) - 1 - len(forms[key[0]])) <= most
        for slips in [_slips(key[1:], forms[key[0]], most)]
        if slips <= most
    ]
    spellings: dict[str, str] = {}
    for *_, key in sorted(near):
        spelling = _as_written(relations, key) if len(spellings) < _MOST_SPELLINGS else ""
        if spelling:
            spellings.setdefault(stem(squash(spelling)), spelling)
    return list(spellings.values())


def _with_one_part_mended(relations: Relations, term: Term) -> list[str]:
    """The keys of the compound with each of its unknown words replaced by a near one."""
    found = []
    for at, piece in enumerate(term.pieces if len(term.pieces) > 1 else ()):
        if not relations.snapshot.postings(keys.word_key(piece)):
            for mended in near_spellings(relations, Term(piece)):
                found.append(keys.compound_key([*term.pieces[:at], squash(mended), *term.pieces[at + 1 :]]))
    return found


def _slips(one: str, other: str, most: int) -> int:
    """Letters added, dropped, changed or swapped; anything over ``most`` is ``most + 1``."""
    same = 0
    while same < len(one) and same < len(other) and one[same] == other[same]:
        same += 1
    one, other = one[same:], other[same:]
    if not one or not other or not most:
        return min(max(len(one), len(other)), most + 1)
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return 1 + min((_slips(a, b, most - 1) for a, b in rests if abs(len(a) - len(b)) < most), default=most)


def _as_written(relations: Relations, key: str) -> str:
    """A key is squashed or stemmed, so find it in some file. "" if no current file has it."""
    path = min((relations.paths[file] for file in relations.snapshot.files_under(key)), default="")
    if not path:
        return ""
    if key.startswith(keys.DEFINITION):
        names = [symbol.short_name for symbol in relations.symbols(path)]
        return next((name for name in names if keys.definition_key(name) == key), "")
    lines = (line for line in relations.source(path) if key[1:] in squash(line))
    for token in (token.decode() for line in lines for token in tokens(line)):
        if key in keys.token_keys(token):
            is_word = key.startswith(keys.WORD)
            return next(piece for piece in parts(token) if keys.word_key(piece) == key) if is_word else token
    return ""
