"""One whole-word occurrence of a name, sorted."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    # (path, dotted name); a module has the name ""
    Address = tuple[str, str]

# Roles. A mention is in a string, a comment, a template, data or a language that is not parsed.
DEFINITION, CALL, USE, MENTION = "definition", "call", "use", "mention"
# Accesses, of a use. The definition of a field that is first set there is a WRITE too.
READ, WRITE, TYPE, IMPORT = "read", "write", "type", "import"
# Standings, of all but a mention. LOCAL is also a parameter, a label or a part of a longer name.
RESOLVED, POSSIBLE, LOCAL, LIBRARY = "resolved", "possible", "local", "library"
# The last of the meanings of a member whose receiver may also be something unknown: `(tile ?? other).size`.
ANY_OTHER = "", ""


class Occurrence:
    """``Sorter.means`` tells whether it is a given symbol's."""

    __slots__ = (
        "path",
        "line",
        "column",
        "role",
        "access",
        "standing",
        "meanings",
        "is_member",
        "is_indirect",
        "owners",
    )

    def __init__(self, path: str, line: int, column: int) -> None:
        self.path = path
        self.line = line
        self.column = column  # in characters, from 0
        self.role = MENTION
        self.access = ""
        self.standing = ""
        # The symbols that it is RESOLVED to; if POSSIBLE, none or all it may be.
        self.meanings: Sequence[Address] = ()
        self.is_member = False  # it is taken from something: `order.total`
        self.is_indirect = False  # and that is itself a member or a result: `request.user.total`
        # Where it was looked up, if that is known: the receiver's type or module, then that type's bases.
        self.owners: Sequence[Address] = ()
