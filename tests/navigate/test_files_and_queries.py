"""Inputs on which tools of this kind fail: odd queries, odd files, odd places to run from."""

import os
import shutil
import subprocess
import sys
import unicodedata
import unittest

from tests.support import LAUNCHER, PROJECT, RepoTest

SOURCE = "# {comment}\n\n\ndef first():\n    return 1\n\n\ndef second():\n    return 2\n"


class QueryTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.commit(
            {
                "billing.py": '# 月次請求書を発行する\ndef issue():\n    return "ｶﾀｶﾅ"\n',
                "masse.py": "def größe_berechnen():\n    pass\n",
                "storage.py": "db = S3Client()\n",
                "src/auth/service.ts": "export function login() {}\n",
                "src/auth/service_notes.ts": "// auth service src service auth\n",
                "tile.py": "class Tile:\n    def save(self):\n        pass\n",
                "tile_saver.py": "def save_tile(tile):\n    tile.save()\n    # save tile, save Tile\n",
                "a.html": '<div class="spatial-view"></div>\n',
                "b.py": "spatial_view = 1\n",
                "c.java": "class SpatialViewSet {}\n",
                "d.py": "spatial = view = 1\n",
            }
        )

    def test_each_kind_of_query_is_usable(self):
        for query, first in {
            "請求書": "billing.py",
            "請求書の発行": "billing.py",
            "カタカナ": "billing.py",
            "größe_berechnen": "masse.py",
            "GRÖSSE_BERECHNEN": "masse.py",
            unicodedata.normalize("NFD", "größe_berechnen"): "masse.py",
            "db S3": "storage.py",
            "ｄｂ Ｓ３": "storage.py",
            "src/auth/service.ts": "src/auth/service.ts",
            "Tile.save()": "tile.py",
            "where is the tile saved?": "tile_saver.py",
        }.items():
            with self.subTest(query):
                self.assertIn(first, self.ranked(*query.split())[: 2 if "where" in query else 1])

    def test_identifier_styles_find_the_same_files(self):
        for query in ("spatial-view", "spatial_view", "SpatialView", "SPATIALVIEW"):
            with self.subTest(query):
                self.assertEqual(sorted(self.ranked(query)), ["a.html", "b.py", "c.java"])

    def test_a_stack_trace_puts_its_frames_first(self):
        trace = (
            'Traceback (most recent call last):\n  File "/srv/app/tile.py", line 3, in save\n'
            "    db.put(login)\nValueError: no S3 storage"
        )
        self.assertEqual(self.ranked(trace)[0], "tile.py")


class FileTest(RepoTest):
    def test_every_encoding_gives_the_symbols_at_their_lines(self):
        japanese, french = SOURCE.format(comment="在庫を数える"), SOURCE.format(comment="déjà façade")
        files = {
            "bom.py": japanese.encode("utf-8-sig"),
            "crlf.py": french.replace("\n", "\r\n").encode(),
            "cr.py": french.replace("\n", "\r").encode(),
            "utf16.py": japanese.encode("utf-16"),
            "utf16_unmarked.py": french.encode("utf-16-be"),
            "latin1.py": french.encode("latin-1"),
            "sjis.py": japanese.encode("shift_jis"),
        }
        declared = {"utf16_unmarked.py": "UTF-16BE", "latin1.py": "ISO-8859-1", "sjis.py": "SHIFT-JIS"}
        attributes = "".join(f"{path} working-tree-encoding={name}\n" for path, name in declared.items())
        self.commit({**files, "noise.py": bytes(range(256)) * 4, ".gitattributes": attributes})
        for path in files:
            with self.subTest(path):
                symbols = [(s["name"], s["start"], s["end"]) for s in self.json("gs", path)["symbols"]]
                self.assertEqual(symbols, [("first", 4, 5), ("second", 8, 9)])
        self.assertEqual(sorted(self.ranked("在庫")), ["bom.py", "sjis.py", "utf16.py"])
        self.assertEqual(
            sorted(self.ranked("façade")), ["cr.py", "crlf.py", "latin1.py", "utf16_unmarked.py"]
        )

    @unittest.skipIf(sys.platform != "linux", "other systems refuse these names")
    def test_odd_paths_are_indexed_and_printed_on_one_line(self):
        paths = [
            "src/在庫/Item.cs",
            "with space.py",
            "new\nline.py",
            "\x1b[31m.py",
            os.fsdecode(b"caf\xe9.py"),
        ]
        self.commit(dict.fromkeys(paths, "// needle \x1b]0;title\x07\n"))
        self.assertEqual(sorted(self.ranked("needle")), sorted(paths))
        page = self.cli("find", "needle")
        for shown in ("src/在庫/Item.cs [1/1]", "with space.py [1/1]", "new\\nline.py [1/1]"):
            self.assertIn(shown, page)
        self.assertNotRegex(page, "[\x1b\x07]")

    def test_no_folder_name_or_language_hides_a_tracked_file(self):
        paths = [
            "src/build/steps.py",
            ".github/workflows/ci.yml",
            "db/schema.sql",
            "Procfile",
            "vendor/lib.js",
        ]
        self.commit(dict.fromkeys(paths, "needle\n"))
        ranked = self.ranked("needle")
        self.assertEqual(sorted(ranked), sorted(paths))
        self.assertEqual(ranked[-1], "vendor/lib.js")

    def test_no_secret_reaches_any_output_or_cache(self):
        key = "-----BEGIN PRIVATE KEY-----\nMIIsecretkeybodyAAAAAAAA\n-----END PRIVATE KEY-----\n"
        self.commit(
            {".gitignore": "local_settings.py\n.env*\n", "deploy.pem": key, "conf.yml": "k: |\n" + key}
        )
        self.write(
            {
                "local_settings.py": "TOKEN = 'secretsetting'\n",
                ".env.local": 'DB_PASSWORD=secretvalue\n# OLD=secretcomment\nCERT="a\nsecretline=\n"\n',
            }
        )
        self.assertEqual(self.ranked("DB_PASSWORD"), [".env.local"])
        for word in (
            "secretvalue",
            "secretsetting",
            "secretcomment",
            "secretline",
            "secretkeybody",
            "cretval",
        ):
            self.assertEqual(self.ranked(word), [], word)
        shown = [
            self.run_cli(*words).stdout
            for path in (".env.local", "deploy.pem", "conf.yml", "local_settings.py")
            for words in (("gs", path, "--match", "/./"), ("gs", path, "--symbol", "DB_PASSWORD,k"))
        ]
        stored = [path.read_text() for path in self.state_files()]
        self.assertNotIn(
            "secret",
            "".join([self.cli("find", "DB_PASSWORD", "CERT"), *shown, *stored])
            .replace("secret values aside", "")
            .lower(),
        )

    def test_code_that_does_not_parse_keeps_the_symbols_around_it(self):
        middles = {
            "broken.py": "def broken(:\n    ]\n",
            "two.py": 'print "x"\n',
            "future.py": "x = $y <- 3\n",
        }
        self.commit({p: f"def before():\n    pass\n{m}def after():\n    pass\n" for p, m in middles.items()})
        for path in middles:
            names = {symbol["name"] for symbol in self.json("gs", path)["symbols"]}
            self.assertLessEqual({"before", "after"}, names, path)

    @unittest.skipIf(sys.platform == "win32", "needs pipes and links")
    def test_awkward_files_cost_only_themselves_and_status_names_them(self):
        (self.scratch / "outside.txt").write_text("outsider\n")
        self.write(
            {
                "ok.py": "def fine(): pass\n",
                "big.txt": "x " * 600_000,
                "deep.py": "x = " + "a+" * 200_000 + "a\n",
            }
        )
        os.mkfifo(self.root / "pipe.py")
        os.symlink("loop", self.root / "loop")
        os.symlink(self.scratch / "outside.txt", self.root / "link.txt")
        os.symlink(self.scratch, self.root / "up")
        self.assertEqual(self.ranked("fine"), ["ok.py"])
        self.assertEqual(self.ranked("outsider"), [])
        self.assertEqual(self.run_cli("gs", "link.txt").returncode, 2)
        skipped = {entry["path"]: entry["reason"] for entry in self.json("status")["keepers"][0]["skipped"]}
        links = dict.fromkeys(["loop", "link.txt", "up"], "a link")
        self.assertEqual(skipped, {"big.txt": "over 1 MB", "pipe.py": "not a regular file", **links})


class PlaceTest(RepoTest):
    def test_each_working_tree_has_one_index_and_its_own_answers(self):
        library = self.scratch / "library"
        library.mkdir()
        (library / "lib.py").write_text("def from_submodule(): pass\n")
        for words in (("init", "-q"), ("add", "."), ("commit", "-qm", "start")):
            self.git(*words, cwd=library)
        self.commit({"src/deep/a.py": "def shared(): pass\n"})
        self.git("worktree", "add", "-q", "../linked")
        self.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library), "sub")
        (self.scratch / "linked" / "only.py").write_text("def only_linked(): pass\n")
        os.symlink(self.root, self.scratch / "alias")
        for folder in (self.root / "src" / "deep", self.scratch / "alias", self.scratch / "alias" / "src"):
            self.assertEqual(self.ranked("shared", cwd=folder), ["src/deep/a.py"])
        self.assertEqual(self.ranked("from_submodule"), ["sub/lib.py"])
        self.assertEqual(self.ranked("only_linked"), [])
        self.assertEqual(self.ranked("only_linked", cwd=self.scratch / "linked"), ["only.py"])
        self.assertEqual(len(self.json("status")["keepers"]), 2)

    def test_a_repositorys_own_modules_are_indexed_and_never_run(self):
        shutil.copytree(PROJECT / "coldstart", self.root / "coldstart")
        shutil.copy(LAUNCHER, self.root)
        trap = f"open({str(self.scratch / 'ran')!r}, 'w')\ndef impostor(): pass\n"
        self.commit(dict.fromkeys(["json.py", "subprocess.py", "ast.py", "zlib.py", "__future__.py"], trap))
        for start in (["coldstart.py"], ["-m", "coldstart"]):
            for words in (["index"], ["find", "impostor"]):
                done = subprocess.run(
                    [sys.executable, *start, *words],
                    cwd=self.root,
                    env=self.env,
                    capture_output=True,
                    text=True,
                )
                self.assert_no_crash(done.stderr)
            self.assertIn("json.py [1/1]", done.stdout)
        self.assertFalse((self.scratch / "ran").exists())

    def test_the_home_folder_is_refused(self):
        done = self.run_cli("find", "anything", cwd=self.home)
        self.assertEqual(done.returncode, 1)
        self.assertIn("--root", done.stderr)

    def test_a_folder_without_git_honours_gitignore(self):
        self.write({".gitignore": "out/\n", "out/a.py": "needle\n", "b.py": "needle\n"})
        self.assertEqual(self.ranked("needle", env={"PATH": ""}), ["b.py"])

    def test_gs_takes_absolute_and_partial_paths_and_lists_candidates(self):
        self.commit(dict.fromkeys(["models/tile.py", "views/tile.py", "move_to_tile.py"], "x = 1\n"))
        done = self.run_cli("gs", "tile.py")
        self.assertEqual(
            (done.returncode, done.stdout.split()[-2:]), (2, ["models/tile.py", "views/tile.py"])
        )
        self.assertNotIn("move_to", done.stdout)
        self.assertEqual(self.json("gs", self.root / "views" / "tile.py")["path"], "views/tile.py")
        self.assertEqual(self.json("gs", "tile.py", cwd=self.root / "models")["path"], "models/tile.py")
        self.assertIn("Near: move_to_tile.py", self.run_cli("gs", "move_to").stderr)

    def test_closed_pipes_and_utf8_in_any_locale(self):
        self.commit({"在庫.py": "# 在庫 needle\n"})
        page = self.cli("find", "needle", env={"PYTHONIOENCODING": "ascii"})
        self.assertIn("在庫.py [1/1]", page)
        reading, writing = os.pipe()
        os.close(reading)
        done = subprocess.run(
            [sys.executable, LAUNCHER, "status"], env=self.env, stdout=writing, stderr=subprocess.PIPE
        )
        os.close(writing)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
