"""Conditional compilation in C# and Swift, where nothing is evaluated.

Every branch is kept, so that each platform's definitions are found. Only when a branch stops in the
middle of something are the later ones rival spellings of that same thing, and the first stands for all.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import blank

_DIRECTIVE = re.compile(
    r"#[ \t]*(?:(if)|(else|elif|elseif)|(endif)|region|endregion|pragma|nullable|define)\b.*"
)


def select_branches(code: str, endings: str = "") -> str:
    """Masked code without directives or rival branches. A whole branch ends in one of `endings`, if given."""
    pieces: list[str] = []
    position, balance, last = 0, 0, ""
    conditionals: list[tuple[int, bool]] = []  # the balance at its start, and whether it is itself dropped
    is_dropped = False
    for directive in _DIRECTIVE.finditer(code):
        chunk, position = code[position : directive.start()], directive.end()
        pieces += blank(chunk) if is_dropped else chunk, blank(directive[0])
        if conditionals and not is_dropped:
            balance += chunk.count("{") - chunk.count("}") + chunk.count("(") - chunk.count(")")
            last = chunk.rstrip()[-1:] or last
        if directive[1]:
            conditionals.append((balance, is_dropped))
            last = ""
        elif directive[2] and conditionals:
            is_unfinished = balance != conditionals[-1][0] or last not in (endings or last)
            is_dropped = conditionals[-1][1] or is_unfinished
        elif directive[3] and conditionals:
            is_dropped = conditionals.pop()[1]
    return "".join(pieces) + code[position:]
