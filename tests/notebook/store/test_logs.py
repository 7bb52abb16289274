"""No note is lost: to damage, to other writers, or to a merge."""

import json
import random
import subprocess
import sys

from coldstart.notebook.store import fold, layout, log, setup
from tests.notebook.support import NotebookTest, file_note, hub, lesson
from tests.support import PROJECT

WRITER = """
import sys
from coldstart.notebook.verbs.write import write
root, name = sys.argv[1:]
print("ready", flush=True)
sys.stdin.readline()
for turn in range(3):
    mark = f"{name}.{turn}"
    shared = {"type": "file", "path": "tile.py", "summary": "Shared.", "invariants": [mark]}
    own = {"type": "lesson", "kind": "rule", "title": "Same title", "body": mark}
    assert write(root, [shared, own], new=True).code == 0
    print(mark, flush=True)
"""


def random_record(chance):
    word = lambda: chance.choice(["a", "b", "é", "\uffff", "😀"])  # noqa: E731
    payload = chance.choice([
        {"title": word(), "identityAliases": [word()]},
        {"summary": word(), "incidentAliases": [word()], "anchors": [{"path": word(), "hash": word()}]},
        {"facets": [{"symbol": word(), "detail": word()}], "rank": chance.choice([1, 1.0, 2.5])},
        {"steps": [{"path": word(), "role": word()}], "invariants": [word()]},
        {"op": "retract", "target": {"kind": chance.choice(fold.RETRACT_KINDS), "key": word()}},
        {"op": "supersede", "by": word()},
        {"type": "flow"},
    ])  # fmt: skip
    return {"v": 1, "ts": f"2026-01-0{chance.randint(1, 3)}", "type": "file", "op": "put", **payload}


class LogTest(NotebookTest):
    def test_a_write_after_damage_is_kept_and_the_damage_reported(self):
        note_id = self.put(lesson())
        with self.log(note_id).open("a") as file:
            file.write('<<<<<<< ours\n=======\n>>>>>>> theirs\n{"v":1,"ts":"2026","bo')
        answer = self.send({"id": note_id, "body": "After the crash."})
        self.assertIn("line 2 is a merge conflict marker", answer.text)
        self.assertEqual(self.note(note_id).body, "After the crash.")
        report = self.kb("lint", strict=True)
        self.assertIn("line 5 is torn", report.text)
        self.assertEqual((report.code, self.kb("status").data["warnings"]), (1, 4))
        self.assertIn("damaged log", self.kb("search", words=["crash"]).warnings[0])

    def test_logs_as_people_save_them(self):
        note_id = self.put(lesson(body="料金\u2028は円"))
        clean, expected = self.log(note_id).read_text(encoding="utf-8"), self.note(note_id).as_json()
        for encoding in ("utf-8-sig", "utf-16"):
            self.log(note_id).write_bytes(clean.replace("\n", "\r\n\r\n").encode(encoding))
            self.assertEqual(self.note(note_id).as_json(), expected, encoding)
            self.append(note_id, {"invariants": ["theirs"]})
            self.put({"id": note_id, "invariants": ["ours"]})
            note = self.note(note_id)
            self.assertEqual((note.body, note.invariants), (expected["body"], ["theirs", "ours"]))
            self.assertEqual(self.notebook().warnings(), [])

    def test_line_order_does_not_change_the_fold(self):
        chance = random.Random(4)
        for _ in range(150):
            lines = [json.dumps(random_record(chance)) for _ in range(chance.randint(2, 12))]
            folds = []
            for _ in range(3):
                chance.shuffle(lines)
                note, warnings = fold.fold("n", log.parse("n", "\n".join(lines).encode())[0])
                folds.append((note.row(), warnings))
            self.assertEqual(folds, folds[:1] * 3)

    def test_32_writers_some_killed_lose_no_acknowledged_write(self):
        command = [sys.executable, "-S", "-c", WRITER, str(self.root)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        writers = [
            subprocess.Popen([*command, str(n)], cwd=PROJECT, env=self.env, **pipes) for n in range(32)
        ]
        for writer in writers:
            self.addCleanup(writer.kill)
            writer.stdout.readline()
        for writer in writers:
            writer.stdin.close()
        acknowledged = set()
        for victim in writers[::4]:
            acknowledged.add(victim.stdout.readline().strip())
            victim.kill()  # in or just before its next turn
        for number, writer in enumerate(writers):
            with writer:
                acknowledged.update(writer.stdout.read().split())
            if number % 4:
                self.assertEqual(writer.returncode, 0)
        notes = self.notebook().notes()
        self.assertGreaterEqual(len(acknowledged), 24 * 3 + 8)
        self.assertLessEqual(acknowledged, {note.body for note in notes})
        self.assertLessEqual(acknowledged, set(self.note(layout.file_note_id("tile.py")).invariants))


class MergeTest(NotebookTest):
    def merge(self, ours, theirs):
        self.commit()
        self.git("checkout", "-qb", "side")
        theirs()
        self.commit()
        self.git("checkout", "-q", "main")
        ours()
        self.commit()
        self.git("merge", "-q", "--no-edit", "side")
        self.assertEqual(self.notebook().warnings(), [])

    def test_two_branches_merge_without_conflict(self):
        setup.apply(str(self.root), setup.plan_init(str(self.root)))
        self.put(hub(f="adds"))
        self.merge(
            lambda: self.send(
                [hub(g="doubles"), lesson("請求書の丸め", "切り捨てる。"), file_note("shop/fees.py")]
            ),
            lambda: self.send(
                [hub(h="roots"), lesson("在庫の引当", "先着順。"), file_note("shop/fees.py", "B.")]
            ),
        )
        self.assertEqual(self.labels(), dict.fromkeys("fgh", "[fresh]"))
        titles = [[self.note(found).title for found in self.found(query)] for query in ("請求書", "在庫")]
        self.assertEqual(titles, [["請求書の丸め"], ["在庫の引当"]])

    def test_verifying_on_one_branch_does_not_vouch_for_the_others_words(self):
        note_id = self.put(hub(f="adds one"))  # without `kb init`

        def change_and_verify():
            self.edit("x + 1", "1 + x")
            self.kb("verify", id=note_id)

        self.merge(change_and_verify, lambda: self.put(hub(f="x comes first"), force=True))
        self.assertIn("symbol changed", self.labels()["f"])
