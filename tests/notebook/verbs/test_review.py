"""Mending in one sitting, and telling a reviewer what a branch did to the notes."""

import shlex

from tests.notebook.support import NotebookTest, absence, file_note, flow, hub, lesson


class ReviewTest(NotebookTest):
    def setUp(self):
        super().setUp()
        self.commit()
        self.hub_id = self.put(hub(f="adds 1 to x", g="scales", h="takes the sqrt"))
        self.lesson_id = self.put(lesson())
        self.commit()

    def stale(self, **options):
        return [row["text"] for row in self.kb("review", **options).data["claims"]]

    def test_each_claim_has_its_diff_and_a_command_that_mends_it(self):
        self.send([flow(invariants=["It's positive."]), absence("zebra")])
        self.edit("x * 2", "2 * x")
        self.edit("sqrt", "cbrt")
        self.edit("def f(x):\n    return x + 1", "zebra = 1")
        self.edit("25", "30", "shop/fees.py")
        page = self.kb("review", max=20).text
        self.assertIn("  takes the sqrt\n  @@ h line 11\n   def h(x):\n  -    return math.sqrt(x)\n", page)
        self.assertLess(page.index("adds 1 to x"), page.index("takes the sqrt"))
        self.assertLess(page.index("takes the sqrt"), page.index("scales"))
        while rows := self.kb("review").data["claims"]:
            self.cli(*shlex.split(rows[0]["command"])[1:])
        self.assertEqual(self.kb("lint", strict=True).code, 0)

    def test_it_keeps_to_a_page(self):
        names = [f"f{number}" for number in range(60)]
        self.write({"many.py": "".join(f"def {name}():\n    return 1\n" for name in names)})
        self.put(hub("many.py", **dict.fromkeys(names, "Gives one.")))
        self.edit("return 1", "return 2", "many.py")
        answer = self.kb("review")
        self.assertLess(len(answer.text), 5100)
        self.assertIn("--max 60", answer.text)

    def test_base_keeps_to_what_this_branch_made_stale(self):
        self.edit("x + 1", "x + 2")
        self.commit()
        self.git("checkout", "-qb", "side")
        self.edit("x * 2", "x * 3")
        self.commit()
        self.assertEqual((len(self.stale()), self.stale(base="main")), (2, ["scales"]))
        self.assertIn("names no commit", self.run_cli("kb", "review", "--base", "nowhere").stderr)

    def test_verify_takes_several_notes_and_stamps_none_after_a_typo(self):
        self.edit("x + 1", "x + 2")
        self.edit("x * 2", "x * 3")
        self.edit("25", "30", "shop/fees.py")
        self.assertEqual(self.run_cli("kb", "verify", self.lesson_id, "nothing").returncode, 2)
        self.assertEqual(len(self.stale()), 3)
        self.cli("kb", "verify", self.lesson_id, self.hub_id, "f")
        self.assertEqual(self.stale(), ["scales"])

    def test_log_shows_a_claim_that_followed_its_symbol_as_moved(self):
        self.edit("def f(x):\n    return x + 1", "")
        self.write({"more.py": "def f(x):\n    return x + 1\n"})
        self.kb("verify", id=self.hub_id, symbol="f")
        log = self.kb("log").data
        self.assertEqual((log["added"], log["retracted"]), ([], []))
        self.assertEqual([(it["title"], it["was"]) for it in log["moved"]], [("more.py", "tile.py, f")])

    def test_log_is_markdown_in_which_a_notes_text_stays_text(self):
        self.git("checkout", "-qb", "side")
        self.edit("x + 1", "1 + x")
        self.kb("verify", id=self.hub_id, symbol="f")
        self.put(hub(g="doubles"))
        self.commit()
        self.put({"op": "retract", "id": self.lesson_id, "target": {"kind": "note"}})
        added = self.put(file_note("shop/fees.py", "late_fee <b>\n# [x](y)"))
        self.assertEqual(self.cli("kb", "log", "--base", "main").split("\n\n"), [
            "## Notebook changes since main",
            "### Added (1)", f"- **shop/fees.py** (`{added}`): late_fee \\<b\\> # \\[x\\](y)",
            "### Reworded (1)", f"- **tile.py**, g (`{self.hub_id}`): doubles\n  - was: scales",
            "### Verified (1)", f"- **tile.py**, f (`{self.hub_id}`): adds 1 to x",
            "### Retracted (1)",
            f"- **Fees are in cents** (`{self.lesson_id}`): Passing euros undercharges a hundredfold.\n",
        ])  # fmt: skip
