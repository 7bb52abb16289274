"""The text of ``impact``."""

from __future__ import annotations

from coldstart.navigate import layout
from coldstart.navigate.gs.symbol_page import site_lines, uncalled
from coldstart.navigate.impact.changes import (
    CHANGED,
    MOST_COMPARED,
    NAMED,
    REMOVED,
    FileChange,
)
from coldstart.navigate.impact.query import Impact, Touched
from coldstart.navigate.layout import Names, span
from coldstart.repo.differences import ADDED, DELETED
from coldstart.text.display import clip, one_line, plural

_FILES, _SYMBOLS_PER_FILE, _SITES, _TESTS, _HABITS, _NOTES = 10, 6, 12, 10, 5, 5
_CALLER_BYTES = 2000
_LEAST_IMPORT_BYTES = 2000  # broken imports take what the rest of the page leaves, but no less
_MENTIONS = 3
_READ_KINDS, _READ_SYMBOLS = ("constant", "variable", "property", "interface", "type", "enum"), 4
_MARKS = {ADDED: "+", REMOVED: "-"}
_STATUSES = {NAMED: " (taken as changed throughout)", ADDED: " (new)", DELETED: " (deleted)"}


def page(impact: Impact, most: int) -> list[str]:
    if not impact.files:
        return [
            f"Nothing differs from {impact.base[:10] or 'an empty tree'}. Try --base REV, or name the files."
        ]
    files, rest = _files(impact, most), _callers(impact, most) + _advice(impact, most)
    room = max(layout.PAGE_BYTES - layout.size(files + rest), _LEAST_IMPORT_BYTES)
    return files + _imports(impact, most, room) + rest


def _files(impact: Impact, most: int) -> list[str]:
    origins = {file.renamed_to: file for file in impact.files if file.renamed_to}
    files = [file for file in impact.files if not file.renamed_to]
    since = (
        f" since {impact.base[:10]}"
        if any(file.status != NAMED for file in impact.files) and impact.base
        else ""
    )
    lines = [f"{plural(len(files), 'file')}{since} (+ added, - removed):"]
    lines += [_file(file, origins.get(file.path), most) for file in files[: most or _FILES]]
    lines += layout.more(len(files) - (most or _FILES), "--max N")
    if len(impact.files) > MOST_COMPARED:
        lines.append(
            f"Symbols were compared in the first {MOST_COMPARED} files only. Name the paths that matter."
        )
    return lines


def _file(file: FileChange, origin: FileChange | None, most: int) -> str:
    changed = file.symbols + (origin.symbols if origin else [])
    symbols = list(
        dict.fromkeys(one_line(_MARKS.get(change, "") + symbol.name) for symbol, change in changed)
    )
    status = f" (renamed from {one_line(origin.path)})" if origin else _STATUSES.get(file.status, "")
    listed = ": " + layout.joined(symbols, most or _SYMBOLS_PER_FILE) if symbols else ""
    return f"  {one_line(file.path)}{status}{listed}"


def _imports(impact: Impact, most: int, room: int) -> list[str]:
    """Every place matters more than the text of any, so the text is what goes first when room is short."""
    relations, title = impact.relations, "Imports that the change has broken"
    sites = sorted(
        {(found.path, found.entry.line) for found in impact.broken_imports},
        key=lambda site: (relations.is_test(site[0]), site),
    )
    entries = [f"{one_line(path)}:{n}: {layout.code(relations.line(path, n))}" for path, n in sites]
    lines = _section(title, entries, most or len(entries))
    if most or layout.size(lines) <= room:
        return lines
    lines, hidden = [f"{title} (--max {len(sites)} shows their text):"], len(sites)
    for path, numbers in layout.group_sites(sites).items():
        line = f"  {one_line(path)}:{','.join(map(str, numbers))}"
        if layout.size([*lines, line]) > room:
            break
        lines.append(line)
        hidden -= len(numbers)
    return lines + layout.more(hidden, f"--max {len(sites)}")


def _advice(impact: Impact, most: int) -> list[str]:
    names = Names(impact.relations)
    tests = [f"{one_line(path)} ({one_line(reason)})" for path, reason in impact.tests]
    lines = _section("Tests to run, nearest first", tests, most or _TESTS) or [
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
    called = [touched for touched in impact.symbols if touched.callers or touched.uses]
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
    uses += _mentions(impact, most)
    if not lines and not uses:
        is_clear = not impact.broken_imports and any(touched.change != ADDED for touched in impact.symbols)
        return ["No callers outside the change."] * is_clear
    return [
        "Callers outside the change:",
        *lines,
        *layout.more(len(called) - shown, "symbols; --max N"),
        *uses,
    ]


def _mentions(impact: Impact, most: int) -> list[str]:
    names, lines = Names(impact.relations), []
    mentioned = [touched for touched in impact.symbols if touched.mentions]
    for touched in mentioned[: most or _READ_SYMBOLS]:
        places = [f"{names(path)}:{line}" for path, line in touched.mentions[: most or _MENTIONS]]
        where = layout.joined(places, most or _MENTIONS, "--max N", len(touched.mentions))
        lines.append(f"  {one_line(touched.symbol.name)} (removed): the word is still in {where}")
    return lines + layout.more(len(mentioned) - (most or _READ_SYMBOLS), "such names; --max N")


def _of_symbol(impact: Impact, touched: Touched, most: int) -> list[str]:
    relations, callers = impact.relations, touched.callers
    where = "removed" if touched.change == REMOVED else span(touched.symbol)
    if any(touched.symbol in file.moved for file in impact.files):
        where = "moved out of reach"
    possible = callers.possible + touched.uses
    counts = [
        f"{len(s):,} {kind}" for kind, s in (("resolved", callers.resolved), ("possible", possible)) if s
    ]
    lines = [one_line(f"  {touched.symbol.name} ({where}): {', '.join(counts)}")]
    room = most
    is_there = relations.snapshot.id_of(touched.path) is not None
    users = {touched.path, *(relations.importers(touched.path) if is_there else ())}
    for sites, mark in ((callers.resolved, ""), (possible, "possible: ")):
        shown = sorted(sites, key=lambda site: (site[0] not in users, relations.is_test(site[0])))[:room]
        room -= len(shown)
        lines += [f"    {mark}{line.lstrip()}" for line in site_lines(relations, impact.finder, shown, {})]
    return lines + layout.more(len(callers.resolved) + len(possible) - most, "--max N", "    ")
