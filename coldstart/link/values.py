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
RECEIVERS                                  the head that lists them: see ``choices.on_receivers``
GIVING      that of its field, if any      that field (it is a method that is no symbol; `inner` is its result)
==========  =============================  ==========================================================

A name may stand for several things, by platform or by a condition. Its value is then the first of them,
with the rest as its `others`: see `either` and `options`.
"""

from __future__ import annotations

from operator import itemgetter

from coldstart.languages.engine import passed_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import NamedTuple

    class Value(NamedTuple):
        kind: str
        place: str = ""
        name: str = ""
        inner: Value | None = None
        others: tuple[Value, ...] = ()

else:  # `typing` and `collections` take too long to import for a query

    class Value(tuple):
        __slots__ = ()
        kind, place, name, inner, others = (property(itemgetter(index)) for index in range(5))

        def __new__(cls, kind, place="", name="", inner=None, others=()):
            return tuple.__new__(cls, (kind, place, name, inner, others))


TYPE, CALLABLE, VARIABLE, SUPER, MODULE, PACKAGE = (
    "type",
    "callable",
    "variable",
    "super",
    "module",
    "package",
)
FOREIGN, COLLECTION, GIVING, RECEIVERS = "foreign", "collection", "giving", "receivers"
SYMBOLS = frozenset({TYPE, CALLABLE, VARIABLE})
IN_A_FILE = SYMBOLS | {MODULE}

EXTERNAL = Value(FOREIGN)  # certainly not of this repository: calls on it are nobody's callers
UNKNOWN = Value("unknown")  # could be anything: calls on it are possible callers
# Equal to UNKNOWN, for a bare name: either a library's member, or anything in sight.
DOUBTED = Value(UNKNOWN.kind)

NOT_CALLED = passed_names.NOT_CALLED  # look-ups take the number of arguments of the call, ANY_COUNT, or this


MAX_OPTIONS = 12


def either(values: Iterable[Value | None]) -> Value | None:
    """One value for all of these. Ours come first, and beside them a library's is of no interest."""
    each = dict.fromkeys(option for value in values if value for option in options(value))
    found = [it for it in each if it != UNKNOWN and not is_external(it)][:MAX_OPTIONS]
    if not found:
        return UNKNOWN if UNKNOWN in each else next(iter(each), None)
    first, *others = [*found, UNKNOWN] if UNKNOWN in each else found
    return Value(first.kind, first.place, first.name, first.inner, tuple(others))


def options(value: Value) -> Sequence[Value]:
    if not value.others:
        return (value,)
    return Value(value.kind, value.place, value.name, value.inner), *value.others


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
