"""Environment files: the names of the variables."""

from __future__ import annotations

from coldstart.languages.engine.facts import Facts
from coldstart.languages.engine.line_outline import Outline
from coldstart.text.secrets.dotenv import variables


def extract(path: str, text: str, language: str) -> Facts:
    outline = Outline()
    for variable in variables(text):
        if not variable.is_comment:
            outline.add(0, None, variable.name, "variable", variable.start).end = variable.end
    return outline.facts()
