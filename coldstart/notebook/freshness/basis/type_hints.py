"""Python's statements without what is there only for a type checker.

Hints stay where a program may read them: on the fields of a class, and on a function with a decorator.
"""

from __future__ import annotations

from collections.abc import Iterator

Line = tuple[int, list[str]]  # a statement's indentation, and its tokens

_PLAIN_DECORATORS = ("staticmethod", "classmethod", "property", "setter", "abstractmethod", "contextmanager")
_DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def without_hints(lines: list[Line]) -> Iterator[Line]:
    # The definitions that are open: indentation, and class, def or overload.
    blocks: list[tuple[int, str]] = []
    decorators: list[Line] = []
    for number, (indent, line) in enumerate(lines):
        while blocks and indent <= blocks[-1][0]:
            blocks.pop()
        if line[0] == "@":
            decorators.append((indent, line))
            continue
        inside, names = blocks[-1][1] if blocks else "", [tokens[-1] for _, tokens in decorators]
        kind = (
            "overload"
            if "overload" in names or inside == "overload"
            else "def"
            if "def" in line[:2]
            else line[0]
        )
        blocks += [(indent, kind)] if kind in ("def", "class", "overload") else []
        if kind == "def" and all(name in _PLAIN_DECORATORS for name in names):
            line = _bare_signature(line)
        elif inside == "def":
            is_last = indent > blocks[-1][0] and all(
                n <= blocks[-1][0] for n, _ in lines[number + 1 : number + 2]
            )
            line = (
                [] if line == ["return", "None"] and is_last and _is_outermost(lines, number) else _bare(line)
            )
        elif not inside and "=" in line and kind != "def":
            line = _bare(line)
        if kind != "overload" and line:
            yield from [*decorators, (indent, line)]
        decorators = []


def _is_outermost(lines: list[Line], number: int) -> bool:
    """Whether the statement is directly in a function's body."""
    header = next(line for indent, line in reversed(lines[:number]) if indent < lines[number][0])
    return "def" in header[:2]


def _depths(tokens: list[str]) -> Iterator[tuple[str, int]]:
    """Each token, with the number of brackets around it."""
    depth = 0
    for token in tokens:
        depth += min(_DEPTH.get(token, 0), 0)
        yield token, depth
        depth += max(_DEPTH.get(token, 0), 0)


def _bare_signature(line: list[str]) -> list[str]:
    kept: list[str] = []
    is_hint = is_default = False
    for token, depth in _depths(line):
        if (token, depth) == ("->", 0):
            return [*kept, ":"]
        if (token, depth) in ((",", 1), ("=", 1), (")", 0)):
            is_hint, is_default = False, token == "="
        is_hint = is_hint or ((token, depth) == (":", 1) and not is_default)
        kept += [] if is_hint else [token]
    return kept


def _bare(line: list[str]) -> list[str]:
    """Without the hint of a variable, and with each ``cast(Type, value)`` as ``(value)``."""
    outer = [
        at for at, (token, depth) in enumerate(_depths(line)) if not depth and token in (":", "=", "lambda")
    ]
    if outer and line[outer[0]] == ":" and outer[0] < len(line) - 1:
        line = line[: outer[0]] + line[outer[1] :] if outer[1:] else []
    kept: list[str] = []
    skipping = 0  # the depth of the type that is being left out
    for token, depth in _depths(line):
        if skipping:
            skipping = 0 if (token, depth) == (",", skipping) else skipping
        elif (
            token == "("
            and kept[-1:] == ["cast"]
            and (kept[-2:-1] != ["."] or "".join(kept[-3:-2]) in ("t", "typing"))
        ):
            kept[-3 if kept[-2:-1] == ["."] else -1 :] = ["("]
            skipping = depth + 1
        else:
            kept.append(token)
    return kept if not skipping else line
