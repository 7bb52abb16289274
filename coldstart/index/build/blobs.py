"""Encoded data in a text, whose fragments are no words. In a lock file they are half of the vocabulary.

They get no postings, and the scan still finds them.
"""

from __future__ import annotations

_BASE64 = "[A-Za-z0-9+/]{24,}"
# What announces a blob, and its pattern. One that starts with a literal is searched for much faster.
_BLOBS = (
    ("sha512-", _BASE64),
    ("sha384-", _BASE64),
    ("sha256-", _BASE64),
    ("sha1-", _BASE64),
    (" h1:", _BASE64),  # go.sum
    ("base64,", _BASE64),
    (' d="', r"[Mm][-+.,\s\dMmLlHhVvCcSsQqTtAaZze]{24,}"),  # an SVG path
)


def without_blobs(text: str) -> str:
    for opening, pattern in _BLOBS:
        if opening in text:
            import re

            text = re.sub(opening + pattern, opening, text)
    return text
