"""From what a report names to where the work is done: down the calls, and from the tests to their code."""

from __future__ import annotations

from coldstart.index.store.history import History
from coldstart.navigate.find.signals.marks import CALLED, Mark
from coldstart.navigate.graph.relations import Relations

INHERITED = "inherited"
TESTED, EDITED_WITH_TEST, NAMED_AS_TEST = "tested", "edited with a test", "named as a test"
_STARTS, _DEPTH, _WIDTH = 6, 3, 8  # definitions followed at first, steps down, and definitions at each step
_TESTS = 6
_COMMITS_OF_TEST = 150
_TEST_AFFIXES = ("tests", "test", "spec", "_", "-")


def down_the_calls(relations: Relations, starts: list[Mark]) -> list[Mark]:
    """What a definition is worth is shared among those that it calls."""
    level = [
        Mark(CALLED, mark.value, mark.path, mark.name, cause=mark.name)
        for mark in sorted(starts, key=lambda mark: -mark.value)[:_STARTS]
    ]
    seen = {(mark.path, mark.name) for mark in level}
    marks: list[Mark] = []
    for _ in range(_DEPTH):
        below: dict[tuple[str, str], Mark] = {}
        for caller in level:
            callees = _callees(relations, caller.path, caller.name)
            for callee in [callee for callee in callees if callee not in seen]:
                mark = below.setdefault(callee, Mark(CALLED, 0.0, *callee, cause=caller.cause))
                mark.value += 0.8 * caller.value / len(callees) ** 0.5
        marks += below.values()
        seen.update(below)
        level = sorted(below.values(), key=lambda mark: -mark.value)[:_WIDTH]
    return marks


def up_the_types(relations: Relations, starts: list[Mark]) -> list[Mark]:
    """What a type is seen to do is often done by one that it extends."""
    return [
        Mark(INHERITED, mark.value / (1 + distance) ** 0.5, *base, cause=mark.name)
        for mark in sorted(starts, key=lambda mark: -mark.value)[:_STARTS]
        for distance, base in enumerate(relations.ancestors(mark.path, mark.name.partition(".")[0])[:_WIDTH])
    ]


def _callees(relations: Relations, path: str, name: str) -> list[tuple[str, str]]:
    lines = {line for symbol in relations.named(path, name) for line in range(symbol.start, symbol.end + 1)}
    return [
        (target, callee)
        for target, sites in relations.calls_from(path).items()
        for callee in sorted(sites)
        if not lines.isdisjoint(sites[callee][::2])
    ]


def from_tests(relations: Relations, history: History, tests: list[str]) -> list[Mark]:
    """``tests`` are those that best match the query, in order. They use the product as its users do."""
    worth: dict[tuple[str, str], float] = {}
    for place, test in enumerate(tests[:_TESTS]):
        share = 1 / (place + 2)
        used = [
            path
            for path in relations.imports(test) | relations.calls_from(test)
            if not relations.is_test(path)
        ]
        for path in used:
            worth[TESTED, path] = worth.get((TESTED, path), 0.0) + share / len(used) ** 0.5
        commits = history.small_commits_on(test)[:_COMMITS_OF_TEST]
        for paths in map(history.paths_in, commits):
            for path in paths:
                key = EDITED_WITH_TEST, path
                worth[key] = worth.get(key, 0.0) + share / (len(commits) + 2) / len(paths) ** 0.5
        name, _, extension = test.rpartition("/")[2].partition(".")
        for affix in _TEST_AFFIXES:
            name = name.lower().removeprefix(affix).removesuffix(affix)
        namesakes = relations.called(f"{name}.{extension.rpartition('.')[2]}")
        for path in namesakes:
            worth[NAMED_AS_TEST, path] = worth.get((NAMED_AS_TEST, path), 0.0) + share / len(namesakes) ** 0.5
    return [
        Mark(signal, value**0.5, path)
        for (signal, path), value in worth.items()
        if relations.is_indexed(path) and not relations.is_test(path)
    ]
