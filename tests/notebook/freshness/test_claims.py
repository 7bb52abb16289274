"""Each claim is judged against its file as that was when the claim was verified."""

import hashlib
import json
import zlib
from unittest import mock

from coldstart.notebook.store import layout
from tests.notebook.support import TILE, NotebookTest, absence, file_note, flow, hub, lesson

CHANGED = "[evidence changed: tile.py]"
USABLE = "[usable: tile.py changed, but not what this rests on]"


def node_hash(text):
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()[:12]


class ClaimTest(NotebookTest):
    def test_updating_one_facet_leaves_the_others_stale(self):
        self.put(hub(f="adds", g="doubles", h="roots"))
        self.edit("x + 1", "x + 2")
        self.edit("def g(x):\n    return x * 2\n", "")
        self.put(hub(h="takes the square root"))
        expected = {"f": f"{CHANGED} symbol changed: f", "g": f"{CHANGED} symbol gone: g", "h": "[fresh]"}
        self.assertEqual(self.labels(), expected)

    def test_a_method_may_be_named_as_its_language_writes_it(self):
        cases = [
            ("a.js", "Tile.prototype.save", "function Tile() {}\nTile.prototype.save = function () { 1 }\n"),
            ("a.go", "(*Tile).Save", "package a\ntype Tile struct{}\nfunc (t *Tile) Save() { f(1) }\n"),
        ]
        for path, symbol, text in cases:
            self.write({path: text})
            self.put(file_note(path, symbols=[symbol]))
            self.edit("1", "2", path)
            self.assertIn(f"symbol changed: {symbol}", self.labels(path)["summary"])

    def test_lines_added_at_the_end_of_a_symbol_change_it(self):
        self.put(file_note(symbols=["Tile"]))
        self.write({"tile.py": TILE + "    size = 3\n"})
        self.assertEqual(self.labels(), {"summary": f"{CHANGED} symbol changed: Tile"})

    def test_line_endings_make_no_difference(self):
        forms = [TILE, TILE.replace("\n", "\r\n"), TILE.replace("\n", "\r\n", 3)]
        for number, written in enumerate(forms):
            self.write({"tile.py": written.encode()})
            self.put(file_note(summary=f"Wording {number}."))
            for read in forms:
                self.write({"tile.py": read.encode()})
                self.assertEqual(self.labels(), {"summary": "[fresh]"})

    @mock.patch("coldstart.repo.fingerprint._FINE_TICK_NS", 0)
    def test_the_remembered_hash_of_a_large_file_does_not_outlive_an_edit(self):
        self.write({"tile.py": TILE + "# padding\n" * 20_000})
        self.put(file_note())
        self.assertEqual(self.labels(), {"summary": "[fresh]"})
        self.edit("x + 1", "x + 2")
        self.assertEqual(self.labels(), {"summary": CHANGED})

    def test_any_file_works_without_symbol_detail(self):
        self.write({"a.nim": "fn main() {}\n", "logo.bin": b"\0\r\n"})
        self.put(file_note("a.nim", symbols=["main"]))
        self.put(file_note("logo.bin"))
        self.write({"a.nim": "fn main() { }\n", "logo.bin": b"\0\n"})
        self.assertEqual(self.labels("a.nim"), {"summary": "[evidence changed: a.nim]"})
        self.assertEqual(self.labels("logo.bin"), {"summary": "[evidence changed: logo.bin]"})

    def test_a_symbol_is_not_called_unchanged_when_its_secret_value_is_hidden(self):
        self.write({".env": "DB_HOST=one\n"})
        self.put(file_note(".env", symbols=["DB_HOST"]))
        self.write({".env": "DB_HOST=two\n"})
        self.assertEqual(self.labels(".env"), {"summary": "[evidence changed: .env]"})

    def test_a_stamp_of_3_0_is_judged_anew_where_git_has_the_text_and_else_by_its_spans(self):
        def span(first, last):
            lines = TILE.split("\n")[first - 1 : last]
            return f"{len(lines)}:{zlib.crc32(lines[0].encode()) & 0xFFFF:04x}:{node_hash(chr(10).join(lines))[7:17]}"

        spans = {"f": span(4, 6), "g": span(8, 10), "h": span(12, 13)}
        anchor = {"path": "tile.py", "hash": node_hash(TILE), "spans": spans, "by": "3.0.0"}
        facets = [{"symbol": symbol, "detail": "does"} for symbol in spans]
        self.append(layout.file_note_id("tile.py"), {"type": "file", "facets": facets, "anchors": [anchor]})
        self.edit("x * 2", "x * 3")
        verdicts = [
            (claim.state, *claim.symbol_states.values()) for claim in self.notebook().claims_on("tile.py")
        ]
        self.assertEqual(verdicts, [("changed", "unknown"), ("changed", "changed"), ("changed", "unchanged")])
        self.commit({"tile.py": TILE})
        self.edit("x * 2", "x * 4")
        self.assertEqual(self.labels(), {"f": USABLE, "g": f"{CHANGED} symbol changed: g", "h": USABLE})

    def test_the_node_tools_records_are_judged_per_claim_too(self):
        self.commit()
        head, note_id = self.git("rev-parse", "HEAD")[:12], layout.file_note_id("tile.py")
        changed = TILE.replace("x + 1", "x + 2")
        for symbols, text, ts in (("fg", TILE, "2001"), ("h", changed, "2002")):
            anchors = [{"path": "tile.py", "hash": node_hash(text), "head": head}]
            facets = [{"symbol": symbol, "detail": "does"} for symbol in symbols]
            self.append(note_id, {"type": "file", "ts": ts, "facets": facets, "anchors": anchors})
        self.write({"tile.py": changed})
        expected = {
            "f": f"{CHANGED} symbol changed: f",
            "g": USABLE,
            "h": "[fresh]",
        }
        self.assertEqual(self.labels(), expected)

    def test_aliases_and_repeated_steps_do_not_refresh_a_claim(self):
        self.put(file_note())
        flow_id = self.put(flow())
        self.edit("x + 1", "x + 2")
        self.put({"type": "file", "path": "tile.py", "incidentAliases": ["off by one"]})
        answer = self.send(flow(id=flow_id))
        self.assertIn("still not fresh: step 1", answer.text)
        self.assertEqual(self.labels(), {"summary": CHANGED, "step 1": f"{CHANGED} symbol changed: f"})
        self.assertEqual(self.found("off by one"), [layout.file_note_id("tile.py")])

    def test_only_the_files_said_to_be_verified_are_stamped(self):
        self.put(flow(verified=["shop/fees.py"]))
        self.assertEqual(self.labels(), {"step 1": "[never verified: tile.py]"})
        self.assertEqual(self.labels("shop/fees.py"), {"step 2": "[fresh]"})

    def test_a_hash_in_a_spec_is_not_trusted(self):
        forged = {"path": "tile.py", "hash": node_hash(TILE)}
        self.put(lesson(anchors=[forged], verified=[]))
        self.assertEqual(self.labels(), {"anchor": "[never verified: tile.py]"})

    def test_every_surface_says_that_the_evidence_changed(self):
        note_id = self.put(file_note(symbols=["f"]))
        self.edit("x + 1", "x + 2")
        pages = [
            self.kb("search", words=["arithmetic"]), self.kb("lookup", path="tile.py"), self.kb("status"),
            self.kb("status", paths=["tile.py"]), self.kb("lint"), self.kb("diff", id=note_id),
        ]  # fmt: skip
        for text in [page.text for page in pages] + [self.cli("find", "tile"), self.cli("gs", "tile.py")]:
            self.assertIn(f"{CHANGED} symbol changed: f", text)

    def test_a_text_rests_on_all_the_anchors_of_its_note(self):
        fees = "shop/fees.py"
        self.put(lesson(anchors=[{"path": "tile.py", "symbols": ["f"]}, {"path": fees}]))
        self.put(file_note(fees, anchors=[{"path": "tile.py", "symbols": ["f"]}]))
        self.edit("x + 1", "x + 2")
        pages = [self.cli("gs", fees), self.cli("find", "late_fee"), self.kb("status", paths=[fees]).text]
        for page in [*pages, json.dumps(self.kb("lookup", path=fees).data)]:
            self.assertIn(CHANGED, page)
            self.assertNotIn("[fresh]", page)
        self.assertIn(f"arithmetic. {CHANGED}", self.kb("lookup", path=fees).text)
        self.assertIn(CHANGED, self.kb("diff", id=fees, symbol="summary").text)
        states = {(claim.state, claim.file_state) for claim in self.notebook().claims_on(fees)}
        self.assertEqual(states, {("changed", "fresh")})

    def test_a_flow_is_stale_although_its_step_on_this_file_is_fresh(self):
        self.put(flow())
        self.edit("x + 1", "x + 2")
        [row] = self.kb("lookup", path="shop/fees.py").data["flows"]
        self.assertEqual((row["state"], row["steps"][0]["state"]), ("changed", "fresh"))


class AbsenceTest(NotebookTest):
    def label(self):
        notebook = self.notebook()
        return notebook.label_of(notebook.note("nothing-is-resent"))

    def test_the_search_is_run_again(self):
        self.put(absence("resend_mail", globs=["shop/**"]))
        self.write({"other/shop/a.py": "resend_mail()\n"})
        self.assertEqual(self.label(), "[absence holds]")
        self.write({"shop/mail.py": "def resendMail(): pass\n"})
        self.assertEqual(self.label(), "[absence STALE: now in shop/mail.py]")
        self.assertEqual(self.kb("verify", id="nothing-is-resent").code, 1)
        self.write({"shop/mail.py": "def send(): pass\n"})
        self.assertEqual(self.label(), "[absence holds]")

    def test_large_text_files_are_searched_and_those_too_large_are_named(self):
        filler = "nothing here\n" * 200_000
        self.write({"big.txt": filler, "film.bin": b"\0\0\1\1" * 800_000})
        with mock.patch("coldstart.notebook.store.limits.SEARCHED_FILE_BYTES", 2 << 20):
            self.put(absence("retry"))
            self.assertEqual(self.label(), "[absence not re-verified] Not searched: big.txt (over 2 MB).")
        self.assertEqual(self.label(), "[absence holds]")
        self.write({"big.txt": filler + "retry\n"})
        self.assertEqual(self.label(), "[absence STALE: now in big.txt]")

    def test_what_init_wrote_is_not_searched_but_the_users_settings_are(self):
        self.cli("init", "--experience", "mcp", "--client", "claude,cursor,codex,gemini,opencode,copilot")
        for term in ("timeout", "notebook", "skills", "args"):
            self.put(absence(term) | {"id": "nothing-is-resent"})
            self.assertEqual(self.label(), "[absence holds]", term)
        settings = self.root / ".claude/settings.json"
        settings.write_text(settings.read_text().replace("{", '{"args": 1,', 1))
        self.assertEqual(self.label(), "[absence STALE: now in .claude/settings.json]")

    def test_it_holds_only_if_all_of_its_scope_was_read(self):
        self.commit({"mail/send.py": "retry()\n", "old/gbk.txt": "库存不足".encode("gbk")})
        self.git("sparse-checkout", "set", "shop", "old")
        self.git("init", "-q", "shop/vendored")
        for terms, globs, reason in (
            ("retry", [], "mail (outside the sparse checkout)"),
            ("retry", ["mail/*.py"], "mail (outside"),
            ("retry", ["shop/**"], "shop/vendored (a nested clone"),
            ("库存", ["old/**"], "old/gbk.txt (not decodable"),
            ("retry", ["old/**"], "[absence holds]"),
        ):
            self.put(absence(terms, globs=globs) | {"id": "nothing-is-resent"})
            self.assertIn(reason, self.label())
        self.write({".gitattributes": "old/* working-tree-encoding=GBK\n"})
        self.put(absence("库存") | {"id": "nothing-is-resent"})
        self.assertEqual(self.label(), "[absence STALE: now in old/gbk.txt]")

    def test_a_scope_that_covers_nothing_confirms_nothing(self):
        self.assertIn("covers no file", self.send(absence("retry", globs=["shoop/**"])).text)
        self.assertNotIn("holds", self.label())

    def test_the_lessons_own_spec_file_is_no_match(self):
        self.write({"spec.json": '{"kind": "absence", "scope": {"terms": ["retry"]}}'})
        self.put(absence("retry"))
        self.assertEqual(self.label(), "[absence holds]")


class RenameTest(NotebookTest):
    def setUp(self):
        super().setUp()
        self.commit()
        self.note_id = self.put(hub(f="adds", Tile_validate="never fails"))
        self.flow_id = self.put(flow())
        self.labels()

    def test_lookup_by_a_short_name_and_after_git_mv(self):
        self.assertIn("Tile.validate: never fails", self.kb("lookup", path="tile.py", symbol="validate").text)
        self.git("mv", "tile.py", "shop/cell.py")
        answer = self.kb("lookup", path="cell.py", symbol="validate")
        self.assertEqual([facet["symbol"] for facet in answer.data["fileNote"]["facets"]], ["Tile.validate"])
        self.assertIn("[moved → shop/cell.py]", answer.text)
        self.assertEqual(self.found("cell.py")[0], self.note_id)
        self.assertEqual(self.kb("lint", strict=True).code, 0)
        self.assertIn("shop/cell.py", self.notebook().paths_mentioning("add"))
        self.assertEqual(self.notebook().noted_paths(), {"shop/cell.py", "shop/fees.py"})

    def test_a_chain_of_renames_with_edits(self):
        for old, new in (("tile.py", "b.py"), ("b.py", "c.py")):
            (self.root / old).rename(self.root / new)
            self.edit("import math", f"import math  # {new}", new)
            expected = f"[usable: {new} changed, but not what this rests on] moved from tile.py"
            self.assertEqual(self.labels(new)["f"], expected)
            self.commit()
        with mock.patch.dict("os.environ", COLDSTART_HOME=str(self.scratch / "empty")):
            self.assertEqual(self.labels("c.py")["f"], expected)

    def test_a_deleted_file_is_not_taken_for_an_unrelated_new_one(self):
        (self.root / "tile.py").unlink()
        self.commit({"other.py": "import math\nprint('something else entirely')\n"})
        self.assertEqual(self.labels("other.py"), {})
        self.assertEqual(self.labels()["f"], "[anchor missing: tile.py]")
        self.assertEqual(self.kb("search", words=["tiles"], json=True).data["hits"][-1]["tier"], "inactive")

    def test_two_equal_copies_name_neither(self):
        (self.root / "tile.py").unlink()
        self.write({"a.py": TILE, "b.py": TILE})
        self.assertEqual(self.notebook().vanished, {"tile.py": ""})

    def test_writing_at_the_new_path_continues_the_note_with_its_stamps(self):
        self.git("mv", "tile.py", "cell.py")
        self.edit("x + 1", "x + 2", "cell.py")
        self.assertIn("has moved. Give cell.py", self.refusal(hub(h="roots")))
        new_id = self.put(hub("cell.py", h="roots"))
        self.assertEqual(self.note(self.note_id).superseded_by, new_id)
        labels = self.labels("cell.py")
        self.assertEqual(
            (labels["f"], labels["h"]), ("[evidence changed: cell.py] symbol changed: f", "[fresh]")
        )
        self.assertIn("+    return x + 2", self.kb("diff", id="cell.py").text)

    def test_verify_records_the_new_path_and_the_way_back(self):
        for old, new in (("tile.py", "cell.py"), ("cell.py", "tile.py")):
            self.git("mv", old, new)
            self.kb("verify", id=new)
            self.kb("verify", id=self.flow_id)
            self.assertEqual(self.labels(new), dict.fromkeys(["f", "Tile.validate", "step 1"], "[fresh]"))
            self.assertEqual(self.notebook().vanished, {})
            self.commit()


class MendingTest(NotebookTest):
    def test_diff_is_narrowed_to_the_symbols_and_verify_stamps_only_what_is_named(self):
        self.commit()
        note_id = self.put(hub(f="adds", h="roots"))
        self.edit("x + 1", "x + 2")
        self.edit("x * 2", "x * 3")
        page = self.kb("diff", id=note_id).text
        self.assertIn("@@ f line 4\n def f(x):\n-    return x + 1\n+    return x + 2\n", page)
        self.assertNotIn("x * 3", page)
        self.assertIn("x * 3", self.kb("diff", id=note_id, full=True).text)
        self.kb("verify", id=note_id, symbol="h")
        self.assertEqual(self.labels(), {"f": f"{CHANGED} symbol changed: f", "h": "[fresh]"})
        self.kb("verify", id="tile.py")
        self.assertEqual(self.kb("diff", id=note_id).text, f"{note_id} [fresh]")

    def test_diff_finds_a_version_that_was_committed_after_the_note(self):
        self.commit()
        self.edit("x + 1", "x + 2")
        note_id = self.put(file_note(symbols=["f"]))
        self.commit()
        self.edit("x + 2", "x + 3")
        self.assertIn("-    return x + 2\n+    return x + 3", self.kb("diff", id=note_id).text)

    def test_diff_says_when_it_cannot_tell(self):
        note_id = self.put(file_note(symbols=["f"]))
        self.edit("x + 1", "x + 2")
        self.assertIn("is not known. Read tile.py: f 4-5.", self.kb("diff", id=note_id).text)
        self.commit()
        self.put(file_note(summary="Adds two."))
        self.edit("x + 2", "x + 3")
        self.put(file_note(summary="Adds three."))
        self.edit("x + 3", "x + 4")
        self.assertIn("never committed", self.kb("diff", id=note_id).text)

    def test_diff_shows_no_secret(self):
        self.commit({".env": "TOKEN=first-value\n", "local.py": "KEY = 'old'\n"})
        ids = [self.put(file_note(".env")), self.put(file_note("local.py"))]
        self.git("rm", "-q", "--cached", "local.py")
        self.write({".env": "TOKEN=second-value\nNEW=third-value\n", "local.py": "KEY = 'live-value'\n"})
        self.write({".gitignore": "local.py\n"})
        pages = "".join(self.kb("diff", id=note_id, full=True).text for note_id in ids)
        self.assertIn("+NEW=", pages)
        self.assertNotIn("-value", pages)
        self.assertNotIn(b"-value", b"".join(filter(None, self.snapshot(self.home).values())))

    def test_a_facet_whose_symbol_is_gone_cannot_be_verified_and_a_summary_sheds_it(self):
        note_id = self.put(hub(f="adds", g="doubles"))
        lesson_id = self.put(lesson(anchors=[{"path": "tile.py", "symbols": ["f", "g"]}]))
        self.edit("def g(x):\n    return x * 2\n", "")
        answer = self.kb("verify", id=note_id)
        self.assertEqual((answer.code, answer.data["verified"]), (1, ["f"]))
        self.assertIn("g is gone from tile.py. Retract the facet.", answer.text)
        self.assertEqual(self.kb("verify", id=lesson_id).data["label"], "[fresh]")
        self.assertEqual(self.note(lesson_id).anchors[0]["symbols"], ["f"])
