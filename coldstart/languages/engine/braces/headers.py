"""Where a local goes out of scope that is declared in the header of a loop or a condition."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.source import SEMICOLON_OR_NEWLINE, Source, stop_at

_KEYWORD = re.compile(r"\b(?:for|foreach|if|while|switch|catch|using|fixed)\s*\Z")
_CLOSER = stop_at(r"\Z")
_BODY = stop_at(r"\{")
_GOES_ON = re.compile(r"\s*(?:else\b|yield\b|do\b|\{)")
_ELSE = re.compile(r";?\s*else\b")
_INDENT = re.compile(r"\s*?([ \t]*)(?=\S)")
_MOST_LINES, _REACH = 200, 2000  # of a body without braces; characters of a header


def end_after_brackets(source: Source, opener: int) -> int:
    """For a local inside these brackets. Unless they are a header's, it lasts as long as its block."""
    code, limit = source.code, source.block_end(opener)
    if opener not in source.closers or not _KEYWORD.search(code, max(0, opener - 12), opener):
        return limit
    indent, position = _indent(code, source.line_starts[source.line(opener) - 1]), source.after(opener)
    for _ in range(_MOST_LINES):
        position = source.skip_space(position)
        if code.startswith("{", position):
            end = source.after(position)
        else:
            end = source.find(SEMICOLON_OR_NEWLINE, position, limit)
            if code.startswith("\n", end) and (_indent(code, end) > indent or _GOES_ON.match(code, end)):
                position = end
                continue
        following = _ELSE.match(code, end)
        if not following:
            return end
        position = following.end()
    return limit


def end_of_loop(source: Source, inside: int) -> int:
    """The same, given an offset directly within the brackets."""
    opener = source.opener(source.find(_CLOSER, inside, min(len(source.code), inside + _REACH)))
    is_header = opener >= 0 and source.code.endswith(("for ", "for"), 0, opener)
    return end_after_brackets(source, opener) if is_header else source.block_end(inside)


def end_of_body(source: Source, inside: int) -> int:
    """For a header without brackets."""
    body = source.find(_BODY, inside, min(len(source.code), inside + _REACH))
    return source.after(body) if source.code.startswith("{", body) else source.block_end(inside)


def _indent(code: str, position: int) -> int:
    found = _INDENT.match(code, position, position + _REACH)
    return len(found[1]) if found else 0
