"""The text of a name's lines: its callers, uses and mentions, and how many mean something else."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.navigate import layout
from coldstart.navigate.uses.accounts import ACCESSES, Account, word_of
from coldstart.navigate.uses.occurrence import POSSIBLE, READ, RESOLVED, WRITE
from coldstart.repo import unread
from coldstart.text.budget import Section, fit, joined, more, section
from coldstart.text.display import clip, one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Union

    from coldstart.navigate.graph.callers import Definition
    from coldstart.navigate.graph.relations import Relations, Site
    from coldstart.navigate.gs.query import NameReport

    Part = Union[str, Section]

# Product code comes before what is only about it.
_LATER = {roles.DATA: 1, roles.AUXILIARY: 1, roles.TEST: 2, roles.PROSE: 3, roles.BORROWED: 4}
_ABOUT_IT = (roles.TEST, roles.PROSE)
_COMMENT_OPENINGS = ("//", "/*", "*", "#", "--", "<!--")
_RIVALS, _NAMESAKES_WITH_LINES, _FEW_OTHERS, _STYLED_LINES = 3, 6, 4, 4


def text_page(report: NameReport, text: str, account: Account, like: list[str], most: int) -> list[str]:
    """For a name or a text that nothing defines. ``like`` has what is only named like it."""
    relations, word = report.relations, text
    where = unread.none(report.unread, "this repository", "what was searched")
    denial = "" if " " in text else f"No symbol in {where} is called {clip(one_line(text), 200)}. "
    parts: list[Part] = [f"{denial}The lines that have it:"]
    parts += [*code_lists(relations, account, word), *remainder(relations, account, word)]
    if all(relations.role(path) in _ABOUT_IT for path, _ in account.mentions) and not account.uses:
        writers = [site for site in report.formats() if relations.role(site[0]) not in _ABOUT_IT]
        parts.append(layout.sites_section(relations, "These may write it, or a part of it:", writers, ""))
    parts += styles(report, word, [])
    parts += [f"Named like it: {joined([*map(one_line, like)], _RIVALS)}"] if like else []
    return fit([*parts, *unread.caveat(report.unread)], most)


def namesakes_page(report: NameReport, given: str, definitions: list[Definition], most: int) -> list[str]:
    """Every definition with what is certainly its own, then the lines that may be any one's."""
    relations, word = report.relations, word_of(definitions[0][1])
    own, rest = report.accountant.of_namesakes(word)
    accounts = [own.pop((path, symbol.name), Account()) for path, symbol in definitions]
    rest.others += [site for other in own.values() for site in _sites(other)]

    def heading(number: int) -> list[str]:
        (path, symbol), count = definitions[number], len(_sites(accounts[number]))
        kinds = " and ".join(dict.fromkeys(it.kind for it in relations.named(path, symbol.name)))
        return [one_line(f"  {path}:{symbol.start} {kinds} {symbol.name} ({plural(count, 'resolved line')})")]

    title = f"{one_line(given)} fits {len(definitions):,} symbols. `gs PATH:LINE` shows one in full:"
    parts: list[Part] = []
    if len(definitions) > _NAMESAKES_WITH_LINES and not most:
        parts.append(Section(title, len(definitions), heading, least=_NAMESAKES_WITH_LINES, share=3))
    else:
        parts.append(title)
        for number, account in enumerate(accounts):
            sites = _in_order(relations, account, _sites(account))
            listed = layout.sites_section(relations, "", sites, word, _access_in(account), indent="    ")
            parts += [*heading(number), listed]
    parts += [*code_lists(relations, rest, word), *remainder(relations, rest, word)]
    parts += styles(report, word, [path for path, _ in definitions])
    return fit([*parts, *unread.caveat(report.unread)], most)


def formats_page(report: NameReport, sites: list[Site], most: int) -> list[str]:
    where = " within --path" if report.admits else unread.none(report.unread, "", " that was searched")
    title = f"No line{where} has it letter for letter. These may write it, or a part of it ({len(sites):,}):"
    return fit(
        [layout.sites_section(report.relations, title, sites, ""), *unread.caveat(report.unread)], most
    )


def styles(report: NameReport, word: str, homes: list[str]) -> list[Part]:
    def lateness(site: Site) -> int:
        return _LATER.get(report.relations.role(site[0]), 0)

    found = {name: sorted(sites, key=lateness) for name, sites in report.other_styles(word, homes).items()}
    entries = [
        f"{name}: {' '.join(layout.places(found[name][:_STYLED_LINES]))}"
        + "".join(more(len(found[name]) - _STYLED_LINES, "--json", " "))
        for name in sorted(found, key=lambda name: (lateness(found[name][0]), name))
    ]
    return [section("In another style (gs NAME shows the lines):", entries, least=_RIVALS, share=0.5)]


def code_lists(relations: Relations, account: Account, word: str, indent: str = "") -> list[Part]:
    callers, uses = account.callers, account.uses
    lists = [
        ("Callers, resolved", callers.resolved, 3.0),
        ("Callers, possible", callers.possible, 1.0),
        ("Uses, resolved", [site for site in uses if uses[site][0] == RESOLVED], 3.0),
        ("Uses, possible", [site for site in uses if uses[site][0] == POSSIBLE], 1.0),
    ]
    return [
        layout.sites_section(
            relations, f"{indent}{title} ({_counted(sites, account)}):", _in_order(relations, account, sites), word,
            _access_in(account), share, indent + "  ",
        )
        for title, sites, share in lists
        if sites
    ]  # fmt: skip


def remainder(relations: Relations, account: Account, word: str, asked: str = "") -> list[Part]:
    """``asked`` is the name as the user qualified it; the lines that have it so come first."""

    def lateness(site: Site) -> tuple[bool, int, bool]:
        line = relations.line(*site).lstrip()
        return asked not in line, _LATER.get(relations.role(site[0]), 0), line.startswith(_COMMENT_OPENINGS)

    parts: list[Part] = []
    if account.mentions:
        title = f"Mentions in strings, comments and other files ({_counted(account.mentions, account)}):"
        parts.append(layout.sites_section(relations, title, sorted(account.mentions, key=lateness), word))
    if account.others:
        rivals = sorted(account.rivals, key=lambda site: _LATER.get(relations.role(site[0]), 0))
        named = [one_line(f"{account.rivals[site]} {site[0]}:{site[1]}") for site in rivals[:_RIVALS]]
        which = joined(named, _RIVALS, total=len(rivals)) if rivals else "a local, a library's, or another's"
        rest = [site for site in account.others if site not in account.rivals]
        which += f"; at {one_line(' '.join(layout.places(rest)))}" if 0 < len(rest) <= _FEW_OTHERS else ""
        parts.append(f"Others of this name, {plural(len(account.others), 'line')} (--json): {which}")
    return parts


def _sites(account: Account) -> list[Site]:
    return sorted([*account.callers.resolved, *account.uses])


def _counted(sites: list[Site], account: Account) -> str:
    writes = sum(account.uses[site][1] == WRITE for site in sites if site in account.uses)
    files = plural(len({path for path, _ in sites}), "file")
    return f"{len(sites):,} in {files}" + (f", {plural(writes, 'write')}" if writes else "")


def _in_order(relations: Relations, account: Account, sites: list[Site]) -> list[Site]:
    """Writes come first, since "who sets this?" is the usual question, and imports last."""

    def lateness(site: Site) -> tuple[int, int]:
        access = account.uses[site][1] if site in account.uses else READ
        return _LATER.get(relations.role(site[0]), 0), (ACCESSES.index(access) + 1) // 2

    return sorted(sites, key=lateness)


def _access_in(account: Account) -> Callable[[Site], str]:
    def remark(site: Site) -> str:
        if site in account.callers.via:
            return "via " + account.callers.via[site]
        return WRITE if account.uses.get(site, ("", ""))[1] == WRITE else ""

    return remark
