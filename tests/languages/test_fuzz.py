"""No text makes an extractor fail, give senseless ranges, or work more than linearly.

Every language with a sample under ``golden/`` is tried. For a longer search with other seeds:

    python3 -m tests.languages.test_fuzz ROUNDS [LANGUAGE...]
"""

import gc
import itertools
import json
import random
import re
import sys
import time
import unittest
from unittest import mock

from coldstart.languages.registry import LANGUAGES, extract, is_parsed, language_of
from tests.languages.test_golden import GOLDEN, samples

FRAGMENTS = [
    "(", ")", "[", "]", "{", "}", "<", ">", '"', "'", "`", '"""', "'''", "/*", "*/", "//", "/", "#", "\\",
    "${", '"${', "$(", '"#{', "<!--", "<a ", "<a>", "<<A\n", "<%", "{{", "{%", "<?php ", 'r#"', "@a ", "@a(",
    "a", "a ", "A ", "a.", "a::", "a->", "a,", "a<", "a(", "a()", "a().", "a[", "a=", "a:", "a\n", "a+", "*",
    " ", "\n", "\t", ";", "=>", "-", "0", "\x00", "é", "\U0001f600", "#if a\n", "#else\n", "if a\n", "end\n",
    "class A {", "class A ", "def a(", "fn a(", "a b(){", "import ", "use a::{", "a = 1\n",
]  # fmt: skip

# (language, start, repeated part): each was once slow, or made its extractor fail.
FINDINGS = [("python", "", "@a\n    "), ("yaml", "kind: a\nmetadata:\n", " ")]

# Sixteen times the text is 256 times the work for a quadratic extractor. The ratio allowed lies
# far from both that and 16, so that neither caches nor a loaded machine decide the outcome.
GROWTH, ALLOWED_RATIO = 16, 64
QUICK_SIZE, LONG_SIZE = 600, 4000
# The finest step of the process clock on any platform that we run on.
CLOCK_STEP = 0.016 if sys.platform == "win32" else 0.0001


def samples_by_language():
    found = {}
    for sample in samples():
        path, text = sample.relative_to(GOLDEN).as_posix(), sample.read_text(encoding="utf-8")
        found.setdefault(language_of(path, text), []).append((path, text))
    return {language: entries for language, entries in sorted(found.items()) if is_parsed(language)}


def mutated(text, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(text))
        end = min(len(text), start + chance.choice([1, 3, 20, 200]))
        head, part, tail = text[:start], text[start:end], text[end:]
        fragment = chance.choice(FRAGMENTS)
        text = chance.choice(
            [
                head,
                part + tail,
                head + tail,
                head + fragment + tail,
                head + part * 3 + tail,
                part + head + tail,
            ]
        )
    return text


def repetition(text, chance):
    """A start of the sample, and a piece to repeat after it: one of its own, or a nasty fragment."""
    tokens = re.findall(r"\w+\s*|\W", text) or [""]
    cut = chance.randrange(len(tokens))
    own = "".join(tokens[cut : cut + chance.choice([1, 2, 3, 5, 10, 40])])
    return "".join(tokens[:cut]), chance.choice([own or " ", chance.choice(FRAGMENTS)])


def fault(path, text):
    """What is wrong with the facts of this text, if anything."""
    facts = extract(path, text)
    if "extractor failed" in facts.problem:
        return facts.problem
    last = text.count("\n") + 1
    for symbol in facts.symbols:
        if not (symbol.name and 1 <= symbol.start <= symbol.end <= last):
            return f"the symbol {symbol.name!r} has lines {symbol.start}-{symbol.end} of {last}"
    lines = [call[1] for call in facts.calls] + [hint[2] for hint in facts.hints]
    if not all(1 <= line <= last for line in lines + [entry.line for entry in facts.imports]):
        return "a call, hint or import lies outside the file"
    json.dumps([facts.outline_row(), facts.body_row()])
    return ""


def cost(path, text):
    gc.disable()
    try:
        started = time.process_time()
        extract(path, text)
        return max(time.process_time() - started, CLOCK_STEP)
    finally:
        gc.enable()


def growth_fault(path, start, piece, size):
    """A disturbed measurement is taken again, while quadratic work is slow every time."""
    small = piece * (size // len(piece) + 1)
    for _ in range(4):
        ratio = cost(path, start + small * GROWTH) / cost(path, start + small)
        if ratio < ALLOWED_RATIO:
            return fault(path, start + small * 4)
    return f"{GROWTH} times the text took {ratio:.0f} times as long"


def mutation_faults(entries, chance, rounds):
    for _ in range(rounds):
        path, sample = chance.choice(entries)
        text = mutated(sample, chance)
        if problem := fault(path, text):
            yield f"{path}: {problem}: {text!r}"


def repetition_faults(entries, chance, rounds, size):
    for _ in range(rounds):
        path, sample = chance.choice(entries)
        start, piece = repetition(sample, chance)
        if problem := growth_fault(path, start, piece, size):
            yield f"{path}: {problem}: {piece!r} repeated after {start[-60:]!r} at {len(start)}"


class FuzzTest(unittest.TestCase):
    maxDiff = None

    def test_every_extractor_has_a_sample(self):
        tried = {LANGUAGES[language].extractor for language in samples_by_language()}
        self.assertEqual(tried, {it.extractor for it in LANGUAGES.values() if it.extractor})

    def test_damaged_samples_give_sane_facts(self):
        for language, entries in samples_by_language().items():
            with self.subTest(language):
                self.assertEqual(list(mutation_faults(entries, random.Random(language), 40)), [])

    def test_work_grows_linearly(self):
        for language, entries in samples_by_language().items():
            with self.subTest(language):
                self.assertEqual(
                    list(repetition_faults(entries, random.Random(language), 10, QUICK_SIZE)), []
                )

    def test_deep_nesting_and_a_megabyte_line_give_sane_facts(self):
        for language, entries in samples_by_language().items():
            for text in ("(" * 1500, "a{" * 1500, "[" * 1500 + "]" * 1500, '"' + "a" * 1_000_000):
                with self.subTest(language, text=text[:5]):
                    self.assertEqual(fault(entries[0][0], text), "")

    def test_quadratic_work_is_noticed(self):
        with mock.patch(f"{__name__}.extract", lambda path, text: re.search("a*b", text)):
            size = QUICK_SIZE * (10 if CLOCK_STEP > 0.001 else 1)  # to outlast a coarse clock's step
            self.assertIn("times as long", growth_fault("", "", "a", size))

    def test_what_was_slow_stays_linear(self):
        by_language = samples_by_language()
        for language, start, piece in FINDINGS:
            with self.subTest(language, start=start, piece=piece):
                self.assertEqual(growth_fault(by_language[language][0][0], start, piece, QUICK_SIZE), "")


def sweep_faults(path, sample):
    """Every fragment, and a third of the pairs of tokens in the sample, repeated with nothing before it."""
    tokens = re.findall(r"\w+\s*|\W", sample)
    pairs = {re.sub(r"\d+", "0", first + second) for first, second in zip(tokens, tokens[1:])}
    for piece in FRAGMENTS + sorted(pair for pair in pairs if not pair.replace(" ", "").isalnum())[::3]:
        if problem := growth_fault(path, "", piece, LONG_SIZE // 2):
            yield f"{path}: {problem}: {piece!r} repeated"


def search(rounds, languages):
    for language, entries in samples_by_language().items():
        if language in languages or not languages:
            chance = random.Random(f"{language} {rounds}")
            problems = itertools.chain(
                sweep_faults(*max(entries, key=lambda entry: len(entry[1]))),
                mutation_faults(entries, chance, rounds * 5),
                repetition_faults(entries, chance, rounds, LONG_SIZE),
            )
            for problem in problems:
                print(problem, flush=True)
            print(f"{language}: done", flush=True)


if __name__ == "__main__":
    search(int(sys.argv[1]), sys.argv[2:])
