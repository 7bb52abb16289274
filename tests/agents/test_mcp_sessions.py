"""Which repository the MCP server answers about, and what it does while a call runs."""

import json
import subprocess
import sys

from coldstart.system import files
from tests.agents.test_mcp import PING, ServerTest, call, request
from tests.support import LAUNCHER


class SessionTest(ServerTest):
    def setUp(self):
        super().setUp()
        self.other = self.scratch / "other é"
        self.plain = self.scratch / "tmp"
        (self.other / ".git").mkdir(parents=True)
        (self.other / "elsewhere.py").write_text("total = 1\n")

    def start(self, cwd):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command = [sys.executable, str(LAUNCHER), "--quiet"]
        self.server = subprocess.Popen(command, cwd=cwd, env=self.env, **pipes)
        self.addCleanup(self.server.communicate, timeout=60)

    def tell(self, **message):
        self.server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.server.stdin.flush()

    def heard(self):
        return json.loads(self.server.stdout.readline())

    def texts(self, *roots, **options):
        return [
            text
            for text, _ in self.results(*(call("find", query="total", root=str(r)) for r in roots), **options)
        ]

    def test_outside_a_repository_it_refuses_unless_a_project_is_named(self):
        self.assertIn("which is not a repository", self.texts("", cwd=self.plain)[0])
        self.assertIn("elsewhere.py", self.texts("", cwd=self.plain, flags=("--root", str(self.other)))[0])
        self.env["CLAUDE_PROJECT_DIR"] = str(self.root / "shop")
        self.assertIn("shop/cart.py", self.texts("", cwd=self.other)[0])

    def test_the_clients_roots_decide_and_are_asked_again_when_they_change(self):
        def find(*offered, **inputs):
            self.tell(**call("find", query="total", **inputs))
            if offered:
                asked = self.heard()
                self.assertEqual(asked["method"], "roots/list")
                self.tell(id=asked["id"], result={"roots": [{"uri": folder.as_uri()} for folder in offered]})
            return self.heard()["result"]["content"][0]["text"]

        self.start(self.plain)
        self.tell(**request("initialize", protocolVersion="2025-11-25", capabilities={"roots": {}}))
        self.heard()
        self.assertIn("elsewhere.py", find(self.other))
        self.assertIn("no folder that this server may read", find(root=str(self.root)))
        self.tell(method="notifications/roots/list_changed")
        self.assertIn("several folders open", find(self.other, self.root))
        self.assertIn("shop/cart.py", find(root=str(self.root)))

    def test_root_reaches_worktrees_nested_clones_and_allowed_folders_only(self):
        self.git("worktree", "add", "-q", str(self.scratch / "branch"))
        (self.scratch / "branch/branched.py").write_text("total = 2\n")
        self.write({"clone/nested.py": "total = 3\n", "clone/.git/HEAD": ""})
        (self.root / "door").symlink_to(self.other)
        branch, nested, inner, *refused = self.texts(
            self.scratch / "branch/shop", "clone", "shop", self.other, "door", "..", "absent", "a\0"
        )
        self.assertIn("branched.py", branch)
        self.assertIn("nested.py", nested)
        self.assertIn("shop/cart.py", inner)
        for text in refused:
            self.assertIn("--allow-root", text)
        self.assertIn("elsewhere.py", self.texts(self.other, flags=("--allow-root", str(self.scratch)))[0])
        [above] = self.texts("..", flags=("--root", str(self.root / "shop")))
        self.assertIn("--allow-root", above)

    def test_a_waiting_call_reports_progress_lets_a_ping_by_and_can_be_cancelled(self):
        self.cli("index")
        self.write({"shop/tax.py": "total = 4\n"})
        self.start(self.root)
        with files.Lock(str(self.state_files("writer.lock")[0])):
            self.tell(
                **request("tools/call", name="find", arguments={"query": "total"}, _meta={"progressToken": 0})
            )
            first, second = self.heard()["params"], self.heard()["params"]
            self.assertEqual((first["progressToken"], second["progress"] > first["progress"]), (0, True))
            self.assertIn("index", first["message"])
            self.tell(**PING)
            self.assertEqual(next(m for m in iter(self.heard, None) if "id" in m)["id"], "last")
            self.tell(method="notifications/cancelled", params={"requestId": 1})
            self.tell(**request("tools/list", 2))
            self.assertEqual(next(m for m in iter(self.heard, None) if "id" in m)["id"], 2)
