"""Calls that lead nowhere since a change. The index has no link for them, as it is current."""

from __future__ import annotations

from coldstart.index.store import keys
from coldstart.languages.registry import CODE, category_of, family_of, language_of
from coldstart.link.records import possible_key
from coldstart.navigate.graph.relations import Relations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Site

_FOLDER_STEMS = ("index", "__init__", "mod")  # such a file is imported by its folder's name


def calls_of_former(relations: Relations, path: str, former: Symbol) -> list[Site]:
    """The unresolved calls that fit what the symbol was, in files that could have meant it."""
    name, language = former.short_name, language_of(path)
    if category_of(language) != CODE:
        return []
    rows = relations.postings(keys.POSSIBLE + possible_key(language, name, "." in former.name))
    sites = {
        (relations.paths[caller], line)
        for caller, calls in rows
        for line, count in zip(calls[::2], calls[1::2])
        if former.accepts(count)
    }
    for caller in relations.mentioning(name):
        if family_of(language_of(caller)) == family_of(language) and _could_mean(
            relations, caller, path, former
        ):
            sites.update((caller, line) for line in _unresolved_lines(relations, caller, former))
    return sorted(sites)


def misfitting_calls(relations: Relations, path: str, overloads: list[Symbol]) -> set[Site]:
    """Calls on the very type of a method that have a number of arguments which it does not take."""
    owner, _, name = overloads[0].name.rpartition(".")
    written = [f"{owner.rpartition('.')[2]}{made}.{name}" for made in ("", "()")]
    return {
        (caller, line)
        for caller in relations.mentioning(name)
        if caller == path or caller in relations.importers(path)
        for ref, line, count in relations.written_calls(caller, name)
        if (ref in written or (caller == path and ref in (name, "@." + name)))
        and not any(symbol.accepts(count) for symbol in overloads)
    }


def _stem(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if stem in _FOLDER_STEMS and folders else stem


def _ends(module: str) -> list[str]:
    """Its last two names, of which the very last may be an extension."""
    return module.replace("/", ".").replace("::", ".").replace("\\", ".").split(".")[-2:]


def _unresolved_lines(relations: Relations, path: str, former: Symbol) -> set[int]:
    name = former.short_name
    names = {name} | {entry.alias for entry in relations.facts(path).imports if entry.name == name}
    lines = {
        line for it in names for _, line, count in relations.written_calls(path, it) if former.accepts(count)
    }
    for _, sites in relations.calls_named(path, name):
        lines.difference_update(sites[::2])
    return lines


def _could_mean(relations: Relations, caller: str, path: str, former: Symbol) -> bool:
    folder = path.rpartition("/")[0]
    if caller.rpartition("/")[0] == folder or path in relations.imports(caller):
        return True
    wanted = {former.name.partition(".")[0], _stem(path), folder.rpartition("/")[2]} - {""}
    return any(
        not wanted.isdisjoint([entry.name, *_ends(entry.module)]) for entry in relations.facts(caller).imports
    )
