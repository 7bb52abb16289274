"""The text of ``gs`` on a symbol: all that changing, renaming or removing it needs."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.languages.engine.spelling import dotted, ends_with
from coldstart.languages.registry import family_of
from coldstart.navigate import layout
from coldstart.navigate.graph.callers import RESOLVED
from coldstart.navigate.gs.name_page import code_lists, remainder, styles
from coldstart.navigate.gs.page import claim_lines, heading, matched_lines
from coldstart.navigate.layout import span
from coldstart.navigate.uses.accounts import Account, is_data, word_of
from coldstart.navigate.uses.occurrence import READ
from coldstart.repo import unread
from coldstart.text.budget import PAGE_BYTES, Section, fit, joined, more, size
from coldstart.text.display import clip, one_line
from coldstart.text.terms import fold

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.graph.callers import Definition
    from coldstart.navigate.gs.name_page import Part
    from coldstart.navigate.gs.query import Branch, FileReport

_BODY_LINES = 450  # over all the bodies of one page
_BODY_WIDTH = 400
_MEMBERS, _OVERLOADS, _TREE_LINES = 60, 30, 60
# What bodies take of a page, past which they add to it; a type's gives way to its members.
_BODIES = PAGE_BYTES // 2


def symbol_page(
    report: FileReport, symbols: list[Symbol], missing: list[str], depth: int, most: int, with_bodies: bool
) -> list[str]:
    """``most`` replaces the caps on lists, unless it is 0."""
    relations, claims = report.relations, report.claims()
    parts: list[Part] = [*heading(report)]
    bodies: list[str] = []
    accounts: dict[str, list[tuple[Symbol, Account]]] = {}
    abridged: list[tuple[Symbol, Account]] = []
    for symbol in symbols:
        word, account = word_of(symbol), report.names.accountant.of_symbol(report.path, symbol)
        earlier = accounts.setdefault(word, [])
        alike = [other for known, other in earlier if known.name == symbol.name and known.kind == symbol.kind]
        earlier.append((symbol, account))
        if alike and not most and size(bodies) + len(alike) * PAGE_BYTES // 8 > _BODIES:
            abridged.append((symbol, account))
            continue
        parts += ["", one_line(f"{symbol.kind} {symbol.name} {span(symbol)}")]
        served = [one_line(route.name) for route in report.names.wire.routes_to(report.path, symbol)]
        parts += [f"Serves {joined(served, 4, '--json')}"] if served else []
        if with_bodies:
            body = _body(
                report, symbol, max(_BODY_LINES, most) - len(bodies), most > symbol.end - symbol.start
            )
            bodies += body
            about = [
                claim for claim in claims if any(ends_with(symbol.name, dotted(s)) for s in claim.symbols)
            ]
            parts += [*claim_lines(about), *body, *_inheritance(report, symbol)]
        parts += _lines_in_code(report, symbol, account, alike)
        if depth > 1:
            parts += _tree(report, symbol, depth, most or _TREE_LINES)
        if with_bodies and symbol.kind not in TYPE_KINDS:
            parts.append(_definitions(report, "Calls", report.finder.callees(report.path, symbol)))
    parts += _overloads(report, abridged)
    for word, own in accounts.items():
        parts += remainder(relations, _left_over(report.path, own), word, report.names.asked)
        parts += styles(report.names, word, [report.path])
    for name in missing:
        parts += ["", *_no_such_symbol(report, name)]
    return fit(
        [*parts, *unread.caveat(report.names.unread)], most, PAGE_BYTES + max(size(bodies) - _BODIES, 0)
    )


def _lines_in_code(report: FileReport, symbol: Symbol, account: Account, alike: list[Account]) -> list[Part]:
    """What an overload shares with one above it is not said again."""
    callers, fresh = account.callers, Account(account.callers)
    fresh.uses = {} if any(other.uses == account.uses for other in alike) else account.uses
    if callers and any(
        (o.callers.resolved, o.callers.possible) == (callers.resolved, callers.possible) for o in alike
    ):
        return ["Callers: as above."]
    lists = code_lists(report.relations, fresh, word_of(symbol))
    if callers or is_data(report.path):
        return lists
    where = (
        " within --path"
        if report.names.admits
        else unread.none(report.names.unread, "", " in what was searched")
    )
    if symbol.kind not in CALLABLE_KINDS or any(access == READ for _, access in account.uses.values()):
        return lists if account.uses else [f"No uses in code{where}."]
    owners = report.relations.named(report.path, symbol.name.rpartition(".")[0])
    bases = (
        [base for owner in owners for base in owner.bases]
        if symbol.kind == "method" and symbol.exported
        else []
    )
    return [
        f"No callers{where}." + (f" Code behind {one_line(bases[0])} may call it." if bases else ""),
        *lists,
    ]


def _left_over(path: str, accounts: list[tuple[Symbol, Account]]) -> Account:
    """The mentions and others that are so for every one of these namesakes."""
    left, first = Account(), accounts[0][1]
    unclaimed = set.intersection(*({*account.mentions, *account.others} for _, account in accounts))
    left.mentions = [site for site in first.mentions if site in unclaimed]
    left.others = [site for site in first.others if site in unclaimed]
    shown = {symbol.name for symbol, _ in accounts}
    left.rivals = {site: name for site, name in first.rivals.items() if site[0] != path or name not in shown}
    return left


def _overloads(report: FileReport, abridged: list[tuple[Symbol, Account]]) -> list[str]:
    """A line for each further definition of a name, once the page is full."""
    source, lines = report.relations.source(report.path), []
    for symbol, account in abridged[:_OVERLOADS]:
        own = source[symbol.start : symbol.end + 1]
        signature = next((line for line in own if symbol.short_name in line), "")
        counts = f"{len(account.callers.resolved):,} resolved, {len(account.callers.possible):,} possible"
        lines.append(f"  {span(symbol)}: {layout.code(signature)} (callers: {counts})")
    title = f"Further overloads (gs {one_line(report.path)}:LINE shows one, --max N all):"
    return ["", title, *lines, *more(len(abridged) - _OVERLOADS, "--max N")] if abridged else []


def _body(report: FileReport, symbol: Symbol, allowance: int, in_full: bool) -> list[str]:
    source = report.relations.source(report.path)[symbol.start : symbol.end + 1]
    if symbol.kind not in CALLABLE_KINDS and size(source) > _BODIES and not in_full:
        members = [member for member in report.symbols if member.name.rpartition(".")[0] == symbol.name]
        listed = [one_line(f"{member.short_name} {span(member)}") for member in members]
        if members:
            return [
                f"Members, in place of the body (--max {len(source)} shows it): {joined(listed, _MEMBERS)}"
            ]
    shown = source[: max(allowance, 10)]
    indent = min((len(line) - len(line.lstrip()) for line in shown if line.strip()), default=0)
    lines = [
        f"{n}| {clip(line[indent:], _BODY_WIDTH)}".rstrip() for n, line in enumerate(shown, symbol.start)
    ]
    return lines + more(len(source) - len(shown), f"lines; --max {_BODY_LINES + len(source)}")


def _inheritance(report: FileReport, symbol: Symbol) -> list[Section]:
    relations, finder, path = report.relations, report.finder, report.path
    if symbol.kind in TYPE_KINDS:
        kin = {
            "Extends": relations.ancestors(path, symbol.name),
            "Extended by": relations.descendants(path, symbol.name),
        }
        lists = {
            title: [(place, s) for place, name in kin[title] for s in relations.named(place, name)[:1]]
            for title in kin
        }
    else:
        lists = {
            "Overrides": finder.overridden(path, symbol),
            "Overridden by": finder.overriding(path, symbol),
        }
    if family_of(report.language) == "c" and symbol.kind in CALLABLE_KINDS:
        others = [place for place in relations.defining(symbol.name) if place != path]
        same = [(place, s) for place in others for s in relations.named(place, symbol.name) if s.exported]
        lists = {"Also declared or defined": same, **lists}
    return [_definitions(report, title, definitions) for title, definitions in lists.items()]


def _definitions(report: FileReport, title: str, definitions: list[Definition]) -> Section:
    grouped: dict[str, list[str]] = {}
    for path, symbol in definitions:
        grouped.setdefault("here" if path == report.path else path, []).append(
            f"{symbol.name} {span(symbol)}"
        )
    paths = list(grouped)

    def entry(number: int) -> list[str]:
        return [one_line(f"  {paths[number]}: {joined(grouped[paths[number]], 12, '--json')}")]

    def rest(shown: int) -> list[str]:
        return more(sum(len(grouped[path]) for path in paths[shown:]), f"--max {len(paths)}")

    return Section(f"{title} ({len(definitions):,}):" if paths else "", len(paths), entry, rest=rest)


def _tree(report: FileReport, symbol: Symbol, depth: int, most: int) -> list[str]:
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
    lines = [f"Callers to depth {depth} (? marks a possible one):"] if rows else []
    for number in sorted(rank[2] for rank in sorted(ranks)[:most]):
        level, branch = rows[number]
        name = one_line(branch.symbol.name) if branch.symbol else "top level"
        note = " (seen)" if branch.is_repeat else f" (+{branch.possible} possible)" if branch.possible else ""
        name = name if branch.certainty == RESOLVED else "? " + name
        lines.append(f"{'  ' * level}{name}  {one_line(branch.site[0])}:{branch.site[1]}{note}")
    return lines + more(len(rows) - most, f"--max {len(rows)}")


def _no_such_symbol(report: FileReport, name: str) -> list[str]:
    import difflib

    short = dotted(name).rpartition(".")[2]
    close = difflib.get_close_matches(short, sorted({symbol.short_name for symbol in report.symbols}), 3, 0.7)
    elsewhere = [one_line(path) for path in report.relations.defining(short) if path != report.path]
    line = f"No symbol {one_line(name)} in this file." + (
        f" Near: {one_line(', '.join(close))}." if close else ""
    )
    line += f" Defined in: {joined(elsewhere, 3, 'gs ' + one_line(short))}." if elsewhere else ""
    return [line, *matched_lines(report, lambda text: fold(short) in fold(text), 10)]
