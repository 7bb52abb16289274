"""File notes across a rename that is merged with a teammate's work, or undone."""

from tests.notebook.support import NotebookTest, file_note, flow, hub

MOVED = "[moved → cell.py] content unchanged"


class MergeTest(NotebookTest):
    def setUp(self):
        super().setUp()
        self.commit()
        self.old_id = self.put(hub(f="adds"))
        self.commit()
        self.git("branch", "rename")

    def rename(self, *specs):
        self.git("checkout", "-q", "rename")
        self.git("mv", "tile.py", "cell.py")
        self.kb("verify", id="cell.py")
        for spec in specs:
            self.put(spec, force=True)
        self.commit()
        self.git("checkout", "-q", "main")

    def teammate(self, spec):
        self.put(spec, force=True)
        self.commit()

    def merge(self):
        self.git("merge", "-q", "--no-edit", "rename")

    def said(self):
        return [(claim.name, claim.text) for claim in self.notebook().claims_on("cell.py")]

    def test_a_facet_written_after_the_rename_is_served_and_carried_over_by_repair(self):
        self.rename()
        self.teammate(hub(g="teammate doubles"))
        self.merge()
        logs = self.snapshot(self.log(self.old_id).parent)
        self.assertEqual(self.labels("cell.py"), {"f": "[fresh]", "g": MOVED})
        self.assertEqual(self.found("teammate"), [self.old_id])
        self.assertIn(f"{self.old_id} {MOVED}", self.kb("lint").text)
        self.assertEqual(self.snapshot(self.log(self.old_id).parent), logs)
        self.edit("x * 2", "x * 3", "cell.py")
        self.assertIn(f"Carried {self.old_id} over", self.kb("repair").text)
        self.assertEqual(self.labels("cell.py")["g"], "[evidence changed: cell.py] symbol changed: g")
        self.assertEqual(self.note(self.old_id).status, "superseded")
        self.assertEqual(self.kb("repair").data["carriedOver"], [])

    def test_a_rewording_from_before_the_rename_replaces_its_copy_on_verify(self):
        self.teammate(hub(f="adds one"))
        self.rename()
        self.merge()
        self.assertEqual(self.kb("verify", id=self.old_id).data["label"], "[fresh]")
        self.assertEqual(self.said(), [("f", "adds one")])

    def test_what_both_sides_reworded_is_kept_until_one_is_retracted(self):
        self.rename(hub("cell.py", f="ours"))
        self.teammate(hub(f="theirs", g="doubles"))
        self.merge()
        self.kb("repair")
        self.assertEqual(self.said(), [("f", "ours"), ("g", "doubles"), ("f", "theirs")])
        self.assertIn("words it otherwise", self.kb("verify", id=self.old_id).text)
        self.put({"op": "retract", "id": self.old_id, "target": {"kind": "facet", "key": "f"}})
        self.assertEqual(self.said(), [("f", "ours"), ("g", "doubles")])

    def test_moving_back_joins_both_notes(self):
        self.rename()
        self.teammate(hub(g="doubles"))
        self.merge()
        self.git("mv", "cell.py", "tile.py")
        self.put(hub(h="roots"))
        self.assertEqual(self.labels(), dict.fromkeys("fgh", "[fresh]"))
        self.assertEqual([note.id for note in self.notebook().notes_on("tile.py")], [self.old_id])

    def test_a_note_superseded_on_purpose_stays_so(self):
        self.put({"op": "supersede", "id": self.old_id, "by": self.put(file_note("shop/fees.py"))})
        self.assertEqual(self.labels(), {})


class UndoTest(NotebookTest):
    def setUp(self):
        super().setUp()
        self.commit()
        self.ids = [self.put(file_note()), self.put(flow())]

    def move(self, old, new):
        self.git("mv", old, new)
        for note in (new, self.ids[1]):
            self.assertEqual(self.kb("verify", id=note).code, 0)

    def test_notes_follow_a_file_back_over_uncommitted_renames(self):
        self.move("tile.py", "b.py")
        self.move("b.py", "c.py")
        self.git("mv", "c.py", "tile.py")
        back = "[moved → tile.py] content unchanged"
        self.assertEqual(self.labels(), {"summary": back, "step 1": back})
        self.assertEqual(self.kb("verify", id="tile.py").data["id"], self.ids[0])

    def test_a_file_edited_on_its_way_back_is_not_fresh(self):
        self.move("tile.py", "b.py")
        self.git("mv", "b.py", "tile.py")
        self.edit("x + 1", "x + 2")
        self.assertIn("[evidence changed: tile.py]", self.labels()["summary"])

    def test_an_unrelated_file_under_the_former_name_gets_no_note(self):
        self.move("tile.py", "b.py")
        self.commit()
        self.commit({"tile.py": "print('unrelated')\n"})
        (self.root / "b.py").unlink()
        self.assertEqual(self.labels(), {})
