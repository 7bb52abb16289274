"""A change of many symbols is read in other ways than one of a few, and must give the same."""

import random
import unittest

from coldstart.navigate.graph.holders import numbers_of
from coldstart.text import concordance
from tests.support import RepoTest


class ConcordanceTest(unittest.TestCase):
    def test_the_table_finds_what_a_search_finds(self):
        self.addCleanup(concordance.forget)
        chance = random.Random(1)
        pieces = ["ab", "a", "b_c", "é", "名", " ", "\n", ".", "$", "-", "/"]
        lines = "".join(chance.choices(pieces, k=20_000)).split("\n")
        texts = [
            "".join(chance.choices([*pieces[:6], *pieces[7:]], k=chance.randint(1, 3))) for _ in range(300)
        ]
        texts = [text for text in texts if text.isascii()] + texts
        short = {text: [n for n, line in enumerate(lines, 1) if numbers_of(line, text)] for text in texts}
        content = "\n".join(lines)
        for text in texts:
            self.assertEqual(numbers_of(content, text), short[text], text)


class ManyTest(RepoTest):
    def left_behind(self):
        return [(it["path"], it["line"]) for it in self.json("impact")["leftBehind"]]

    def test_the_last_of_many_namesakes_keeps_its_own_lines(self):
        kinds = "".join(f"class Kind{n}:\n    def save(self): pass\n" for n in range(30))
        modules = {f"job{n:02}.py": "def run(): pass\n" for n in range(30)}
        user = "import job29\nfrom kinds import Kind29\nKind29().save()\njob29.run()\n"
        self.commit({"kinds.py": kinds, "user.py": user, **modules})
        self.write({"kinds.py": kinds.replace("save", "store"), **dict.fromkeys(modules, "x = 1\n")})
        self.assertEqual(self.left_behind(), [("user.py", 3), ("user.py", 4)])

    def test_many_names_in_one_file(self):
        fields = "class Row:\n" + "".join(f"    cell_n{n} = 1\n" for n in range(20))
        uses = "".join(f"    row.cell_n{n}\n    cell_n{n} = 1  # row.cell\n" for n in range(20))
        self.commit({"row.py": fields, "user.py": "from row import Row\ndef f(row: Row):\n" + uses})
        self.write({"row.py": fields.replace("cell", "item")})
        self.assertEqual(self.left_behind(), [("user.py", line) for line in range(3, 43, 2)])
