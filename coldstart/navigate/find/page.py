"""The text of ``find``."""

from __future__ import annotations

from coldstart.index.store import roles
from coldstart.navigate import layout
from coldstart.navigate.find import hit_details
from coldstart.navigate.find.query import MAIN, Found, Hit
from coldstart.navigate.find.spelling import near_spellings
from coldstart.navigate.layout import span
from coldstart.repo import unread
from coldstart.text.budget import joined
from coldstart.text.display import clip, one_line, plural
from coldstart.text.terms import squash, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.navigate.find.terms import Term

_LISTED, _SUMMARISED, _DETAILED, _APART = 12, 6, 3, 3
_SYMBOLS, _LINES = 5, 5  # of a detailed file
_WIRES = 6
_SUMMARY_WIDTH = 280
_SPELLED_TERMS = 4
_APART_TITLES = {roles.PROSE: "Prose", roles.STYLE: "Stylesheets", roles.BORROWED: "Vendored or generated"}


def page(found: Found, most: int, via: bool) -> list[str]:
    # Where no code matches, or a document was asked for by name, the others take its place.
    first = found.hits[0].group if found.hits else MAIN
    has_code = any(hit.group == MAIN for hit in found.hits)
    main = [hit for hit in found.hits if hit.group == (MAIN if has_code else first) or hit.is_pinned]
    main = main[: most or _LISTED]
    lines = _absences(found)
    for hit in main[:_DETAILED]:
        lines += _detailed(found, hit)
    for place, hit in enumerate(main[_DETAILED:], _DETAILED):
        lines += [_brief(found, hit), *(_summary(found, hit) if place < _SUMMARISED else ())]
    lines += _wiring(found, main, via)
    listed = list(main)
    for role, title in _APART_TITLES.items():
        apart = [hit for hit in found.hits if hit.role == role and _is_worth_a_mention(hit, main)]
        apart = apart[: min(most or _APART, _APART)]
        listed += apart
        if apart:
            lines.append(f"{title}: " + ", ".join(f"{one_line(h.path)} {_coverage(found, h)}" for h in apart))
    return lines + _left_out(found, listed)


def _is_worth_a_mention(hit: Hit, main: list[Hit]) -> bool:
    """It has half as many terms as the best file, or one that none of them has."""
    in_main = {term for other in main for term in other.covered}
    enough = len(main[0].covered) if hit.role == roles.BORROWED else len(main[0].covered) // 2
    return hit not in main and (len(hit.covered) >= enough or not in_main.issuperset(hit.covered))


def _coverage(found: Found, hit: Hit) -> str:
    return f"[{len(hit.covered)}/{len(found.query.terms)}]"


def _texts(terms: list[Term]) -> str:
    return joined([clip(term.text, 60) for term in terms], 8)


def _absences(found: Found) -> list[str]:
    lines, plain = [], []
    opening = unread.none(found.unread, "No indexed file contains", "No file that was searched contains")
    for number, term in enumerate(found.absent):
        near = near_spellings(found.relations, term) if number < _SPELLED_TERMS else []
        if near:
            lines.append(f"{opening} {clip(term.text, 80)}. Near: {', '.join(near)}.")
        else:
            plain.append(clip(term.text, 80))
    if plain:
        lines.append(f"{opening} {' or '.join(plain)}.")
    for term, paths in found.in_large_files.items():
        where = joined([*map(one_line, paths)], _APART)
        lines.append(f"{clip(term.text, 80)} is only in files over 1 MB (`gs NAME` gives the lines): {where}")
    return lines + (unread.caveat(found.unread) if found.absent or not found.hits else [])


def _detailed(found: Found, hit: Hit) -> list[str]:
    relations = found.relations
    by_role = hit_details.term_roles(relations, hit)
    how = "; ".join(f"{role} {_texts(terms)}" for role, terms in by_role.items())
    lines = [f"{one_line(hit.path)} {_coverage(found, hit)} {how}".rstrip(), *_summary(found, hit)]
    symbols = list(hit_details.matching_symbols(found, hit))
    if symbols:
        entries = [one_line(f"{clip(symbol.name, 80)} {span(symbol)}") for symbol in symbols[:_SYMBOLS]]
        lines.append("  Symbols: " + joined(entries, _SYMBOLS, "gs", len(symbols)))
    mentions = hit_details.commit_mentions(found, hit)[:3]
    if mentions:
        (term, count), *others = mentions
        rest = "".join(f", {number} `{other.text}`" for other, number in others)
        lines.append(
            f"  {plural(count, 'commit')} on this file mention{'s' * (count == 1)} `{term.text}`{rest}"
        )
    numbers = hit_details.cluster_lines(found, hit, next(iter(symbols), None), _LINES)
    return lines + [f"  {n}: {_excerpt(relations.line(hit.path, n), hit)}" for n in numbers]


def _excerpt(line: str, hit: Hit) -> str:
    """A long line is cut around its first term."""
    if len(line.strip()) <= layout.CODE_WIDTH:
        return layout.code(line)
    flat = squash(line)
    at = min((flat.find(term.needle) for term in hit.covered if term.needle in flat), default=0)
    at += line.count("_", 0, at) + line.count("-", 0, at)
    return layout.code(line) if at < layout.CODE_WIDTH - 20 else layout.code("..." + line[at - 30 :])


def _summary(found: Found, hit: Hit) -> list[str]:
    asked = [word for term in found.query.terms for word in words(term.text)]
    claim = found.notebook.summary_for(hit.path, asked) if found.notebook else None
    if claim is None:
        return []
    about = f"{claim.name}: " if claim.kind == "facet" else f"{claim.title}: " * (claim.type != "file")
    text = clip(" ".join((about + claim.text).split()), _SUMMARY_WIDTH)
    return [one_line(f"  Summary: {claim.label} {text} ({claim.page})")]


def _brief(found: Found, hit: Hit) -> str:
    line = f"{one_line(hit.path)} {_coverage(found, hit)}"
    symbols = hit_details.matching_symbols(found, hit)
    stem = hit.path.rpartition("/")[2].partition(".")[0]
    symbol = next((symbol for symbol in symbols if symbol.name != stem), None)
    if symbol:
        line += one_line(f" {clip(symbol.name.removeprefix(stem + '.'), 60)} {span(symbol)}")
    elif hit.covered:
        line += f" {_texts(sorted(hit.covered, key=lambda term: -found.rarity[term])[:3])}"
    else:
        line += "".join(
            f" commits mention `{term.text}`" for term, _ in hit_details.commit_mentions(found, hit)[:1]
        )
    return line


def _wiring(found: Found, hits: list[Hit], via: bool) -> list[str]:
    paths = [hit.path for hit in hits[:_LISTED]]
    names = [path.rpartition("/")[2] for path in paths]
    short = {path: one_line(name if names.count(name) == 1 else path) for path, name in zip(paths, names)}
    wires = hit_details.wires(found.relations, paths, via)
    wires.sort(key=lambda wire: paths.index(wire[0]) + paths.index(wire[1]))
    if via:
        return _named_wires(found, paths, short, wires)
    targets: dict[str, list[str]] = {}
    for source, target, _, _ in wires[:_WIRES]:
        targets.setdefault(source, []).append(short[target])
    text = "; ".join(f"{short[source]} -> {', '.join(used)}" for source, used in targets.items())
    return (
        [f"Wired: {text}" + f"; +{len(wires) - _WIRES} more (--via)" * (len(wires) > _WIRES)] if wires else []
    )


def _named_wires(
    found: Found, paths: list[str], short: dict[str, str], wires: list[tuple[str, str, str, list[str]]]
) -> list[str]:
    from coldstart.navigate.graph.shared_names import rare_names

    lines = [
        one_line(f"  {short[source]} -> {short[target]}: {joined(names, 4) or reason or 'imports it'}")
        for source, target, reason, names in wires
    ]
    linked = {frozenset(wire[:2]) for wire in wires}
    for path in paths[:_DETAILED]:
        for other, names in sorted(rare_names(found.relations, path).items()):
            if other in short and frozenset((path, other)) not in linked:
                linked.add(frozenset((path, other)))
                lines.append(f"  {short[path]} and {short[other]} share: {joined(names, 4)}")
    return (
        ["Wired, via:", *lines] if lines else ["Nothing links these files to each other."] * (len(paths) > 1)
    )


def _left_out(found: Found, listed: list[Hit]) -> list[str]:
    lines = []
    unlisted = found.matching - sum(bool(hit.covered) for hit in listed)
    if unlisted > 0:
        lines.append(f"+{plural(unlisted, 'more file')} with a term (--max N).")
    if found.tests:
        best = joined(list(map(one_line, found.tests[:2])), 2, total=len(found.tests))
        lines.append(f"Left out, {plural(len(found.tests), 'test file')} with a term (--tests): {best}")
    if found.filtered_out:
        which = (
            "Only files outside --path have a term" if not listed and not found.tests else "Outside --path"
        )
        lines.append(f"{which}: {plural(found.filtered_out, 'file')}.")
    if found.query.dropped:
        lines.append(f"The query is long: {plural(found.query.dropped, 'word')} at its end were not used.")
    return lines
