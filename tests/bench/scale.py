"""How a build grows with the source, and ``find`` beside one ``rg -l`` pass. Linux only.

python3 -m tests.bench.scale FOLDER --cache-dir DIR [--find "a b c d"]...

Without --find it builds the index there; with it, it times queries of that index.
"""

import argparse
import json
import os
from pathlib import Path

from coldstart.repo.listing import list_files
from tests.bench import speed, tools


def report_build(tool, root):
    before = sum(os.times()[2:4])
    _, peak = speed.build(tool, root)
    cpu = sum(os.times()[2:4]) - before
    [status] = json.loads(tool.run(root, "status", "--json"))["keepers"]
    skipped = {str(Path(root, entry["path"])) for entry in status["skipped"]}
    listed = (Path(root, path) for path in list_files(root))
    source = sum(path.stat().st_size for path in listed if str(path) not in skipped and path.is_file()) / 1e6
    row = [f"{status['files']:,}", f"{source:,.0f} MB", f"{cpu:.0f} s", f"{cpu / source:.2f}"]
    row += [f"{status['bytes'] / 1e6 / source:.2f}", f"{peak / 1e6:,.0f} MB"]
    tools.print_table(["Files", "Source", "CPU", "CPU seconds per MB", "Cache per source", "Memory"], [row])


def report_queries(tool, root, texts):
    with tools.Tool("rg", ["rg"]) as ripgrep:
        for each, seconds in speed.time_queries([tool, ripgrep], root, "find", texts, runs=9).items():
            asked = [speed.query_words(each, "find", text) for text in texts]
            print(f"{each.name}: {seconds * 1000:,.0f} ms, {speed.peak_megabytes(each, root, asked):.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--cache-dir", required=True)
    parser.add_argument("--find", action="append")
    options = parser.parse_args()
    root = os.path.realpath(options.folder)
    with tools.ours() as tool:
        tool.command += ["--cache-dir", os.path.abspath(options.cache_dir)]
        if options.find:
            report_queries(tool, root, options.find)
        else:
            report_build(tool, root)


if __name__ == "__main__":
    main()
