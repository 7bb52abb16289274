"""Hides text and keeps its offsets and lines. A query may import this, so it needs no ``re``."""

from __future__ import annotations

SPACE, QUOTE = " ", '"'
_FILLS = {fill: bytes(10 if byte == 10 else ord(fill) for byte in range(256)) for fill in (SPACE, QUOTE)}


def blank(text: str, fill: str = SPACE) -> str:
    """The text with everything but its newlines replaced by ``SPACE`` or ``QUOTE``."""
    if "\n" in text:
        return text.encode("ascii", "replace").translate(_FILLS[fill]).decode()
    return fill * len(text)
