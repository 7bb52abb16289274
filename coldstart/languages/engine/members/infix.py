"""Calls that are written like operators, as in Kotlin and Scala: ``tile overlaps other``."""

from __future__ import annotations

import re

from coldstart.languages.engine.braces.calls import extend, is_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.members.reader import Reader

# Code is searched in its shape, where all that can end an operand is one letter. That gives the pattern
# a literal start, so that it is not tried at every space.
_SHAPES = bytes(ord("a") if chr(byte).isalnum() or byte in b'_?)]"' else byte for byte in range(256))
_BETWEEN_OPERANDS = re.compile(rb"a (?=a+ [a({])")
_METHOD = re.compile(r' (?<=[\w)\]"] )([a-z]\w*)(?= [\w"({])')
_LAST_WORD = re.compile(r"\w*")  # for the reversed code


def read_infix_calls(reader: Reader, reserved: str) -> None:
    """A word between two operands is a method of the first, unless it or that one is a reserved word."""
    code, words = reader.code, reader.style.keywords.union(reserved.split())
    operand = -1  # where the right operand of the last call starts, which is no method itself
    for shape in _BETWEEN_OPERANDS.finditer(
        code.encode("ascii", "replace").translate(_SHAPES), reader.header_end
    ):
        end = shape.start() + 1
        match = _METHOD.match(code, end)
        if not match or match[1] in words or end == operand:
            continue
        if code[reader.word_before(_LAST_WORD, end) : end] in words or reader.follows_keyword(end):
            continue
        operand = match.end()
        receiver = reader.string_type if code[end - 1] == '"' else reader.scope.ref_before(end)
        ref = extend(receiver, "." + match[1])
        if is_named(ref):
            reader.facts.calls.append((ref, reader.source.line(end), 1))
