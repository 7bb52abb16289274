"""The text of ``gs`` on a whole file."""

from __future__ import annotations

from coldstart.languages.engine.facts import enclosing
from coldstart.languages.registry import is_parsed
from coldstart.navigate import layout
from coldstart.navigate.graph.coverage import secrets_aside
from coldstart.navigate.gs.outline import outline
from coldstart.navigate.layout import span
from coldstart.repo import unread
from coldstart.text.budget import PAGE_BYTES, Section, fit, joined, more, size
from coldstart.text.display import clip, one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.navigate.gs.query import FileReport
    from coldstart.notebook.freshness.claims import Claim

_SURROUNDINGS = 0.36  # the share of the page that all but the symbols may take
_TESTS, _HABITS, _RELATED, _CLAIMS, _ROUTES = 4, 4, 3, 4, 6
_CLAIM_WIDTH = 300
_MATCHED_LINES = 40


def heading(report: FileReport) -> list[str]:
    lines = [f"{one_line(report.path)} ({report.language}, {plural(report.lines, 'line')})"]
    return [*lines, f"Partly indexed: {report.problem}."] if report.problem else lines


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
    return lines + more(len(claims) - most, "kb lookup")


def full_page(report: FileReport, most: int) -> list[str]:
    top = heading(report) + claim_lines(report.claims())
    parts = [*imports(report, list(report.imports)), *importers(report, list(report.importers))]
    habits = [f"{path} ({shared} of {total})" for path, shared, total in report.edited_together()]
    routes = [f"{route.name} {route.start}" for route in report.names.wire.routes_in(report.path)]
    for title, entries, usual in (
        ("Routes (gs /PATH lists the clients)", routes, _ROUTES),
        ("Tests", [f"{path} ({reason})" for path, reason in report.tests()], _TESTS),
        ("Edited together (commits)", habits, _HABITS),
        (
            "Related by rare names",
            [f"{path} ({joined(names, 2)})" for path, names in report.related()],
            _RELATED,
        ),
    ):
        shown = most or (usual if size(entries[:usual]) < PAGE_BYTES // 15 else 2)
        parts += [one_line(f"{title}: {joined(entries, shown, '--max N')}")] if entries else []
    bottom = fit(parts, most, int(PAGE_BYTES * _SURROUNDINGS))
    room = max(PAGE_BYTES - size(top + bottom), PAGE_BYTES // 3)
    return top + outline(report, report.symbols, room, most, is_folded=True) + bottom


def imports(report: FileReport, paths: list[str]) -> list[str | Section]:
    if paths:
        return [_links("Imports", paths, report.imports)]
    if not is_parsed(report.language) or report.problem.startswith("no symbols"):
        return ["Imports: not read, as this file is not parsed"]
    return ["Imports: none " + unread.none(report.names.unread, "in this repository", "of the indexed files")]


def importers(report: FileReport, paths: list[str]) -> list[str | Section]:
    if paths:
        return [_links("Importers", sorted(paths, key=report.relations.is_test), report.importers)]
    gaps, naming = report.names.unread, report.naming_lines()
    if naming:
        title = f"No import was linked to it. Lines with its name ({len(naming):,}):"
        name = report.path.rpartition("/")[2]
        return [layout.sites_section(report.relations, title, naming, name, how="--max {}")]
    if not is_parsed(report.language):
        return ["Importers: not tracked, as this file is not parsed; `gs NAME` lists the lines with a name"]
    return [
        "Importers: none " + unread.none(gaps, "in this repository", "in what was searched"),
        *unread.caveat(gaps),
    ]


def _links(title: str, paths: list[str], reasons: dict[str, str]) -> Section:
    def entry(number: int) -> list[str]:
        path = paths[number]
        return [one_line(f"  {path} ({reasons[path]})" if reasons[path] else f"  {path}")]

    def rest(shown: int) -> list[str]:
        return more(len(paths) - shown, f"--view {title.lower()}")

    return Section(f"{title} ({len(paths):,}):", len(paths), entry, least=2, rest=rest)


def matched_lines(report: FileReport, matches: Callable[[str], bool], most: int) -> list[str]:
    source = report.relations.source(report.path)
    most = most or _MATCHED_LINES
    numbers = [number for number in range(1, len(source)) if matches(source[number])]
    aside = secrets_aside(report.relations.snapshot, report.relations.ids[report.path])
    lines, inside = [f"Matching lines ({len(numbers):,}):" if numbers else f"No line matches{aside}."], None
    for number in numbers[:most]:
        symbol = enclosing(report.symbols, number)
        if symbol is not inside:
            lines.append(f"  in {one_line(symbol.name)} {span(symbol)}" if symbol else "  at the top level")
        inside = symbol
        lines.append(f"    {number}: {layout.code(source[number])}")
    return lines + more(len(numbers) - most, f"--max {len(numbers)}")
