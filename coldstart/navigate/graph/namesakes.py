"""A second look at linked calls, by how they are written, for what a ref does not tell.

That is whether the class or an instance is called, where both have the method, and Swift's argument labels.
"""

from __future__ import annotations

from coldstart.languages.registry import family_of
from coldstart.languages.sightings.sighting import WORD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Relations, Site

_MOST_HEADER_LINES = 20


def look_again(relations: Relations, path: str, symbol: Symbol, sure: set[Site], doubtful: set[Site]) -> None:
    """Takes out of ``sure`` the sites that are, or may be, another's."""
    family = family_of(relations.language(path))
    if family == "swift" and symbol.kind in ("method", "function"):
        header = _header(relations, path, symbol)
        misfits = {
            site for site in sure if not _fits_labels(relations.line(*site), symbol.short_name, header)
        }
        sure -= misfits
        doubtful |= misfits
    elif family in ("javascript", "ruby") and len(twins := relations.named(path, symbol.name)) > 1:
        if len({_is_static(relations, path, it) for it in twins}) == 1:
            return
        own = _is_static(relations, path, symbol)
        for site in list(sure):
            sides = _sides(relations, site, symbol.short_name)
            if own not in sides:
                sure.remove(site)
                doubtful.update(() if sides else [site])


def _header(relations: Relations, path: str, symbol: Symbol) -> str:
    end = min(symbol.end, symbol.start + _MOST_HEADER_LINES)
    return " ".join(relations.source(path)[symbol.start : end + 1])


def _fits_labels(line: str, name: str, header: str) -> bool:
    """Whether a call on the line starts with no label, or with one that the header has."""
    labels = [rest.partition(":")[0] for rest in line.split(name + "(")[1:]]
    parameters = header.partition(name)[2].replace("(", ",").split(",")
    known = {part.replace(":", " ").split()[0].strip("`") for part in parameters if part.strip(" :\t")}
    return not labels or any(label in known or not label.isidentifier() for label in labels)


def _is_static(relations: Relations, path: str, symbol: Symbol) -> bool:
    before = _header(relations, path, symbol).partition(symbol.short_name + "(")[0]
    if family_of(relations.language(path)) != "ruby":
        return "static" in before.partition("{")[0].split()
    lines = relations.source(path)
    own = lines[symbol.start]
    if "." + symbol.short_name in own.partition("(")[0]:
        return True
    outer = (it for it in lines[symbol.start : 0 : -1] if it.strip() and _indent(it) < _indent(own))
    blocks = (it.strip() for it in outer if it.lstrip().startswith(("class", "module")))
    return next(blocks, "").startswith(("class <<", "class_methods"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _sides(relations: Relations, site: Site, name: str) -> set[bool]:
    """For each call of the name on the line, whether it is made on the class."""
    sides = set()
    pieces = relations.line(*site).split(name)
    for before, after in zip(pieces, pieces[1:]):
        if before.endswith((*WORD, "def ", "def self.")) or after.startswith(tuple(WORD)):
            continue
        chain = before[:-1].rstrip("?&!") if before.endswith(".") else "self"
        receiver = chain[len(chain.rstrip(WORD)) :]
        if receiver not in ("self", "this", "super"):
            is_class = receiver.lstrip("_")[:1].isupper() and not receiver.isupper()
            sides.add(is_class or receiver in ("class", "constructor"))
        elif caller := relations.enclosing(*site):
            sides.add(caller.kind == "class" or _is_static(relations, site[0], caller))
    return sides
