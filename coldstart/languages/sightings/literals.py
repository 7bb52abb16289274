"""Hides comments and strings as ``engine.braces.scanner`` does, by the delimiters in a language's record.

Where delimiters are not enough, as for JavaScript's regular expressions, the record names the
extractor's own ``mask``. That is slower to load than a whole query, so it is not used for all.
"""

from __future__ import annotations

from coldstart.languages.engine.blanking import blank
from coldstart.languages.registry import is_notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.registry import Language

_MOST_NESTED = 20  # holes within holes; deeper ones are text
_CLOSERS = {"{": "}", "(": ")"}


def code_of(path: str, text: str, language: Language, spans: list[tuple[int, int]] | None = None) -> str:
    """The text with its offsets kept, comments as spaces and strings as quotes.

    If ``spans`` are given, which are in order and each start in code, all else may be blank or cut off.
    """
    if is_notebook(path):
        from coldstart.languages import jupyter

        return jupyter.visible(text, lambda cell: code_of("cell" + language.files[0], cell, language))
    if language.lexer:
        code: str = __import__("coldstart.languages." + language.lexer, fromlist=["*"]).visible(path, text)
        return code
    pieces, done = [], 0
    for start, end in spans or [(0, len(text))]:
        pieces += [blank(text[done:start], " "), *_Masker(text[start:end], language).read()]
        done = end
    return "".join(pieces)


class _Masker:
    def __init__(self, text: str, language: Language) -> None:
        self._pieces: list[str] = []
        self._text = text
        self._done = 0
        self._depth = 0
        self._language = language
        self._comments = {
            opener: closer for opener, _, closer in (comment.partition("…") for comment in language.comments)
        }
        self._openers = [*self._comments, *language.quotes]
        self._upcoming = [-1] * len(self._openers)  # where each is found next

    def read(self) -> list[str]:
        while self._openers and (found := self._next_opener())[0] < len(self._text):
            self._skip(*found)
        self._keep(len(self._text))
        return self._pieces

    def _next_opener(self) -> tuple[int, str]:
        upcoming, text, done = self._upcoming, self._text, self._done
        while (first := min(upcoming)) < done:
            index = upcoming.index(first)
            found = text.find(self._openers[index], done)
            upcoming[index] = found if found >= 0 else len(text)
        return first, self._openers[upcoming.index(first)]

    def _keep(self, end: int) -> None:
        self._pieces.append(self._text[self._done : end])
        self._done = end

    def _hide(self, end: int, fill: str) -> None:
        self._pieces.append(blank(self._text[self._done : end], fill))
        self._done = end

    def _find(self, mark: str, start: int, limit: int) -> int:
        found = self._text.find(mark, start, limit)
        return found if found >= 0 else limit

    def _skip(self, start: int, opener: str) -> None:
        text, inside = self._text, start + len(opener)
        self._keep(start)
        closer = self._comments.get(opener)
        if closer is not None:
            self._hide(min(len(text), self._find(closer or "\n", inside, len(text)) + len(closer)), " ")
            return
        hole = self._hole_opener(start, opener) if self._language.holes else ""
        end = self._string_end(inside, opener)
        while hole and (at := text.find(hole, inside, end)) >= 0:
            inside = self._read_hole(at, hole)
            if inside >= end:  # the hole held the quote that seemed to end the string
                end = self._string_end(inside, opener)
        self._hide(end + len(opener) if text.startswith(opener, end) else end, '"')

    def _string_end(self, position: int, quote: str) -> int:
        text = self._text
        has_lines = len(quote) > 1 or quote == "`"
        has_escapes = not has_lines or (quote != "`" and not self._language.raw_blocks)
        while True:
            end = self._find(quote, position, len(text))
            if not has_lines:
                end = self._find("\n", position, end)
            if end == len(text) or text[end - 1] != "\\" or not has_escapes:
                return end
            written = text[position:end]
            if (len(written) - len(written.rstrip("\\"))) % 2 == 0:
                return end
            position = end + 1

    def _hole_opener(self, start: int, quote: str) -> str:
        prefixes, _, opener = self._language.holes.rpartition('"')
        if self._depth >= _MOST_NESTED or (quote == "'" and not prefixes and self._language.family == "java"):
            return ""
        before = self._text[max(0, start - 3) : start].lower()
        if prefixes == "*":
            return opener if before[-1:].isalpha() else ""
        written = before[len(before.rstrip(prefixes + "r")) :]
        is_prefix = written.strip("r") and not before[: -len(written)][-1:].isalnum()
        return opener if is_prefix or not prefixes else ""

    def _read_hole(self, at: int, hole: str) -> int:
        """Returns where the string goes on."""
        text, after = self._text, at + len(hole)
        if text.startswith(hole, after) or (hole != "{" and text[at - 1] == "\\"):
            return after + (text[after : after + 1] == hole)
        bracket = text[after : after + 1] if hole == "$" else hole[-1]
        if bracket not in _CLOSERS:  # `$name`
            end = after
            while text[end : end + 1].isalnum() or text.startswith("_", end):
                end += 1
            self._hide(after, '"')
            self._keep(end)
            return end
        self._hide(after - (hole != "$"), '"')
        self._pieces.append("(")
        self._done += 1
        self._depth += 1
        self._read_up_to(bracket)
        self._depth -= 1
        return self._done

    def _read_up_to(self, bracket: str) -> None:
        """The code of a hole. Outside its own brackets, what follows a colon is Python's format."""
        text, closer, depth, position = self._text, _CLOSERS[bracket], 0, self._done
        has_format, inner = self._language.holes.endswith('"{'), 0
        while position < len(text):
            character = text[position]
            if character in "\"'" and inner >= 0:
                self._skip(position, character * 3 if text.startswith(character * 3, position) else character)
                position = self._done
                continue
            depth += (character == bracket) - (character == closer)
            if depth < 0:
                self._keep(position)
                self._pieces.append(")")
                self._done += 1
                return
            if has_format and inner >= 0:
                inner += (character in "([{") - (character in ")]}") - (character == ":" and not inner)
            position += 1
        self._keep(position)
