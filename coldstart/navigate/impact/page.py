"""The text of ``impact``: what is broken comes first, and the command that runs the tests last."""

from __future__ import annotations

import shlex
from typing import Union

from coldstart.navigate import layout
from coldstart.navigate.graph.relations import Site
from coldstart.navigate.impact.file_change import NAMED, REMOVED, FileChange
from coldstart.navigate.impact.losses.breakage import Breakage
from coldstart.navigate.impact.losses.loss import DOUBTFUL, ROUTE, SURE, TALK, Loss
from coldstart.navigate.impact.query import Impact, Touched
from coldstart.navigate.impact.testing.runners import TestCommand
from coldstart.navigate.uses.accounts import word_of
from coldstart.navigate.uses.occurrence import RESOLVED
from coldstart.repo import unread
from coldstart.repo.differences import ADDED, DELETED
from coldstart.text.budget import PAGE_BYTES, Section, fit, joined, more, section, size
from coldstart.text.display import clip, one_line, plural

Part = Union[str, Section]

TESTS = 10  # that are shown, and that the command runs
ALL_CLEAR = "No callers outside the change."
_SYMBOLS_PER_FILE = 6
_WITH_LINES = 8  # of the losses, and of the symbols, that get a list of lines
_MARKS = {ADDED: "+", REMOVED: "-"}
_STATUSES = {NAMED: " (taken as changed throughout)", ADDED: " (new)", DELETED: " (deleted)"}
_HOW = "--max {}"


def page(impact: Impact, commands: list[TestCommand], most: int) -> list[str]:
    if not impact.change.files:
        return _no_change(impact)
    broken, callers = _broken(impact, most), _callers(impact, most)
    has_edits = any(touched.change != ADDED for touched in impact.symbols)
    if not broken and not callers and has_edits and not impact.unread:
        callers = [ALL_CLEAR]
    parts = [*broken, _files(impact, most), *callers, *_gaps(impact), *_talk(impact), *_advice(impact, most)]
    typed = [f"  {_typed(command)}" for command in commands]
    ending = ["Run them:", *typed] if typed else []
    return fit(parts, most, PAGE_BYTES - min(size(ending), PAGE_BYTES // 10)) + ending


def check_page(breakage: Breakage, most: int) -> list[str]:
    broken = _broken(breakage, most)
    if breakage.left_behind():
        return fit([*broken, *_gaps(breakage)], most)
    where = unread.none(breakage.unread, "", " in what was read")
    verdict = "Nothing that was removed is" + (" certainly" if broken else "") + f" still used{where}."
    if unchecked := breakage.change.unchecked:
        verdict = (
            f"The check is not complete: {plural(len(unchecked), 'changed file')} could not be compared."
        )
    return fit([verdict, *broken, *_gaps(breakage)], most)


def _no_change(impact: Impact) -> list[str]:
    base = impact.change.base[:10] or "an empty tree"
    if impact.unread:
        return [f"No difference from {base} was found in what could be compared.", *_gaps(impact)]
    if impact.change.wiring:
        return [f"Only what `coldstart init` wrote differs from {base}."]
    return [f"Nothing differs from {base}. Try --base REV, or name the files."]


def _gaps(breakage: Breakage) -> list[str]:
    uncompared = breakage.change.unread
    unsearched = {path: reason for path, reason in breakage.unread.items() if path not in uncompared}
    return unread.caveat(uncompared, "compared") + unread.caveat(unsearched)


def _broken(breakage: Breakage, most: int) -> list[Part]:
    parts: list[Part] = [_imports(breakage, most)] if breakage.broken_imports else []
    losses = [loss for loss in _distinct(breakage) if any(it.level != TALK for it in loss.left)]
    sure = [loss for loss in losses if any(it.level == SURE for it in loss.left)]
    doubtful = [loss for loss in losses if not any(it.level == SURE for it in loss.left)]
    for title, group, share in (
        ("Removed, and still used:", sure, 4.0),
        ("Removed, and perhaps still used:", doubtful, 1.0),
    ):
        parts += [title] if group else []
        parts += [_loss(breakage, loss, share) for loss in group[: most or _WITH_LINES]]
        brief = [
            f"{_heading(loss)}: {joined(layout.places(_sites(breakage, loss)), 3)}"
            for loss in group[most or _WITH_LINES :]
        ]
        parts += [section("", brief, share=share)] if brief else []
    return parts


def _distinct(breakage: Breakage) -> list[Loss]:
    """Of namesakes that went together and leave the same lines, the first."""
    firsts: dict[object, Loss] = {}
    for loss in breakage.losses:
        firsts.setdefault((loss.word, loss.how == ROUTE and loss.text, *loss.left), loss)
    return list(firsts.values())


def _imports(breakage: Breakage, most: int) -> Section:
    """Every place matters more than the text of any, so the text is what goes first when room is short."""
    relations, title = breakage.relations, "Imports that the change has broken"
    sites = sorted(
        {(it.path, it.entry.line) for it in breakage.broken_imports},
        key=lambda s: (relations.is_test(s[0]), s),
    )
    entries = [f"{one_line(path)}:{line}: {layout.code(relations.line(path, line))}" for path, line in sites]
    if most or size(entries) < PAGE_BYTES // 2:
        return section(f"{title}:", entries, least=len(entries))
    return section(f"{title} (--max {len(sites)} shows their text):", layout.places(sites), share=20)


def _heading(loss: Loss) -> str:
    return one_line(f"{clip(loss.text, 120)} ({loss.how}; was {loss.path}:{loss.line})")


def _sites(breakage: Breakage, loss: Loss) -> list[Site]:
    """The first line of each file comes before the second of any, where they are too many for a page."""
    left = [it for it in loss.left if it.level != TALK]
    left.sort(key=lambda it: (it.level, breakage.relations.is_test(it.path)))
    firsts = {it.path: it for it in reversed(left)}
    return [it[:2] for it in (sorted(left, key=lambda it: firsts[it.path] != it) if len(left) > 20 else left)]


def _loss(breakage: Breakage, loss: Loss, share: float) -> Section:
    sites, levels = _sites(breakage, loss), {it[:2]: it.level for it in loss.left}
    is_mixed = SURE in levels.values()

    def remark(site: Site) -> str:
        return "possible" if is_mixed and levels[site] == DOUBTFUL else ""

    title = f"  {_heading(loss)}, {plural(len(sites), 'line')}:"
    return layout.sites_section(breakage.relations, title, sites, loss.word, remark, share, "    ", _HOW)


def _talk(impact: Impact) -> list[Part]:
    listed = {it[:2] for loss in impact.losses for it in loss.left if it.level != TALK}
    entries = [
        f"{one_line(clip(loss.text, 120))}: {joined(layout.places(sites), 4, '--json')}"
        for loss in _distinct(impact)
        if (sites := [it[:2] for it in loss.left if it.level == TALK and it[:2] not in listed])
    ]
    return [section("Still named in prose, comments or other copies:", entries)] if entries else []


def _files(impact: Impact, most: int) -> Section:
    origins = {file.renamed_to: file for file in impact.change.files if file.renamed_to}
    files = [file for file in impact.change.files if not file.renamed_to]
    is_change = impact.change.base and any(file.status != NAMED for file in files)
    since = f" since {impact.change.base[:10]}" if is_change else ""
    title = f"{plural(len(files), 'file')}{since} (+ added, - removed):"
    return Section(title, len(files), lambda n: [_file(files[n], origins.get(files[n].path), most)], least=3)


def _file(file: FileChange, origin: FileChange | None, most: int) -> str:
    changed = file.symbols + (origin.symbols if origin else [])
    whole = {symbol.name for symbol, change in changed if change in _MARKS}  # their members go without saying
    named = (_MARKS.get(how, "") + s.name for s, how in changed if s.name.rpartition(".")[0] not in whole)
    symbols = list(dict.fromkeys(map(one_line, named)))
    status = f" (renamed from {one_line(origin.path)})" if origin else _STATUSES.get(file.status, "")
    listed = ": " + joined(symbols, most or _SYMBOLS_PER_FILE) if symbols else ""
    return f"  {one_line(file.path)}{status}{listed}"


def _callers(impact: Impact, most: int) -> list[Part]:
    used = [touched for touched in impact.symbols if touched.account]
    used.sort(key=lambda touched: (not touched.account.callers.resolved, not touched.account.callers))
    shown = used[: most or _WITH_LINES]
    lists = [_of_symbol(impact, touched, 2.0 / len(shown)) for touched in shown]
    rest = more(len(used) - len(shown), f"symbols; --max {len(used)}")
    return ["Callers and uses outside the change:", *lists, *rest] if used else []


def _of_symbol(impact: Impact, touched: Touched, share: float) -> Section:
    callers, uses = touched.account.callers, touched.account.uses
    sure = {*callers.resolved, *(site for site in uses if uses[site][0] == RESOLVED)}
    sites = sorted(
        {*callers.resolved, *callers.possible, *uses},
        key=lambda s: (s not in sure, impact.relations.is_test(s[0]), s),
    )
    counts = [
        f"{n:,} {kind}" for kind, n in (("resolved", len(sure)), ("possible", len(sites) - len(sure))) if n
    ]
    title = one_line(f"  {touched.symbol.name} ({layout.span(touched.symbol)}): {', '.join(counts)}")
    listed = layout.sites_section(
        impact.relations,
        title,
        sites,
        word_of(touched.symbol),
        lambda site: "" if site in sure else "possible",
        share,
        "    ",
        _HOW,
    )
    listed.rest = lambda shown: more(len(sites) - shown, f"--max {len(sites)}", "    ")
    return listed


def _advice(impact: Impact, most: int) -> list[Part]:
    habits = [one_line(f"{p} (with {w} in {n} of {of} commits)") for p, w, n, of in impact.habits]
    notes = [
        one_line(f"{c.id}: {clip(c.name if c.type == 'file' else c.title, 80)} {c.label}")
        for c in impact.stale
    ]
    tests = [one_line(f"{path} ({reason})") for path, reason in impact.tests]
    parts: list[Part] = [
        section("Usually edited along, but not this time (a habit, not a dependency):", habits, share=0.5),
        section("Notes now stale (kb diff ID, then kb verify ID):", list(dict.fromkeys(notes)), least=3),
    ]
    return [
        *parts,
        section("Tests to run, nearest first:", tests, TESTS, share=0)
        if tests
        else "No test is known to reach this.",
    ]


def _typed(command: TestCommand) -> str:
    words = shlex.join(command.argv)
    folder = shlex.quote("./" + command.cwd if command.cwd.startswith("-") else command.cwd)
    return one_line(words if command.cwd == "." else f"(cd {folder} && {words})")
