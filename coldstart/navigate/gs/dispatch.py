"""``gs``: choosing the page that the arguments ask for."""

from __future__ import annotations

from coldstart.index.store.snapshot import Snapshot
from coldstart.languages.engine.facts import enclosing
from coldstart.navigate.graph.locate import (
    NOT_INDEXED,
    Ambiguous,
    Target,
    locate,
    matching_symbols,
    symbol_named,
)
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.gs import page as gs_page
from coldstart.navigate.gs.query import FileReport, as_json
from coldstart.system import portable
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal
from coldstart.text.display import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.system.command import Arguments

_DEEPEST = 10


def answer(snapshot: Snapshot, arguments: Arguments) -> Answer:
    relations = Relations(snapshot)
    try:
        target = locate(relations, arguments["file"])
        if target.is_folder and arguments["symbol"]:
            target = _file_in_folder(relations, target.path, arguments["symbol"][0])
    except Ambiguous as choice:
        return Answer(str(choice), {"error": str(choice), "candidates": choice.candidates}, choice.code)
    if target.is_folder:
        from coldstart.navigate.gs.folder_page import page
        from coldstart.navigate.gs.folder_query import survey

        overview = survey(relations, target.path)
        warnings = ["--match is not used with a folder; `find WORDS --path FOLDER` searches one."]
        text = "\n".join(page(relations, overview, arguments["max"]))
        return Answer(text, overview, warnings=warnings * bool(arguments["match"]))
    report = FileReport(relations, target.path)
    if arguments["symbol"] or target.symbol or target.line:
        return _of_symbols(report, target, arguments)
    if arguments["match"]:
        return _of_matches(report, arguments)
    if arguments["json"]:
        return Answer("", as_json(report, report.symbols, False, min(arguments["depth"], _DEEPEST)))
    view = arguments["view"]
    lines = (
        gs_page.full_page(report)
        if view == "full"
        else gs_page.view_page(report, view, None, arguments["max"])
    )
    return Answer("\n".join(lines), warnings=["--depth needs --symbol NAME."] * (arguments["depth"] > 1))


def _file_in_folder(relations: Relations, folder: str, name: str) -> Target:
    _refuse_a_file(relations, name)
    target = symbol_named(relations, name, folder)
    if target is None:
        raise Refusal(
            f"no symbol in {one_line(folder or '.')} is called {one_line(name)}. Try `coldstart find`.",
            NOT_INDEXED,
        )
    return target


def _refuse_a_file(relations: Relations, name: str) -> None:
    if "." in name and any(
        ("/" + name).endswith("/" + path) or path.endswith("/" + name)
        for path in relations.called(name.rpartition("/")[2])
    ):
        raise Refusal(
            f"gs shows one file at a time. Ask for {one_line(name)} in a call of its own.", NOT_INDEXED
        )


def _of_symbols(report: FileReport, target: Target, arguments: Arguments) -> Answer:
    from coldstart.navigate.gs.symbol_page import callers_view, symbol_page

    found: dict[int, Symbol] = {}
    missing = []
    for name in arguments["symbol"] or [target.symbol] * bool(target.symbol):
        symbols = matching_symbols(report.symbols, name)
        found.update((id(symbol), symbol) for symbol in symbols)
        if not symbols:
            _refuse_a_file(report.relations, name)
            missing.append(name)
    at_line = enclosing(report.symbols, target.line)
    symbols = list(found.values()) or ([at_line] if at_line else [])
    depth = min(arguments["depth"], _DEEPEST)
    if arguments["json"]:
        return Answer("", {**as_json(report, symbols, True, depth), "missing": missing})
    if not symbols and not missing:
        return Answer("\n".join([f"No symbol holds line {target.line}.", *gs_page.full_page(report)]))
    if arguments["view"] == "callers" and not missing:
        return Answer("\n".join(gs_page.heading(report) + callers_view(report, symbols, arguments["max"])))
    warnings = ["--match is not used with a symbol."] * bool(arguments["match"])
    return Answer(
        "\n".join(symbol_page(report, symbols, missing, depth, arguments["max"])), warnings=warnings
    )


def _of_matches(report: FileReport, arguments: Arguments) -> Answer:
    from coldstart.navigate.gs.pattern import MATCH_SECONDS, matcher

    matches = matcher(arguments["match"])
    source = report.relations.source(report.path)
    subjects = {*source, *(symbol.name for symbol in report.symbols), *report.imports, *report.importers}
    try:
        hits: set[str] = portable.within(MATCH_SECONDS, lambda: set(filter(matches, subjects)))
    except portable.OutOfTime:
        raise Refusal(
            f"--match took over {MATCH_SECONDS} s. Simplify the pattern: avoid nested repeats."
        ) from None
    if not arguments["json"]:
        return Answer(
            "\n".join(gs_page.view_page(report, arguments["view"], hits.__contains__, arguments["max"]))
        )
    data = as_json(report, [symbol for symbol in report.symbols if symbol.name in hits], False, 1)
    data["matches"] = [{"line": n, "text": text} for n, text in enumerate(source) if n and text in hits]
    return Answer("", data)
