"""How PHP writes its literals, types and chains of calls."""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import QUOTE, blank
from coldstart.languages.engine.braces import scanner
from coldstart.languages.engine.braces.chains import CallStyle
from coldstart.languages.engine.braces.signatures import MAX_MEMO
from coldstart.system.memo import Memo

NAME = r"\\?[A-Za-z_][\w\\]{0,200}"

_OPENING_TAG = r"<\?(?:php\b|=|(?=\s))"
_HEREDOC = r"""<<< *(?P<quote>["']?)(?P<tag>\w+)["']?(?=\n)(?s:.*?)(?:\n[ \t]*(?P=tag)\b|\Z)"""
_REST_OF_COMMENT = r"[^\n?]*(?:\?(?!>)[^\n?]*)*"


def _skip_markup(scan: scanner.Scan, match: re.Match[str]) -> None:
    scan.put(";")  # a closing tag ends its statement
    scan.hide(match.end())


def _skip_heredoc(scan: scanner.Scan, match: re.Match[str]) -> None:
    end = match.end()
    while match["quote"] != "'" and (hole := scan.text.find("{$", scan.position, end)) >= 0:
        scan.hole(hole + 1, "}")
    scan.hide(max(end, scan.position), QUOTE)


_SCANNER = scanner.Scanner(
    scanner.comment("//" + _REST_OF_COMMENT),
    scanner.comment(r"#(?!\[)" + _REST_OF_COMMENT),
    scanner.BLOCK_COMMENT,
    scanner.literal(r"'[^'\\]*(?:\\[\s\S][^'\\]*)*'?"),
    scanner.literal(r'"[^"\\{\n]*"'),
    scanner.interpolated('"', '"', r"\{(?=\$)"),
    scanner.Rule(_HEREDOC, _skip_heredoc),
    scanner.Rule(rf"\?>(?s:.*?)(?:{_OPENING_TAG}|\Z)", _skip_markup),
)
STYLE = CallStyle(
    keywords="if elseif for foreach while switch catch match return throw echo print isset unset empty array "
    "list use fn function declare exit die and or yield case else class require require_once include "
    "include_once null",
    separators="-> ?-> ::",
    selves="$this self static",
    supers="parent",
    prefixes="new clone",
    name_characters="$\\",
    type_arguments=False,
)

_FIXED = {
    **dict.fromkeys(("int", "float", "string", "bool", "void", "never", "true"), "!"),
    **dict.fromkeys(("mixed", "object", "callable", "public", "protected", "private", "readonly"), "?"),
    **dict.fromkeys(("self", "static"), "@"),
    **dict.fromkeys(("array", "iterable", "list"), "?*"),
}
_PROPERTY = re.compile(r"\$\w+->\w+")
_TYPE = re.compile(rf"({NAME})(?:<(?:[\w\\]+, *)?([\w\\]+)>|(\[\]))?")


def visible(path: str, text: str) -> str:
    """With the properties that a string takes without braces: ``"$tile->size"``."""
    code = _without_literals(text)
    pieces: list[str] = []
    done, is_interpolated = 0, False
    for taken in _PROPERTY.finditer(text):
        start, end = taken.span()
        if code[start] == QUOTE:
            before = code[done:start].rstrip('"\n')
            is_interpolated = text[done + len(before)] != "'" if before or not done else is_interpolated
            pieces += code[done:start], taken[0] if is_interpolated else code[start:end]
            done = end
    return "".join(pieces) + code[done:]


def _without_literals(text: str) -> str:
    opening = re.search(_OPENING_TAG, text)
    start = opening.end() if opening else len(text)
    return blank(text[:start]) + _SCANNER.mask(text[start:])


def mask(text: str) -> str:
    return _without_literals(text).replace("::$", ":: ")  # a static property is a member like any other


def _type_ref(written: str) -> str:
    """The ref of a type in a signature or a doc comment; ``?`` when it is not one thing."""
    choices = [choice for choice in written.strip("? \n").split("|") if choice not in ("null", "false")]
    found = _TYPE.fullmatch(choices[0]) if len(choices) == 1 else None
    if not found:
        return "?"
    name, element, brackets = found.groups()
    ref = _FIXED.get(name, name)
    if element and ref == "?*":
        return _FIXED.get(element, element) + "*"
    return ref + "*" if brackets else ref


type_ref = Memo(_type_ref, MAX_MEMO).__getitem__
