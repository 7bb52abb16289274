"""Where a declaration ends when no semicolon says so.

It ends before the first line, outside its brackets, that is indented no deeper than its own, unless
that line or the one before plainly carries it on. This one rule covers expression bodies, accessors
below a property, and Scala's indented blocks.
"""

from __future__ import annotations

import re
from bisect import bisect_right

from coldstart.languages.engine.braces.source import stop_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.braces.source import Source

# Each depth costs a compiled pattern, so anything deeper counts as this deep.
MAX_INDENT = 64

_INDENT = re.compile(rf"[ \t]{{0,{MAX_INDENT}}}")
# The lines of a masked string start with a quote, whatever their indentation was.
_CARRIES_ON = r'[.:=]|\?[.:?]|&&|\|\||->|(?:else|catch|finally|extends|with|where|yield|then)\b|(?<=\n)"'
_UNFINISHED = ("=", "&&", "||", " +", ".", ",")
_STOPS: dict[tuple[str, int], re.Pattern[str]] = {}


def line_start(source: Source, position: int) -> int:
    return source.line_starts[source.line(position) - 1]


def indentation(source: Source, position: int) -> int:
    """That of the line which holds this offset."""
    start = source.line_starts[bisect_right(source.line_starts, position) - 1]
    return _INDENT.match(source.code, start).end() - start  # type: ignore[union-attr]


def find_end(source: Source, position: int, indent: int, marks: str = "") -> int:
    """The offset of the newline or bracket that ends the declaration, or of an earlier match of `marks`."""
    stops = _STOPS.get((marks, indent))
    if not stops:
        dedent = rf"\n[ \t]{{0,{indent}}}(?=\S)(?!{_CARRIES_ON})"
        stops = _STOPS[marks, indent] = stop_at(f"{marks}|{dedent}" if marks else dedent)
    while True:
        stop = source.find(stops, position, len(source.code))
        if not source.code.startswith("\n", stop) or not _runs_on(source, stop, indent):
            return stop
        position = stop + 1


def _runs_on(source: Source, newline: int, indent: int) -> bool:
    """Whether the line before is unfinished or the next opens its body. An empty line rules out both."""
    code = source.code
    if code[newline - 1] == "\n":
        return False
    if code.endswith(_UNFINISHED, 0, source.trim(newline)):
        return indentation(source, newline + 1) >= indent
    return code.startswith("{", source.skip_space(newline))
