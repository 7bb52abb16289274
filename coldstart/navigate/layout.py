"""What the pages share: short names for long paths, and lists that say how much was cut."""

from __future__ import annotations

from coldstart.navigate.graph.relations import Relations
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Site

PAGE_BYTES = 5000
CODE_WIDTH = 130
_SHORT_PATH = 36


class Names:
    """A long path is shortened to ``.../`` and an end that only it has, which ``gs`` accepts."""

    def __init__(self, relations: Relations) -> None:
        self._relations = relations
        self._known: dict[str, str] = {}

    def __call__(self, path: str) -> str:
        if path not in self._known:
            self._known[path] = self._shorten(path) if len(path) > _SHORT_PATH else one_line(path)
        return self._known[path]

    def _shorten(self, path: str) -> str:
        pieces = path.split("/")
        namesakes = ["/" + other for other in self._relations.called(pieces[-1]) if other != path]
        for start in range(len(pieces) - 1, 0, -1):
            ending = "/" + "/".join(pieces[start:])
            if not any(other.endswith(ending) for other in namesakes):
                return "..." + one_line(ending)
        return one_line(path)


def span(symbol: Symbol) -> str:
    return f"{symbol.start}-{symbol.end}" if symbol.end > symbol.start else str(symbol.start)


def code(line: str) -> str:
    return one_line(clip(" ".join(line[: CODE_WIDTH * 8].split()), CODE_WIDTH))


def more(hidden: int, how: str, indent: str = "  ") -> list[str]:
    """The line that owns up to a cut, if there was one."""
    return [f"{indent}+{hidden:,} more ({how})"] if hidden > 0 else []


def joined(items: list[str], most: int, how: str = "", total: int = 0) -> str:
    """``total`` is for when only the items that will be shown were worded."""
    rest = (total or len(items)) - most
    return ", ".join(items[:most]) + (f", +{rest:,} more{f' ({how})' if how else ''}" if rest > 0 else "")


def by_folder(paths: list[str], reasons: dict[str, str]) -> list[str]:
    """A line for each file, or for each folder where that saves repeating a long one."""
    groups: dict[tuple[str, str], list[str]] = {}
    for path in paths:
        folder = path[: path.rfind("/") + 1]
        groups.setdefault((folder if len(folder) > _SHORT_PATH // 2 else path, reasons[path]), []).append(
            path
        )
    lines = []
    for (folder, reason), members in groups.items():
        listed = (
            f"{folder}: {', '.join([path[len(folder) :] for path in members])}" if members[1:] else members[0]
        )
        lines.append(one_line(f"  {listed}" + f" ({reason})" * bool(reason)))
    return lines


def group_sites(sites: list[Site]) -> dict[str, list[int]]:
    grouped: dict[str, list[int]] = {}
    for path, line in sites:
        grouped.setdefault(path, []).append(line)
    return grouped


def size(lines: list[str]) -> int:
    return sum(map(len, lines)) + len(lines)
