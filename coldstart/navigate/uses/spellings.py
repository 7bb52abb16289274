"""The other names under which files use a symbol, whose lines do not hold its own."""

from __future__ import annotations

from coldstart.languages.engine.facts import FIELD
from coldstart.languages.engine.spelling import accessor_names
from coldstart.languages.registry import family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from coldstart.languages.engine.facts import Import, Symbol
    from coldstart.navigate.graph.relations import Relations

_DEFAULT = "default"
_MEMBER_KINDS = ("method", "constructor", "property", FIELD)
_WITH_PROPERTIES = (".kt", ".kts", ".groovy", ".gradle")
_MOST_RENAMINGS = 20  # of one symbol through re-exports


def other_spellings(relations: Relations, path: str, symbol: Symbol) -> list[tuple[str, str]]:
    """Each (file, name) that may stand for it. Sort that name in that file, and keep what `means` the symbol."""
    own = symbol.short_name
    is_jvm = family_of(relations.language(path)) == "java"
    if symbol.kind in _MEMBER_KINDS and not is_jvm:  # Kotlin may import one
        return []
    found = set(_accessor_spellings(relations, path, symbol) if is_jvm else ())
    exported = [(path, name) for name in (own, *_exported_as(relations, path, symbol.name))]
    for home, name in exported:  # it grows, since whoever imports a name may export it again
        for importer in _importers(relations, home, name):
            aliases = _aliases(relations.facts(importer).imports, home, name) - {own, ""}
            found.update((importer, alias) for alias in aliases | ({name} - {own, _DEFAULT}))
            if len(exported) < _MOST_RENAMINGS:
                exported += [
                    (importer, alias) for alias in sorted(aliases) if (importer, alias) not in exported
                ]
    return sorted(found)


def _accessor_spellings(relations: Relations, path: str, symbol: Symbol) -> Iterable[tuple[str, str]]:
    """Java calls ``getSize()`` for Kotlin's, Groovy's or Lombok's ``size``, and the first two do the reverse."""
    own = symbol.short_name
    if symbol.kind in ("property", FIELD):
        for accessor in accessor_names(own):
            if not relations.named(path, symbol.name.removesuffix(own) + accessor):
                yield from ((it, accessor) for it in relations.mentioning(accessor))
    elif symbol.kind == "method" and own.startswith(("get", "set")) and own[3:4].isupper():
        for name in own[3].lower() + own[4:], "is" + own[3:]:
            yield from ((it, name) for it in relations.mentioning(name) if it.endswith(_WITH_PROPERTIES))


def _importers(relations: Relations, path: str, name: str) -> list[str]:
    importers = [it for it in relations.importers(path) if not it.endswith(".java")]  # Java has no aliases
    return (
        sorted(set(importers) & set(relations.mentioning(name)))
        if importers and name != _DEFAULT
        else importers
    )


def _aliases(imports: list[Import], path: str, name: str) -> set[str]:
    if name == _DEFAULT:  # also what `require` gives
        entries = [it for it in imports if it.name in ("", name) and _names_file(it.module, path)]
    else:
        entries = [it for it in imports if it.name == name]
    return {entry.alias.partition("~")[0] for entry in entries}


def _exported_as(relations: Relations, path: str, name: str) -> list[str]:
    exports = relations.facts(path).config.get("exports")
    return (
        [key for key, local in exports.items() if local == name != key] if isinstance(exports, dict) else []
    )


def _names_file(module: str, path: str) -> bool:
    """Roughly, to spare the sorting of every default import of a file."""
    stem = module.rpartition("/")[2].partition(".")[0]
    return stem in path or not module.startswith(".")
