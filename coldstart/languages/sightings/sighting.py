"""One whole-word occurrence of a name, with what the code around it says."""

from __future__ import annotations

from coldstart.text.concordance import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Import, Symbol

# Its forms. KEY is that of a literal or a named argument, and a LABEL follows `case`.
# COMPARED is a member by which TypeScript may be telling the types of a union apart.
TEXT, DEFINED, IMPORTED, LOCAL = "text", "defined", "imported", "local"
NAMED, KEY, LABEL, COMPARED = "named", "key", "label", "compared"

WORD = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
SIGILS = "@#$"
_WORD = frozenset(WORD)


class Sighting:
    __slots__ = (
        "start",
        "end",
        "line",
        "column",
        "form",
        "ref",
        "sets",
        "is_called",
        "is_written",
        "leads_to",
        "precedes_name",
        "only_overrides",
        "symbol",
        "entry",
    )

    def __init__(self, start: int, end: int, line: int, column: int) -> None:
        self.start = start
        self.end = end
        self.line = line
        self.column = column
        self.form = TEXT
        self.ref = ""  # ends in the name. That of a KEY or LABEL starts with its literal's or its subject's.
        self.sets = ""  # the ref of a member that it sets besides, as `{ size }` does
        self.only_overrides = False  # that member, by a definition in a subclass
        self.precedes_name = False  # as the type of a declaration does
        self.is_called = False
        self.is_written = False
        self.leads_to = ""  # the member that is taken from it
        self.symbol: Symbol | None = None  # what it defines
        self.entry: Import | None = None  # the import that it is part of


def find(text: str, name: str) -> list[Sighting]:
    """Whole words as ``git grep -w`` has them, each as TEXT."""
    found = []
    for start, line, column in places(text, name) if name else ():
        end = start + len(name)
        is_tail = name[0] in _WORD and text[start - 1 : start] in _WORD
        if not is_tail and not (name[-1] in _WORD and text[end : end + 1] in _WORD):
            found.append(Sighting(start, end, line, column))
    return found
