"""Adding and cutting a run of whole lines, set off from its neighbours by a blank line."""

from __future__ import annotations


def newline_of(text: str) -> str:
    """The line ending that the text begins with."""
    first, found, _ = text.partition("\n")
    return "\r\n" if found and first.endswith("\r") else "\n"


def in_style_of(text: str, lines: str) -> str:
    return lines.replace("\n", newline_of(text))


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def append(text: str, paragraph: str) -> str:
    """The result ends in a newline only if the text did, so that ``cut`` can restore either."""
    if not text:
        return paragraph + "\n"
    return text + in_style_of(text, f"\n{paragraph}\n" if text.endswith("\n") else f"\n\n{paragraph}")


def prepend(text: str, paragraph: str) -> str:
    return in_style_of(text, paragraph + "\n\n") + text


def cut(text: str, start: int, end: int) -> str:
    """Remove the paragraph from ``start`` to ``end``, which is before its last line ending."""
    newline = newline_of(text)
    before, after = text[:start], text[end:]
    if not after:
        return before.removesuffix(newline).removesuffix(newline)
    after = after.removeprefix("\r").removeprefix("\n")
    if not before:
        return after.removeprefix(newline)
    if before.endswith("\n" + newline) and (not after or after.startswith(newline)):
        before = before.removesuffix(newline)
    return before + after
