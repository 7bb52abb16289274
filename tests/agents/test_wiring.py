"""init, kb init and unwire, through the real command."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

from coldstart.text import jsonc, toml
from tests.agents.support import HOOK_FILES, AgentTest, text_of, write_program
from tests.support import LAUNCHER, PROJECT, needs_posix

USERS_SETTINGS = """{
\t// the team's settings
\t"hooks": {
\t\t"Stop": [
\t\t\t{"hooks": [{"type": "command", "command": "echo mine"}]}, /* keep */
\t\t]
\t},
\t"model": "x"
}"""


class WiringTest(AgentTest):
    def setUp(self):
        super().setUp()
        self.repository({"src/a.py": "def a():\n    return 1\n"})

    def commands(self, client, event):
        entries = jsonc.parse(self.read(HOOK_FILES[client]))["hooks"][event]
        return [handler["command"] for entry in entries for handler in entry.get("hooks", [entry])]

    def refusal(self, *words):
        before = self.tree()
        done = self.run_cli(*words)
        self.assertEqual(done.returncode, 1, done.stdout)
        self.assertEqual(self.tree(), before)
        return done.stderr

    def refused_init(self, client="claude"):
        return self.refusal("init", "--client", client, "--experience", "mcp")

    def assert_round_trip(self, clients=tuple(HOOK_FILES)):
        before = self.tree()
        for client in clients:
            self.init(client, "mcp")
        self.assertNotEqual(self.tree(), before)
        self.cli("unwire", "--purge")
        self.assertEqual(self.tree(), before)


class InitTest(WiringTest):
    def test_wiring_that_git_ignores_is_named(self):
        self.commit({".gitignore": "CLAUDE.md\n.claude/\n"})
        self.assertIn("git ignores what was written to .claude/, CLAUDE.md.", self.init("claude"))
        self.assertNotIn("git ignores", self.init("codex"))
        self.commit({".gitignore": ".cold*\n"})
        self.assertIn("git ignores what was written to .coldstart/.", self.init("codex"))
        self.assertNotIn("git ignores", self.init("codex", "cli", "--private-notebook"))

    def test_every_client_twice_and_back(self):
        before = self.tree()
        for client in (*HOOK_FILES, "other"):
            self.init(client, "mcp")
        wired = self.tree()
        for client in (*HOOK_FILES, "other"):
            self.assertIn("nothing changed", self.init(client, "mcp"))
        self.assertEqual(self.tree(), wired)
        for content, _ in wired.values():
            self.assertNotIn(str(self.scratch).encode(), content or b"")
            self.assertNotIn(str(PROJECT).encode(), content or b"")
        self.assertEqual(
            json.loads(self.read(".mcp.json"))["mcpServers"]["coldstart"]["command"], "coldstart"
        )
        self.assertEqual(toml.parse(self.read(".codex/config.toml"))["mcp_servers"]["coldstart"]["args"], [])
        self.assertEqual(list(json.loads(self.read(".codex/hooks.json"))), ["hooks"])
        self.assertEqual(json.loads(self.read(".cursor/hooks.json"))["version"], 1)
        self.assertRegex(self.read(".cursor/rules/coldstart.mdc"), r"\A---\n.*\nalwaysApply: true\n---\n")
        self.assertIn("name: repair-notes", self.read(".agents/skills/repair-notes/SKILL.md"))
        self.assertIn("notebook stays", self.cli("unwire"))
        self.assertTrue((self.root / ".coldstart/notebook").is_dir())
        self.assertIn("Nothing of coldstart's", self.cli("unwire"))
        self.cli("unwire", "--purge")
        self.assertEqual(self.tree(), before)

    def test_without_a_terminal_it_names_the_flags(self):
        self.assertRegex(self.refusal("init"), r"--experience cli\|mcp and --client claude\|")
        self.assertIn("--client", self.refusal("init", "--experience", "cli"))
        self.assertIn("not 'vim'", self.refusal("init", "--experience", "cli", "--client", "vim"))

    def at_a_terminal(self, typed):
        if os.name != "posix":
            self.skipTest("needs a terminal")
        ours, theirs = os.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        os.write(ours, typed)
        self.env["PATH"] = str(self.bin)  # without this machine's own clients
        command = [sys.executable, str(LAUNCHER), "init"]
        return subprocess.run(
            command, cwd=self.root, env=self.env, stdin=theirs, capture_output=True, timeout=60
        )

    def test_it_offers_the_clients_that_it_finds(self):
        write_program(self.bin / "opencode", "exit 1")
        (self.home / ".gemini").mkdir()
        self.env["PATH"] = str(self.bin)
        self.assertIn("Found here: --client gemini,opencode", self.refusal("init"))
        self.assertRegex(self.at_a_terminal(b"\n\n").stdout.decode(), r"(?s)opencode/plugins.*GEMINI.md")

    def test_at_a_terminal_it_asks_until_the_client_is_named(self):
        done = self.at_a_terminal(b"\n\nnonsense\n3, gemini\n")
        self.assertTrue((self.root / "GEMINI.md").exists())
        self.assertEqual(done.stderr.count(b"Name or number"), 4)
        self.assertIn(b"approve each hook", done.stdout)
        self.assertFalse((self.root / ".codex/config.toml").exists())

    def test_it_warms_the_index_and_unwire_stops_the_keeper(self):
        del self.env["COLDSTART_NO_DAEMON"]
        self.addCleanup(self.run_cli, "stop")
        self.assertIn("in the background", self.init())
        deadline = time.monotonic() + 60
        while not list(self.home.glob(".coldstart/trees/*/keeper.json")) and time.monotonic() < deadline:
            time.sleep(0.02)
        self.assertIn("Stopped the keeper", self.cli("unwire"))

    def test_dry_run(self):
        before = self.tree()
        self.assertIn("would create .claude/settings.json", self.init("claude", "cli", "--dry-run"))
        self.assertEqual(self.tree(), before)

    def test_the_guidance_is_short_and_its_example_is_accepted(self):
        for experience in ("mcp", "cli"):
            self.init("claude", experience)
            text = self.read("coldstart.md")
            self.assertLess(len(text.encode()), 3000)
            for lesson in (
                "gs Tile.save",
                "--symbol",
                "--depth",
                "gs <folder>",
                "possible",
                "impact",
                "kb diff",
            ):
                self.assertIn(lesson, text)
        self.write({"shop/cart.py": "class Cart:\n    def total(self):\n        return 0\n"})
        done = self.shell(re.search(r"```sh\n(.*?)```", text, re.S)[1])
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("Coupons apply", self.cli("kb", "lookup", "shop/cart.py"))

    def test_a_new_claude_file_does_not_cut_off_agents_rules(self):
        self.write({"AGENTS.md": "Use tabs.\n"})
        self.init()
        self.assertEqual(re.findall("@.*", self.read("CLAUDE.md")), ["@AGENTS.md", "@coldstart.md"])
        self.cli("unwire")
        self.assertFalse((self.root / "CLAUDE.md").exists())

    def test_the_block_goes_where_codex_reads_it(self):
        self.write({"AGENTS.md": "A rule.\n" * 5000, "AGENTS.override.md": "Mine.\n"})
        before = self.tree()
        self.init("codex")
        self.assertIn("coldstart:end", self.read("AGENTS.md")[:32768])
        self.assertIn("coldstart find", self.read("AGENTS.override.md"))
        self.assertIn("nothing changed", self.init("codex"))
        self.cli("unwire", "--purge")
        self.assertEqual(self.tree(), before)

    def test_kb_init_wires_the_notebook_hooks_alone(self):
        self.cli("kb", "init", "--private-notebook")
        events = json.loads(self.read(".claude/settings.json"))["hooks"]
        self.assertEqual(list(events), ["UserPromptSubmit", "Stop", "SubagentStop"])
        self.assertFalse((self.root / "coldstart.md").exists())
        self.assertIn("private", self.init())
        self.assertIn("nothing changed", self.cli("kb", "init"))

    def test_takes_over_from_the_node_tool(self):
        def node(script):
            return {"type": "command", "command": f'node "/x/@cstart/coldstart/hooks/codex-{script}.mjs"'}

        mine = {"type": "command", "command": "echo mine"}
        hooks = {
            "Stop": [{"hooks": [node("kb-elicit")]}, {"hooks": [mine]}],
            "PostToolUse": [{"matcher": ".*", "hooks": [node("find-nudge"), mine]}],
        }
        self.write({
            ".codex/hooks.json": json.dumps({"hooks": hooks}, indent=2),
            ".codex/config.toml": '[mcp_servers.coldstart]\ncommand = "node"\nargs = ["/x/coldstart/dist/index.js"]\n',
            "AGENTS.md": "# AGENTS.md\n\n<!-- coldstart:start -->\nold\n<!-- coldstart:end -->\n",
            ".agents/skills/capture-notes/SKILL.md": "Run node /x/hooks/kb-elicit.mjs --manual\n",
        })  # fmt: skip
        self.assertIn("Node tool", self.init("codex"))
        ours = self.commands("codex", "SubagentStop")[0]
        self.assertEqual(
            self.commands("codex", "Stop"), [ours, "echo mine"]
        )  # whose approval goes by position
        self.assertEqual(self.commands("codex", "PostToolUse"), ["echo mine", ours])
        self.assertEqual(self.read("AGENTS.md").count("coldstart:start"), 1)
        self.assertFalse([path for path, (content, _) in self.tree().items() if b"/x/" in (content or b"")])


class UsersFilesTest(WiringTest):
    def test_tabs_comments_and_a_users_hook(self):
        self.write({".claude/settings.json": USERS_SETTINGS.encode()})
        self.init()
        self.assertEqual(self.shell(self.commands("claude", "Stop")[0]).stdout, "mine\n")
        self.assertEqual(len(self.commands("claude", "Stop")), 2)
        self.assertNotIn("\n ", self.read(".claude/settings.json"))
        shutil.rmtree(self.home / ".coldstart", ignore_errors=True)  # as on a teammate's machine
        self.cli("unwire")
        self.assertEqual(self.read(".claude/settings.json"), USERS_SETTINGS)

    def test_boms_line_endings_old_encodings_and_modes(self):
        self.write({
            ".claude/settings.json": b'\xef\xbb\xbf{\r\n  "a": 1\r\n}\r\n',
            ".codex/config.toml": b'\xef\xbb\xbfmodel = "x"\r\n[tools]',
            "CLAUDE.md": b"caf\xe9\r\nno newline",
            ".mcp.json": b'{"mcpServers":{"x":{"command":"y"}}}',
        })  # fmt: skip
        (self.root / ".mcp.json").chmod(0o600)
        (self.root / "CLAUDE.md").chmod(0o775)
        self.assert_round_trip()
        self.init()
        self.assertNotRegex(self.read(".claude/settings.json"), r"[^\r]\n")

    def test_what_was_there_but_empty_stays(self):
        self.write({
            ".claude/settings.json": '{"hooks": {"Stop": [ ]}}', ".mcp.json": "{}", "CLAUDE.md": "",
            "AGENTS.md": "# AGENTS.md\n", ".cursor/hooks.json": '{"hooks": {}}', ".cursor/mcp.json": b" \n",
        })  # fmt: skip
        (self.root / ".codex").mkdir()
        self.assert_round_trip()

    def test_later_edits_survive_unwire(self):
        self.init()
        settings = {**json.loads(self.read(".claude/settings.json")), "model": "x"}
        self.write(
            {".claude/settings.json": json.dumps(settings), "CLAUDE.md": self.read("CLAUDE.md") + "Mine.\n"}
        )
        self.cli("unwire")
        self.assertEqual(json.loads(self.read(".claude/settings.json")), {"model": "x"})
        self.assertEqual(self.read("CLAUDE.md"), "# Project guidance\n\nMine.\n")

    def test_settings_that_do_not_parse_are_untouched(self):
        self.write(
            {".claude/settings.json": '{\n  "a": 1\n  "b": 2\n}', ".codex/config.toml": "a = 1\nb =\n"}
        )
        self.assertIn(".claude/settings.json, line 3", self.refused_init())
        self.assertIn(".codex/config.toml, line 2", self.refused_init("codex"))
        before = self.tree()
        self.init("cursor")
        done = self.run_cli("unwire", "--purge")
        self.assertEqual(done.returncode, 1)
        self.assertIn(".claude/settings.json, line 3", done.stderr)
        self.assertEqual(self.tree(), before)

    def test_utf16_is_named_as_the_cause(self):
        self.write({".claude/settings.json": "{}".encode("utf-16")})
        self.assertIn("UTF-16", self.refused_init())

    def test_an_import_in_a_code_fence_is_an_example(self):
        self.write({"CLAUDE.md": "Import it so:\n```md\n@coldstart.md\n```\n"})
        self.assert_round_trip(["claude"])
        self.init("claude")
        self.assertEqual(self.read("CLAUDE.md").count("@coldstart.md"), 2)

    def test_flags_of_a_server_entry_stay_also_when_it_was_the_node_tools(self):
        flags = ["--exclude", "vendor", "--quiet"]
        entry = {"command": "node", "args": ["/x/dist/index.js", "--root", "/r", *flags]}
        self.write({".mcp.json": json.dumps({"mcpServers": {"coldstart": entry}})})
        self.init("claude", "cli")
        words = json.loads(self.read(".mcp.json"))["mcpServers"]["coldstart"]["args"]
        self.assertEqual((words[-3:], "/r" in words, "/x/dist/index.js" in words), (flags, False, False))
        self.assertIn("server in .mcp.json stays", self.init("claude", "cli"))

    def test_a_notebook_that_git_tracks_is_not_called_private(self):
        self.init("claude")
        self.git("add", "-A")
        page = self.cli("init", "--client", "claude", "--experience", "cli", "--private-notebook")
        self.assertIn("git rm -r --cached", page)

    def test_a_mistyped_dry_run_does_nothing(self):
        self.init("claude")
        self.assertIn("Did you mean --dry-run?", self.refusal("unwire", "--purge", "--dryrun"))
        self.assertIn("has no --dry-run", self.refusal("kb", "write", "spec.json", "--dry-run"))

    def test_the_guidance_is_no_answer_to_a_query(self):
        self.write({"docs/a.md": "coupon\n"})
        self.init("claude")
        self.assertEqual(self.ranked("coupon", "tax"), ["docs/a.md", "coldstart.md"])

    def test_a_users_file_of_the_same_name_is_kept(self):
        self.write({".claude/commands/capture-notes.md": "Mine.\n"})
        self.assert_round_trip(["claude"])
        self.write({"coldstart.md": "Why our lambdas have a slow coldstart.\n"})
        self.assertIn("coldstart.md is a link or a file of your own", self.refused_init())

    @needs_posix
    def test_links_do_not_lead_out_of_the_tree(self):
        outside = self.scratch / "outside"
        outside.mkdir()
        (outside / "rules.md").write_text("@coldstart.md\n")
        before = self.tree(outside)
        targets = {"CLAUDE.md": outside / "rules.md", ".claude": outside, ".coldstart": outside,
                   ".mcp.json": outside / "absent", ".gitattributes": outside / "rules.md",
                   "coldstart.md": self.root / ".git/config"}  # fmt: skip
        for name, target in targets.items():
            with self.subTest(name):
                (self.root / name).symlink_to(target)
                self.assertIn("link", self.refused_init())
                self.cli("unwire", "--purge")
                self.assertEqual(self.tree(outside), before)
                (self.root / name).unlink()

    @needs_posix
    def test_a_link_inside_the_tree_is_followed(self):
        self.write({"AGENTS.md": "Rules.\n"})
        (self.root / "CLAUDE.md").symlink_to("AGENTS.md")
        self.assert_round_trip()


@needs_posix
class CommandLineTest(WiringTest):
    def edit_then_stop(self, command, cwd):
        base = {"session_id": str(cwd), "cwd": str(cwd)}
        edit = {"hook_event_name": "PostToolUse", "tool_name": "Edit",
                "tool_input": {"file_path": str(self.root / "src/a.py")}}  # fmt: skip
        self.shell(command, json.dumps({**base, **edit}), cwd)
        stop = json.dumps({**base, "hook_event_name": "Stop", "status": "completed"})
        as_document = f"{command} <<'END'\n{stop}\nEND"  # as Cursor may pass it
        done = self.shell(as_document, cwd=cwd) if "cursor" in command else self.shell(command, stop, cwd)
        self.assertEqual(done.returncode, 0)
        return text_of(json.loads(done.stdout or "{}"))

    def test_hooks_survive_an_uninstall_and_the_node_tool(self):
        self.init()
        [command] = self.commands("claude", "Stop")
        self.assertIn("\ncoldstart kb write", self.edit_then_stop(command, self.root / "src"))
        write_program(self.bin / "coldstart", "echo unknown command >&2; exit 2")
        self.assertEqual(self.edit_then_stop(command, self.root), "")
        (self.bin / "coldstart").unlink()
        self.assertEqual(self.edit_then_stop(command, self.root), "")

    def test_cursor_gets_one_plain_command_where_the_hook_program_is_installed(self):
        self.assertIn("only on this kind of system", self.init("cursor"))
        write_program(self.bin / "coldstart-hook", 'exec coldstart hook "$@"')
        self.assertNotIn("only on this kind of system", self.init("cursor"))
        self.assertEqual(self.commands("cursor", "stop"), ["coldstart-hook cursor"])

    def test_hooks_of_the_last_release_are_replaced_where_they_stand(self):
        for client in ("claude", "codex"):
            old = {"type": "command", "command": f"sh -c 'coldstart hook {client} || true' coldstart"}
            self.write({HOOK_FILES[client]: json.dumps({"hooks": {"Stop": [{"hooks": [old]}]}})})
            self.init(client)
            self.assertEqual(len(self.commands(client, "Stop")), 1)
            self.assertIn(f"coldstart hook {client} ; exit 0", self.read(HOOK_FILES[client]))

    def test_a_vendored_file_works_in_any_clone_and_may_be_deleted(self):
        bundle = self.root / "our tools/coldstart.pyz"
        bundle.parent.mkdir()
        self.cli("bundle", "--out", bundle)
        (self.bin / "coldstart").unlink()
        for client in HOOK_FILES:
            done = self.shell(f"python3 'our tools/coldstart.pyz' init --client {client} --experience mcp")
            self.assertEqual(done.returncode, 0, done.stderr)
        self.assertLess(len(self.read("coldstart.md").encode()), 3000)
        self.root = self.root.rename(self.scratch / "clone")
        folders = {client: self.root / "src" / client for client in HOOK_FILES}
        commands = {c: self.commands(c, "stop" if c == "cursor" else "Stop")[0] for c in HOOK_FILES}
        for client, folder in folders.items():
            folder.mkdir()
            self.assertIn("src/a.py", self.edit_then_stop(commands[client], folder))
        server = json.loads(self.read(".mcp.json"))["mcpServers"]["coldstart"]
        ping = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n'
        served = subprocess.check_output(
            [server["command"], *server["args"]], cwd=folder, env=self.env, input=ping
        )
        self.assertEqual(json.loads(served)["result"], {})
        (self.bin / "python3").rename(self.bin / "python")
        write_program(self.bin / "python3", "exit 49")  # the Microsoft Store's stub, as Git Bash sees it
        self.assertIn("src/a.py", self.edit_then_stop(commands["claude"], self.root / "src"))
        shutil.rmtree(self.root / "our tools")
        for command in commands.values():
            self.assertEqual(self.edit_then_stop(command, self.root), "")
        self.cli("unwire")
        self.assertFalse([name for name in (".claude", ".codex", ".cursor") if (self.root / name).exists()])

    def test_an_absolute_path_is_the_last_resort(self):
        (self.bin / "coldstart").write_text("#!/usr/bin/env node\n")
        self.assertIn("absolute path", self.init())
        self.assertIn("src/a.py", self.edit_then_stop(self.commands("claude", "Stop")[0], self.root))
