"""What a ref evaluates to. A look-up that finds nothing gives None, so that the next place can be tried.

==========  =============================  ==========================================================
kind        place                          name
==========  =============================  ==========================================================
TYPE        the defining file              the dotted symbol; also an instance
CALLABLE    the defining file              the dotted symbol
VARIABLE    the defining file              the dotted symbol or typed name
SUPER       the defining file              the type whose bases it stands for
MODULE      a file
PACKAGE     whatever its resolver chooses  whatever its resolver chooses
FOREIGN                                    a library's type, where the repository may extend it
COLLECTION                                 (`inner` is its element)
GIVING      that of its field, if any      that field (it is a method that is no symbol; `inner` is its result)
==========  =============================  ==========================================================
"""

from __future__ import annotations

from operator import itemgetter

from coldstart.languages.engine import passed_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple

    class Value(NamedTuple):
        kind: str
        place: str = ""
        name: str = ""
        inner: Value | None = None

else:  # `typing` and `collections` take too long to import for a query

    class Value(tuple):
        __slots__ = ()
        kind, place, name, inner = (property(itemgetter(index)) for index in range(4))

        def __new__(cls, kind, place="", name="", inner=None):
            return tuple.__new__(cls, (kind, place, name, inner))


TYPE, CALLABLE, VARIABLE, SUPER, MODULE, PACKAGE = (
    "type",
    "callable",
    "variable",
    "super",
    "module",
    "package",
)
FOREIGN, COLLECTION, GIVING = "foreign", "collection", "giving"
SYMBOLS = frozenset({TYPE, CALLABLE, VARIABLE})
IN_A_FILE = SYMBOLS | {MODULE}

EXTERNAL = Value(FOREIGN)  # certainly not of this repository: calls on it are nobody's callers
UNKNOWN = Value("unknown")  # could be anything: calls on it are possible callers

NOT_CALLED = passed_names.NOT_CALLED  # look-ups take the number of arguments of the call, ANY_COUNT, or this


def address_of(value: Value) -> tuple[str, str]:
    return value.place, value.name


def library_type(name: str) -> Value:
    return Value(FOREIGN, "", name)


def is_external(value: Value) -> bool:
    return value.kind == FOREIGN


def collection_of(element: Value) -> Value:
    return Value(COLLECTION, "", "", element)


def is_collection(value: Value) -> bool:
    return value.kind == COLLECTION


def element_of(value: Value) -> Value:
    return (value.kind == COLLECTION and value.inner) or UNKNOWN


def method_giving(result: Value, field: Value = UNKNOWN) -> Value:
    return Value(GIVING, field.place, field.name, result)
