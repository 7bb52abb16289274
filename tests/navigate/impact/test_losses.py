"""What ``impact`` says of names and files that a change took away."""

from tests.support import RepoTest

ALL_CLEAR = "No callers outside the change."
A, B = "def a():\n    pass\n", "\n\ndef b():\n    pass\n"
CARGO = {"Cargo.toml": '[package]\nname = "shop"\n'}
GO = {
    "go.mod": "module example.com/shop\n",
    "path.go": "package shop\n\nfunc clean() {}\n",
    "shop.go": 'package shop\n\nimport "path"\n\nfunc Run() {\n\tclean()\n\tpath.Join()\n}\n',
    "shop_test.go": 'package shop\n\nimport "path/filepath"\n',
}


class LossTest(RepoTest):
    def broken(self):
        return [(it["path"], it["line"], it.get("name")) for it in self.json("impact")["brokenImports"]]

    def places(self, key):
        return {
            symbol["name"]: [(site["path"], site["line"]) for site in symbol[key]]
            for symbol in self.json("impact")["symbols"]
            if symbol[key]
        }


class RemovedNameTest(LossTest):
    def test_a_method_that_an_interface_still_demands(self):
        self.commit({
            "db.go": "package a\ntype DB interface {\n\tDropClient(id string)\n}\n",
            "mock.go": "package a\ntype Mock struct{}\nfunc (m Mock) DropClient(id string) {}\n",
            "Job.java": "interface Job {\n  void run();\n}\n",
            "Other.java": "interface Other {\n  void run();\n}\n",
            "Impl.java": "class Impl implements Job {\n  public void run() {}\n}\n",
        })  # fmt: skip
        self.write(
            {"mock.go": "package a\ntype Mock struct{}\n", "Impl.java": "class Impl implements Job {\n}\n"}
        )
        page = self.cli("impact").partition("2 files since")[0]
        self.assertEqual([it in page for it in ("db.go:3", "Job.java:2", "Other.java")], [True, True, False])

    def test_a_re_export_and_what_takes_the_name_from_it(self):
        self.commit(
            {
                "pkg/t.py": A + B,
                "pkg/__init__.py": "from .t import a, b\n",
                "app.py": "from pkg import b as c\n\nhooks = [c]\n",
                "far.py": "import pkg\n\nhooks = [pkg.b]\n",
                "other.py": "b = 1\nprint(b)\n",
            }
        )
        self.write({"pkg/t.py": A})
        self.assertEqual(self.broken(), [("app.py", 1, "b"), ("pkg/__init__.py", 1, "b")])
        self.assertEqual(self.places("uses"), {"b": [("app.py", 3), ("far.py", 3)]})
        self.assertNotIn(ALL_CLEAR, self.cli("impact"))

    def test_functions_constants_and_types(self):
        kept = "export function a() {}\n"
        self.commit(
            {
                "u.ts": kept + "export function b() {}\nexport const LIMIT = 1\nexport type Opt = {}\n",
                "m.ts": "import { b, LIMIT, Opt } from './u'\n[1].map(b)\nlet o: Opt = [...LIMIT]\nf().b\n",
            }
        )
        self.write({"u.ts": kept})
        self.assertEqual(self.broken(), [("m.ts", 1, name) for name in ("LIMIT", "Opt", "b")])
        self.assertEqual(
            self.places("uses"), {"b": [("m.ts", 2)], "LIMIT": [("m.ts", 3)], "Opt": [("m.ts", 3)]}
        )
        self.assertIn("[1].map(b)", self.cli("impact"))

    def test_a_use_in_the_file_itself(self):
        main = "fn main() {\n    None.unwrap_or_else(dflt);\n}\n"
        self.commit(CARGO | {"src/main.rs": main + "fn dflt() {}\n"})
        self.write({"src/main.rs": main})
        self.assertIn("src/main.rs:2 in main: None.unwrap_or_else(dflt);", self.cli("impact"))

    def test_a_dropped_re_export(self):
        self.commit(
            {"pkg/t.py": A + B, "pkg/__init__.py": "from .t import a, b\n", "app.py": "from pkg import b\n"}
        )
        self.write({"pkg/__init__.py": "from .t import a\n"})
        self.assertEqual(self.broken(), [("app.py", 1, "b")])

    def test_a_name_that_the_module_still_offers_is_not_broken(self):
        self.commit({"t.py": A + B, "app.py": "from t import a, b\n\nhooks = [a, b]\n"})
        self.write({"t.py": "from u import a\nfrom library import b\n", "u.py": A})
        self.assertEqual((self.broken(), self.places("uses")), ([], {}))

    def test_no_all_clear_while_an_importer_has_the_word(self):
        till = "class Till:\n    def open(self):\n        pass\n"
        self.commit(
            {
                "t.py": till + "\n    def shut(self):\n        pass\n",
                "app.py": "import t\n\n\ndef f(till):\n    return getattr(till, 'shut')\n",
            }
        )
        self.write({"t.py": till})
        self.assertIn("app.py:5 in f: return getattr(till, 'shut')", self.cli("impact"))
        self.assertNotIn(ALL_CLEAR, self.cli("impact"))
        self.write({"app.py": "import t\n"})
        self.assertIn(ALL_CLEAR, self.cli("impact"))

    def test_a_name_with_a_mark_is_found_too(self):
        till = "class Till\n  before_save :open?\n{}end\n"
        self.commit({"till.rb": till.format("  def open?\n  end\n")})
        self.write({"till.rb": till.format("")})
        self.assertIn("till.rb:2", self.cli("impact"))


class DeletedFileTest(LossTest):
    def test_a_namesake_of_a_standard_module(self):
        self.commit(
            {
                "pkg/__init__.py": "",
                "pkg/logging.py": "def getLogger():\n    pass\n",
                "pkg/other.py": "import logging\n\nlogging.getLogger()\n",
                "pkg/user.py": "from . import logging\nfrom .logging import *\nimport pkg.logging\n",
            }
        )
        self.git("rm", "pkg/logging.py")
        self.assertEqual(self.broken(), [("pkg/user.py", line, None) for line in (1, 2, 3)])
        self.assertNotIn("other.py", self.cli("impact"))

    def test_an_import_that_does_not_spell_the_name(self):
        self.commit({"lib/index.ts": "export const n = 1\n", "lib/user.ts": "import { n } from '.'\n"})
        self.git("rm", "lib/index.ts")
        self.assertEqual(self.broken(), [("lib/user.ts", 1, None)])

    def test_classes_and_headers(self):
        self.commit(
            {
                "a/List.java": "package a;\npublic class List {}\n",
                "b/Ours.java": "package b;\nimport a.List;\nclass Ours {}\n",
                "b/Theirs.java": "package b;\nimport java.util.List;\nclass Theirs {}\n",
                "c/till.h": "int till(void);\n",
                "c/main.c": '#include "till.h"\n#include <vendor/till.h>\n',
            }
        )
        self.git("rm", "a/List.java", "c/till.h")
        self.assertEqual([it[:2] for it in self.broken()], [("b/Ours.java", 2), ("c/main.c", 1)])


class RenameTest(LossTest):
    def test_within_a_go_package_it_is_harmless(self):
        self.commit(GO)
        self.git("mv", "path.go", "paths.go")
        data = self.json("impact")
        self.assertEqual((data["brokenImports"], data["symbols"]), ([], []))
        self.assertNotIn("gone", self.cli("impact"))

    def test_out_of_a_go_package_it_strands_the_callers(self):
        self.commit(GO | {"sub/sub.go": "package sub\n"})
        self.git("mv", "path.go", "sub/path.go")
        self.assertEqual(self.places("callers"), {"clean": [("shop.go", 6)]})

    def test_a_module_of_another_crate_is_not_ours(self):
        self.commit(
            CARGO
            | {
                "src/main.rs": "mod error;\nmod cli;\n",
                "src/error.rs": "use crate::cli::run;\npub fn fail() {}\n",
                "src/cli.rs": "use clap::error::ErrorKind;\nuse crate::error::fail;\npub fn run() {}\n",
            }
        )
        self.git("mv", "src/error.rs", "src/errors.rs")
        self.assertEqual(self.broken(), [("src/cli.rs", 2, None), ("src/main.rs", 1, None)])

    def rename_with_importers(self, count):
        user = "import { parse } from './url'\nparse()\n"
        self.commit({"url.ts": "export function parse() {}\n"} | {f"user{n}.ts": user for n in range(count)})
        (self.root / "url.ts").rename(self.root / "urls.ts")
        return self.cli("impact")

    def test_the_page_is_the_imports_to_mend(self):
        page = self.rename_with_importers(30)
        self.assertIn("  urls.ts (renamed from url.ts)\n", page)
        self.assertEqual(page.count("from './url'"), 30)
        self.assertNotIn("possible", page)
        self.assertEqual(
            self.json("impact")["files"],
            [
                {"path": "url.ts", "status": "deleted", "renamedTo": "urls.ts"},
                {"path": "urls.ts", "status": "added", "renamedFrom": "url.ts"},
            ],
        )

    def test_many_imports_lose_their_text_before_any_is_cut(self):
        page = self.rename_with_importers(150)
        self.assertEqual(page.count(".ts:1\n"), 150)
        self.assertLess(len(page), 5100)

    def test_a_cut_list_says_so(self):
        page = self.rename_with_importers(400)
        self.assertIn(f"+{400 - page.count('.ts:1')} more (--max 400)", page)
        self.assertLess(len(page), 5100)

    def test_a_moved_and_edited_file(self):
        kept = "import './dep'\n" + "".join(f"export function f{n}() {{}}\n" for n in range(5))
        self.commit({"dep.ts": "run()\n", "url.ts": kept + "export function old() {}\n"})
        self.git("rm", "url.ts")
        self.write({"lib/url.ts": kept})
        self.assertIn("lib/url.ts (renamed from url.ts): -old\n", self.cli("impact"))
        self.assertEqual(self.broken(), [("lib/url.ts", 1, None)])
