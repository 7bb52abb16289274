"""What two branches did to one note without seeing each other."""

import random

from coldstart.notebook.store import backup
from tests.notebook.support import NotebookTest, file_note, flow, hub, lesson


class MergeTest(NotebookTest):
    def merge(self, first, second):
        self.commit()
        self.git("checkout", "-qb", "side")
        first()
        self.commit()
        self.git("checkout", "-q", "main")
        second()
        self.commit()
        self.git("merge", "-q", "--no-edit", "side")
        self.git("branch", "-qD", "side")

    def assert_in_conflict(self, path, *texts):
        for page in (self.kb("lookup", path=path).text, self.cli("gs", path), self.kb("review").text):
            self.assertNotIn("[fresh]", page)
            for text in ("[in conflict]", *texts):
                self.assertIn(text, page)
        self.assertEqual(self.kb("lint", strict=True).code, 1)

    def test_two_summaries_until_a_write_settles_it(self):
        self.put(file_note())
        self.merge(
            *(lambda text=text: self.put(file_note(summary=text)) for text in ("Rounds up.", "Rounds down."))
        )
        self.put({"type": "file", "path": "tile.py", "incidentAliases": ["odd cents"]})
        self.assertEqual(self.kb("verify", id="tile.py").code, 1)
        self.git("mv", "tile.py", "cell.py")
        self.put(hub("cell.py", f="adds"))
        self.edit("x + 1", "x + 2", "cell.py")
        self.assert_in_conflict("cell.py", "Rounds up.", "Rounds down.")
        self.put(file_note("cell.py", "Rounds down."))
        self.assertEqual(self.labels("cell.py")["summary"], "[fresh]")

    def test_two_lessons_under_one_title(self):
        said = {"tile.py": "Tiles round up.", "shop/fees.py": "Fees round down."}
        self.put(hub(h="roots"))
        self.put({"op": "retract", "path": "tile.py", "target": {"kind": "note"}})
        self.merge(*(lambda p=p: self.put(lesson("Mind the rounding", said[p], anchors=[p])) for p in said))
        for path, text in said.items():
            self.assertEqual([claim.text for claim in self.notebook().claims_on(path)], [text])
            self.assert_in_conflict(path, *said.values())

    def test_two_sets_of_steps(self):
        flow_id = self.put(flow())
        steps = [
            {"id": flow_id, "steps": [{"path": "tile.py", "role": role}]} for role in ("sums", "averages")
        ]
        self.merge(lambda: self.put(steps[0]), lambda: self.put(steps[1]))
        self.assert_in_conflict("tile.py", "sums", "averages")

    def test_verifying_a_lesson_does_not_vouch_for_the_other_branchs_words(self):
        note_id = self.put(lesson())
        for turn, order in enumerate((1, -1)):

            def verify(turn=turn):
                self.edit("days * ", f"days * {turn} * ", "shop/fees.py")
                self.kb("verify", id=note_id)

            self.merge(
                *[verify, lambda turn=turn: self.put({"id": note_id, "body": f"Wording {turn}."})][::order]
            )
            self.assertEqual(self.notebook().state_of(self.note(note_id)), "changed")
            self.kb("verify", id=note_id)

    def test_verifying_does_not_undo_the_other_branchs_retraction(self):
        note_id = self.put(lesson())
        self.edit("25", "30", "shop/fees.py")
        retraction = {"op": "retract", "id": note_id, "target": {"kind": "note"}}
        self.merge(lambda: self.put(retraction), lambda: self.kb("verify", id=note_id))
        self.assertEqual(self.labels("shop/fees.py"), {})

    def test_a_retraction_on_a_renamed_notes_old_log_holds(self):
        self.put(hub(f="adds", g="doubles", h="roots"))
        cases = (
            ("tile.py", "b.py", {"kind": "facet", "key": "f"}, 1, "gh"),
            ("b.py", "c.py", {"kind": "facet", "key": "g"}, -1, "h"),
            ("c.py", "d.py", {"kind": "note"}, 1, ""),
        )
        for old, new, target, order, left in cases:

            def rename(old=old, new=new):
                self.git("mv", old, new)
                self.kb("verify", id=new)

            retraction = {"op": "retract", "path": old, "target": target}
            self.merge(*[rename, lambda spec=retraction: self.put(spec)][::order])
            self.assertEqual((self.labels(new), self.labels(old)), (dict.fromkeys(left, "[fresh]"), {}))
        self.put(hub("d.py", h="roots"))
        self.assertEqual(self.labels("d.py"), {"h": "[fresh]"})


class RandomGitTest(NotebookTest):
    """Two clones and a worktree. Each text is checked against one value of RATE, which it then names."""

    files = (
        ("rates.py", "RATE = 0\n"),
        ("cart.py", "from rates import RATE\n\n\ndef tax():\n    return RATE\n"),
    )
    OPERATIONS = (
        "clean -qfdx", "stash -qu", "stash pop", "stash drop", "reset -q --hard", "checkout -q -- .",
        "pull -q --no-rebase --no-edit origin main", "pull -q --rebase origin main", "push -q origin HEAD:main",
        "reset -q --hard HEAD~",
    )  # fmt: skip

    def test_no_acknowledged_record_is_lost_and_no_unchecked_claim_is_fresh(self):
        self.cli("kb", "init", "--client", "other")
        self.commit()
        origin, self.shown_fresh = self.root, 0
        for seed in range(2):
            folder = self.scratch / str(seed)
            self.git("clone", "-q", "--bare", str(origin), str(folder / "hub"))
            for name in "ab":
                self.git("clone", "-q", str(folder / "hub"), str(folder / name))
            self.git("worktree", "add", "-q", str(folder / "w"), cwd=folder / "a")
            self.play(random.Random(seed), folder)
        self.assertGreater(self.shown_fresh, 20)

    def play(self, chance, folder):
        written, self.checked = {"a": [], "b": []}, set()
        for turn in range(60):
            name = chance.choice("abw")
            self.root, text = folder / name, f"Text {turn}."
            action = chance.choice(
                ["write"] * 4 + ["git"] * 4 + ["commit"] * 2 + ["edit", "verify", "restore"]
            )
            if action == "write":
                self.write_one(chance, text)
                written["b" if name == "b" else "a"].append(text)
            elif action == "git":
                self.try_git(chance.choice(self.OPERATIONS))
            elif action == "commit":
                self.commit()
                self.try_git("pull -q --no-rebase --no-edit origin main")
                self.try_git("push -q origin HEAD:main")
            elif action == "edit":
                self.write({"rates.py": f"RATE = {turn}\n"})
            elif action == "restore":
                self.kb("restore")
            elif self.claims():
                claims = [claim for claim in self.claims() if claim.id == self.claims()[0].id]
                self.kb("verify", id=claims[0].id)
                self.checked.update((claim.text, self.rate()) for claim in claims if not claim.rivals)
            for claim in self.claims():
                if claim.state in ("fresh", "usable"):
                    self.assertIn((claim.text, self.rate()), self.checked, (turn, claim.name))
                    self.shown_fresh += 1
        self.git("worktree", "remove", "--force", str(folder / "w"), cwd=folder / "a")
        for name, texts in written.items():
            self.root = folder / name
            self.kb("restore")
            kept = self.git("log", "-p", "-m", "--exclude=refs/stash", "--all")
            kept += "".join(path.read_text() for path in self.root.rglob(".raw/*.jsonl"))
            self.assertEqual([text for text in texts if text not in kept], [])
            self.assertEqual(backup.lost(str(self.root)), {})

    def write_one(self, chance, text):
        anchors = [{"path": "cart.py", "symbols": ["tax"]}]
        specs = [
            hub("cart.py", tax=text),
            lesson("Mind it", text, id="mind-it", anchors=anchors),
            flow(id="way", steps=[{**anchors[0], "role": text}]),
            flow(id="way", steps=[{**anchors[0], "role": text}], invariants=[text]),
        ]
        self.put(chance.choice(specs), force=True)
        self.checked.add((text, self.rate()))

    def try_git(self, words):
        """What stops half-way is aborted, as a hurried user would."""
        for attempt in (words, "merge --abort", "rebase --abort", "reset -q --merge"):
            try:
                self.git(*attempt.split())
                return
            except AssertionError:
                continue

    def claims(self):
        notebook = self.notebook()
        return notebook.claims_on("cart.py") if notebook else []

    def rate(self):
        return (self.root / "rates.py").read_text()
