"""Templates: the other templates that they name, their blocks, and the calls in their embedded code.

language   hints
html       extends, include, import, embed, use; load (a Django tag library); static (an asset)
erb        those of `rails_hints`; Haml and Slim too
blade      those of `laravel_hints`
"""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts, Symbol
from coldstart.languages.engine.line_outline import LineCounter

# A short comment stops at the next opener, so that a stray `{#` in a style sheet hides nothing.
_COMMENT = re.compile(
    r"\{(?:#(?:[^#{]|#(?!\})|\{(?!#))*#\}|%-?\s*comment\b.*?(?:\{%-?\s*endcomment\b|\Z))", re.S
)
_TAG = re.compile(
    r"""\{%[-+~]?\s*(?:
        (?P<names>extends|include|import|from|embed|use|static)\s+
        (?P<quote>["'])(?P<template>[^"'\n]{1,300})(?P=quote)(?!\s*[|~+])
      | load\s+(?P<libraries>[\w. ]{1,300})
      | (?P<opens>block|macro)\s+(?P<name>[\w-]+)
      | end(?P<closes>block|macro)\b)""",
    re.X,
)
_ERB_TAG = re.compile(r"<%(?![%#])[=-]{0,2}((?:[^%]|%(?!>))*)(?:%>|\Z)")
# The code on a line of Haml or Slim: after `-` or `=`, or in a tag's attributes and after its `=`.
_INDENTED_CODE = re.compile(
    r"""[ \t]* (?: (?:-(?!\#)|[!&=]?=) (.*)
                 | [%.\#]?\w[\w.\#-]* (\{.*\})? (?:\([^()]*\))? (?:\ ?[!&=]?=(?=[ <>']) (.*))? )""",
    re.X,
)
_INTERPOLATION = re.compile(r"#\{([^{}]*)\}")


def extract(path: str, text: str, language: str) -> Facts:
    if language == "blade":
        from coldstart.languages.php.blade import read_blade

        return read_blade(path, text)
    if language == "erb":
        return _read_ruby(_ruby_of_erb(text) if path.endswith(".erb") else _ruby_of_indented(text))
    return _read_tags(_without_comments(text)) if "{%" in text else Facts()


def _line_breaks(text: str) -> str:
    return "\n" * text.count("\n")


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda comment: _line_breaks(comment[0]), text)


def _read_tags(text: str) -> Facts:
    facts = Facts()
    opened: list[Symbol] = []
    lines = LineCounter(text)
    for tag in _TAG.finditer(text):
        line = lines.at(tag.start())
        if tag["names"]:
            facts.hints.append((tag["names"].replace("from", "import"), tag["template"], line))
        elif tag["libraries"]:
            facts.hints += [("load", name, line) for name in tag["libraries"].rpartition(" from ")[2].split()]
        elif tag["opens"]:
            opened.append(Symbol(tag["name"], tag["opens"], line, line))
            facts.symbols.append(opened[-1])
        elif opened:
            opened.pop().end = line
    return facts


def _read_ruby(code: str) -> Facts:
    from coldstart.languages.ruby.branches import Layout
    from coldstart.languages.ruby.calls import read_calls
    from coldstart.languages.ruby.rails_hints import read_renders
    from coldstart.languages.ruby.source import Source

    facts, source = Facts(), Source(code)
    read_calls(source.code[1:], [], facts, Layout(source, ()))
    read_renders(source, facts)
    return facts


def _ruby_of_erb(text: str) -> str:
    """The code alone, each piece on the line where it stood."""
    pieces = _ERB_TAG.split(text)
    pieces[::2] = [";" + _line_breaks(markup) for markup in pieces[::2]]
    pieces[1::2] = [_without_last_comment(code.removesuffix("-")) for code in pieces[1::2]]
    return "".join(pieces)


def _without_last_comment(code: str) -> str:
    """A comment ends with its tag, not with its line."""
    return _line_breaks(code) if code.lstrip(" ").startswith("#") and "\n" not in code.rstrip() else code


def _ruby_of_indented(text: str) -> str:
    lines: list[str] = []
    for line in text.split("\n"):
        if lines and lines[-1].endswith(","):
            lines.append(line.rstrip())
            continue
        code = _INDENTED_CODE.match(line)
        pieces = [piece for piece in code.groups() if piece] if code else []
        lines.append(";".join(pieces or _INTERPOLATION.findall(line)).rstrip())
    return "\n".join(lines)
