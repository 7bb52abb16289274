import json
import re

from coldstart import __version__
from coldstart.cli import table
from tests.support import PROJECT, RepoTest


class CommandLineTest(RepoTest):
    def test_a_search_for_nothing_but_an_unknown_flag_seeks_that(self):
        self.write({"run.sh": "bat --squeeze-limit 2\n"})
        self.assertIn("run.sh:1", self.cli("gs", "--squeeze-limit"))

    def test_every_command_has_help_that_names_its_flags(self):
        overview = self.cli("--help")
        for name in table.COMMANDS:
            with self.subTest(name):
                self.assertIn(f"\n  {name} ", overview)
                page = self.cli(*name.split(), "--help")
                for option in table.load(name).options:
                    self.assertTrue(option.hidden or option.name in page, option.name)
        self.assertEqual(self.state_files(), [])

    def test_version(self):
        self.assertEqual(self.cli("--version"), __version__ + "\n")

    def test_mistakes_get_the_cause_and_the_released_exit_status(self):
        for words, status, cause in (
            (["fnd", "x"], 2, "Did you mean `find`?"),
            (["help"], 2, "coldstart --help"),
            (["kb"], 1, "needs a verb"),
            (["kb", "nonesuch"], 1, "no command"),
            (["find"], 1, "needs words"),
            (["gs"], 1, "needs a name"),
            (["find", "x", "--max", "many"], 1, "whole number"),
            (["find", "x", "--path"], 1, "needs a value"),
            (["find", "x", "--root", "nonesuch"], 1, "not a folder"),
        ):
            with self.subTest(words):
                done = self.run_cli(words[0], "--json", *words[1:])
                self.assertEqual(done.returncode, status)
                self.assertIn(cause, done.stderr)
                self.assertIn(cause, json.loads(done.stdout)["error"])

    def test_a_switch_takes_true_or_false_and_nothing_else(self):
        self.write({"a.py": "alpha = 1\n"})
        for spelt, meant in (("--json=true", ["--json"]), ("--json=false", [])):
            self.assertEqual(self.cli("find", "alpha", spelt), self.cli("find", "alpha", *meant))
        self.assertIn("error", json.loads(self.run_cli("--json=true", "gs").stdout))
        for words, cause in ((["--purge=maybe"], "true or false"), (["--purge", "false"], "stands alone")):
            done = self.run_cli("unwire", *words)
            self.assertEqual((done.returncode, done.stdout), (1, ""))
            self.assertIn(cause, done.stderr)

    def test_an_unknown_flag_only_warns_and_quiet_is_quiet(self):
        self.write({"a.py": "run --dry-run\n"})
        self.assertEqual(self.run_cli("--quiet", "find", "--", "--dry-run").stderr, "")
        done = self.run_cli("find", "run", "--nonesuch")
        self.assertEqual((done.returncode, done.stdout.split()[0]), (0, "a.py"))
        self.assertIn("--nonesuch", done.stderr)

    def test_a_warm_query_imports_nothing_heavy_and_starts_no_process(self):
        self.repository({"a.py": "def alpha(): pass\n", "keys.yml": "sort_key: alpha\n"})
        self.eventually(lambda: self.cli("find", "alpha") and self.json("status")["keepers"][0]["fresh"])

        def imported(*words):
            trace = self.run_cli(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
            return set(re.findall(r"\| +(\S+)$", trace[trace.index("| coldstart") :], re.M))

        heavy = {
            "re",
            "json",
            "typing",
            "subprocess",
            "collections",
            "pathlib",
            "dataclasses",
            "hashlib",
            "enum",
        }
        for words in (("find", "alpha"), ("gs", "a.py"), ("gs", "alpha", "--json")):
            self.assertEqual(imported(*words) & heavy, set(), words)


class ManualTest(RepoTest):
    def test_the_command_reference_has_exactly_the_commands_and_their_flags(self):
        text = (PROJECT / "docs" / "commands.md").read_text(encoding="utf-8")
        common = set(re.findall(r"`(--[a-z-]+)", text.partition("## Common flags")[2].partition("\n## ")[0]))
        rows = dict(
            re.findall(
                r"^\| `((?:kb )?[a-z-]+)[^`]*` \|(.*)$",
                text.partition("## All commands")[2].partition("\n## ")[0],
                re.M,
            )
        )
        self.assertEqual(list(rows), list(table.COMMANDS))
        for name, row in rows.items():
            real = {o.name for o in table.load(name).options if not o.is_operand and not o.hidden}
            self.assertEqual(set(re.findall(r"`(--[a-z-]+)", row)), real - common, name)

    def test_every_command_line_in_the_docs_and_the_guidance_is_real(self):
        pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md"), *PROJECT.glob("coldstart/**/*.md")]
        checked = 0
        for page in pages:
            for name, rest in re.findall(
                r"(?:`|^ *(?:\$ )?)coldstart ((?:kb )?[a-z][a-z-]*)([^`\n#|;]*)", _code_of(page), re.M
            ):
                if name not in ("hook", "kb"):
                    self.assertIn(name, table.COMMANDS, page.name)
                    known = {option.name for option in table.load(name).options} | {"--help"}
                    self.assertLessEqual(
                        set(re.findall(r" (--[a-z-]+)", rest)), known, f"{page.name}: {name}"
                    )
                    checked += 1
        self.assertGreater(checked, 20)

    def test_links_between_pages_lead_somewhere(self):
        for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]:
            for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
                self.assertTrue((page.parent / target).exists(), f"{page.name}: {target}")


def _code_of(page):
    """Fenced and indented blocks, and inline code."""
    pieces = re.findall(r"```.*?```|^    [^\n]*|`[^`\n]+`", page.read_text(encoding="utf-8"), re.S | re.M)
    return "\n".join(pieces)
