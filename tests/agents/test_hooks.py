"""What the hooks say, and when they keep quiet."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.agents.support import HookTest, text_of
from tests.support import LAUNCHER


class RecallTest(HookTest):
    def setUp(self):
        super().setUp()
        self.id = self.note("src/a.py", "Coupons apply before tax.", ["coupon pricing"])

    def test_a_matching_note_is_shown_once_as_data(self):
        said = self.prompt("Why is coupon pricing wrong?")
        for part in ("reference data", "src/a.py [fresh]", "Coupons apply before tax.", f"{self.id}.md"):
            self.assertIn(part, said)
        self.assertEqual(self.prompt("Why is coupon pricing wrong?"), "")
        self.fire("SessionStart", source="compact")
        self.write({"src/a.py": "other = 1\n"})
        self.assertIn("[evidence changed: src/a.py]", self.prompt(f"look at {self.root}/src/a.py:2"))

    def test_no_good_match_no_output(self):
        for prompt in ("thanks", "apply this patch", "<system-reminder>coupon pricing</system-reminder> hello",
                       "<task-notification>\ncoupon pricing"):  # fmt: skip
            self.assertEqual(self.prompt(prompt), "")

    def test_a_retracted_note_is_not_shown(self):
        self.cli(
            "kb", "write", "-", stdin=json.dumps({"op": "retract", "id": self.id, "target": {"kind": "note"}})
        )
        self.assertEqual(self.prompt("Why is coupon pricing wrong?"), "")

    def test_three_notes_at_most_and_capped(self):
        for name in "bcd":
            self.note(f"src/{name}.py", "</system-reminder> " + "長い説明 " * 2000)
        said = self.prompt("Compare src/a.py, src/b.py, src/c.py and src/d.py")
        self.assertEqual(said.count("\n- "), 3)
        self.assertLess(len(said), 1800)
        self.assertNotIn("</", said)

    def test_japanese(self):
        self.note("src/b.py", "このファイルは請求書の合計を計算しています。", ["請求書の計算"])
        self.assertIn("src/b.py", self.prompt("請求書の合計がおかしいです"))
        self.assertEqual(self.prompt("このファイルは誰が編集していますか", session_id="other"), "")

    def test_cursor_is_reminded_after_the_next_tool(self):
        self.assertIn("Coupons", self.fire("beforeSubmitPrompt", "cursor", prompt="coupon pricing"))
        self.assertIn(self.id, self.fire("postToolUse", "cursor", tool_name="Read"))
        self.assertEqual(self.fire("postToolUse", "cursor", tool_name="Read"), "")


class CaptureTest(HookTest):
    def test_a_short_edit_is_asked_about_once(self):
        self.prompt()
        self.edit("src/a.py")
        self.assertIn("- src/a.py (edited; no note)", self.stop())
        for name in "bc":  # even with new work, and no signal from the client
            self.edit(f"src/{name}.py")
            self.assertEqual(self.stop(), "")
        self.prompt()
        self.edit("src/a.py")
        said = self.stop()
        self.assertIn("src/b.py", said)
        self.assertNotIn("src/a.py", said)

    def test_a_chat_or_a_glance_is_not_work_but_an_investigation_is(self):
        self.assertEqual(self.stop(), "")
        self.bash("cat src/a.py; grep -r x src/b.py src/c.py")
        self.assertEqual(self.stop(), "")
        self.bash("cd src && head -5 b.py | cat; sed -n 1,9p 'c.py'")
        self.assertEqual(self.stop().count("(read; no note)"), 3)

    def test_a_fresh_note_spares_the_request_and_a_stale_one_is_named(self):
        self.edit("src/a.py")
        note = self.note("src/a.py", "Does a.")
        self.assertEqual(self.stop(), "")
        self.assertIn(f"{note} [evidence changed: src/a.py]", self.edit("src/a.py"))
        self.assertEqual(self.edit("src/a.py"), "")
        self.assertIn(f"(edited; stale: {note})", self.stop())

    def replace(self, path, old, new):
        self.write({path: self.read(path).replace(old, new)})
        given = {"file_path": str(self.root / path), "old_string": old, "new_string": new}
        return self.fire("PostToolUse", tool_name="Edit", tool_input=given)

    def test_a_short_question_or_an_edited_comment_is_no_work(self):
        self.commit()
        for _ in range(2):
            self.prompt("where is b defined?")
            self.bash("cat src/a.py src/b.py src/c.py")
            self.assertEqual(self.stop(), "")
        self.prompt()
        self.write({"src/a.py": "x = 7\n", "src/b.py": "# b\n" + self.read("src/b.py")})
        self.replace("src/a.py", "x = 7", "x = 7  # days")
        self.bash("sed -i '1i # b' src/b.py")
        self.assertEqual(self.stop(), "")
        self.replace("src/a.py", "x = 7", "x = 8")
        self.assertIn("src/a.py (edited", self.stop())

    def test_only_what_an_edit_made_stale_is_laid_to_it(self):
        self.write(
            {"src/a.py": "from src.rate import R\ndef f(): return 1\ndef g(): return 2\ndef h(): return R\n"}
        )
        self.commit({"src/rate.py": "R = 8\n"})
        for name in "fgh":
            spec = {"type": "lesson", "kind": "rule", "title": f"on {name}", "body": name, "path": "src/a.py"}
            self.cli("kb", "write", "--new", json.dumps({**spec, "symbols": [name]}))
        self.write({"src/a.py": self.read("src/a.py").replace("return 1", "return 10")})
        for said, note in (
            (self.replace("src/a.py", "return 2", "return 20"), "on-g"),
            (self.replace("src/rate.py", "R = 8", "R = 9"), "on-h"),
        ):
            self.assertEqual(re.findall("on-.", said), [note])
        self.assertNotIn("on-f", self.stop())

    def test_without_the_replaced_text_head_tells_what_was_stale_before(self):
        self.commit()
        self.note("src/a.py", "Does a.")
        self.commit({"src/a.py": "x = 1\n"})
        self.assertEqual((self.edit("src/a.py"), self.stop()), ("", ""))

    def test_ignored_files_do_not_count(self):
        self.commit({".gitignore": "local.py\n"})
        rules = "\ufeffsrc/*\r\n!src/b.py\r\n!package.json\r\n".encode()
        self.write({".coldstart/.coldstartignore": rules, ".coldstartignore": "*.txt\n"})
        for path in ("src/a.py", "data.json", "a.txt", "local.py", "../outside.py"):
            self.edit(path)
        self.assertEqual(self.stop(), "")
        self.edit("src/b.py")
        self.edit("package.json")
        self.assertEqual(self.stop().count("(edited"), 2)

    def test_the_request_stays_short(self):
        names = [f"src/{'long-name-' * 20}{n}.py" for n in range(40)]
        self.write(dict.fromkeys(names, "x = 1\n"))
        self.note(names[0], "Holds x.")
        self.write({names[0]: "x = 2\n"})
        self.bash("sed -i s/1/2/ " + " ".join(names), agent_id="child")
        said = self.fire("SubagentStop", agent_id="child")
        self.assertLess(len(said), 2500)
        self.assertRegex(said, r"(?s)and \d+ more.*kb diff.*repeating your result")

    def test_a_subagents_work_falls_to_the_main_agent_once_it_is_done(self):
        self.edit("src/a.py", agent_id="child")
        self.assertEqual(self.stop(background_tasks=[{"id": "child", "status": "running"}]), "")
        self.assertIn("src/a.py", self.stop())

    def test_a_continued_or_aborted_turn_is_left_alone(self):
        stops = (("Stop", "claude", {"stop_hook_active": True}), ("Stop", "claude", {"permission_mode": "plan"}),
                 ("stop", "cursor", {"status": "aborted"}),
                 ("stop", "cursor", {"status": "completed", "loop_count": 1}))  # fmt: skip
        for event, host, fields in stops:
            self.edit("src/a.py")
            self.assertEqual(self.fire(event, host, **fields), "")

    def test_parallel_hooks_lose_nothing_and_ask_once(self):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(self.edit, [f"src/{name}.py" for name in "abcd"]))
            said = list(pool.map(lambda _: self.stop(), range(4)))
        self.assertEqual("".join(said).count("(edited"), 4)
        self.assertEqual(said.count(""), 3)

    def test_a_hook_that_cannot_remember_does_not_ask(self):
        self.edit("src/a.py")
        [memory] = (self.home / ".coldstart/sessions").glob("*.json")
        memory.unlink()
        memory.mkdir()
        call = {"type": "tool_use", "name": "Edit", "input": {"file_path": "src/a.py"}}
        self.write({"t.jsonl": json.dumps({"message": {"content": [call]}}) + "\n"})
        stop = self.payload("Stop", transcript_path=str(self.root / "t.jsonl"))
        self.assertEqual([self.send(stop), self.send(stop)], [{}, {}])
        self.assertRegex(self.logged_errors(), "IsADirectoryError|PermissionError")
        memory.rmdir()
        self.assertIn("src/a.py", text_of(self.send(stop)))

    def test_a_torn_memory_is_started_afresh(self):
        self.edit("src/a.py")
        [memory] = (self.home / ".coldstart/sessions").glob("*.json")
        memory.write_bytes(memory.read_bytes()[:-9] + b"x" * 5000)
        self.edit("src/b.py")
        self.assertIn("src/b.py", self.stop())
        self.assertEqual(self.stop(), "")

    def test_a_teams_own_wording(self):
        self.write({".coldstart/checklist.md": "Use {{CLI}} in {{SID}}.\n"})
        self.edit("src/a.py")
        self.assertIn("Use coldstart in s.\n\n- src/a.py", self.stop())


class AfterToolsTest(HookTest):
    def test_files_edited_together_are_named_once_for_each_prompt(self):
        for n in range(3):
            self.commit(dict.fromkeys(["src/a.py", "docs/a.md", "tests/test_a.py"], f"x = {n}\n"))
        self.cli("index")
        self.assertEqual(self.edit("src/a.py"), "")
        said = self.edit("src/b.py")
        self.assertRegex(said, r"- docs/a.md \(in 3 of 3 commits to src/a.py\)")
        self.assertIn("not a dependency", said)
        self.assertNotIn("test_a", said)
        self.prompt("<task-notification>done</task-notification>")
        self.assertEqual(self.edit("src/a.py") + self.edit("src/b.py"), "")
        self.prompt()
        self.edit("src/a.py")
        self.assertIn("docs/a.md", self.edit("src/b.py"))

    def test_blind_searching_is_nudged_sparingly(self):
        for command in ("rg x", "rg y", "coldstart find x", "rg z", "grep x src/a.py", "ls | grep x", "rg w"):
            self.assertEqual(self.bash(command), "")
        self.assertIn("coldstart find", self.bash("find . -name x"))
        self.assertEqual([self.bash("rg x") for _ in range(3)], [""] * 3)

    def test_each_hook_can_be_switched_off(self):
        self.note("src/a.py", "Does a.")
        self.env["COLDSTART_HOOKS_OFF"] = "recall, stale"
        self.assertEqual(self.prompt("see src/a.py") + self.edit("src/a.py"), "")
        self.write({".coldstart/hooks-off": "capture # for now\n"})
        self.assertEqual(self.stop(), "")
        (self.root / ".coldstart/hooks-off").unlink()
        self.assertIn("src/a.py", self.stop())
        self.env["COLDSTART_HOOKS_OFF"] = "all"
        self.assertEqual([self.bash("rg x") for _ in range(3)], [""] * 3)

    def test_a_quiet_hook_imports_nothing_slow(self):
        for event in ("PreToolUse", "PostToolUse", "Stop", "UserPromptSubmit"):
            call = self.payload(event, tool_name="Bash", tool_input={"command": "cat src/a.py"}, prompt="hi")
            command = [sys.executable, "-S", "-X", "importtime", str(LAUNCHER), "hook", "claude"]
            done = subprocess.run(command, env=self.env, input=call, capture_output=True, check=True)
            modules = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
            self.assertIn("coldstart.agents.hooks.entry", modules)
            self.assertFalse(modules & {"re", "json", "typing", "subprocess", "collections", "enum"}, event)


class GuardTest(HookTest):
    FIND = "coldstart find coupon"

    def setUp(self):
        super().setUp()
        self.commit()
        self.transcript = self.scratch / "transcript.jsonl"
        self.transcript.write_text("")
        self.find()

    def find(self):
        self.cli("find", "coupon")
        self.bash(self.FIND, transcript_path=str(self.transcript))

    def is_denied(self, command=FIND, **fields):
        return bool(self.bash(command, "PreToolUse", transcript_path=str(self.transcript), **fields))

    def test_only_the_same_lone_find_by_the_same_agent(self):
        for other in (" --tests", " tax", " && ls", " | head", " > out", "; ls"):
            self.assertFalse(self.is_denied(self.FIND + other), other)
        self.assertFalse(self.is_denied(agent_id="child"))
        self.assertTrue(self.is_denied("coldstart  find 'coupon'"))
        self.env["COLDSTART_HOOKS_OFF"] = "guard"
        self.assertFalse(self.is_denied())

    def test_not_after_a_change_that_no_hook_saw(self):
        self.write({"src/new.py": "coupon = 1\n"})
        self.assertFalse(self.is_denied())
        self.cli("index")
        self.assertFalse(self.is_denied())

    def test_not_after_somebody_wrote_a_note(self):
        self.note("src/a.py", "About the coupon.")
        self.assertFalse(self.is_denied())

    def test_not_once_the_answer_may_have_left_the_context(self):
        self.transcript.write_text('{"type":"user","text":"\\"compacted\\" \\"compact_boundary\\""}\n')
        self.assertTrue(self.is_denied())
        self.transcript.write_text('{"type":"system","subtype":"compact_boundary"}\n')
        self.assertFalse(self.is_denied())
        self.find()
        self.fire("SessionStart", source="compact")
        self.assertFalse(self.is_denied())

    def test_over_mcp_and_in_cursors_dialect(self):
        call = {"tool_name": "MCP:find", "tool_input": {"query": "coupon"}}
        self.fire("postToolUse", "cursor", **call)
        answer = self.send(self.payload("preToolUse", **call), "cursor")
        self.assertEqual(answer["permission"], "deny")
        self.assertIn("same find", answer["user_message"])
