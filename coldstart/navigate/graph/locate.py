"""Working out which file, folder or symbol a user means."""

from __future__ import annotations

import os

from coldstart.index.store import roles
from coldstart.languages.engine.spelling import dotted
from coldstart.navigate.graph.relations import Relations
from coldstart.repo.root import relative_path
from coldstart.system import portable
from coldstart.system.errors import Refusal
from coldstart.text.display import one_line
from coldstart.text.terms import fold, squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol

NOT_INDEXED = 2  # the exit status
_CANDIDATES_SHOWN = 15
_HEADERS = (".h", ".hh", ".hpp", ".hxx")


class Target:
    """A file, perhaps with a symbol or a line in it; or a folder, which is "" for the root."""

    __slots__ = ("path", "is_folder", "symbol", "line")

    def __init__(self, path: str, is_folder: bool = False, symbol: str = "", line: int = 0) -> None:
        self.path = path
        self.is_folder = is_folder
        self.symbol = symbol
        self.line = line


class Ambiguous(Refusal):
    def __init__(
        self, given: str, what: str, candidates: list[str], details: list[str] | None = None
    ) -> None:
        shown = [f"  {one_line(line)}" for line in (details or candidates)[:_CANDIDATES_SHOWN]]
        if len(candidates) > len(shown):
            shown.append(f"  and {len(candidates) - len(shown):,} more (--json)")
        how = "Give more of the path" if what == "paths" else "Give one as `gs <file> --symbol <name>`"
        super().__init__(
            "\n".join([f"{one_line(given)} fits {len(candidates):,} {what}. {how}:", *shown]), NOT_INDEXED
        )
        self.candidates = candidates


def locate(relations: Relations, given: str) -> Target:
    """Tries a path as written, the end of a path, a symbol, and a part of a path, in that order."""
    text = portable.slashed(given)
    target = exact_path(relations, text) or _path_ending(relations, text)
    if target:
        return target
    before, colon, after = text.replace("::", ":").replace("#", ":").partition(":")
    if colon and "." in before:
        target = exact_path(relations, before) or _path_ending(relations, before)
        line = after.partition(":")[0].partition("-")[0].removeprefix("L")
        if target and line.isascii() and line.isdigit():
            return Target(target.path, line=int(line))
        if target:
            return Target(target.path, symbol=after.replace(":", "."))
    target = symbol_named(relations, given) or _path_part(relations, text)
    if target is None:
        raise Refusal(_why_not(relations, text), NOT_INDEXED)
    return target


def readings(root: str, text: str) -> list[str]:
    """What a path may stand for: taken from the working folder if that is in the tree, then from the root."""
    try:
        here = os.getcwd()
    except OSError:
        here = root
    starts = [here, root] if relative_path(root, here) is not None else [root]
    found = [relative_path(root, os.path.expanduser(text), start) for start in starts]
    return [path for path in dict.fromkeys(found) if path is not None]


def exact_path(relations: Relations, text: str) -> Target | None:
    snapshot = relations.snapshot
    for path in readings(snapshot.root, text):
        if snapshot.id_of(path) is not None:
            return Target(path)
        if path in snapshot.catalog.skipped:
            raise Refusal(f"{one_line(path)} is not indexed: {snapshot.catalog.skipped[path]}.", NOT_INDEXED)
        if (path or ".") in snapshot.catalog.folders:
            return Target(path, is_folder=True)
        if os.path.isfile(os.path.join(snapshot.root, path)) and not portable.CASE_BLIND_PATHS:
            raise Refusal(
                f"{one_line(path)} is not indexed: git ignores it, or --include or --exclude leaves it out.",
                NOT_INDEXED,
            )
    return None


def matching_symbols(symbols: list[Symbol], name: str) -> list[Symbol]:
    """By dotted name, else by its end, else by its end in any case and style."""
    wanted = dotted(name)
    loose = "." + squash(wanted)
    return (
        [symbol for symbol in symbols if symbol.name in (name, wanted)]
        or [symbol for symbol in symbols if symbol.name.endswith("." + wanted)]
        or [symbol for symbol in symbols if squash("." + symbol.name).endswith(loose)]
    )


def _indexed_paths(relations: Relations) -> list[str]:
    catalog = relations.snapshot.catalog
    return [path for path, role in zip(catalog.paths, catalog.roles) if role != roles.UNINDEXED]


def _path_ending(relations: Relations, text: str) -> Target | None:
    ending = "/" + text.removeprefix(".../").removeprefix("./").strip("/")
    paths = relations.called(ending.rpartition("/")[2])
    found = [path for path in paths if ("/" + path).endswith(ending)]
    if not found and ("." in ending or ending.count("/") > 1):
        found = [path for path in paths if fold("/" + path).endswith(fold(ending))]
    if not found and (text.endswith("/") or ending.count("/") > 1):
        folders = [folder for folder in relations.snapshot.catalog.folders if folder.endswith(ending)]
        return _only(text, folders, is_folder=True)
    return _only(text, found)


def _path_part(relations: Relations, text: str) -> Target | None:
    if os.path.isabs(text) or ".." in text.split("/"):
        return None
    part, paths = fold(text), _indexed_paths(relations)
    containing = [path for path in paths if part in fold(path)]
    stems = [path for path in containing if ("/" + fold(path).rpartition(".")[0]).endswith("/" + part)]
    folders = [folder for folder in relations.snapshot.catalog.folders if folder.endswith("/" + text)]
    return _only(text, stems) or _only(text, folders, is_folder=True) or _only(text, containing)


def _only(given: str, paths: list[str], is_folder: bool = False) -> Target | None:
    if len(paths) > 1:
        raise Ambiguous(given, "paths", sorted(paths))
    return Target(paths[0], is_folder) if paths else None


def symbol_named(relations: Relations, given: str, folder: str = "") -> Target | None:
    """The one symbol that the name fits, in the folder if there is one."""
    name = dotted(given)
    if not name or "/" in name:
        return None
    paths = [path for path in relations.defining(name) if not folder or path.startswith(folder + "/")]
    found = _definitions(relations, paths, name)
    found = [entry for entry in found if entry[1].kind != "constructor"] or found
    code = [entry for entry in found if relations.role(entry[0]) not in (roles.DATA, roles.PROSE)]
    distinct = {(path, symbol.name): symbol for path, symbol in (code or found)[::-1]}
    if len({name for _, name in distinct}) == 1:  # in C and C++, the definition stands for its declarations
        distinct = {
            key: symbol for key, symbol in distinct.items() if not key[0].endswith(_HEADERS)
        } or distinct
    if len(distinct) > 1:
        order = sorted(distinct, key=lambda key: (relations.is_test(key[0]), key))
        details = [
            f"{path}:{distinct[path, name].start} {distinct[path, name].kind} {name}" for path, name in order
        ]
        raise Ambiguous(given, "symbols", [f"{path}:{name}" for path, name in order], details)
    return next((Target(path, symbol=name) for path, name in distinct), None)


def _definitions(relations: Relations, paths: list[str], name: str) -> list[tuple[str, Symbol]]:
    """As written, then inherited, then qualified by modules (``shop.utils.greet``), then in any case."""
    loose: list[tuple[str, Symbol]] = []
    while True:
        found = [
            (path, symbol) for path in paths for symbol in matching_symbols(relations.symbols(path), name)
        ]
        exact = [(path, symbol) for path, symbol in found if ("." + symbol.name).endswith("." + name)]
        exact = exact or _inherited(relations, paths, name)
        loose = loose or found
        if exact or "." not in name:
            # `flask.url_for` is the function of that module, and `tile.save` still the method of Tile.
            free = [entry for entry in exact if entry[1].name == name]
            return (free or loose) if loose and loose is not found else exact or loose
        qualifier, _, name = name.partition(".")
        paths = [path for path in paths if _is_within(relations, path, qualifier)]


def _inherited(relations: Relations, paths: list[str], name: str) -> list[tuple[str, Symbol]]:
    """For ``Type.member``: the nearest definition among the ancestors of each type of that name."""
    owner, _, member = name.rpartition(".")
    found = []
    for path in relations.defining(owner)[:_CANDIDATES_SHOWN] if owner and paths else ():
        for place, base in relations.ancestors(path, owner):
            symbols = relations.named(place, f"{base}.{member}") if place in paths else []
            if symbols:
                found += [(place, symbol) for symbol in symbols]
                break
    return found


def _is_within(relations: Relations, path: str, module: str) -> bool:
    names = ".".join([path, relations.snapshot.root, *relations.facts(path).namespaces])
    return squash(module) in squash(names).replace("/", ".").split(".")


def _why_not(relations: Relations, text: str) -> str:
    import difflib

    if not readings(relations.snapshot.root, text):
        return f"{one_line(text)} is outside {relations.snapshot.root}. Pass --root for another repository."
    names: dict[str, str] = {}
    for path in sorted(_indexed_paths(relations)):
        names.setdefault(path.rpartition("/")[2], path)
    close = difflib.get_close_matches(text.rpartition("/")[2][:100], names, 3, 0.8)
    hint = (
        f"Near: {', '.join(one_line(names[name]) for name in close)}." if close else "Try `coldstart find`."
    )
    return f"no indexed file, folder or symbol is called {one_line(text)}. {hint}"
