"""git's own reading of its settings, and its failures, which must never read as an empty answer."""

from coldstart.repo import git
from coldstart.repo.renames import pair_renames
from tests.support import RepoTest


class GitTest(RepoTest):
    def test_a_failure_is_raised_with_gits_cause(self):
        self.commit({"a.py": "x = 1\n"})
        self.assertEqual(git.commit_of(str(self.root), "nonesuch"), "")
        (self.root / ".git/index").write_bytes(b"torn" * 20)
        with self.assertRaisesRegex(git.GitError, "index"):
            git.tracked(str(self.root))
        done = self.run_cli("impact")
        self.assertEqual((done.returncode, "git failed" in done.stderr), (1, True))

    def test_the_encoding_of_the_log_makes_no_difference(self):
        self.commit({"a.py": "x = 1\n"}, message="mend the façade")
        self.commit({"b.py": "façade = 1\n"})
        self.git("config", "i18n.logOutputEncoding", "UTF-16")
        self.assertIn("a.py", self.ranked("façade"))

    def test_ignorecase_is_read_as_git_reads_it(self):
        self.commit({".gitignore": "*.LOG\n"})
        self.write({"run.log": "needle\n"})
        self.assertEqual(self.ranked("needle"), ["run.log"])
        self.git("config", "core.ignorecase", "yes")
        self.assertEqual(self.ranked("needle"), [])

    def test_an_edit_to_an_included_file_and_an_empty_excludes_file(self):
        self.commit()
        self.write({"run.log": "needle\n", "../home/.config/git/ignore": "*.log\n", "../more": ""})
        self.env.pop("XDG_CONFIG_HOME", None)
        self.git("config", "include.path", str(self.scratch / "more"))
        self.assertEqual(self.ranked("needle"), [])
        self.write({"../more": "[core]\n\texcludesFile =\n"})
        self.assertIn("run.log", self.git("status", "--porcelain"))
        self.assertEqual(self.ranked("needle"), ["run.log"])

    def test_a_rename_needs_half_the_text_and_no_equal_rival(self):
        text = [f"line number {n}" for n in range(10)]
        self.assertEqual(pair_renames({"a": text}, {"b": text[:6], "c": text[:2]}), {"a": "b"})
        self.assertEqual(pair_renames({"a": text}, {"b": text[:4]}), {})
        self.assertEqual(pair_renames({"x/a": text}, {"y/b": text, "z/c": text}), {})
        self.assertEqual(pair_renames({"x/a": text}, {"y/a": text, "z/c": text}), {"x/a": "y/a"})
