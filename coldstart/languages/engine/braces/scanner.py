"""Hides comments and literals in one linear pass, so that later patterns see only code.

The masked text has the length and the newlines of the original. A comment becomes spaces. A literal
becomes a run of ``"``, whatever its own quotes were. Code inside an interpolated string stays
visible, in parentheses::

    log("a ${f(x)} b") // c     becomes     log(QQQQ(f(x))QQQ)     where Q is the quote

A language lists its rules; where two match at one offset, the earlier wins. The search is several
times faster when every pattern starts with a plain character, so write a look-behind after it:
``r(?<!\\wr)#*"``. A pattern must match even when its end is missing (stop at the end of the line or
of the text), or else work grows quadratically. Groups in a pattern must be named, and uniquely.

    raw string     literal(r'r(?<!\\wr)(?P<hashes>#*)"(?s:.*?)(?:"(?P=hashes)|\\Z)')
    heredoc        literal(r"<<<(?P<tag>\\w+)\\n(?s:.*?)(?:\\n[ \\t]*(?P=tag)\\b|\\Z)")
    char           literal(r"'(?:[^'\\\\\\n]|\\\\.[^'\\n]{0,8})'"), which leaves a lifetime alone
    preprocessor   comment(r"#(?:[^\\n\\\\]|\\\\\\n?)*"), or a Rule whose action also skips a branch
    regex, JSX     a Rule whose action looks at the code before it: see ``ecmascript/lexical.py``
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import QUOTE, SPACE, blank

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Action = Callable[["Scan", re.Match[str]], None]


# Holes nested deeper than this are masked as text, which bounds the recursion.
MAX_DEPTH = 60

_OPENER_OF = {"}": "{", ")": "(", "]": "["}


class Rule:
    """A pattern, and either the character that hides its match or an action that takes over.

    An action is called with the scan standing at the start of the match, and must move it on.
    """

    __slots__ = ("pattern", "action")

    def __init__(self, pattern: str, action: str | Action) -> None:
        self.pattern = pattern
        self.action = action


class Scanner:
    """A language's rules, compiled when first used."""

    def __init__(self, *rules: Rule) -> None:
        self._rules = rules
        self.actions = {f"_{number}": rule.action for number, rule in enumerate(rules)}
        self._patterns: dict[str, re.Pattern[str]] = {}

    def mask(self, text: str) -> str:
        scan = Scan(self, text)
        scan.code()
        return "".join(scan.pieces)

    def pattern(self, closer: str) -> re.Pattern[str]:
        """Finds the next rule's match and, inside a hole, the next bracket of the closer's kind."""
        if closer not in self._patterns:
            # The empty group that names the rule comes last, so that each choice starts with a character.
            choices = [f"{rule.pattern}(?P<_{number}>)" for number, rule in enumerate(self._rules)]
            if closer:
                choices += [re.escape(closer), re.escape(_OPENER_OF[closer])]
            self._patterns[closer] = re.compile("|".join(choices))
        return self._patterns[closer]


class Scan:
    """One pass over one text. ``pieces`` is the masked form of ``text[:position]``."""

    __slots__ = ("scanner", "text", "position", "pieces", "depth")

    def __init__(self, scanner: Scanner, text: str) -> None:
        self.scanner = scanner
        self.text = text
        self.position = 0
        self.pieces: list[str] = []
        self.depth = 0

    def keep(self, end: int) -> None:
        """Leave the text up to ``end`` visible."""
        self.put(self.text[self.position : end])

    def hide(self, end: int, fill: str = SPACE) -> None:
        self.put(blank(self.text[self.position : end], fill))

    def put(self, masked: str) -> None:
        """Write this in place of as many characters."""
        self.pieces.append(masked)
        self.position += len(masked)

    def hole(self, start: int, closer: str) -> None:
        """Show the code from ``start`` to its closing bracket, amid a literal."""
        if self.depth >= MAX_DEPTH:
            self.hide(start, QUOTE)
            return
        self.hide(start - 1, QUOTE)
        self.put("(")
        self.depth += 1
        self.code(closer)
        self.depth -= 1
        if self.position < len(self.text):
            self.put(")")

    def code(self, closer: str = "") -> None:
        """Scan code up to an unmatched ``closer``, or to the end of the text."""
        text, actions, append = self.text, self.scanner.actions, self.pieces.append
        search = self.scanner.pattern(closer).search
        position, open_brackets = self.position, 0
        while match := search(text, position):
            start, end = match.span()
            append(text[position:start])
            action = actions.get(match.lastgroup or "")
            if isinstance(action, str):
                hidden = match[0]
                append(blank(hidden, action) if "\n" in hidden else action * (end - start))
            elif action:
                self.position = start
                action(self, match)
                end = self.position
            else:
                open_brackets += -1 if match[0] == closer else 1
                if open_brackets < 0:
                    self.position = start
                    return
                append(match[0])
            position = end
        append(text[position:])
        self.position = len(text)


def comment(pattern: str) -> Rule:
    return Rule(pattern, SPACE)


def literal(pattern: str) -> Rule:
    return Rule(pattern, QUOTE)


def code(pattern: str) -> Rule:
    """Code that a later rule would mistake for the start of a literal, like the ``'`` of ``1'000``."""
    return Rule(pattern, lambda scan, match: scan.keep(match.end()))


def quoted(quote: str) -> Rule:
    """A literal with backslash escapes that ends with its line at the latest."""
    return literal(rf"{quote}[^{quote}\\\n]*(?:\\[\s\S][^{quote}\\\n]*)*{quote}?")


def nested_comment(opener: str = "/*", closer: str = "*/") -> Rule:
    marks = re.compile(f"{re.escape(opener)}|{re.escape(closer)}")

    def skip(scan: Scan, match: re.Match[str]) -> None:
        depth = 1
        for mark in marks.finditer(scan.text, match.end()):
            depth += 1 if mark[0] == opener else -1
            if not depth:
                scan.hide(mark.end())
                return
        scan.hide(len(scan.text))

    return Rule(re.escape(opener), skip)


def interpolated(opener: str, closer: str, hole: str, escape: str = r"\\[\s\S]") -> Rule:
    """A string with code in it. All four arguments are patterns.

    ``hole`` ends with the bracket that opens the code: ``\\$\\{`` or ``\\\\\\(``. ``escape`` is what to step
    over, such as ``\\{\\{|""``, or "" in a raw string. A string that must end with its line has
    ``"|(?=\\n)`` as its closer.
    """
    # An escape such as `{{` outranks the hole it starts with; a hole such as `\(` outranks the escape.
    choices = [f"(?:{hole})(?P<hole>)", f"(?:{closer})(?P<end>)"]
    if escape:
        choices.insert(1 if hole.startswith(r"\\") else 0, escape)
    stops = "|".join(choices)

    def skip(scan: Scan, match: re.Match[str]) -> None:
        search, position = re.compile(stops).search, match.end()
        while stop := search(scan.text, position):
            position = stop.end()
            if stop.lastgroup == "end":
                scan.hide(position, QUOTE)
                return
            if stop.lastgroup == "hole":
                scan.hole(position, {"{": "}", "(": ")", "[": "]"}[stop[0][-1]])
                position = scan.position
        scan.hide(len(scan.text), QUOTE)

    return Rule(opener, skip)


LINE_COMMENT = comment(r"//[^\n]*")
BLOCK_COMMENT = comment(r"/\*/?[^/]*(?:(?<!\*)/[^/]*)*/?")
DOUBLE_QUOTED = quoted('"')
SINGLE_QUOTED = quoted("'")
TRIPLE_QUOTED = literal(r'"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*(?:""")?')
