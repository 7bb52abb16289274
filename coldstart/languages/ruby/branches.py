"""Ruby's conditionals, read by lines: what the locals are after a block, and what a line picks among."""

from __future__ import annotations

import re

from coldstart.languages.engine.choices import any_of
from coldstart.languages.engine.line_outline import LineCounter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from coldstart.languages.ruby.blocks import Block

OPEN, END = "open", "end"
MAX_LINE, MAX_BLOCK = 300, 5000  # characters: of a line read for its value, and searched for an assignment
MAX_LOCALS = 100  # with more, a block is read straight through

_BRANCH = re.compile(r"\n[ \t]*(elsif|else|when|in|rescue)\b(?![:?])")
_TARGET = re.compile(r"(?<![\w.])(@?\w+) = \Z")
_ARGUMENTS = re.compile(r"(?<=[\w?!])\([^()]*\)")
_LEAD = re.compile(r"(?:(?:when|in|elsif)\b.*?\bthen|else)\s+")
_TERNARY = re.compile(r".*? \? (.*?) : (.*)")
_CHAIN = re.compile(r"(@?)((?:[^\W\d]\w*[?!]?(?:&?\.|::|\Z))+)")
_LITERAL = re.compile(r'"+|:?\d+|:\w+|\[\]|\{\}|nil|true|false|(?:return|raise|fail)\b.*')
_LEAVES = re.compile(r"(?:return|raise|fail)\b(?!.* (?:if|unless) )")
_UNFINISHED = (",", ".", "||", "&&", "+", " ?", " :", "\\")


class Fork:
    """A block in which, or from which, something is assigned."""

    def __init__(self, keyword: str, target: str) -> None:
        self.keyword = keyword
        self.target = target  # the `x` of `x = if`
        self.before: dict[str, str] = {}
        self.outcomes: list[dict[str, str]] = []  # the locals at the end of each branch
        self.values: list[str] = []
        self.is_exhaustive = keyword == "begin"
        self.is_in_branch = keyword != "case"

    def turn(
        self, word: str, held: dict[str, str], last: str, chain: Callable[[str, str], str]
    ) -> dict[str, str]:
        """The locals from this turn on, given those so far and the line before it."""
        if word == OPEN:
            self.before = dict(held)
            return held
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


def turns(code: str, blocks: Sequence[Block]) -> list[tuple[int, str, Fork]]:
    """For each fork: its first inner line, the line and keyword of each further branch, and its last line.

    The code starts with a line end of its own.
    """
    forks: dict[Block, Fork] = {}
    found: list[tuple[int, str, Fork]] = []
    for block in blocks:
        end = min(block.end, block.start + MAX_BLOCK)
        if block.header or (first := code.find("\n", block.start, end)) < 0:
            continue
        is_value = block.keyword in ("if", "unless", "case") and code.startswith("\n", block.end)
        target = is_value and _TARGET.search(code, max(0, block.start - 60), block.start)
        if target or code.find("= ", first, end) >= 0:
            fork = forks[block] = Fork(block.keyword, target[1] if target else "")
            found += (first + 1, OPEN, fork), (block.end - 1, END, fork)
    upcoming, around = list(reversed(blocks)), []
    for branch in _BRANCH.finditer(code) if forks else ():
        while upcoming and upcoming[-1].start < branch.end():
            around.append(upcoming.pop())
        while around and around[-1].end < branch.end():
            around.pop()
        if around and around[-1] in forks:
            found.append((branch.end(), branch[1], forks[around[-1]]))
    lines = LineCounter(code)
    return [(lines.at(offset) - 1, word, fork) for offset, word, fork in sorted(found, key=lambda it: it[0])]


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
