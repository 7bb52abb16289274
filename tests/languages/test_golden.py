"""Each sample under ``golden/`` stands beside the facts expected of it, in ``<sample>.facts``.

After a deliberate change, ``python3 -m tests.languages.test_golden FOLDER...`` rewrites the
expectations of those folders of ``golden/``. Read the diff before committing it.
"""

import gc
import json
import sys
import unittest
from pathlib import Path

from coldstart.languages.registry import extract

GOLDEN = Path(__file__).parent / "golden"


def samples(folder=GOLDEN):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return sorted(path for path in files if path.suffix != ".facts")


def describe(sample):
    facts = extract(sample.relative_to(GOLDEN).as_posix(), sample.read_text(encoding="utf-8"))
    lines = [f"problem {facts.problem}"] if facts.problem else []
    lines += [f"namespace {name}" for name in facts.namespaces]
    for entry in facts.imports:
        lines.append(f"import {entry.line} {entry.module} [{entry.name}] as [{entry.alias}] {entry.kind}")
    for symbol in facts.symbols:
        line = f"{symbol.kind} {symbol.name} {symbol.start}-{symbol.end}"
        line += "" if symbol.exported else " private"
        line += f" args {symbol.min_args}..{symbol.max_args}".removesuffix(" args 0..-1").removesuffix("-1")
        line += f" -> {symbol.type}" if symbol.type else ""
        lines.append(line + (" < " + ", ".join(symbol.bases) if symbol.bases else ""))
    lines += [f"typed {name}: {ref}" for name, ref in facts.fields.items()]
    for ref, line, count in sorted(facts.calls, key=lambda call: (call[1], call[0], call[2])):
        lines.append(f"call {line} {ref}" + (f" /{count}" if count >= 0 else ""))
    lines += ["uses " + " ".join(sorted(facts.uses))] if facts.uses else []
    lines += [f"hint {line} {kind} {value}" for kind, value, line in facts.hints]
    for key, value in facts.config.items():
        rows = value if key == "routes" else [value]
        lines += [f"config {key} {json.dumps(row, sort_keys=True)}" for row in rows]
    return "".join(line.rstrip() + "\n" for line in lines)


def expectation(sample):
    return sample.with_name(sample.name + ".facts")


class GoldenTest(unittest.TestCase):
    maxDiff = None

    def test_samples_give_their_facts(self):
        self.assertTrue(samples())
        for sample in samples():
            with self.subTest(sample=sample.relative_to(GOLDEN).as_posix()):
                self.assertEqual(describe(sample), expectation(sample).read_text(encoding="utf-8"))

    def test_no_extractor_leaves_a_cycle_which_a_worker_would_never_free(self):
        if not hasattr(sys, "getrefcount"):
            self.skipTest("PyPy's workers keep the collector")
        self.addCleanup(gc.enable)
        gc.disable()
        for sample in samples():
            with self.subTest(sample=sample.relative_to(GOLDEN).as_posix()):
                path, text = sample.relative_to(GOLDEN).as_posix(), sample.read_text(encoding="utf-8")
                extract(path, text)  # importing and compiling patterns make cycles, once
                gc.collect(0)
                extract(path, text)
                self.assertEqual(gc.collect(0), 0)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for path in samples(GOLDEN / name):
            expectation(path).write_text(describe(path), encoding="utf-8")
