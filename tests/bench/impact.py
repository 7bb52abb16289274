"""How often ``impact``, given the code part of a real commit, names a test that the commit changed.

python3 -m tests.bench.impact CLONE:TIP... [--commits N]

Works in a scratch clone at each commit's parent, so the tool sees no later history.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from tests.bench import tasks, tools


def commits_with_tests(root, tip, count):
    """(commit, code files, tests) for the newest commits that modified both, the oldest first."""
    log = tools.git(
        root, "log", "--no-merges", "--no-renames", "--name-status", "-n", "4000", "--format=%x01%H", tip
    )
    found = []
    for entry in log.split("\x01")[1:]:
        commit, *changes = entry.split("\n")
        sources = [(line[0], line[2:]) for line in changes if tasks.SOURCE.search(line)]
        code = [path for status, path in sources if status != "D" and not tasks.TEST.search(path)]
        tests = [path for status, path in sources if status == "M" and tasks.is_test_case(path)]
        if tests and any(status == "M" and path in code for status, path in sources):
            found.append((commit, code, tests))
    return found[:count][::-1]


def measure(tool, source, tip, count, verbose):
    hits = 0
    commits = commits_with_tests(source, tip, count)
    with tempfile.TemporaryDirectory() as root:
        tools.git(root, "clone", "-q", "-s", "--no-checkout", source, ".")
        for commit, code, tests in commits:
            # A snapshot may lack its largest files, which git reports as a failure.
            subprocess.run(
                ["git", "checkout", "-q", "-f", commit + "^"], cwd=root, capture_output=True, check=False
            )
            tools.git(root, "checkout", "-q", commit, "--", *code)
            named = [
                test["path"]
                for test in json.loads(tool.run(root, "impact", "--json", "--no-daemon"))["tests"]
            ]
            hit = not set(named[:10]).isdisjoint(tests)
            hits += hit
            if verbose and not hit:
                print(commit[:10], code[:3], "changed", tests[:3], "named", named[:3], flush=True)
    return hits, len(commits)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--commits", type=int, default=100)
    parser.add_argument("--misses", action="store_true")
    options = parser.parse_args()
    rows = []
    with tools.ours() as tool:
        for spec in options.clones:
            source, tip = spec.split(":")[:2]
            hits, total = measure(tool, str(Path(source).resolve()), tip, options.commits, options.misses)
            rows.append([Path(source).name, total, f"{hits / total:.0%}"])
    tools.print_table(["Repository", "Commits", "A changed test among the first ten"], rows)


if __name__ == "__main__":
    main()
