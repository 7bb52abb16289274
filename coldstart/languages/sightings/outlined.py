"""Which occurrences are the definitions and imports of a file's outline, which has only their lines."""

from __future__ import annotations

from bisect import bisect_left

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.languages.sightings.sighting import DEFINED, IMPORTED, NAMED, SIGILS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Import, Symbol
    from coldstart.languages.sightings.chains import Chains
    from coldstart.languages.sightings.sighting import Sighting

_IMPORTING = ("import ", "from ", "use ", "pub use ", "using ", "global using ", "export ", "pub(crate) use ")
_MOST_BEFORE = 20  # occurrences in the annotations of a definition, or on its line


def mark_definitions(code: Chains, name: str, symbols: list[Symbol], sightings: list[Sighting]) -> None:
    bare, first = name.lstrip(SIGILS), 0
    for symbol in sorted([it for it in symbols if it.name.endswith(bare)], key=lambda it: it.start):
        if symbol.short_name.lstrip(SIGILS) != bare or symbol.kind in ("extension", "component"):
            continue
        while first < len(sightings) and (sightings[first].line < symbol.start or sightings[first].symbol):
            first += 1
        inside = [
            it for it in sightings[first : first + _MOST_BEFORE] if it.line <= symbol.end and not it.symbol
        ]
        named = [it for it in inside if it.form == NAMED and not _is_in_annotation(code, it)]
        # A quoted key, or one of a data file, is not in code.
        on_line = [it for it in named or inside if it.line == (named[0].line if named else symbol.start)]
        if on_line:
            chosen = next((it for it in on_line if _looks_defined(code, it, symbol)), on_line[0])
            chosen.form, chosen.symbol = DEFINED, symbol


def _is_in_annotation(code: Chains, sighting: Sighting) -> bool:
    before = code.line_before(sighting.start)
    if not before.startswith(("@", "#[", "[")) or code.language.family == "ruby":
        return False
    return " " not in before or sum(map(before.count, "([")) > sum(map(before.count, ")]"))


def _looks_defined(code: Chains, sighting: Sighting, symbol: Symbol) -> bool:
    """Tells the second from the first in ``Color Color { get; }`` and ``func (s Shape) Shape()``."""
    following = code.skip(sighting.end, " ?")
    if symbol.kind in CALLABLE_KINDS:
        return code.at(following) in "(<[=:"
    return not code.language.type_first or symbol.kind in TYPE_KINDS or not code.is_letter(following)


def mark_imports(code: Chains, name: str, imports: list[Import], sightings: list[Sighting]) -> None:
    named = [it for it in sightings if it.form == NAMED]
    lines = [it.line for it in named]
    for entry in imports:
        is_bound = name in (entry.name, entry.alias.partition("~")[0])
        if not is_bound and name not in entry.module:
            continue
        first, end = bisect_left(lines, entry.line), bisect_left(lines, entry.line + 1)
        chosen = [it for it in named[first : min(end, first + _MOST_BEFORE)] if it.form == NAMED]
        if chosen and not code.line_before(chosen[0].start).startswith(_IMPORTING):
            chosen = chosen[:1] if is_bound else []
        elif first == end and is_bound:
            nearest = named[max(0, first - 1) : end + 1]
            chosen = [it for it in nearest if it.form == NAMED and _is_listed(code, it, entry.line)][:1]
        for sighting in chosen:
            sighting.form, sighting.entry, sighting.ref = IMPORTED, entry, name


def _is_listed(code: Chains, sighting: Sighting, line: int) -> bool:
    """Whether it is in a list of several lines that opens or closes on this one."""
    opener, start = code.enclosing(sighting.start), sighting.start
    if opener < 0:
        return code.at(code.trim(start) - 1) == "\\"
    first = sighting.line - code.code.count("\n", opener, start)
    return line in (first, sighting.line + code.code.count("\n", start, code.closer(opener)))
