"""The clients' real command-line programs, after a plain `init`, against a mock model. Linux only.

    npm install --prefix <folder> @anthropic-ai/claude-code @openai/codex @google/gemini-cli opencode-ai @github/copilot
    python3 -m tests.hosts.run_real_clients <folder> [unittest's arguments]

Everything runs in a new network namespace that has only a loopback interface, with an empty environment
and a scratch home, so no account is used and nothing can leave the machine.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import unittest
from pathlib import Path

from tests.agents.support import AgentTest
from tests.hosts.mock_model import MockModel
from tests.support import PROJECT

CLIENTS = "COLDSTART_TEST_CLIENTS"  # the folder; set only inside the namespace
PROMPT = "Why is coupon pricing wrong?"
GUIDANCE, RECALL = "Code navigation and notes (coldstart)", "Coupons apply before tax"
TOGETHER, STALE = "docs/pricing.md (in 3 of 3 commits", "no longer match the code"
CAPTURE, DENIAL = "you worked in files that have no fresh note", "You ran this same find"
FOUND = "def charge_the_card"
NEW_NOTE = {
    "type": "file-single",
    "path": "shop/card.py",
    "summary": "Talks to the bank.",
    "identityAliases": ["bank"],
}


class ClientTest(AgentTest):
    def setUp(self):
        super().setUp()
        kept = {
            name: value for name, value in self.env.items() if name.startswith(("GIT_", "HOME", "TMPDIR"))
        }
        path = os.pathsep.join([str(self.bin), os.path.dirname(shutil.which("git")), "/usr/bin", "/bin"])
        self.env = {**kept, "PATH": path, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
        (self.home / ".bash_profile").write_text(f"export PATH={path}\n")  # Codex starts a login shell
        self.write({"shop/pay.py": "paid = 0\n", "shop/card.py": f"{FOUND}():\n    pass\n"})
        for n in range(3):
            self.commit({"shop/cart.py": f"rate = {n}\n", "docs/pricing.md": f"The rate is {n}.\n"})
        self.addCleanup(self.run_cli, "stop")

    def prepare(self, client, experience, steps):
        self.init(client, experience)
        self.note("shop/cart.py", RECALL + ".", ["coupon pricing"])
        self.cli("index")
        self.model = MockModel(steps)
        self.addCleanup(self.model.close)

    def program(self, pattern):
        return str(next((Path(os.environ[CLIENTS]) / "node_modules").glob(pattern)))

    def run_client(self, *command, **settings):
        done = subprocess.run(
            command, cwd=self.root, env={**self.env, **settings}, stdin=subprocess.DEVNULL,
            capture_output=True, encoding="utf-8", timeout=180, check=False,
        )  # fmt: skip
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertFalse((self.home / ".coldstart/logs/hook-errors.log").exists())

    def assert_model_saw(self, *texts):
        """That a hook ran proves nothing; its words must be in a request."""
        last = self.model.requests[-1]
        self.assertEqual([text for text in texts if text not in last], [], last[-6000:])

    def assert_whole_session(self):
        for text in (GUIDANCE, RECALL):
            self.assertIn(text, self.model.requests[0])
        self.assert_model_saw(FOUND, STALE, TOGETHER, CAPTURE)
        self.assertEqual(sum(CAPTURE in request for request in self.model.requests), 1)
        self.assertIn(NEW_NOTE["summary"], self.cli("kb", "lookup", NEW_NOTE["path"]))
        [client] = [c for c in self.json("doctor")["clients"].values() if any(c["lastFired"].values())]
        self.assertEqual({check["status"] for check in client["checks"]}, {"ok"}, client)


class ClaudeCodeTest(ClientTest):
    def edits(self):
        for path, old in (("shop/cart.py", "2"), ("shop/pay.py", "0")):
            yield "Read", {"file_path": str(self.root / path)}
            yield "Edit", {"file_path": str(self.root / path), "old_string": old, "new_string": "9"}

    def converse(self):
        self.run_client(
            self.program("@anthropic-ai/claude-code-linux-*/claude"), "-p", PROMPT,
            "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__coldstart",
            ANTHROPIC_BASE_URL=self.model.address, ANTHROPIC_API_KEY="dummy",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        )  # fmt: skip
        self.assert_whole_session()

    def test_cli(self):
        self.write({"AGENTS.md": "Our own rule about tabs.\n"})
        find, write = (("Bash", {"command": line}) for line in shell_lines())
        self.prepare("claude", "cli", [find, find, *self.edits(), write])
        self.converse()
        self.assert_model_saw(DENIAL, "Our own rule about tabs.")

    def test_mcp(self):
        find, write = mcp_calls()
        self.prepare("claude", "mcp", [find, find, *self.edits(), write])
        self.converse()
        self.assert_model_saw(DENIAL)


class CodexTest(ClientTest):
    PATCH = (
        "apply_patch",
        "*** Begin Patch\n*** Update File: shop/cart.py\n@@\n-rate = 2\n+rate = 9\n"
        "*** Update File: shop/pay.py\n@@\n-paid = 0\n+paid = 9\n*** End Patch\n",
    )

    def converse(self):
        codex = self.program("@openai/codex-linux-*/vendor/*/bin/codex")
        config = self.home / ".codex/config.toml"
        config.parent.mkdir()
        # The scratch home lies in a temp folder, which the sandbox would leave writable. A real one is not.
        settings = f"""
            model_provider = "mock"
            sandbox_mode = "workspace-write"
            sandbox_workspace_write.exclude_slash_tmp = true
            [model_providers.mock]
            name = "mock"
            base_url = "{self.model.address}/v1"
            wire_api = "responses"
            env_key = "MOCK_KEY"
            [projects."{self.root}"]
            trust_level = "trusted"
        """
        config.write_text(settings)
        approvals = [
            f'[hooks.state."{h["key"]}"]\ntrusted_hash = "{h["currentHash"]}"' for h in self.hooks(codex)
        ]
        self.assertEqual(len(approvals), 6)
        config.write_text("\n".join([settings, *approvals]))
        self.run_client(codex, "exec", PROMPT, MOCK_KEY="dummy")
        self.assert_whole_session()

    def hooks(self, codex):
        """As Codex lists them for the user's approval."""
        messages = (
            {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}},
            {"method": "initialized"},
            {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.root)]}},
        )
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            [codex, "app-server"], cwd=self.root, env=self.env, text=True, **pipes
        ) as server:
            print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
            reply = next(message for message in map(json.loads, server.stdout) if message.get("id") == 2)
            server.terminate()
        return reply["result"]["data"][0]["hooks"]

    def test_cli_inside_the_sandbox(self):
        """No denial is expected: the sandbox's mount points change the root folder with every command."""
        probe = "touch ~/.coldstart/probe || echo the home is read''-only"
        after_edit = "coldstart gs shop/pay.py --match paid"
        find, write, *others = (
            ("exec_command", {"cmd": line}) for line in (*shell_lines(), probe, after_edit)
        )
        self.prepare("codex", "cli", [find, self.PATCH, write, *others])
        self.converse()
        self.assert_model_saw("the home is read-only", "1: paid = 9")

    def test_mcp(self):
        find, write = mcp_calls()
        wait = ("exec_command", {"cmd": "sleep 2"})  # the first turn does not wait for a server to start
        self.prepare("codex", "mcp", [wait, find, find, self.PATCH, write])
        self.converse()
        self.assert_model_saw(DENIAL)


class SimilarSessions:
    """For the clients that differ only in their tools' names."""

    def edits(self):
        for path, old in (("shop/cart.py", "2"), ("shop/pay.py", "0")):
            yield from self.read_and_edit(str(self.root / path), old, "9")

    def run_session(self, experience, find, write):
        self.prepare(self.CLIENT, experience, [find, find, *self.edits(), write])
        self.converse()
        self.assert_whole_session()
        self.assert_model_saw(DENIAL)

    def test_cli(self):
        calls = ((self.SHELL, {"command": line, "description": "run"}) for line in shell_lines())
        self.run_session("cli", *calls)

    def test_mcp(self):
        self.init("claude", "mcp")  # whose files some of these read too
        self.run_session("mcp", *mcp_calls(self.PREFIX))


class GeminiTest(SimilarSessions, ClientTest):
    CLIENT, SHELL, PREFIX = "gemini", "run_shell_command", "mcp_coldstart_"

    def read_and_edit(self, path, old, new):
        edit = {"file_path": path, "old_string": old, "new_string": new, "instruction": "Change it."}
        return ("read_file", {"file_path": path}), ("replace", edit)

    def converse(self):
        (self.home / ".gemini").mkdir()
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (self.home / ".gemini/settings.json").write_text(json.dumps(settings))
        self.run_client(
            shutil.which("node"), self.program("@google/gemini-cli/bundle/gemini.js"), "-p", PROMPT, "--yolo",
            "--model", "gemini-2.5-pro", GOOGLE_GEMINI_BASE_URL=self.model.address, GEMINI_API_KEY="dummy",
            GEMINI_CLI_TRUST_WORKSPACE="true",
        )  # fmt: skip


class CopilotTest(SimilarSessions, ClientTest):
    CLIENT, SHELL, PREFIX = "copilot", "bash", "coldstart-"

    def read_and_edit(self, path, old, new):
        return ("view", {"path": path}), ("edit", {"path": path, "old_str": old, "new_str": new})

    def converse(self):
        self.run_client(
            self.program("@github/copilot-linux-*/copilot"), "-p", PROMPT, "--allow-all-tools", "--trust-folder",
            COPILOT_OFFLINE="true", COPILOT_PROVIDER_BASE_URL=self.model.address + "/v1", COPILOT_MODEL="mock",
        )  # fmt: skip


class OpenCodeTest(SimilarSessions, ClientTest):
    CLIENT, SHELL, PREFIX = "opencode", "bash", "coldstart_"

    def read_and_edit(self, path, old, new):
        return ("read", {"filePath": path}), ("edit", {"filePath": path, "oldString": old, "newString": new})

    def converse(self):
        """With a server, as its own interface has one: `opencode run` alone exits before a turn can go on."""
        options = {"baseURL": self.model.address + "/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"mock": {}}}
        self.env |= {
            "OPENCODE_CONFIG_CONTENT": json.dumps({"provider": {"mock": provider}, "model": "mock/mock"}),
            "OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_AUTOUPDATE": "1", "npm_config_offline": "true",
        }  # fmt: skip
        opencode = self.program("opencode-linux-*/bin/opencode")
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([opencode, "serve"], cwd=self.root, env=self.env, **pipes) as server:
            try:
                address = next(line.split()[-1] for line in server.stdout if "http://127.0.0.1" in line)
                self.run_client(opencode, "run", "--attach", address, PROMPT)
                self.eventually(lambda: CAPTURE in self.model.requests[-1])
            finally:
                server.terminate()


def shell_lines():
    return "coldstart find charge card", f"coldstart kb write - <<'EOF'\n{json.dumps(NEW_NOTE)}\nEOF"


def mcp_calls(prefix="mcp__coldstart__"):
    return (prefix + "find", {"query": "charge card"}), (prefix + "kb_write", {"spec": NEW_NOTE})


def main():
    if CLIENTS in os.environ:
        if [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))]:
            sys.exit(f"{CLIENTS} is set, but this is no namespace of its own. Unset it.")
        unittest.main(verbosity=2)
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    unshare = ["unshare", "-n" if os.getuid() == 0 else "-rn"]
    if not (shutil.which("unshare") and shutil.which("ip")) or subprocess.call([*unshare, "true"]):
        sys.exit("Not run: no network namespace can be made here (it takes unshare and ip).")
    inside = [sys.executable, "-m", "tests.hosts.run_real_clients", *sys.argv[2:]]
    environment = {"PATH": os.environ["PATH"], CLIENTS: os.path.abspath(sys.argv[1])}
    command = [*unshare, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *inside]
    sys.exit(subprocess.call(command, cwd=PROJECT, env=environment))


if __name__ == "__main__":
    main()
