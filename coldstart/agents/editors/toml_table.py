"""Setting and removing one table of a TOML file."""

from __future__ import annotations

import json
from typing import NamedTuple

from coldstart.agents.editors import paragraphs
from coldstart.text import toml


class Statement(NamedTuple):
    table: tuple[str, ...]  # the table that it opens or stands in
    key: tuple[str, ...]  # empty for a header
    value: object
    start: int
    end: int


def put(text: str, table: tuple[str, ...], values: dict[str, object]) -> str:
    """Give the table these strings or lists of strings, and keep its other keys."""
    if not any(found.table == table for found in _statements(text, table)):
        text = paragraphs.append(text, f"[{'.'.join(table)}]")
    for key, value in values.items():
        inside = [found for found in _statements(text, table) if found.table == table]
        present = next((found for found in inside if found.key == (key,)), None)
        pair = f"{key} = {json.dumps(value, ensure_ascii=False)}"
        if present is None:
            end = _line_end(text, inside[-1].end)
            text = text[:end] + paragraphs.newline_of(text) + pair + text[end:]
        elif present.value != value:
            text = text[: present.start] + pair + text[present.end :]
    toml.parse(text)
    return text


def remove(text: str, table: tuple[str, ...]) -> str:
    """Remove the table and those below it. Comments after a table's last key belong to what follows."""
    spans: list[tuple[int, int]] = []
    for found in _statements(text):
        if found.table[: len(table)] == table:
            start = spans.pop()[0] if found.key else text.rfind("\n", 0, found.start) + 1
            spans.append((start, _line_end(text, found.end)))
    for start, end in reversed(spans):
        text = paragraphs.cut(text, start, end)
    return text


def _statements(text: str, wanted: tuple[str, ...] = ()) -> list[Statement]:
    """All of them. Refuses a text in which the wanted table cannot have a header of its own."""
    toml.parse(text)
    found: list[Statement] = []
    table: tuple[str, ...] = ()
    start = toml.skip_blank(text, 0)
    while start < len(text):
        kind, key, value, end = toml.parse_statement(text, start)
        if kind != toml.PAIR:
            table, key = key, ()
        elif len(table) < len(wanted) and all(a == b for a, b in zip(table + key, wanted)):
            line, name = paragraphs.line_at(text, start), ".".join(table + key)
            raise ValueError(f"line {line}: {name} is written inline, and not as a [table]")
        found.append(Statement(table, key, value, start, end))
        start = toml.skip_blank(text, end)
    return found


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end - (text[end - 1] == "\r")
