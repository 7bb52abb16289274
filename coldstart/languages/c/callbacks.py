"""Names that C and C++ hand on rather than call (see ``engine.passed_names``).

Most functions have none of their locals declared to the scope. But a local is declared before it is
used, so a name can be a function only if its function has not said it before, except to call it.
"""

from __future__ import annotations

import re

from coldstart.languages.c.spelling import PRIMITIVES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from coldstart.languages.engine.braces.source import Source

# How far back a declaration is looked for, and how many other words that hold the name are passed.
MAX_REACH = 8000
MAX_TRIES = 8

# The name is matched in a look-ahead, so that one that is not alone is given up at once.
_HANDED_ON = re.compile(
    r"[(,={][ \t\n&]*(?=((?:[a-z]|_[a-z]|[A-Z][A-Z0-9_]*[a-z])[A-Za-z0-9_:]{2,}))\1(?=[ \t\n]*[,;)}])"
)
_FURTHER_DECLARATOR = re.compile(r"[;{]\s*\w+[\s*]+\w[\w\s,*=]{0,200},\s*\w+$")
_NO_FUNCTIONS = f"true false nullptr this errno stderr stdout {PRIMITIVES}".split()


class Callbacks:
    def __init__(self, source: Source) -> None:
        self.found: list[tuple[str, int]] = []  # each name as written, and its offset
        self.functions: set[str] = set()  # that the file has declared so far
        self._source = source
        # A file uses the same few names for its locals, so one verdict serves for all its functions.
        self._variables = set(_NO_FUNCTIONS)

    def read(self, start: int, end: int, parameters: Sequence[str] = ()) -> None:
        """An initializer, or the body of a function with these parameters."""
        variables, written = self._variables, ",".join(parameters)[:MAX_REACH]
        passed = set()
        for match in _HANDED_ON.finditer(self._source.code, start, end):
            name = match[1]
            if name in variables or match.string[match.start() - 1 : match.start() + 1] in ("==", "!="):
                continue
            if name not in passed:
                is_known = name in self.functions
                # One plain word is nearly always a variable or a field, unless this file says otherwise.
                is_plain = not is_known and name.isalnum() and name.islower()
                if is_plain or _is_variable(match, start, written):
                    if not is_known:
                        variables.add(name)
                    continue
                passed.add(name)
            self.found.append((name, match.start(1)))


def _is_variable(match: re.Match[str], start: int, parameters: str) -> bool:
    code, name, at = match.string, match[1], match.start()
    return (
        name.endswith(("_t", ":"))
        or (name[-1] == "_" and ":" not in name)
        or _says(parameters, name, 0, len(parameters))
        or _says(code, name, max(start, at - MAX_REACH), at)
        or (code[at] == "," and _is_declared(code, start, match.end()))
    )


def _says(code: str, name: str, start: int, end: int) -> bool:
    """Whether the name stands in this range as a word that is neither called nor a member."""
    for _ in range(MAX_TRIES):
        found = code.find(name, start, end)
        if found < 0:
            return False
        start = found + len(name)
        before, after = code[found - 1 : found], code[start : start + 1]
        if not (before.isalnum() or before in ("_", ".", ">") or after.isalnum() or after in ("_", "(")):
            return True
    return True


def _is_declared(code: str, start: int, end: int) -> bool:
    """`int width, height;` has the look of a list of values."""
    start = max(start, end - 200)
    statement = max(code.rfind(";", start, end), code.rfind("{", start, end))
    return statement >= 0 and bool(_FURTHER_DECLARATOR.match(code, statement, end))
