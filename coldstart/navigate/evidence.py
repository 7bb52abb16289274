"""What lets a reader check a hit without opening it: symbols, lines, links and history."""

from __future__ import annotations

from coldstart.languages.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.navigate.query import Term
from coldstart.navigate.relations import Relations
from coldstart.text.terms import parts, squash, stem, tokens, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.facts import Symbol
    from coldstart.navigate.find import Found, Hit

DEFINED, IMPORTED, MENTIONED, IN_PATH = "defines", "imports", "mentions", "in path"
_CLUSTER_LINES = 8  # terms this near each other count as being together
_MOST_LINES_PER_TERM = 300


def needle(term: Term) -> str:
    """What every form of the term contains, once squashed."""
    return stem(term.joined)


def holds(text: str, term: Term) -> bool:
    """Whether a line or name has the term as a word, or as the start of one, and not merely inside one."""
    wanted = needle(term)
    if wanted not in squash(text):
        return False
    if len(wanted) > 5 or not wanted.isascii():
        return True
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


def matching_symbols(found: Found, hit: Hit) -> list[Symbol]:
    """Those whose own name has a term, the best first."""
    scored: list[tuple[float, int, int, int, Symbol]] = []
    asked = {term.joined for term in hit.defines}
    endings = tuple("." + squash(name) for name in found.query.names)
    for symbol in found.relations.symbols(hit.path) if hit.defines else ():
        name = squash(symbol.short_name)
        worth = sum(found.rarity[t] for t in hit.defines if needle(t) in name and holds(symbol.short_name, t))
        if worth and symbol.kind != "constructor":
            worth *= (1 + (name in asked)) * (1.0 if symbol.kind in TYPE_KINDS | CALLABLE_KINDS else 0.6)
            worth += 100 * ("." + squash(symbol.name)).endswith(endings)
            scored.append((-worth, len(name), symbol.start, len(scored), symbol))
    return [entry[-1] for entry in sorted(scored)]


def cluster_lines(found: Found, hit: Hit, most: int) -> list[int]:
    """The lines where the terms are thickest, chosen so that between them they show every term."""
    source = found.relations.source(hit.path)
    text = squash("\n".join(source))
    terms_at: dict[int, list[Term]] = {}
    for term in hit.covered:
        for number in _lines_with(text, needle(term)):
            terms_at.setdefault(number, []).append(term)
    facts = found.relations.facts(hit.path)
    dull = {entry.line for entry in facts.imports}
    starts = {symbol.start for symbol in facts.symbols}
    nearby: dict[int, set[Term]] = {}
    for number, terms in terms_at.items():
        nearby.setdefault(number // _CLUSTER_LINES, set()).update(terms)

    def worth(number: int, shown: set[Term]) -> tuple[float, int]:
        own = sum(found.rarity[term] * (0.35 if term in shown else 1) for term in terms_at[number])
        around = sum(sorted(found.rarity[term] for term in nearby[number // _CLUSTER_LINES]))
        factor = (
            0.2 if number in dull else 0.6 if _is_comment(source[number]) else 1.3 if number in starts else 1
        )
        return (own + 0.3 * around) * factor, -number

    shown: set[Term] = set()
    hopeful = sorted((n for n in terms_at if n < len(source)), key=lambda n: worth(n, shown), reverse=True)
    firsts = [next((n for n in hopeful if term in terms_at[n]), 0) for term in hit.covered]
    hopeful = [n for n in dict.fromkeys(hopeful[: most * 4] + firsts) if n]
    checked = [n for n in hopeful if any(holds(source[n][:2000], term) for term in terms_at[n])] or hopeful
    chosen: dict[str, int] = {}
    while checked and len(chosen) < most:
        best = max(checked, key=lambda number: worth(number, shown))
        checked.remove(best)
        chosen.setdefault(source[best].strip(), best)
        shown.update(terms_at[best])
    return sorted(chosen.values())


def _lines_with(text: str, wanted: str) -> list[int]:
    numbers: list[int] = []
    number = position = 0
    while len(numbers) < _MOST_LINES_PER_TERM:
        at = text.find(wanted, position)
        if at < 0:
            break
        number += text.count("\n", position, at)
        numbers.append(number)
        position = text.find("\n", at) if text.find("\n", at) >= 0 else len(text)
    return numbers


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("//", "/*", "* ", "# ", "-- "))


def commit_mentions(found: Found, hit: Hit) -> list[tuple[Term, int]]:
    """(term, how many commits on the file have it in their subject), the most telling first."""
    past = found.ranker.past
    counts: list[tuple[bool, float, int, Term, int]] = []
    for term in found.query.terms:
        own = words(term.text)
        count = past.mentions(hit.path, own)
        if count:
            anywhere = min(len(past.saying[word]) for word in own)
            counts.append((term in hit.covered, -count * count / anywhere, len(counts), term, count))
    return [(term, count) for *_, term, count in sorted(counts)]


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
