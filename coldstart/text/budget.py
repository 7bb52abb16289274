"""A page's size, how its lists share it, and the words by which a list owns up to a cut."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PAGE_BYTES = 5000  # an agent pays for every byte, and again on each later turn


class Section:
    """A list that may be cut. Only the entries that have a chance to be shown are worded."""

    __slots__ = ("title", "count", "word", "least", "share", "rest")

    def __init__(
        self,
        title: str,
        count: int,
        word: Callable[[int], list[str]],
        least: int = 1,
        share: float = 1.0,
        rest: Callable[[int], list[str]] | None = None,
    ) -> None:
        self.title = title
        self.count = count
        self.word = word  # the lines of the entry of this number
        self.least = least  # entries that are shown however full the page is
        self.share = share  # of the room, in proportion to those of the other sections
        self.rest = rest or (lambda shown: more(count - shown, f"--max {count}"))  # given how many are shown


def section(title: str, entries: list[str], least: int = 1, share: float = 1.0) -> Section:
    """For entries that are already worded, one line each."""
    return Section(title, len(entries), lambda number: ["  " + entries[number]], least, share)


def fit(parts: list[str | Section], most: int = 0, room: int = PAGE_BYTES) -> list[str]:
    """The lines of a page. With ``most``, each section has up to that many entries, whatever their size."""
    sections = [part for part in parts if isinstance(part, Section) and part.count]
    shown = {s: [s.word(n) for n in range(min(most or s.least, s.count))] for s in sections}
    used = {s: sum(map(size, shown[s])) for s in sections}
    room -= size(
        [
            part if isinstance(part, str) else part.title
            for part in parts
            if isinstance(part, str) or part.count
        ]
    ) + sum(used.values())
    growing = [s for s in sections if len(shown[s]) < s.count and s.share and not most]
    while growing:
        neediest = min(growing, key=lambda s: used[s] / s.share)
        entry = neediest.word(len(shown[neediest]))
        fits = size(entry) <= room
        if fits:
            shown[neediest].append(entry)
            used[neediest] += size(entry)
            room -= size(entry)
        if not fits or len(shown[neediest]) == neediest.count:
            growing.remove(neediest)
    # What a cut list ends with takes room too, which the greediest lists give back.
    ends = {s: s.rest(len(shown[s])) for s in sections if len(shown[s]) < s.count}
    while not most and room < sum(map(size, ends.values())):
        shrinking = [s for s in sections if len(shown[s]) > s.least and s.share]
        if not shrinking:
            break
        greediest = max(shrinking, key=lambda s: used[s] / s.share)
        freed = size(shown[greediest].pop())
        used[greediest] -= freed
        room += freed
        ends[greediest] = greediest.rest(len(shown[greediest]))
    lines = []
    for part in parts:
        if isinstance(part, str):
            lines.append(part)
        elif part.count:
            lines += [part.title] if part.title else []
            lines += [line for entry in shown[part] for line in entry] + ends.get(part, [])
    return lines


def size(lines: list[str]) -> int:
    return len("\n".join(lines).encode(errors="replace")) + 1


def more(hidden: int, how: str, indent: str = "  ") -> list[str]:
    """The line that owns up to a cut, if there was one."""
    return [f"{indent}+{hidden:,} more ({how})"] if hidden > 0 else []


def joined(items: list[str], most: int, how: str = "", total: int = 0) -> str:
    """``total`` is for when only the items that will be shown were worded."""
    rest = (total or len(items)) - most
    return ", ".join(items[:most]) + (f", +{rest:,} more{f' ({how})' if how else ''}" if rest > 0 else "")
