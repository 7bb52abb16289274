"""Paths as editors and protocols write them."""

from __future__ import annotations


def path_of(address: str) -> str:
    """The path in a ``file:`` URL, or in the path of one, such as ``/c:/work``. Any other is returned as it is."""
    if address.startswith("file://"):
        host, slash, rest = address.removeprefix("file://").partition("/")
        address = slash + rest if host in ("", "localhost") else f"//{host}/{rest}"
        if "%" in address:
            from urllib.parse import unquote

            address = unquote(address, errors="surrogateescape")
    has_drive = address[:1] == "/" and address[1:2].isalpha() and address[2:4] in (":", ":/")
    return address[1:] if has_drive else address
