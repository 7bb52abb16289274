"""Working out which symbols a user's name for one fits."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.languages.engine.facts import FIELD
from coldstart.languages.engine.spelling import dotted, ends_with
from coldstart.text.terms import squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Definition
    from coldstart.navigate.graph.relations import Relations

_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_MOST_OWNERS = 15  # types of one name whose ancestors are searched for a member


def matching_symbols(symbols: list[Symbol], name: str) -> list[Symbol]:
    """By dotted name, else by its end, else by its end in any case and style."""
    wanted = _bare(dotted(name))
    return (
        [symbol for symbol in symbols if symbol.name == name or _bare(symbol.name) == wanted]
        or [symbol for symbol in symbols if ends_with(_bare(symbol.name), wanted)]
        or [symbol for symbol in symbols if ends_with(squash(_bare(symbol.name)), squash(wanted))]
    )


def is_spelled(symbol: Symbol, given: str) -> bool:
    """Whether the last name was given letter for letter, and not in another case or style."""
    return symbol.name == given or _bare(symbol.short_name) == _bare(dotted(given)).rpartition(".")[2]


def definitions_of(
    relations: Relations, given: str, admits: Callable[[str], bool] | None = None
) -> list[Definition]:
    """One for each file and dotted name, product code first. Keys and headings count only where no code does."""
    name = _bare(dotted(given))
    if not name or "/" in name:
        return []
    before, dot, last = name.rpartition(".")
    homes = {path for mark in ("", "@", "#") for path in relations.defining(before + dot + mark + last)}
    found = _definitions(relations, sorted(filter(admits, homes)), name)
    found = [entry for entry in found if entry[1].kind != "constructor"] or found
    code = [entry for entry in found if relations.role(entry[0]) not in (roles.DATA, roles.PROSE)]
    # A field and its getter may share a dotted name, for which the getter then stands.
    found = sorted(code or found, key=lambda entry: entry[1].kind == FIELD)
    distinct = {(path, _bare(symbol.name)): symbol for path, symbol in reversed(found)}
    if len({name for _, name in distinct}) == 1:  # in C and C++, the definition stands for its declarations
        distinct = {
            key: symbol for key, symbol in distinct.items() if not key[0].endswith(_HEADERS)
        } or distinct
    order = sorted(distinct, key=lambda key: (relations.is_test(key[0]), key))
    return [(key[0], distinct[key]) for key in order]


def _bare(name: str) -> str:
    """Without the mark of a Ruby field or of a private one in JavaScript."""
    return name.replace(".@", ".").replace(".#", ".").lstrip("@#")


def _definitions(relations: Relations, paths: list[str], name: str) -> list[Definition]:
    """As written, then inherited, then qualified by modules (``shop.utils.greet``), then in any case."""
    loose: list[Definition] = []
    while True:
        found = [
            (path, symbol) for path in paths for symbol in matching_symbols(relations.symbols(path), name)
        ]
        exact = [(path, symbol) for path, symbol in found if ends_with(_bare(symbol.name), name)]
        exact = exact or _inherited(relations, paths, name)
        loose = loose or found
        if exact or "." not in name:
            # `flask.url_for` is the function of that module, and `tile.save` still the method of Tile.
            free = [entry for entry in exact if entry[1].name == name]
            return (free or loose) if loose and loose is not found else exact or loose
        qualifier, _, name = name.partition(".")
        paths = [path for path in paths if _is_within(relations, path, qualifier)]


def _inherited(relations: Relations, paths: list[str], name: str) -> list[Definition]:
    """For ``Type.member``: the nearest definition among the ancestors of each type of that name."""
    owner, _, member = name.rpartition(".")
    found = []
    for path in relations.defining(owner)[:_MOST_OWNERS] if owner and paths else ():
        for place, base in relations.ancestors(path, owner):
            symbols = relations.named(place, f"{base}.{member}") if place in paths else []
            if symbols:
                found += [(place, symbol) for symbol in symbols]
                break
    return found


def _is_within(relations: Relations, path: str, module: str) -> bool:
    names = ".".join([path, relations.snapshot.root, *relations.facts(path).namespaces])
    return squash(module) in squash(names).replace("/", ".").split(".")
