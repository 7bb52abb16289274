"""An empty notebook says where to begin, and writes nothing itself."""

from tests.agents.support import HookTest


class FirstNotesTest(HookTest):
    def test_status_names_files_and_rules_until_they_have_notes(self):
        self.commit({
            "src/b.py": "from src.a import a\n",
            "src/money.py": "def to_cents(x):\n    return x\n",
            "AGENTS.md": "Be kind.\n- Always go through `to_cents`.\n",
            "docs/adr/0001-one.md": "# One\nOnly src/c.py talks to the bank.\n",
        })  # fmt: skip
        page = self.cli("kb", "status")
        self.assertIn("Most used, with no note:\n  src/a.py (used by 1 file", page)
        self.assertIn("AGENTS.md:2 Always go through `to_cents`. → src/money.py\n", page)
        self.assertIn("docs/adr/0001-one.md:2 Only src/c.py talks to the bank. → src/c.py\n", page)
        self.assertNotIn("Be kind", page)
        self.assertEqual(self.json("kb", "status")["total"], 0)
        self.note("src/a.py", "Does a.")
        self.assertNotIn("suggested", self.json("kb", "status"))
        self.assertNotIn("src/a.py", self.cli("kb", "status", "--suggest"))
        self.init()
        self.assertIn("kb status --suggest", self.read(".claude/commands/first-notes.md"))
