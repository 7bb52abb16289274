"""The text of ``gs --view`` and ``gs --match`` on a file."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS
from coldstart.navigate.gs import page
from coldstart.navigate.gs.outline import outline
from coldstart.navigate.layout import span
from coldstart.repo import unread
from coldstart.text.budget import PAGE_BYTES, Section, fit, joined, size
from coldstart.text.display import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.gs.query import FileReport

_VIEW_PAGES = 2  # a view was asked for by name, and may be this many pages long
_UNCUT = 1 << 30
_NAMES = 60


def view_page(report: FileReport, view: str, matches: Callable[[str], bool] | None, most: int) -> list[str]:
    """One section, whole; or with ``matches``, what matches of each."""
    if view == "full" and not matches:
        return page.full_page(report, most)
    lines = page.heading(report)
    symbols = [symbol for symbol in report.symbols if not matches or matches(symbol.name)]
    if view in ("callers", "uses"):
        return lines + _callers(report, symbols, most)
    if view in ("symbols", "full") and (symbols or not matches):
        lines += outline(report, symbols, PAGE_BYTES if view == "full" else _UNCUT, most, is_folded=False)
    for name, linked, worded in (
        ("imports", report.imports, page.imports),
        ("importers", report.importers, page.importers),
    ):
        paths = [path for path in linked if not matches or matches(path)]
        if view == name and linked and not paths:
            lines.append(f"None of its {name} matches.")
        elif view == name or (view == "full" and paths):
            lines += fit(worded(report, paths), most, _UNCUT if view == name and paths else PAGE_BYTES // 5)
    if matches and view == "full":
        return lines + page.matched_lines(report, matches, most)
    return [*lines, "No symbol matches."] if matches and view == "symbols" and not symbols else lines


def _callers(report: FileReport, symbols: list[Symbol], most: int) -> list[str]:
    from coldstart.navigate.gs.name_page import code_lists
    from coldstart.navigate.uses.accounts import Account

    found = [(symbol, report.callers(symbol)) for symbol in symbols]
    called = [(symbol, callers) for symbol, callers in found if callers]
    parts: list[str | Section] = []
    room = left = _VIEW_PAGES * PAGE_BYTES
    for number, (symbol, callers) in enumerate(called):
        if left < 0 and not most:
            rest = [one_line(symbol.name) for symbol, _ in called[number:]]
            parts.append(f"Also called (--symbol NAME, or --max N): {joined(rest, _NAMES)}")
            break
        own = [
            one_line(f"{symbol.name} {span(symbol)}"),
            *code_lists(report.relations, Account(callers), symbol.short_name, "  "),
        ]
        left -= size(fit(own, room=0))
        parts += own
    unused = [one_line(s.name) for s, callers in found if not callers and s.kind in CALLABLE_KINDS]
    if unused or not called:
        listed = ": " + joined(unused, most or _NAMES, "--max N") if unused else "."
        parts += [
            f"No call was linked (`gs NAME` lists every use){listed}",
            *unread.caveat(report.names.unread),
        ]
    return fit(parts, most, room)
