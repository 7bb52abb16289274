"""The hook at an agent's stop that names what its edits left broken."""

import os

from tests.agents.support import HookTest


class LeftBehindTest(HookTest):
    def setUp(self):
        super().setUp()
        self.env.update(COLDSTART_HOOKS_OFF="capture", GIT_COMMITTER_DATE="2020-01-01T00:00:00Z")
        self.commit({"app.py": "from src.a import a\n\na()\n"})
        del self.env["GIT_COMMITTER_DATE"]
        self.prompt()

    def test_it_speaks_once(self):
        self.write({"src/a.py": "def renamed():\n    return 1\n"})
        self.edit("src/a.py")
        self.assertEqual(self.stop(stop_hook_active=True), "")
        self.assertIn("still use:\n- a: app.py:1, app.py:3\n", self.stop())
        self.assertEqual(self.stop(), "")
        self.prompt()
        self.edit("src/a.py")
        self.assertEqual(self.stop(), "")

    def test_a_deletion_by_a_command_even_once_committed(self):
        self.git("rm", "src/a.py")
        self.env["GIT_COMMITTER_DATE"] = "2099-01-01T00:00:00Z"
        self.commit()
        self.bash("git rm src/a.py && git commit -m gone")
        self.assertIn("app.py:1", self.stop())

    def test_it_is_silent_on_a_whole_change_and_on_what_was_broken_before(self):
        self.edit("src/a.py")
        self.assertEqual(self.stop(), "")
        self.write({"src/a.py": "\n"})
        os.utime(self.root / "src/a.py", (1e9, 1e9))
        self.prompt()
        self.edit("src/b.py")
        self.assertEqual(self.stop(), "")
