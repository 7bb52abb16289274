"""Types of one name in two namespaces of one file."""

import json

from tests.support import RepoTest

PHP = """<?php
namespace One { class Same { function go() {} }
  function f(Same $s) {
    $s->go(); } }
namespace Two { class Same { function go() {} }
  function g(Same $s) {
    $s->go(); } }
"""
OTHERS = {
    "a.cs": "namespace {} {{ class Same {{}}\n class F {{ void f() {{ new Same(); }} }} }}\n",
    "a.cpp": "namespace {} {{ struct Same {{}};\n void f() {{ new Same(); }} }}\n",
    "a.scala": "package {} {{ class Same {{}}\n object F {{ def f() = new Same() }} }}\n",
}


class TwinTest(RepoTest):
    def lists(self, path, name, key):
        symbols = json.loads(self.cli("gs", path, "--symbol", name, "--json"))["symbols"]
        return [[f"{it['path']}:{it['line']} {it['certainty']}" for it in symbol[key]] for symbol in symbols]

    def test_each_has_the_uses_in_its_namespace_and_may_have_those_elsewhere(self):
        self.write({"a.php": PHP, "b.php": "<?php\n$s = new \\One\\Same();\n$s->go();\n"})
        self.assertEqual(
            self.lists("a.php", "Same.go", "callers"),
            [["a.php:4 resolved", "b.php:3 possible"], ["a.php:7 resolved", "b.php:3 possible"]],
        )
        self.assertEqual(self.lists("a.php", "Same", "uses"), [["a.php:3 resolved"], ["a.php:6 resolved"]])

    def test_in_other_languages(self):
        self.write({path: text.format("one") + text.format("two") for path, text in OTHERS.items()})
        for path in OTHERS:
            expected = [[f"{path}:2 resolved"], [f"{path}:4 resolved"]]
            self.assertEqual(self.lists(path, "Same", "callers"), expected)
