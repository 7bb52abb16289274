"""Bytes as people save them, to text whose lines end in ``\\n``."""

from __future__ import annotations

_BOMS = (
    (b"\xef\xbb\xbf", "utf-8"),
    (b"\xff\xfe\0\0", "utf-32-le"),
    (b"\0\0\xfe\xff", "utf-32-be"),
    (b"\xff\xfe", "utf-16-le"),
    (b"\xfe\xff", "utf-16-be"),
)
_SNIFF_BYTES = 8000  # as far as git looks for a NUL
# What a coding comment may name. Not any codec: some are not text encodings at all.
_DECLARABLE = ("latin", "iso-8859", "iso8859", "cp", "windows-", "shift", "sjis", "euc", "gb", "big5", "koi8")


def decode(content: bytes) -> str | None:
    """The text, without a BOM, or None for a binary file. Never fails."""
    text = _decode_characters(content)
    if text is None or "\r" not in text:
        return text
    # A lone CR ends a line only in a file without LF; otherwise editors and git do not count it.
    return text.replace("\r\n", "\n").replace("\r", " " if "\n" in text else "\n")


def _decode_characters(content: bytes) -> str | None:
    for mark, encoding in _BOMS:
        if content.startswith(mark):
            text = content.decode(encoding, "replace").lstrip("\ufeff")
            return None if "\0" in text[:_SNIFF_BYTES] else text
    head = content[:_SNIFF_BYTES]
    if b"\0" in head:
        return _decode_unmarked_utf16(content, head)
    try:
        return content.decode()
    except UnicodeDecodeError:
        return _decode_legacy(content)


def _decode_unmarked_utf16(content: bytes, head: bytes) -> str | None:
    for high_bytes, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if high_bytes.count(0) > 0.7 * len(high_bytes):
            text = content.decode(encoding, "replace")
            return text if "".join(text[:_SNIFF_BYTES].split()).isprintable() else None
    return None


def _decode_legacy(content: bytes) -> str | None:
    head = content[:_SNIFF_BYTES]
    if len(head) - len(head.translate(None, bytes(range(8)) + bytes(range(14, 27)))) > len(head) // 50:
        return None
    declared = _try(content, _declared_encoding(head))
    if declared is not None:
        return declared
    damaged = content.decode(errors="replace")
    bad = damaged.count("\ufffd")
    if len(damaged) - len(damaged.encode("ascii", "ignore")) - bad > 2 * bad:
        return damaged  # UTF-8 with a few bad bytes
    for encoding in ("cp932", "euc_jp"):
        text = _try(content, encoding)
        if text is not None and _looks_japanese(text):
            return text
    return _try(content, "cp1252") or content.decode("latin-1")


def _try(content: bytes, encoding: str) -> str | None:
    try:
        return content.decode(encoding) if encoding else None
    except (UnicodeError, LookupError):
        return None


def _declared_encoding(head: bytes) -> str:
    opening = b" ".join(head.split(b"\n")[:2]).decode("latin-1").lower()
    words = opening.partition("coding")[2].translate(str.maketrans(":=\"';?", "      ")).split()
    return words[0] if words and words[0].startswith(_DECLARABLE) else ""


def _looks_japanese(text: str) -> bool:
    """Latin-1 often decodes as Shift-JIS too, but then into lone kanji and half-width katakana."""
    wide = [at for at, char in enumerate(text[:50_000]) if char > "\x7f"]
    full_width = {at for at in wide if "\u3000" <= text[at] <= "\u9fff" or "\uff00" < text[at] < "\uff60"}
    in_runs = sum(1 for at in full_width if at + 1 in full_width or at - 1 in full_width)
    return in_runs * 2 > len(wide)
