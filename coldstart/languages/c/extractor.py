"""C and C++: includes, macros, types, functions with their prototypes, and calls.

`config["prototypes"]` is a table of the functions outside classes that have no body in this file.
`config["owners"]` gives `shop.Tile` for `Tile` where the file defines `shop::Tile::save`, since only
the linker can tell a namespace from an outer class.
"""

from __future__ import annotations

import re

from coldstart.languages.c.bodies import Bodies
from coldstart.languages.c.declarations import Declarations
from coldstart.languages.c.preprocessor import MAX_CONSTANTS, Preprocessed
from coldstart.languages.c.spelling import simplified, without_templates
from coldstart.languages.engine.braces.source import Source
from coldstart.languages.engine.facts import Facts

# A `.h` file may be either language.
_SIGN_OF_CPP = re.compile(r"\n[ \t]*(?:class[ \t]+\w|namespace[ \t]+[\w{]|template ?<|public:|virtual )")


def extract(path: str, text: str, language: str) -> Facts:
    unit = Preprocessed(text)
    is_cpp = language == "cpp" or (path.endswith(".h") and _looks_like_cpp(unit.code))
    code = simplified(unit.code, is_cpp)
    code, generics = without_templates(code) if is_cpp else (code, set())
    source = Source(code, code)
    bodies = Bodies(source, is_cpp)
    declarations = Declarations(source, unit, bodies, generics)
    declarations.read()

    facts = unit.facts
    declarations.outline.finish(facts)
    methods = _only_methods(facts) if is_cpp and unit.macro_bodies else set()
    for macro in unit.macro_bodies:
        bodies.add_macro(*macro, methods)
    facts.symbols.sort(key=lambda symbol: symbol.start)
    facts.namespaces = list(declarations.namespaces)
    facts.calls = bodies.all_calls()
    facts.locals = bodies.by_line()
    if prototypes := declarations.prototypes - declarations.defined:
        facts.config["prototypes"] = dict.fromkeys(sorted(prototypes), 1)
    if is_cpp and (owners := _qualified_owners(facts)):
        facts.config["owners"] = owners
    if unit.constants > MAX_CONSTANTS:
        facts.problem = f"only the first {MAX_CONSTANTS} of about {unit.constants} constants are listed"
    return facts


def _only_methods(facts: Facts) -> set[str]:
    names = {symbol.short_name for symbol in facts.symbols if symbol.kind == "method"}
    return names.difference(symbol.name for symbol in facts.symbols)


def _qualified_owners(facts: Facts) -> dict[str, str]:
    names = {symbol.name for symbol in facts.symbols}
    owners = (symbol.name.rpartition(".")[0] for symbol in facts.symbols)
    return {owner.rpartition(".")[2]: owner for owner in owners if "." in owner and owner not in names}


def _looks_like_cpp(code: str) -> bool:
    return "::" in code or bool(_SIGN_OF_CPP.search("\n" + code))
