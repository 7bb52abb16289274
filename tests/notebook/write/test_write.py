"""``kb write``: what is refused, what is held back, and what is stored."""

import json
import os
import unittest

from coldstart.notebook import commands
from coldstart.notebook.store import layout, limits
from coldstart.notebook.write.credentials import credential_in
from tests.notebook.support import FEES, NotebookTest, absence, file_note, flow, hub, lesson


class RefusalTest(NotebookTest):
    def test_a_bad_spec_names_its_field_and_writes_nothing(self):
        (self.scratch / "x").write_text("outside")
        self.write({".git/config": "[core]\n"})
        cases = [
            (None, "a spec must be"),
            ({"title": "x"}, "type:"),
            ({"type": "memo"}, "type:"),
            ({"op": "delete"}, "op:"),
            (file_note("../x"), "path: ../x is not among"),
            (file_note(str(self.scratch / "x")), "path:"),
            (file_note(".git/config"), "path:"),
            (file_note("a\0b"), "path:"),
            (file_note("shop"), "path: shop is not a regular file"),
            (file_note("nothing.py"), "path: nothing.py does not exist"),
            (
                file_note(symbols=["valid"]),
                "symbols: tile.py does not contain valid. Did you mean Tile.validate?",
            ),
            (file_note(symbols=["Cell.validate"]), "symbols:"),
            (file_note("fees.py"), "path: fees.py does not exist. Did you mean shop/fees.py?"),
            (file_note(summary=" "), "summary:"),
            (file_note(summary=3), "summary:"),
            (file_note(sumary="x"), "sumary: not a field. Did you mean summary?"),
            (file_note(id="other"), "id:"),
            (file_note(steps=[]), "steps:"),
            (file_note(verified=True), "verified:"),
            (file_note(summary="x" * limits.NOTE_BYTES), "the spec is over 64 KB"),
            (file_note(summary="\ud800"), "summary:"),
            (hub(nothing="x"), "facets[0].symbol:"),
            (hub(f=" "), "facets[0].detail:"),
            ({**hub(f="x"), "type": "file-single"}, "facets:"),
            ({**hub(f="x"), "character": "single"}, "character:"),
            (flow(title=""), "title:"),
            (flow(steps=[]), "steps:"),
            (flow(steps=[{"path": "tile.py"}]), "steps[0].role:"),
            (flow(steps=[{"path": "../x", "role": "r"}]), "steps[0].path:"),
            (flow(id="../x"), "id:"),
            (lesson(kind="hunch"), "kind:"),
            (lesson(kind=None), "kind:"),
            (lesson(body=""), "body:"),
            (lesson(kind="absence"), "scope.terms:"),
            (absence(), "scope.terms:"),
            ({"op": "retract", "id": "none", "target": {"kind": "note"}}, "id: there is no note none"),
            ({"op": "retract", "id": "none", "target": {"kind": "step"}}, "target.kind:"),
        ]
        before = self.snapshot()
        for spec, opening in cases:
            with self.subTest(opening):
                self.assertEqual(self.refusal(spec)[: len(opening)], opening)
        self.assertEqual(self.snapshot(), before)

    def test_a_batch_writes_what_is_sound_and_exits_non_zero(self):
        answer = self.send([file_note(), file_note("nothing.py"), lesson(), lesson()])
        statuses = [result["status"] for result in answer.data["results"]]
        self.assertEqual((answer.code, statuses), (1, ["written", "error", "written", "candidates"]))
        self.assertEqual(self.send([flow(), lesson()]).code, 3)
        self.assertIn("a batch holds", self.refusal([]))
        self.assertIn("a batch holds", self.refusal([{}] * (limits.BATCH_SPECS + 1)))

    def test_a_credential_is_refused_and_not_echoed(self):
        self.write({".env.local": "DB_PASSWORD=Tr0ub4dor\n"})
        for secret in ("ghp_" + "a1" * 18, "Tr0ub4dor"):
            answer = self.send([lesson(title=f"Log in with {secret}")])
            self.assertIn("title: holds a", answer.text)
            self.assertNotIn(secret, answer.text + json.dumps(answer.data))

    def test_a_failed_append_is_not_reported_as_written(self):
        self.put(lesson())
        self.log(layout.file_note_id("tile.py")).mkdir()
        self.assertIn("is not a regular file", self.refusal(file_note()))


class JoinedBatchTest(NotebookTest):
    def test_specs_on_one_file_are_written_together_and_answered_each_on_its_own(self):
        batch = [hub(f="adds"), hub(nothing="?"), lesson(), hub(g="doubles"), hub(f="sums"), hub(h="roots")]
        results = self.send(batch).data["results"]
        self.assertEqual([row["status"][0] for row in results], list("wewwcw"))
        self.assertEqual(self.labels(), dict.fromkeys("fgh", "[fresh]"))
        note_id = self.send([file_note("shop/fees.py", text) for text in "ABC"]).data["results"][0]["id"]
        described = self.notebook().describe(self.note(note_id))
        self.assertEqual(
            ([entry["text"] for entry in described["history"]], described["label"]), (list("ABC"), "[fresh]")
        )


class CredentialTest(unittest.TestCase):
    def test_evident_credentials(self):
        for text in (
            "key AKIA" + "ABCDEFGH23456789",
            "-----BEGIN RSA PRIVATE " + "KEY-----\nMIIEowIBAAKCAQEA",
            "postgres://shop:" + "hunter2@db/shop",
            'password = "' + 'hunter2hunter2"',
            "API_KEY=" + "9f8e7d6c5b4a39281706",
            "Authorization: Bearer " + "abc123" * 5,
            "sk-" + "ant-" + "x1" * 20,
        ):
            self.assertTrue(credential_in(text, {}), text)

    def test_talk_about_credentials(self):
        for text in (
            "The password is hashed with argon2id; the token is base64-encoded.",
            "password = request.form['password']",
            "SECRET_KEY: settings.SECRET_KEY, token=${GITHUB_TOKEN}",
            "postgres://user:password@host and redis://:${PASS}@cache",
            "Files that begin with -----BEGIN PRIVATE KEY----- are skipped.",
            "The secret is 32-byte random data; token: oauth2_token; commit 9f8e7d6c5b4a39281706",
            "task-runner-configuration-for-the-nightly-2-builds",
        ):
            self.assertEqual(credential_in(text, {}), "", text)


class GateTest(NotebookTest):
    def test_near_duplicates_are_held_until_into_or_new(self):
        first = self.put(lesson())
        for again in (
            lesson("Fee is in cents", "Something else."),
            lesson("Do not pass euros", "The fee wants cents, so passing euros undercharges.", anchors=[]),
            lesson("Amounts: cents only", "Euros give a fee that is far too small."),
        ):
            answer = self.send(again)
            self.assertEqual((answer.code, answer.data["candidates"][0]["id"]), (3, first), again)
        self.assertEqual(self.put(lesson("Amounts are cents"), into=first), first)
        self.assertEqual(self.note(first).aliases, ["Fees are in cents"])
        self.assertEqual(self.put(lesson(), new=True), first + "-2")

    def test_unrelated_notes_pass_though_they_share_words_files_or_a_symbol(self):
        steps = [{**step, "role": "reverses the payment"} for step in flow()["steps"]]
        answer = self.send([
            lesson(), flow(),
            lesson("Negative days give a credit", "Nothing clamps the day count, so early returns pay out."),
            lesson("Fees are shown with two decimals", "The receipt template formats them.", anchors=[]),
            flow("How a fee is refunded", steps=steps, identityAliases=["refund"]),
        ])  # fmt: skip
        self.assertEqual(answer.code, 0, answer.text)

    def test_japanese(self):
        first = self.put(lesson("延滞料金はセント単位", "ユーロで渡すと請求額が百分の一になる。"))
        self.assertEqual(
            self.send(lesson("延滞料金の単位はセント", "ユーロで渡すと請求額が小さくなる。")).code, 3
        )
        self.assertNotEqual(
            self.put(lesson("早期返却で払い戻しが起きる", "日数が負になっても丸めない。")), first
        )

    def test_a_fresh_facet_is_not_overwritten_unasked(self):
        note_id = self.put(hub(Tile_validate="never fails"))
        self.assertEqual(self.send(hub(validate="always true"), new=True).code, 3)
        self.put(hub(validate="always true"), into=note_id)
        self.assertEqual(self.note(note_id).facets, [{"symbol": "Tile.validate", "detail": "always true"}])


class StoringTest(NotebookTest):
    def test_every_spelling_of_a_path_is_one_note(self):
        spellings = ("shop/fees.py", "./shop/fees.py", "shop\\fees.py", str(self.root / "shop/fees.py"))
        self.assertEqual(
            {self.put(file_note(path)) for path in spellings}, {layout.file_note_id("shop/fees.py")}
        )

    def test_retracted_and_superseded_notes_are_not_served(self):
        old, new = self.put(flow()), self.put(flow("How cents are added up"), new=True)
        self.put(file_note())
        self.assertIn("by:", self.refusal({"op": "supersede", "id": old, "by": "nothing"}))
        self.put({"op": "supersede", "id": old, "by": new})
        self.put({"op": "retract", "path": "tile.py", "target": {"kind": "note"}})
        self.assertEqual(self.found("charging arithmetic"), [new])
        self.assertEqual([claim.id for claim in self.notebook().claims_on("tile.py")], [new])
        self.assertIn(f"Update {new} instead", self.refusal({"id": old, "summary": "more"}))

    def test_a_new_note_on_a_file_does_not_revive_what_was_retracted(self):
        note_id = self.put(hub(f="wrong"))
        self.put({"op": "retract", "id": note_id, "target": {"kind": "note"}})
        self.put(file_note())
        self.assertEqual(self.labels(), {"summary": "[fresh]"})

    def test_retracting_names_something_that_the_note_has(self):
        note_id = self.put(hub(f="adds", Tile_validate="never fails"))
        spec = {"op": "retract", "id": note_id, "target": {"kind": "facet", "key": "g"}}
        self.assertIn("It has: f, Tile.validate.", self.refusal(spec))
        self.put({**spec, "target": {"kind": "facet", "key": "validate"}})
        self.assertEqual(list(self.labels()), ["f"])

    def test_a_note_cannot_be_blanked_by_an_update(self):
        self.put(file_note())
        self.assertIn("summary: is blank", self.refusal(file_note(summary="")))

    def test_no_line_of_an_ignored_file_is_hashed_on_its_own(self):
        self.commit({".gitignore": "private/\n", "private/settings.py": "PIN = 1234\n"})
        answer = self.send(file_note("private/settings.py", symbols=["PIN"]))
        self.assertIn("git ignores private/settings.py", answer.text)
        self.assertNotIn("spans", self.log(answer.data["id"]).read_text())

    def test_a_dropped_step_takes_its_anchor_along(self):
        note_id = self.put(flow())
        self.put({"id": note_id, "steps": flow()["steps"][1:]})
        self.assertEqual(self.note(note_id).paths, ["shop/fees.py"])

    def test_a_facet_links_to_a_flow_by_its_title(self):
        spec = hub(f="adds")
        spec["facets"][0]["flows"] = ["how a FEE  is charged"]
        note_id = self.send([flow(), spec]).data["results"][1]["id"]
        self.assertEqual(self.note(note_id).facets[0]["flows"], ["how-a-fee-is-charged"])

    def test_a_record_follows_one_from_a_clock_that_runs_ahead(self):
        note_id = self.put(lesson())
        for ahead in ("2100-01-01T00:00:00.999Z", "9999-12-31T23:59:59.999Z", "never"):
            self.append(note_id, {"ts": ahead, "body": "theirs"})
            self.put({"id": note_id, "body": "ours"})
            self.assertEqual(self.note(note_id).body, "ours")

    def test_the_guides_examples_are_accepted(self):
        self.write({"shop/fees.py": FEES, "shop/loans.py": "def check_in(): pass\n"})
        examples = [json.loads(line) for line in commands.write_guide().text.split("\n") if line[:1] == "{"]
        answer = self.send(examples)
        self.assertEqual((answer.code, answer.data["written"]), (0, 5))
        self.assertNotIn("warning", answer.text)


class CommandLineTest(NotebookTest):
    def test_specs_as_people_save_them(self):
        text = json.dumps(file_note(summary="料金 café"), indent=2, ensure_ascii=False).replace("\n", "\r\n")
        for encoding in ("utf-8-sig", "utf-16"):
            (self.scratch / "spec.json").write_bytes(text.encode(encoding))
            note_id = self.kb("write", file=str(self.scratch / "spec.json")).data["id"]
            self.assertEqual(self.note(note_id).summary, "料金 café")

    def test_a_fence_a_comment_and_a_trailing_comma_are_passed_over(self):
        (self.scratch / "spec.json").write_text(f"```json\n// one\n[{json.dumps(lesson())},]\n```\n")
        self.assertEqual(self.kb("write", file=str(self.scratch / "spec.json")).data["written"], 1)

    def test_exit_codes_and_json(self):
        for words, code in (("search x", 0), ("search", 1), ("lookup", 1), ("lookup a", 2), ("lint", 2)):
            done = self.run_cli("kb", *words.split(), "--json")
            self.assertEqual((done.returncode, type(json.loads(done.stdout))), (code, dict), words)
        self.assertEqual(self.json("kb", "status"), {"notes": [], "paths": []})
        self.assertIn('"type":"flow"', self.cli("kb", "write"))
        spec = json.dumps(lesson())
        self.assertEqual(self.cli("kb", "write", "-", stdin=spec), "kb write: put → fees-are-in-cents\n")
        held = self.run_cli("kb", "write", "-", "--json", stdin=spec)
        self.assertEqual((held.returncode, json.loads(held.stdout)["status"]), (3, "candidates"))
        self.assertIn("line 2, column 1", self.run_cli("kb", "write", "-", stdin='{"a":\n}').stderr)
        self.assertEqual(self.run_cli("kb", "lookup", "tile.py").returncode, 2)

    def test_only_the_work_tree_and_the_temp_folder_need_to_be_writable(self):
        self.commit()
        for in_the_way in (self.scratch / "file", self.root / ".git" / "coldstart"):
            in_the_way.touch()
        git_files = {path: path.stat().st_mtime_ns for path in (self.root / ".git").rglob("*")}
        no_home = {"COLDSTART_HOME": os.path.join(self.scratch, "file", "home")}
        self.cli("kb", "write", "-", stdin=json.dumps(lesson()), env=no_home)
        self.assertIn("[fresh]", self.cli("kb", "search", "cents", env=no_home))
        self.assertEqual(
            {path: path.stat().st_mtime_ns for path in (self.root / ".git").rglob("*")}, git_files
        )
