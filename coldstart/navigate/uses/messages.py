"""The lines that write a message which no line has as it was seen: it was filled in, or wrapped in another."""

from __future__ import annotations

import re
from collections import Counter

from coldstart.navigate.graph.holders import lines_holding, offsets_of
from coldstart.text.terms import STOP_WORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.navigate.graph.relations import Relations, Site

_WORD = re.compile(r"\w+")
_STRING = re.compile(r""""((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|`([^`]*)`""")
_UNQUOTED = re.compile(r"^\s*[\w.-]+\s*[:=]\s*(.+)|>([^<>]+)<")  # a translation, or the text of an element
_HOLE = re.compile(
    r"[$#%]?\{+[^{}]*\}+|%(?:\(\w+\)|\d+\$)?[-+#.\d]*l*[A-Za-z@]|\$\w+|\\\(.*?\)|\\.|(?<!\w):\w+"
)
_MOST_WORDS, _LONGEST_LINE = 40, 1000
_LEAST_WORDS, _MOST_FAINT = 2, 5  # two words in a row are chance if more lines than this have them


def formats_of(relations: Relations, message: str, admits: Callable[[str], bool] | None) -> list[Site]:
    """Those with a string whose fixed parts are all in the message, in order. The fullest come first."""
    words = [*_WORD.finditer(message)][:_MOST_WORDS]
    pairs = {
        message[first.start() : second.end()]
        for first, second in zip(words, words[1:])
        if not STOP_WORDS.issuperset([first[0].lower(), second[0].lower()])
    }
    holders = [lines_holding(relations, pair, admits) for pair in pairs]
    sites = {(path, number) for found in holders for path in found for number in found[path]}
    covered = {site: _covered(relations.line(*site)[:_LONGEST_LINE], message) for site in sites}
    counts = Counter(covered.values())
    # What a test expects must not hide the line that it is about.
    rivals = {own for site, own in covered.items() if not relations.is_test(site[0])}
    telling = {own for own in counts if len(own) >= _LEAST_WORDS + (counts[own] > _MOST_FAINT)}
    found = [site for site, own in covered.items() if own in telling and not any(map(own.__lt__, rivals))]
    return sorted(found, key=lambda site: (relations.is_test(site[0]), -len(covered[site]), site))


def _covered(line: str, message: str) -> frozenset[int]:
    """Where the words start, in the message, that the line's strings account for."""
    texts = [it[it.lastindex or 0] for pattern in (_STRING, _UNQUOTED) for it in pattern.finditer(line)]
    return frozenset(start for text in texts for start in _fit(text, message))


def _fit(text: str, message: str) -> list[int]:
    starts: list[int] = []
    done = 0
    for piece in _HOLE.split(text):
        words = [*_WORD.finditer(piece)]
        if words:
            fixed = piece[words[0].start() : words[-1].end()]
            at = next((at for at in offsets_of(message, fixed) if at >= done), None)
            if at is None:
                return []
            starts += [at + word.start() - words[0].start() for word in words]
            done = at + len(fixed)
    return starts
