"""Masks JavaScript: templates, regex literals and JSX, which only the code before them can tell apart.

A JSX element becomes one literal with holes. The names of components stay visible amid its quotes,
where ``COMPONENT_TAG`` finds them.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import QUOTE
from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.scanner import Rule, Scan, Scanner

COMPONENT_TAG = re.compile(r'"([A-Z][\w$.]*)')

_REGEX = re.compile(r"/(?:[^/\\\[\n]+|\\.?|\[(?:[^\]\\\n]+|\\.?)*\]?)*(?:/[a-z]*)?")
_BEFORE_OPERAND = re.compile(
    r"(?:(?<![\w$.])(?:return|typeof|case|in|of|else|do|void|yield|await|default|throw)"
    r"|[(,=:\[&|?{};*%<~^]|(?<!\+)\+|(?<!-)-|(?<![\w)\]])!|[= ]>|^)\Z"
)
_TYPE_PARAMETERS = re.compile(
    r"<(?:const\s+)?[\w$]+\s*(?:,|=|extends\s)|<[A-Z][\w$]*>\s*\([^<\n]{0,200}(?:<[^/]|=>|\):|\(\n|$)", re.M
)
_TAG_NAME = re.compile(r"<([\w$.:-]*)(?:<[^<>\n]{0,200}(?:<[^<>\n]{0,200}>[^<>\n]{0,200})?>)?")
_IN_TAG = re.compile(r"""/>|>|\{|<|;|"[^"]*"?|'[^']*'?|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)""")
_IN_CHILDREN = re.compile(r"\{|</[^<>{}]*>?|<|\}")
_LOOK_BACK = 12  # more than the longest word before an operand


def _expects_operand(scan: Scan) -> bool:
    """Whether the code so far ends where an expression can start."""
    for piece in reversed(scan.pieces[-64:]):
        if piece and not piece.isspace():
            return bool(_BEFORE_OPERAND.search(piece.rstrip()[-_LOOK_BACK:]))
    return True


def _slash(scan: Scan, match: re.Match[str]) -> None:
    literal = _REGEX.match(scan.text, match.start()) if _expects_operand(scan) else None
    if literal:
        scan.hide(literal.end(), QUOTE)
    else:
        scan.keep(match.end())


def _angle(scan: Scan, match: re.Match[str]) -> None:
    if not _expects_operand(scan) or _TYPE_PARAMETERS.match(scan.text, match.start()):
        scan.keep(match.end())
        return
    depth = _open_tag(scan, match.start())
    while depth and (mark := _IN_CHILDREN.search(scan.text, scan.position)):
        if mark[0] == "{":
            scan.hole(mark.end(), "}")
        elif mark[0] == "<":
            depth += _open_tag(scan, mark.start())
        elif mark[0] == "}":  # no JSX text holds one, so an element was left open
            scan.hide(mark.start(), QUOTE)
            return
        else:
            scan.hide(mark.end(), QUOTE)
            depth -= 1
    if depth:
        scan.hide(len(scan.text), QUOTE)


def _open_tag(scan: Scan, start: int) -> int:
    """Mask a tag and its attributes. Returns 1 when children follow, else 0."""
    tag = _TAG_NAME.match(scan.text, start)
    assert tag
    scan.hide(start + 1, QUOTE)
    if tag[1][:1].isupper():
        scan.keep(tag.end(1))
    position = tag.end()
    while mark := _IN_TAG.search(scan.text, position):
        position = mark.end()
        if mark[0] == "{":
            scan.hole(position, "}")
            position = scan.position
        elif mark[0] in ("<", ";"):
            scan.hide(mark.start(), QUOTE)
            return 0
        elif mark[0] in (">", "/>"):
            scan.hide(position, QUOTE)
            return int(mark[0] == ">")
    scan.hide(len(scan.text), QUOTE)
    return 0


_RULES = (
    scanner.LINE_COMMENT,
    scanner.BLOCK_COMMENT,
    scanner.DOUBLE_QUOTED,
    scanner.SINGLE_QUOTED,
    scanner.interpolated("`", "`", r"\$\{"),
    scanner.comment(r"#!(?<![\s\S]#!)[^\n]*"),
    Rule("/", _slash),
)
WITHOUT_JSX = Scanner(*_RULES)
WITH_JSX = Scanner(*_RULES, Rule(r"<(?<![\w$<]<)(?=[A-Za-z_>])", _angle))


def has_jsx(path: str, text: str) -> bool:
    """In a .ts file ``<Tile>value`` is a cast. Elsewhere JSX is possible, and leaves these marks."""
    return not path.endswith((".ts", ".mts", ".cts")) and ("</" in text or "/>" in text)


def visible(path: str, text: str) -> str:
    return (WITH_JSX if has_jsx(path, text) else WITHOUT_JSX).mask(text)
