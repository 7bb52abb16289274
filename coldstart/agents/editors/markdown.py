"""Our import line and our marked block in a rules file. Both are recognised as the Node tool writes them."""

from __future__ import annotations

import re

from coldstart.agents.editors import paragraphs
from coldstart.text import marks

START, END = marks.BLOCK_START, marks.BLOCK_END
_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})([^`\n]*)$", re.M)


def add_line(text: str, line: str) -> str:
    return text if _spans_outside_code(text, line) else paragraphs.append(text, line)


def remove_line(text: str, line: str) -> str:
    return _cut_all(text, _spans_outside_code(text, line))


def put_block(text: str, body: str, on_top: bool = False) -> str:
    """Refresh the block where it stands, or else add it."""
    block = f"{START}\n{body.strip()}\n{END}"
    spans = _spans_of_blocks(text)
    if not spans:
        return paragraphs.prepend(text, block) if on_top else paragraphs.append(text, block)
    (start, end), text = spans[0], _cut_all(text, spans[1:])
    return text[:start] + paragraphs.in_style_of(text, block) + text[end:]


def remove_block(text: str) -> str:
    return _cut_all(text, _spans_of_blocks(text))


def _cut_all(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        text = paragraphs.cut(text, start, end)
    return text


def _spans_of_line(text: str, line: str) -> list[tuple[int, int]]:
    return [match.span() for match in re.finditer(rf"^[ \t]*{re.escape(line)}[ \t]*(?=\r?$)", text, re.M)]


def _spans_outside_code(text: str, line: str) -> list[tuple[int, int]]:
    """In a fenced block, an import is only an example."""
    fences: list[tuple[int, int]] = []
    opening = None
    for mark in _FENCE.finditer(text):
        if opening is None:
            opening = mark
        elif mark[1].startswith(opening[1]) and not mark[2].strip():
            fences.append((opening.start(), mark.end()))
            opening = None
    return [span for span in _spans_of_line(text, line) if not any(a < span[0] < b for a, b in fences)]


def _spans_of_blocks(text: str) -> list[tuple[int, int]]:
    ends = [end for _, end in _spans_of_line(text, END)]
    starts = [start for start, _ in _spans_of_line(text, START)]
    spans = []
    for start, following in zip(starts, [*starts[1:], len(text)]):
        end = next((end for end in ends if start < end <= following), None)
        if end is None:  # where our text stops and the user's resumes cannot be told
            raise ValueError(f"line {paragraphs.line_at(text, start)}: {START} has no {END}")
        spans.append((start, end))
    return spans
