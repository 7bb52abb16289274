"""Which definition a name means where locals hide it, or where several bases have it."""

import unittest
from pathlib import Path

from tests.link.support import Project


def read_case(text):
    files, marks = {}, []
    for file in text.split("\n--- ")[1:]:
        path, *lines = file.split("\n")
        parts = [line.split(" @@") for line in lines]
        files[path] = "".join(part[0] + "\n" for part in parts)
        marks += [(path, number, mark) for number, part in enumerate(parts, 1) for mark in part[1:]]
    return files, marks


class MarkedCallsTest(unittest.TestCase):
    def test_each_call_is_linked_as_it_is_marked(self):
        cases = Path(__file__).with_name("marked_calls.txt").read_text(encoding="utf-8").split("\n=== ")
        for case in cases[1:]:
            files, marks = read_case(case)
            project = Project(files)
            for path, line, mark in marks:
                wanted, home, symbol = mark.split(":")
                name = symbol.rpartition(".")[2]
                is_resolved = f"{line} {home}:{symbol}" in project.calls(path) + project.calls(path, True)
                is_possible = bool({f"{line} {symbol}", f"{line} .{name}"} & set(project.possible(path)))
                with self.subTest(case.partition("\n")[0], path=path, line=line, mark=mark):
                    self.assertIn(symbol, [it.name for it in project.source.outline(home).symbols])
                    holds = {"R": is_resolved, "P": is_resolved or is_possible, "N": not is_resolved}
                    self.assertTrue(holds[wanted])
