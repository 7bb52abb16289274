"""Rewrites Python that does not parse into Python that does, with every line where it was.

Each statement is tried alone. One that fails (an error, or Python 2) keeps only what can be
told from its look: the name that it defines or assigns, and the names that it calls.
"""

from __future__ import annotations

import ast
import re
from keyword import iskeyword

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Each of these can make an expression one level deeper, and `ast` overflows the C stack at some
# tens of thousands of levels. A statement with more of them than this never reaches it.
_NESTING_MARKS = "+-*/%&|^@<>.(["
MAX_NESTING_MARKS = 5000
MAX_INDENTS = 90  # the tokenizer allows 100

STRING_OR_COMMENT = (
    r'"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""'
    r"|'''[^'\\]*(?:(?:\\[\s\S]|'(?!''))[^'\\]*)*'''"
    r'|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?'
    r"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?"
    r"|#[^\n]*"
)
_TOKEN = STRING_OR_COMMENT + r"|\\\n|[()\[\]{}\n]"
_STARTS_STATEMENT = r"[ \t]*(?:async def|def|class|import|return|try|while|with)\b"
_DEFINITION = r"(?:async\s+)?(def|class)\s+([^\W\d]\w*)\s*(?:\[[^\]]*\]\s*)?(\([\s\S]*\))?"
_CLAUSE = r"(?:try|else|finally|except|elif|case|match)\b"
_ASSIGNED = r"(?:type\s+)?([^\W\d]\w*)\s*(?:\[[^\]]*\]\s*|:[^=\n]*)?=(?!=)"
_CALLED = r"(?<![\w.])([^\W\d][\w.]{0,200})\(|\n"


def try_parse(text: str) -> ast.Module | None:
    try:
        return ast.parse(text, feature_version=(3, 9))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def is_safe_to_parse(text: str) -> bool:
    return _is_shallow(text) or all(_is_shallow(code) for _, _, code in _statements(text))


def _is_shallow(code: str) -> bool:
    return len(code) <= MAX_NESTING_MARKS or sum(map(code.count, _NESTING_MARKS)) <= MAX_NESTING_MARKS


def repair(text: str) -> str:
    text = re.sub(r"[\r\f\0]", " ", text)  # to the parser a line's end, a new indent, and the text's end
    statements = [(line, indent, _repaired(code)) for line, indent, code in _statements(text)]
    _drop_dangling_decorators(statements)
    pieces, current_line, indents = [], 0, [0]
    for (line, indent, code), (_, next_indent, _) in zip(statements, statements[1:] + [(0, 0, "")]):
        while indent < indents[-1]:
            indents.pop()
        depth = len(indents) - 1
        if code.endswith(":"):
            if next_indent > indent and depth < MAX_INDENTS:
                indents.append(next_indent)
            else:
                code += " pass"
        pieces.append("\n" * (line - current_line) + " " * depth + code)
        current_line = line + code.count("\n")
    return "".join(pieces)


def _drop_dangling_decorators(statements: list[tuple[int, int, str]]) -> None:
    """From the end, since dropping one leaves the one above it dangling too."""
    next_indent, following = 0, ""
    for index, (line, indent, code) in reversed(list(enumerate(statements))):
        decorates = next_indent == indent and re.match(r"@|(?:async\s+def|def|class)\s", following)
        if code.startswith("@") and not decorates:
            code = "pass" + "\n" * code.count("\n")
            statements[index] = line, indent, code
        next_indent, following = indent, code


def _statements(text: str) -> Iterator[tuple[int, int, str]]:
    """Each logical line: the lines before it, its indent, and its code without comments."""
    starts_statement = re.compile(_STARTS_STATEMENT).match
    pieces, start, depth, line = [], 0, 0, 0
    text += "\n\n"
    for token in re.finditer(_TOKEN, text):
        mark = text[token.start()]
        if mark in "([{":
            depth += 1
        elif mark in ")]}":
            depth -= 1
        elif mark == "#":
            pieces.append(text[start : token.start()])
            start = token.end()
        elif mark == "\n" and (depth <= 0 or token.end() == len(text) or starts_statement(text, token.end())):
            whole = "".join(pieces) + text[start : token.start()]
            code = whole.lstrip()
            if code:
                yield line, len(whole[: len(whole) - len(code)].expandtabs()), code.rstrip()
            line += whole.count("\n") + 1
            pieces, start, depth = [], token.end(), 0


def _repaired(code: str) -> str:
    """A statement that parses wherever it stands. Clauses that need a neighbour become ``if``."""
    if code.endswith(":") and re.match(_CLAUSE, code):
        code = "if" + code[4:] if code.startswith("elif") else f"if {_calls(code)}:"
    if _parses(code):
        return code
    breaks, colon = "\n" * code.count("\n"), code.endswith(":")
    definition = re.match(_DEFINITION, code)
    if definition:
        keyword, name, parameters = definition.groups("()")
        unknown = "" if keyword == "class" else "self, *arguments" if "self" in code else "*arguments"
        candidates = [f"{keyword} {name}{parameters}:", f"{keyword} {name}({unknown}{breaks}):"]
    elif colon:
        candidates = [f"if {_calls(code)}:", f"if ({breaks}):"]
    else:
        assigned = re.match(_ASSIGNED, code)
        target = assigned[1] + " = " if assigned else ""
        candidates = [
            re.sub(r"^print\b\s*(?:>>|)\s*", "", code),
            target + _calls(code),
            f"{target}({breaks})",
        ]
    return next(filter(_parses, candidates), f"if ({breaks}):" if colon else f"({breaks})")


def _parses(code: str) -> bool:
    if not code or not _is_shallow(code):
        return False
    return bool(try_parse(code + ("\ndef f(): 0" if code[0] == "@" else " pass" if code[-1] == ":" else "")))


def _calls(code: str) -> str:
    """An expression of no known type that makes the calls seen in the code, each on its line."""
    masked = re.sub(
        _TOKEN, lambda token: token[0] if len(token[0]) == 1 else "\n" * token[0].count("\n"), code
    )
    pieces = [
        f"{name}(*_)," if name else "\n"
        for name in re.findall(_CALLED, masked)
        if not name or all(part.isidentifier() and not iskeyword(part) for part in name.split("."))
    ]
    return f"-({''.join(pieces)})"
