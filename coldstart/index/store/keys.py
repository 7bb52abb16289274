"""The keys of a segment, and how a word is turned into them. The layout is in ``snapshot``."""

from __future__ import annotations

from coldstart.system.memo import Memo
from coldstart.text.terms import fold, is_unspaced, parts, squash, stem

# Text segments.
ROW, WORD, COMPOUND, DEFINITION, FILED, FILE_NAME = "#", "w", "c", "d", "f", "n"
NAMED = "N"  # before a WORD or COMPOUND key: the same word in a path or a symbol's name
OUTLINE, BODY, LOCALS = "o", "b", "l"
# Link segments, which have ROW too.
TARGETS, CALLS = "", "c"
ASKED, IMPORTERS, CALLERS, OVERLOADS, POSSIBLE, SUBTYPES = "a", "i", "k", "o", "p", "s"
# Keys whose postings are `id << WEIGHT_BITS | weight`. The others hold lists that start with the id.
PACKED = (WORD, COMPOUND, DEFINITION, FILED, FILE_NAME, NAMED, ASKED)
WEIGHT_BITS = 4
WEIGHT_MASK = 15

# The weight of a WORD or COMPOUND is the place of its count in this list, rounded down.
COUNTS = (0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 36, 56, 90, 150, 300, 700)
# The weight under NAMED: two flags, and in the low bits 1, 2 or 3 for one, a few or many symbols.
IN_FILE_NAME, IN_FOLDER, SYMBOLS_MASK = 8, 4, 3

# Longer tokens are Base64, hashes and ids, not names. The scan still finds them.
_LONGEST_TOKEN, _LONGEST_NUMBER = 120, 8
_LONGEST_FRAGMENT = 3
_HEX = "0123456789abcdefABCDEFx-"
_MOST_REMEMBERED = 100_000
_MOST_PARTS = 16


def row_key(file: int, part: str = "") -> str:
    return f"{ROW}{file:07d}{part}"


def file_of_row(key: str) -> int:
    return int(key[1:8])


def word_key(part: str) -> str:
    return WORD + stem(part)


def compound_key(pieces: list[str]) -> str:
    """Without separators or plural, so that ``spatialview`` and ``SpatialViews`` meet."""
    return (COMPOUND + "".join(pieces)).rstrip("s")


def definition_key(name: str) -> str:
    return DEFINITION + squash(name.rpartition(".")[2])


def name_key(base_name: str) -> str:
    return FILE_NAME + fold(base_name)


def is_indexed_word(part: str) -> bool:
    """Single letters and most numbers would be in nearly every file, or in just one."""
    if part.isdigit():
        return 3 <= len(part) <= 6
    return len(part) > 1 or is_unspaced(part)


def _key_or_none(part: str) -> str:
    return word_key(part) if is_indexed_word(part) else ""


# A few thousand parts make up nearly every name.
_word_key_of = Memo(_key_or_none, _MOST_REMEMBERED).__getitem__


def may_be_data(word: str) -> bool:
    """Whether a hash or other encoded data, which has no postings, may hold it by chance."""
    return word.isascii() and (len(word) <= _LONGEST_FRAGMENT or word[1:].isdigit() or not word.strip(_HEX))


def certain_keys(word: str) -> list[str]:
    """Keys that every file has in which this run of word characters stands whole. There may be none."""
    count, found = len(parts(word)), token_keys(word)
    pairs = [key for key in found if key.startswith(COMPOUND)][: count - 1]
    return pairs or found


def token_keys(token: str) -> list[str]:
    """Each part, each pair of neighbouring parts, and the whole."""
    if len(token) > _LONGEST_NUMBER:
        if not token.strip(_HEX):
            return []
        if len(token) > _LONGEST_TOKEN and token.isascii():
            return [key for run in token.split("-") if run != token for key in token_keys(run)]
    pieces = parts(token)
    count = len(pieces)
    found = [*filter(None, map(_word_key_of, pieces))]
    if count > 1 and (count <= _MOST_PARTS or "-" in token or not token.isascii()):
        first = pieces[0]
        for second in pieces[1:]:  # a comprehension costs more for so few
            found.append(f"{COMPOUND}{first}{second}".rstrip("s"))
            first = second
        if 2 < count <= _MOST_PARTS:
            found.append(compound_key(pieces))
    return found
