"""What holds for every host, and for one that is added by the recipe in the docs."""

import json
import re
import shutil
import sys
import textwrap

from coldstart.agents.hosts import registry
from coldstart.text import toml
from tests.agents.support import AgentTest, text_of, write_program
from tests.support import LAUNCHER, PROJECT


class AdapterTest(AgentTest):
    def setUp(self):
        super().setUp()
        self.repository({"src/a.py": "def a():\n    return 1\n"})

    def test_each_host_is_wired_once_and_unwired_without_a_receipt(self):
        before = self.tree()
        for name in registry.NAMES:
            with self.subTest(name):
                self.assertIn("created", self.init(name, "mcp"))
                shutil.rmtree(self.home / ".coldstart")
                self.assertIn("nothing changed", self.init(name, "mcp"))
                shutil.rmtree(self.home / ".coldstart")
                self.cli("unwire", "--purge")
                self.assertEqual(self.tree(), before)

    def test_all_at_once_beside_the_users_own_settings(self):
        self.write({
            ".gemini/settings.json": '{\n  // ours\n  "theme": "x"\n}', "GEMINI.md": "Rules.",
            ".vscode/mcp.json": '{"servers": {"x": {}}}', ".opencode/opencode.json": '{"model": "x"}',
        })  # fmt: skip
        before = self.tree()
        self.init(",".join(registry.NAMES), "mcp")
        self.assertIn("coldstart kb", toml.parse(self.read(".gemini/commands/repair-notes.toml"))["prompt"])
        self.assertIn("nothing changed", self.cli("kb", "init"))
        shutil.rmtree(self.home / ".coldstart")
        self.cli("unwire", "--purge")
        self.assertEqual(self.tree(), before)

    def test_the_recipe_works_as_written(self):
        recipe = (
            (PROJECT / "docs/architecture.md").read_text(encoding="utf-8").partition("## Adding a host")[2]
        )
        copy = self.scratch / "copy"
        shutil.copytree(PROJECT / "coldstart", copy / "coldstart")
        hosts = copy / "coldstart/agents/hosts"
        (hosts / "acme.py").write_text(textwrap.dedent(re.search(r"```python\n(.*?) *```", recipe, re.S)[1]))
        (hosts / "registry.py").write_text(
            (hosts / "registry.py").read_text().replace('"other"', '"acme", "other"')
        )
        write_program(self.bin / "coldstart", f'exec "{sys.executable}" "{shutil.copy(LAUNCHER, copy)}" "$@"')
        before = self.tree()

        self.assertIn("Trust this folder", self.shell("coldstart init --client acme --experience mcp").stdout)
        settings = json.loads(self.read(".acme/settings.json"))
        self.assertIn("coldstart", settings["servers"])

        def fire(event, **fields):
            payload = {"session_id": "s", "cwd": str(self.root), "hook_event_name": event, **fields}
            return self.shell(settings["hooks"][event][0]["hooks"][0]["command"], json.dumps(payload)).stdout

        fire("AfterTool", tool_name="replace", tool_input={"file_path": "src/a.py"})
        self.assertIn("src/a.py", text_of(json.loads(fire("AfterAgent"))))
        self.shell("coldstart unwire --purge")
        self.assertEqual(self.tree(), before)
