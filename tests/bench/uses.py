"""Compare the uses that the sorter gives with a type checker's, on a seeded sample of definitions.

    python3 -m tests.bench.uses CLONE LANGUAGE [--folder F] [--seed N] [--sample N] [--misses]

``oracles/`` says what each language needs. The sample is drawn from the types, fields, properties, enum
members, constants and variables that are used somewhere. A use is a line. One that the checker cannot
resolve is not judged, and the uses of a definition that is no symbol are all missed.
"""

import argparse
import random
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from coldstart.languages.engine.facts import CALLABLE_KINDS
from coldstart.navigate.uses.occurrence import RESOLVED, USE
from coldstart.navigate.uses.sorter import Sorter
from coldstart.navigate.uses.spellings import other_spellings
from tests.bench.oracles import CHECKERS, ask_checker
from tests.navigate.uses.support import indexed


class Truth:
    """A definition is (path, line, name); a site is (path, line)."""

    def __init__(self, rows):
        self.files = {row[1] for row in rows}
        self.uses, self.unknown = defaultdict(set), defaultdict(set)
        defined = defaultdict(list)
        for _, path, line, name in (row for row in rows if row[0] == "def"):
            defined[path, int(line)].append(name)
        for _, path, line, name, target, target_line in (row for row in rows if row[0] == "ref"):
            names = defined.get((target, int(target_line)))
            if target == "?":
                self.unknown[name].add((path, int(line)))
            elif names:  # under another name, it is an aliased import
                self.uses[target, int(target_line), name if name in names else names[0]].add(
                    (path, int(line))
                )


class Ours:
    def __init__(self, relations, files):
        self.relations, self.files, self.sorter = relations, files, Sorter(relations)
        self.sort = cache(lambda path, name: self.sorter.sort(path, relations.texts[path], name))

    def symbol(self, path, line, name):
        """That on the line, or else the member of the type around it: Python sets a field in many places."""
        symbols = self.relations.symbols(path) if path in self.relations.ids else []
        named = [it for it in symbols if it.short_name == name]
        holders = [it for it in named if it.start <= line <= it.end]
        around = {it.name + "." + name for it in symbols if it.start <= line <= it.end}
        found = [it for it in holders if it.kind not in CALLABLE_KINDS] or holders
        return next(reversed(found or [it for it in named if it.name in around]), None)

    def sites(self, path, line, name):
        """The resolved uses; all resolved lines, since the checker may take a call for a use; the possible."""
        symbol, uses, resolved, possible = self.symbol(path, line, name), set(), set(), set()
        if symbol:
            places = [(file, name) for file in self.relations.mentioning(name) or self.files]
            for file, spelling in places + other_spellings(self.relations, path, symbol):
                for found in (
                    self.sort(file, spelling) if file in self.files and file in self.relations.ids else ()
                ):
                    certainty = self.sorter.means(found, path, symbol)
                    if certainty:
                        (resolved if certainty == RESOLVED else possible).add((file, found.line))
                    if certainty == RESOLVED and found.role == USE:
                        uses.add((file, found.line))
        return uses, resolved, possible


def measure(truth, ours, sample, show_misses):
    tally = Counter()
    for definition in sample:
        true = truth.uses[definition]
        uses, resolved, possible = ours.sites(*definition)
        wrong = uses - true - truth.unknown[definition[2]]
        tally.update(right=len(uses & true), wrong=len(wrong), true=len(true))
        tally.update(found=len(resolved & true), seen=len((resolved | possible) & true))
        misses = {"wrong": wrong, "unsure": (true - resolved) & possible, "lost": true - resolved - possible}
        for verdict, sites in misses.items() if show_misses else ():
            if sites:
                path, line = min(sites)
                text = ours.relations.line(path, line).strip()[:120]
                print(verdict, len(sites), "{}:{} {}".format(*definition), f"{path}:{line}", text, sep="\t")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("language", choices=CHECKERS)
    parser.add_argument("--folder", default=".", help="the part of the clone to check")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=int, default=100_000, help="how many definitions")
    parser.add_argument("--misses", action="store_true", help="print what is wrong, unsure or lost")
    options = parser.parse_args()
    truth = Truth(ask_checker(options.clone.resolve(), options.language, options.folder, "uses"))
    sample = random.Random(options.seed).sample(sorted(truth.uses), min(options.sample, len(truth.uses)))
    with tempfile.TemporaryDirectory() as cache_dir, indexed(options.clone, cache_dir) as relations:
        tally = measure(truth, Ours(relations, truth.files), sorted(sample), options.misses)
    precision = tally["right"] / max(1, tally["right"] + tally["wrong"])
    print(f"{len(sample)} definitions, {tally['true']} uses: precision {precision:.1%}", end=", ")
    print(f"recall {tally['found'] / tally['true']:.1%}, with possible {tally['seen'] / tally['true']:.1%}")


if __name__ == "__main__":
    main()
