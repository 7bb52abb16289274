"""Reads the declarations of routes in a file, by the rows of ``frameworks``."""

from __future__ import annotations

import re

from coldstart.languages.engine.facts import ANY_COUNT, Facts
from coldstart.languages.registry import Language
from coldstart.languages.routes.annotations import Annotations
from coldstart.languages.routes.calls import Calls
from coldstart.languages.routes.chains import Code
from coldstart.languages.routes.declarations import PREFIX, ROUTE
from coldstart.languages.routes.frameworks import CLASS_PREFIXES, FILE_PREFIXES, FRAMEWORKS
from coldstart.languages.routes.ledger import Ledger
from coldstart.languages.sightings.literals import code_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Call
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
    ledger = Ledger(source, facts.symbols, rows, language.family in ("python", "javascript"))
    calls, marks = Calls(ledger), Annotations(ledger)
    for start in source.chain_starts(name.start() for name in names.finditer(source.code)):
        before = source.code[max(start - _NEAR, 0) : start]
        is_annotation = _ANNOTATES.search(before) and (before[-1] == "@" or language.family in _IN_BRACKETS)
        marks.read(start) if is_annotation else calls.read(start, before)
    calls.finish()
    marks.finish()
    if language.family == "php":
        facts.calls += _calls_of_actions(ledger.found, facts)
    prefixes = [(1, "", prefix) for end, prefix in FILE_PREFIXES.items() if path.endswith(end)] + [
        (symbol.start, symbol.name, prefix)
        for symbol in facts.symbols
        for base in symbol.bases
        for pattern, prefix in CLASS_PREFIXES.items()
        if re.fullmatch(pattern, base)
    ]
    own: list[Declaration] = [(PREFIX, at, at, "=" + name, f'"{it}"', "", []) for at, name, it in prefixes]
    return own + ledger.loops.unrolled(ledger.found) if ledger.found else []


def _calls_of_actions(found: list[Declaration], facts: Facts) -> list[Call]:
    """Laravel calls methods that the code does not spell as callables: ``__invoke``, and those of a resource."""
    spelled = {(ref, line) for ref, line, _ in facts.calls}
    implied = (
        (ref[1:], first, ANY_COUNT)
        for role, first, last, _, _, _, targets in found
        for ref in (targets[:1] if role == ROUTE else ())
        if ref[0] == "?" and ref[1] != "!" and "." in ref and "$" not in ref
        if not any((ref[1:], line) in spelled for line in range(first, last + 1))
    )
    return list(dict.fromkeys(implied))
