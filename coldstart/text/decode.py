"""The one place where bytes become text. Nothing is guessed: a wrong guess misreads a file silently."""

from __future__ import annotations

_BY_MARK = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
_OPENING = 8000  # as far as git looks for a NUL
_REPLACEMENT = "\ufffd"


def decode(content: bytes, declared: str = "") -> str | None:
    """The text, its lines ending in ``\\n``, or None for a binary file.

    The encoding is the declared one, else that of the byte-order mark, else UTF-8. Bytes that do not
    fit it become U+FFFD, so names in ASCII survive.
    """
    text = content.decode(declared or _BY_MARK.get(content[:2], "utf-8"), "replace").lstrip("\ufeff")
    if "\0" in text[:_OPENING]:
        return None
    if "\r" not in text:
        return text
    # A lone CR ends a line only in a file without LF; otherwise editors and git do not count it.
    return text.replace("\r\n", "\n").replace("\r", " " if "\n" in text else "\n")


def is_whole(content: bytes, text: str) -> bool:
    """Whether ``decode`` made this text of the content without replacing a byte."""
    return _REPLACEMENT not in text or text.count(_REPLACEMENT) <= content.count(_REPLACEMENT.encode())
