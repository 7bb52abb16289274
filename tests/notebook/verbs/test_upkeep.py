"""Setting a notebook up, looking after it, committing it, and removing it."""

from unittest import mock

from coldstart.notebook.store import layout, setup
from coldstart.system.errors import Refusal
from tests.notebook.support import NotebookTest, absence, file_note, filled_in, flow, hub, lesson
from tests.support import needs_git


class UpkeepTest(NotebookTest):
    def init(self, private=None):
        setup.apply(str(self.root), setup.plan_init(str(self.root), private))

    def committed(self):
        return self.git("show", "--name-only", "--format=").split()

    def test_purge_reverses_init_byte_for_byte(self):
        forms = (
            None,
            b"",
            b"\n",
            b"a",
            b"a\n",
            b"a\r\nb",
            b"a\r\n\r\n",
            b"\xef\xbb\xbf",
            b"\xe9 \n\n",
            b"a\r",
        )
        for content in (*forms, "a\r\n".encode("utf-16")):
            if content is not None:
                self.write({".gitignore": content, ".gitattributes": content})
            before = self.snapshot()
            self.init(private=True)
            self.assertEqual(setup.plan_init(str(self.root), True), {})
            self.put(lesson())
            setup.apply(str(self.root), setup.plan_purge(str(self.root)))
            self.assertEqual(self.snapshot(), before, content)

    def test_shared_by_default_and_a_choice_is_kept(self):
        self.commit()
        self.put(lesson())
        for private, shared in ((None, True), (True, False), (None, False), (False, True), (None, True)):
            self.init(private)
            seen = self.git("status", "--porcelain", "-uall")
            self.assertEqual("fees-are-in-cents.jsonl" in seen, shared)
            self.assertNotRegex(seen, r"\.md|lock")
        self.assertIn("merge: union", self.git("check-attr", "merge", layout.log_path("x")))

    def test_commit_takes_the_notebook_and_its_plumbing_and_nothing_else(self):
        self.commit()
        self.init()
        note_id = self.put(lesson())
        self.edit("x + 1", "x + 2")
        self.git("add", "tile.py")
        self.assertTrue(self.kb("commit", message="--notes").data["committed"])
        expected = [setup.OWN_IGNORES, layout.log_path(note_id), setup.VERSION_FILE, ".gitattributes"]
        self.assertEqual(self.committed(), expected)
        self.assertEqual(self.git("status", "--porcelain"), "M  tile.py\n")
        self.assertFalse(self.kb("commit").data["committed"])

    def test_commit_leaves_out_plumbing_that_holds_the_users_changes(self):
        self.commit()
        self.write({".gitattributes": "*.png binary\n"})
        self.init()
        self.assertIn(".gitattributes", self.kb("commit").warnings[0])
        self.assertNotIn(".gitattributes", self.committed())

    @needs_git
    def test_commit_outside_git_and_when_private(self):
        self.init(private=True)
        with self.assertRaisesRegex(Refusal, "not a git repository"):
            self.kb("commit")
        self.commit()
        self.assertIn("private", self.kb("commit").text)

    def test_commit_without_git_does_not_advise_git_init(self):
        self.init()
        with mock.patch.dict("os.environ", PATH=""), self.assertRaisesRegex(Refusal, "needs git"):
            self.kb("commit")

    def test_lint_is_strict_only_about_stale_and_broken_notes(self):
        self.write({"data.json": "{}"})
        twice = [flow(), flow("Charging again", summary="See [[nothing]].")]
        self.send([*twice, file_note("data.json"), absence("retry")], new=True)
        report = self.kb("lint", strict=True)
        checks = {finding["check"] for finding in report.data["findings"]}
        self.assertEqual((report.code, checks), (0, {"duplicate-flows", "broken-link", "ignored-anchor"}))
        self.edit("x + 1", "x + 2")
        self.assertEqual((self.kb("lint").code, self.kb("lint", strict=True).code), (0, 1))

    def test_repair_fills_in_symbols_without_refreshing_the_note(self):
        note_id = self.put(file_note())
        self.edit("x + 1", "x + 2")
        self.assertEqual(self.kb("repair").data["mechanicallyFixed"][0]["symbols"][:2], ["f", "g"])
        self.assertEqual(self.notebook().state_of(self.note(note_id)), "changed")
        self.assertEqual(self.kb("repair").data["mechanicallyFixed"], [])

    def test_each_kind_of_gap_has_a_spec_that_is_accepted(self):
        self.put(flow(steps=[], summary="No steps.", anchors=["tile.py"], identityAliases=[]))
        self.put(file_note(character="hub"))
        self.append("no-terms", {"kind": "absence", "body": "Nothing."})
        findings = self.kb("repair").data["findings"]
        self.assertEqual(len({finding["check"] for finding in findings}), 4)
        self.assertEqual(self.send([filled_in(finding["fix"]) for finding in findings]).code, 0)
        self.assertEqual(self.kb("repair").data["findings"], [])

    def test_migrate_appends_and_keeps_freshness(self):
        note_id = self.put(hub(g="doubles"))
        anchor = {"path": "tile.py", "hash": self.note(note_id).anchors[0]["hash"]}
        behavior = {"concept_id": "adding", "detail": "adds", "symbols": ["f"]}
        self.append(
            note_id, {"type": "file", "aliases": ["old"], "behaviors": [behavior], "anchors": [anchor]}
        )
        self.append("old-trap", {"kind": "trap", "body": "Mind it."})
        before = self.log(note_id).read_bytes()
        upgraded = {row["note"]: row["fields"] for row in self.kb("migrate").data["upgraded"]}
        self.assertEqual(upgraded, {"old-trap": ["kind"], note_id: ["aliases", "behaviors"]})
        self.assertTrue(self.log(note_id).read_bytes().startswith(before))
        self.assertEqual(self.labels(), {"g": "[fresh]", "f": "[fresh]"})
        self.assertEqual(self.kb("migrate").data["upgraded"], [])

    def test_migrate_refuses_a_later_format(self):
        self.append("newer", {"v": 2})
        self.write({setup.VERSION_FILE: "coldstart_kb: 2\n"})
        with self.assertRaisesRegex(Refusal, "okf.yaml, newer: not in format 1"):
            self.kb("migrate")

    def test_render_and_history(self):
        note_id = self.put(hub(f="adds"))
        self.put({"op": "retract", "id": note_id, "target": {"kind": "note"}})
        self.put(lesson())
        self.assertEqual(self.kb("render").data, {"rendered": 2})
        self.assertIn("> Retracted.", (self.root / layout.page_path(note_id)).read_text())
        index = (self.root / layout.page_path("_index")).read_text()
        self.assertEqual(index, "# Notebook\n\n## Lessons\n\n- [Fees are in cents](fees-are-in-cents.md)\n")
        history = self.notebook().describe(self.note(note_id))["history"]
        self.assertEqual([entry["what"] for entry in history], ["wrote aliases, facet f", "retracted note"])
