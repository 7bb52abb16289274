"""The text of ``gs`` on a folder."""

from __future__ import annotations

from coldstart.text.budget import PAGE_BYTES, joined, more, size
from coldstart.text.display import clip, one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PARTS, _USES, _ENTRY_POINTS, _CENTRAL, _NOTES = 18, 3, 6, 8, 4
_NOTE_WIDTH = 160


def page(overview: dict[str, Any], most: int) -> list[str]:
    prefix = overview["path"] + "/"
    languages = [f"{name} {count:,}" for name, count in overview["languages"].items()]
    top = f"{one_line(prefix)}: {_size(overview)}" + (f" ({joined(languages, 5)})" if languages else "")
    rest = []
    entries = [f"{one_line(entry['path'])} ({entry['reason']})" for entry in overview["entryPoints"]]
    files = [f"{one_line(entry['path'])} {entry['importers']:,}" for entry in overview["centralFiles"]]
    symbols = [one_line(f"{e['name']} {e['callingFiles']:,}") for e in overview["centralSymbols"]]
    for title, items, cap in (
        ("Likely entry points", entries, _ENTRY_POINTS),
        ("Most used files (importers, tests aside)", files, _CENTRAL),
        ("Most called symbols (calling files)", symbols, _CENTRAL),
    ):
        rest += [f"{title}: {joined(items, most or cap, '--max')}"] if items else []
    for note in overview["notes"][: most or _NOTES]:
        text = clip(" ".join(note["text"].split()), _NOTE_WIDTH)
        rest.append(one_line(f"Note on {one_line(note['path'])} {note['freshness']}: {text}"))
    rest += more(len(overview["notes"]) - (most or _NOTES), "--max", "")
    parts = [_part_line(part) for part in overview["parts"][: most or _PARTS]]
    while not most and len(parts) > 5 and size([top, *parts, *rest]) > PAGE_BYTES - 100:
        parts.pop()
    cut = more(len(overview["parts"]) - len(parts), f"--max {len(overview['parts'])}")
    return [top, *(["Parts (-> what they use, in links):"] if parts else []), *parts, *cut, *rest]


def _shown(part: str) -> str:
    return "./*" if part == "*" else part


def _size(entry: dict[str, Any]) -> str:
    lines = (
        plural(entry["lines"], "line") if entry["lines"] < 10_000 else f"{entry['lines'] / 1000:,.0f}k lines"
    )
    return f"{plural(entry['files'], 'file')}, {lines}"


def _part_line(part: dict[str, Any]) -> str:
    is_file = not part["path"].endswith(("/", "*"))
    about = (
        [plural(part["lines"], "line")] if is_file else [_size(part), " ".join(list(part["languages"])[:2])]
    )
    if part["tests"]:
        about.append("tests" if part["tests"] == part["files"] else f"{part['tests']:,} of tests")
    uses = [f"{_shown(use['path'])} {use['links']:,}" for use in part["uses"]]
    arrow = f" -> {joined(uses, _USES)}" if uses else ""
    return one_line(f"  {_shown(part['path'])} ({', '.join(about)}){arrow}")
