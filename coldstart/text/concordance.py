"""Where a text stands in a file. A long file that is asked about many texts is read once, and not once for each."""

from __future__ import annotations

from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_LONG = 20_000  # characters
_WORTH_A_TABLE = 200  # searches, which cost about as much as making it
_MOST_KEPT = 64  # files


class _Concordance:
    def __init__(self, content: str) -> None:
        self.content = content
        self.searches = 0
        self._words: dict[str, list[tuple[int, int, int]]] = {}

    def places(self, text: str) -> list[tuple[int, int, int]] | None:
        """By the rarest word on the text's first line. None if there is none."""
        import re

        words = re.compile(r"\w+", re.ASCII).finditer
        if not self._words:
            start = 0
            for number, line in enumerate(self.content.split("\n"), 1):
                for word in words(line):
                    self._words.setdefault(word[0], []).append((start + word.start(), number, word.start()))
                start += len(line) + 1
        own = [(self._words.get(word[0], []), word.start()) for word in words(text.partition("\n")[0])]
        if not own:
            return None
        found, shift = min(own, key=lambda it: len(it[0]))
        return [
            (at - shift, number, column - shift)
            for at, number, column in found
            if column >= shift and self.content.startswith(text, at - shift)
        ]


_CONCORDANCES = Memo(_Concordance, _MOST_KEPT)


def places(content: str, text: str) -> Iterator[tuple[int, int, int]]:
    """(offset, line, column), in order. Those inside a longer word may be among them, or not."""
    if len(content) > _LONG:
        known = _CONCORDANCES[content]
        known.searches += 1
        if known.searches > _WORTH_A_TABLE and (found := known.places(text)) is not None:
            yield from found
            return
    number, line_start, counted = 1, 0, 0
    at = content.find(text)
    while at >= 0:
        line_start = content.rfind("\n", counted, at) + 1 or line_start
        number, counted = number + content.count("\n", counted, at), at
        yield at, number, at - line_start
        at = content.find(text, at + 1)


def forget() -> None:
    """At the start of a query, so that a long-lived process keeps no old texts."""
    _CONCORDANCES.clear()
