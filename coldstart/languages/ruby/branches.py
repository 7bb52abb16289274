"""Ruby's conditionals, read by lines: what the locals are after a block, and what a line picks among."""

from __future__ import annotations

import re
from operator import itemgetter

from coldstart.languages.engine.choices import any_of
from coldstart.languages.ruby.blocks import INDENTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from coldstart.languages.ruby.blocks import Block
    from coldstart.languages.ruby.source import Source

OPEN, END = "open", "end"
MAX_LINE, MAX_BLOCK = 300, 5000  # characters: of a line read for its value, and searched for an assignment
LOOPS = ("while", "until", "for")
MAX_LINES = 200  # of a block in braces
MAX_CARRIED = 20  # assignments of one loop
MAX_LOCALS = 100  # with more, a block is read straight through

_BRANCH = re.compile(INDENTED + r"(elsif|else|when|in|rescue)\b(?![:?])")
_ASSIGNS = re.compile(r"= (?<![=!<>+-]= )")
_TARGET = re.compile(r"(?<![\w.])(@?\w+) = \Z")
_ARGUMENTS = re.compile(r"(?<=[\w?!])\([^()]*\)")
_LEAD = re.compile(r"(?:(?:when|in|elsif)\b.*?\bthen|else)\s+")
_TERNARY = re.compile(r".*? \? (.*?) : (.*)")
_CHAIN = re.compile(r"(@?)((?:[^\W\d]\w*[?!]?(?:&?\.(?!\Z)|::(?!\Z)|\Z))+)")
_LITERAL = re.compile(r'"+|:?\d+|:\w+|\[\]|\{\}|nil|true|false|(?:return|raise|fail)\b.*')
_LEAVES = re.compile(r"(?:return|raise|fail)\b(?!.* (?:if|unless) )")
_CARRIED = re.compile(
    r"\n *(@?\w+) = (?=.{0,300}$)(.*?)(?: (?:if|unless) .*)?$(?!\s*(?:break|return)\b(?!.* (?:if|unless) ))",
    re.M,
)
_UNFINISHED = (",", ".", "||", "&&", "+", " ?", " :", "\\")


class Fork:
    """A block in which, or from which, something is assigned."""

    def __init__(self, keyword: str, target: str, code: str, span: tuple[int, int]) -> None:
        self._code, self._span = code, span
        self.keyword = keyword
        self.target = target  # the `x` of `x = if`
        self.before: dict[str, str] = {}
        self.outcomes: list[dict[str, str]] = []  # the locals at the end of each branch
        self.values: list[str] = []
        self.is_exhaustive = keyword == "begin"
        self.is_in_branch = keyword != "case"

    def carried(self) -> list[tuple[str, str]]:
        """The variable and the value of each assignment after which a loop may go on."""
        return [*dict.fromkeys(_CARRIED.findall(self._code, *self._span))][:MAX_CARRIED]

    def turn(
        self, word: str, held: dict[str, str], last: str, chain: Callable[[str, str], str]
    ) -> dict[str, str]:
        """The locals from this turn on, given those so far and the line before it."""
        if self.is_in_branch and not _LEAVES.match(last):
            self.outcomes.append(held)
            if self.target:
                self.values.append(
                    value_of(last[lead.end() :] if (lead := _LEAD.match(last)) else last, chain)
                )
        self.is_in_branch = True
        self.is_exhaustive |= word == "else"
        if word != END:
            return dict(self.before)
        outcomes = self.outcomes if self.is_exhaustive and self.outcomes else [self.before, *self.outcomes]
        merged = dict(outcomes[0])
        for name in {name for it in outcomes[1:] for name, _ in it.items() ^ outcomes[0].items()}:
            refs = [it[name] for it in outcomes if name in it]
            if name.startswith("@") and len(refs) < len(outcomes) and self.keyword != "do":
                merged[name] = "?"  # so the field's own type is asked
            elif self.keyword != "do" or name in self.before or name.startswith("@"):
                merged[name] = any_of(refs)
        return merged


class Layout:
    """Where blocks turn and end, by lines.

    ``turns`` has each fork's first inner line, the line and keyword of each further branch, and its last line.
    ``last_lines`` has that of each ``do``, by its first.
    """

    def __init__(self, source: Source, blocks: Sequence[Block]) -> None:
        code, line_at = source.code, source.line_at
        self.last_lines: dict[int, int] = {}
        forks: dict[Block, Fork] = {}
        found: list[tuple[int, str, Fork]] = []
        for block in blocks:
            if block.header:
                continue
            keyword, start, end = block.keyword, block.start, min(block.end, block.start + MAX_BLOCK)
            if keyword == "do":
                self.last_lines[line_at(start)] = line_at(block.end)
            if (first := code.find("\n", start, end)) < 0:
                continue
            is_value = code.endswith(" = ", 0, start) and keyword in ("if", "unless", "case")
            target = (
                is_value
                and code.startswith("\n", block.end)
                and _TARGET.search(code, max(0, start - 60), start)
            )
            if target or _ASSIGNS.search(code, first, end):
                fork = forks[block] = Fork(keyword, target[1] if target else "", code, (first, end))
                found += (first + 1, OPEN, fork), (block.end - 1, END, fork)
        upcoming, around = list(reversed(blocks)), []
        for branch in _BRANCH.finditer(code) if forks else ():
            while upcoming and upcoming[-1].start < branch.end():
                around.append(upcoming.pop())
            while around and around[-1].end < branch.end():
                around.pop()
            if around and around[-1] in forks:
                found.append((branch.end(), branch[2], forks[around[-1]]))
        found.sort(key=itemgetter(0))
        self.turns = [(line_at(offset), word, fork) for offset, word, fork in found]


def last_line_of_braces(lines: list[str], number: int, parameters: str) -> int:
    """That of the block whose parameters stand on this line, or 0 if it is out of reach."""
    text = lines[number - 1]
    if len(text) > MAX_LINE:
        return 0
    before, _, text = text.rpartition(parameters)
    if before.endswith("do "):  # in a template, whose blocks are not paired
        return 0
    depth = int(parameters[0] == "|")
    for last in range(number, min(len(lines), number + MAX_LINES)):
        if (depth := depth + text.count("{") - text.count("}")) <= 0:
            return last
        text = lines[last][:MAX_LINE]
    return 0


def line_before(lines: list[str], number: int) -> str:
    """The last that has code, or ``?`` if it only ends a statement of several lines."""
    filled = filter(None, map(str.strip, reversed(lines[max(0, number - 12) : number - 1])))
    last = next(filled, "end")
    return "?" if last == "end" or next(filled, ",").endswith(_UNFINISHED) else last


def value_of(text: str, chain: Callable[[str, str], str]) -> str:
    """The ref of ``c ? a : b``, ``a || b`` or ``a``. ``chain`` gives that of a chain's mark and names."""
    if len(text) > MAX_LINE:
        return "?"
    text = _ARGUMENTS.sub("", _ARGUMENTS.sub("", text))
    ternary = _TERNARY.fullmatch(text)
    refs = []
    for part in (
        it.strip() for branch in (ternary.groups() if ternary else [text]) for it in branch.split("||")
    ):
        names = _CHAIN.fullmatch(part)
        refs.append("!" if _LITERAL.fullmatch(part) else chain(names[1], names[2]) if names else "?")
    return any_of(refs)
