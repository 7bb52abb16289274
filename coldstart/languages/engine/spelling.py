"""The name of a symbol as people write it, turned into the name that it is filed under."""

from __future__ import annotations

_SEPARATORS = ("::", "->", "#", "\\", ".prototype.")


def dotted(name: str) -> str:
    """``Tile::save``, ``Tile#save``, ``(*Tile).save`` and ``Tile.save(int)`` as ``Tile.save``."""
    bare = name.strip()
    if bare.startswith("(") or "(*" in bare:  # a receiver, as Go writes it
        bare = bare.replace("(*", "", 1).removeprefix("(").replace(").", ".", 1)
    before, parenthesis, _ = bare.partition("(")
    if parenthesis and bare.endswith(")") and before[-1:].strip():  # a call, or a signature
        bare = before
    for separator in _SEPARATORS:
        bare = bare.replace(separator, ".")
    return bare.replace("().", ".").strip(".")


def ends_with(name: str, ending: str) -> bool:
    """Whether a dotted name is the other one, perhaps with more of its enclosing names."""
    return name == ending or name.endswith("." + ending)


def qualified(written: str) -> str:
    """The ref of a name that a string of PHP holds, which is never relative."""
    return "\\" + written.replace("\\\\", "\\").lstrip("\\")


def accessor_names(name: str) -> tuple[str, str]:
    """The getter and the setter of a property of the JVM: ``getOpen`` and ``setOpen`` for ``open`` or ``isOpen``."""
    stem = name[2:] if name.startswith("is") and name[2:3].isupper() else name[:1].upper() + name[1:]
    return "get" + stem, "set" + stem
