"""SQL of any dialect: what is created, the columns of tables, and the tables and routines used.

A symbol's name leaves out its schema, as it would a package; ``config["schemas"]`` has those of each name.
In a ref, a schema is the head ``~name``.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import ANY_COUNT, Facts, Symbol
from coldstart.languages.engine.line_outline import MAX_SYMBOLS, LineCounter, Outline, word_set

_PART = r"""(?:"[^"\n]{1,128}"|`[^`\n]{1,128}`|\[[^\]\n]{1,128}\]|[^\W\d][\w$]{0,127})"""
_NAME = rf"(?:(?P<schema>{_PART})\.){{0,2}}(?P<name>{_PART})"

# MySQL escapes a quote with a backslash, while to others '\' is a whole string.
_HIDDEN = re.compile(
    r"""--.*|/\*[\s\S]*?(?:\*/|\Z)|\#(?<![^\n]\#)[ #].*|'\\'(?=[\s,;)])|'[^'\\]*(?:\\[\s\S][^'\\]*)*'?"""
    r"""|("[^"\n]*"|`[^`\n]*`)"""
)
_CREATE = re.compile(
    r"create\s+(?:(?:or|replace|alter|global|local|temp|temporary|unlogged|unique|materialized|recursive"
    r"|virtual|external|foreign|constraint|(?:non)?clustered|fulltext|spatial|(?:non)?editionable|force"
    r"|sql|security|invoker|(?:definer|algorithm)(?:\s?=\s?\S{1,99})?)\s+){0,8}"
    r"(?P<kind>table|view|function|procedure|proc|trigger|index|type|sequence|schema|domain|policy|package)"
    rf"\s+(?:(?:body|concurrently|if\s+not\s+exists)\s+){{0,2}}(?!on\b){_NAME}",
    re.IGNORECASE,
)
_KINDS = {"procedure": "function", "proc": "function", "domain": "type"}
_WITH_BODY = frozenset({"function", "trigger", "package"})
_BOUNDARY = re.compile(
    r"(?P<quote>\$\w{0,30}\$)|(?P<stop>\n(?:go|/|delimiter\b.*)[ \t]*$)|(?P<next>\n(?=create\s))|(?P<end>;)"
    r"|\b(?:(?P<opener>begin(?!\s+tran)|case)|end\s+(?:if|loop|while|repeat)|(?P<closer>end)(?:\s+case)?)\b",
    re.IGNORECASE | re.MULTILINE,
)
_COLUMN_LIST = re.compile(r"\s*\(")
_COLUMN_MARK = re.compile(r"[(),]")
_COLUMN = re.compile(
    rf"\s*(?!(?:constraint|primary|foreign|unique|check|exclude|like|fulltext|spatial)\b"
    rf"|(?:key|index)\s+{_PART}?\s?\((?!\d))(?P<name>{_PART})",
    re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"\b(?:(?P<table>from|join|into|update|references|table|on|exists|view|function|procedure|key|index)"
    rf"\s+(?:only\s+)?(?!(?:if|update|function)\b))?(?:(?P<run>call|exec)\s+)?{_NAME}(?P<open>\()?",
    re.IGNORECASE,
)
_TABLE_WORDS = frozenset({"from", "join", "into", "update", "references", "table"})
# Keywords, types and the functions of every database: none is worth a call record.
_BUILT_IN = word_set(
    """and any array as avg bigint bit cascade cast char check coalesce concat count datetime decimal enum
    exists float greatest if in int integer key least length lower max min no not now nullif number numeric
    nvarchar of on or over replace restrict return round row select set smallint substring sum table
    timestamp tinyint trim unique upper using values varchar varchar2 varying where"""
)


def extract(path: str, text: str, language: str) -> Facts:
    code = _HIDDEN.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
    outline, lines = Outline(), LineCounter(code)
    defined_at = set()
    schemas: dict[str, list[str]] = {}
    position = 0
    while match := _CREATE.search(code, position):
        kind = _KINDS.get(match["kind"].lower(), match["kind"].lower())
        symbol = outline.add(0, None, _unquoted(match["name"]), kind, lines.at(match.start()))
        schemas.setdefault(symbol.name, []).append(_schema(match))
        defined_at.add(match.start("name"))
        position = _statement_end(code, match.end(), kind in _WITH_BODY)
        if kind == "table":
            _add_columns(outline, symbol, lines, code, match.end(), position)
        symbol.end = lines.last_filled(position)
    facts = outline.facts(MAX_SYMBOLS)
    if qualified := {name: each for name, each in schemas.items() if all(each)}:
        facts.config["schemas"] = qualified
    _add_references(facts, code, defined_at)
    return facts


def _schema(match: re.Match[str]) -> str:
    name = _unquoted(match["schema"] or " ").lower()
    return "~" + name if name.isidentifier() else ""


def _unquoted(name: str) -> str:
    return name[1:-1] if name[0] in '"`[' else name


def _statement_end(code: str, position: int, has_body: bool) -> int:
    depth = 0
    while match := _BOUNDARY.search(code, position):
        mark, position = match.lastgroup, match.end()
        if mark == "quote" and has_body:
            if depth <= 0 and code[match.start() - 4 : match.start()].strip().lower() == "end":
                return position  # a custom delimiter, as in `END$$`
            closing = code.find(match[0], position)
            position = len(code) if closing < 0 else closing + len(match[0])
        elif mark in ("stop", "next"):
            return match.start()
        elif mark == "end" and depth <= 0:
            return position
        elif has_body:
            depth += (mark == "opener") - (mark == "closer")
    return len(code)


def _add_columns(
    outline: Outline, table: Symbol, lines: LineCounter, code: str, start: int, end: int
) -> None:
    opening = _COLUMN_LIST.match(code, start, end)
    if not opening:
        return
    depth, start = 1, opening.end()
    for mark in _COLUMN_MARK.finditer(code, start, end):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth == 0 or (depth == 1 and mark[0] == ","):
            column = _COLUMN.match(code, start, mark.start())
            if column:
                symbol = outline.add(
                    1, table, _unquoted(column["name"]), "field", lines.at(column.start("name"))
                )
                symbol.end = lines.at(start + len(code[start : mark.start()].rstrip()))
            start = mark.end()
        if depth == 0:
            return


def _add_references(facts: Facts, code: str, defined_at: set[int]) -> None:
    lines, tables = LineCounter(code), set[str]()
    for match in _REFERENCE.finditer(code):
        before, run, _, name, opening = match.groups()
        if not (before or run or opening) or name.lower() in _BUILT_IN or match.start("name") in defined_at:
            continue
        before, name = (before or "").lower(), _unquoted(name)
        ref = f"{schema}.{name}" if (schema := _schema(match)) else name
        if before in _TABLE_WORDS and not (opening and before in ("from", "join")):
            tables.update([ref] if name.isidentifier() else ())
        elif run or (opening and before not in ("on", "exists", "key", "index", "view")):
            facts.calls.append((ref, lines.at(match.start("name")), ANY_COUNT))
    facts.uses = sorted(tables)
