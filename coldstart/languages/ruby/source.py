"""A Ruby file as text and as code, and the arguments of its macro-like calls."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import partial

from coldstart.languages.engine.braces.brackets import running_lengths
from coldstart.languages.ruby.literals import mask

MAX_ARGUMENTS_LENGTH = 1500  # characters; the longest lists of attribute names fit

_BRACKET_OR_STOP = re.compile(r"[(\[{]|[)\]}]|[,;\n]| (?:do|if|unless)\b(?!:)")
_KEY = re.compile(r"\s*(?::(\w+)\s*=>|(\w+):(?!:)|(\"[^\"]*\")\s*=>)")
_LITERAL = re.compile(r""":([\w?!=]+)|:?(["'])((?:(?!#\{)[^"'\n])*)\2""")
_WORD_LIST = re.compile(r"%[wi]\W([\w\s]*)\W")


class Source:
    def __init__(self, text: str) -> None:
        self.text = "\n" + text  # so that every statement follows a line break
        self.code = mask(self.text)
        self.line_at = partial(bisect_right, running_lengths(self.code.encode("ascii", "replace"), 0)[1:])

    def arguments(self, position: int) -> Arguments:
        """Those of the call whose name ends here."""
        code, arguments = self.code, Arguments()
        in_parentheses = code.startswith("(", position)
        start = position + in_parentheses
        end, depth = min(len(code), start + MAX_ARGUMENTS_LENGTH), 0
        for found in _BRACKET_OR_STOP.finditer(code, start, end):
            mark = found.group()
            depth += (mark in "([{") - (mark in ")]}")
            if depth > 0 or (depth == 0 and mark in ")]}"):
                continue
            if mark == "\n" and (in_parentheses or self._is_unfinished(position, found.start())):
                continue
            if mark != ",":
                end = found.start()
                break
            self._add(arguments, start, found.start())
            start = found.end()
        self._add(arguments, start, end)
        arguments.end = end
        return arguments

    def _is_unfinished(self, start: int, end: int) -> bool:
        return self.code[max(start, end - 200) : end].rstrip().endswith((",", "=>", "\\"))

    def _add(self, arguments: Arguments, start: int, end: int) -> None:
        key = _KEY.match(self.code, start, end)
        if key:
            start = key.end()
        value = self.code[start:end]
        written = self.text[end - len(value.lstrip()) : start + len(value.rstrip())]
        if key:
            arguments.options[key[1] or key[2] or self.text[key.start(3) : key.end(3)]] = written
        elif written:
            arguments.positional.append(written)


class Arguments:
    """Each as it was written. A key that is a string keeps its quotes."""

    def __init__(self) -> None:
        self.positional: list[str] = []
        self.options: dict[str, str] = {}
        self.end = 0

    def names(self) -> list[str]:
        """The positional arguments that are plain symbols or strings."""
        return [name for name in map(literal, self.positional) if name]

    def first(self) -> str:
        return literal(self.positional[0]) if self.positional else ""

    def option(self, key: str) -> str:
        return literal(self.options.get(key, ""))

    def listed(self, key: str) -> list[str]:
        """The names in an option that holds one or several."""
        written = self.options.get(key, "")
        words = _WORD_LIST.fullmatch(written)
        if words:
            return words[1].split()
        return [name for item in written.strip("[]").split(",") if (name := literal(item.strip()))]


def literal(written: str) -> str:
    """The value of a symbol, or of a string without interpolation; "" for anything else."""
    found = _LITERAL.fullmatch(written)
    return (found[1] or found[3]) if found else ""
