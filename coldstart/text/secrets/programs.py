"""Finding the secrets that are written out in a script, or in settings that are code.

There most values are expressions, and most strings under a secret's name only name it, so less is suspect
than in ``entries``.
"""

from __future__ import annotations

import re

from coldstart.text.secrets.entries import Span, inside, lines_with_a_sign
from coldstart.text.secrets.judging import is_written_out

_KEY = r"(?<![\w.-])(?P<key>[\w.-]{1,200})"
_QUOTE = r"""\\?["']"""  # a notebook's are escaped
_QUOTED = rf"""{_QUOTE}(?P<value>[^\s"'\\]+){_QUOTE}"""
_ASSIGNMENTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_KEY}(?:{_QUOTE})?\]?(?:: *\w+)?[ \t]*(?:[:?]?=|=>|:)[ \t]*{_QUOTED}",
        rf"{_QUOTE}(?P<key>[A-Z_]{{1,200}}){_QUOTE}, *{_QUOTED}\s*\)",  # a definition, or a look-up's default
        rf"\b(?P<key>PASSWORD) +{_QUOTED}",
        rf"""{_KEY}=(?P<value>[^\s"'`;,()\\]+)(?=[\s;"']|$)""",
        r"""^(?:export )?(?P<key>[A-Z\d_]{1,200}) [:?]?= (?P<value>[^\s"'`.\[(]+)$""",  # in a Makefile
    )
]


def secrets(text: str) -> list[Span]:
    spans: list[Span] = []
    at, suspects = 0, lines_with_a_sign(text)
    for number, line in enumerate(text.split("\n")):
        if number in suspects:
            found = [
                (start, end) for start, end in inside(line) if is_written_out("password", line[start:end])
            ]
            for pattern in _ASSIGNMENTS:
                found += [
                    it.span("value")
                    for it in pattern.finditer(line)
                    if is_written_out(it["key"], it["value"])
                ]
            spans += [Span(at + start, at + end) for start, end in found]
        at += len(line) + 1
    return spans
