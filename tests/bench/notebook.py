"""A large notebook: ``kb search`` beside the Node tool's, what the notes cost ``find``, and large batches.

    python3 -m tests.bench.notebook <path of a local clone> [--node-tool EXECUTABLE] [--notes N]

The notes are generated from the words of the clone's own files, in a copy of it. Commands are run in
turn, so that a busy machine slows all alike; times are medians over whole processes.
"""

import argparse
import json
import os
import random
import re
import resource
import shutil
import statistics
import tempfile
from contextlib import ExitStack
from pathlib import Path

from coldstart.languages.registry import CODE, category_of, is_parsed, language_of
from coldstart.notebook.freshness.worktree import Worktree
from coldstart.notebook.store import layout
from coldstart.text.terms import parts
from tests.bench import tools

QUERIES = 10
BATCHES = (100, 400, 1000)


def copy_of(clone, folder):
    root = Path(folder).resolve() / "repo"
    tools.git(folder, "clone", "-q", "--shared", "--no-checkout", str(clone), str(root))
    shutil.copytree(clone, root, symlinks=True, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".git"))
    tools.git(root, "read-tree", "HEAD")
    return root


def source_files(root):
    """Path -> (an anchor on one of its definitions, its words)."""
    found, tree = {}, Worktree(str(root), thorough=False)
    for path in tools.git(root, "ls-files", "-z").split("\0"):
        language = language_of(path)
        if is_parsed(language) and category_of(language) == CODE and (root / path).is_file():
            content = (root / path).read_bytes()
            names = re.findall(r"[A-Za-z]{4,}", content[-6000:].decode(errors="replace"))
            words = [word for name in names for word in parts(name) if len(word) > 3]
            if len(words) >= 20:
                version = tree.evidence(path)
                symbols = version.main_symbols(5)[-1:]
                stamp = tree.judge.stamp(version, symbols, "", with_digests=True)
                found[path] = {"path": path, "symbols": symbols, **stamp}, words
    return found


def generate_notes(root, count, chance):
    """Write the logs: file notes up to half, then flows and lessons. Returns queries in their words."""
    sources = source_files(root)
    paths = chance.sample(sorted(sources), len(sources))
    (root / layout.LOGS).mkdir(parents=True)
    queries = []
    for number in range(count):
        path = paths[number % len(paths)]

        def say(length, path=path):
            return " ".join(chance.choices(sources[path][1], k=length))

        on = [path]
        if number < min(len(paths), count // 2):
            note_id, note = (
                layout.file_note_id(path),
                {"type": "file", "character": "single", "summary": say(35)},
            )
        elif number % 2:
            on = list(dict.fromkeys(on + chance.sample(paths, 3)))
            steps = [{"path": step, "role": say(8, step)} for step in on]
            note_id, note = (
                f"flow-{number}",
                {"type": "flow", "title": say(5), "summary": say(20), "steps": steps},
            )
        else:
            note_id, note = f"lesson-{number}", {"type": "lesson", "title": say(5), "body": say(45)}
        note.update(v=1, ts="2026-01-01T00:00:00.000Z", op="put", identityAliases=[say(2), say(2)])
        note["anchors"] = [sources[anchor][0] for anchor in on]
        (root / layout.log_path(note_id)).write_text(json.dumps(note) + "\n")
        queries.append(say(3).split())
    return chance.sample(queries, QUERIES)


def timed(tool, root, *words):
    """Wall and CPU milliseconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    wall = tool.seconds(root, *words)
    return 1000 * wall, 1000 * (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)


def find_without_notes(tool, root, query):
    os.rename(root / layout.NOTEBOOK, root / ".coldstart/aside")
    try:
        return timed(tool, root, "find", *query)
    finally:
        os.rename(root / ".coldstart/aside", root / layout.NOTEBOOK)


def measure(cases, queries, rounds):
    """Name -> [wall, CPU]. Two rounds come first, uncounted, for caches and Markdown pages."""
    samples = {name: [] for name in cases}
    for turn in range(-2, rounds):
        for query in queries:
            for name, run in cases.items():
                sample = run(query)
                if turn >= 0:
                    samples[name].append(sample)
    return {name: [statistics.median(column) for column in zip(*rows)] for name, rows in samples.items()}


def compare(cases, queries, rounds):
    """Print both cases, and the second's times over the first's."""
    medians = measure(cases, queries, rounds)
    first, second = medians.values()
    rows = [[name, *(f"{value:.1f}" for value in times)] for name, times in medians.items()]
    rows.append(["ratio", *(f"{late / early:.2f}" for early, late in zip(first, second))])
    tools.print_table(["", "wall ms", "CPU ms"], rows)


def batches(tool, scratch):
    """CPU time of one ``kb write`` whose specs are all on one file."""
    forms = {
        "facets": lambda n: {"type": "file-hub", "facets": [{"symbol": f"f{n}", "detail": f"adds w{n}"}]},
        "lessons": lambda n: {
            "type": "lesson", "kind": "trap", "title": f"t{n}x", "body": f"adds w{n}x v{n}y", "symbols": [f"f{n}"],
        },
    }  # fmt: skip
    rows = []
    for name, form in forms.items():
        rows.append([name])
        for count in BATCHES:
            root = scratch / f"{name}{count}"
            (root / layout.LOGS).mkdir(parents=True)
            (root / "a.py").write_text("".join(f"def f{n}(x):\n    return x + {n}\n" for n in range(count)))
            (root / "specs").write_text(json.dumps([{**form(n), "path": "a.py"} for n in range(count)]))
            rows[-1].append(f"{timed(tool, root, 'kb', 'write', 'specs')[1]:.0f}")
    tools.print_table(["CPU ms", *BATCHES], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--node-tool", help="the Node tool's executable")
    parser.add_argument("--notes", type=int, default=5000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with ExitStack() as stack:
        scratch = stack.enter_context(tempfile.TemporaryDirectory())
        os.environ["COLDSTART_HOME"] = os.path.join(scratch, "home")  # for the stamps that are made here
        root = copy_of(options.clone.resolve(), scratch)
        queries = generate_notes(root, options.notes, random.Random(1))
        ours = stack.enter_context(tools.ours())
        ours.env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed copy is compiled
        wall, cpu = timed(ours, root, "kb", "search", *queries[0])
        print(
            f"{options.notes:,} notes; the first search folds them all: {wall:.0f} ms wall, {cpu:.0f} ms CPU"
        )
        if options.node_tool:
            node = stack.enter_context(tools.node_tool(options.node_tool))
            searches = {
                "kb search": lambda query: timed(ours, root, "kb", "search", *query),
                "Node tool's": lambda query: timed(node, root, "kb", "search", "--no-index", *query),
            }
            compare(searches, queries[:5], options.rounds)
        if not any("Summary:" in ours.run(root, "find", *query) for query in queries):
            raise SystemExit("find showed no note, so its cost would not be measured")
        finds = {
            "find, no notebook": lambda query: find_without_notes(ours, root, query),
            "find, with the notes": lambda query: timed(ours, root, "find", *query),
        }
        compare(finds, queries, options.rounds)
        batches(ours, Path(scratch))


if __name__ == "__main__":
    main()
