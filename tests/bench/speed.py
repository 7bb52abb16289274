"""Whole-process times and memory of ``index``, ``find`` and ``gs``, beside the peers and ripgrep. Linux only.

python3 -m tests.bench.speed CLONE --find "a b c d"... --gs FILE... [--node PATH] [--codegraph PATH]

Run it with the Python of a clean venv. With --installed PATH it also compares a pip-installed
``coldstart`` and the bundle.
"""

import argparse
import contextlib
import os
import shutil
import statistics
import sys
import time
from pathlib import Path

from tests.bench import tools


def resident_bytes(pid):
    """Of the process and all below it."""
    try:
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        children = [
            child
            for task in Path(f"/proc/{pid}/task").iterdir()
            for child in (task / "children").read_text().split()
        ]
    except OSError:
        return 0
    return own + sum(map(resident_bytes, children))


def build(tool, root, words=("index",)):
    """From no index: seconds, and the peak of the memory of all its processes together."""
    is_codegraph = tool.name == "codegraph"
    for cache in (Path(tool.home, ".coldstart", "trees"), Path(tool.home, ".coldstart", "indexes")):
        shutil.rmtree(cache, ignore_errors=True)
    started, peak = time.perf_counter(), 0
    process = tool.start(root, *(["init"] if is_codegraph else words))
    while process.poll() is None:
        peak = max(peak, resident_bytes(process.pid))
        if time.perf_counter() - started > tools.TIME_LIMIT:
            process.kill()
        time.sleep(0.04)
    if process.returncode:
        raise SystemExit(f"{tool.name} could not index {root}")
    return time.perf_counter() - started, peak


def query_words(tool, command, text):
    if tool.name == "codegraph":
        return ["query", text] if command == "find" else ["node", text]
    if tool.name == "rg":
        return (
            ["-l", "-i", *(word for term in text.split() for word in ("-e", term)), "."]
            if command == "find"
            else None
        )
    return [command, *text.split()]


def time_queries(rivals, root, command, texts, runs):
    """Tool -> the mean over the queries of its median time. The tools take turns, so they share any noise."""
    times = {tool: {text: [] for text in texts} for tool in rivals if query_words(tool, command, "")}
    for run in range(runs + 2):
        for tool, by_text in times.items():
            for text, seconds in by_text.items():
                taken = tool.seconds(root, *query_words(tool, command, text))
                seconds += [taken] if run >= 2 else []
        time.sleep(8 if run == 0 else 0)  # keepers that have just started are still busy
    return {
        tool: statistics.mean(map(statistics.median, by_text.values())) for tool, by_text in times.items()
    }


def peak_megabytes(tool, root, queries):
    peaks = []
    for words in queries:
        process = tool.start(root, *words)
        peaks.append(os.wait4(process.pid, 0)[2].ru_maxrss / 1000)
        process.returncode = 0
    return max(peaks)


def rivals_from(options, stack):
    found = [tools.ours()]
    if options.installed:
        bundle = found[0].home + "/coldstart.pyz"
        found[0].run(found[0].home, "bundle", "--out", bundle)
        found += [
            tools.Tool("installed", [options.installed]),
            tools.Tool("bundle", [sys.executable, bundle]),
        ]
    found += [tools.node_tool(options.node)] if options.node else []
    found += [tools.Tool("codegraph", ["unshare", "-n", options.codegraph])] if options.codegraph else []
    found += [tools.Tool("rg", ["rg"])] if shutil.which("rg") else []
    return [stack.enter_context(tool) for tool in found]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    for name in ("--find", "--gs"):
        parser.add_argument(name, action="append", required=True)
    for name in ("--node", "--codegraph", "--installed"):
        parser.add_argument(name, metavar="EXECUTABLE")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--builds", type=int, default=3)
    options = parser.parse_args()
    root, rows = os.path.realpath(options.clone), []
    with contextlib.ExitStack() as stack:
        rivals = rivals_from(options, stack)
        builds = {tool: [] for tool in rivals if tool.name != "rg"}
        firsts = []
        for run in range(options.builds):
            firsts.append(build(rivals[0], root, ["find", options.find[0], "--no-daemon"])[0])
            for tool, results in builds.items():
                results += [build(tool, root)] if not run or tool.name in ("coldstart", "Node tool") else []
        if options.codegraph:
            stack.callback(shutil.rmtree, Path(root, ".codegraph"))
        finds = time_queries(rivals, root, "find", options.find, options.runs)
        details = time_queries(rivals, root, "gs", options.gs, options.runs)
        for tool in rivals:
            asked = [
                query_words(tool, c, text)
                for c, texts in (("find", options.find), ("gs", options.gs))
                for text in texts
            ]
            seconds, peak = map(statistics.median, zip(*builds[tool])) if tool in builds else (0, 0)
            row = [f"{seconds:.1f} s, {peak / 1e6:,.0f} MB" * bool(seconds)]
            row += [f"{times[tool] * 1000:,.0f} ms" if tool in times else "" for times in (finds, details)]
            rows.append([tool.name, *row, f"{peak_megabytes(tool, root, filter(None, asked)):.0f} MB"])
        print(f"From no index to the first answer of find: {statistics.median(firsts):.1f} s")
        print(rivals[0].run(root, "status").split("\n")[3].strip())
    tools.print_table([Path(root).name, "index", "find", "gs", "query memory"], rows)


if __name__ == "__main__":
    main()
