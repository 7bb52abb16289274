"""Definitions of one name in several namespaces of one file.

A symbol's name leaves out its namespace, so the linker gives each of them the uses of all.
"""

from __future__ import annotations

from coldstart.languages.registry import family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Relations, Site

_FAMILIES = ("php", "csharp", "c", "java")
_OPENERS = ("namespace ", "inline namespace ", "package ")


class Twins:
    """False unless the symbol has such a twin."""

    def __init__(self, relations: Relations, path: str, symbol: Symbol) -> None:
        self._path = path
        self._homes: set[int] = set()
        same = [it for it in relations.named(path, symbol.name) if it.kind == symbol.kind]
        if len(same) < 2 or family_of(relations.language(path)) not in _FAMILIES:
            return
        between = "\n".join(
            relations.source(path)[min(it.start for it in same) : max(it.start for it in same) + 1]
        )
        if not any(opener in between for opener in _OPENERS):
            return  # mere overloads
        lines = enumerate(relations.source(path))
        self._openings = [n for n, line in lines if line.removeprefix("<?php").lstrip().startswith(_OPENERS)]
        self._homes = {self._region(it.start) for it in same}
        self._own = self._region(symbol.start)
        outermost, text = symbol.name.partition(".")[0], relations.texts[path]
        self._is_qualified = any(mark + outermost in text for mark in ("\\", ".", "::"))

    def __bool__(self) -> bool:
        return len(self._homes) > 1

    def is_meant(self, site: Site) -> bool | None:
        """Whether a use of the shared name means this one. None if there is no telling."""
        if (
            site[0] != self._path
            or self._is_qualified
            or (region := self._region(site[1])) not in self._homes
        ):
            return None
        return region == self._own

    def _region(self, line: int) -> int:
        return sum(opening <= line for opening in self._openings)
