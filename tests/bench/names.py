"""Whether ``gs NAME`` accounts for every line that ``git grep -nw`` finds, and how long it takes.

python3 -m tests.bench.names CLONE... [--names N] [--timed N --other LAUNCHER]

Half of the names are drawn from the symbols of every kind, and half from all the words of the source files.
With --timed, that many of the symbols are also timed as whole processes, in turns with another checkout.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from coldstart.index import refresh
from coldstart.index.build.progress import Progress
from coldstart.index.store.place import Place
from coldstart.navigate.graph.relations import Relations
from coldstart.navigate.gs.command import GS
from tests.bench import tasks, tools
from tests.navigate.gs.test_names import accounted


def sample(relations, count):
    """(names of symbols, any words)."""
    rng = random.Random(0)
    paths = sorted(
        path for path in relations.paths if tasks.SOURCE.search(path) and relations.is_indexed(path)
    )
    symbols, words = {}, {}
    while len(symbols) < count // 2 or len(words) < count // 2:
        path = rng.choice(paths)
        names = [it.short_name for it in relations.symbols(path) if re.fullmatch(r"\w+", it.short_name)]
        written = sorted(set(re.findall(r"\b[A-Za-z_]\w+", relations.texts[path], re.ASCII)))
        for drawn, pool in ((symbols, names), (words, written)):
            if pool and len(drawn) < count // 2:
                drawn[rng.choice(pool)] = None
    return list(symbols), list(words)


def grep(root, name):
    done = subprocess.run(["git", "grep", "-znIwF", name], cwd=root, capture_output=True, check=False)
    rows = (row.split("\0") for row in done.stdout.decode(errors="replace").split("\n"))
    return {(row[0], int(row[1])) for row in rows if len(row) > 2}


def compare(root, cache, relations, names):
    """The lines in all, those that are withheld as secrets or have it inside a word that is not ASCII,
    and those that are missed."""
    total = withheld = missed = 0
    for name in names:
        answer = GS.call(symbol=[name], root=root, cache_dir=cache, quiet=True, json=True)
        lines = grep(root, name)
        left = sorted(lines - accounted(json.loads(json.dumps(answer.data))))
        lost = [site for site in left if re.search(rf"\b{name}\b", relations.line(*site))]
        total, withheld, missed = total + len(lines), withheld + len(left) - len(lost), missed + len(lost)
        if lost:
            print(name, len(lost), lost[:3], flush=True)
    return total, withheld, missed


def median_times(root, names, other):
    with tools.ours() as ours, tools.Tool("other", [sys.executable, other]) as theirs:
        times = {ours: [], theirs: []}
        for name in [names[0], *names]:
            for tool, own in times.items():
                started = time.perf_counter()
                tool.run(root, "gs", name, "--no-daemon")
                own.append(time.perf_counter() - started)
        return [f"{statistics.median(own[1:]) * 1000:.0f} ms" for own in times.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--names", type=int, default=200)
    parser.add_argument("--timed", type=int, default=0)
    parser.add_argument("--other", default=tools.LAUNCHER)
    options = parser.parse_args()
    rows = []
    for clone in options.clones:
        root = str(Path(clone).resolve())
        with tempfile.TemporaryDirectory() as cache:
            relations = Relations(refresh.current(Place(root, cache), Progress(quiet=True)))
            symbols, words = sample(relations, max(options.names, 2 * options.timed))
            counts = compare(root, cache, relations, symbols + words) if options.names else ("", "", "")
        times = median_times(root, symbols[: options.timed], options.other) if options.timed else ("", "")
        rows.append([Path(root).name, *counts, *times])
    tools.print_table(
        ["Repository", "Lines", "Withheld, or no whole word", "Missed", "gs NAME", "The other"], rows
    )


if __name__ == "__main__":
    main()
