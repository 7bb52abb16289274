"""``gs``: choosing the page that the arguments ask for."""

from __future__ import annotations

from coldstart.navigate.graph.coverage import secrets_aside
from coldstart.navigate.graph.locate import NOT_INDEXED, Ambiguous, Target, locate, why_no_path
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.graph.symbol_lookup import definitions_of, is_spelled, matching_symbols
from coldstart.navigate.gs import json_page
from coldstart.navigate.gs.query import FileReport, NameReport
from coldstart.repo import unread
from coldstart.system import portable
from coldstart.system.command import Answer
from coldstart.system.errors import Refusal
from coldstart.text.budget import fit
from coldstart.text.display import clip, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from coldstart.index.store.snapshot import Snapshot
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Definition
    from coldstart.system.command import Arguments

_DEEPEST = 10
_NAMESAKES_IN_FULL = 10  # each accounts for every line, so more of them would only repeat those


def answer(snapshot: Snapshot, arguments: Arguments) -> Answer:
    given, named = arguments["file"], arguments["symbol"]
    relations = Relations(snapshot)
    report = NameReport(relations, given or named[0], _path_test(arguments["path"]))
    try:
        target = locate(relations, given) if given else Target("", is_folder=True)
    except Ambiguous as choice:
        return Answer(str(choice), {"error": str(choice), "candidates": choice.candidates}, choice.code)
    if target is None and named:
        raise Refusal(
            f"no indexed file or folder is called {one_line(given)}. "
            + (why_no_path(relations, given) or "A text with spaces needs quotes around it."),
            NOT_INDEXED,
        )
    if target is None and "/" in given:
        from coldstart.navigate.gs.route_page import route_answer

        if routed := route_answer(report, arguments["json"], arguments["max"]):
            return routed
    if target is None:
        return _of_name(report, "", arguments)
    if target.is_folder and named:
        _refuse_a_file(relations, named[0])
        report.asked = named[0]
        return _of_name(report, target.path, arguments)
    found = (
        _of_folder(report, target.path, arguments)
        if target.is_folder
        else _of_file(report, target, arguments)
    )
    if given.isidentifier() and not named:
        found.text += f"\nFor {given} as a name in code: gs --symbol {given}"
    return found


def _path_test(globs: list[str]) -> Callable[[str], bool] | None:
    if not globs:
        return None
    from coldstart.text.globs import PathFilter

    return PathFilter(globs).admits


def _of_folder(report: NameReport, folder: str, arguments: Arguments) -> Answer:
    from coldstart.navigate.gs.folder_page import page
    from coldstart.navigate.gs.folder_query import survey

    overview = survey(report.relations, folder) | {"unread": unread.as_json(report.unread)}
    found = Answer("\n".join(page(overview, arguments["max"])), overview)
    if arguments["match"]:
        found.warnings.append("--match is not used with a folder; `gs TEXT --path FOLDER` searches one.")
    return found


def _of_file(names: NameReport, target: Target, arguments: Arguments) -> Answer:
    report = FileReport(names, target.path)
    if arguments["symbol"] or target.symbol or target.line:
        return _of_symbols(report, arguments["symbol"] or [target.symbol], target.line, arguments)
    if arguments["match"]:
        return _of_matches(report, arguments)
    if arguments["json"]:
        return Answer("", json_page.of_file(report, report.symbols, False, min(arguments["depth"], _DEEPEST)))
    from coldstart.navigate.gs.views import view_page

    found = Answer("\n".join(view_page(report, arguments["view"], None, arguments["max"])))
    if arguments["depth"] > 1:
        found.warnings.append("--depth needs --symbol NAME.")
    return found


def _of_name(report: NameReport, folder: str, arguments: Arguments) -> Answer:
    """A symbol as it is spelled, else the lines that have the text, else a symbol in another case or style."""
    relations, given = report.relations, report.asked
    found = definitions_of(relations, given, (lambda path: path.startswith(folder + "/")) if folder else None)
    if folder and not found:
        report.admits = lambda path: path.startswith(folder + "/")
    if report.admits:
        found = [entry for entry in found if report.admits(entry[0])] or found
    if not (found and is_spelled(found[0][1], given)):
        text = given.strip().removesuffix("()") or given
        if account := report.accountant.of_text(text):
            from coldstart.navigate.gs.name_page import text_page

            if arguments["json"]:
                return Answer("", json_page.of_text(report, account))
            like = [f"{symbol.name} {path}:{symbol.start}" for path, symbol in found]
            return Answer("\n".join(text_page(report, text, account, like, arguments["max"])))
        if not found:
            return _nowhere(report, json_page.of_text(report, account), arguments)
    # A field does not stand in the way of the one function or type of its name.
    principal = [entry for entry in found if entry[1].kind != "field"]
    if len(principal) == 1 or len(found) == 1:
        path, symbol = (principal or found)[0]
        others = arguments["symbol"][1:]
        return _of_symbols(FileReport(report, path), [symbol.name, *others], 0, arguments)
    return _of_namesakes(report, found, arguments)


def _nowhere(report: NameReport, data: dict[str, object], arguments: Arguments) -> Answer:
    from coldstart.navigate.gs.name_page import formats_page, styles

    given, formats = report.asked, report.formats()
    if formats and not arguments["json"]:
        return Answer("\n".join(formats_page(report, formats, arguments["max"])), code=NOT_INDEXED)
    where = " within --path" if report.admits else unread.none(report.unread, "", " that was searched")
    hint = why_no_path(report.relations, given) or "`coldstart find` also looks inside words, in any case."
    denial = f"no file, folder or symbol is called {clip(one_line(given), 200)}, and no line{where} has it"
    message = " ".join(
        [f"{denial}{secrets_aside(report.relations.snapshot)}.", hint, *unread.caveat(report.unread)]
    )
    if arguments["json"]:
        return Answer("", {"error": message, **data, "formats": json_page.of_places(formats)}, NOT_INDEXED)
    if styled := fit(styles(report, given, []), arguments["max"]):
        return Answer("\n".join(["N" + message[1:], *styled]), code=NOT_INDEXED)
    raise Refusal(message, NOT_INDEXED)


def _of_namesakes(report: NameReport, found: list[Definition], arguments: Arguments) -> Answer:
    from coldstart.navigate.gs.name_page import namesakes_page
    from coldstart.navigate.uses.accounts import is_data

    # One key in several files is one thing.
    is_choice = not all(is_data(path) for path, _ in found)
    code = NOT_INDEXED if is_choice else 0
    if not arguments["json"]:
        return Answer("\n".join(namesakes_page(report, report.asked, found, arguments["max"])), code=code)
    data: dict[str, object] = {"candidates": [f"{path}:{symbol.name}" for path, symbol in found]}
    if is_choice:
        data["error"] = f"{report.asked} fits {len(found):,} symbols. Give one of the candidates."
    data["symbols"] = [
        json_page.of_symbol(FileReport(report, path), symbol, True, 1)
        for path, first in found[:_NAMESAKES_IN_FULL]
        for symbol in report.relations.named(path, first.name)
    ]
    return Answer("", data | {"unread": unread.as_json(report.unread)}, code)


def _refuse_a_file(relations: Relations, name: str) -> None:
    if "." in name and any(
        ("/" + name).endswith("/" + path) or path.endswith("/" + name)
        for path in relations.called(name.rpartition("/")[2])
    ):
        raise Refusal(
            f"gs shows one file at a time. Ask for {one_line(name)} in a call of its own.", NOT_INDEXED
        )


def _of_symbols(report: FileReport, names: list[str], line: int, arguments: Arguments) -> Answer:
    found: dict[int, Symbol] = {}
    missing = []
    for name in filter(None, names):
        symbols = matching_symbols(report.symbols, name)
        found.update((id(symbol), symbol) for symbol in symbols)
        if not symbols:
            _refuse_a_file(report.relations, name)
            missing.append(name)
    at_line = report.relations.enclosing(report.path, line)
    symbols = list(found.values()) or ([at_line] if at_line else [])
    depth, view, most = min(arguments["depth"], _DEEPEST), arguments["view"], arguments["max"]
    if arguments["json"]:
        return Answer("", {**json_page.of_file(report, symbols, True, depth), "missing": missing})
    if not symbols and not missing:
        from coldstart.navigate.gs.page import full_page

        return Answer("\n".join([f"No symbol holds line {line}.", *full_page(report, most)]))
    from coldstart.navigate.gs.symbol_page import symbol_page

    page = Answer(
        "\n".join(symbol_page(report, symbols, missing, depth, most, view not in ("callers", "uses")))
    )
    if arguments["match"]:
        page.warnings.append("--match is not used with a symbol.")
    return page


def _of_matches(report: FileReport, arguments: Arguments) -> Answer:
    from coldstart.navigate.gs.pattern import MATCH_SECONDS, matcher
    from coldstart.navigate.gs.views import view_page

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
        return Answer("\n".join(view_page(report, arguments["view"], hits.__contains__, arguments["max"])))
    data = json_page.of_file(report, [symbol for symbol in report.symbols if symbol.name in hits], False, 1)
    data["matches"] = [{"line": n, "text": text} for n, text in enumerate(source) if n and text in hits]
    return Answer("", data)
