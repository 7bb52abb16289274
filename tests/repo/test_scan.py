import os
import shutil
import unittest
from unittest import mock

from coldstart.repo import scan
from tests.support import RepoTest

HOLDERS = ["-e", "assumed.txt", "full.txt", "ignored.log", "new é.txt", "split.txt", "wide.txt"]


class ScanTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.write({f"filler/{number}.txt": "nothing\n" for number in range(400)})
        self.write({"-e": "xxneedlexx", "wide.txt": "xxneedlexx".encode("utf-16"), ".env": "A=xxneedlexx\n"})
        self.write(
            {"split.txt": "é xxNEE_DLExx", "full.txt": "xxｎｅｅｄｌｅxx", "ignored.log": "xxneedlexx"}
        )
        self.commit({"assumed.txt": "nothing yet", ".gitattributes": "split.txt binary\n"})
        self.git("update-index", "--assume-unchanged", "assumed.txt")
        self.git("config", "grep.patternType", "fixed")
        self.git("config", "submodule.recurse", "true")
        self.write({".gitignore": "*.log\n", "assumed.txt": "xxneedlexx", "new é.txt": "xxneedlexx"})

    @unittest.skipUnless(shutil.which("rg"), "needs ripgrep")
    def test_every_back_end_gives_the_same_answer(self):
        broken = (os.devnull, shutil.which("false"), shutil.which("true"))
        for env in [{"COLDSTART_RG": name} for name in ("rg", *broken)] + [
            {"COLDSTART_RG": "rg", "PATH": ""}
        ]:
            with self.subTest(env):
                self.assertEqual(sorted(self.ranked("eedl", env=env)), HOLDERS)

    def test_without_ripgrep_only_what_git_did_not_rule_out_is_read(self):
        paths = ["assumed.txt", "ignored.log", *(f"filler/{number}.txt" for number in range(400))]
        reading = mock.patch.object(scan, "read_bytes", wraps=scan.read_bytes)
        with mock.patch.dict(os.environ, self.env, COLDSTART_RG=os.devnull), reading as read:
            self.assertEqual(scan.shortlist(str(self.root), ["eedl"], paths), paths[:2])
        self.assertEqual(read.call_count, 2)
