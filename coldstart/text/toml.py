"""A TOML reader, since Python 3.9 has no tomllib.

It reads all of TOML 1.0, and inline tables over several lines as 1.1 allows. Dates and times stay
strings. It refuses a key or table that is defined twice, but is no full validator.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Key = tuple[str, ...]
    Table = dict[str, Any]

# The kinds of statement: `key = value`, `[table]` and `[[table]]`.
PAIR, TABLE, ARRAY_TABLE = "=", "]", "]]"

# Far above real files, and far below the interpreter's recursion limit.
MAX_DEPTH = 100

_BLANK = re.compile(r"(?:[ \t\r\n]+|#[^\n]*)*")
_SPACE = re.compile(r"[ \t]*")
_LINE_END = re.compile(r"[ \t\r]*(?:#[^\n]*)?(?:\n|\Z)")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_STRING = re.compile(
    r'"""(?:\r?\n)?([^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{0,2})"""'
    r"|'''(?:\r?\n)?([\s\S]*?'{0,2})'''"
    r'|"(?!"")([^"\\\n]*(?:\\.[^"\\\n]*)*)"'
    r"|'(?!'')([^'\n]*)'"
)
_ESCAPE = re.compile(r"\\(?:[ \t\r]*\n\s*|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2}|[\s\S])")
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "e": "\x1b", '"': '"', "\\": "\\"}
_SCALAR = re.compile(
    r"(?P<time>(?:\d{4}-\d\d-\d\d(?:[Tt ](?=\d\d:))?|(?=\d\d:))"
    r"(?:\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:[Zz]|[+-]\d\d:\d\d)?)?)"
    r"|(?P<float>[+-]?(?:inf|nan|\d[\d_]{0,400}(?:\.[\d_]+(?:[eE][+-]?[\d_]+)?|[eE][+-]?[\d_]+)))"
    r"|(?P<integer>0[xob][0-9a-fA-F_]{1,400}|[+-]?\d[\d_]{0,400})"
    r"|(?P<boolean>true|false)"
)


class MalformedError(ValueError):
    """What is wrong and at which offset. The line is counted only if somebody asks."""

    def __init__(self, text: str, position: int, reason: str, reached: int = 0) -> None:
        self.text = text
        self.position = position
        self.reason = reason
        self.reached = max(position, reached)  # how far the text was read, for a caller that carries on

    def __str__(self) -> str:
        line = self.text.count("\n", 0, self.position) + 1
        return f"line {line}: {self.reason}"


def parse(text: str) -> Table:
    """The tables of the text. Raises ValueError, naming the line, when it is not TOML."""
    text = text.removeprefix("\ufeff")
    root: Table = {}
    table = root
    opened: set[int] = set()  # ids of the tables that have had their header
    position = skip_blank(text, 0)
    while position < len(text):
        kind, key, value, end = parse_statement(text, position)
        if kind == PAIR:
            _assign(table, key, value, text, position)
        else:
            table = _open_table(root, key, kind, text, position)
            if id(table) in opened:
                raise MalformedError(text, position, f"the table {'.'.join(key)!r} is defined twice")
            opened.add(id(table))
        position = skip_blank(text, end)
    return root


def skip_blank(text: str, position: int) -> int:
    """The offset after any white space and comments."""
    return _skip(_BLANK, text, position)


def parse_statement(text: str, position: int) -> tuple[str, Key, Any, int]:
    """The kind, key and value (None for a header) of the statement here, and the offset of its end."""
    if text.startswith("[", position):
        kind = ARRAY_TABLE if text.startswith("[[", position) else TABLE
        key, end = _parse_key(text, position + len(kind))
        value, end = None, _skip_mark(text, end, kind)
    else:
        kind = PAIR
        key, value, end = _parse_pair(text, position, 0)
    if not _LINE_END.match(text, end):
        raise MalformedError(text, end, "expected the end of the line")
    return kind, key, value, end


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _skip_mark(text: str, position: int, mark: str) -> int:
    if not text.startswith(mark, position):
        raise MalformedError(text, position, f"expected {mark!r}")
    return position + len(mark)


def _parse_key(text: str, position: int) -> tuple[Key, int]:
    parts = []
    for _ in range(MAX_DEPTH):
        position = _skip(_SPACE, text, position)
        bare = _BARE_KEY.match(text, position)
        if bare:
            part, position = bare[0], bare.end()
        elif text.startswith(('"', "'"), position):
            part, position = _parse_string(text, position)
        else:
            raise MalformedError(text, position, "expected a key")
        parts.append(part)
        position = _skip(_SPACE, text, position)
        if not text.startswith(".", position):
            return tuple(parts), position
        position += 1
    raise MalformedError(text, position, "the key is nested too deeply")


def _parse_pair(text: str, position: int, depth: int) -> tuple[Key, Any, int]:
    key, position = _parse_key(text, position)
    position = _skip(_SPACE, text, _skip_mark(text, position, "="))
    value, position = _parse_value(text, position, depth)
    return key, value, position


def _parse_value(text: str, position: int, depth: int) -> tuple[Any, int]:
    if depth > MAX_DEPTH:
        raise MalformedError(text, position, "the value is nested too deeply")
    first = text[position : position + 1]
    if first in ('"', "'"):
        return _parse_string(text, position)
    if first == "[":
        return _parse_array(text, position, depth + 1)
    if first == "{":
        return _parse_inline_table(text, position, depth + 1)
    return _parse_scalar(text, position)


def _parse_array(text: str, position: int, depth: int) -> tuple[list[Any], int]:
    items = []
    position = skip_blank(text, position + 1)
    while not text.startswith("]", position):
        item, position = _parse_value(text, position, depth)
        items.append(item)
        position = _skip_separator(text, position, "]")
    return items, position + 1


def _parse_inline_table(text: str, position: int, depth: int) -> tuple[Table, int]:
    table: Table = {}
    position = skip_blank(text, position + 1)
    while not text.startswith("}", position):
        key, value, end = _parse_pair(text, position, depth)
        _assign(table, key, value, text, position)
        position = _skip_separator(text, end, "}")
    return table, position + 1


def _skip_separator(text: str, position: int, closer: str) -> int:
    position = skip_blank(text, position)
    if text.startswith(",", position):
        return skip_blank(text, position + 1)
    if not text.startswith(closer, position):
        raise MalformedError(text, position, f"expected ',' or {closer!r}")
    return position


def _parse_string(text: str, position: int) -> tuple[str, int]:
    match = _STRING.match(text, position)
    if not match:
        end = len(text) if text.startswith(('"""', "'''"), position) else position
        raise MalformedError(text, position, "the string is never closed", end)
    content = match[match.lastindex or 0].replace("\r\n", "\n")
    if text[position] == '"' and "\\" in content:
        try:
            content = _ESCAPE.sub(_unescape, content)
        except (KeyError, ValueError, OverflowError):
            raise MalformedError(text, position, "the string has an unknown escape", match.end()) from None
    return content, match.end()


def _unescape(match: re.Match[str]) -> str:
    escape = match[0][1:]
    if "\n" in escape:
        return ""
    return chr(int(escape[1:], 16)) if len(escape) > 1 else _ESCAPED[escape]


def _parse_scalar(text: str, position: int) -> tuple[Any, int]:
    match = _SCALAR.match(text, position)
    if not match:
        raise MalformedError(text, position, "expected a value")
    kind, written = match.lastgroup, match[0]
    if kind == "time":
        return written, match.end()
    if kind == "boolean":
        return written == "true", match.end()
    try:
        return float(written) if kind == "float" else int(written, 0), match.end()
    except ValueError:
        raise MalformedError(text, position, "the number is malformed") from None


def _descend(table: Table, key: Key, text: str, position: int) -> Table:
    """The table at the key, made if need be. An array of tables stands for its last one."""
    for part in key:
        inner = table.setdefault(part, {})
        if isinstance(inner, list) and inner:
            inner = inner[-1]
        if not isinstance(inner, dict):
            raise MalformedError(text, position, f"{part!r} already has a value that is not a table")
        table = inner
    return table


def _assign(table: Table, key: Key, value: Any, text: str, position: int) -> None:
    table = _descend(table, key[:-1], text, position)
    if key[-1] in table:
        raise MalformedError(text, position, f"the key {'.'.join(key)!r} is defined twice")
    table[key[-1]] = value


def _open_table(root: Table, key: Key, kind: str, text: str, position: int) -> Table:
    if kind == ARRAY_TABLE:
        tables = _descend(root, key[:-1], text, position).setdefault(key[-1], [])
        if not isinstance(tables, list):
            raise MalformedError(text, position, f"{key[-1]!r} already has a value that is not an array")
        tables.append({})
    return _descend(root, key, text, position)
