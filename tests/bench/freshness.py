"""What staying fresh costs: the query after an edit, a branch switch, and an idle keeper. Linux only.

python3 -m tests.bench.freshness CLONE FILE "a b c d"

Works in a scratch clone. FILE is the one to edit.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from pathlib import Path

from tests.bench import tools
from tests.bench.speed import resident_bytes

SWITCHED_FILES = 200
IDLE_SECONDS = 60


def commit_far_enough(root):
    for back in range(1, 2000):
        count = tools.git(root, "diff", "--name-only", "--no-renames", f"HEAD~{back}", "HEAD").count("\n")
        if count >= SWITCHED_FILES:
            return f"HEAD~{back}", count
    raise SystemExit("the history is too short")


def after_edits(tool, root, path, query):
    original, times = path.read_text(), []
    for number in range(9):
        path.write_text("\n" * (number + 1) + original)
        times.append(tool.seconds(root, *query))
    path.write_text(original)
    tool.seconds(root, *query)
    return statistics.median(times)


def after_switches(tool, root, other, query):
    commits, times = [tools.git(root, "rev-parse", name).strip() for name in (other, "HEAD")], []
    for commit in commits * 3:
        tools.git(root, "checkout", "-q", commit)
        times.append(tool.seconds(root, *query))
    return statistics.median(times)


def in_new_worktree(tool, root, query):
    """The first query, 20 commits away."""
    with tempfile.TemporaryDirectory() as folder:
        tools.git(root, "worktree", "add", "-q", "--detach", folder, "HEAD~20")
        try:
            return tool.seconds(folder, *query), tool.seconds(folder, "gs", "README.md", "--no-daemon")
        finally:
            tools.git(root, "worktree", "remove", "--force", folder)


def idle_keeper(tool, root, query):
    """Its share of a core and its memory, once it has built the index and had time to back off."""
    tool.run(root, *query)
    time.sleep(40)
    pid = json.loads(tool.run(root, "status", "--json"))["keepers"][0]["pid"]

    def cpu_seconds():
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")

    before = cpu_seconds()
    time.sleep(IDLE_SECONDS)
    return f"{(cpu_seconds() - before) / IDLE_SECONDS:.2%} of a core, {resident_bytes(pid) / 1e6:.0f} MB"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("clone", "file", "terms"):
        parser.add_argument(name)
    parser.add_argument("--no-idle", action="store_true")
    options = parser.parse_args()
    query = ["find", *options.terms.split(), "--no-daemon"]
    with tempfile.TemporaryDirectory() as root:
        tools.git(root, "clone", "-q", "-s", os.path.abspath(options.clone), ".")
        with tools.ours() as tool:
            full = statistics.median(tool.seconds(root, "index") for _ in range(3))
            warm = statistics.median(tool.seconds(root, *query) for _ in range(9))
            edit = after_edits(tool, root, Path(root, options.file), query)
            new, new_gs = in_new_worktree(tool, root, query)
            other, count = commit_far_enough(root)
            switch = after_switches(tool, root, other, query)
        rows = [
            [
                "query after a one-file edit, no keeper",
                f"{edit * 1000:.0f} ms, {edit / warm:.1f} times a warm one",
            ],
            [
                "first query in a new worktree",
                f"{new:.2f} s, {new / full:.2f} of a build; gs then {new_gs:.2f} s",
            ],
            [
                f"query after a switch of {count} files, no keeper",
                f"{switch:.2f} s, {switch / full:.2f} of a build",
            ],
        ]
        if not options.no_idle:
            with tools.ours() as tool:
                rows.append(["idle keeper", idle_keeper(tool, root, query[:-1])])
    tools.print_table([Path(options.clone).name, ""], rows)


if __name__ == "__main__":
    main()
