import json

from tests.support import RepoTest

SHAPES = {
    "geo/base.py": "class Shape:\n    def area(self):\n        return 0\n",
    "geo/circle.py": """
        from geo.base import Shape
        from geo.util import square

        RADIUS_SETTING = "circle_radius_limit"


        class Circle(Shape):
            def area(self):
                return super().area() + square(2)

            def unused(self):
                pass
        """,
    "geo/util.py": "def square(x):\n    return x * x\n",
    "app.py": """
        from geo.base import Shape
        from geo.circle import Circle


        def report():
            return Circle().area()


        def total(shape: Shape, other):
            return shape.area() + (
                other.area()
            )


        def main():
            report()
        """,
    "settings.yml": "circle_radius_limit: 4\n",
    "tests/test_circle.py": "from geo.circle import Circle\n",
    "tests/test_app.py": "import app\n",
}


class GsTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.repository(SHAPES)

    def test_json_describes_the_file(self):
        self.commit(
            {
                "geo/circle.py": (self.root / "geo/circle.py").read_text() + "\n",
                "geo/util.py": "def square(x): 1\n",
            }
        )
        data = self.json("gs", "geo/circle.py")
        self.assertEqual((data["path"], data["language"], data["lines"]), ("geo/circle.py", "python", 13))
        self.assertEqual(data["imports"], ["geo/base.py", "geo/util.py"])
        self.assertEqual(data["importers"], ["app.py", "tests/test_circle.py"])
        self.assertEqual(data["tests"], ["tests/test_circle.py"])
        self.assertEqual(data["editedTogether"], [{"path": "geo/util.py", "commits": 2, "of": 2}])
        self.assertEqual(data["related"], [{"path": "settings.yml", "shared": ["circle_radius_limit"]}])
        page = self.cli("gs", "geo/circle.py")
        for expected in (
            "area() 8-9 <- app.py:6 (2 possible)",
            "geo/util.py (2 of 2)",
            "tests/test_circle.py (named after it)",
        ):
            self.assertIn(expected, page)

    def test_callers_are_resolved_or_possible_and_a_super_call_is_neither_of_the_override(self):
        self.assertEqual(
            self.symbol("geo/circle.py", "Circle.area")["callers"],
            [
                {"path": "app.py", "line": 6, "symbol": "report", "certainty": "resolved"},
                {
                    "path": "app.py",
                    "line": 10,
                    "symbol": "total",
                    "certainty": "possible",
                    "via": "Shape.area",
                },
                {"path": "app.py", "line": 11, "symbol": "total", "certainty": "possible"},
            ],
        )

    def test_a_symbol_page_has_what_a_signature_change_needs(self):
        page = self.cli("gs", "Circle.area")
        for expected in (
            "9|     return super().area() + square(2)",
            "Overrides (1):\n  geo/base.py: Shape.area 2-3",
            "app.py:6 in report: return Circle().area()",
            "app.py:10 in total (via Shape.area)",
            "geo/util.py: square 1-2",
        ):
            self.assertIn(expected, page)
        self.assertEqual(page, self.cli("gs", "circle.py", "--symbol", "area"))
        for words in (
            ["geo/circle.py:9"],
            ["circle.py#L9"],
            ["circle.py", "area"],
            ["geo.circle.Circle.area()"],
        ):
            self.assertEqual(page, self.cli("gs", *words))
        self.assertIn("Overridden by (1):\n  geo/circle.py: Circle.area 8-9", self.cli("gs", "Shape.area"))

    def test_no_callers_is_said_only_when_there_is_neither_kind(self):
        self.assertIn("No callers.", self.cli("gs", "Circle.unused"))
        self.write({"late.py": "def f(x):\n    x.unused()\n"})
        self.assertNotIn("No callers", self.cli("gs", "Circle.unused"))

    def test_a_name_with_several_definitions_lists_them(self):
        done = self.run_cli("gs", "area", "--json")
        candidates = json.loads(done.stdout)["candidates"]
        self.assertEqual(candidates, ["geo/base.py:Shape.area", "geo/circle.py:Circle.area"])
        self.assertIn("method Shape.area 2-3", self.cli("gs", candidates[0]))

    def test_a_name_that_is_never_called_is_still_shown_where_it_stands(self):
        self.write({"hooks.py": "def on_save():\n    pass\n\n\nHOOKS = ['on_save', 'on_saved']\n"})
        self.assertRegex(self.cli("gs", "on_save"), r"No callers.\nMentions .*\n  hooks.py:5: ")

    def test_a_symbol_may_be_qualified_by_module_heir_folder_or_signature(self):
        self.write({
            "geo/ring.py": "from geo.circle import Circle\nclass Ring(Circle): pass\n",
            "geo/shape.py": "def area(): pass\n",
            "other/square.py": "def square(): pass\n",
        })  # fmt: skip
        for words, heading in (
            (["shape.area"], "function area 1"),
            (["Shape.area"], "method Shape.area 2-3"),
            (["circle.unused"], "method Circle.unused 11-12"),
            (["Ring.area"], "method Circle.area 8-9"),
            (["Shape.area(self, a.b)"], "method Shape.area 2-3"),
            (["geo", "--symbol", "square"], "function square 1-2"),
        ):
            with self.subTest(words):
                self.assertIn(heading, self.cli("gs", *words).split("\n"))

    def test_two_files_are_refused(self):
        done = self.run_cli("gs", "app.py", "geo/util.py")
        self.assertEqual(done.returncode, 2)
        self.assertIn("one file at a time", done.stderr)

    def test_many_overloads_stay_within_the_page(self):
        body = "    int filler = 0; // " + "x" * 200 + "\n"
        methods = (
            f"  void put({', '.join(f'int a{i}' for i in range(n))}) {{\n{body * 3}  }}\n" for n in range(12)
        )
        self.write({"Box.java": f"class Box {{\n{''.join(methods)}}}\n"})
        page = self.cli("gs", "Box.put")
        self.assertLess(len(page), 6000)
        self.assertRegex(page, r"Further overloads \(gs Box.java:LINE[^$]*\n  57-61: void put\(int a0")
        self.assertEqual(self.cli("gs", "Box.put", "--max", "20").count("method Box.put"), 12)

    def test_depth_follows_callers(self):
        tree = "  Circle.area  geo/circle.py:9\n    report  app.py:6\n      main  app.py:16\n    ? total  app.py:10"
        self.assertIn(tree, self.cli("gs", "square", "--depth", "3"))
        self.assertNotIn("main", self.cli("gs", "square", "--depth", "2"))

    def test_an_unknown_symbol_falls_back_to_the_text(self):
        page = self.cli("gs", "geo/circle.py", "--symbol", "square")
        self.assertIn("No symbol square in this file. Defined in: geo/util.py.", page)
        self.assertIn("9: return super().area() + square(2)", page)

    def test_match_and_views(self):
        for pattern in ("UNUSED", "nothing|unused", "/^.*un.sed/", "un.*ed"):
            page = self.cli("gs", "circle.py", "--match", pattern)
            self.assertIn("unused() 11-12", page)
            self.assertNotIn("area", page)
        self.assertEqual(
            self.cli("gs", "util.py", "--view", "importers").split("\n")[1:3],
            ["Importers (1):", "  geo/circle.py"],
        )
        self.assertIn("geo/circle.py:9 in Circle.area", self.cli("gs", "util.py", "--view", "callers"))
        self.assertIn("no view 'x'", self.run_cli("gs", "util.py", "--view", "x").stderr)

    def test_bad_and_runaway_patterns_are_refused(self):
        self.write({"long.txt": "a" * 60 + "!\n"})
        for pattern, cause in (("/(/", "not a regular expression"), ("/(a+)+$/", "took over")):
            done = self.run_cli("gs", "long.txt", "--match", pattern)
            self.assertEqual(done.returncode, 1)
            self.assertIn(cause, done.stderr)

    def test_what_is_not_indexed_exits_2_and_says_why(self):
        self.write({".gitignore": "*.log\n", "run.log": "x\n"})
        for given, cause in (
            ("run.log", "git ignores it"),
            ("geo/cirle.py", "Near: geo/circle.py"),
            ("/etc/passwd", "outside"),
        ):
            done = self.run_cli("gs", given)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

    def test_a_large_file_stays_within_the_page_and_says_what_was_cut(self):
        self.write(
            {"big.py": "".join(f"def function_number_{n}():\n    function_number_0()\n" for n in range(600))}
        )
        page = self.cli("gs", "big.py")
        self.assertLess(len(page), 5300)
        self.assertRegex(page, r"\+\d+ more \(--view symbols")
        self.assertEqual(self.cli("gs", "big.py", "--view", "symbols").count("function_number_"), 600)

    def test_a_folder_gets_a_map(self):
        page = self.cli("gs", ".")
        for expected in (
            "./: 7 files",
            "geo/ (3 files",
            "app.py (defines main)",
            "geo/base.py 2",
            "-> geo/ 2",
        ):
            self.assertIn(expected, page)
        self.assertEqual([part["path"] for part in self.json("gs", "geo")["parts"]][:1], ["geo/circle.py"])


class CallerCasesTest(RepoTest):
    def test_a_test_runners_global_does_not_call_a_method(self):
        self.commit(
            {"doc.ts": "export class Doc {\n  describe() {}\n}\n", "doc.test.ts": "describe('x', () => {})\n"}
        )
        self.assertEqual(self.call_sites("doc.ts", "Doc.describe"), [])

    def test_a_cpp_member_call_through_a_pointer(self):
        self.commit(
            {
                "entry.h": "class Entry {\n public:\n  void flush() {}\n};\n",
                "log.cc": '#include "entry.h"\nvoid sync(Entry* entry) {\n  entry->flush();\n}\n',
            }
        )
        self.assertEqual(self.call_sites("entry.h", "Entry.flush"), [("log.cc", 3, "resolved")])

    def test_a_cpp_override_that_is_defined_apart_from_its_class(self):
        self.write({
            "sink.h": "class Sink {\n public:\n  virtual void flush() = 0;\n};\n",
            "file.h": '#include "sink.h"\nclass File : public Sink {\n public:\n  void flush() override;\n};\n',
            "file.cpp": '#include "file.h"\nvoid File::flush() {}\n',
            "main.cpp": '#include "sink.h"\nvoid stop(Sink* sink) { sink->flush(); }\n',
        })  # fmt: skip
        self.assertIn("main.cpp:2 in stop (via Sink.flush)", self.cli("gs", "file.cpp", "--symbol", "flush"))

    def test_overloads_are_told_apart_by_their_arguments(self):
        self.commit(
            {
                "p/A.java": "package p;\nclass A {\n  void f() {}\n  void f(int x) {}\n}\n",
                "p/B.java": "package p;\nclass B {\n  void g(A a) {\n    a.f();\n    a.f(1);\n  }\n}\n",
            }
        )
        symbols = [symbol for symbol in self.json("gs", "A.java")["symbols"] if symbol["name"] == "A.f"]
        self.assertEqual([[site["line"] for site in symbol["callers"]] for symbol in symbols], [[4], [5]])

    def test_overloads_of_one_arity_are_told_apart_by_types_where_those_are_plain(self):
        calls = ['a.f("x" + n)', "a.f(n)", "a.f(new Sub())", "a.f(sub)", "a.f(other.get())", "a.f(Sub.NAME)"]
        self.commit(
            {
                "p/A.java": "package p; class A {\n void f(String s) {}\n void f(long x) {}\n void f(Sub s) {}\n}",
                "p/Sub.java": 'package p;\nclass Sub extends A {\n  static final String NAME = "";\n}\n',
                "p/B.java": "package p; class B { Sub sub; void g(A a, int n) {\n"
                + ";\n".join(calls)
                + ";}}\n",
            }
        )
        symbols = [symbol for symbol in self.json("gs", "A.java")["symbols"] if symbol["name"] == "A.f"]
        found = [{calls[site["line"] - 2]: site["certainty"] for site in s["callers"]} for s in symbols]
        unknown = {"a.f(other.get())": "possible"}
        self.assertEqual(
            found,
            [
                {'a.f("x" + n)': "resolved", "a.f(Sub.NAME)": "resolved", **unknown},
                {"a.f(n)": "resolved", **unknown},
                {"a.f(new Sub())": "resolved", "a.f(sub)": "resolved", **unknown},
            ],
        )

    def test_neither_a_private_overload_nor_a_lambdas_body_misleads(self):
        self.commit(
            {
                "p/A.java": "package p; class A {\n void f(Object o) {}\n private void f(int x) {}\n"
                " void g(String s) {}\n void g(Supplier<String> s) {}\n}",
                "p/B.java": 'package p; class B { void h(A a) {\n a.f(1);\n a.g(() -> 1 + "x");\n}}\n',
            }
        )
        methods = self.json("gs", "A.java")["symbols"][1:]
        found = [[(site["line"], site["certainty"]) for site in method["callers"]] for method in methods]
        self.assertEqual(found, [[(2, "resolved")], [], [], [(3, "resolved")]])

    def test_every_way_of_importing_makes_an_importer(self):
        self.commit(
            {
                "js/utils.js": "module.exports = {}\n",
                "js/main.js": "const utils = require('./utils')\n",
                "js/views/base.js": "define([], function () {})\n",
                "js/page.js": "define(['views/base'], function (Base) {})\n",
                "lazy.py": "def f():\n    import helper\n",
                "helper.py": "x = 1\n",
                "templates/base.htm": "<html></html>\n",
                "templates/page.htm": '{% extends "base.htm" %}\n',
            }
        )
        for path, importer in (
            ("js/utils.js", "js/main.js"),
            ("js/views/base.js", "js/page.js"),
            ("helper.py", "lazy.py"),
            ("templates/base.htm", "templates/page.htm"),
        ):
            self.assertEqual(self.json("gs", path)["importers"], [importer])
