"""Text from a repository, made safe to print."""

from __future__ import annotations

# C0 and C1 controls drive a terminal; the rest break or reorder a line, or cannot be encoded.
_UNSAFE = ((0, 8), (10, 31), (127, 159), (0x2028, 0x202E), (0x2066, 0x2069), (0xD800, 0xDFFF))


def _escape(char: str) -> str:
    code = ord(char)
    return ascii(char)[1:-1] if any(low <= code <= high for low, high in _UNSAFE) else char


def one_line(text: str) -> str:
    """A path or a name with its newlines and control characters written as escapes."""
    return text if text.replace("\t", "").isprintable() else "".join(map(_escape, text))


def printable(page: str) -> str:
    """A whole page, with nothing left in it that a terminal would act on."""
    return "\n".join(map(one_line, page.split("\n")))


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3].rstrip() + "..."


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
