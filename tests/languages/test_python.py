"""Python that ``ast`` rejects, warns of or would crash on."""

import random
import unittest
import warnings
from pathlib import Path

from coldstart.languages.registry import extract

SAMPLE = (Path(__file__).parent / "golden/python/tiles.py").read_text(encoding="utf-8")


def outline(text):
    facts = extract("a.py", text)
    return [(symbol.name, symbol.start, symbol.end) for symbol in facts.symbols], facts.problem


class PythonTest(unittest.TestCase):
    def test_a_very_long_statement(self):
        for separator in ("+", "+\n", "."):
            chain = separator.join(["a"] * 200_000)
            last = 3 + chain.count("\n")
            self.assertEqual(
                outline(f"def f(): pass\nx = ({chain})\ndef g(): pass\n"),
                ([("f", 1, 1), ("x", 2, last - 1), ("g", last, last)], ""),
            )

    def test_an_error_costs_nothing_elsewhere(self):
        self.assertEqual(outline(SAMPLE + "print 'two'\nx y (\n"), outline(SAMPLE))

    def test_odd_escapes_warn_nobody(self):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            self.assertEqual(outline('PATTERN = "\\d"\n'), ([("PATTERN", 1, 1)], ""))
        self.assertEqual(caught, [])

    def test_any_damage_is_repaired(self):
        rng = random.Random(0)
        junk = [
            "(",
            ")",
            '"""',
            "'",
            "\\",
            "\n",
            ":",
            "\t",
            "@",
            "def ",
            "\0",
            "#",
            "\f",
            "\r",
            "else:\n",
            ";",
        ]
        for _ in range(150):
            text = SAMPLE
            for _ in range(5):
                at = rng.randrange(len(text))
                text = text[:at] + rng.choice(junk) + text[at + rng.randrange(10) :]
            self.assertEqual(outline(text)[1], "", text)
