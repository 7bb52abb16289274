"""The symbols of a file as an outline, each with where it is called."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, FIELD, TYPE_KINDS
from coldstart.languages.registry import is_parsed
from coldstart.navigate.layout import group_sites, span
from coldstart.text.budget import joined, more
from coldstart.text.display import clip, one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Callers
    from coldstart.navigate.gs.query import FileReport

_FILES_PER_SYMBOL = (3, 1, 0)  # the first with which all fit
_LINES_PER_FILE = 3
_SHORTEST_LINE = 25  # bytes
_FOLDED_WIDTH = 60


def outline(report: FileReport, symbols: list[Symbol], room: int, most: int, is_folded: bool) -> list[str]:
    """Every symbol with its call sites if that fits; else fewer of those; else the most important symbols."""
    if not symbols:
        return ["Symbols: none" if is_parsed(report.language) else "Symbols: not parsed in this kind of file"]
    folded = _folded(symbols) if is_folded else {}
    hidden = {id(member) for members in folded.values() for member in members}
    symbols = [symbol for symbol in symbols if id(symbol) not in hidden]
    title = f"Symbols ({len(symbols):,}; line range <- call sites; `gs NAME` lists every use):"
    counts = {id(symbol): report.finder.popularity(report.path, symbol) for symbol in symbols}
    by_importance = sorted(symbols, key=lambda symbol: _unimportance(symbol, counts[id(symbol)]))
    # Finding every possible caller is the costly part, so only for those that have a chance to be shown.
    hopeful = by_importance[: max(most, room // _SHORTEST_LINE)]
    callers = [report.finder.callers(report.path, symbol, closely=False) for symbol in hopeful]
    members = [
        _member_list(folded.get(symbol.name, []) if symbol.kind in TYPE_KINDS else []) for symbol in hopeful
    ]
    room -= len(title) + 50
    for files in _FILES_PER_SYMBOL:
        tails = [own + _caller_summary(report, found, files) for own, found in zip(members, callers)]
        costs = [
            len(_symbol_line(symbol, symbol.name.count("."))) + len(tail) + 1
            for symbol, tail in zip(hopeful, tails)
        ]
        if sum(costs) <= room or most:
            break
    kept = {}
    for number, (symbol, cost, tail) in enumerate(zip(hopeful, costs, tails)):
        room -= cost
        if room >= 0 or number < most:
            kept[id(symbol)] = tail
    lines = [title]
    above: list[str] = []  # the names under which the next line could stand
    for symbol in symbols:
        if id(symbol) in kept:
            while above and above[-1] != symbol.name.rpartition(".")[0]:
                above.pop()
            lines.append(_symbol_line(symbol, len(above)) + kept[id(symbol)])
            above.append(symbol.name)
    return lines + more(len(symbols) - len(kept), "--view symbols, or --match TEXT")


def _folded(symbols: list[Symbol]) -> dict[str, list[Symbol]]:
    """Type -> its data members, which share its line."""
    types = {symbol.name: symbol.kind for symbol in symbols if symbol.kind in TYPE_KINDS}
    folded: dict[str, list[Symbol]] = {}
    for symbol in symbols:
        owner = symbol.name.rpartition(".")[0]
        is_plain = symbol.kind == "property" and symbol.start == symbol.end
        is_value = symbol.kind in ("constant", "variable") and types.get(owner) != "module"
        if owner in types and (is_plain or is_value or symbol.kind == FIELD):
            folded.setdefault(owner, []).append(symbol)
    return folded


def _member_list(members: list[Symbol]) -> str:
    names = [one_line(clip(member.short_name, _FOLDED_WIDTH)) for member in members[:20]]
    most = len(names)
    while most > 1 and len(", ".join(names[:most])) > _FOLDED_WIDTH:
        most -= 1
    return f" {{{joined(names, most, total=len(members))}}}" if members else ""


def _unimportance(symbol: Symbol, calls: int) -> tuple[bool, bool, float]:
    is_main = symbol.kind in TYPE_KINDS and "." not in symbol.name
    is_code = symbol.kind in TYPE_KINDS or symbol.kind in CALLABLE_KINDS
    weight = (calls + 1) ** 0.5 * (symbol.end - symbol.start + 3) ** 0.5 * (2 if symbol.exported else 1)
    return not is_main, not is_code, -weight


def _symbol_line(symbol: Symbol, depth: int) -> str:
    """Members are indented under their type, or keep its name where it is not above them."""
    indent = "  " * (1 + min(depth, 3))
    name = symbol.short_name if depth else symbol.name
    label = f"{name}()" if symbol.kind in ("function", "method") else f"{symbol.kind} {name}"
    bases = f" : {joined(symbol.bases, 3)}" if symbol.bases else ""
    return one_line(f"{indent}{clip(label, 140)} {span(symbol)}{bases}")


def _caller_summary(report: FileReport, callers: Callers, most_files: int) -> str:
    grouped = group_sites(callers.resolved)
    is_test = report.relations.is_test
    order = sorted(grouped, key=lambda path: (is_test(path), path == report.path, -len(grouped[path])))
    pieces, shown = [], 0
    for path in order[:most_files] or (order if order == [report.path] else []):
        lines = grouped[path][:_LINES_PER_FILE]
        pieces.append(("here" if path == report.path else one_line(path)) + ":" + ",".join(map(str, lines)))
        shown += len(lines)
    rest = len(callers.resolved) - shown
    if rest:
        pieces.append(f"+{rest:,}" if shown else f"{rest:,} in {plural(len(order), 'file')}")
    if callers.possible:
        pieces.append(f"({len(callers.possible):,} possible)")
    return " <- " + " ".join(pieces) if pieces else ""
