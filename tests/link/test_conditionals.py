"""A receiver that a condition picks is each of the values that it may be."""

import unittest

from tests.link.support import Project

# Each file has the types A, B and C with a method `go`, and a function that is given one of each.
_TYPED = "void f(A a, B b, C c) {\n%s\n}"
FILES = {
    "java": ("class @ { void go() {} }", "class M { " + _TYPED + " }"),
    "groovy": ("class @ { void go() {} }", "class M { " + _TYPED + " }"),
    "cs": ("class @ { public void go() {} }", "class M { " + _TYPED + " }"),
    "dart": ("class @ { void go() {} }", _TYPED),
    "cpp": ("struct @ { void go() {} };", _TYPED),
    "kt": ("class @ { fun go() {} }", "fun f(a: A, b: B, c: C) {\n%s\n}"),
    "scala": ("class @ { def go() = 1 }", "def f(a: A, b: B, c: C) = {\n%s\n}"),
    "swift": ("class @ { func go() {} }", "func f(a: A, b: B, c: C) {\n%s\n}"),
    "rs": ("struct @; impl @ { fn go(&self) {} }", "fn f(a: A, b: B, c: C) {\n%s\n}"),
    "go": ("type @ struct{}\nfunc (@) go_() {}", "func f(a A, b B, c C) {\n%s\n}"),
    "ts": ("class @ { go() {} }", "function f(a: A, b: B, c: C) {\n%s\n}"),
    "js": ("class @ { go() {} }", "function f() { const a = new A(), b = new B(), c = new C()\n%s\n}"),
    "php": ("class @ { function go() {} }", "function f(A $a, B $b, C $c) {\n%s\n}"),
    "rb": ("class @\n  def go; end\nend", "def f(on)\na = A.new\nb = B.new\nc = C.new\n%s\nend"),
    "py": ("class @:\n def go(self): pass", "def f(a: A, b: B, c: C):\n%s\n"),
}
_HEADERS = {"php": "<?php\n", "go": "package m\n"}


class Case(unittest.TestCase):
    def assert_reach(self, expected, cases):
        """``expected`` has a letter for each type whose `go` is resolved, and `?` if any other is possible."""
        for extensions, body in cases:
            for extension in extensions.split():
                each, function = FILES[extension]
                types = "".join(each.replace("@", name) + "\n" for name in "ABC")
                path = "m." + extension
                project = Project({path: _HEADERS.get(extension, "") + types + function % body + "\n"})
                found = [it.partition(":")[2][0] for it in project.calls(path) if ".go" in it]
                found += ["?" for it in project.possible(path) if ".go" in it]
                with self.subTest(extension, body=body):
                    self.assertEqual("".join(found), expected)


class ExpressionTest(Case):
    def test_a_ternary(self):
        cases = [
            ("java groovy cs dart cpp swift ts js", "(c.ok() ? a : b).go();"),
            ("java groovy cs dart swift ts js", "var x = c != null ? a : b;\nx.go();"),
            ("java groovy cs dart swift ts js", "var x = c.ok()\n  ? a\n  : b;\nx.go();"),
            ("java groovy cs dart swift ts js", "var x = c.ok() ?\n  a :\n  b;\nx.go();"),
            ("java groovy cs dart ts js", "var x = c?a:b;\nx.go();"),
            ("java groovy cs dart swift ts js", "var x = one ? two ? a : null : (three ? b : a);\nx.go();"),
            ("java cs", "var x = (Boolean) c.ok() ? new A<K, V>() : (B) c;\nx.go();"),
            ("cpp", "auto x = c.ok() ? &a : ns::on ? &b : nullptr;\nx->go();"),
            ("php", "$x = $c->ok() ? $a : new B();\n$x->go();"),
            ("php", "($c ? $a : ($on ? null : $b))->go();"),
            ("rb", "x = c.ok? ? a : B.new(1)\nx.go"),
        ]
        self.assert_reach("AB", cases)

    def test_a_fallback(self):
        cases = [
            ("cs dart swift ts js", "var x = a ?? b;\nx.go();"),
            ("cs dart swift ts js", "(a ?? b).go();"),
            ("ts js", "var x = a\n  || b\nx.go()"),
            ("kt groovy", "var x = a\n  ?: b\nx.go()"),
            ("kt", "(a ?: b ?: return).go()"),
            ("kt", "val x = a ?: B().also { c.log() }\nx.go()"),
            ("php", "$x = $a ?? $b;\n$x->go();"),
            ("php", "($a ?: $b)->go();"),
            ("rb", "x = a || b\nx.go"),
        ]
        self.assert_reach("AB", cases)

    def test_if(self):
        cases = [
            ("kt scala", "val x = if (c.ok()) a else b\nx.go()"),
            ("kt scala", "(if (c.ok()) a else b).go()"),
            ("kt scala", "val x = if (on) {\n  c.log()\n  a\n} else if (off) throw c\nelse\n  b\nx.go()"),
            ("scala", "val x = if c.ok() then a else b\nx.go()"),
            ("rs swift", "let x = if c.ok() { c.log(); a } else if off { return; } else { b };\nx.go();"),
            ("rb", "x = if c.ok?\n  c.log\n  a\nelse\n  b\nend\nx.go"),
        ]
        self.assert_reach("AB", cases)

    def test_a_table_of_cases(self):
        cases = [
            ("java", "var x = switch (c) { case 1, 2 -> a; default -> { c.log(); yield b; } };\nx.go();"),
            ("java", "var x = switch (c) { case 1: case 2: yield a; default: yield b; };\nx.go();"),
            ("groovy", "def x = switch (c) {\n  case 1 -> a\n  default -> b\n}\nx.go()"),
            ("kt", "val x = when (c) {\n  is D -> a\n  2 -> throw c\n  else -> { b }\n}\nx.go()"),
            ("scala", "val x = c match {\n  case _: D =>\n    c.log()\n    a\n  case _ => b\n}\nx.go()"),
            ("cs", "var x = c switch { 1 => a, 2 => throw c, _ => b };\nx.go();"),
            ("dart", "var x = switch (c) { 1 => a, _ => b };\nx.go();"),
            ("swift", "let x = switch c {\ncase .one: a\ndefault: b\n}\nx.go()"),
            ("rs", "let x = match c { 1 => a, 2 => panic!(), _ => { b } };\nx.go();"),
            ("php", "$x = match ($c) { 1, 2 => $a, default => $b };\n$x->go();"),
            ("rb", "x = case c\n    when 1 then a\n    else b\n    end\nx.go"),
        ]
        self.assert_reach("AB", cases)

    def test_the_condition_is_not_the_value(self):
        cases = [
            ("java groovy cs dart swift ts js", "var x = c.ok() ? 1 + 2 : 3;\n(c == a ? 1 : 2).go();"),
            ("ts js", "const x = () => c ? a : b\nx.go"),
        ]
        self.assert_reach("", cases)

    def test_the_next_statement_is_no_branch(self):
        cases = [
            ("groovy swift ts js", "var x = a\non ? b : c\nx.go()"),
            ("kt", "val x = c as A?\nval y: B = b ?: c\nx.go()"),
            ("java groovy cs dart ts js", "var x = a, y = on ? b : c;\nx.go();"),
            ("cs dart swift", "var x = a?.self ?? a;\nvar y = on ? b : c;\na.go();"),
        ]
        self.assert_reach("A", cases)

    def test_what_is_unknown_stays_possible(self):
        cases = [
            ("java cs dart swift ts js groovy", "var x = on ? a : c.other();\nx.go();"),
            ("java", "list.use(y -> (on ? a : y).go());"),
            ("kt", "list.use { y -> (a ?: y).go() }"),
            ("ts js", "list.use((y) => (a ?? y).go())"),
            ("php", "($a ?? $y)->go();"),
            ("rb", "x = a || on\nx.go"),
        ]
        self.assert_reach("A?", cases)


class AssignmentTest(Case):
    def test_set_in_two_branches(self):
        cases = [
            ("js ts groovy dart", "var x;\nif (on) { x = a; } else { x = b; }\nx.go();"),
            ("js groovy", "var x = a;\nif (on) x = b;\nx.go();"),
            (
                "js groovy",
                "var x = c;\nif (on) { x = a; } else if (off) { x = b; } else { return; }\nx.go();",
            ),
            ("js groovy", "var x = a;\nfor (;;) { if (on) { x = b; } }\nx.go();"),
            ("js groovy", "var x;\nswitch (c) { case 1: x = a; break; default: x = b; }\nx.go();"),
            ("rs", "let x;\nif on { x = a; } else { x = b; }\nx.go();"),
            ("php", "if ($on) { $x = $a; } else { $x = $b; }\n$x->go();"),
            ("php", "$x = null;\nif ($on) $x = $a; else $x = $b;\n$x->go();"),
            ("php", "if ($on) { $a = $b; }\n$a->go();"),
            ("php", "try { $x = $a; } catch (E $e) { $x = $b; }\n$x->go();"),
            ("php", "$x = null;\nif ($on): $x = $a; else: $x = $b; endif;\n$x->go();"),
            ("php", "$a ??= $b;\n$a->go();"),
            ("rb", "if on\n  x = a\nelse\n  x = b\nend\nx.go"),
            ("rb", "x = a\nx = b if on\nx.go"),
            ("js", "let x = a\nx || (x = b)\nx.go()"),
            ("rb", "x = a\nx ||= b\nx.go"),
            ("rb", "x = c\ncase on\nwhen 1\n  x = a\nwhen 2\n  raise\nelse\n  x = b\nend\nx.go"),
            ("rb", "x = a\non.each do\n  x = b\nend\nx.go"),
            ("rb", "x = a\nif on\n  x = b\nend\nx.go"),
            ("py", " if on: x = a\n else: x = b\n x.go()"),
        ]
        self.assert_reach("AB", cases)

    def test_a_branch_sees_only_its_own(self):
        cases = [
            ("js groovy", "var x = a;\nif (on) { x = b; } else { x.go(); }"),
            ("js groovy", "var x = b;\nx = a;\nx.go();"),
            ("js groovy", "var x = a;\nif (on) { x = b; return; }\nx.go();"),
            ("js", "let x = a;\nif (on) { let x = c; x = b; }\nx.go();"),
            ("php", "switch ($c) { case 1: $x = $b; break; case 2: $x = $a; $x->go(); }"),
            ("php", "$g = function () { $a = new B(); };\n$a->go();"),
            ("rb", "if on\n  x = b\nelse\n  x = a\n  x.go\nend"),
            ("rb", "x = a\nif on\n  x = b\nelse\n  x.go\nend"),
        ]
        self.assert_reach("A", cases)

    def test_unpacking_replaces_what_was_known(self):
        self.assert_reach("?", [("php", f"{it} = pair();\n$a->go();") for it in ("list($a, $b)", "[$b, $a]")])

    def test_a_declared_type_decides(self):
        cases = [
            ("java cs dart cpp groovy", "C x;\nif (on) { x = a; } else { x = b; }\nx.go();"),
            ("kt swift ts", "var x: C\nif (on) { x = a } else { x = b }\nx.go()"),
            ("go", "var x C\nif on {\n\tx = a\n} else {\n\tx = b\n}\nx.go_()"),
        ]
        self.assert_reach("C", cases)
