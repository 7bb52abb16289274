"""Blank out Ruby's comments and literals, so that the patterns that follow see only code.

The result has the length and the line breaks of the source. Every literal, however it was written,
becomes ``"   "``; the code of an interpolation stays, in its braces.
"""

from __future__ import annotations

import re
from bisect import bisect_left

MAX_NESTING = 20  # of interpolations; deeper ones are text, which keeps the recursion bounded

_OPENERS = r"""
    \#[^\n]* | "[^"\\\#\n]*" | '[^'\\\n]*' | " | ' | ` | / | %[qQwWiIrsx]?[^\w\s]
  | <<[~-]?(?:[A-Za-z_]\w*|'[^'\s]{1,40}'|"[^"\s]{1,40}")
  | \$['"`/] | \?(?<![\w)\]"']\?)\\?["'`\#/()\[\]{}](?=[\s,;)\]])
"""
# Few files have these, and looking for them stops the search at every `=` and `_`.
_PROSE = r"| =(?<![^\n]=)begin\b | _(?<![^\n]_)_END__$"
_IN_CODE = re.compile(_OPENERS, re.X)
_IN_INTERPOLATION = re.compile(_OPENERS + r"| \{ | \}", re.X)
_LONE_WORD = re.compile(r"^[ \t]*(\S{1,40})$", re.M)
_LAST_WORD = re.compile(r"[\w?!]*$")
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_BEFORE_A_VALUE = frozenset(
    {
        "if",
        "unless",
        "elsif",
        "when",
        "in",
        "while",
        "until",
        "and",
        "or",
        "not",
        "return",
        "then",
        "else",
        "?",
    }
)


def mask(text: str) -> str:
    masker = _Masker(text, within_lines=False)
    masker.skip_code(0, 0)
    if masker.unclosed:
        # A quote that is still being typed would turn the rest of the file inside out.
        masker = _Masker(text, within_lines=True)
        masker.skip_code(0, 0)
    return "".join(masker.pieces) + text[masker.copied :]


def visible(path: str, text: str) -> str:
    return mask(text)


def blank(text: str) -> str:
    if "\n" not in text:
        return " " * len(text)
    return "\n".join([" " * len(line) for line in text.split("\n")])


class _Masker:
    def __init__(self, text: str, within_lines: bool) -> None:
        self.text = text
        self.within_lines = within_lines
        has_prose = "=begin" in text or "__END__" in text
        self.in_code = re.compile(_OPENERS + _PROSE, re.X | re.M) if has_prose else _IN_CODE
        self.unclosed = False
        self.pieces: list[str] = []
        self.copied = 0
        self.heredocs: list[tuple[str, bool]] = []  # (terminator, interpolates), waiting for their bodies
        self.heredocs_start = 0
        self.lone_words: dict[str, list[int]] | None = None

    def put(self, start: int, replacement: str) -> int:
        self.pieces += self.text[self.copied : start], replacement
        self.copied = start + len(replacement)
        return self.copied

    def skip_code(self, position: int, nesting: int) -> int:
        """Mask up to the end of the text, or past the brace that closes this interpolation."""
        text, pieces = self.text, self.pieces
        search = (_IN_INTERPOLATION if nesting else self.in_code).search
        braces = 0
        while True:
            found = search(text, position)
            if self.heredocs and (found is None or found.start() >= self.heredocs_start):
                position = self.skip_heredocs(max(position, self.heredocs_start), nesting)
                continue
            if found is None:
                return len(text)
            start, position = found.span()
            first = text[start]
            if first == "#" or (first in "\"'?$" and position - start > 1):
                blanked = " " * (position - start) if first == "#" else f'"{" " * (position - start - 2)}"'
                pieces += text[self.copied : start], blanked  # as `put`, which is too slow for so many
                self.copied = position
            elif first in "{}":
                braces += 1 if first == "{" else -1
                if braces < 0:
                    return position
            else:
                position = self.skip_literal(found.group(), start, nesting)

    def skip_literal(self, opener: str, start: int, nesting: int) -> int:
        text, first = self.text, opener[0]
        if first in "=_":
            end = text.find("\n=end", start) if first == "=" else -1
            return self.put(start, blank(text[start : len(text) if end < 0 else end + len("\n=end")]))
        if first == "<":
            return self.open_heredoc(opener, start)
        if first in "/%" and not self.starts_value(start):
            return start + 1
        if first == "`" and text.endswith((":", ".", "def "), 0, start):
            return start + 1
        interpolates = first != "'" and opener[1:-1] not in ("q", "w", "i", "s")
        return self.skip_delimited(self.put(start, '"'.ljust(len(opener))), opener[-1], interpolates, nesting)

    def starts_value(self, start: int) -> bool:
        """Whether the `/` or `%` here opens a literal, as opposed to being an operator."""
        text = self.text
        before = text[max(0, start - 40) : start]
        code = before.rstrip(" \t")
        if not code or code[-1] in "\n(,=~!&|;{[<>+-*":
            return True
        spaced = len(code) < len(before)
        if code[-1] == ":":
            return spaced or code[-2:-1].isalnum()  # `:/` is a symbol
        if code[-1] in ")]}\"'.":
            return False
        word = _LAST_WORD.search(code, max(0, len(code) - 8)).group()  # type: ignore[union-attr]
        if word in _BEFORE_A_VALUE:
            return True
        is_argument = spaced and text[start + 1 : start + 2] not in " =\n"
        return is_argument and word != "def" and not word.isdigit()

    def skip_delimited(self, position: int, opener: str, interpolates: bool, nesting: int) -> int:
        text = self.text
        closer = _CLOSERS.get(opener, opener)
        stops = re.escape(opener + closer) + ("\n" if self.within_lines and opener == closer else "")
        search = re.compile(rf"[{stops}]|\\[\s\S]|#\{{").search
        depth = 1
        while depth:
            found = search(text, position)
            if found is None:
                self.unclosed = True
                return self.put(self.copied, blank(text[self.copied :]))
            stop, position = found.group(), found.end()
            if stop == "\n":
                return self.put(self.copied, blank(text[self.copied : position]))
            if stop == "#{" and interpolates and nesting < MAX_NESTING:
                position = self.skip_interpolation(position, nesting)
            elif stop[-1] in (opener, closer) and stop[0] != "\\":
                depth += -1 if stop == closer else 1
        return self.put(self.copied, blank(text[self.copied : position - 1]) + '"')

    def skip_interpolation(self, position: int, nesting: int) -> int:
        self.put(self.copied, blank(self.text[self.copied : position - 1]))
        return self.put(self.skip_code(position, nesting + 1), "")

    def open_heredoc(self, opener: str, start: int) -> int:
        text, end = self.text, start + len(opener)
        terminator = opener.lstrip("<~-").strip("'\"")
        is_shift = opener[2] not in "~-" and (text[start - 1].isalnum() or not terminator[0].isupper())
        if is_shift or self.terminator_after(terminator, end) < 0:
            return start + 2
        if not self.heredocs:
            self.heredocs_start = text.find("\n", end) + 1
        self.heredocs.append((terminator, opener[-1] != "'"))
        return self.put(start, '"' + " " * (len(opener) - 2) + '"')

    def terminator_after(self, terminator: str, position: int) -> int:
        """Where the next line that holds only this word ends; -1 when there is none."""
        if self.lone_words is None:
            self.lone_words = {}
            for found in _LONE_WORD.finditer(self.text):
                self.lone_words.setdefault(found[1], []).append(found.end())
        ends = self.lone_words.get(terminator, [])
        index = bisect_left(ends, position + 1)
        return ends[index] if index < len(ends) else -1

    def skip_heredocs(self, position: int, nesting: int) -> int:
        text = self.text
        waiting, self.heredocs = self.heredocs, []
        self.put(position, "")
        for terminator, interpolates in waiting:
            end = self.terminator_after(terminator, position)
            while interpolates and nesting < MAX_NESTING and position < end:
                opening = text.find("#{", position, end)
                if opening < 0:
                    break
                is_escaped = text[opening - 1] == "\\"
                position = opening + 2 if is_escaped else self.skip_interpolation(opening + 2, nesting)
            position = self.put(self.copied, blank(text[self.copied : max(end, position)]))
        return position
