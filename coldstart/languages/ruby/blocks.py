"""Pair Ruby's block keywords with their `end`, in code whose literals are blanked."""

from __future__ import annotations

import re

# Each alternative starts with a plain letter, which lets the engine skip to the candidates.
_KEYWORDS = ("def", "class", "module", "if", "unless", "while", "until", "case", "begin", "for", "do", "end")
_KEYWORD = re.compile(
    "(?:" + "|".join(rf"{word}(?<![\w.@$:]{word})" for word in _KEYWORDS) + r")(?![\w?!]|:(?!:))"
)
# A method's name is of word characters, and of anything outside ASCII.
_DEF_HEADER = re.compile(
    r"""[ \t]+ (?:(?P<receiver>[@$]*\w+)\.)?
        (?P<name>[^\x00-/:-@\[-^`{-\x7f]+(?:[?!]|=(?=[(\s]))? | \[\]=? | [-+*/%<>=!~^&|`]+@?)
        (?: [ \t]*\( (?P<parenthesized>(?:[^()]|\((?:[^()]|\([^()]*\))*\)){0,2000}) \)
          | [ \t]+ (?P<bare>[\w*&][^\n;]{0,300}) )?
        (?P<endless>[ \t]*=(?![=~>]))?""",
    re.X,
)
_TYPE_HEADER = re.compile(
    r"""[ \t]* (?: (?P<singleton><<) | (?:::)?(?P<name>(?:\w+::)*[A-Z]\w*)
                   (?:[ \t]*<\s*(?P<base>(?:::)?[A-Z][\w:]*)(?![\w:]*[.(]))? )""",
    re.X,
)
_WANTS_A_VALUE = re.compile(r"(?:[=(,\[{|&;<>+*:-]|[ (][!?]|\b(?:then|else|do|and|or|not|begin))$")
_MODIFIERS = frozenset({"if", "unless", "while", "until"})
_LOOPS = frozenset({"while", "until", "for"})
_DEFINITIONS = frozenset({"def", "class", "module"})
_INDENT = re.compile(r"[ \t]{0,200}")
_CONTINUED = re.compile(r"([ \t]{0,60})(?![ \t]).*(?:(?:\n[ \t]*(?=\n))*\n\1(?:[ \t]+\S|[)\]}.]|end\b).*)*")
INDENTED = r"\n(?=(?P<indent>[ \t]*))(?P=indent)"  # a line's start, of which no space is given back
LOOK_BACK = 400  # characters searched for the start of a line; bounds the work on minified code


class Block:
    """From a keyword to its `end`. Offsets are into the code; `header` is set for definitions."""

    __slots__ = ("keyword", "start", "end", "header", "parent")

    def __init__(self, keyword: str, start: int, header: re.Match[str] | None, parent: Block | None) -> None:
        self.keyword = keyword
        self.start = start
        self.end = start
        self.header = header
        self.parent = parent


def find_blocks(code: str) -> list[Block]:
    """The blocks in source order. Where the keywords do not pair up, indentation decides."""
    blocks, balanced = _pair(code, by_indentation=False)
    return blocks if balanced else _pair(code, by_indentation=True)[0]


def statement_end(code: str, position: int) -> int:
    """Where the statement on this line ends, going by the deeper indentation of its other lines."""
    start = _line_start(code, position)
    is_first = code.count(";", start, position) == 0 and position - start < LOOK_BACK // 4
    found = _CONTINUED.match(code, start) if is_first else None
    return start + len(found.group().rstrip()) if found else position


def _pair(code: str, by_indentation: bool) -> tuple[list[Block], bool]:
    blocks: list[Block] = []
    stack: list[Block] = []
    balanced = True
    header_end = 0
    for found in _KEYWORD.finditer(code):
        keyword, start = found.group(), found.start()
        if start < header_end:
            continue
        if by_indentation and (keyword == "end" or keyword in _DEFINITIONS):
            _close_deeper(code, stack, start, keyword)
        if keyword == "end":
            if not stack:
                balanced = False
            elif not (by_indentation and _indent(code, start) > _indent(code, stack[-1].start)):
                stack.pop().end = found.end()
            continue
        header = None
        if keyword in _DEFINITIONS:
            header = (_DEF_HEADER if keyword == "def" else _TYPE_HEADER).match(code, found.end())
            if header is None:
                continue
            header_end = header.end("name")
        elif not _opens_block(code, keyword, start, stack):
            continue
        block = Block(keyword, start, header, stack[-1] if stack else None)
        blocks.append(block)
        if header and keyword == "def" and header["endless"]:
            block.end = statement_end(code, start)
        else:
            stack.append(block)
    for block in stack:
        block.end = len(code.rstrip()) if block is stack[0] else stack[0].end
    return blocks, balanced and not stack


def _opens_block(code: str, keyword: str, start: int, stack: list[Block]) -> bool:
    if keyword in _MODIFIERS:
        line_start = _line_start(code, start)
        before = code[line_start:start].rstrip()
        if not before:
            return code[line_start - 2 : line_start] != "\\\n"
        return _WANTS_A_VALUE.search(before, max(0, len(before) - 6)) is not None
    if keyword == "do" and stack and stack[-1].keyword in _LOOPS:
        return stack[-1].start < _line_start(code, start)  # `while x do` is one block
    return True


def _close_deeper(code: str, stack: list[Block], start: int, keyword: str) -> None:
    """End the blocks that were left open, as the indentation of this keyword shows."""
    line_start = _line_start(code, start)
    if code[line_start:start].strip():
        return
    deepest_kept = start - line_start - (keyword != "end")
    last_code = line_start - len(gap := code[max(0, line_start - LOOK_BACK) : line_start]) + len(gap.rstrip())
    while stack and _indent(code, stack[-1].start) > deepest_kept:
        stack.pop().end = last_code


def _line_start(code: str, position: int) -> int:
    earliest = max(0, position - LOOK_BACK)
    return code.rfind("\n", earliest, position) + 1 or earliest


def _indent(code: str, position: int) -> int:
    start = _line_start(code, position)
    return _INDENT.match(code, start).end() - start  # type: ignore[union-attr]
