"""Finding the secrets among the entries of a settings or data file, in any of their syntaxes.

The file may be broken, a template or in a format that we do not know, so it is not parsed. Entries
are matched line by line, and indentation tells what lies under a key.
"""

from __future__ import annotations

import re

from coldstart.text.secrets.judging import (
    is_generated,
    is_secret,
    is_stand_in,
    is_written_out,
    looks_real,
    names_a_secret,
)
from coldstart.text.secrets.signs import SIGNS

_MASK = "***"
_STRING = r'"(?:[^"\\]|\\.)*"|' + r"'(?:[^'\\]|\\.|'')*'"
_KEY = r"""(?<![\w.-])(?P<key>[\w.-]{1,200})(?:\\?["'])?\]?"""
_ENTRY = re.compile(
    rf"{_KEY}[ \t]*(?P<sign>:(?!//)=?|=>?)[ \t]*|<(?P<element>[\w:.-]{{1,200}})(?: [^<>]*)?>(?=[^<])"
)
_SPACED_ENTRY = re.compile(rf"[ \t#]*(?:(?i:env|arg|set)[ \t]+)?:?{_KEY}[ \t]+(?=[^\s:=])")
_QUOTED = re.compile(_STRING)
# How far a bare value goes: to the line's end where the entry starts the line, else to the next mark.
_TO_LINE_END = re.compile(r".*?(?=,?(?:[ \t]+#.*)?[ \t]*$)")
_TO_NEXT_MARK = re.compile(r"""\$\{[^{}]*\}|\$?\{\{[^{}]*\}\}|[^\s,;&"'<>{}\[\]\\]*""")
_COMMENT = re.compile(r"[ \t,]+(?:#|//)[ \t]*(.+)")
_TO_TAG = re.compile(r"(?:<!\[CDATA\[)?[^<]*")
_OPENS_A_STORED_LINE = re.compile(r"[^{\[<:=]{0,200}")
_OPENS_A_LINE = re.compile(r"""[\s#;"'-]*(?:export[ \t]+)?""")
# Where every value is suspect, a line that does not plainly start with a key is a value, such as `a/b==`.
_HAS_A_KEY = re.compile(
    r"""[\s#;{\[-]*(?:<|(?:"[^"]*"|'[^']*'|[\w./ -]+)[ \t]*:(?:[\s"'{\[]|$)|"[^"]*":|"""
    r"""["']?[\w.-]+["']?[ \t]*=(?!=)[ \t]*\S)"""
)
_OPENS_A_BLOCK = re.compile(r"""[|>][-+\d]*$|<<-?(?P<word>\w+)$|(?P<quotes>"{3}|'{3})""")
_IN_ADDRESS = re.compile(r"""://[^\s:/@"']{0,200}:([^\s"'<>]{1,400}?)@(?=[\w.\[$%{:-]+(?:[/?,\s"'<\\}]|$))""")
_BEFORE_HOST = re.compile(r"""://(?:[^\s:/@"']{0,200}:|(?=\w{20}))([^\s/@"'<>]{8,400})@\w""")
_IN_OPTION = re.compile(r"""\s--?([\w-]{1,60})[ =]["']?([^\s"'-][^\s"']*)""")
_IN_SETTINGS = re.compile(r"""[;?&]([\w -]{1,60})=([^\s;&"'<]+)""")
_AFTER_SCHEME = re.compile(r"\b(?:Bearer|Basic) ([\w.+/=-]{8,})")
_KUBERNETES_SECRET = re.compile(r"(?m)^[^\w\n]*kind\W+Secret\W*$")
_NAME_KEYS, _VALUE_KEYS = ("name", "key", "variable"), ("value", "default", "string")
_SPACED_FORMATS = ("conf", "cnf", "cfg", "config", "properties", "dockerfile", "edn")


class Span:
    __slots__ = ("start", "end", "is_evident")

    def __init__(self, start: int, end: int, is_evident: bool = True) -> None:
        self.start = start
        self.end = end
        self.is_evident = is_evident  # by its own key or looks, and not just by the file that it is in


def masked(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    at = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if span.start >= at:
            pieces += text[at : span.start], _MASK
        at = max(at, span.end)
    return "".join(pieces) + text[at:]


def inside(value: str) -> list[tuple[int, int]]:
    """The secrets within a text: in an address, a header, a connection string or a command line."""
    found = [m.span(1) for m in _IN_ADDRESS.finditer(value) if not is_stand_in(m[1])] if "@" in value else []
    found += in_addresses(value)
    found += [m.span(1) for m in _AFTER_SCHEME.finditer(value) if is_written_out("token", m[1])]
    for pattern in (_IN_SETTINGS, _IN_OPTION):
        found += [m.span(2) for m in pattern.finditer(value) if is_secret(m[1], m[2])]
    return sorted(set(found))


def in_addresses(text: str) -> list[tuple[int, int]]:
    """The passwords and tokens in addresses that are no mere examples."""
    found = (match.span(1) for match in _BEFORE_HOST.finditer(text))
    return [(start, end) for start, end in found if looks_real(text[start:end])]


def lines_with_a_sign(text: str) -> set[int]:
    """Counted from 0. A pattern that ignores case would take a third of a build that has much data."""
    text, found = text.lower(), set()
    for sign in SIGNS:
        number = counted = 0
        while (at := text.find(sign, counted)) >= 0:
            number += text.count("\n", counted, at)
            found.add(number)
            counted = at + 1
    return found


class Reader:
    """Reads one file. In a store every value is withheld; in a translation, labels are not."""

    def __init__(self, ending: str, is_store: bool, is_translation: bool) -> None:
        self._ending = ending
        self._is_store = is_store
        self._is_translation = is_translation
        self._spans: list[Span] = []
        self._parent = -1  # the indentation of the key whose name makes all below it suspect
        self._block: tuple[int, str] | None = (
            None  # of a secret that goes on: its key's indentation, its closer
        )
        self._named = ""  # by a `name: DB_PASSWORD` whose `value:` is still to come
        self._awaiting = ""  # the key of a secret that ended the line above

    def secrets(self, text: str) -> list[Span]:
        if self._ending in ("csv", "tsv"):
            self._read_columns(text)
        self._is_store |= "Secret" in text and self._ending != "tf" and bool(_KUBERNETES_SECRET.search(text))
        at, suspects = 0, lines_with_a_sign(text)
        for number, line in enumerate(text.split("\n")):
            is_open = self._is_store or self._block or self._named or self._awaiting or self._parent >= 0
            if (is_open or number in suspects) and line.strip():
                self._read_line(line, at)
            at += len(line) + 1
        return self._spans

    def _read_line(self, line: str, at: int) -> None:
        indent = len(line) - len(line.lstrip(" \t-"))
        if self._block and self._continue_block(self._block, line, at, indent):
            return
        key, self._awaiting = self._awaiting, ""
        if key and (value := _QUOTED.match(line, indent)) and not _HAS_A_KEY.match(line):
            self._judge(line, at, key, *value.span())
        if indent <= self._parent and not line.lstrip().startswith("- "):
            self._parent = -1
        self._spans += [Span(at + start, at + end) for start, end in inside(line)]
        entry = _ENTRY.search(line)
        spaced = _SPACED_ENTRY.match(line) if self._ending in _SPACED_FORMATS else None
        if spaced and names_a_secret(spaced["key"]) and line[spaced.end() :].count(" ") < 2:
            self._read_value(line, at, spaced["key"], spaced.end(), _TO_LINE_END)
        elif (self._is_store or self._parent >= 0) and not _HAS_A_KEY.match(line):
            self._read_item(line, at, indent)
        while entry:
            key = entry["key"] or entry["element"]
            opening = _OPENS_A_STORED_LINE if self._is_store else _OPENS_A_LINE
            opens_line = bool(opening.fullmatch(line, 0, entry.start()))
            is_in_string = opens_line and line[: entry.end()].count('"') == 1
            reach = _TO_TAG if entry["element"] else _TO_LINE_END if opens_line else _TO_NEXT_MARK
            end = self._read_value(line, at, key, entry.end(), _TO_NEXT_MARK if is_in_string else reach)
            entry = _ENTRY.search(line, end)

    def _read_value(self, line: str, at: int, key: str, start: int, reach: re.Pattern[str]) -> int:
        """Returns where the next entry may start: inside this value, unless that was withheld."""
        is_named = names_a_secret(key)
        indent = len(line) - len(line.lstrip(" \t-")) if reach is _TO_LINE_END else 0
        if block := _OPENS_A_BLOCK.match(line, start):
            closer = block["word"] or block["quotes"] or ""
            if (is_named and not self._is_translation) or self._is_store:
                self._block = indent, closer
                self._continue_block(self._block, line[block.end() :], at + block.end(), indent + 1)
                return len(line)
            return start
        if line[start : start + 1] in "{[" and not line.startswith("{{", start):
            self._awaiting = key if is_named and start == len(line) else ""
            if is_named and self._parent < 0 and reach is _TO_LINE_END:
                self._parent = indent
            if line[start : start + 1] == "[" and (is_named or self._is_store):
                items = line[start : line.find("]", start) + 1 or None]
                for item in re.finditer(rf"{_STRING}|[^\s,\[\]]+", items) if "{" not in items else ():
                    self._judge(line, at, key, start + item.start(), start + item.end())
            return start
        if line.startswith('\\"', start):  # JSON within a JSON string
            start, reach = start + 2, _TO_NEXT_MARK
        match = _QUOTED.match(line, start) or reach.match(line, start)
        end = match.end() if match else start
        if not self._judge(line, at, key, start, end):
            return start
        if self._is_store and (comment := _COMMENT.match(line, end)):  # people leave old values there
            self._spans.append(Span(at + comment.start(1), at + comment.end(), False))
        if reach is _TO_LINE_END:  # the value may be folded over further lines
            is_unclosed = line[start] in "\"'" and not _QUOTED.match(line, start)
            if is_unclosed or line.endswith("\\") or self._ending in ("yml", "yaml"):
                self._block = indent, line[start] if is_unclosed else ""
        return end

    def _read_item(self, line: str, at: int, indent: int) -> None:
        """A line without a key: an item of a list, a value on a line of its own, or a comment."""
        item = line[indent:].rstrip(", \t")
        if item.strip("[]{}()") and not item.startswith(("[", "<")):
            is_plain = self._parent >= 0 and not self._is_store and item.replace("_", "").isalpha()
            if not (is_plain or item.startswith("#")) or self._is_store:
                self._judge(line, at, "secret" if self._parent >= 0 else "", indent, indent + len(item))

    def _judge(self, line: str, at: int, key: str, start: int, end: int) -> bool:
        """Whether the value was withheld."""
        if end - start >= 2 and line[start] in "\"'" and line[end - 1] == line[start]:
            start, end = start + 1, end - 1
        elif self._ending in ("tf", "hcl") and not self._is_store:
            return False  # an expression
        value, role = line[start:end], key.lower()
        if role in _NAME_KEYS:
            self._named = value if names_a_secret(value) and " " not in value else ""
        elif role in _VALUE_KEYS and (self._named or self._parent >= 0):
            key, self._named = self._named or "secret", ""
        is_suspect = self._is_store or self._parent >= 0
        is_evident = is_secret(key, value, self._is_translation) or (is_suspect and is_generated(value))
        is_kept = role in ("kind", "apiversion") or (
            role in _NAME_KEYS and value.replace("-", "_").isidentifier()
        )
        if is_evident or (self._is_store and not (is_kept or is_stand_in(value))):
            self._spans.append(Span(at + start, at + end, is_evident))
            return True
        return False

    def _continue_block(self, block: tuple[int, str], line: str, at: int, indent: int) -> bool:
        """Whether the line belongs to the secret above it."""
        key_indent, closer = block
        if not closer and indent <= key_indent:
            self._block = None
            return False
        end = line.find(closer) if closer else -1
        if end >= 0:
            self._block = None
        own = line[: end if end >= 0 else None]
        if own.strip():
            self._spans.append(Span(at + len(own) - len(own.lstrip()), at + len(own.rstrip())))
        return True

    def _read_columns(self, text: str) -> None:
        header = text.partition("\n")[0]
        mark = max(",;\t", key=header.count)
        names = [name.strip('" ').replace(" ", "_") for name in header.split(mark)]
        is_pairs = len(names) > 1 and names[1].lower() in _VALUE_KEYS  # each row is an entry
        if not (is_pairs or any(map(names_a_secret, names))):
            return
        column = 0
        cells = re.compile(rf'("(?:[^"]|"")*"|[^{mark}\n]*)([{mark}\n]|$)')
        for cell in cells.finditer(text, len(header) + 1):
            if (
                column < len(names)
                and "\n" not in cell[1]
                and is_secret(names[column], cell[1].strip('"'), self._is_translation)
            ):
                self._spans.append(Span(*cell.span(1)))
            if is_pairs and not column:
                names[1] = cell[1].strip('"')
            column = column + 1 if cell[2] == mark else 0
