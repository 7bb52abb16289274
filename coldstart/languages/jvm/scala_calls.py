"""Scala's calls that have no parentheses: ``tile.save``, a bare ``save``, and ``retry:`` before a block."""

from __future__ import annotations

import re
from bisect import bisect_right

from coldstart.languages.engine.braces.calls import MAX_REF, extend, is_named
from coldstart.languages.engine.facts import ANY_COUNT, CALLABLE_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.members.reader import Reader

# Looking for this many names one by one costs about as much as one look at every name.
MAX_SEARCHES = 100

_BARE_NAME = re.compile(r"[a-z](?<![\w.$].)\w*\b(?! ?[({:]| = | =>| <-)")
_BLOCK_COLON = re.compile(r":(?<=\w:)(?: [\w(), ]{1,80} =>)? *\n")
# The look-ahead takes the name in one piece, without trying each shorter one in turn.
_SELECTION = re.compile(r"\.(?=([a-z]\w*))\1(?![ \t]*[({])")
# These two are for the reversed code. The second is a receiver that is one name, as most are.
_LOWER_NAME = re.compile(r"\w*[a-z](?![\w.$])")
_LONE_NAME = re.compile(r"\w*[A-Za-z_](?![\w$.]|\s+\.)")


def read_bare_calls(reader: Reader, words: set[str]) -> None:
    """The names of this file's parameterless methods. `words` are those that stand alone somewhere."""
    own = {it.short_name for it in reader.facts.symbols if it.kind in CALLABLE_KINDS and not it.min_args}
    own &= words
    for match in _bare_names(reader.code, own, reader.header_end):
        if match[0] in own:
            _add_unless_local(reader, match[0], match.start())


def read_block_calls(reader: Reader) -> None:
    for colon in _BLOCK_COLON.finditer(reader.code, reader.header_end):
        end = colon.start()
        start = reader.word_before(_LOWER_NAME, end)
        if start < end and end not in reader.bodies:
            _add_unless_local(reader, reader.code[start:end], start)


def read_selections(reader: Reader) -> None:
    source, scope, style, calls = reader.source, reader.scope, reader.style, reader.facts.calls
    code, backwards, line_starts = reader.code, reader.backwards, source.line_starts
    special, local_names = style.keywords.union(style.heads), scope.local_names()
    ref, previous, length = "?", -1, len(code)
    for match in _SELECTION.finditer(code, reader.header_end):
        dot, end = match.span()
        if dot != previous:
            lone = _LONE_NAME.match(backwards, length - dot)
            if lone and (name := lone[0][::-1]) not in special:
                ref = scope.lookup(name, dot - len(name)) if name in local_names else name
            elif (last := source.trim(dot)) != previous:
                ref = scope.ref_before(last)
        previous = end
        if ref[0] not in "?!" and len(ref) <= MAX_REF:
            ref += match[0]
        elif not is_named(ref := extend(ref, match[0])):
            continue
        calls.append((ref, bisect_right(line_starts, dot), ANY_COUNT))


def _bare_names(code: str, names: set[str], start: int) -> Iterable[re.Match[str]]:
    if len(names) > MAX_SEARCHES:
        return _BARE_NAME.finditer(code, start)
    found = []
    for name in names:
        position = start - 1
        while (position := code.find(name, position + 1)) >= 0:
            if (match := _BARE_NAME.match(code, position)) and match[0] == name:
                found.append(match)
    return sorted(found, key=re.Match.start)


def _add_unless_local(reader: Reader, name: str, start: int) -> None:
    if (
        name not in reader.style.keywords
        and not reader.code.endswith(("def ", "val ", "var ", "end "), 0, start)
        and reader.scope.lookup(name, start) == name
    ):
        reader.facts.calls.append((name, reader.source.line(start), ANY_COUNT))
