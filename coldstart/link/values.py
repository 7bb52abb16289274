"""What a ref evaluates to: a hashable ``(kind, place, name)``.

=========  =============================  ====================================
kind       place                          name
=========  =============================  ====================================
TYPE       the defining file              the dotted symbol; also an instance
CALLABLE   the defining file              the dotted symbol
VARIABLE   the defining file              the dotted symbol or typed field
SUPER      the defining file              the type whose bases it stands for
MODULE     a file                         (empty)
PACKAGE    whatever its resolver chooses  whatever its resolver chooses
=========  =============================  ====================================

A collection is its element's value with ``*`` before the kind. A method that is no symbol, but whose
result is known, is that result with ``gives`` before the kind. A look-up that finds nothing gives None, so
that the next place can be tried.
"""

from __future__ import annotations

from coldstart.languages.engine import passed_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    Value = tuple[str, str, str]

TYPE, CALLABLE, VARIABLE, MODULE, PACKAGE = "type", "callable", "variable", "module", "package"
SUPER = "super"
_GIVES = "gives "
SYMBOLS = frozenset({TYPE, CALLABLE, VARIABLE})
IN_A_FILE = SYMBOLS | {MODULE}

EXTERNAL = ("external", "", "")  # certainly not of this repository: calls on it are nobody's callers
UNKNOWN = ("unknown", "", "")  # could be anything: calls on it are possible callers

NOT_CALLED = passed_names.NOT_CALLED  # look-ups take the number of arguments of the call, ANY_COUNT, or this


def library_type(name: str) -> Value:
    """As EXTERNAL, but with its name kept: the repository may have extensions of it."""
    return (EXTERNAL[0], "", name)


def is_external(value: Value) -> bool:
    return value[0] == EXTERNAL[0]


def collection_of(element: Value) -> Value:
    return ("*" + element[0], element[1], element[2])


def is_collection(value: Value) -> bool:
    return value[0][0] == "*"


def method_giving(result: Value) -> Value:
    return (_GIVES + result[0], result[1], result[2])


def given_by(method: Value) -> Value | None:
    return (method[0][len(_GIVES) :], method[1], method[2]) if method[0].startswith(_GIVES) else None


def element_of(collection: Value) -> Value:
    return (collection[0][1:], collection[1], collection[2])
