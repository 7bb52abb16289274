"""Compare the definitions that we extract with tree-sitter's, on one language of a local clone.

    pip install tree-sitter tree-sitter-language-pack==0.13.0
    python3 -m tests.bench.definitions CLONE LANGUAGE [--misses] [--sample N]

A symbol is right when tree-sitter has a definition of that short name whose name stands between the
symbol's first and last line; each definition is matched once. What counts as a definition is said
per language in ``grammars/``. Files that tree-sitter cannot parse are left out and counted.
"""

import argparse
import importlib
import pkgutil
import random
import subprocess
import time
from collections import Counter, defaultdict
from pathlib import Path

from coldstart.languages.registry import extract, language_of
from tests.bench import grammars
from tests.bench.grammars import outlined

LARGEST_FILE = 1_000_000  # the index reads nothing larger


def spec_of(language):
    for module in pkgutil.iter_modules(grammars.__path__):
        spec = importlib.import_module(f"{grammars.__name__}.{module.name}")
        if language in getattr(spec, "GRAMMARS", ()):
            return spec
    raise SystemExit(f"No module in tests/bench/grammars/ describes {language}.")


def tracked_paths(clone):
    listing = subprocess.run(["git", "-C", clone, "ls-files", "-z"], check=True, capture_output=True).stdout
    return [path for path in listing.decode("utf-8", "replace").split("\0") if (clone / path).is_file()]


def sources(clone, language, sample):
    """(path, text) of the language's files, or of a seeded sample of them."""
    paths = [path for path in tracked_paths(clone) if language_of(path) == language]
    paths = [path for path in paths if (clone / path).stat().st_size <= LARGEST_FILE]
    if sample and sample < len(paths):
        paths = sorted(random.Random(0).sample(paths, sample))
    for path in paths:
        yield path, (clone / path).read_text(encoding="utf-8-sig", errors="replace")


def compare(symbols, definitions):
    """Yield (verdict, line, remark) for every symbol and every definition, a matched pair only once."""
    unmatched = defaultdict(list)
    for symbol in symbols:
        unmatched[symbol.short_name].append(symbol)
    for definition in definitions:
        namesakes = unmatched[definition.name.rpartition(".")[2]]
        holders = [symbol for symbol in namesakes if symbol.start <= definition.line <= symbol.end]
        if not holders:
            yield "missed", definition.line, definition.name
            continue
        symbol = max(holders, key=lambda holder: holder.start)
        namesakes.remove(symbol)
        verdict = "exact" if symbol.end == definition.end else "wrong end"
        yield verdict, definition.line, f"{symbol.name} ends at {definition.end}, we say {symbol.end}"
    for namesakes in unmatched.values():
        for symbol in namesakes:
            yield "invented", symbol.start, f"{symbol.kind} {symbol.name}"


def measure(clone, language, sample, show_misses):
    from tree_sitter_language_pack import get_parser

    spec = spec_of(language)
    parsers = {key: get_parser(grammar) for key, grammar in spec.GRAMMARS.items()}
    tally = Counter()
    for path, text in sources(clone, language, sample):
        source = text.encode("utf-8")
        root = parsers.get(Path(path).suffix, parsers[language]).parse(source).root_node
        if root.has_error:
            tally["left out"] += 1
            continue
        started = time.process_time()
        facts = extract(path, text)
        tally.update(files=1, bytes=len(source), seconds=time.process_time() - started)
        if show_misses and facts.problem:
            print(f"{path}: {facts.problem}")
        symbols = [symbol for symbol in facts.symbols if symbol.kind in spec.KINDS]
        definitions = spec.definitions(root, language) if spec is outlined else spec.definitions(root)
        for verdict, line, remark in compare(symbols, definitions):
            tally[verdict] += 1
            if show_misses and verdict != "exact":
                print(f"{path}:{line}: {verdict}: {remark}")
    return tally


def summary(tally):
    matched = tally["exact"] + tally["wrong end"]
    if not matched:
        return f"{tally['files']} files: none of {tally['missed']} definitions was found"
    return (
        f"{tally['files']} files ({tally['left out']} more left out), "
        f"{matched + tally['missed']} definitions: "
        f"precision {matched / (matched + tally['invented']):.2%}, "
        f"recall {matched / (matched + tally['missed']):.2%}, "
        f"exact end lines {tally['exact'] / matched:.2%}, "
        f"{tally['bytes'] / 1e6 / tally['seconds']:.1f} MB/s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clone", type=Path)
    parser.add_argument("language")
    parser.add_argument("--misses", action="store_true", help="list every mistake")
    parser.add_argument("--sample", type=int, metavar="N", help="use N files, chosen with a fixed seed")
    options = parser.parse_args()
    tally = measure(options.clone, options.language, options.sample, options.misses)
    print(f"{options.clone.resolve().name} {options.language}: {summary(tally)}")


if __name__ == "__main__":
    main()
