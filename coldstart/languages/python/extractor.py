"""Python: read by ``ast``, after a repair of whatever this interpreter cannot parse."""

from __future__ import annotations

import ast
import warnings

from coldstart.languages.engine.facts import Facts
from coldstart.languages.python import django_hints
from coldstart.languages.python.repair import is_safe_to_parse, repair, try_parse
from coldstart.languages.python.statements import read_module


def extract(path: str, text: str, language: str) -> Facts:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the parser would print one for each odd escape in a string
        tree = try_parse(text) if is_safe_to_parse(text) else None
        facts = read_module(tree or ast.parse(repair(text)))
    facts.hints = django_hints.hints(path, text)
    return facts
