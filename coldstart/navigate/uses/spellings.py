"""The other names under which files use a symbol, whose lines do not hold its own."""

from __future__ import annotations

from coldstart.languages.engine.facts import FIELD
from coldstart.languages.registry import family_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Relations

_MOST_RENAMINGS = 20  # of one symbol through re-exports


def other_spellings(relations: Relations, path: str, symbol: Symbol) -> list[tuple[str, str]]:
    """Each (file, name) that may stand for it. Sort that name in that file, and keep what `means` the symbol."""
    own = symbol.short_name
    if (
        symbol.kind in ("method", FIELD, "property", "constructor")
        and family_of(relations.language(path)) != "java"
    ):
        return []
    found: dict[tuple[str, str], None] = {}
    exported = [(path, own), *[(path, name) for name in _exported_as(relations, path, symbol.name)]]
    for home, name in exported:
        importers = set(relations.importers(home))
        if name != "default":
            importers.intersection_update(relations.mentioning(name))
        for importer in sorted(importers):
            for entry in relations.facts(importer).imports:
                is_whole = name == "default" and not entry.name and _names_file(entry.module, home)
                if not is_whole and (
                    entry.name != name or (name == "default" and not _names_file(entry.module, home))
                ):
                    continue
                alias = entry.alias.partition("~")[0]
                if alias and alias != own:
                    found[importer, alias] = None
                    if len(exported) < _MOST_RENAMINGS and (importer, alias) not in exported:
                        exported.append((importer, alias))
            if name not in (own, "default"):
                found[importer, name] = None
    return sorted(found)


def _exported_as(relations: Relations, path: str, name: str) -> list[str]:
    exports = relations.facts(path).config.get("exports")
    return (
        [key for key, local in exports.items() if local == name != key] if isinstance(exports, dict) else []
    )


def _names_file(module: str, path: str) -> bool:
    """Roughly, to spare the sorting of every default import of a file."""
    stem = module.rpartition("/")[2].partition(".")[0]
    return stem in path or not module.startswith(".")
