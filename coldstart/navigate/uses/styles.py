"""A name as other languages write it: a schema's ``retry_count`` is ``RetryCount`` in Go."""

from __future__ import annotations

from coldstart.languages.registry import family_of, language_of
from coldstart.navigate.graph.holders import numbers_of, offsets_of
from coldstart.text.terms import parts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.navigate.graph.relations import Relations, Site

_SHORTEST = 7  # letters; shorter names are alike by chance
_MOST_FILES = 300  # a name in more is a common one, which says nothing of this thing


def other_styles(
    relations: Relations, name: str, homes: list[str], admits: Callable[[str], bool] | None = None
) -> dict[str, list[Site]]:
    """Spelling -> its lines that lack the name itself.

    In the language of its ``homes``, which define it, another style is another thing: a variable of that type, say.
    """
    bare = name.lstrip("-")
    pieces = parts(bare) if bare.isascii() and bare.replace("-", "_").isidentifier() else []
    found = _spelled(relations, name, pieces, homes, admits)
    if name.isupper() and not homes:  # a library may put the program's name before each of its variables
        found |= _spelled(relations, name, pieces[1:], homes, admits)
    return found


def _spelled(
    relations: Relations, name: str, pieces: list[str], homes: list[str], admits: Callable[[str], bool] | None
) -> dict[str, list[Site]]:
    if len(pieces) < 2 or sum(map(len, pieces)) < _SHORTEST:
        return {}
    own = {family_of(language_of(path)) for path in homes}
    paths = [
        path
        for path in relations.mentioning("_".join(pieces))
        if (len(own) != 1 or family_of(language_of(path)) not in own) and (not admits or admits(path))
    ]
    found: dict[str, list[Site]] = {}
    for path in paths if len(paths) <= _MOST_FILES else ():
        text = relations.texts[path]
        lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
        forms = (mark.join(pieces) for mark in ("", "_", "-"))
        spellings = {text[at : at + len(form)] for form in forms for at in offsets_of(lower, form)} - {name}
        listed = set(numbers_of(text, name)) if spellings else set()
        for spelling in sorted(spellings):
            for number in numbers_of(text, spelling):
                if number not in listed:
                    found.setdefault(spelling, []).append((path, number))
    return found
