"""The table that describes a language to ``reading``. Patterns are compiled when a file first needs them."""

from __future__ import annotations

from typing import NamedTuple

# Pieces for ``strings``. A string that is never closed ends with its line or its file.
DOUBLE, SINGLE = r'"(?:[^"\\]|\\[\s\S])*"?', r"'(?:[^'\\]|\\[\s\S])*'?"
ONE_LINE = r""""(?:[^"\\\n]|\\[\s\S])*"?|'(?:[^'\\\n]|\\.)*'?"""
CHARACTER = r"(?<![\w'])'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'"


class Rule(NamedTuple):
    """A definition. Its pattern matches from the first word of a line, and has the group ``name``.

    One without a kind is no symbol, and only keeps what stands in it from being taken for one.
    """

    kind: str
    pattern: str
    inside: str = ""  # the kinds that it must stand directly in; else at the top or in any type
    is_nested: bool = False  # it may stand in a function too


class Syntax(NamedTuple):
    comments: str  # a pattern
    strings: str  # a pattern
    rules: list[Rule]
    nested_comment: tuple[str, str] | None = None  # the marks of one that may hold others
    # A definition ends before the next line that is indented no deeper and is outside its brackets, unless that:
    goes_on: str = r"\{"  # carries it on
    closes: str = r"(?!)"  # or is its last
    opens: str = ""  # matches the definitions that have such a last line
    flat: str = r"(?!)"  # A type whose head matches holds what follows unindented, up to the next such type.
    has_clauses: bool = False  # neighbouring definitions of one name are one function
    private: str = r"(?!)"  # matches at the start of a definition that is not exported
    namespace: str = ""  # its one group is the name by which other files know this one
    # Each has the group `module`, with its kind, which is "" for a path. Other groups say what comes in: `alias`,
    # `short` (the module under its last name), `modules` (a list below it), `member`, `names` (a list) and `all`.
    imports: tuple[tuple[str, str], ...] = ()
    calls: str = ""  # its group `ref` is what is called, with the language's own separators
    exports: str = ""  # its one group is the table that the file gives to those who import it
