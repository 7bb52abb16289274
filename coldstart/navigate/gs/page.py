"""The text of ``gs`` on a whole file, and of its views."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS, enclosing
from coldstart.languages.registry import is_parsed
from coldstart.navigate import layout
from coldstart.navigate.gs.query import FileReport
from coldstart.navigate.layout import Names, span
from coldstart.text.display import clip, one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Callers
    from coldstart.notebook.freshness.claims import Claim

    T = TypeVar("T")

# What the default page shows of each list, before the symbols get the rest of the budget.
_LINK_BYTES = 650
_TESTS, _HABITS, _RELATED, _CLAIMS = 4, 4, 3, 4
_LEAST_SYMBOL_BYTES = 2000
_FILES_PER_SYMBOL, _LINES_PER_FILE = 3, 3
_CLAIM_WIDTH = 300
_MATCHED_LINES = 40


def heading(report: FileReport) -> list[str]:
    lines = [f"{one_line(report.path)} ({report.language}, {plural(report.lines, 'line')})"]
    return lines + [f"Partly indexed: {report.problem}."] * bool(report.problem)


def claim_lines(claims: list[Claim], most: int = _CLAIMS) -> list[str]:
    lines = []
    for claim in claims[:most]:
        about = (
            ", ".join(claim.symbols) if claim.type == "file" else f'{claim.type} "{clip(claim.title, 80)}"'
        )
        text = clip(" ".join(claim.text.split()), _CLAIM_WIDTH)
        lines.append(
            one_line(f"Note{f' on {clip(about, 100)}' if about else ''} {claim.label}: {text} ({claim.id})")
        )
    return lines + layout.more(len(claims) - most, "kb lookup")


def full_page(report: FileReport) -> list[str]:
    names = Names(report.relations)
    top = heading(report) + claim_lines(report.claims())
    tests = report.tests()
    users = sorted(report.importers, key=report.relations.is_test)
    bottom = _links("Imports", list(report.imports), report.imports, "--view imports")
    bottom += _links("Importers", users, report.importers, "--view importers")
    bottom += _brief_list("Tests", tests, _TESTS, lambda test: f"{names(test[0])} ({test[1]})")
    habits = report.edited_together()
    bottom += _brief_list(
        "Edited together (commits)", habits, _HABITS, lambda h: f"{names(h[0])} ({h[1]} of {h[2]})"
    )
    related = report.related()
    bottom += _brief_list(
        "Related by rare names", related, _RELATED, lambda r: f"{names(r[0])} ({layout.joined(r[1], 2)})"
    )
    budget = max(layout.PAGE_BYTES - layout.size(top + bottom) - 250, _LEAST_SYMBOL_BYTES)
    return top + _symbols_within(report, names, report.symbols, budget) + bottom


def _brief_list(title: str, entries: list[T], most: int, word: Callable[[T], str]) -> list[str]:
    return [
        f"{title}: {layout.joined(list(map(word, entries[:most])), most, '--json', len(entries))}"
    ] * bool(entries)


def view_page(report: FileReport, view: str, matches: Callable[[str], bool] | None, most: int) -> list[str]:
    """One section, whole; or with ``matches``, what matches of each."""
    lines = heading(report)
    symbols = [symbol for symbol in report.symbols if not matches or matches(symbol.name)]
    if view == "callers":
        from coldstart.navigate.gs.symbol_page import callers_view

        return lines + callers_view(report, symbols, most)
    if view in ("symbols", "full"):
        budget = layout.PAGE_BYTES if view == "full" else 1 << 30
        lines += (
            _symbols_within(report, Names(report.relations), symbols, budget)
            if symbols or not matches
            else []
        )
    for title, reasons in (("Imports", report.imports), ("Importers", report.importers)):
        paths = [path for path in reasons if not matches or matches(path)]
        if view == title.lower() or (view == "full" and paths):
            lines += _links(title, paths, reasons, f"--view {title.lower()}" * (view == "full"))
    if matches and (view == "full" or len(lines) == 1):
        lines += (
            matched_lines(report, matches, most or _MATCHED_LINES)
            if view == "full"
            else ["No symbol matches."]
        )
    return lines


def matched_lines(
    report: FileReport, matches: Callable[[str], bool], most: int = _MATCHED_LINES
) -> list[str]:
    source = report.relations.source(report.path)
    numbers = [number for number in range(1, len(source)) if matches(source[number])]
    lines, inside = [f"Matching lines ({len(numbers):,}):" if numbers else "No line matches."], None
    for number in numbers[:most]:
        symbol = enclosing(report.symbols, number)
        if symbol is not inside:
            lines.append(f"  in {one_line(symbol.name)} {span(symbol)}" if symbol else "  at the top level")
        inside = symbol
        lines.append(f"    {number}: {layout.code(source[number])}")
    return lines + layout.more(len(numbers) - most, f"--max {len(numbers)}")


def _links(title: str, paths: list[str], reasons: dict[str, str], how: str) -> list[str]:
    """Cut to a share of the page, unless ``how`` is empty."""
    if not paths:
        return [f"{title}: none in this repository"]
    shown = min(len(paths), 24) if how else len(paths)
    while how and shown > 1 and layout.size(layout.by_folder(paths[:shown], reasons)) > _LINK_BYTES:
        shown -= 1
    return [
        f"{title} ({len(paths):,}):",
        *layout.by_folder(paths[:shown], reasons),
        *layout.more(len(paths) - shown, how),
    ]


def _symbols_within(report: FileReport, names: Names, symbols: list[Symbol], budget: int) -> list[str]:
    """Every symbol with its callers if that fits; else fewer call sites; else the most important symbols."""
    if not symbols:
        return ["Symbols: none" if is_parsed(report.language) else "Symbols: not parsed in this kind of file"]
    title = f"Symbols ({len(symbols):,}; line range <- call sites; --symbol NAME shows all of them):"
    counts = {id(symbol): report.finder.popularity(report.path, symbol) for symbol in symbols}
    by_importance = sorted(symbols, key=lambda symbol: _unimportance(symbol, counts[id(symbol)]))
    # Finding every possible caller is the costly part, so only for those that have a chance to be shown.
    hopeful = by_importance[: budget // 45]
    callers = {id(symbol): report.finder.callers(report.path, symbol, closely=False) for symbol in hopeful}
    for files in (_FILES_PER_SYMBOL, 1):
        tails = {key: _caller_summary(report, names, found, files) for key, found in callers.items()}
        costs = [
            len(symbol.short_name) + len(symbol.kind) + len(tails[id(symbol)]) + 15 for symbol in hopeful
        ]
        if sum(costs) <= budget:
            break
    kept = set()
    for symbol, cost in zip(hopeful, costs):
        budget -= cost
        if budget >= 0:
            kept.add(id(symbol))
    lines = [title]
    shown_names: set[str] = set()
    for symbol in symbols:
        if id(symbol) in kept:
            lines.append(_symbol_line(symbol, shown_names) + tails[id(symbol)])
            shown_names.add(symbol.name)
    return lines + layout.more(len(symbols) - len(kept), "--view symbols, or --match TEXT")


def _unimportance(symbol: Symbol, calls: int) -> tuple[bool, bool, float]:
    is_main = symbol.kind in TYPE_KINDS and "." not in symbol.name
    is_code = symbol.kind in TYPE_KINDS or symbol.kind in CALLABLE_KINDS
    weight = (calls + 1) ** 0.5 * (symbol.end - symbol.start + 3) ** 0.5 * (2 if symbol.exported else 1)
    return not is_main, not is_code, -weight


def _symbol_line(symbol: Symbol, shown_names: set[str]) -> str:
    """Members are indented under their type, or keep its name where it is not above them."""
    owner = symbol.name.rpartition(".")[0]
    nested = owner in shown_names
    indent = "  " * (1 + nested * min(symbol.name.count("."), 3))
    name = symbol.short_name if nested else symbol.name
    label = f"{name}()" if symbol.kind in ("function", "method") else f"{symbol.kind} {name}"
    bases = f" : {layout.joined(symbol.bases, 3)}" if symbol.bases else ""
    return one_line(f"{indent}{clip(label, 140)} {span(symbol)}{bases}")


def _caller_summary(report: FileReport, names: Names, callers: Callers, most_files: int) -> str:
    grouped = layout.group_sites(callers.resolved)
    is_test = report.relations.is_test
    order = sorted(grouped, key=lambda path: (is_test(path), path == report.path, -len(grouped[path])))
    pieces, shown = [], 0
    for path in order[:most_files]:
        lines = grouped[path][:_LINES_PER_FILE]
        pieces.append(("here" if path == report.path else names(path)) + ":" + ",".join(map(str, lines)))
        shown += len(lines)
    if len(callers.resolved) > shown:
        pieces.append(f"+{len(callers.resolved) - shown:,}")
    if callers.possible:
        pieces.append(f"({len(callers.possible):,} possible)")
    return " <- " + " ".join(pieces) if pieces else ""
