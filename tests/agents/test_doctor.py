"""doctor, on wiring that works and on each way in which it does not."""

import json

from tests.agents.support import HookTest, write_program
from tests.support import needs_posix


@needs_posix
class DoctorTest(HookTest):
    def setUp(self):
        super().setUp()
        self.env["PATH"] = str(self.bin)  # without this machine's own clients

    def fault(self):
        done = self.run_cli("doctor")
        self.assertEqual(done.returncode, 1, done.stdout)
        return done.stdout

    def test_it_shows_what_fired_and_counts_what_was_used(self):
        self.assertIn("none is wired", self.fault())
        self.init("claude,codex", "mcp")
        self.note("src/a.py", "Coupons apply before tax.", ["coupon pricing"])
        self.cli("find", "a")
        self.cli("kb", "search", "coupon")
        self.assertIn("Coupons", self.prompt("Why is coupon pricing wrong?"))
        report = self.json("doctor")
        self.assertEqual(list(report["clients"]), ["claude", "codex"])
        self.assertEqual(report["counts"], {"queries": 3, "notesRecalled": 1, "notesWritten": 1})
        fired = report["clients"]["claude"]["lastFired"]
        self.assertEqual([event for event in fired if fired[event]], ["UserPromptSubmit"])
        self.assertRegex(
            self.cli("doctor"),
            r"(?s)UserPromptSubmit just now.*answers with \d+ tools.*Codex.*none has fired yet\s+Start Codex",
        )

    def test_a_command_that_does_not_start(self):
        self.init("opencode")
        write_program(self.bin / "coldstart", "echo No module named coldstart >&2; exit 1")
        self.assertIn("status 1: No module named coldstart", self.fault())
        (self.bin / "coldstart").write_text("#!/usr/bin/env node\n")
        self.assertIn("is the Node tool", self.fault())
        (self.bin / "coldstart").unlink()
        self.assertIn("`coldstart` is not on PATH", self.fault())

    def test_the_node_tools_hooks(self):
        self.write(
            {".codex/hooks.json": json.dumps({"hooks": {"Stop": [{"command": "node kb-elicit.mjs"}]}})}
        )
        self.assertIn("has the Node tool's", self.fault())

    def test_wiring_that_was_damaged(self):
        self.init("gemini", "mcp")
        settings = json.loads(self.read(".gemini/settings.json"))
        del settings["hooks"]["AfterAgent"], settings["mcpServers"]
        self.write({".gemini/settings.json": json.dumps(settings)})
        self.assertRegex(self.fault(), r"(?s)lacks AfterAgent.*has no coldstart server")
        self.init("gemini", "mcp")
        self.cli("doctor")
        self.write({"GEMINI.md": "Mine.\n"})
        self.assertIn("missing from GEMINI.md", self.fault())
        self.write({".gemini/settings.json": self.read(".gemini/settings.json")[:-5]})
        self.assertIn(".gemini/settings.json, line", self.fault())

    def test_an_error_is_a_fault_until_that_hook_works_again(self):
        self.init()
        (self.home / ".coldstart/sessions").mkdir()
        self.stop()
        [memory] = self.state_files("repo.*-s.*.json")
        memory.unlink()
        memory.mkdir()
        self.send(self.payload("Stop"))
        self.assertRegex(self.fault(), "FAULT +error +claude Stop, .*IsADirectoryError")
        memory.rmdir()
        self.send(self.payload("Stop"))
        self.assertRegex(self.cli("doctor"), "notice +error")

    def test_nothing_that_the_repository_names_is_run(self):
        script = "tools/coldstart.py"
        hooks = {
            "Stop": [{"command": f"python3 {script} hook claude ; exit 0"}],
            "SessionStart": [{"command": "echo > ran; coldstart hook claude"}],
        }
        self.write({
            script: "open('ran', 'w')",
            ".claude/settings.json": json.dumps({"hooks": hooks}),
            ".mcp.json": json.dumps({"mcpServers": {"coldstart": {"command": "python3", "args": [script]}}}),
        })  # fmt: skip
        self.assertEqual(self.cli("doctor").count("was not run"), 3)
        self.assertFalse((self.root / "ran").exists())
