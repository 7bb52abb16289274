"""Uses of a function that do not look like ``name(``: as a value, or under a name that is also a keyword."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.passed_names import find_mentions
from coldstart.languages.engine.braces.source import letter
from coldstart.languages.engine.facts import CALLABLE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.members.reader import Reader

# Besides arguments and assignments: after `=>`, and on either side of `??` and of a conditional's colon.
_ALONE = re.compile(
    rf"[(,:\[=?>](?<![=!<>]=)(?<![^=]>)\s{{0,200}}(?=([A-Za-z_$]{letter('$.')}*))\1(?=[,;)\]\n]| [\]}}:]| \?\?)"
)
_NO_FUNCTIONS = frozenset(
    {"true", "false", "null", "nil", "this", "self", "_", "int", "bool", "double", "void"}
)
_ACCESSOR = re.compile(r"\(\s*(?:\w+(?:: [\w.<>?, ]{1,99})?)?\s*\)\s*(?:[{:]|=(?!=))")
_DECLARING = ("fun ", "func ", "private", "internal")


def read_mentions(reader: Reader, is_function_name: Callable[[str], bool]) -> None:
    """Method groups, tear-offs and function references. What this file declares as data is left out."""
    facts = reader.facts
    data = {it.short_name for it in facts.symbols if it.kind not in CALLABLE_KINDS}
    data.update(_NO_FUNCTIONS, (name.rpartition(".")[2] for name in facts.fields))

    def is_known(head: str, member: str) -> bool:
        name = member[1:] or head
        if name in reader.scope.declared_names:
            return True
        return is_function_name(name) and (bool(member) or name not in data)

    facts.calls += find_mentions(reader.scope, lambda _, __, at: at >= reader.header_end, is_known, _ALONE)


def read_keyword_calls(reader: Reader, pattern: re.Pattern[str]) -> None:
    """Bare calls like ``get(key)``. The pattern runs from the name, its first group, to the parenthesis."""
    source, code = reader.source, reader.code
    for match in pattern.finditer(code):
        opener = match.end() - 1
        if opener in reader.scope.not_calls or _ACCESSOR.match(code, opener):
            continue
        if not code.endswith(_DECLARING, 0, match.start()):
            count = source.count(opener) + code.startswith(" {", source.after(opener))
            reader.facts.calls.append((match[1], source.line(opener), count))
