import random
import shutil

from coldstart.repo.listing import list_files
from coldstart.text.globs import Glob, PathFilter
from tests.support import RepoTest

NAMES = ["a", "b", "ab", "a.c", "B", "a b", "[a]", "#a", "!a"]
PIECES = [
    "a",
    "b",
    "*",
    "**",
    "?",
    "/",
    "/",
    ".c",
    "[ab]",
    "[!a]",
    "[a-c]",
    "\\[a]",
    "\\#a",
    "\\!a",
    " ",
    "\\ ",
    "[[:upper:]]",
]


class ListingTest(RepoTest):
    def test_random_ignore_rules_leave_what_git_sees(self):
        rng = random.Random(3)
        self.git("init", "-q")
        folders = ["", "a/", "b/", "a/b/", "a/b/a/", "b/B.d/"]
        self.write({folder + name: "x" for folder in folders for name in NAMES[2:]})
        for _ in range(150):
            rules = {
                folder + ".gitignore": "".join(
                    rng.choice(["", "", "!"]) + "".join(rng.choices(PIECES, k=rng.randint(1, 4))) + "\n"
                    for _ in range(rng.randint(0, 4))
                ).encode()
                for folder in folders[:2]
            }
            self.write(rules)
            seen = sorted(self.git("ls-files", "-z", "-co", "--exclude-standard").split("\0")[:-1])
            self.assertEqual(list_files(str(self.root)), seen, rules)

    def test_ignore_files_as_people_save_them(self):
        self.write({"a.log": "x", "b.tmp": "x"})
        for content in (b"\xef\xbb\xbf*.log\r\n*.tmp", "*.log\r\n*.tmp  \r\n".encode("utf-16")):
            self.write({".gitignore": content})
            self.assertEqual(list_files(str(self.root)), [".gitignore"])

    def test_a_root_below_the_top_obeys_the_rules_above_it(self):
        self.commit(
            {".gitignore": "/pkg/out\n*.log\n", "pkg/a.py": "x", "pkg/out/b.py": "x", "pkg/c.log": "x"}
        )
        self.assertEqual(list_files(str(self.root / "pkg")), ["a.py"])

    def test_a_nested_clone_is_left_out_unless_the_root_is_a_plain_folder(self):
        self.commit({"a.py": "x"})
        self.write({"clone/b.py": "x"})
        self.git("init", "-q", cwd=self.root / "clone")
        self.assertEqual(list_files(str(self.root)), ["a.py"])
        shutil.rmtree(self.root / ".git")
        self.assertEqual(list_files(str(self.root)), ["a.py", "clone/b.py"])

    def test_installed_packages_are_left_out_where_git_has_no_say(self):
        self.write({"a.py": "x = 1", "env/lib/b.py": "x = 1", "web/node_modules/c/c.js": "x = 1"})
        self.assertEqual(sorted(self.ranked("x")), ["a.py", "env/lib/b.py"])
        self.write({"env/pyvenv.cfg": "home = /"})
        self.assertEqual(self.ranked("x"), ["a.py"])
        (self.root / "env/pyvenv.cfg").unlink()
        self.assertEqual(sorted(self.ranked("x")), ["a.py", "env/lib/b.py"])
        self.commit()
        self.assertIn("web/node_modules/c/c.js", list_files(str(self.root)))

    def test_a_vendored_copy_of_coldstart_is_left_out_but_its_own_checkout_is_not(self):
        for folder in ("", "tools/"):
            files = [folder + name for name in ("coldstart.py", "coldstart/keeper/x.py", "own.py")]
            self.commit(dict.fromkeys(files, "lantern = 1"))
            self.assertEqual(sorted(self.ranked("lantern")), files)
            self.write({folder + "coldstart/keeper/daemon.py": ""})
            self.assertEqual(self.ranked("lantern"), files[2:])
            self.assertNotIn("daemon", self.cli("impact"))
            self.write({folder + "docs/notebook-format.md": ""})
            self.assertEqual(sorted(self.ranked("lantern")), [] if folder else files)
            self.git("clean", "-fdq")
            self.git("rm", "-rq", ".")

    def test_a_tracked_file_behind_a_link_is_left_out(self):
        self.commit({"dir/a.py": "x"})
        shutil.move(self.root / "dir", self.scratch / "outside")
        (self.root / "dir").symlink_to(self.scratch / "outside")
        self.assertEqual(list_files(str(self.root)), ["dir"])

    def test_patterns_made_to_backtrack_end(self):
        self.assertFalse(Glob("*a" * 40 + "*b").matches("a" * 200))
        self.assertFalse(Glob("**/a/" * 40 + "b").matches("a/" * 200 + "c"))

    def test_path_filters(self):
        for patterns, path, admitted in (
            (["src"], "app/src/a.py", True),
            (["./src"], "app/src/a.py", False),
            (["src/**/*.py"], "src/a.py", True),
            (["src/*.py"], "src/deep/a.py", False),
            (["!*.md"], "docs/a.md", False),
            (["app/[id]"], "app/[id]/page.tsx", True),
            (["sr"], "src/a.py", False),
        ):
            self.assertEqual(PathFilter(patterns).admits(path), admitted, (patterns, path))
