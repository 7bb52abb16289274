"""The text of ``gs --symbol``: all that changing a signature needs."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.languages.engine.spelling import dotted
from coldstart.languages.registry import family_of
from coldstart.navigate import layout
from coldstart.navigate.graph.callers import RESOLVED
from coldstart.navigate.gs.page import claim_lines, heading, matched_lines
from coldstart.navigate.gs.query import Branch, FileReport
from coldstart.navigate.layout import Names, span
from coldstart.text.display import clip, one_line, plural
from coldstart.text.terms import fold, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Callers, CallFinder, Definition, Site
    from coldstart.navigate.graph.relations import Relations

_BODY_LINES = 450  # over all the bodies of one page
_LONGEST_TYPE_BODY = 120  # a longer type is shown as its members
_BODY_WIDTH = 400
_RESOLVED_SITES, _POSSIBLE_SITES, _DEFINITIONS, _TREE_LINES = 30, 10, 30, 60
_SITES_IN_VIEW, _VIEW_BYTES = 60, 9000
_OVERLOAD_BYTES = 3500  # past this, further definitions of a name get a line each


def symbol_page(
    report: FileReport, symbols: list[Symbol], missing: list[str], depth: int, most: int
) -> list[str]:
    """``most`` replaces the caps on lists, unless it is 0."""
    lines = heading(report)
    claims = report.claims()
    allowance = max(_BODY_LINES, most)
    called_from: dict[str, tuple[list[Site], list[Site]]] = {}  # by name, for its last definition shown
    abridged = []
    for symbol in symbols:
        if symbol.name in called_from and not most and layout.size(lines) > _OVERLOAD_BYTES:
            abridged.append(symbol)
            continue
        lines += ["", one_line(f"{symbol.kind} {symbol.name} {span(symbol)}")]
        about = [c for c in claims if any(("." + symbol.name).endswith("." + dotted(s)) for s in c.symbols)]
        body = _body(report, symbol, allowance, in_full=most > symbol.end - symbol.start)
        allowance -= len(body)
        lines += claim_lines(about) + body + _inheritance(report, symbol, most)
        callers = report.callers(symbol)
        is_repeat = bool(callers) and called_from.get(symbol.name) == (callers.resolved, callers.possible)
        called_from[symbol.name] = callers.resolved, callers.possible
        if is_repeat:
            lines.append("Callers: as above.")
        else:
            lines += _callers(report, callers, most or max(_RESOLVED_SITES // len(symbols), 8), most)
            lines += [] if callers else [uncalled(report.relations, report.path, symbol)]
        if depth > 1 and not is_repeat:
            lines += _tree(report, symbol, depth, most or _TREE_LINES)
        if symbol.kind not in TYPE_KINDS:
            lines += _definitions(report, "Calls", report.finder.callees(report.path, symbol), most)
    lines += _overloads(report, abridged)
    for name in missing:
        lines += ["", *_no_such_symbol(report, name)]
    return lines


def _overloads(report: FileReport, symbols: list[Symbol]) -> list[str]:
    """A line for each further definition of a name, once the page is full."""
    source, lines = report.relations.source(report.path), []
    for symbol in symbols[:_DEFINITIONS]:
        own = source[symbol.start : symbol.end + 1]
        signature = next((line for line in own if symbol.short_name in line), "")
        callers = report.callers(symbol)
        counts = f"{len(callers.resolved):,} resolved, {len(callers.possible):,} possible"
        lines.append(f"  {span(symbol)}: {layout.code(signature)} (callers: {counts})")
    title = f"Further overloads (gs {Names(report.relations)(report.path)}:LINE shows one, --max N all):"
    return ["", title, *lines, *layout.more(len(symbols) - _DEFINITIONS, "--max N")] if symbols else []


def callers_view(report: FileReport, symbols: list[Symbol], most: int) -> list[str]:
    found = [(symbol, report.callers(symbol)) for symbol in symbols]
    called = [(symbol, callers) for symbol, callers in found if callers]
    lines: list[str] = []
    for number, (symbol, callers) in enumerate(called):
        if not most and layout.size(lines) > _VIEW_BYTES:
            rest = [one_line(symbol.name) for symbol, _ in called[number:]]
            lines.append(f"Also called (--symbol NAME, or --max N): {layout.joined(rest, 60)}")
            break
        lines.append(one_line(f"{symbol.name} {span(symbol)}"))
        share = max(_SITES_IN_VIEW // len(called), 3)
        lines += [
            "  " + line for line in _callers(report, callers, most or share, most or max(share // 6, 1))
        ]
    unused = [one_line(s.name) for s, callers in found if not callers and s.kind in CALLABLE_KINDS]
    if unused:
        lines.append("No callers in this repository: " + layout.joined(unused, most or 60, "--max N"))
    return lines or ["No callers."]


def site_lines(
    relations: Relations, finder: CallFinder, sites: list[Site], notes: dict[Site, str]
) -> list[str]:
    lines = []
    for site in sites:
        caller = finder.caller_at(site)
        inside = f" in {one_line(caller.name)}" if caller else ""
        via = f" (via {one_line(notes[site])})" if site in notes else ""
        lines.append(f"  {one_line(site[0])}:{site[1]}{inside}{via}: {layout.code(relations.line(*site))}")
    return _without_repeated_paths(lines, sites)


def _without_repeated_paths(lines: list[str], sites: list[Site]) -> list[str]:
    """A long path is written out once, and by its file name after that."""
    for number in range(1, len(sites)):
        path = sites[number][0]
        if path == sites[number - 1][0] and len(path) > 44:
            lines[number] = "    " + lines[number][2 + len(one_line(path[: path.rfind("/") + 1])) :]
    return lines


def _body(report: FileReport, symbol: Symbol, allowance: int, in_full: bool) -> list[str]:
    source = report.relations.source(report.path)
    length = symbol.end - symbol.start + 1
    members = [member for member in report.symbols if member.name.rpartition(".")[0] == symbol.name]
    if symbol.kind in TYPE_KINDS and length > _LONGEST_TYPE_BODY and members and not in_full:
        listed = [one_line(f"{member.short_name} {span(member)}") for member in members]
        return [f"Members, in place of the body (--max {length} shows it): {layout.joined(listed, 80)}"]
    shown = source[symbol.start : symbol.end + 1][: max(allowance, 10)]
    indent = min((len(line) - len(line.lstrip()) for line in shown if line.strip()), default=0)
    lines = [
        f"{n}| {clip(line[indent:], _BODY_WIDTH)}".rstrip() for n, line in enumerate(shown, symbol.start)
    ]
    return lines + layout.more(length - len(shown), f"lines; --max {_BODY_LINES + length}")


def _inheritance(report: FileReport, symbol: Symbol, most: int) -> list[str]:
    relations, path = report.relations, report.path
    if family_of(report.language) == "c" and symbol.kind in CALLABLE_KINDS:
        others = [place for place in relations.defining(symbol.name) if place != path]
        same = [(place, s) for place in others for s in relations.named(place, symbol.name) if s.exported]
        return _definitions(report, "Also declared or defined", same, most) + _overrides(report, symbol, most)
    if symbol.kind not in TYPE_KINDS:
        return _overrides(report, symbol, most)
    lines = []
    for title, kin in (("Extends", relations.ancestors), ("Extended by", relations.descendants)):
        types = [
            (place, s) for place, name in kin(path, symbol.name) for s in relations.named(place, name)[:1]
        ]
        lines += _definitions(report, title, types, most)
    return lines


def _overrides(report: FileReport, symbol: Symbol, most: int) -> list[str]:
    above, below = (
        report.finder.overridden(report.path, symbol),
        report.finder.overriding(report.path, symbol),
    )
    return _definitions(report, "Overrides", above, most) + _definitions(report, "Overridden by", below, most)


def _definitions(report: FileReport, title: str, definitions: list[Definition], most: int) -> list[str]:
    if not definitions:
        return []
    names, shown = Names(report.relations), definitions[: most or _DEFINITIONS]
    grouped: dict[str, list[str]] = {}
    for path, symbol in shown:
        grouped.setdefault(path, []).append(one_line(f"{symbol.name} {span(symbol)}"))
    lines = [
        f"  {'here' if path == report.path else names(path)}: {', '.join(e)}" for path, e in grouped.items()
    ]
    cut = layout.more(len(definitions) - len(shown), f"--max {len(definitions)}")
    return [f"{title} ({len(definitions):,}):", *lines, *cut]


def _callers(report: FileReport, callers: Callers, most_resolved: int, most_possible: int) -> list[str]:
    relations, lines = report.relations, []

    def likeliest(site: Site) -> tuple[bool, bool]:
        return relations.is_test(site[0]), site[0] != report.path and site[0] not in report.importers

    for title, sites, most in (
        ("Callers, resolved", callers.resolved, most_resolved),
        (
            "Callers, possible: the name fits, the receiver is not certain",
            callers.possible,
            most_possible or _POSSIBLE_SITES,
        ),
    ):
        if sites:
            shown = sorted(sites, key=likeliest)[:most]
            lines.append(f"{title} ({len(sites):,} in {plural(len({path for path, _ in sites}), 'file')}):")
            lines += site_lines(
                relations, report.finder, shown, {} if sites is callers.resolved else callers.via
            )
            lines += layout.more(len(sites) - most, f"--max {len(sites)}")
    return lines


def uncalled(relations: Relations, path: str, symbol: Symbol) -> str:
    """What is read, passed as a value, named in a string or called by a framework has no call of ours."""
    owners = relations.named(path, symbol.name.rpartition(".")[0])
    name = owners[0].short_name if owners and symbol.kind == "constructor" else symbol.short_name
    importers = relations.importers(path)
    others = sorted(
        set(relations.mentioning(name)) - {path}, key=lambda other: (other not in importers, other)
    )
    verdict = "No callers." if symbol.kind in CALLABLE_KINDS else "Only calls are tracked, and there is none."
    bases = [base for owner in owners for base in owner.bases] if symbol.kind == "method" else []
    if bases and symbol.exported and others:
        verdict = f"No callers in this repository; code behind {one_line(bases[0])} may call it."
    where = layout.joined(
        [*map(Names(relations), others[:4])], 4, f"find {one_line(name)} --tests", len(others)
    )
    here = [str(number) for number in _lines_naming(relations, path, symbol)]
    if here:
        verdict += f" Its name is also on line{'s' * (len(here) > 1)} {layout.joined(here, 6, '--match')}."
    return f"{verdict} {'And' if here else 'Its name is also'} in: {where}." if others else verdict


def _lines_naming(relations: Relations, path: str, symbol: Symbol) -> list[int]:
    """Of its own file, outside the definitions of that name."""
    name = symbol.short_name
    own = [other for other in relations.symbols(path) if other.short_name == name]
    return [
        number
        for number, line in enumerate(relations.source(path))
        if name in line
        and name.encode() in tokens(line)
        and not any(it.start <= number <= it.end for it in own)
    ]


def _tree(report: FileReport, symbol: Symbol, depth: int, most: int) -> list[str]:
    names = Names(report.relations)
    rows: list[tuple[int, Branch]] = []

    def walk(branches: list[Branch], level: int) -> None:
        for branch in branches:
            rows.append((level, branch))
            walk(branch.callers, level + 1)

    walk(report.caller_tree(symbol, depth), 1)
    # When it must be cut, tests go first and then the farthest, so that no branch loses its parent.
    in_tests = [False] * (depth + 1)
    ranks = []
    for number, (level, branch) in enumerate(rows):
        in_tests[level] = in_tests[level - 1] or report.relations.is_test(branch.site[0])
        ranks.append((in_tests[level], level, number))
    lines = [f"Callers to depth {depth} (? marks a possible one):"] * bool(rows)
    for number in sorted(rank[2] for rank in sorted(ranks)[:most]):
        level, branch = rows[number]
        name = one_line(branch.symbol.name) if branch.symbol else "top level"
        note = " (seen)" if branch.is_repeat else f" (+{branch.possible} possible)" * bool(branch.possible)
        name = name if branch.certainty == RESOLVED else "? " + name
        lines.append(f"{'  ' * level}{name}  {names(branch.site[0])}:{branch.site[1]}{note}")
    return lines + layout.more(len(rows) - most, f"--max {len(rows)}")


def _no_such_symbol(report: FileReport, name: str) -> list[str]:
    import difflib

    short = dotted(name).rpartition(".")[2]
    close = difflib.get_close_matches(short, sorted({symbol.short_name for symbol in report.symbols}), 3, 0.7)
    elsewhere = [one_line(path) for path in report.relations.defining(short) if path != report.path]
    line = f"No symbol {one_line(name)} in this file." + (
        f" Near: {one_line(', '.join(close))}." if close else ""
    )
    line += f" Defined in: {layout.joined(elsewhere, 3, 'gs ' + one_line(short))}." if elsewhere else ""
    return [line, *matched_lines(report, lambda text: fold(short) in fold(text), 10)]
