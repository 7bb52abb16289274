"""What lets a reader check a hit without opening it: its terms, lines and links."""

from __future__ import annotations

from coldstart.navigate.find.reading.terms import Term
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import parts, squash, stem, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.find.query import Found, Hit

DEFINED, IMPORTED, MENTIONED, IN_PATH = "defines", "imports", "mentions", "in path"
_PASSAGES, _TERMS = 4, 12  # the best of a file and of a query, among which lines are looked for
_MOST_LINES = 400  # of a passage
_REPEAT = 0.35  # what is left of a term's worth each time that it is shown
_COMMENTS = ("//", "/*", "* ", "# ", "-- ")


def holds(text: str, term: Term) -> bool:
    """Whether a line or name has the term as a word, or as the start of one, and not merely inside one."""
    wanted = term.needle
    if wanted not in squash(text):
        return False
    if len(wanted) > 5 or not wanted.isascii() or "." in wanted:
        return True
    start = text.find(term.joined)
    if start == 0 or (start > 0 and text[start - 1] in " ._("):
        return True  # the usual case, without splitting every name
    for token in tokens(text):
        pieces = parts(token.decode())
        rests = ["".join(pieces[start:]) for start in range(len(pieces))]
        if any(rest.startswith(term.joined) for rest in rests) or wanted in map(stem, pieces + rests):
            return True
    return False


def term_roles(relations: Relations, hit: Hit) -> dict[str, list[Term]]:
    """How the file has each term that it covers."""
    imported = "\n".join(
        f"{entry.module} {entry.name} {entry.alias}" for entry in relations.facts(hit.path).imports
    )
    found: dict[str, list[Term]] = {DEFINED: [], IMPORTED: [], IN_PATH: [], MENTIONED: []}
    for term in hit.covered:
        if term in hit.defines:
            found[DEFINED].append(term)
        elif term in hit.in_path:
            found[IN_PATH].append(term)
        else:
            found[IMPORTED if holds(imported, term) else MENTIONED].append(term)
    return {role: terms for role, terms in found.items() if terms}


def evidence_lines(found: Found, hit: Hit, best: Symbol | None, most: int) -> list[int]:
    """The best definition's heading, a quoted line, and lines of the best passages that show every term."""
    source = found.relations.source(hit.path)
    chosen = [mark.line for mark in hit.candidate.marks if mark.line and not mark.name][:1]
    if best:  # past any annotations
        chosen += [
            n
            for n, line in enumerate(source[best.start : best.end + 1], best.start)
            if best.short_name in line
        ][:1]
    dull = {entry.line for entry in found.relations.facts(hit.path).imports}
    worth = {term: found.worth[term] for term in sorted(hit.covered, key=lambda t: -found.worth[t])[:_TERMS]}
    terms_at: dict[int, list[Term]] = {}
    appeal: dict[int, float] = {}
    for place, passage in enumerate(found.ranker.passages(hit.candidate)[:_PASSAGES]):
        text = squash("\n".join(source[passage.start : passage.end + 1][:_MOST_LINES]))
        present = [term for term in worth if term.needle in text]
        for number, line in enumerate(text.split("\n"), passage.start):
            terms = [term for term in present if term.needle in line]
            if terms:
                terms_at[number] = terms
                is_comment = source[number].lstrip().startswith(_COMMENTS)
                appeal[number] = (0.2 if number in dull else 0.7 if is_comment else 1) / (1 + place / 2)
    shown = {source[number].strip(): number for number in chosen if number < len(source)}
    for number in shown.values():
        worth.update({term: worth[term] * _REPEAT for term in terms_at.pop(number, ())})
    for _ in range(most * 3):
        if terms_at and len(shown) < most:
            number = max(terms_at, key=lambda n: appeal[n] * sum([worth[term] for term in terms_at[n]]))
            terms = terms_at.pop(number)
            if not shown or any(holds(source[number][:2000], term) for term in terms):
                worth.update({term: worth[term] * _REPEAT for term in terms})
                shown.setdefault(source[number].strip(), number)
    return sorted(shown.values())


def wires(relations: Relations, paths: list[str], with_names: bool) -> list[tuple[str, str, str, list[str]]]:
    """(from, to, reason, the names that it calls or imports there) among the paths."""
    found = []
    for path in paths:
        imports = relations.imports(path)
        calls = relations.calls_from(path) if with_names else {}
        for target in paths:
            if target != path and (target in imports or target in calls):
                names = list(calls.get(target, ()))
                if with_names:
                    defined = {symbol.name for symbol in relations.symbols(target)}
                    names += [entry.name for entry in relations.facts(path).imports if entry.name in defined]
                found.append((path, target, imports.get(target, ""), sorted(set(names))))
    return found
