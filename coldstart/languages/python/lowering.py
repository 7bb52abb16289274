"""Rewrites the syntax of newer Pythons as that of 3.9, with every line where it was.

Every interpreter does this, whether or not its own parser could read the text, so that an index is the
same whichever one built it. What is written need not run: it only has to give the same facts.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.blanking import blank
from coldstart.languages.python.repair import STRING_OR_COMMENT

# What `type Name = value` and `case pattern:` are marked with, as `Name: ALIAS = value` and `if CASE[...]:`.
ALIAS, CASE = "__alias__", "__case__"

_MOST_NESTED = 50  # f-strings within each other

# A template; or an f-string that has lines, whose numbers older parsers get wrong, or a hole that they refuse.
_MAY_BE_HARD = re.compile(
    r"""(["'])(?:(?<=[tT]["'])(?<!\w\w.)|(?<=[tT][rR]["']|[rR][tT]["'])(?<!\w\w\w.)"""
    r"""|(?:(?<=[fF]["'])|(?<=[fF][rR]["']))(?:\1\1|(?:(?!\1)[^\n]){0,500}?\{[^}\n]{0,500}?(?:\1|\\|\n)))"""
)
_OPENING = r"""(?<!\w)([a-zA-Z]{0,2})("{3}|'{3}|["'])"""
_IN_CODE = re.compile(rf"{_OPENING}|#[^\n]*|[()\[\]{{}}:!]")
_NEXT_LITERAL = re.compile(rf"(?:[ \t]|\\\n)*(?={_OPENING})")
_NEXT_LITERAL_IN_BRACKETS = re.compile(rf"(?:\s|\\\n|#[^\n]*\n)*(?={_OPENING})")
_LITERAL = re.compile(_OPENING)
_IN_LITERAL = re.compile(r"""\\N\{[^}\n]*\}|\\[^{}]|\{\{|\{|"{3}|'{3}|["'\n]""")
_IN_FORMAT = re.compile(r"[{}]")

_MAY_BE_NEWER = re.compile(
    r"\n[ \t]*(?:lazy |except ?\*|except [\w.]+,|match\b[^\n=]*[:(\[]\s"
    r"|type \w+ ?[=\[]|(?:async def|def|class) \w+ ?\[)"
)
_MAY_BE_STARRED = re.compile(r"\*(?:(?<=[\w\]]\[\*)|(?<=: \*)|(?<=, \*)(?=[\w.]+\])|\*?[\w.]+ for )")
_STARRED = re.compile(r"(?<=[\w\]]\[)\*|(?<=\w: )\*|(?<=, )\*(?=[\w.]+\])|(?<=[\[({])\*\*?(?=[\w.]+ for )")
_STATEMENT = re.compile(
    r"^[ \t]*(?:(?P<lazy>lazy +)(?=import |from )|except *(?P<star>\*)|except (?P<several>[\w.]+(?:, *[\w.]+)+)(?=:)"
    r"|(?P<match>match)\b(?! *[=.,:])|(?P<case>case)\b(?! *[=.,:])|(?P<alias>type +(?P<name>\w+) *)(?=[=\[])"
    r"|(?:async +def|def|class) +\w+ *(?P<generic>)(?=\[))",
    re.MULTILINE,
)
_BRACKET_OR_END = re.compile(r"[()\[\]{}]|:(?!=)|(?<!\\)\n|\b(?:if|as)\b|=")


def lowered(text: str) -> str:
    if _MAY_BE_HARD.search(text):
        text = _Strings(text).lowered()
    if _MAY_BE_NEWER.search("\n" + text) or _MAY_BE_STARRED.search(text):
        text = _with_older_statements(text)
    return text


class _Strings:
    """Writes each run of literals that has holes as ``(""%(hole)%(hole))``."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._nested = 0

    def lowered(self) -> str:
        return self._code(0, is_hole=False)[0]

    def _code(self, position: int, is_hole: bool) -> tuple[str, int]:
        """The code from here to the end of the text or of a hole's expression, and where that is."""
        text, depth, done = self._text, 0, position
        pieces: list[str] = []
        while found := _IN_CODE.search(text, position):
            mark, position = found[0], found.end()
            if found[2]:
                written, position = self._run(found.start(), is_hole or depth > 0)
                pieces += text[done : found.start()], written
                done = position
            elif is_hole and not depth and mark in "}:!" and not text.startswith("!=", found.start()):
                return "".join(pieces) + text[done : found.start()], found.start()
            elif mark[0] != "#":
                depth = max(0, depth + (mark in "([{") - (mark in ")]}"))
        return "".join(pieces) + text[done:], len(text)

    def _run(self, start: int, in_brackets: bool) -> tuple[str, int]:
        """Literals that stand side by side are one."""
        text, position, has_holes = self._text, start, False
        pieces: list[str] = []
        while opening := _LITERAL.match(text, position):
            is_formatted = bool(set(opening[1].lower()) & set("ft")) and self._nested < _MOST_NESTED
            has_holes |= is_formatted
            position = self._literal(opening.end(), opening[2], is_formatted, pieces)
            gap = (_NEXT_LITERAL_IN_BRACKETS if in_brackets else _NEXT_LITERAL).match(text, position)
            if not gap:
                break
            pieces.append("\n" * gap[0].count("\n"))
            position = gap.end()
        return f'(""{"".join(pieces)})' if has_holes else text[start:position], position

    def _literal(self, position: int, quote: str, is_formatted: bool, pieces: list[str]) -> int:
        """Adds its holes and line breaks to the pieces, and returns its end."""
        text = self._text
        while found := _IN_LITERAL.search(text, position):
            mark, position = found[0], found.end()
            if mark.startswith(quote):
                return found.start() + len(quote)
            if mark == "\n" and len(quote) == 1:
                return found.start()
            if mark == "{" and is_formatted:
                position = self._hole(position, pieces)
            elif mark[-1] == "\n":
                pieces.append("\n")
        return len(text)

    def _hole(self, position: int, pieces: list[str]) -> int:
        self._nested += 1
        expression, position = self._code(position, is_hole=True)
        before, equals, after = expression.rpartition("=")
        pieces.append(f"%({before + after if equals and not after.strip() else expression})")
        while found := _IN_FORMAT.search(self._text, position):
            pieces.append("\n" * self._text.count("\n", position, found.start()))
            position = found.end()
            if found[0] == "}" or self._nested >= _MOST_NESTED:
                break
            position = self._hole(position, pieces)
        self._nested -= 1
        return position


def _with_older_statements(text: str) -> str:
    code = re.sub(STRING_OR_COMMENT, lambda found: blank(found[0], " " if found[0][0] == "#" else '"'), text)
    edits = [(star.start(), star.end(), "") for star in _STARRED.finditer(code)]
    resume, match_indents = 0, set()
    for found in _STATEMENT.finditer(code):
        if found.start() < resume:
            continue
        kind = "alias" if found["alias"] else found.lastgroup or ""
        start, resume = found.span(kind)
        indent = start - found.start()
        if kind in ("lazy", "star"):
            edits.append((start, resume, "" if kind == "lazy" else " "))
        elif kind == "several":
            edits.append((start, resume, f"({found[kind]})"))
        elif kind in ("alias", "generic"):
            resume = _end_of_brackets(code, resume)
            breaks = "\\\n" * code.count("\n", start, resume)
            edits.append((start, resume, f"{found['name']}: {ALIAS} {breaks}" if kind == "alias" else breaks))
        else:
            marks, resume = _header(code, resume)
            if not code.startswith(":", resume):
                continue
            if kind == "match" and not code[resume + 1 : code.find("\n", resume)].strip():
                match_indents.add(indent)
                edits += (start, found.end(), "if ["), (resume, resume, "]")
            elif kind == "case" and match_indents and indent > min(match_indents):
                edits += (start, found.end(), f"if {CASE}[["), *marks, (resume, resume, "]]")
    pieces: list[str] = []
    done = 0
    for start, end, written in sorted(edits):
        if start >= done:
            pieces += text[done:start], written
            done = end
    return "".join(pieces) + text[done:]


def _end_of_brackets(code: str, position: int) -> int:
    depth = 0
    for found in _BRACKET_OR_END.finditer(code, position) if code.startswith("[", position) else ():
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if not depth:
            return found.end()
    return position if not depth else len(code)


def _header(code: str, position: int) -> tuple[list[tuple[int, int, str]], int]:
    """The edits that make a list of a pattern, and one of its guard; and where the header stops."""
    edits: list[tuple[int, int, str]] = []
    depth, is_guard = 0, False
    for found in _BRACKET_OR_END.finditer(code, position):
        mark = found[0]
        depth += (mark in "([{") - (mark in ")]}")
        if depth < 0 or (not depth and (mark in ":\n" or (mark == "=" and not is_guard))):
            return edits, found.start()
        if not is_guard and (mark == "as" or (mark == "if" and not depth)):
            is_guard = mark == "if"
            edits.append((found.start(), found.end(), "], [" if is_guard else "|"))
    return edits, len(code)
