"""unwire takes out what init wrote and nothing else; --purge leaves no text; a killed init leaves no litter."""

import itertools
import json
import shutil
import subprocess
import sys

from coldstart.notebook.store.setup import UNION_MERGE
from tests.agents.support import HOOK_FILES, AgentTest
from tests.support import PROJECT

ENTRY = json.dumps({"mcpServers": {"coldstart": {"command": "coldstart", "args": []}}})
HANDWRITTEN = {
    ".mcp.json": ENTRY,
    ".cursor/mcp.json": ENTRY,
    ".codex/config.toml": '[mcp_servers.coldstart]\ncommand = "coldstart"\n',
    ".gitattributes": UNION_MERGE + "\n",
    "CLAUDE.md": "@coldstart.md\n",
}
# Dies, with no clean-up, just before the rename that the first argument numbers.
KILLED_INIT = """
import itertools, os, sys
from coldstart.cli.main import main
replace, count = os.replace, itertools.count()
os.replace = lambda *paths: os._exit(9) if next(count) == int(sys.argv[1]) else replace(*paths)
sys.exit(main(["init", "--client", "claude", "--experience", "mcp", "--root", sys.argv[2]]))
"""


class UnwireTest(AgentTest):
    def setUp(self):
        super().setUp()
        self.repository({"a.py": "def zanzibar():\n    return 1\n"})

    def move_to_a_clone(self, name):
        self.commit()
        self.git("clone", "-q", str(self.root), str(self.scratch / name))
        self.root = self.scratch / name

    def test_handwritten_twins_of_our_entries_stay_here_and_in_a_clone(self):
        self.commit(HANDWRITTEN)
        before = self.tree()
        for experience, in_clone in itertools.product(("cli", "mcp"), (False, True)):
            with self.subTest(experience=experience, in_clone=in_clone):
                for client in HOOK_FILES:
                    self.assertIn("stays as you wrote it", self.init(client, experience))
                if in_clone:
                    self.move_to_a_clone(experience)
                self.cli("unwire")
                self.cli("unwire", "--purge")
                self.assertEqual(self.tree(), before)

    def test_what_init_wrote_goes_in_a_clone(self):
        before = self.tree()
        self.init("claude", "mcp")
        self.move_to_a_clone("clone")
        self.cli("unwire")
        self.cli("unwire", "--purge")
        self.assertEqual(self.tree(), before)

    def test_rules_stay_where_init_never_ran(self):
        self.commit({**HANDWRITTEN, ".gitignore": ".coldstart/\n"})
        before = self.tree()
        self.note("a.py", "Returns one.")
        self.cli("unwire", "--purge")
        self.assertEqual(self.tree(), before)

    def test_the_ignore_rule_goes_only_if_init_wrote_it(self):
        for rules in ("*.o\n", ".coldstart/\n"):
            self.commit({".gitignore": rules})
            before = self.tree()
            self.init("claude", "cli", "--private-notebook")
            self.cli("unwire")
            self.cli("unwire", "--purge")
            self.assertEqual(self.tree(), before)

    def test_purge_leaves_no_page_and_no_cached_text(self):
        before = self.tree()
        self.init()
        self.note("a.py", "Zanzibar is one.")
        for command in ("graph --no-open", "kb view --no-open", "find zanzibar", "kb search zanzibar"):
            self.cli(*command.split())
        payload = {"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Bash",
                   "tool_input": {"command": "coldstart find zanzibar"}}  # fmt: skip
        self.cli("hook", "claude", stdin=json.dumps(payload))

        def cached():
            return [path for path in self.state_files() if b"zanzibar" in path.read_bytes().lower()]

        self.assertTrue(cached())
        self.cli("unwire", "--purge")
        self.assertEqual((self.tree(), cached()), (before, []))

    def test_an_init_killed_at_any_write_leaves_no_temp_file(self):
        pristine = self.root
        for step in itertools.count():
            self.root = shutil.copytree(pristine, self.scratch / f"killed{step}")
            command = [sys.executable, "-c", KILLED_INIT, str(step), str(self.root)]
            done = subprocess.run(command, cwd=PROJECT, env=self.env, capture_output=True, check=False)
            self.assert_no_crash(done.stderr)
            self.assertEqual([path for path in self.tree() if path.endswith(".tmp")], [])
            if done.returncode != 9:
                break
        self.assertEqual(done.returncode, 0)
        self.assertGreater(step, 10)
