"""Notes written on an old commit, judged as the real history is played forward.

    python3 -m tests.bench.note_replay <set> <path of a local clone> [--against LAUNCHER] [--formatter COMMAND]

A set in ``note_sets`` opens with its repository, the first commit and the number of commits to play. Then
come files, each with lines of ``symbol | claim``, and ``| N`` if the claim is found false at the Nth commit.
The claims are model-written from the first commit's code, and their truth is model-labelled. Each is
counted at ten evenly spaced commits, and nothing is verified on the way. ``--against`` names the
``coldstart.py`` of another release. The formatter is run on the first commit, with the noted files added.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from tests.bench import tools

CHECKPOINTS = 10
SHORT_RUN = 300
COLUMNS = ("false", "false, flagged", "false, fresh", "true", "true, flagged")
FLAGGED = ("changed", "missing", "conflict")


class Claim(NamedTuple):
    path: str
    symbol: str
    text: str
    false_from: float


def read_set(name):
    heading, *blocks = (Path(__file__).parent / "note_sets" / f"{name}.txt").read_text().split("\n\n")
    claims = []
    for block in blocks:
        path, *lines = block.strip().split("\n")
        for symbol, text, *label in (line.split(" | ") for line in lines):
            claims.append(Claim(path, symbol, text, float(label[0] if label else "inf")))
    return heading.split()[1], int(heading.split()[2]), claims


class Replay:
    """One tool, with a clone and a notebook of its own."""

    def __init__(self, tool, clone, start, claims):
        self.tool, self.claims, self.root = tool, claims, Path(tool.home) / "repo"
        tools.git(tool.home, "clone", "-q", "--shared", "--no-checkout", str(clone), str(self.root))
        self.go_to(start)
        specs = [
            {"type": "lesson", "kind": "rule", "id": f"c{n}", "title": f"c{n}", "body": claim.text,
             "path": claim.path, "symbols": [claim.symbol]}
            for n, claim in enumerate(claims)
        ]  # fmt: skip
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(specs, file)
            file.flush()
            said = tool.run(self.root, "kb", "write", file.name)
        if self.states() != ["fresh"] * len(claims):
            raise SystemExit(said)

    def go_to(self, commit):
        tools.git(self.root, "checkout", "-qf", commit)

    def states(self):
        paths = ",".join({claim.path for claim in self.claims})
        rows = json.loads(self.tool.run(self.root, "kb", "status", "--paths", paths, "--json"))["paths"]
        states = {note["id"]: note["state"] for row in rows for note in row["notes"]}
        return [states.get(f"c{n}") for n in range(len(self.claims))]


def reformat(replay, formatter):
    """How many claims had their files changed, and how many were flagged."""
    paths = sorted({claim.path for claim in replay.claims})
    subprocess.run([*shlex.split(formatter), *paths], cwd=replay.root, check=True, capture_output=True)
    states = replay.states()
    return sum(state != "fresh" for state in states), sum(state in FLAGGED for state in states)


def play(replay, commits):
    """Yields the commits played and the counts so far, after SHORT_RUN commits and at the end."""
    counts = Counter()
    for step in range(1, CHECKPOINTS + 1):
        played = len(commits) * step // CHECKPOINTS
        replay.go_to(commits[played - 1])
        for claim, state in zip(replay.claims, replay.states()):
            truth = "false" if played >= claim.false_from else "true"
            counts[truth] += 1
            counts[f"{truth}, flagged"] += state in FLAGGED
            counts[f"{truth}, fresh"] += state == "fresh"
        if played in (SHORT_RUN, len(commits)):
            yield [played, *(counts[column] for column in COLUMNS)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set")
    parser.add_argument("clone", type=Path)
    parser.add_argument("--against", type=Path)
    parser.add_argument("--formatter")
    options = parser.parse_args()
    start, count, claims = read_set(options.set)
    commits = tools.git(options.clone, "rev-list", "--first-parent", "--reverse", f"{start}..HEAD").split()[
        :count
    ]
    if len(commits) < count:
        raise SystemExit(f"the clone has only {len(commits)} commits after {start}")
    rows = []
    with ExitStack() as stack:
        others = (
            [tools.Tool(str(options.against), [sys.executable, options.against])] if options.against else []
        )
        for tool in map(stack.enter_context, [tools.ours(), *others]):
            replay = Replay(tool, options.clone.resolve(), start, claims)
            if options.formatter:
                print(
                    "{}: {} claims reformatted, {} flagged".format(
                        tool.name, *reformat(replay, options.formatter)
                    )
                )
            rows += [[tool.name, *row] for row in play(replay, commits)]
    tools.print_table(["", "commits", *COLUMNS], rows)


if __name__ == "__main__":
    main()
