"""Specs that look sound but would mislead, and input that must not be dropped."""

import json
import subprocess
import sys

from coldstart.notebook.store import setup
from coldstart.notebook.write.credentials import credential_in
from tests.notebook.support import NotebookTest, absence, file_note, flow, lesson
from tests.support import LAUNCHER

SOURCES = {
    "pkg/cell.py": "import os\ndef f(): return os.sep\nclass Cell:\n    def save(self): self.size = 1\n"
    "class Other:\n    pass\n",
    "Fee.java": "package com.shop;\nclass Fee {\n  int cents;\n  int due() { return cents; }\n}\n",
    "fee.go": "package billing\ntype Fee struct { Cents int }\nfunc (f *Fee) Due() int { return 1 }\n",
    "walk.js": "export function stop(it) { if (it) it.return(); }\n",
    "ci.yml": "jobs:\n  test:\n    if: always\n",
}


class SymbolTest(NotebookTest):
    files = tuple(SOURCES.items())

    def test_a_wrong_qualifier_or_a_keyword_is_refused(self):
        for path, symbol, fix in (
            ("pkg/cell.py", "Cell.f", "f is not part of Cell. Did you mean f?"),
            ("pkg/cell.py", "Nope.f", "Did you mean f?"),
            ("pkg/cell.py", "Other.save", "Did you mean Cell.save?"),
            ("pkg/cell.py", "Nope.Cell.save", "Did you mean Cell.save?"),
            ("pkg/cell.py", "return", "is a keyword"),
            ("Fee.java", "return", "is a keyword"),
            ("walk.js", "if", "is a keyword"),
        ):
            with self.subTest(symbol):
                self.assertIn(fix, self.refusal(file_note(path, symbols=[symbol])))

    def test_modules_packages_and_unlisted_names_are_accepted(self):
        for path, symbols in (
            ("pkg/cell.py", ["cell.f", "pkg.cell.Cell.save", "Cell#save", "Cell.size", "size", "os.sep"]),
            ("Fee.java", ["com.shop.Fee.due", "Fee.cents", "Fee::due"]),
            ("fee.go", ["billing.Fee", "(*Fee).Due", "Fee.Cents"]),
            ("walk.js", ["return", "walk.stop"]),
            ("ci.yml", ["if", "jobs.test.if"]),
        ):
            self.put(file_note(path, symbols=symbols))


class SpecTest(NotebookTest):
    def test_into_takes_one_spec(self):
        note_id = self.put(lesson())
        before = self.log(note_id).read_bytes()
        self.assertIn('its own "id"', self.refusal([lesson(body="A."), lesson(body="B.")], into=note_id))
        self.assertEqual(self.log(note_id).read_bytes(), before)
        self.assertEqual(self.send([lesson(body="A.")], into=note_id).code, 0)

    def test_passwords_on_command_lines(self):
        password = "Tr0ub4dor" + "3xK9"
        for command in ("curl -u admin:", "curl -s \\\n --user 'me:", "mysql -u root -p", "sshpass -p "):
            self.assertIn("a password", self.refusal(lesson(body=f"Run {command}{password} first.")))
        for prose in (
            "curl -u user:password", "curl -u admin:$TOKEN_2", "curl -u me:<token1>", "mysql -p shop2024db",
            "mysql -p$DB_PASS", "docker run -u 1000:1000 -p8080:80/tcp", "mysql -uroot -pPASSWORD",
            "mysql runs with docker -p3306:3306", "Pass --password to log in", "docker run mysql -p3306:3306/tcp",
        ):  # fmt: skip
            self.assertEqual(credential_in(prose, {}), "", prose)

    def test_the_blanks_of_repair_must_be_filled_in(self):
        steps = [{"path": "tile.py", "role": "<role>"}]
        for spec in (file_note(identityAliases=["<name>"]), absence("<word>"), flow(steps=steps)):
            self.assertIn("is a blank", self.refusal(spec))
        self.put(file_note(identityAliases=["<div>"]))

    def test_nan_is_named_as_the_cause(self):
        done = self.run_cli("kb", "write", "-", stdin=json.dumps(lesson(x=float("nan"))))
        self.assertIn("has NaN", done.stdout + done.stderr)

    def test_a_later_format_is_reported_and_not_written_to(self):
        self.put(lesson())
        self.write({setup.VERSION_FILE: "coldstart_kb: 2\n"})
        before = self.snapshot()
        self.assertIn("Upgrade coldstart", self.refusal(file_note()))
        self.assertEqual(self.snapshot(), before)
        self.assertEqual(self.kb("lint", strict=True).code, 1)
        self.assertIn("Upgrade coldstart", self.kb("status").text)

    def test_a_notebook_that_git_still_tracks_is_not_called_private(self):
        self.put(lesson())
        self.commit()
        setup.apply(str(self.root), setup.plan_init(str(self.root), private=True))
        self.assertIn("`git rm -r --cached .coldstart/notebook`", self.kb("commit").text)
        self.git("rm", "-r", "--cached", ".coldstart/notebook")
        self.assertIn("is private", self.kb("commit").text)


class PipeTest(NotebookTest):
    def with_open_input(self, sent):
        command, pipe = [sys.executable, str(LAUNCHER), "kb", "write"], subprocess.PIPE
        with subprocess.Popen(
            command, cwd=self.root, env=self.env, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
        ) as process:
            process.stdin.write(sent.encode())
            process.stdin.flush()
            self.assertEqual(process.wait(60), 0)
            return process.stdout.read().decode()

    def test_a_piped_spec_needs_no_dash(self):
        self.assertIn("fees-are-in-cents", self.cli("kb", "write", stdin=json.dumps(lesson())))

    def test_an_input_that_stays_open_is_not_waited_for(self):
        self.assertIn("nothing came on standard input", self.with_open_input(""))
        self.assertIn("fees-are-in-cents", self.with_open_input(json.dumps(lesson())))
