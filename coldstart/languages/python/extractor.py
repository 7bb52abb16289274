"""Python: read by ``ast``, as Python 3.9, after a repair of whatever does not parse."""

from __future__ import annotations

import ast
import warnings

from coldstart.languages.engine.facts import Facts
from coldstart.languages.python import django_hints
from coldstart.languages.python.lowering import lowered
from coldstart.languages.python.repair import is_safe_to_parse, repair, try_parse
from coldstart.languages.python.statements import read_module


def extract(path: str, text: str, language: str) -> Facts:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the parser would print one for each odd escape in a string
        code = lowered(text)
        tree = try_parse(code) if is_safe_to_parse(code) else None
        facts = read_module(tree or ast.parse(repair(code)))
    facts.hints = django_hints.hints(path, text)
    return facts
