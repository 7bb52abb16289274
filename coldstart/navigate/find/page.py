"""The text of ``find``."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.navigate import layout
from coldstart.navigate.find import hit_details
from coldstart.navigate.find.query import DETAILED, MAIN, Found, Hit
from coldstart.navigate.find.signals import marks
from coldstart.navigate.graph.coverage import secrets_aside
from coldstart.navigate.layout import span
from coldstart.repo import unread
from coldstart.text.budget import Section, fit, joined, section
from coldstart.text.display import clip, one_line, plural

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.find.reading.terms import Term

_LISTED, _SUMMARISED, _APART = 12, 6, 3
_SYMBOLS, _FEW_SYMBOLS, _LINES = 4, 2, 4  # of a detailed file, and the symbols of another
_WIRES = 4
_SUMMARY_WIDTH = 280
_SPELLED_TERMS = 4
# Differences of score, which is a logarithm of odds.
_CLOSE = 1.0  # a file this near a full match is kept, however few terms it has
_HOPELESS, _HOPELESS_SYMBOL = 5.5, 3.0  # from the best file, and from a file's best definition
_APART_TITLES = {roles.PROSE: "Prose", roles.STYLE: "Stylesheets", roles.BORROWED: "Vendored or generated"}
_REASONS = {
    marks.VERBATIM: 'has "{}"',
    marks.MESSAGE: "has the message",
    marks.PASTED_LINE: "has a line that is quoted",
    marks.DEEPEST_FRAME: "deepest frame",
    marks.FRAME: "in the stack trace",
    marks.PATH: "named",
    marks.CALLED: "reached from {}",
}


def page(found: Found, most: int, via: bool) -> list[str]:
    # Where no code matches, or a document was asked for by name, the others take its place.
    first = found.hits[0].group if found.hits else MAIN
    has_code = any(hit.group == MAIN for hit in found.hits)
    main = [hit for hit in found.hits if hit.group == (MAIN if has_code else first) or hit.is_pinned]
    main = main[:most] if most else [hit for hit in main if not _is_weak(found, hit, main[0])][:_LISTED]
    apart = {
        title: [hit for hit in found.hits if hit.role == role and _is_worth_a_mention(found, hit, main)]
        for role, title in _APART_TITLES.items()
    }
    apart = {title: hits[: min(most or _APART, _APART)] for title, hits in apart.items() if hits}
    ending = [
        f"{title}: " + ", ".join(f"{one_line(hit.path)} {_coverage(found, hit)}".rstrip() for hit in hits)
        for title, hits in apart.items()
    ]
    ending += _left_out(found, main + [hit for hits in apart.values() for hit in hits])
    files = Section("", len(main), lambda place: _entry(found, main[place], place), share=3)
    return fit([*_absences(found), files, _wiring(found, main, via), *ending, *_way_to_uses(found)], most)


def _is_weak(found: Found, hit: Hit, best: Hit) -> bool:
    behind, count = best.candidate.score - hit.candidate.score, len(found.query.terms)
    if hit.is_pinned or behind < _CLOSE:
        return False
    if found.query.is_report:
        return behind > _HOPELESS
    enough = count if behind > _HOPELESS else count // 2 + 1
    return len(best.covered) == count and len(hit.covered) < enough


def _is_worth_a_mention(found: Found, hit: Hit, main: list[Hit]) -> bool:
    """It has half as many terms as the best file, or one that none of them has. A report has too many for that."""
    if found.query.is_report:
        return hit not in main and hit.score > main[min(DETAILED, len(main) - 1)].score
    in_main = {term for other in main for term in other.covered}
    enough = len(main[0].covered) if hit.role == roles.BORROWED else len(main[0].covered) // 2
    return hit not in main and (len(hit.covered) >= enough or not in_main.issuperset(hit.covered))


def _coverage(found: Found, hit: Hit) -> str:
    return "" if found.query.is_report else f"[{len(hit.covered)}/{len(found.query.terms)}]"


def _texts(terms: list[Term]) -> str:
    return joined([clip(term.text, 60) for term in terms], 8)


def _absences(found: Found) -> list[str]:
    lines, plain = [], []
    opening = unread.none(found.unread, "No indexed file contains", "No file that was searched contains")
    aside = secrets_aside(found.relations.snapshot) if found.absent else ""
    for number, term in enumerate(found.absent):
        from coldstart.navigate.find.spelling import near_spellings

        near = near_spellings(found.relations, term) if number < _SPELLED_TERMS else []
        if near:
            lines.append(f"{opening} {clip(term.text, 80)}{aside}. Near: {', '.join(near)}.")
        else:
            plain.append(clip(term.text, 80))
    if plain:
        lines.append(f"{opening} {' or '.join(plain)}{aside}.")
    for term, paths in found.in_large_files.items():
        where = joined([*map(one_line, paths)], _APART)
        lines.append(f"{clip(term.text, 80)} is only in files over 1 MB (`gs NAME` gives the lines): {where}")
    return lines + (unread.caveat(found.unread) if found.absent or not found.hits else [])


def _entry(found: Found, hit: Hit, place: int) -> list[str]:
    heading = f"{one_line(hit.path)} {_coverage(found, hit)}".rstrip()
    summary = _summary(found, hit) if place < _SUMMARISED else []
    scored = found.definitions(hit, names_suffice=place >= DETAILED)
    symbols = [symbol for symbol, score in scored if score > scored[0][1] - _HOPELESS_SYMBOL]
    if place >= DETAILED:
        return [f"{heading} {_spans(symbols[:_FEW_SYMBOLS]) or _why(found, hit)}".rstrip(), *summary]
    lines = [f"{heading} {_why(found, hit, in_full=True)}".rstrip()]
    lines += ["  Symbols: " + _spans(symbols[:_SYMBOLS])] if symbols else []
    numbers = hit_details.evidence_lines(found, hit, next(iter(symbols), None), _LINES)
    return lines + summary + [f"  {n}: {_excerpt(found.relations.line(hit.path, n), hit)}" for n in numbers]


def _spans(symbols: list[Symbol]) -> str:
    return one_line(", ".join([f"{clip(symbol.name, 80)} {span(symbol)}" for symbol in symbols]))


def _why(found: Found, hit: Hit, in_full: bool = False) -> str:
    causes = {mark.signal: mark.cause for mark in sorted(hit.candidate.marks, key=lambda mark: mark.value)
              if mark.value >= marks.TELLING}  # fmt: skip
    reasons = [
        _REASONS[signal].format(one_line(clip(causes[signal], 60))) for signal in _REASONS if signal in causes
    ]
    terms = sorted(hit.covered, key=lambda term: -found.worth[term])
    if found.query.is_report:
        return "; ".join([*reasons[:1], *([f"has {_texts(terms[:4])}"] if terms else [])])
    if in_full and terms:
        by_role = hit_details.term_roles(found.relations, hit)
        return "; ".join([*reasons[:1], *[f"{role} {_texts(terms)}" for role, terms in by_role.items()]])
    if terms or reasons:
        return _texts(terms[:3]) or reasons[0]
    said = [term for term in found.query.terms if found.ranker.is_in_commits(hit.path, term)]
    return f"its commits mention {_texts(said)}" if said else ""


def _excerpt(line: str, hit: Hit) -> str:
    """A long line is cut around its first term."""
    lower = line.lower()
    starts = [at for term in hit.covered if (at := lower.find(term.pieces[0][:4])) >= 0]
    return layout.code(line, line[min(starts, default=0) :][:8])


def _summary(found: Found, hit: Hit) -> list[str]:
    asked = list(found.ranker.past.stress)
    claim = found.notebook.summary_for(hit.path, asked) if found.notebook else None
    if claim is None:
        return []
    about = f"{claim.name}: " if claim.kind == "facet" else "" if claim.type == "file" else f"{claim.title}: "
    text = clip(" ".join((about + claim.text).split()), _SUMMARY_WIDTH)
    return [one_line(f"  Summary: {claim.label} {text} ({claim.page})")]


def _wiring(found: Found, hits: list[Hit], via: bool) -> Section:
    paths = [hit.path for hit in hits[: _LISTED if via else DETAILED]]
    wires = hit_details.wires(found.relations, paths, via)
    wires.sort(key=lambda wire: paths.index(wire[0]) + paths.index(wire[1]))
    if via:
        lines = _named_wires(found, paths, wires)
        if lines or len(paths) < 2:
            return section("Wired, via:", lines, least=_WIRES)
        return Section("", 1, lambda _: ["Nothing links these files to each other."])
    targets: dict[str, list[str]] = {}
    for source, target, _, _ in wires[:_WIRES]:
        targets.setdefault(source, []).append(target)
    text = "; ".join(f"{source} -> {', '.join(used)}" for source, used in targets.items())
    rest = f"; +{len(wires) - _WIRES} more (--via)" if len(wires) > _WIRES else ""
    return Section("", min(len(wires), 1), lambda _: [one_line(f"Wired: {text}{rest}")])


def _named_wires(found: Found, paths: list[str], wires: list[tuple[str, str, str, list[str]]]) -> list[str]:
    from coldstart.navigate.graph.shared_names import rare_names

    lines = [
        one_line(f"{source} -> {target}: {joined(names, 4) or reason or 'imports it'}")
        for source, target, reason, names in wires
    ]
    linked = {frozenset(wire[:2]) for wire in wires}
    for path in paths[:DETAILED]:
        for other, names in sorted(rare_names(found.relations, path).items()):
            if other in paths and frozenset((path, other)) not in linked:
                linked.add(frozenset((path, other)))
                lines.append(one_line(f"{path} and {other} share: {joined(names, 4)}"))
    return lines


def _left_out(found: Found, listed: list[Hit]) -> list[str]:
    lines = []
    unlisted = found.matching - sum(bool(hit.covered) for hit in listed)
    if unlisted > 0:
        lines.append(f"+{plural(unlisted, 'more file')} with a term (--max N).")
    if found.tests:
        best = ", ".join([*map(one_line, found.tests[:2]), *["..."][: len(found.tests) > 2]])
        lines.append(f"Left out, {plural(len(found.tests), 'test file')} with a term (--tests): {best}")
    if found.filtered_out:
        which = (
            "Only files outside --path have a term" if not listed and not found.tests else "Outside --path"
        )
        lines.append(f"{which}: {plural(found.filtered_out, 'file')}.")
    return lines


def _way_to_uses(found: Found) -> list[str]:
    """Whoever asks for one name mostly wants its uses next."""
    query = found.query
    is_name = query.whole and query.whole not in query.paths and not found.absent
    if is_name and (query.terms[0].is_name or (found.hits and found.hits[0].is_pinned)):
        return [f"Every use: coldstart gs {clip(query.whole, 200)}"]
    return []
