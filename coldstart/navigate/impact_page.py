"""The text of ``impact``."""

from __future__ import annotations

from coldstart.navigate import layout
from coldstart.navigate.changes import ADDED, CHANGED, DELETED, MOST_COMPARED, NAMED, REMOVED
from coldstart.navigate.impact import Impact, Touched
from coldstart.navigate.layout import Names, span
from coldstart.navigate.symbol_page import site_lines, uncalled
from coldstart.text.display import clip, one_line, plural

_FILES, _SYMBOLS_PER_FILE, _SITES, _TESTS, _HABITS, _NOTES = 10, 6, 12, 10, 5, 5
_CALLER_BYTES = 2000
_READ_KINDS, _READ_SYMBOLS = ("constant", "variable", "property", "interface", "type", "enum"), 4
_MARKS = {ADDED: "+", REMOVED: "-"}


def page(impact: Impact, most: int) -> list[str]:
    if not impact.files:
        return [
            f"Nothing differs from {impact.base[:10] or 'an empty tree'}. Try --base REV, or name the files."
        ]
    names = Names(impact.relations)
    since = (
        f" since {impact.base[:10]}"
        if any(file.status != NAMED for file in impact.files) and impact.base
        else ""
    )
    lines = [f"{plural(len(impact.files), 'file')}{since} (+ added, - removed):"]
    for file in impact.files[: most or _FILES]:
        symbols = [one_line(_MARKS.get(change, "") + symbol.name) for symbol, change in file.symbols]
        status = {NAMED: " (taken as changed throughout)", ADDED: " (new)", DELETED: " (deleted)"}.get(
            file.status, ""
        )
        listed = (
            ": " + layout.joined(list(dict.fromkeys(symbols)), most or _SYMBOLS_PER_FILE) if symbols else ""
        )
        lines.append(f"  {one_line(file.path)}{status}{listed}")
    lines += layout.more(len(impact.files) - (most or _FILES), "--max N")
    if len(impact.files) > MOST_COMPARED:
        lines.append(
            f"Symbols were compared in the first {MOST_COMPARED} files only. Name the paths that matter."
        )
    broken = [site for sites in impact.broken_imports.values() for site in sites]
    imports = [f"{one_line(path)}:{n}: {layout.code(impact.relations.line(path, n))}" for path, n in broken]
    lines += _section("Imports that still name a deleted file", imports, most or _FILES)
    lines += _callers(impact, most)
    tests = [f"{one_line(path)} ({one_line(reason)})" for path, reason in impact.tests]
    lines += _section("Tests to run, nearest first", tests, most or _TESTS) or [
        "No test is known to reach this."
    ]
    habits = [f"{one_line(p)} (with {names(w)} in {n} of {of} commits)" for p, w, n, of in impact.habits]
    lines += _section(
        "Usually edited along, but not this time (a habit, not a dependency)", habits, most or _HABITS
    )
    notes = [
        one_line(f"{c.id}: {clip(c.name if c.type == 'file' else c.title, 80)} {c.label}")
        for c in impact.stale
    ]
    return lines + _section("Notes now stale (kb diff ID, then kb verify ID)", notes, most or _NOTES)


def _section(title: str, entries: list[str], most: int) -> list[str]:
    if not entries:
        return []
    return [
        f"{title}:",
        *(f"  {entry}" for entry in entries[:most]),
        *layout.more(len(entries) - most, "--max N"),
    ]


def _callers(impact: Impact, most: int) -> list[str]:
    called = [touched for touched in impact.symbols if touched.callers]
    called.sort(key=lambda touched: (touched.change != REMOVED, not touched.callers.resolved))
    lines: list[str] = []
    shown = 0
    for touched in called[: most or None]:
        if most or layout.size(lines) < _CALLER_BYTES:
            lines += _of_symbol(impact, touched, most or max(_SITES // len(called), 2))
            shown += 1
    edited = [touched for touched in impact.symbols if touched.change == CHANGED and not touched.callers]
    read = [touched for touched in edited if touched.symbol.kind in _READ_KINDS][:_READ_SYMBOLS]
    uses = [one_line(f"  {t.symbol.name}: {uncalled(impact.relations, t.path, t.symbol)}") for t in read]
    if not lines and not uses:
        return ["No callers outside the change."] * any(touched.change != ADDED for touched in impact.symbols)
    return [
        "Callers outside the change:",
        *lines,
        *layout.more(len(called) - shown, "symbols; --max N"),
        *uses,
    ]


def _of_symbol(impact: Impact, touched: Touched, most: int) -> list[str]:
    relations, callers = impact.relations, touched.callers
    where = "removed" if touched.change == REMOVED else span(touched.symbol)
    counts = [
        f"{len(s):,} {kind}"
        for kind, s in (("resolved", callers.resolved), ("possible", callers.possible))
        if s
    ]
    lines = [one_line(f"  {touched.symbol.name} ({where}): {', '.join(counts)}")]
    room = most
    is_there = relations.snapshot.id_of(touched.path) is not None
    users = {touched.path, *(relations.importers(touched.path) if is_there else ())}
    for sites, mark in ((callers.resolved, ""), (callers.possible, "possible: ")):
        shown = sorted(sites, key=lambda site: (site[0] not in users, relations.is_test(site[0])))[:room]
        room -= len(shown)
        lines += [f"    {mark}{line.lstrip()}" for line in site_lines(relations, impact.finder, shown, {})]
    return lines + layout.more(len(callers.resolved) + len(callers.possible) - most, "--max N", "    ")
