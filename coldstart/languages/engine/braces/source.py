"""Masked code with its lines and brackets worked out: where things start and end."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right

from coldstart.languages.engine.braces.brackets import pair, positions, running_lengths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Real code has `find` pass over it a few times. Statements that never end would make that quadratic,
# so after this many passes, with each bracket counted as a stretch of text, searches are cut short.
SEARCH_PASSES, BRACKET_COST, SHORT_SEARCH = 20, 20, 100

_LETTER = re.compile(r"\w")
_SPACE = re.compile(r"\s*")
_ITEM_MARK = re.compile(r"[-=]>|<[<=]|<(?<=[\w:]<)|[(\[{>,]")


class Source:
    """``text`` as written, ``code`` as masked, and ``closers``: each opening bracket's partner.

    Every opening bracket has an entry in ``closers``. Where the code lacks the partner, the entry is
    the last character that indentation puts inside the bracket. ``spread`` is the operator that makes
    a call's number of arguments unknown.
    """

    def __init__(self, text: str, code: str, spread: str = "") -> None:
        self.text = text
        self.code = code
        self._ascii = code.encode("ascii", "replace")
        self.line_starts = running_lengths(self._ascii, 0)
        self.expressions: dict[int, tuple[list[tuple[str, int]], int]] = {}  # what `conditionals` has read
        self._block_edges: list[int] = []
        self._block_owners = [-1]
        self._allowance = SEARCH_PASSES * len(code) + 100_000
        brackets = pair(code, self._ascii, spread)
        self.is_balanced = brackets is not None
        if brackets is None:
            from coldstart.languages.engine.braces.recovery import pair_by_indentation

            brackets = pair_by_indentation(code)
        self.brackets = brackets
        self.closers = dict(zip(brackets.partners, brackets.closers))

    def positions(self, characters: bytes) -> list[int]:
        """Every offset in the code of one of these characters."""
        return positions(self._ascii, characters)

    def line(self, position: int) -> int:
        return bisect_right(self.line_starts, position)

    def skip_space(self, position: int) -> int:
        """The first offset from here on that holds code, or the length of the text."""
        if self.code[position : position + 1].strip():
            return position
        match = _SPACE.match(self.code, position)
        return match.end() if match else position

    def trim(self, end: int) -> int:
        """The end of the last code before this offset."""
        code = self.code
        if code[end - 1 : end].strip():
            return end
        if end > 1 and code[end - 2 : end - 1].strip():
            return end - 1
        while end > 0:
            start = max(0, end - 64)
            kept = len(code[start:end].rstrip())
            if kept:
                return start + kept
            end = start
        return 0

    def after(self, opener: int) -> int:
        """The offset that follows the partner of this bracket."""
        return self.closers[opener] + 1

    def inside(self, opener: int) -> str:
        return self.code[opener + 1 : self.closers[opener]]

    def opener(self, closer: int) -> int:
        """The partner of a closing bracket, or -1."""
        closers = self.brackets.closers
        index = bisect_right(closers, closer) - 1
        return self.brackets.partners[index] if index >= 0 and closers[index] == closer else -1

    def string(self, start: int, end: int) -> str:
        """What the masked literal in this range says, without its quotes."""
        return self.text[start:end].strip("\"'`")

    def count(self, opener: int) -> int:
        """How many arguments stand in these parentheses."""
        return self.brackets.counts[bisect_left(self.brackets.openers, opener)]

    def block(self, position: int) -> int:
        """The ``{`` of the innermost block around this offset, or -1."""
        if not self._block_edges:
            self._map_blocks()
        return self._block_owners[bisect_left(self._block_edges, position)]

    def block_end(self, position: int) -> int:
        """Where a local that is declared here goes out of scope."""
        return self.closers.get(self.block(position), len(self.code))

    def find(self, stops: re.Pattern[str], start: int, end: int) -> int:
        """The first match of ``stops`` outside brackets, or ``end``. Make the pattern with ``stop_at``.

        It also stops at the bracket that closes around ``start``. This finds the body of a declaration,
        with ``stop_at("[{;=]")``, or the end of a statement, with ``stop_at(";")`` or a newline that
        nothing continues.
        """
        code, closers = self.code, self.closers
        if self._allowance < 0:
            end = min(end, start + SHORT_SEARCH)
        while match := stops.search(code, start, end):
            found = match.start()
            self._allowance -= found - start + BRACKET_COST
            if match.lastgroup != "skip":
                return found
            start = closers[found] + 1
        self._allowance -= max(0, end - start)
        return end

    @property
    def is_overworked(self) -> bool:
        """Whether a loop around ``find`` should give up, to keep the work linear."""
        return self._allowance < 0

    def excerpt(self, start: int, end: int) -> str:
        """A slice to be parsed, or "" once slices within slices have made the work more than linear."""
        self._allowance -= end - start
        return self.code[start:end] if self._allowance >= 0 or end - start < SHORT_SEARCH else ""

    def items(self, opener: int) -> list[tuple[int, int]]:
        """The ranges between the commas of a bracket, trimmed. Commas in ``<...>`` do not count."""
        return self.split(opener + 1, self.closers[opener])

    def split(self, start: int, end: int) -> list[tuple[int, int]]:
        """The same for any range, such as a list of base types."""
        if end - start < SHORT_SEARCH and self.code.find(",", start, end) < 0:
            first = self.skip_space(start)
            return [(first, self.trim(end))] if first < end else []
        cuts, position, angles = [start - 1], start, 0
        while match := _ITEM_MARK.search(self.code, position, end):
            mark, position = match[0], match.end()
            if mark == "," and not angles:
                cuts.append(match.start())
            elif mark in "([{":
                position = self.after(match.start())
            elif mark in ("<", ">"):
                angles = angles + 1 if mark == "<" else max(0, angles - 1)
        starts = [self.skip_space(cut + 1) for cut in cuts]
        return [(first, self.trim(last)) for first, last in zip(starts, [*cuts[1:], end]) if first < last]

    def _map_blocks(self) -> None:
        edges, owners = self._block_edges, self._block_owners
        closers, beyond = self.closers, len(self.code) + 1
        outer: list[tuple[int, int]] = []
        block, end = -1, beyond
        for opener in [*self.brackets.braces(), beyond]:
            while end < opener:
                edges.append(end)
                block, end = outer.pop()
                owners.append(block)
            outer.append((block, end))
            block, end = opener, closers.get(opener, beyond)
            edges.append(opener)
            owners.append(opener)


def stop_at(pattern: str) -> re.Pattern[str]:
    """A pattern for ``Source.find``. It is fastest when each choice starts with a plain character."""
    return re.compile(pattern + r"|\)|\]|\}|[(\[{](?P<skip>)")


SEMICOLON, BLOCK_OR_SEMICOLON = stop_at(";"), stop_at(r"\{|;")
SEMICOLON_OR_COMMA, SEMICOLON_OR_NEWLINE = stop_at(";|,"), stop_at(r";|\n")


def match_end(pattern: re.Pattern[str], code: str, position: int) -> int:
    """Where the pattern's match at this offset ends; the offset itself when there is none."""
    match = pattern.match(code, position)
    return match.end() if match else position


def find_in_order(code: str, words: Iterable[str], start: int, end: int) -> list[int]:
    """Where each word stands by itself in this range, after the one before it."""
    places = []
    for word in words:
        found = code.find(word, start, end)
        while found >= 0 and _LETTER.search(
            code[found - 1 : found] + code[found + len(word) : found + len(word) + 1]
        ):
            found = code.find(word, found + 1, end)
        start = max(start, found)
        places.append(start)
    return places


def letter(extra: str = "") -> str:
    """A class for the characters of names: like ``\\w``, but several times faster to match."""
    others = (chr(point) for point in range(33, 127) if not chr(point).isalnum())
    return rf"[^\x00- {re.escape(''.join(other for other in others if other not in extra + '_'))}]"


def any_of(words: Iterable[str]) -> str:
    """A pattern for these exact texts, longest first."""
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


def backwards(words: str) -> str:
    """A group that matches any of these words, parted by spaces, in reversed text."""
    return rf"(?:{any_of(words[::-1].split())})\b"
