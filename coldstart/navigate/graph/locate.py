"""Working out which file or folder a user means."""

from __future__ import annotations

import os

from coldstart.index.store import roles
from coldstart.navigate.graph.relations import Relations
from coldstart.repo.root import relative_path
from coldstart.system import portable
from coldstart.system.errors import Refusal
from coldstart.text.display import one_line
from coldstart.text.terms import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass

NOT_INDEXED = 2  # the exit status
_CANDIDATES_SHOWN = 15


class Target:
    """A file, perhaps with a symbol or a line in it; or a folder, which is "" for the root."""

    __slots__ = ("path", "is_folder", "symbol", "line")

    def __init__(self, path: str, is_folder: bool = False, symbol: str = "", line: int = 0) -> None:
        self.path = path
        self.is_folder = is_folder
        self.symbol = symbol
        self.line = line


class Ambiguous(Refusal):
    def __init__(self, given: str, candidates: list[str]) -> None:
        shown = [f"  {one_line(path)}" for path in candidates[:_CANDIDATES_SHOWN]]
        if len(candidates) > len(shown):
            shown.append(f"  and {len(candidates) - len(shown):,} more (--json)")
        opening = f"{one_line(given)} fits {len(candidates):,} paths. Give more of the path:"
        super().__init__("\n".join([opening, *shown]), NOT_INDEXED)
        self.candidates = candidates


def locate(relations: Relations, given: str) -> Target | None:
    """A path as written or by its end, perhaps with a line or a symbol after it. Never one that is only alike."""
    text = portable.slashed(given)
    target = _exact_path(relations, text) or _path_ending(relations, text)
    before, colon, after = text.replace("::", ":").replace("#", ":").partition(":")
    if target or not (colon and "." in before):
        return target
    target = _exact_path(relations, before) or _path_ending(relations, before)
    line = after.partition(":")[0].partition("-")[0].removeprefix("L")
    if target and line.isascii() and line.isdigit():
        return Target(target.path, line=int(line))
    return target and Target(target.path, symbol=after.replace(":", "."))


def locate_path(relations: Relations, given: str) -> Target:
    target = locate(relations, given)
    if target is None:
        hint = why_no_path(relations, given) or "Give its path from the repository's top folder."
        raise Refusal(f"no indexed file or folder is called {one_line(given)}. {hint}", NOT_INDEXED)
    return target


def why_no_path(relations: Relations, given: str) -> str:
    """A sentence that may help someone who meant a file, or ""."""
    text = portable.slashed(given)
    if not readings(relations.snapshot.root, text) and os.path.lexists(os.path.expanduser(text)):
        return f"That path is outside {relations.snapshot.root}. Pass --root for another repository."
    import difflib

    catalog, wanted = relations.snapshot.catalog, fold(text.rstrip("/").rpartition("/")[2][:100])
    names: dict[str, str] = {}
    for path in sorted(path for path, role in zip(catalog.paths, catalog.roles) if role != roles.UNINDEXED):
        name = fold(path.rpartition("/")[2])
        names.setdefault(name if "." in wanted else name.partition(".")[0], path)
    holding = [name for name in names if wanted in name and len(wanted) > 2]
    close = difflib.get_close_matches(wanted, names, 3, 0.8) or holding[:3] if wanted else []
    return f"Near: {', '.join(one_line(names[name]) for name in close)}." if close else ""


def readings(root: str, text: str) -> list[str]:
    """What a path may stand for: taken from the working folder if that is in the tree, then from the root."""
    try:
        here = os.getcwd()
    except OSError:
        here = root
    starts = [here, root] if relative_path(root, here) is not None else [root]
    found = [relative_path(root, os.path.expanduser(text), start) for start in starts]
    return [path for path in dict.fromkeys(found) if path is not None]


def _exact_path(relations: Relations, text: str) -> Target | None:
    snapshot = relations.snapshot
    for path in readings(snapshot.root, text):
        if snapshot.id_of(path) is not None:
            return Target(path)
        if path in snapshot.catalog.skipped:
            raise Refusal(f"{one_line(path)} is not indexed: {snapshot.catalog.skipped[path]}.", NOT_INDEXED)
        if (path or ".") in snapshot.catalog.folders:
            return Target(path, is_folder=True)
        if os.path.isfile(os.path.join(snapshot.root, path)) and not (
            portable.CASE_BLIND_PATHS and fold(path) in map(fold, relations.paths)
        ):
            raise Refusal(
                f"{one_line(path)} is not indexed: git ignores it, or --include or --exclude leaves it out, "
                "or it belongs to a vendored coldstart or to installed packages.",
                NOT_INDEXED,
            )
    return None


def _path_ending(relations: Relations, text: str) -> Target | None:
    if text.startswith("/") or not text.strip("./"):  # a URL's path, as like as not
        return None
    ending = "/" + text.removeprefix(".../").removeprefix("./").strip("/")
    paths = relations.called(ending.rpartition("/")[2])
    found = [path for path in paths if ("/" + path).endswith(ending)]
    if not found and ("." in ending or ending.count("/") > 1):
        found = [path for path in paths if fold("/" + path).endswith(fold(ending))]
    if not found and (text.endswith("/") or ending.count("/") > 1):
        folders = [folder for folder in relations.snapshot.catalog.folders if folder.endswith(ending)]
        return _only(text, folders, is_folder=True)
    return _only(text, found)


def _only(given: str, paths: list[str], is_folder: bool = False) -> Target | None:
    if len(paths) > 1:
        raise Ambiguous(given, sorted(paths))
    return Target(paths[0], is_folder) if paths else None
