"""Finds the names that stand alone as a value (see ``engine.passed_names``)."""

from __future__ import annotations

import re
from bisect import bisect_left

from coldstart.languages.engine.braces.source import letter
from coldstart.languages.engine.passed_names import NOT_CALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from coldstart.languages.engine.braces.calls import Scope
    from coldstart.languages.engine.facts import Call

# The name is matched in a look-ahead, so that one that is not alone is given up at once.
_ALONE = re.compile(
    rf"[(,:{{\[=](?<![=!<>]=)\s{{0,200}}(?=([A-Za-z_$]{letter('$.')}*))\1(?=[,;)\]}}\n]| [\]}}])"
)


def find_mentions(
    scope: Scope,
    may_be_function: Callable[[str, str, int], bool],
    is_known: Callable[[str, str], bool] = lambda head, member: True,
    alone: re.Pattern[str] = _ALONE,
) -> Iterator[Call]:
    """Most such names are plain values, so the language is asked about each (head, ``.member``, offset).

    ``is_known`` is asked before that, and what it turns down once is not looked at again.
    ``alone`` finds the names, as its first group, in a language that has more places for them.
    """
    source = scope.source
    parameter_lists = sorted(source.closers.keys() & scope.not_calls)
    plain: set[str] = set()
    for match in alone.finditer(source.code.replace("return ", "return(")):
        written = match[1]
        if written in plain:
            continue
        head, dot, member = written.partition(".")
        start, member = match.start(1), dot + member
        if "." in member[1:] or member == "." or not is_known(head, member):
            plain.add(written)
            continue
        if not may_be_function(head, member, start):
            continue
        latest = bisect_left(parameter_lists, start)
        is_declared = match[0][0] in "(,:{["  # and not the default of a parameter
        if is_declared and latest and start < source.closers[parameter_lists[latest - 1]]:
            continue
        ref = scope.lookup(scope.style.heads.get(head, head), start)
        is_itself = ref.rpartition(".")[2].partition("~")[0] == head  # and no local variable
        if ref[0] not in "?!" and (member or is_itself):
            yield ref + member, source.line(start), NOT_CALLED
