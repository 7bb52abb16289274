"""The code cells of a Jupyter notebook, as one text in the language of its kernel.

Lines are those of the file on disk, which is JSON: it is what a reader opens and what a diff shows.
"""

from __future__ import annotations

import json
import re

from coldstart.languages.engine.blanking import blank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Facts

_TOKEN = re.compile(r'"([^"\\\n]*(?:\\.[^"\\\n]*)*)"(\s*:)?|[{}]')
_ESCAPE = re.compile(r"\\(?:u\w{4}|.)")
_SAME_LENGTH = {"\\n": " \n", '\\"': ' "', "\\\\": " \\", "\\t": "  ", "\\r": "  ", "\\/": " /"}
_TIMING = re.compile(r"(?m)^([ \t]*)%(?:time|timeit|prun) +")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:[%!](?=[%!\w./])|\w+ = [%!]).*")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")
_CELL_DEPTH = 2


def extract(text: str, extract_code: Callable[[str], Facts]) -> Facts:
    pieces, lines, line, counted = [], [0], 1, 0
    for cell in _code_cells(text):
        ends_line = True
        for start, end in cell:
            line, counted = line + text.count("\n", counted, start), start
            piece = _decoded(text[start:end])
            if piece:
                lines += [line] * (piece.count("\n", 0, -1) + (1 if ends_line else 0))
                ends_line = piece.endswith("\n")
            pieces.append(piece)
        pieces.append("" if ends_line else "\n")
    facts = extract_code(_MAGIC.sub(r"\1pass", _TIMING.sub(r"\1", "".join(pieces))))
    _renumber(facts, lambda number: lines[min(number, len(lines) - 1)] or 1)
    return facts


def visible(text: str, mask: Callable[[str], str]) -> str:
    """The file with only its code in sight, at the same offsets. ``mask`` hides comments and strings."""
    pieces: list[str] = []
    done = 0
    for cell in _code_cells(text):
        sources = [
            _ESCAPE.sub(lambda it: _SAME_LENGTH.get(it[0], "_" * len(it[0])), text[a:b]) for a, b in cell
        ]
        code, position = mask(_without_padding("".join(sources))), 0
        for start, end in cell:
            pieces += blank(text[done:start]), code[position : position + end - start].replace("\n", ";")
            position, done = position + end - start, end
    return "".join(pieces) + blank(text[done:])


def _without_padding(source: str) -> str:
    """The space that stands for the backslash of an escape must not part a prefix or a tripled quote."""
    source = source.replace(' " " "', '"""   ').replace(' \\ "', '  \\"').replace(" \\ \\", "  \\\\")
    return re.sub(r'(?<!\w)([fFrR]{1,2}) "', r'\1" ', source)


def _code_cells(text: str) -> list[list[tuple[int, int]]]:
    """For each, the range of every string of its source, without the quotes."""
    cells, depth, key, is_code = [], 0, "", False
    source: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(text):
        if token[0] == "}" and depth == _CELL_DEPTH:
            if is_code and source and not _OTHER_LANGUAGE.match(text, *source[0]):
                cells.append(source)
            source, is_code = [], False
        if token[1] is None:
            depth += 1 if token[0] == "{" else -1
        elif depth == _CELL_DEPTH and token[2]:
            key = token[1]
        elif depth == _CELL_DEPTH and key == "source":
            source.append(token.span(1))
        elif depth == _CELL_DEPTH and key == "cell_type":
            is_code = token[1] == "code"
    return cells


def _decoded(written: str) -> str:
    try:
        return str(json.loads(f'"{written}"', strict=False)).replace("\r\n", "\n")
    except ValueError:
        return "\n"


def _renumber(facts: Facts, on_disk: Callable[[int], int]) -> None:
    for symbol in facts.symbols:
        symbol.start, symbol.end = on_disk(symbol.start), on_disk(symbol.end)
    for entry in facts.imports:
        entry.line = on_disk(entry.line)
    facts.calls = [(ref, on_disk(line), count) for ref, line, count in facts.calls]
    facts.hints = [(kind, value, on_disk(line)) for kind, value, line in facts.hints]
    for ranges in facts.locals.values():
        ranges[:] = [item if isinstance(item, str) else on_disk(item) for item in ranges]
