"""The cache of folded notes: equal to a rebuild, never stale, and dispensable."""

import os
import random
import subprocess
import sys
from unittest import mock

from coldstart.notebook.store import catalog, fold
from tests.notebook.support import NotebookTest, file_note, flow, hub, lesson
from tests.support import PROJECT

HOT_PATH = """
import sys
from coldstart.notebook.read.opening import open_notebook
notebook = open_notebook(sys.argv[1])
claim = notebook.summary_for("tile.py", ["add"])
print(notebook.paths_mentioning("add"), claim.label, claim.page)
print(sorted({"re", "json", "hashlib", "subprocess", "typing", "collections"} & set(sys.modules)))
"""


def contents(notebook):
    tables = notebook.catalog
    names = [
        name
        for prefix in ("in/", "on/", "about/", "says/", "paths", "totals", "warn")
        for name in tables.names(prefix)
    ]
    return [note.row() for note in notebook.notes()], {
        name: tables.tally(name) for name in names if tables.tally(name)
    }


class CatalogTest(NotebookTest):
    def rebuilt(self):
        with mock.patch.dict(os.environ, COLDSTART_HOME=str(self.scratch / os.urandom(4).hex())):
            return contents(self.notebook())

    def cache_files(self):
        return sorted(path for path in self.home.rglob("notebook/*") if path.stat().st_size)

    @mock.patch.object(catalog, "_MOST_RECENT_NOTES", 4)
    def test_patched_equals_rebuilt(self):
        chance = random.Random(7)
        words = ["fee", "tile", "loan", "請求", "cache"]
        for turn in range(60):
            note_id = f"note-{chance.randrange(12)}"
            anchors = [{"path": chance.choice(["tile.py", "shop/fees.py"])}]
            self.append(
                note_id, {"ts": f"{turn:03}", "body": " ".join(chance.sample(words, 2)), "anchors": anchors}
            )
            if chance.random() < 0.15:
                self.append(
                    note_id, {"ts": f"{turn:03}z", "op": "retract", "target": {"kind": "note"}}, {"v": 9}
                )
            if chance.random() < 0.15:
                self.log(note_id).unlink()
            patched = contents(self.notebook())
            if turn % 6 == 5:
                self.assertEqual(patched, self.rebuilt())

    @mock.patch.object(catalog, "_MOST_RECENT_NOTES", 2)
    def test_any_damage_to_the_cache_changes_no_answer(self):
        self.send([hub(f="adds"), flow(), lesson()])
        self.edit("x + 1", "x + 2")
        expected = contents(self.notebook()), self.labels()
        chance = random.Random(2)
        for _ in range(30):
            path = chance.choice(self.cache_files())
            content = path.read_bytes()
            at = chance.randrange(len(content))
            path.write_bytes(chance.choice([content[:at], content[:at] + b"7" + content[at + 1 :], b""]))
            self.assertEqual((contents(self.notebook()), self.labels()), expected)

    @mock.patch("coldstart.repo.fingerprint._FINE_TICK_NS", 0)
    def test_only_a_changed_log_is_folded_again(self):
        self.send([hub(f="adds"), flow(), lesson()])
        self.notebook()
        self.append("fees-are-in-cents", {"body": "By hand."})
        with mock.patch.object(fold, "load", wraps=fold.load) as load:
            self.assertEqual(self.note("fees-are-in-cents").body, "By hand.")
        self.assertEqual([call.args[1] for call in load.call_args_list], ["fees-are-in-cents"])

    @mock.patch.object(catalog, "_ALWAYS_CHECKED_LOGS", 0)
    @mock.patch("coldstart.repo.fingerprint._FINE_TICK_NS", 0)
    def test_a_large_notebook_never_shows_an_outdated_note(self):
        note_id = self.put(lesson())
        self.notebook()
        with mock.patch.dict(os.environ, COLDSTART_HOME=str(self.scratch / "sandbox")):
            self.put({"id": note_id, "anchors": ["tile.py"]})
        self.assertEqual(self.labels(), {"anchor": "[fresh]"})
        self.append(note_id, {"op": "retract", "target": {"kind": "note"}})
        self.assertEqual(self.labels(), {})

    def test_it_works_where_nothing_can_be_saved(self):
        with mock.patch("coldstart.system.state.can_write", return_value=False):
            self.put(file_note())
            self.assertEqual(self.labels(), {"summary": "[fresh]"})
        self.assertEqual(self.cache_files(), [])

    def test_the_summary_is_the_claim_that_fits_the_words(self):
        self.send([{**hub(f="adds", g="doubles"), "summary": "All tiles."}, flow()])
        for words, name in (([], "summary"), (["doubl"], "g"), (["charg", "day"], "step 1")):
            self.assertEqual(self.notebook().summary_for("tile.py", words).name, name)
        self.assertIsNone(self.notebook().summary_for("other.py", []))

    def test_showing_a_note_imports_nothing_slow(self):
        self.put(hub(f="adds", g="doubles"))
        self.edit("x + 1", "x + 2")
        command = [sys.executable, "-S", "-c", HOT_PATH, str(self.root)]
        pages = [subprocess.check_output(command, cwd=PROJECT, env=self.env, text=True) for _ in range(2)]
        self.assertIn("symbol changed: f", pages[1])
        self.assertEqual(pages[1].splitlines()[1], "[]")
