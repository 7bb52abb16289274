"""Reads a Java file's package and imports, and boils the rest down to what the later passes look at.

Nothing is read from comments, literals or margins, and they are half of the text. So the code keeps
its lines but not its offsets.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import blank
from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.source import Source, letter
from coldstart.languages.engine.facts import Facts, Import

RULES = (
    scanner.LINE_COMMENT,
    scanner.BLOCK_COMMENT,
    scanner.TRIPLE_QUOTED,
    scanner.DOUBLE_QUOTED,
    scanner.SINGLE_QUOTED,
)
_COMMENT_OR_LITERAL = re.compile(f"({'|'.join(rule.pattern for rule in RULES)})")
_PACKAGE = re.compile(r"package\s+([\w.]+)\s*;")
_IMPORT = re.compile(rf"import\s+(static\s+|)({letter('$.*')}+)")
_PREAMBLE_END = re.compile(r"\{(?![^(){}]*\}[^(){}]*\))")
_EXPLICIT_ARGUMENTS = re.compile(r"\.<[\w\s.,?<>\[\]]{1,200}>(?=\s*\w)")
_CAPITALISED = re.compile(r" ([A-Z][^ .]*)")
_ONLY_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or byte in b"_$." else 32 for byte in range(256)
)


def read_source(text: str, facts: Facts) -> Source:
    """The code that follows the imports, which go into ``facts`` along with the package."""
    code = _without_comments_and_literals(text)
    start = _read_preamble(code, facts)
    above = "\n" * code.count("\n", 0, start)
    code = _EXPLICIT_ARGUMENTS.sub(lambda match: "." + blank(match[0][1:]), code[start:])
    compact = above + "\n".join(map(str.strip, code.split("\n")))
    source = Source(compact, compact)
    # Brackets that do not balance are paired by the margins.
    return source if source.is_balanced else Source(above + code, above + code)


def distinct_words(code: str) -> set[bytes]:
    """Keywords and dotted names, in UTF-8."""
    return set(code.encode(errors="replace").translate(_ONLY_WORDS).split())


def capitalised_names(words: set[bytes]) -> set[str]:
    """The heads of those dotted names that may be types or constants."""
    return set(_CAPITALISED.findall(" " + b" ".join(words).decode()))


def _without_comments_and_literals(text: str) -> str:
    pieces = _COMMENT_OR_LITERAL.split(text)
    pieces[1::2] = [
        "\n" * piece.count("\n") or " " if piece[0] == "/" else '"' + "\n" * piece.count("\n") + '"'
        for piece in pieces[1::2]
    ]
    return "".join(pieces)


def _read_preamble(code: str, facts: Facts) -> int:
    """Returns where the declarations start."""
    first_body = _PREAMBLE_END.search(code)
    position, limit = 0, first_body.start() if first_body else len(code)
    if package := _PACKAGE.search(code, 0, limit):
        facts.namespaces.append(package[1])
        position = package.end()
    line = code.count("\n", 0, position) + 1
    for match in _IMPORT.finditer(code, position, limit):
        module, _, name = match[2].rpartition(".")
        end = match.end()
        line, position = line + code.count("\n", position, end), end
        if module and name:
            facts.imports.append(Import(module, name, name.strip("*"), line, match[1] and "static"))
    return position
