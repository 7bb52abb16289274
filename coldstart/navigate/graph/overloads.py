"""Choosing among overloads that take the same number of arguments, by the arguments' types.

This reads the callers' source, so it is done only when call sites are listed one by one.
"""

from __future__ import annotations

from coldstart.languages.engine.facts import TYPE_KINDS
from coldstart.navigate.graph.argument_types import LAMBDA, NULL, UNKNOWN, argument_types, parameter_types
from coldstart.navigate.graph.relations import Relations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Site

_NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")  # each widens to the later ones
_PLAIN_NAMES = {"Integer": "int", "Character": "char", "bool": "boolean", "string": "String", "object": "Object",
                **{name.title(): name for name in (*_NUMBERS, "boolean")}}  # fmt: skip
_CLOSED = frozenset({*_NUMBERS, "boolean", "String", "[]", "Class", "Duration", "Optional", "ByteBuffer"})
_ABOVE_CLOSED = frozenset(
    {"CharSequence", "Number", "Comparable", "Serializable", "Type", "Buffer", "IEnumerable"}
)
_FAMILIES = ("List", "Set", "Map", "Exception")  # the library's names end in their family's


class Overloads:
    """The overloads of one name in one file."""

    def __init__(self, relations: Relations, path: str, symbols: list[Symbol]) -> None:
        self._relations = relations
        source = relations.source(path)
        self._parameters = [(s, parameter_types(source, s.start, s.short_name)) for s in symbols]
        self._path = path
        # In C#, another file may be a part of the same class.
        self._private = [
            s for s in symbols if path.endswith(".java") and "private" in source[s.start].split()
        ]
        self._name = symbols[0].short_name
        self._above: dict[str, set[str] | None] = {}
        self._takers: dict[Site, list[list[Symbol]]] = {}

    def takers(self, site: Site) -> list[list[Symbol]]:
        """For each call on the line, the overloads that it may be of."""
        if site not in self._takers:
            calls = argument_types(self._relations, *site, self._name)
            hidden = [] if site[0] == self._path else self._private
            self._takers[site] = [self._choose([_plain(name) for name in call], hidden) for call in calls]
        return self._takers[site]

    def _choose(self, arguments: list[str], hidden: list[Symbol]) -> list[Symbol]:
        fitting = [
            (symbol, types)
            for symbol, written in self._parameters
            for types in [[*map(_plain, written or ()), *[UNKNOWN] * len(arguments)][: len(arguments)]]
            if symbol not in hidden
            and symbol.accepts(len(arguments))
            and all(map(self._fits, arguments, types))
        ]
        differing = [at for at in range(len(arguments)) if len({types[at] for _, types in fitting}) > 1]
        exact = [
            s
            for s, types in fitting
            if differing and all(types[at] == arguments[at] != UNKNOWN for at in differing)
        ]
        return exact if len(exact) == 1 else [symbol for symbol, _ in fitting]

    def _fits(self, argument: str, parameter: str) -> bool:
        """False only when it surely cannot be passed."""
        if argument in (parameter, UNKNOWN, NULL) or parameter in (UNKNOWN, "Object"):
            return True
        if argument in _NUMBERS and parameter in _NUMBERS:
            return _NUMBERS.index(argument) < _NUMBERS.index(parameter)
        if parameter in _CLOSED:
            return False
        if argument in _CLOSED:
            return parameter in _ABOVE_CLOSED
        if argument == LAMBDA:
            return not parameter.endswith(_FAMILIES) and parameter != "Collection"
        above = self._names_above(argument)
        if above is not None:
            is_ours = self._names_above(parameter) is not None
            return parameter in above or (
                not is_ours and any(self._names_above(name) is None for name in above)
            )
        if self._names_above(parameter) is not None:
            return False  # a library's type never extends one of ours
        families = [
            next((family for family in _FAMILIES if name.endswith(family)), "")
            for name in (argument, parameter)
        ]
        return not all(families) or families[0] == families[1]

    def _names_above(self, name: str) -> set[str] | None:
        """All that the repository's types of this name extend; None if it has no such type."""
        if name not in self._above:
            self._above[name] = self._look_up_bases(name)
        return self._above[name]

    def _look_up_bases(self, name: str) -> set[str] | None:
        relations = self._relations
        own = [(path, s.name) for path in relations.defining(name) for s in relations.symbols(path)
               if s.short_name == name and s.kind in TYPE_KINDS]  # fmt: skip
        kin = own + [address for start in own for address in relations.ancestors(*start)]
        bases = [base for address in kin for symbol in relations.named(*address) for base in symbol.bases]
        return {base.rpartition(".")[2] for base in bases} if own else None


def _plain(type_name: str) -> str:
    return _PLAIN_NAMES.get(type_name, type_name)
