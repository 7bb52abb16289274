"""No text makes the sorter fail, lose an occurrence, or work more than linearly."""

import gc
import random
import re
import tempfile
import time
import unittest
from contextlib import ExitStack
from pathlib import Path

from coldstart.navigate.uses.sorter import Sorter
from tests.languages.test_fuzz import ALLOWED_RATIO, CLOCK_STEP, GROWTH, mutated, samples_by_language
from tests.navigate.uses.support import indexed
from tests.navigate.uses.test_golden import GOLDEN

PIECES = [
    "a ", "a.", "a(", "a, ", "(a).", "{a: ", "a = a.a\n", "A a = a;\n", "f({a: 1}, ", "a<", '"${a', 'f"{a',
    "import a from 'a'\n", "def f(a):\n  return a.a\n", "class a {}\n", "func f(a A) { a.a = 1 }\n", "a)", "a[0].",
    "function f(a: A): A { return { a } }\n",
]  # fmt: skip


class SorterFuzzTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        stack = ExitStack()
        cls.addClassCleanup(stack.close)
        cache = stack.enter_context(tempfile.TemporaryDirectory())
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        (root / "a.py").write_text("a = 1\n")
        cls.relations = stack.enter_context(indexed(root, cache))

    def sort(self, path, text, name):
        return Sorter(self.relations).sort("new/" + path, text, name)

    def test_every_whole_word_of_a_damaged_sample_is_sorted(self):
        samples = [entry for entries in samples_by_language().values() for entry in entries]
        samples += [(path.name, path.read_text(encoding="utf-8")) for path in sorted(GOLDEN.glob("*/**/*.*"))]
        chance = random.Random(0)
        for path, sample in samples:
            for _ in range(6):
                text = mutated(sample, chance)
                name = chance.choice(re.findall(r"\w+", text, re.ASCII) or ["a"])
                words = re.finditer(rf"\b{name}\b", text, re.ASCII)
                expected = {(text.count("\n", 0, it.start()) + 1) for it in words}
                with self.subTest(path, name=name, text=text):
                    self.assertEqual({it.line for it in self.sort(path, text, name)}, expected)

    def test_work_grows_linearly(self):
        for path in ("a.py", "a.ts", "a.java", "a.go", "a.cpp", "a.rs", "a.rb", "a.kt"):
            for piece in PIECES:
                with self.subTest(path, piece=piece):
                    # A disturbed measurement is taken again, while quadratic work is slow every time.
                    ratios = (
                        self.cost(path, piece * 40 * GROWTH) / self.cost(path, piece * 40) for _ in range(4)
                    )
                    self.assertTrue(any(ratio < ALLOWED_RATIO for ratio in ratios))

    def cost(self, path, text):
        gc.disable()
        try:
            started = time.process_time()
            self.sort(path, text, "a")
            return max(time.process_time() - started, CLOCK_STEP)
        finally:
            gc.enable()
