"""Where the terms of a query occur, from the postings and, failing those, from the scan."""

from __future__ import annotations

from math import log

from coldstart.index.store import keys
from coldstart.index.store.snapshot import Snapshot
from coldstart.navigate.find.reading.terms import PROSE, TITLE, Query, Term
from coldstart.text.terms import is_unspaced, squash

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# What a Clue is, of the query.
TERM = "term"
PART = "part"  # one word of a compound term
PAIR = "pair"  # two neighbouring terms as one identifier: "consumer group" as ConsumerGroup
LONGER = "longer"  # words that begin with the term: "auth" in authentication
SHORTER = "shorter"  # words in names that the term begins with: config for "configuration"

_SHORTEST_PREFIX = 3
_MOST_LONGER = 12
_SHORTEST_ABBREVIATION, _LONGEST_ABBREVIATION = 4, 7
_MOST_PARTS = 50
_MOST_CONFIRMED = 150  # files read to confirm a long term; past that, pairs of its parts stand for it


class Clue:
    """Something to look for, and its postings in the text and in names."""

    __slots__ = ("kind", "term", "needle", "body", "named", "rarity", "worth")

    def __init__(
        self, kind: str, term: Term, needle: str, body: list[int], named: list[int], files: int
    ) -> None:
        self.kind = kind
        self.term = term
        self.needle = needle  # what a squashed text that has it contains
        self.body = body
        self.named = named
        holders = min(max(len(body), len(named)), files)
        self.rarity = log(1 + (files - holders + 0.5) / (holders + 0.5))
        self.worth = 0.0  # set by the ranker, from its traits

    def __bool__(self) -> bool:
        return bool(self.body or self.named)

    def traits(self) -> dict[str, float]:
        """What makes one word of a query count for more than another."""
        term, counts = self.term, self.term.counts
        return {
            self.kind: 1.0,
            "rarity": log(self.rarity + 0.01),
            "in title": min(counts[TITLE], 1),
            "in prose": log(1 + counts[PROSE]),
            "late": log(1 + term.first),
        }


def gather(snapshot: Snapshot, query: Query) -> list[Clue]:
    """One TERM clue per term, in order, and then the lesser ones.

    In a short query, a term without postings occurs nowhere. A report has too many to look further for each.
    """
    count, is_thorough = snapshot.file_count(), not query.is_report
    found = {term: _of_term(snapshot, term, is_thorough) for term in query.terms}
    longer = {term: _of_longer_words(snapshot, term) for term in query.terms if is_thorough}
    if is_thorough:
        found.update({term: longer.pop(term) for term in query.terms if not any(found[term])})
        found.update(_scanned(snapshot, [term for term in query.terms if not any(found[term])]))
    clues = [Clue(TERM, term, term.needle, *found[term], count) for term in query.terms]
    lesser = [Clue(LONGER, term, term.joined, *postings, count) for term, postings in longer.items()]
    seen = {
        key for term in query.terms for key in (keys.word_key(term.joined), keys.compound_key(term.pieces))
    }
    parts = {key: term for term in reversed(query.terms) for key in _part_keys(term) if key not in seen}
    for key in sorted(parts, key=lambda key: parts[key].first)[:_MOST_PARTS]:
        lesser.append(Clue(PART, parts[key], key[1:], *_under(snapshot, [key]), count))
    for term in [term for term in query.terms if term.counts[TITLE] and len(term.pieces) == 1]:
        lesser += _abbreviations(snapshot, term, count)
    for first, second in query.pairs:
        ends = [first.pieces[-1], second.pieces[0]]
        pair_keys = [keys.compound_key(ends), keys.compound_key(ends[::-1]), keys.word_key("".join(ends))]
        lesser.append(Clue(PAIR, first, pair_keys[0][1:], *_under(snapshot, pair_keys), count))
    return clues + [clue for clue in lesser if clue]


def _abbreviations(snapshot: Snapshot, term: Term, files: int) -> list[Clue]:
    """The longest start of the word that is itself a word of some name."""
    for end in range(min(len(term.needle) - 1, _LONGEST_ABBREVIATION), _SHORTEST_ABBREVIATION - 1, -1):
        key = keys.WORD + term.needle[:end]
        if named := snapshot.postings(keys.NAMED + key):
            return [Clue(SHORTER, term, key[1:], snapshot.postings(key), named, files)]
    return []


def _part_keys(term: Term) -> list[str]:
    pieces = term.pieces
    if len(pieces) < 2:
        return []
    pairs = [keys.compound_key(list(pair)) for pair in zip(pieces, pieces[1:])] if len(pieces) > 2 else []
    return pairs + [
        keys.word_key(piece) for piece in pieces if len(piece) > 1 and keys.is_indexed_word(piece)
    ]


def _under(snapshot: Snapshot, wanted: list[str]) -> tuple[list[int], list[int]]:
    return (
        _union([snapshot.postings(key) for key in wanted]),
        _union([snapshot.postings(keys.NAMED + key) for key in wanted], flags=True),
    )


def _union(lists: list[list[int]], flags: bool = False) -> list[int]:
    """One posting per file, with the greatest weight, or with all the flags."""
    lists = [postings for postings in lists if postings]
    if len(lists) < 2:
        return lists[0] if lists else []
    shift = keys.WEIGHT_BITS
    lists.sort(key=len, reverse=True)
    merged = {entry >> shift: entry for entry in lists[0]}
    for postings in lists[1:]:
        for entry in postings:
            other = merged.get(entry >> shift, entry)
            merged[entry >> shift] = entry | other if flags else max(entry, other)
    return list(merged.values())


def _of_term(snapshot: Snapshot, term: Term, is_thorough: bool) -> tuple[list[int], list[int]]:
    body, named = _under(snapshot, [keys.word_key(term.joined), keys.compound_key(term.pieces)])
    if len(term.pieces) < 3 or not is_thorough:
        return body, named
    # Inside a still longer name, a term is indexed only as the pairs of its parts.
    pairs = [keys.compound_key(list(pair)) for pair in zip(term.pieces, term.pieces[1:])]
    inside = _intersection([snapshot.postings(key) for key in pairs], min)
    for entry in body:
        inside.pop(entry >> keys.WEIGHT_BITS, None)
    if len(inside) <= _MOST_CONFIRMED:
        inside = {file: entry for file, entry in inside.items() if term.needle in squash(snapshot.read(file))}
    holders = {entry >> keys.WEIGHT_BITS for entry in body} | inside.keys()
    in_names = _intersection([snapshot.postings(keys.NAMED + key) for key in pairs], int.__and__)
    in_names = {
        file: entry for file, entry in in_names.items() if file in holders and entry & keys.WEIGHT_MASK
    }
    return body + list(inside.values()), _union([named, list(in_names.values())], flags=True)


def _intersection(lists: list[list[int]], combine: Callable[[int, int], int]) -> dict[int, int]:
    shift = keys.WEIGHT_BITS
    first, *rest = sorted(lists, key=len)
    common = {entry >> shift: entry for entry in first}
    for postings in rest:
        common = {e >> shift: combine(e, common[e >> shift]) for e in postings if e >> shift in common}
    return common


def _of_longer_words(snapshot: Snapshot, term: Term) -> tuple[list[int], list[int]]:
    word = term.joined
    if len(term.pieces) > 1 or len(word) < _SHORTEST_PREFIX or is_unspaced(word[0]):
        return [], []
    found = []
    for prefix in ("", keys.NAMED):
        under = snapshot.postings_from(prefix + keys.WORD + word)
        under.pop(prefix + keys.word_key(word), None)
        commonest = sorted(under.values(), key=len, reverse=True)[:_MOST_LONGER]
        found.append(_union(commonest, flags=bool(prefix)))
    return found[0], found[1]


def _scanned(snapshot: Snapshot, terms: list[Term]) -> dict[Term, tuple[list[int], list[int]]]:
    """Terms that are no indexed word may still be inside one."""
    if not terms:
        return {}
    from coldstart.repo.scan import files_containing

    snapshot.confirm()
    catalog, shift = snapshot.catalog, keys.WEIGHT_BITS
    by_kind: dict[str, list[str]] = {"y": [], "n": []}
    for file in snapshot.files():
        by_kind[catalog.plain[file]].append(catalog.paths[file])
    found = files_containing(
        snapshot.root, [term.joined for term in terms], by_kind["n"], by_kind["y"], catalog.encodings
    )
    paths = by_kind["y"] + by_kind["n"]
    squashed = squash("\0".join(paths)).split("\0")
    return {
        term: (
            [catalog.ids[path] << shift | 1 for path in found[term.joined]],
            [
                catalog.ids[path] << shift | keys.IN_FOLDER
                for path, text in zip(paths, squashed)
                if term.joined in text
            ],
        )
        for term in terms
    }
