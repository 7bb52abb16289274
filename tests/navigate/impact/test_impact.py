from tests.support import RepoTest

PRICES = "def price(x):\n    return x\n\n\ndef tax(x):\n    return x\n\n\ndef stable():\n    pass\n"


class ImpactTest(RepoTest):
    def setUp(self):
        super().setUp()
        self.commit(
            {
                "prices.py": PRICES,
                "cart.py": "from prices import price, tax\n\n\ndef total():\n    price(1)\n    tax(1)\n",
                "other.py": "def tax(x):\n    pass\n\n\ntax(1)\n",
                "prices.md": "one\n",
                "tests/test_prices.py": "from prices import price\n\n\ndef test():\n    price(1)\n",
                "tests/test_cart.py": "import cart\n",
                "tests/factories/prices.py": "import prices\n",
                "tests/test_other.py": "import other\n",
            }
        )
        self.commit({"prices.py": PRICES + "\n", "prices.md": "two\n"})

    def changed(self, *args):
        return {
            symbol["name"]: (symbol["change"], [(site["path"], site["line"]) for site in symbol["callers"]])
            for symbol in self.json("impact", *args)["symbols"]
        }

    def test_changed_removed_and_added_symbols_with_their_callers(self):
        self.write(
            {
                "prices.py": "def new():\n    pass\n\n\ndef price(x, y):\n    return x\n\n\ndef stable():\n    pass\n"
            }
        )
        self.assertEqual(
            self.changed(),
            {
                "new": ("added", []),
                "price": ("changed", [("cart.py", 5), ("tests/test_prices.py", 5)]),
                "tax": ("removed", [("cart.py", 6)]),
            },
        )
        data = self.json("impact")
        self.assertEqual(
            [test["path"] for test in data["tests"]][:2], ["tests/test_prices.py", "tests/test_cart.py"]
        )
        self.assertEqual(
            data["editedTogether"], [{"path": "prices.md", "with": "prices.py", "commits": 2, "of": 2}]
        )
        page = self.cli("impact")
        self.assertNotIn("tests/factories", page)
        for expected in (
            "prices.py: +new, price, -tax",
            "cart.py:5 in total: price(1)",
            "(named after prices.py)",
        ):
            self.assertIn(expected, page)

    def test_a_deleted_file_leaves_its_callers(self):
        (self.root / "prices.py").unlink()
        self.assertEqual(self.changed()["tax"], ("removed", [("cart.py", 6)]))

    def test_a_renamed_file_leaves_its_importers(self):
        self.git("mv", "prices.py", "tariff.py")
        self.assertIn("cart.py:1: from prices import price, tax", self.cli("impact"))

    def test_calls_that_no_longer_fit_a_signature_are_listed(self):
        source = "package p; class Till implements Closeable {{ void open({}) {{}} }}\n"
        self.commit(
            {
                "p/Till.java": source.format(""),
                "p/Shop.java": "package p; class Shop {\n void f(Till t) { t.open(); } }",
            }
        )
        self.write({"p/Till.java": source.format("int key")})
        self.assertEqual(self.changed()["Till.open"], ("changed", [("p/Shop.java", 2)]))
        self.assertEqual(self.call_sites("Till.java", "Till.open"), [("p/Shop.java", 2, "possible")])

    def test_base_and_paths(self):
        self.assertIn("Nothing differs", self.cli("impact"))
        self.commit({"prices.py": PRICES.replace("pass", "return"), "cart.py": "x = 1\n"})
        self.assertEqual(list(self.changed("--base", "HEAD~1", "prices.py")), ["stable"])
        self.assertEqual({change for change, _ in self.changed("prices.py").values()}, {"named"})

    def test_a_base_is_never_an_option_of_git(self):
        for base in ("nonesuch", "--output=stolen"):
            done = self.run_cli("impact", f"--base={base}")
            self.assertEqual(done.returncode, 1)
            self.assertIn("is no commit", done.stderr)
        self.assertEqual(self.git("status", "--porcelain"), "")

    def test_without_git_it_needs_paths(self):
        self.assertIn("name the files", self.run_cli("impact", env={"PATH": ""}).stderr)
        self.assertIn("tests/test_prices.py", self.cli("impact", "prices.py", env={"PATH": ""}))

    def test_a_go_test_beside_the_file_is_named(self):
        self.commit({"m/math.go": "package m\n\nfunc Add() {}\n", "m/math_test.go": "package m\n"})
        self.write({"m/math.go": "package m\n\nfunc Add() { Add() }\n"})
        self.assertEqual(self.json("impact")["tests"][0]["path"], "m/math_test.go")
        self.assertEqual(self.json("gs", "math.go")["tests"], ["m/math_test.go"])
