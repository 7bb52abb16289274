"""Words as search sees them: identifiers split into parts, folded and stemmed.

Case, width, normal form and the style of an identifier make no difference: ``spatial-view``,
``spatial_view`` and ``SpatialView`` have the same parts. Scripts written without spaces have one
part per character, so pairs of neighbouring parts serve both them and compound identifiers.
"""

from __future__ import annotations

from coldstart.system.memo import Memo

STOP_WORDS = frozenset(
    "a about after all also an and any are as at be been before being but by can could did do does doing "  # noqa: SIM905
    "for from had has have how i if in into is it its me my no not of on or our should so some such than "
    "that the their them then there these they this those to us was we were what when where which while "
    "who why will with would you your".split()
)

# Bytes above ASCII stay, and are sorted out in `parts`.
_WORD_BYTES = bytes(
    code if code > 127 or chr(code).isalnum() or chr(code) in "_-" else 32 for code in range(256)
)

# Tried in order; the first that leaves a stem of the given length wins.
SUFFIXES = (
    ("izations", "", 4), ("ization", "", 4), ("isation", "", 4), ("ification", "if", 3), ("ability", "", 4),
    ("ations", "", 4), ("ation", "", 4), ("ators", "", 4), ("ator", "", 4), ("ating", "", 4), ("ated", "", 4),
    ("ates", "", 4), ("ate", "", 4), ("izing", "", 4), ("izers", "", 4), ("izer", "", 4), ("ized", "", 4),
    ("izes", "", 4), ("ize", "", 4), ("ments", "", 5), ("ment", "", 5), ("tions", "t", 4), ("tion", "t", 4),
    ("ssion", "ss", 4), ("ings", "", 3), ("ing", "", 3), ("iers", "", 3), ("ier", "", 3), ("ies", "", 3),
    ("ied", "", 3), ("ers", "", 4), ("er", "", 4), ("ally", "al", 3), ("ed", "", 3), ("es", "", 3),
    ("ss", "ss", 1), ("us", "us", 1), ("is", "is", 3), ("s", "", 2), ("e", "", 3), ("y", "", 3),
)  # fmt: skip
_SUFFIXES_BY_LETTER = {last: [rule for rule in SUFFIXES if rule[0][-1] == last] for last in "sngdetry"}


def normalise(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFKC", text)


def fold(text: str) -> str:
    """The form in which texts are compared."""
    return normalise(text).casefold()


def squash(text: str) -> str:
    """Folded, and without the separators that identifier styles differ by."""
    return (text.lower() if text.isascii() else fold(text)).replace("_", "").replace("-", "")


def tokens(text: str) -> list[bytes]:
    """The runs of word characters in a text, as UTF-8, at the speed of C."""
    return normalise(text).encode(errors="replace").translate(_WORD_BYTES).split()


def is_unspaced(char: str) -> bool:
    """Whether the character is of a script that puts no spaces between words."""
    return (
        "\u0e00" <= char <= "\u0eff"  # Thai and Lao
        or "\u3005" <= char <= "\u30ff"  # kana
        or "\u3400" <= char <= "\u9fff"  # Han
        or "\uac00" <= char <= "\ud7af"  # Hangul, whose particles are joined to the word
        or "\U00020000" <= char <= "\U000323af"
    )


def parts(token: str) -> list[str]:
    """The folded parts of one token: ``parseHTTPHeaders_v2`` has parse, http, headers and v2.

    A name has the same parts wherever it stands in a token, so its postings miss no file.
    """
    if token.isascii() and (token.islower() or token.isupper()):
        return token.lower().replace("-", " ").replace("_", " ").split()
    spaced = token.translate(_SPACING)
    pieces = spaced.casefold().split()
    if (1 not in map(len, pieces) and "  " not in spaced) or spaced == spaced.lower():
        return pieces
    # Some lone capitals may be an acronym.
    found: list[str] = []
    for word in spaced.split("  "):
        in_acronym = False
        for piece in [word.replace(" ", "")] if word.isupper() else word.split():
            capital = piece.isupper()
            if in_acronym and (capital or piece[1:] == "s"):
                found[-1] += piece.casefold()
            else:
                found.append(piece.casefold())
            in_acronym = capital and piece.isalpha()
    return found


def _spaced(code: int) -> str:
    """For ``str.translate``: one space before a capital, two where a word ends for certain."""
    char = chr(code)
    if is_unspaced(char) and char.isalnum():
        return f"  {char}  "
    if char.isalnum() or is_mark(char):
        return " " + char if char.isupper() else char
    return "  "


_SPACING = Memo(_spaced)


def is_mark(char: str) -> bool:
    """Whether it is an accent or a vowel sign: no letter, but part of a word."""
    if char.isascii():
        return False
    from unicodedata import category

    return category(char)[0] == "M"


def stem(word: str) -> str:
    """A folded word without its English ending: ``caches``, ``cached`` and ``caching`` agree."""
    for suffix, replacement, shortest in _SUFFIXES_BY_LETTER.get(word[-1:], ()):
        if word.endswith(suffix) and len(word) - len(suffix) >= shortest:
            base = word[: -len(suffix)] + replacement
            if suffix in ("ing", "ings", "ed", "er", "ers"):
                if not set(base) & set("aeiouy"):
                    continue  # string
                if len(base) > 3 and base[-1] == base[-2] and base[-1] not in "lsfz":
                    return base[:-1]  # mapping
            return base
    return word


def words(text: str) -> list[str]:
    """The search words of a short text, in order: stemmed parts, and pairs of unspaced characters."""
    found = []
    for token in tokens(text):
        pieces = parts(token.decode())
        unspaced = [is_unspaced(piece[0]) for piece in pieces] + [False]
        for at, piece in enumerate(pieces):
            if not unspaced[at]:
                found.append(stem(piece))
            elif unspaced[at + 1]:
                found.append(piece + pieces[at + 1])
            elif not (at and unspaced[at - 1]):
                found.append(piece)
    return found
