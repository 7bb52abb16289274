"""The expressions among which a condition picks: those of ``c ? a : b``, ``a ?? b``, ``if`` and ``switch``.

The brace languages write these so much alike that one reader serves them all, given their keywords.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.source import SEMICOLON_OR_NEWLINE, stop_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.chains import CallStyle
    from coldstart.languages.engine.braces.source import Source

UNREAD = -1  # in place of the offset of a branch that could not be made out
MAX_BRANCHES, MAX_MARKS = 24, 60  # of one expression; the marks and statements in one of its parts

LEAVES = re.compile(r"(?:return|throw|panic!|unreachable!|todo!|bail!)(?![\w.])|(?:exit|die)[(;]")
_NO_VALUE = re.compile(
    rf'{LEAVES.pattern}|(?:break|continue|null)\b|error\("|(?:TODO|fatalError)\(|\{{\}}|\[\](?!\.)'
)
_MARK = (
    r"[;,\n]|=>|else(?<![\w.$]else)\b|\?[?:]|\|\||:(?<!::)(?!:)|\?(?<!\btry\?)(?<!\bas\?)(?![.\[]\D|->)"
    r"|<(?<=\w<)[\w .,?<>\[\]]{1,200}>| (?:match|switch)\s*\{"
)
_MARKS, _WHOLE_MARK = stop_at(_MARK), re.compile(_MARK)
_CARRIES_ON = re.compile(r"[-+*/%<>=&|^.?:]|!=|(?:else|as|instanceof|then)\b")
_UNFINISHED = re.compile(r"[*/%=&|^.:]|(?<=\s)[-+<>?]|(?<=\?)\?")
_KEYWORD = re.compile(r"(if|when|switch|match)\b\s*")
_BODY = stop_at(r"\{|;|then\b|else\b")
_ELSE = re.compile(r";?\s*else\b\s*")
_LABEL = r"case(?<![\w.]case)\b|default(?<![\w.]default)(?=\s*(?::|->))"
_LABELS, _IS_LABEL = stop_at(_LABEL), re.compile(_LABEL)
_FAT_ARROW, _THIN_ARROW, _COLON = stop_at("=>"), stop_at("->"), stop_at(":")
_YIELD = re.compile(r"yield\s+")


def branches(source: Source, style: CallStyle, start: int) -> list[int] | None:
    """Where each value starts that the expression at this offset may have. None if it is no conditional."""
    start = source.skip_space(start)
    keyword = _KEYWORD.match(source.code, start)
    if not (keyword and keyword[1] in style.keywords) and not _read_marks(source, start)[0]:
        return None
    reader = _Reader(source, style)
    reader.read(start)
    return None if reader.found == [start] else reader.found or [UNREAD]


def expression_end(source: Source, start: int) -> int:
    return _read_marks(source, start)[1]


def labels(source: Source, block: int) -> list[int]:
    """The offset of each ``case`` and ``default`` directly in a block."""
    found, position, end = [], block + 1, source.closers[block]
    while (position := source.find(_LABELS, position, end)) < end and _IS_LABEL.match(source.code, position):
        found.append(position)
        position += 1
    return found


def last_statement(source: Source, start: int, end: int) -> int:
    """Its offset; ``end`` if the range is empty. A line that is indented further carries its statement on."""
    last = position = source.skip_space(start)
    column = _column(source, last)
    for _ in range(MAX_MARKS):
        stop = source.find(SEMICOLON_OR_NEWLINE, position, end)
        position = source.skip_space(stop + 1)
        if position >= end:
            return min(last, end)
        is_next = source.code[stop] == ";" or _column(source, position) <= column
        if is_next and not _CARRIES_ON.match(source.code, position):
            last = position
    return UNREAD


def _column(source: Source, position: int) -> int:
    return position - source.line_starts[source.line(position) - 1]


def _read_marks(source: Source, position: int) -> tuple[list[tuple[str, int]], int]:
    """The operators that pick, each with the offset after it, and the end of the expression."""
    if position in source.expressions:
        return source.expressions[position]
    code, marks, open_questions, start = source.code, [], 0, position
    for _ in range(MAX_MARKS):
        stop = source.find(_MARKS, position, len(code))
        found = not code.startswith(";", stop) and _WHOLE_MARK.match(code, stop)
        if not found:
            break
        mark, position = found[0], found.end()
        if mark == "\n":
            position = source.skip_space(stop)
            if not _CARRIES_ON.match(code, position) and not _UNFINISHED.match(code, source.trim(stop) - 1):
                break
        elif mark in (";", ",", "=>", "else") or (mark == ":" and not open_questions):
            break
        elif mark[0] != "<":
            open_questions += (mark == "?") - (mark == ":")
            marks.append((mark[-1] if mark[0] == " " else mark, position))
            position = source.after(position - 1) if mark[0] == " " else position
    source.expressions[start] = marks, stop
    return marks, stop


class _Reader:
    def __init__(self, source: Source, style: CallStyle) -> None:
        self.source = source
        self.code = source.code
        self.style = style
        self.found: list[int] = []
        self.left = 2 * MAX_BRANCHES

    def read(self, start: int) -> None:
        self.left -= 1
        if start == UNREAD or self.left < 0:
            self.found.append(UNREAD)
            return
        start = self.source.skip_space(start)
        keyword = _KEYWORD.match(self.code, start)
        if keyword and keyword[1] in self.style.keywords:
            (self._read_if if keyword[1] == "if" else self._read_switch)(keyword.end())
        elif not _NO_VALUE.match(self.code, start):
            self._read_operators(start)

    def _read_operators(self, start: int) -> None:
        marks, depth, first = _read_marks(self.source, start)[0], 0, start
        for mark, after in marks:
            first = first if depth else after
            depth += (mark == "?") - (mark == ":")
            if mark == ":" and not depth:
                self.read(first)
                self.read(after)
                return
        if any(mark == "?" and self.code[after - 2].isspace() for mark, after in marks):  # else `as Tile?`
            self.found.append(UNREAD)
        elif fallbacks := [after for mark, after in marks if mark in self.style.fallbacks]:
            self.found.append(start)
            self.read(fallbacks[0] + self.code.startswith("=", fallbacks[0]))
        elif marks and marks[-1][0] == "{":
            self._read_cases(marks[-1][1] - 1)
        else:
            self.found.append(start)

    def _read_if(self, condition: int) -> None:
        source, code = self.source, self.code
        body = source.skip_space(source.after(condition)) if code.startswith("(", condition) else -1
        if body < 0 or _CARRIES_ON.match(code, body):
            body = source.find(_BODY, condition, len(code))
            body = source.skip_space(body + len("then")) if code.startswith("then", body) else body
        end = source.after(body) if code.startswith("{", body) else expression_end(source, body)
        otherwise = _ELSE.match(code, end)
        if not otherwise or code.startswith("if ", body) or self._goes_on(otherwise.end()):
            self.found.append(UNREAD)
            return
        self._read_body(body)
        self._read_body(otherwise.end())

    def _goes_on(self, body: int) -> bool:
        """Whether a last block has ``.more()`` after it, or a body without braces has further statements."""
        source = self.source
        if self.code.startswith("{", body):
            return _CARRIES_ON.match(self.code, source.skip_space(source.after(body))) is not None
        following = source.skip_space(expression_end(source, body))
        return source.line(following) > source.line(body) and _column(source, following) == _column(
            source, body
        )

    def _read_switch(self, subject: int) -> None:
        block = self.source.find(_BODY, subject, len(self.code))
        if self.code.startswith("{", block):
            self._read_cases(block)
        else:
            self.found.append(UNREAD)

    def _read_cases(self, block: int) -> None:
        source, end = self.source, self.source.closers[block]
        after = source.skip_space(end + 1)
        stops = next(
            (it for it in (_FAT_ARROW, _THIN_ARROW) if source.find(it, block + 1, end) < end), _COLON
        )
        if self.code.startswith((".", "?."), after):
            self.found.append(UNREAD)
        elif (
            starts := labels(source, block)
            if _IS_LABEL.match(self.code, source.skip_space(block + 1))
            else []
        ):
            for start, stop in zip(starts, [*starts[1:], end]):
                self._read_statements(source.find(stops, start, stop) + 1 + (stops is not _COLON), stop)
        else:
            position = block
            while (position := source.find(stops, position + 1, end)) < end and self.left >= 0:
                self._read_body(source.skip_space(position + 2))

    def _read_body(self, start: int) -> None:
        if self.code.startswith("{", start):
            self._read_statements(start + 1, self.source.closers[start])
        else:
            self.read(start)

    def _read_statements(self, start: int, end: int) -> None:
        """Their value is that of the last."""
        self.left -= 1
        last = last_statement(self.source, start, end) if self.left >= 0 else UNREAD
        if last == UNREAD or self.code.count("yield ", start, end) > 1:
            self.found.append(UNREAD)
        elif last < end:
            given = _YIELD.match(self.code, last)
            self._read_body(given.end() if given else last)
