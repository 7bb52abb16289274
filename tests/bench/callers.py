"""Compare the callers that ``gs`` gives with a type checker's, on a seeded sample of definitions.

    python3 -m tests.bench.callers CLONE LANGUAGE [--folder F] [--seed N] [--sample N] [--peers BIN] [--misses]

``oracles/`` says what each language needs. The sample is drawn from the functions, methods and classes
whose name is called somewhere. A caller is a line. One that the checker cannot resolve is not judged.
With ``--peers``, the folder that holds the Node tool and codegraph, all three are also compared by
calling file, since codegraph gives no call lines.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from tests.bench.oracles import CHECKERS, ask_checker
from tests.support import LAUNCHER

TIME_LIMIT = 900  # seconds for one command, an index included


class Truth:
    """A definition is (path, line, name); a site is (path, line)."""

    def __init__(self, rows):
        self.definitions = sorted({(row[1], int(row[2]), row[3]) for row in rows if row[0] == "def"})
        self.callers, self.unknown, self.called = defaultdict(set), defaultdict(set), set()
        self.files = {row[1] for row in rows}
        for _, path, line, name, target, target_line in (row for row in rows if row[0] == "ref"):
            self.called.add(name)
            sites = self.unknown[name] if target == "?" else self.callers[target, int(target_line)]
            sites.add((path, int(line)))

    def sample(self, seed, size):
        names = self.called - {"__init__", "__new__"}  # a class stands for its constructors
        called = [definition for definition in self.definitions if definition[2] in names]
        return sorted(random.Random(seed).sample(called, min(size, len(called))))

    def judge(self, definition, claimed, by_file=False):
        """The right, the wrong and the missed, as sites or as files."""
        true, unknown = self.callers[definition[:2]], self.unknown[definition[2]]
        if by_file:
            true, unknown, claimed = ({(path, 0) for path, _ in sites} for sites in (true, unknown, claimed))
        wrong = {site for site in claimed - true - unknown if site[0] in self.files}
        return claimed & true, wrong, true - claimed


class Tools:
    """Each tool's callers of a definition, in a scratch copy of the folder, with a scratch home."""

    def __init__(self, clone, folder, scratch, peers):
        self.root, self.peers = scratch / "repo", peers
        self.env = {**os.environ, "HOME": str(scratch), "DO_NOT_TRACK": "1"}
        shutil.copytree(
            clone / folder, self.root / folder, symlinks=True, ignore=shutil.ignore_patterns(".git")
        )
        self.run = cache(self._run)

    def _run(self, *command):
        options = {"cwd": self.root, "env": self.env, "timeout": TIME_LIMIT, "encoding": "utf-8"}
        return subprocess.run(command, capture_output=True, check=False, **options).stdout

    def ours(self, path, line, name):
        """The resolved sites, and the possible ones."""
        symbols = json.loads(self.run(sys.executable, LAUNCHER, "gs", path, "--json", "--no-daemon"))[
            "symbols"
        ]
        holders = [
            symbol
            for symbol in symbols
            if symbol["name"].rpartition(".")[2] == name and symbol["start"] <= line <= symbol["end"]
        ]
        callers = holders[-1]["callers"] if holders else []
        return [
            {(caller["path"], caller["line"]) for caller in callers if caller["certainty"] == certainty}
            for certainty in ("resolved", "possible")
        ]

    def node_tool(self, path, line, name):
        self.run(self.peers / "coldstart", "index")
        sites = set()
        for section in self.run(self.peers / "coldstart", "gs", path, "--symbol", name).split("\n━━ ")[1:]:
            lines, callers = (
                re.search(r"\[L(\d+)-?(\d*)\]", section),
                re.search(r"(?m)^ +callers: .*", section),
            )
            if lines and callers and int(lines[1]) <= line <= int(lines[2] or lines[1]):
                sites.update((file, int(at)) for file, at in re.findall(r"(\S+):(\d+)", callers[0]))
        return sites

    def codegraph(self, path, line, name):
        offline = ("unshare", "-rn", self.peers / "codegraph")
        self.run(*offline, "init", ".")
        page = self.run(*offline, "callers", name, "--file", path, "--limit", "10000", "--json")
        found = json.loads(page).get("definitions", []) if page.startswith("{") else []
        here = [entry for entry in found if entry["definition"]["filePath"] == path]
        nearest = min(here, key=lambda entry: abs(entry["definition"]["startLine"] - line), default={})
        return {
            (caller["filePath"], caller["startLine"])
            for caller in nearest.get("callers", [])
            if {"calls", "instantiates"} & set(caller["relationships"])
        }

    def stop(self):
        if self.peers:
            self.run(self.peers / "coldstart", "stop")


def measure(truth, tools, sample, show_misses):
    tallies = defaultdict(Counter)
    for definition in sample:
        resolved, possible = tools.ours(*definition)
        claims = {"resolved, by line": resolved, "with possible, by line": resolved | possible}
        if tools.peers:
            claims["resolved, by file"] = resolved
            claims["codegraph, by file"] = tools.codegraph(*definition)
            claims["Node tool, by file"] = tools.node_tool(*definition)
        for label, claimed in claims.items():
            right, wrong, missed = truth.judge(definition, claimed, label.endswith("file"))
            tallies[label].update(right=len(right), wrong=len(wrong), missed=len(missed))
        if show_misses:
            wrong, lost = (
                truth.judge(definition, resolved)[1],
                truth.judge(definition, resolved | possible)[2],
            )
            for verdict, sites in (("wrong", wrong), ("lost", lost)):
                if sites:
                    print(verdict, *definition, f"{len(sites)} such as", *min(sites))
    return tallies


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("language", choices=CHECKERS)
    parser.add_argument("--folder", default=".", help="the part of the clone to check")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=int, default=200, help="how many definitions")
    parser.add_argument("--peers", type=Path, help="the node_modules/.bin that holds coldstart and codegraph")
    parser.add_argument("--misses", action="store_true", help="print what is wrong or lost")
    options = parser.parse_args()
    truth = Truth(ask_checker(options.clone.resolve(), options.language, options.folder, "calls"))
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(options.clone, options.folder, Path(scratch), options.peers and options.peers.resolve())
        try:
            tallies = measure(truth, tools, truth.sample(options.seed, options.sample), options.misses)
        finally:
            tools.stop()
    for label, tally in tallies.items():
        claimed, true = tally["right"] + tally["wrong"], tally["right"] + tally["missed"]
        precision, recall = tally["right"] / max(1, claimed), tally["right"] / max(1, true)
        print(f"{label:24} precision {precision:6.1%} of {claimed:5}   recall {recall:6.1%} of {true:5}")


if __name__ == "__main__":
    main()
