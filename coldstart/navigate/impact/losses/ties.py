"""Lines that a convention ties to a removed symbol: its overrides and prototypes, its spellings on the wire."""

from __future__ import annotations

import re

from coldstart.index.store import roles
from coldstart.languages.engine.facts import FIELD, Symbol
from coldstart.languages.registry import LANGUAGES, family_of, language_of
from coldstart.navigate.graph.holders import numbers_of
from coldstart.navigate.graph.relations import Address, Relations
from coldstart.navigate.impact.file_change import FileChange, opening_of
from coldstart.navigate.impact.losses.loss import DOUBTFUL, SURE, TALK, Left, is_history, is_telling
from coldstart.navigate.uses.accounts import is_data, word_of
from coldstart.navigate.uses.fixtures import may_take
from coldstart.navigate.uses.occurrence import MENTION, Occurrence
from coldstart.navigate.uses.styles import other_styles

_INHERITED = re.compile(r"(?i)\b(override|super)\b")
_OVERRIDES = re.compile(r"(?i)\boverride\b")
_PROTOTYPE_END = re.compile(r"^[^#{}]*\)[\w\s]*;")
_NOT_MENDED = (roles.BORROWED, roles.PROSE)


def is_inherited(file: FileChange, method: Symbol) -> bool:
    """Whether the removed method said that a base has it too."""
    body = "\n".join(file.old_lines[method.start - 1 : method.end])
    return method.short_name.startswith("__") or bool(_INHERITED.search(body))


def weigh_namesake(relations: Relations, file: FileChange, method: Symbol, other: Address) -> int | None:
    """For another type's method: an interface may still demand the removed one, and an override is orphaned."""
    home, path = file.renamed_to or file.path, other[0]
    own, its = (home, method.name.rpartition(".")[0]), (path, other[1].rpartition(".")[0])
    if method.kind != "method" or not (relations.is_indexed(home) and relations.is_indexed(path)):
        return None
    if any(it.kind in ("interface", "trait") for it in relations.named(*its)):
        is_implied = home.endswith(".go") and path.endswith(".go") and is_telling(method.short_name)
        if is_implied or its in relations.ancestors(*own):
            return DOUBTFUL
    above = relations.ancestors(*its)
    if own not in above or is_inherited(file, method):
        return None
    if any(relations.named(place, f"{name}.{method.short_name}") for place, name in above):
        return None
    has_foreign_base = any(
        len(it.bases) > len(relations.bases(*kin)) for kin in (its, *above) for it in relations.named(*kin)
    )
    heads = (opening_of(it, relations.source(path)[1:]) for it in relations.named(*other))
    is_marked = any(_OVERRIDES.search(head.partition(method.short_name)[0]) for head in heads)
    return SURE if is_marked and not has_foreign_base else DOUBTFUL


def bodies_of(relations: Relations, function: Symbol) -> list[str]:
    """The files of C or C++ that have more of this name than a prototype."""
    return [
        path
        for path in relations.defining(function.short_name)
        if family_of(language_of(path)) == "c"
        and not all(
            _PROTOTYPE_END.search(relations.line(path, it.end)) for it in relations.named(path, function.name)
        )
    ]


def weigh_taker(relations: Relations, file: FileChange, symbol: Symbol, local: Occurrence) -> int | None:
    """For a local of its name, if the removed symbol was a fixture and this is a parameter that asks for it."""
    opening = opening_of(symbol, file.old_lines)
    if not may_take(local.path, file.path, symbol, [opening]) or not relations.is_indexed(local.path):
        return None
    taker = relations.enclosing(local.path, local.line)
    if not taker:
        return None
    *above, line = relations.source(local.path)[taker.start : local.line + 1]
    decorators, is_function, head = "\n".join([*above, line[: local.column]]).partition("def ")
    is_parameter = is_function and head.count("(") > head.count(")") and not re.search(r"(?m):\s*$", head)
    is_served = "fixture" in decorators or taker.short_name.startswith("test")
    if not (is_parameter and is_served) or numbers_of(decorators, symbol.short_name):
        return None
    # One that took its own name overrode a plugin's, and a plugin may well have a plain name too.
    is_own = len(numbers_of(opening.partition("):")[0].replace("(", "\n"), symbol.short_name)) == 1
    return SURE if is_own and is_telling(symbol.short_name) else DOUBTFUL


def in_other_styles(relations: Relations, file: FileChange, symbol: Symbol) -> list[Left]:
    """A field crosses the wire, and all that a schema declares does, under each language's own spelling."""
    if not (symbol.exported and (symbol.kind == FIELD or _is_schema(file.path))):
        return []
    styles = other_styles(relations, word_of(symbol), [file.path])
    tags = (line for line in file.new_lines if "`" in line or line.lstrip().startswith(("@", "#[", "[")))
    tagged = "\n".join(tags) if styles else ""
    if any(numbers_of(tagged, style) for style in styles):
        return []  # a tag or an attribute keeps its name on the wire
    definers = ((path, style) for style in styles for path in relations.defining(style))
    if not _is_schema(file.path) and any(
        _is_schema(path) and language_of(path) != "sql" and relations.short_named(path, style)
        for path, style in definers
    ):
        return []  # the other languages follow that schema, and not this field
    return [
        Left(path, line, DOUBTFUL if relations.role(path) not in _NOT_MENDED else TALK, MENTION)
        for path, line in sorted({site for sites in styles.values() for site in sites})
        if not relations.line(path, line).lstrip().startswith(("//", "# ", "*", "/*"))
        and not is_history(path)
    ]


def _is_schema(path: str) -> bool:
    return LANGUAGES[language_of(path)].extractor.startswith("formats.") and not is_data(path)
