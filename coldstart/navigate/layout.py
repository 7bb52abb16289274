"""What the pages share: how a place in the code is written. Every path is whole, so a file reader takes it."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS
from coldstart.text.budget import Section, joined, more, size
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.relations import Relations, Site

CODE_WIDTH = 130
_SHORT_PATH = 44  # a longer one is not repeated for the next line of the same file
_PLACES_BYTES = 700  # up to this size, what a list has no room for is still given as bare places
_FOLDERS = 5


def span(symbol: Symbol) -> str:
    return f"{symbol.start}-{symbol.end}" if symbol.end > symbol.start else str(symbol.start)


def code(line: str, around: str = "") -> str:
    """A long line is cut so that ``around`` shows."""
    line = line.strip()
    at = line.find(around)
    if at + len(around) > CODE_WIDTH - 20 and len(line) > CODE_WIDTH:
        line = "..." + line[max(at - 40, 0) :]
    return one_line(clip(" ".join(line[: CODE_WIDTH * 8].split()), CODE_WIDTH))


def group_sites(sites: list[Site]) -> dict[str, list[int]]:
    grouped: dict[str, list[int]] = {}
    for path, line in sites:
        grouped.setdefault(path, []).append(line)
    return grouped


def places(sites: list[Site]) -> list[str]:
    """One ``path:1,2`` for each file."""
    return [f"{one_line(path)}:{','.join(map(str, lines))}" for path, lines in group_sites(sites).items()]


def sites_section(
    relations: Relations,
    title: str,
    sites: list[Site],
    word: str,
    remark: Callable[[Site], str] | None = None,
    share: float = 1.0,
    indent: str = "  ",
    how: str = "--max {}, or --path DIR",
) -> Section:
    """Lines of code with their enclosing symbols. ``how`` is the way to the rest, given their number."""

    def entry(number: int) -> list[str]:
        path, line = site = sites[number]
        is_repeat = number and sites[number - 1][0] == path and len(path) > _SHORT_PATH
        symbol = relations.enclosing(path, line)
        is_plain = symbol and symbol.start == symbol.end and symbol.kind not in CALLABLE_KINDS
        is_told = symbol and symbol.kind != "heading" and ("." in symbol.name or not is_plain)
        inside = f" in {clip(symbol.name, 80)}" if symbol and is_told else ""
        said = remark(site) if remark else ""
        head = f"{'  ' if is_repeat else path}:{line}{inside}{f' ({said})' if said else ''}"
        return [f"{indent}{one_line(head)}: {code(relations.line(path, line), word)}"]

    def rest(shown: int) -> list[str]:
        hidden, way = sites[shown:], how.format(len(sites))
        listed = places(hidden) if len(hidden) < _PLACES_BYTES // 3 else []
        where = " ".join(listed) if listed and size(listed) <= _PLACES_BYTES else by_folder(hidden)
        return [f"{more(len(hidden), way, indent)[0]}: {where}"]

    return Section(title, len(sites), entry, least=1, share=share, rest=rest)


def by_folder(sites: list[Site]) -> str:
    """Counts, by the deepest folders that are still few, in the order of the sites."""
    folders: dict[str, int] = {}
    for path, _ in sites:
        folder = path[: path.rfind("/") + 1]
        folders[folder] = folders.get(folder, 0) + 1
    depth = max(folder.count("/") for folder in folders)
    while len(folders) > _FOLDERS and depth > 1:
        depth -= 1
        merged: dict[str, int] = {}
        for folder, count in folders.items():
            above = folder if folder.count("/") <= depth else "/".join(folder.split("/")[:depth]) + "/"
            merged[above] = merged.get(above, 0) + count
        folders = merged
    largest = sorted(folders, key=lambda folder: -folders[folder])
    return joined([f"{one_line(folder or './')} {folders[folder]:,}" for folder in largest], 2 * _FOLDERS)
