"""Finds the names that stand alone as a value (see ``languages.mentions``)."""

from __future__ import annotations

import re
from bisect import bisect_left

from coldstart.languages.mentions import NOT_CALLED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from coldstart.languages.braces.calls import Scope
    from coldstart.languages.facts import Call

_ALONE = re.compile(
    r"(?:[(,:{\[]|=(?<![=!<>]=)|return )\s{0,200}([A-Za-z_$][\w$]{0,80})(\.[\w$]{1,80}|)(?=[,;)\]}\n]| [\]}])"
)


def find_mentions(scope: Scope, may_be_function: Callable[[str, str, int], bool]) -> Iterator[Call]:
    """Most such names are plain values, so the language is asked about each (head, ``.member``, offset)."""
    source = scope.source
    parameter_lists = sorted(opener for opener in scope.not_calls if opener in source.closers)
    for match in _ALONE.finditer(scope.source.code):
        head, member = match.groups()
        start = match.start(1)
        if not may_be_function(head, member, start):
            continue
        latest = bisect_left(parameter_lists, start)
        if latest and start < source.closers[parameter_lists[latest - 1]]:
            continue
        ref = scope.lookup(scope.style.heads.get(head, head), start)
        is_itself = ref.rpartition(".")[2] == head  # and no local variable
        if ref[0] not in "?!" and (member or is_itself):
            yield ref + member, source.line(start), NOT_CALLED
