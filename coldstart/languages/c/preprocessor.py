"""C and C++ text with its comments, literals and directives taken out, line for line.

Nothing is expanded or evaluated. All branches of a conditional are kept, so that every platform's
definitions are found, unless the branch before left a brace or parenthesis open: then they are
rival spellings of one thing, and the first stands for all. `#if 0` is a comment.
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts, Import, Symbol

# Generated register maps define tens of thousands of numbers. Beyond this many constants in a file
# they are only counted; their names stay searchable as words.
MAX_CONSTANTS = 400

_COMMENT = r"/\*[^*]*(?:\*(?!/)[^*]*)*(?:\*/)?"
_STRING = r'"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?'
_CHARACTER = r"'(?:\\.[^'\n]{0,8}|[^'\\\n]{1,4})'"
_LITERAL = rf"{_COMMENT}|//.*|{_STRING}|{_CHARACTER}"
# Every alternative starts with a literal character, which lets the search skip ahead quickly.
_HIDDEN = re.compile(
    r'"(?<=R")(?<!\wR")([^\s()\\"]{0,16})\([\s\S]*?(?:\)\1"|\Z)'
    rf"|{_LITERAL}"
    # A run of one-line constants is a single match.
    r"|\#(?:define[ \t]+\w+[ \t].*\n(?<!\\\n)(?://.*\n|\n)*\#(?=define[ \t]+\w+[ \t]))*"
    rf"[^\n\\/\"']*(?:(?:\\[\s\S]?|{_LITERAL}|[/'])[^\n\\/\"']*)*"
)
_LITERALS = re.compile(_LITERAL)
_DIRECTIVE = re.compile(r"\#[ \t]*(\w*)[ \t]*(?:(\w+)(\([^()]*\))?|([<\"])([^>\"\n]+))?")
_CONSTANT = re.compile(r"\#define[ \t]+(\w+)")
_PLACEHOLDER = "\0"


class Preprocessed:
    """The code, and in `facts` the includes and macros."""

    __slots__ = ("facts", "code", "macro_bodies", "constants", "_directives", "_guard")

    def __init__(self, text: str) -> None:
        self.facts = Facts()
        self.macro_bodies: list[tuple[str, int, list[str]]] = []  # code, first line, parameters
        self.constants = 0  # how many the file has, listed or not
        self._directives: list[str] = []
        self._guard = ""
        chunks = _HIDDEN.sub(self._hide, text.replace(_PLACEHOLDER, " ")).split(_PLACEHOLDER)
        self.code = "".join(self._select(chunks))

    def admit_constants(self, count: int) -> int:
        """Count these constants, and say how many of them may be listed."""
        room = max(0, MAX_CONSTANTS - self.constants)
        self.constants += count
        return min(room, count)

    def _hide(self, match: re.Match[str]) -> str:
        found = match[0]
        if found[0] == "#":
            self._directives.append(found)
            return _PLACEHOLDER + "\n" * found.count("\n")
        return _blank(match)

    def _select(self, chunks: list[str]) -> list[str]:
        """The chunks between the directives, with those of dropped branches emptied."""
        line = 1
        balance = 0
        # Per open conditional: the balance at its start, and whether what surrounds it is dropped.
        conditionals: list[tuple[int, bool]] = []
        dropping = False
        for index, directive in enumerate(self._directives):
            chunk = chunks[index]
            line += chunk.count("\n")
            if dropping:
                chunks[index] = "\n" * chunk.count("\n")
            elif conditionals and len(chunk) > 1:
                balance += chunk.count("{") - chunk.count("}") + chunk.count("(") - chunk.count(")")
            parts = _DIRECTIVE.match(directive)
            word = parts[1] if parts else ""
            if word.startswith("if"):
                conditionals.append((balance, dropping))
                dropping = dropping or directive.split()[-2:] == ["#if", "0"] or directive[:7] == "#if 0 /"
                self._guard = parts[2] if parts and word == "ifndef" else ""
            elif word.startswith("el") and conditionals:
                dropping = conditionals[-1][1] or balance != conditionals[-1][0]
            elif word == "endif" and conditionals:
                dropping = conditionals.pop()[1]
            elif parts and not dropping:
                self._record(parts, line)
        return chunks

    def _record(self, parts: re.Match[str], line: int) -> None:
        word, name, parameters, quote, path = parts.groups()
        directive = parts.string
        if path and word in ("include", "import", "include_next"):
            self.facts.imports.append(Import(path, "", "", line, "system" if quote == "<" else ""))
        elif word != "define" or not name:
            return
        elif parameters:
            self._add_macro(name, parameters, directive[parts.end() :], line, line + directive.count("\n"))
        elif name != self._guard or directive[parts.end() :].strip() not in ("", "1"):
            self._add_constants(name, directive, line)

    def _add_macro(self, name: str, parameters: str, body: str, start: int, end: int) -> None:
        self.facts.symbols.append(Symbol(name, "macro", start, end))
        if "(" in body:
            names = parameters[1:-1].replace(",", " ").split()
            self.macro_bodies.append((_LITERALS.sub(_blank, body), start + parameters.count("\n"), names))

    def _add_constants(self, name: str, run: str, line: int) -> None:
        room = self.admit_constants(run.count("\n#define") + 1)
        if not room:
            return
        symbols = self.facts.symbols
        symbols.append(Symbol(name, "constant", line, line))
        for offset, text in enumerate(run.split("\n")[1:], 1):
            if text.startswith("#") and (constant := _CONSTANT.match(text)):
                room -= 1
                if not room:
                    return
                symbols.append(Symbol(constant[1], "constant", line + offset, line + offset))
        symbols[-1].end = line + run.count("\n")


def _blank(match: re.Match[str]) -> str:
    """A comment becomes a space and a literal a quote, which still counts as an argument."""
    found = match[0]
    return (" " if found[0] == "/" else '"') + "\n" * found.count("\n")
