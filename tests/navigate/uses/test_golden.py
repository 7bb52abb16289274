"""Each folder of ``golden/`` is a small repository, beside how its names are expected to be sorted.

The first line of ``<folder>.sorted`` lists the names. After a deliberate change,
``python3 -m tests.navigate.uses.test_golden`` rewrites the rest. Read the diff before committing it.
"""

import shutil
import tempfile
import unittest
from pathlib import Path

from coldstart.navigate.uses.sorter import Sorter
from tests.navigate.uses.support import indexed

GOLDEN = Path(__file__).parent / "golden"


def describe(expectation):
    names = expectation.read_text(encoding="utf-8").partition("\n")[0]
    lines = [names]
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(expectation.with_suffix(""), Path(scratch, "repo"))
        with indexed(root, Path(scratch, "cache")) as relations:
            sorter = Sorter(relations)
            for name in names.split():
                for path in sorted(filter(None, relations.paths)):
                    found = sorter.sort(path, relations.texts[path], name)
                    lines += [f"\n{name} in {path}"] if found else []
                    lines += [_row(it, name, relations.line(path, it.line)) for it in found]
    return "\n".join(lines) + "\n"


def _row(found, name, line):
    marked = f"{line[: found.column]}«{name}»{line[found.column + len(name) :]}".strip()
    meant = [name or path for path, name in found.meanings]
    meant = [name + "?" for name in meant] if found.standing == "possible" else meant
    verdict = [found.access if found.role == "use" else found.role, *(meant or [found.standing])]
    return f"{found.line:3} {' '.join(verdict):34} {marked}"


class GoldenTest(unittest.TestCase):
    maxDiff = None

    def test_names_are_sorted_as_expected(self):
        expectations = sorted(GOLDEN.glob("*.sorted"))
        self.assertTrue(expectations)
        for expectation in expectations:
            with self.subTest(expectation.stem):
                self.assertEqual(describe(expectation), expectation.read_text(encoding="utf-8"))


if __name__ == "__main__":
    for path in GOLDEN.glob("*.sorted"):
        path.write_text(describe(path), encoding="utf-8")
