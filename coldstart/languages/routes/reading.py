"""Reads the declarations of routes in a file, by the rows of ``frameworks``."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import Facts
from coldstart.languages.registry import Language
from coldstart.languages.routes.annotations import Annotations
from coldstart.languages.routes.calls import Calls
from coldstart.languages.routes.chains import Code
from coldstart.languages.routes.declarations import PREFIX
from coldstart.languages.routes.frameworks import CLASS_PREFIXES, FILE_PREFIXES, FRAMEWORKS
from coldstart.languages.routes.ledger import Ledger
from coldstart.languages.sightings.literals import code_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.routes.declarations import Declaration

_NEAR = 160  # characters before a chain that tell what it is for
_IN_BRACKETS = ("csharp", "rust", "php")
_ANNOTATES = re.compile(r"(?:@|^[ \t]*#?\[(?:[^\n]*[,\[] ?)?)\Z", re.MULTILINE)


def declarations(path: str, text: str, language: Language, facts: Facts) -> list[Declaration]:
    rows = FRAMEWORKS[language.family]
    names = re.compile(rf"(?<![\w$])(?:{'|'.join(row.names for row in rows)})(?=\s*[(<\]]|\s+[@\w])")
    if not names.search(text):
        return []
    source = Code(text, code_of(path, text, language))
    ledger = Ledger(source, facts.symbols, rows)
    calls, marks = Calls(ledger), Annotations(ledger)
    for start in source.chain_starts(name.start() for name in names.finditer(source.code)):
        before = source.code[max(start - _NEAR, 0) : start]
        is_annotation = _ANNOTATES.search(before) and (before[-1] == "@" or language.family in _IN_BRACKETS)
        marks.read(start) if is_annotation else calls.read(start, before)
    calls.finish()
    marks.finish()
    prefixes = [(1, "", prefix) for end, prefix in FILE_PREFIXES.items() if path.endswith(end)] + [
        (symbol.start, symbol.name, prefix)
        for symbol in facts.symbols
        for base in symbol.bases
        for pattern, prefix in CLASS_PREFIXES.items()
        if re.fullmatch(pattern, base)
    ]
    own: list[Declaration] = [(PREFIX, at, at, "=" + name, f'"{it}"', "", []) for at, name, it in prefixes]
    return own + ledger.found if ledger.found else []
