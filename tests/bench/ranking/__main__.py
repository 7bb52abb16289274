"""How often ``find`` puts the right files and functions on top.

python3 -m tests.bench.ranking KEPT TASKS.jsonl... [--held-out WEIGHTS.json] [--node PATH]

Make the tasks with ``sets`` and their indexes with ``trees``. With the weights that ``tuning`` saved,
each repository is scored by those that were fitted without it.
"""

import argparse
import json
import os
from pathlib import Path

from coldstart.navigate.find import query
from coldstart.navigate.find.reading.query_text import parse_query
from coldstart.navigate.find.signals import weights
from tests.bench import tools
from tests.bench.ranking import measures, sets, trees


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kept")
    parser.add_argument("tasks", nargs="+")
    parser.add_argument("--held-out", help="the file that tuning wrote")
    parser.add_argument("--node", help="the Node tool's executable, for tasks of one tree to a repository")
    options = parser.parse_args()
    held_out = json.loads(Path(options.held_out).read_text(encoding="utf-8")) if options.held_out else {}
    for path in options.tasks:
        figures, tasks = {}, []
        for task, snapshot in trees.opened(sets.read(path), options.kept):
            if held_out:
                vars(weights).update(held_out[task.repository])
            figures.setdefault(task.repository, []).append(measure(task, snapshot))
            tasks.append(task)
        figures["all"] = [row for rows in figures.values() for row in rows]
        if options.node:
            figures["all, the Node tool"] = measure_node(options.node, tasks, options.kept)
        rows = [
            [name, sum(row[0] is not None for row in rows), measures.show(measures.mean(rows))]
            for name, rows in figures.items()
        ]
        tools.print_table([Path(path).stem, "Tasks", measures.TITLES[tasks[0].kind]], rows)


def measure(task, snapshot):
    found = query.search(snapshot, parse_query(task.text), [], False, 0)
    functions = measures.functions_of(task, snapshot)
    symbols = [(hit.path, symbol.name) for hit, symbol, _ in found.best_definitions(10)] if functions else []
    return measures.of_task(task, [hit.path for hit in found.hits], symbols, functions)


def measure_node(path, tasks, kept):
    with tools.node_tool(path) as tool:
        roots = [os.path.realpath(trees.tree_of(task, kept) / task.folder) for task in tasks]
        for root in dict.fromkeys(roots):
            tool.run(root, "index")
        return [
            measures.of_task(task, tool.ranking(root, task.text.split())) for task, root in zip(tasks, roots)
        ]


if __name__ == "__main__":
    main()
