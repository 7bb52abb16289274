"""Compare the Groovy definitions that we extract with those of Groovy's own parser, on a local clone.

    python3 -m tests.bench.groovy_definitions CLONE GROOVY_JAR [--misses]

tree-sitter's grammar for Groovy has no node for a class or a method, so it cannot be the judge.
Types, methods, constructors, enum constants and static fields count, matched as in `definitions`.
"""

import argparse
import subprocess
import time
from collections import Counter
from pathlib import Path

from coldstart.languages.registry import extract
from tests.bench.definitions import compare, sources, summary
from tests.bench.grammars import Definition

ORACLE = Path(__file__).parent / "oracles" / "GroovyDefinitions.java"


def parsed(paths, jar):
    """The definitions in each file that the parser accepts."""
    command = ["java", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-cp", jar, ORACLE]
    output = subprocess.run(
        command, input="\n".join(paths), stdout=subprocess.PIPE, encoding="utf-8", check=True
    )
    found = {}
    for path, *fields in (row.split("\t") for row in output.stdout.splitlines()):
        definitions = found.setdefault(path, [])
        if fields:
            definitions.append(Definition(fields[0].replace(".", "\u2024"), int(fields[1]), int(fields[2])))
    return found


def measure(clone, jar, show_misses):
    texts = {str(clone / path): text for path, text in sources(clone, "groovy", None)}
    definitions = parsed(texts, jar)
    tally = Counter({"files": len(definitions), "left out": len(texts) - len(definitions)})
    for path, expected in definitions.items():
        started = time.process_time()
        symbols = [symbol for symbol in extract(path, texts[path]).symbols if symbol.kind != "task"]
        tally.update(bytes=len(texts[path].encode()), seconds=time.process_time() - started)
        for verdict, line, remark in compare(symbols, expected):
            tally[verdict] += 1
            if show_misses and verdict != "exact":
                print(f"{Path(path).relative_to(clone)}:{line}: {verdict}: {remark}")
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("jar", help="groovy-4.x.jar")
    parser.add_argument("--misses", action="store_true", help="list every mistake")
    options = parser.parse_args()
    print(
        f"{options.clone.resolve().name} groovy: {summary(measure(options.clone, options.jar, options.misses))}"
    )


if __name__ == "__main__":
    main()
