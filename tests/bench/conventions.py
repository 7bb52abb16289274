"""Print a seeded sample of a clone's convention edges, each with the line that gave it, to be read.

    python3 -m tests.bench.conventions CLONE [--sample N] [--seed S] [--unlinked]

With ``--unlinked`` it lists the hints that gave no edge instead: libraries' files, or our mistakes.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from coldstart.link.registry import conventions_for, resolver_class
from coldstart.link.world import World
from tests.bench.definitions import LARGEST_FILE, tracked_paths
from tests.link.support import MemorySource


def read_texts(clone):
    paths = [path for path in tracked_paths(clone) if (clone / path).stat().st_size <= LARGEST_FILE]
    contents = ((path, (clone / path).read_bytes()) for path in paths)
    return {
        path: data.decode("utf-8", "replace").replace("\r\n", "\n")
        for path, data in contents
        if b"\0" not in data
    }


def edges_by_hint(source):
    """Yield (path, hint, edges). The hint is None for the edges that a file has by its name alone."""
    world = World(source)
    for path in sorted(source.rows):
        for convention in conventions_for(source.language(path)):
            facts, resolver = source.facts(path), resolver_class(convention.LANGUAGE)(world)
            hints, facts.hints = facts.hints, []
            by_name = list(convention.edges(path, facts, resolver))
            yield path, None, by_name
            for hint in hints:
                facts.hints = [hint]
                yield (
                    path,
                    hint,
                    [edge for edge in convention.edges(path, facts, resolver) if edge not in by_name],
                )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("--sample", type=int, default=20, metavar="N")
    parser.add_argument("--seed", type=int, default=0, metavar="S")
    parser.add_argument("--unlinked", action="store_true", help="list the hints that gave no edge")
    options = parser.parse_args()
    texts = read_texts(options.clone)
    edges, linked = {}, {}
    for path, hint, found in edges_by_hint(MemorySource(texts)):
        for target, reason in found:
            if target != path:
                edges.setdefault((path, target), (reason, hint))
        if hint:
            linked[(path, *hint)] = linked.get((path, *hint)) or bool(found)
    if options.unlinked:
        for path, kind, value, line in (key for key, has_edge in linked.items() if not has_edge):
            print(f"{path}:{line}: {kind} {value}")
    else:
        for path, target in sorted(
            random.Random(options.seed).sample(sorted(edges), min(options.sample, len(edges)))
        ):
            reason, hint = edges[path, target]
            print(f"{path} -> {target} ({reason})")
            if hint:
                print(f"    {hint[2]}: {texts[path].split(chr(10))[hint[2] - 1].strip()[:140]}")
    kinds = Counter(hint[0] if hint else "by name" for _, hint in edges.values())
    print(f"{len(edges)} edges: " + ", ".join(f"{count} {kind}" for kind, count in kinds.most_common()))


if __name__ == "__main__":
    main()
