"""How often ``find`` puts the right files on top, beside the Node tool.

python3 -m tests.bench.ranking CLONE:TIP[:ext,ext]... [FOLDER:questions.json] [--node PATH]

Each clone must be checked out at its cut-off.
"""

import argparse
import contextlib
from pathlib import Path

from tests.bench import tasks, tools


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+")
    parser.add_argument("--node", help="the Node tool's executable")
    options = parser.parse_args()
    rows, from_history = [], []
    with contextlib.ExitStack() as stack:
        rivals = [stack.enter_context(tools.ours())]
        rivals += [stack.enter_context(tools.node_tool(options.node))] if options.node else []
        for spec in options.sets:
            root, found = tasks.load(spec)
            figures = [measure(tool, root, found) for tool in rivals]
            page = sum(len(rivals[0].run(root, "find", *terms).encode()) for terms, _ in found) / len(found)
            rows.append([Path(root).name, len(found), *map(tasks.show, figures), f"{page / 1000:.1f} KB"])
            from_history += [figures] * (not spec.endswith(".json"))
    if from_history:
        means = [[sum(column) / len(column) for column in zip(*of_tool)] for of_tool in zip(*from_history)]
        rows.append(["mean of the clones", "", *map(tasks.show, means), ""])
    tools.print_table(["R@3 / R@10 / MRR", "Tasks", *(tool.name for tool in rivals), "Our mean page"], rows)


def measure(tool, root, found):
    tool.run(root, "index")
    rankings = [tool.ranking(root, terms) for terms, _ in found]
    tool.run(root, "stop")
    return tasks.measures(rankings, [answer for _, answer in found])


if __name__ == "__main__":
    main()
