"""The names of types as they are written, which tell overloads apart where refs cannot.

A ref makes one thing of ``int`` and ``String``, and of ``List<Tile>`` and ``Tile[]``. So for Java and C#
``config["written"]`` has the name for each member with such a type, and ``config["overloads"]`` has those
of the parameters of each method that shares its name, in the order of the symbols.
"""

from __future__ import annotations

from coldstart.system.memo import Memo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Facts, Symbol

ANY, ARRAY = "?", "[]"
NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")  # each widens to the later ones

_SAME = {"Integer": "int", "Character": "char", "bool": "boolean", "string": "String", "object": "Object",
         **{name.title(): name for name in (*NUMBERS, "boolean")}}  # fmt: skip
_MOST_REMEMBERED = 50_000


def _plain(written: str) -> str:
    if written.endswith("]"):
        return ARRAY
    name = "".join(written.partition("<")[0].split()[-1:]).rstrip("?")
    # As in T, VR or TKey.
    is_variable = (name.isupper() and len(name) < 4) or (name[:1] == "T" and name[1:2].isupper())
    if not name or is_variable or written.endswith("...") or name in ("var", "dynamic"):
        return ANY
    return _SAME.get(name, name)


# A type's name without its arguments, boxed or not. ANY rules nothing out.
plain = Memo(_plain, _MOST_REMEMBERED).__getitem__


class WrittenTypes:
    def __init__(self) -> None:
        self._members: list[tuple[Symbol, str]] = []
        self._parameters: dict[Symbol, list[tuple[str, str]]] = {}

    def add(self, symbol: Symbol, written: str, parameters: list[tuple[str, str]] | None = None) -> None:
        """A member, its type or result, and the name and type of each of its parameters."""
        if written and written != "void" and written != symbol.type:
            self._members.append((symbol, written))
        if parameters is not None:
            self._parameters[symbol] = parameters

    def finish(self, facts: Facts) -> None:
        """Runs when the symbols have their dotted names."""
        written: dict[str, str] = {}
        for symbol, text in self._members:
            name = plain(text)
            written[symbol.name] = name if written.get(symbol.name, name) == name else ANY
        namesakes: dict[str, list[Symbol]] = {}
        for symbol in facts.symbols:
            if symbol in self._parameters:
                namesakes.setdefault(symbol.name, []).append(symbol)
        overloads = {
            name: [[plain(text) for _, text in self._parameters[symbol]] for symbol in symbols]
            for name, symbols in namesakes.items()
            if len(symbols) > 1
        }
        facts.config.update(
            (key, table) for key, table in (("written", written), ("overloads", overloads)) if table
        )
