"""A notebook that the Node tool wrote, against what that tool made of it."""

import json
import shutil
from pathlib import Path

from coldstart.notebook.freshness.claims import worst
from coldstart.notebook.store import layout
from tests.notebook.support import NotebookTest, filled_in

SAMPLE = Path(__file__).parent / "sample"
EXPECTED = json.loads((SAMPLE / "expected.json").read_text(encoding="utf-8"))


def pairs(findings):
    return sorted((finding["check"], finding["note"]) for finding in findings)


class SampleTest(NotebookTest):
    files = ()

    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLE / "tree", self.root, dirs_exist_ok=True)
        shutil.copytree(SAMPLE / "raw", self.root / layout.LOGS)

    def assertHolds(self, actual, expected):
        """We may add keys."""
        if isinstance(expected, dict):
            for key, value in expected.items():
                self.assertHolds(actual[key], value)
        elif isinstance(expected, list):
            self.assertEqual(len(actual), len(expected))
            for ours, theirs in zip(actual, expected):
                self.assertHolds(ours, theirs)
        else:
            self.assertEqual(actual, expected)

    def test_folds_to_the_same_notes_from_the_logs_and_from_the_cache(self):
        for _ in range(2):
            self.assertEqual({note.id: note.as_json() for note in self.notebook().notes()}, EXPECTED["notes"])

    def test_anchor_states_agree_but_for_following_the_rename(self):
        for note_id, states in EXPECTED["anchorStates"].items():
            for path, state in states.items():
                claims = self.notebook().claims_of(self.note(note_id))
                ours = worst([c.state for c in claims if c.statement.path == path and c.kind != "invariant"])
                self.assertEqual(ours, "moved" if path in EXPECTED["moved"] else state, path)
        self.assertEqual(self.notebook().vanished, {**EXPECTED["moved"], "shelf/export.py": ""})

    def test_absence_searches(self):
        notebook = self.notebook()
        for note_id, matches in EXPECTED["absenceMatches"].items():
            self.assertEqual(notebook.absence(notebook.note(note_id)).matches, matches)

    def test_reports(self):
        self.assertHolds(self.kb("status").data, EXPECTED["status"])
        self.assertEqual(pairs(self.kb("repair").data["findings"]), pairs(EXPECTED["repair"]))
        self.assertHolds(self.kb("repair-aliases").data["entries"], EXPECTED["repairAliases"])
        for expected in EXPECTED["lookup"]:
            answer = self.kb("lookup", path=expected["path"], symbol=expected.get("symbol", ""))
            self.assertHolds(answer.data, expected)

    def test_lint_finds_the_same_and_more(self):
        ours, theirs = set(pairs(self.kb("lint").data["findings"])), set(pairs(EXPECTED["lint"]))
        self.assertEqual(
            {pair for pair in theirs - ours if pair[0] != "orphan"}, {("dead-anchor", "web-desk-js-b8d46321")}
        )
        self.assertEqual({check for check, _ in ours - theirs}, {"moved", "stale", "unverified"})

    def test_reading_changes_no_log_and_renders_pages_on_demand(self):
        before = self.snapshot(self.root / layout.LOGS)
        hit = self.kb("search", words=["late", "fee"], json=True).data["hits"][0]
        for verb in ("status", "lint", "repair-aliases", "migrate"):
            self.kb(verb)
        self.assertIn("2. `shelf/fees.py` (late_fee): turns days", (self.root / hit["notePath"]).read_text())
        self.assertEqual(self.snapshot(self.root / layout.LOGS), before)

    def test_every_suggested_spec_is_accepted_and_closes_its_gap(self):
        for verb, key in (("repair", "findings"), ("repair-aliases", "entries")):
            answer = self.send([filled_in(row["fix"]) for row in self.kb(verb).data[key]])
            self.assertEqual(answer.code, 0, answer.text)
            self.assertEqual(self.kb(verb).data[key], [])

    def test_ids(self):
        vectors = {"a/b_c.py": "a-b-c-py-e0504a52", "docs/設計.md": "docs-md-7be77941", "設計": "9a48f85e"}
        self.assertEqual({path: layout.file_note_id(path) for path in vectors}, vectors)
