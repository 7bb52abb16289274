"""Editing JSON with comments and trailing commas, in the file's own indentation and line endings.

A place is a tuple of keys and list positions, from the top. Of a repeated key the last counts.
"""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple, Union

from coldstart.agents.editors import paragraphs
from coldstart.text import jsonc

Place = tuple[Union[str, int], ...]

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_COMMENT_OR_COMMA = re.compile(r"//[^\n]*|/\*.*?\*/|,", re.S)
_INDENT = re.compile(r"[ \t]*")
_DEFAULT_STEP = "  "


class Item(NamedTuple):
    name: str | int
    start: int  # of the key, if it has one
    value_start: int
    end: int


def get(text: str, place: Place, kind: type) -> Any:
    """The dict or list at a place made of keys, empty if it is absent."""
    value = jsonc.parse(text)
    for depth in range(len(place) + 1):
        wanted = dict if depth < len(place) else kind
        if not isinstance(value, wanted):
            line = paragraphs.line_at(text, _locate(jsonc.to_plain_json(text), place[:depth]).value_start)
            name = ".".join(map(str, place[:depth])) or "the file"
            raise ValueError(f"line {line}: {name} must be {'an object' if wanted is dict else 'a list'}")
        if depth < len(place):
            assert isinstance(value, dict)
            if place[depth] not in value:
                return kind()
            value = value[place[depth]]
    return value


def put(text: str, place: Place, value: object) -> str:
    """Set a value, making the objects on the way. A position just past a list's end appends."""
    present = jsonc.parse(text)
    for depth, name in enumerate(place):
        if name not in (present if isinstance(present, dict) else range(len(present))):
            for inner in reversed(place[depth + 1 :]):
                value = {inner: value} if isinstance(inner, str) else [value]
            return _append(text, place[:depth], name, value)
        present = present[name]
    if present == value:
        return text
    plain = jsonc.to_plain_json(text)
    item = _locate(plain, place)
    indent = _indent_at(text, item.start) if "\n" in plain[item.start : item.end] else None
    return text[: item.value_start] + _render(text, value, indent) + text[item.end :]


def remove(text: str, place: Place) -> str:
    """Remove a value, and then each container that this leaves empty, up to the top."""
    plain = jsonc.to_plain_json(text)
    parent = _locate(plain, place[:-1])
    items = _items(plain, parent)
    at = max(at for at, item in enumerate(items) if item.name == place[-1])
    item = items[at]
    following = items[at + 1].start if at + 1 < len(items) else parent.end
    comma = _find_comma(text, item.end, following)
    if comma is None and at:
        comma = _find_comma(text, items[at - 1].end, item.start)
    start = len(text[: item.start].rstrip())
    before = _COMMENT_OR_COMMA.findall(text, items[at - 1].end if at else parent.value_start, start)
    after_line_comment = before and before[-1].startswith("//")
    if after_line_comment and text[item.end :].partition("\n")[0].strip(" \t\r,"):
        start = item.start  # what follows must not be drawn up into that comment
    cuts = [(start, item.end)] + ([] if comma is None else [(comma, comma + 1)])
    for begin, end in sorted(cuts, reverse=True):
        text = text[:begin] + text[end:]
    inside = text[parent.value_start + 1 :].lstrip()
    if not inside.startswith(("}", "]")):
        return text
    return remove(text, place[:-1]) if place[:-1] else text[: parent.value_start + 1] + inside


def _append(text: str, place: Place, name: str | int, value: object) -> str:
    plain = jsonc.to_plain_json(text)
    parent = _locate(plain, place)
    items = _items(plain, parent)
    closer = parent.end - 1
    at = len(text[:closer].rstrip())  # after any comment on the last item
    outer = _indent_at(text, parent.start)
    if not items:
        indent = outer + _step_of(text) if not place or "\n" in text.strip() else None
    elif "\n" in text[parent.value_start : items[0].start] + text[items[-1].end : closer]:
        indent = _indent_at(text, items[-1].start)
    else:
        indent = None
    newline = paragraphs.newline_of(text)
    added = (f'"{name}": ' if isinstance(name, str) else "") + _render(text, value, indent)
    if indent is not None:
        added = newline + indent + added
    elif items:
        added = " " + added
    if not items:
        closing = "" if indent is None or "\n" in text[at:closer] else newline + outer
        return text[:at] + added + closing + text[at:]
    last = items[-1].end
    if _find_comma(text, last, closer) is not None:
        return text[:at] + added + "," + text[at:]
    return text[:last] + "," + text[last:at] + added + text[at:]


def _render(text: str, value: object, indent: str | None) -> str:
    """Over several lines that continue at this indent, or on one line if there is none."""
    if indent is None:
        return json.dumps(value, ensure_ascii=False)
    lines = json.dumps(value, ensure_ascii=False, indent=_step_of(text))
    return lines.replace("\n", paragraphs.newline_of(text) + indent)


def _step_of(text: str) -> str:
    first_indented = re.search(r'^[ \t]+(?=")', text, re.M)
    return first_indented[0] if first_indented else _DEFAULT_STEP


def _indent_at(text: str, offset: int) -> str:
    line = text.rfind("\n", 0, offset) + 1
    return text[line : _skip(_INDENT, text, line)]


def _find_comma(text: str, start: int, end: int) -> int | None:
    return next((m.start() for m in _COMMENT_OR_COMMA.finditer(text, start, end) if m[0] == ","), None)


def _skip(pattern: re.Pattern[str], text: str, offset: int) -> int:
    match = pattern.match(text, offset)
    return match.end() if match else offset


def _locate(plain: str, place: Place) -> Item:
    start = _skip(_BETWEEN_VALUES, plain, 0)
    found = Item("", start, start, len(plain.rstrip()))
    for name in place:
        found = [item for item in _items(plain, found) if item.name == name][-1]
    return found


def _items(plain: str, container: Item) -> list[Item]:
    read = json.JSONDecoder().raw_decode
    items: list[Item] = []
    start = _skip(_BETWEEN_VALUES, plain, container.value_start + 1)
    while start < container.end - 1:
        name, value_start = len(items), start
        if plain[container.value_start] == "{":
            name, key_end = read(plain, start)
            value_start = _skip(_BETWEEN_VALUES, plain, key_end)
        items.append(Item(name, start, value_start, read(plain, value_start)[1]))
        start = _skip(_BETWEEN_VALUES, plain, items[-1].end)
    return items
