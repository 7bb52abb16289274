"""What lets a reader check a hit without opening it: symbols, lines, links and history."""

from __future__ import annotations

from coldstart.languages.engine.facts import CALLABLE_KINDS, TYPE_KINDS
from coldstart.navigate.find.terms import Term
from coldstart.navigate.graph.relations import Relations
from coldstart.text.terms import parts, squash, stem, tokens, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from coldstart.languages.engine.facts import Symbol
    from coldstart.navigate.find.query import Found, Hit

DEFINED, IMPORTED, MENTIONED, IN_PATH = "defines", "imports", "mentions", "in path"
_CLUSTER_LINES = 8  # terms this near each other count as being together
_MOST_OCCURRENCES = 300  # of a term that are weighed, from the top of the file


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


def matching_symbols(found: Found, hit: Hit) -> Iterator[Symbol]:
    """Those whose own name has a term, the best first."""
    if not hit.defines:
        return
    symbols = found.relations.symbols(hit.path)
    names = [
        name.rpartition(".")[2] for name in squash("\0".join([symbol.name for symbol in symbols])).split("\0")
    ]
    worth: dict[int, float] = {}
    for term in hit.defines:
        for number in [number for number, name in enumerate(names) if term.needle in name]:
            worth[number] = worth.get(number, 0.0) + found.rarity[term] * (1 + (names[number] == term.joined))
    endings = tuple("." + squash(name) for name in found.query.names)
    for number in worth:
        kind = symbols[number].kind
        worth[number] *= 1.0 if kind in TYPE_KINDS or kind in CALLABLE_KINDS else 0.6
        worth[number] += 100 * bool(endings and ("." + squash(symbols[number].name)).endswith(endings))
    for number in sorted(worth, key=lambda number: (-worth[number], len(names[number]), number)):
        symbol = symbols[number]
        if symbol.kind != "constructor" and any(holds(symbol.short_name, term) for term in hit.defines):
            yield symbol


def cluster_lines(found: Found, hit: Hit, best_symbol: Symbol | None, most: int) -> list[int]:
    """The best symbol's heading, and the lines where the terms are thickest, chosen to show every term."""
    source = found.relations.source(hit.path)
    text = squash("\n".join(source))
    lines_of = {term: _lines_with(text, term.needle) for term in hit.covered}
    dull = {entry.line for entry in found.relations.facts(hit.path).imports}
    dull.update(n for n, line in enumerate(source[:60]) if line.startswith(("package ", "namespace ")))
    own: dict[int, float] = {}
    around: dict[int, float] = {}
    for term, numbers in lines_of.items():
        rarity = found.rarity[term]
        for number in numbers:
            own[number] = own.get(number, 0.0) + rarity
        for block in {number // _CLUSTER_LINES for number in numbers}:
            around[block] = around.get(block, 0.0) + 0.3 * rarity
    thickness = {n: (own[n] + around[n // _CLUSTER_LINES]) * (0.2 if n in dull else 1) for n in own}
    hopeful = sorted(sorted(thickness), key=thickness.__getitem__, reverse=True)[: most * 3]
    hopeful += [max(numbers, key=thickness.__getitem__) for numbers in lines_of.values() if numbers]
    terms_at = {
        n: [t for t in hit.covered if n in lines_of[t] and holds(source[n][:2000], t)] for n in hopeful
    }
    if any(terms_at.values()):
        terms_at = {number: terms for number, terms in terms_at.items() if terms}
    shown: list[Term] = []

    def worth(number: int) -> float:
        repeated = sum([found.rarity[term] for term in terms_at[number] if term in shown])
        return (thickness[number] - 0.65 * repeated * (number not in dull)) * (
            0.6 if _is_comment(source[number]) else 1
        )

    chosen: dict[str, int] = {}
    for number in range(best_symbol.start, min(best_symbol.end + 1, len(source))) if best_symbol else ():
        if best_symbol and best_symbol.short_name in source[number]:  # past any annotations
            chosen[source[number].strip()] = number
            break
    while terms_at and len(chosen) < most:
        best = max(terms_at, key=worth)
        shown += terms_at.pop(best)
        chosen.setdefault(source[best].strip(), best)
    return sorted(chosen.values())


def _lines_with(text: str, wanted: str) -> list[int]:
    """Their numbers, counted from 0."""
    numbers, number = [], 0
    for stretch in text.split(wanted, _MOST_OCCURRENCES)[:-1]:
        number += stretch.count("\n")
        numbers.append(number)
    return list(dict.fromkeys(numbers))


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
