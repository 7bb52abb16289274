"""The text of ``gs`` on a folder."""

from __future__ import annotations

from coldstart.navigate import layout
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.layout import Names
from coldstart.text.display import clip, one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PARTS, _USES, _ENTRY_POINTS, _CENTRAL, _NOTES = 18, 3, 6, 8, 4
_NOTE_WIDTH = 160


def page(relations: Relations, overview: dict[str, Any], most: int) -> list[str]:
    names, prefix = Names(relations), overview["path"] + "/"
    languages = [f"{name} {count:,}" for name, count in overview["languages"].items()]
    top = f"{one_line(prefix)}: {_size(overview)}" + f" ({layout.joined(languages, 5)})" * bool(languages)
    rest = []
    entries = [f"{names(entry['path'])} ({entry['reason']})" for entry in overview["entryPoints"]]
    files = [f"{names(entry['path'])} {entry['importers']:,}" for entry in overview["centralFiles"]]
    symbols = [one_line(f"{e['name']} {e['callingFiles']:,}") for e in overview["centralSymbols"]]
    for title, items, cap in (
        ("Likely entry points", entries, _ENTRY_POINTS),
        ("Most used files (importers, tests aside)", files, _CENTRAL),
        ("Most called symbols (calling files)", symbols, _CENTRAL),
    ):
        rest += [f"{title}: {layout.joined(items, most or cap, '--max')}"] * bool(items)
    for note in overview["notes"][: most or _NOTES]:
        text = clip(" ".join(note["text"].split()), _NOTE_WIDTH)
        rest.append(one_line(f"Note on {names(note['path'])} {note['freshness']}: {text}"))
    rest += layout.more(len(overview["notes"]) - (most or _NOTES), "--max", "")
    parts = [_part_line(part, prefix) for part in overview["parts"][: most or _PARTS]]
    while not most and len(parts) > 5 and layout.size([top, *parts, *rest]) > layout.PAGE_BYTES - 100:
        parts.pop()
    cut = layout.more(len(overview["parts"]) - len(parts), f"--max {len(overview['parts'])}")
    return [top, *["Parts (-> what they use, in links):"] * bool(parts), *parts, *cut, *rest]


def _shown(part: str, prefix: str) -> str:
    return "./*" if part.removeprefix(prefix) == "*" else part.removeprefix(prefix)


def _size(entry: dict[str, Any]) -> str:
    lines = (
        plural(entry["lines"], "line") if entry["lines"] < 10_000 else f"{entry['lines'] / 1000:,.0f}k lines"
    )
    return f"{plural(entry['files'], 'file')}, {lines}"


def _part_line(part: dict[str, Any], prefix: str) -> str:
    is_file = not part["path"].endswith(("/", "*"))
    about = (
        [plural(part["lines"], "line")] if is_file else [_size(part), " ".join(list(part["languages"])[:2])]
    )
    if part["tests"]:
        about.append("tests" if part["tests"] == part["files"] else f"{part['tests']:,} of tests")
    uses = [f"{_shown(use['path'], prefix)} {use['links']:,}" for use in part["uses"]]
    arrow = f" -> {layout.joined(uses, _USES)}" if uses else ""
    return one_line(f"  {_shown(part['path'], prefix)} ({', '.join(about)}){arrow}")
