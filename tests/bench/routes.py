"""Routes against the framework's own list, and a sample of their clients to judge.

    python3 -m tests.bench.routes CLONE --list FILE [--misses]
    python3 -m tests.bench.routes CLONE --clients 20 [--seed N]

FILE is what ``oracles/routes.py`` or ``oracles/routes.js`` printed. Paths are compared without the names of their
parameters. Routes that tests declare are left out, and so are those of a front end or with a
library's handler.
"""

import argparse
import random
import tempfile
from pathlib import Path

from coldstart.languages.routes import patterns
from coldstart.navigate.wire.links import Wire
from tests.navigate.uses.support import indexed


def listed(file):
    rows = (line.partition(" ") for line in file.read_text().splitlines())
    return {
        patterns.shape(f"{method} {patterns.joined(*map(patterns.spelled, path.split(chr(9))))}")
        for method, _, path in rows
        if method.isupper() and method.isalpha()
    }


def unmatched(names, others):
    """A route that takes any method stands for each."""
    paths = {name.partition(" ")[2] for name in others}
    return [
        name
        for name in names
        if name not in others
        and "ANY " + name.partition(" ")[2] not in others
        and not (name.startswith("ANY ") and name[4:] in paths)
    ]


def compare(routes, truth, shows_misses):
    served = [route for route in routes if route.handler or not route.path.endswith((".vue", ".py"))]
    ours = {patterns.shape(route.name): route for route in served if not route.path.endswith(".vue")}
    missed, extra = unmatched(truth, ours), unmatched(ours, truth)
    print(
        f"{len(truth) - len(missed)} of {len(truth)} routes found; {len(extra)} of our {len(ours)} are not listed"
    )
    if shows_misses:
        print(*(f"missed {name}" for name in sorted(missed)), sep="\n")
        print(*(f"extra {name} {ours[name].path}:{ours[name].start}" for name in sorted(extra)), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--list", type=Path)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--clients", type=int, default=0)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache, indexed(options.clone, cache) as relations:
        requests = Wire(relations).requests
        routes = [route for route in requests.table.routes if not relations.is_test(route.path)]
        if options.list:
            compare(routes, listed(options.list), options.misses)
        links = [(route, client) for route in routes for client in requests.clients(route) if options.clients]
        for route, client in random.Random(options.seed).sample(links, min(options.clients, len(links))):
            place = "{}:{}".format(*client.site)
            print(route.name, "resolved" if client.is_certain else "possible", place, sep=" | ")
            print("   ", relations.line(*client.site).strip()[:160])
        print(f"{len(links)} client links" if options.clients else "")


if __name__ == "__main__":
    main()
