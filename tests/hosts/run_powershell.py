"""The hook commands that a client on Windows would run, in PowerShell on Linux or macOS.

python3 -m unittest tests.hosts.run_powershell    # with pwsh on PATH
"""

import json
import shutil
import subprocess

from tests.agents.support import HookTest, write_program

# Client -> its file, its event for a prompt, and the key of the command.
PLACES = {
    "claude": (".claude/settings.json", "UserPromptSubmit", "command"),
    "codex": (".codex/hooks.json", "UserPromptSubmit", "commandWindows"),
    "gemini": (".gemini/settings.json", "BeforeAgent", "command"),
    "copilot": (".github/hooks/coldstart.json", "UserPromptSubmit", "powershell"),
}


class PowerShellTest(HookTest):
    def setUp(self):
        super().setUp()
        self.pwsh = shutil.which("pwsh") or self.fail("pwsh is not on PATH")
        self.note("src/a.py", "Coupons apply before tax.", ["coupon pricing"])

    def run_line(self, line, event, session):
        payload = self.payload(event, prompt="Why is coupon pricing wrong?", session_id=session)
        env = {
            **self.env,
            "PATH": str(self.bin),
            "POWERSHELL_TELEMETRY_OPTOUT": "1",
            "POWERSHELL_UPDATECHECK": "Off",
        }
        return subprocess.run(
            [self.pwsh, "-NoProfile", "-Command", line], cwd=self.root / "src", env=env, input=payload,
            capture_output=True, timeout=60, check=True,
        ).stdout  # fmt: skip

    def assert_hooks(self, answer):
        for client, (file, event, key) in PLACES.items():
            [entry] = json.loads(self.read(file))["hooks"][event]
            printed = self.run_line(entry.get("hooks", [entry])[0][key], event, client + str(answer))
            self.assertEqual(bool(printed) and "Coupons" in str(json.loads(printed)), answer, client)

    def test_installed_and_then_replaced_by_the_node_tool(self):
        self.init(",".join(PLACES))
        self.assert_hooks(True)
        write_program(self.bin / "coldstart", "exit 2")
        self.assert_hooks(False)

    def test_vendored_with_a_stub_for_python3_and_then_deleted(self):
        self.cli("bundle", "--out", "our tools/coldstart.pyz")
        self.shell(f"python3 'our tools/coldstart.pyz' init --experience cli --client {','.join(PLACES)}")
        (self.bin / "python3").rename(self.bin / "python")
        write_program(self.bin / "python3", "exit 49")
        self.assert_hooks(True)
        shutil.rmtree(self.root / "our tools")
        self.assert_hooks(False)
