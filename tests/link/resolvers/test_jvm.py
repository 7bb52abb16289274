from tests.link.support import LinkTest

SHOP = {
    "src/shop/Base.java": """
        package shop;
        public class Base {
          public void save() {}
          public static void check() {}
        }
    """,
    "src/shop/Tile.java": """
        package shop;
        public class Tile extends Base {
          private Owner owner;
          public Tile() { }
          public void save(int times) { save(); owner.greet(); }
          public Owner owner() { return owner; }
          public static Tile blank() { return new Tile(); }
          public enum Kind { BIG; public int code() { return 1; } Kind() {} }
        }
    """,
    "src/shop/Owner.java": "package shop;\npublic class Owner {\n  public void greet() {}\n}\n",
}


class JavaTest(LinkTest):
    def use(self, imports, statements):
        text = f"package shop.app;\n{imports}\nclass Use {{ void f() {{\n{statements}\n}} }}\n"
        project = self.link({**SHOP, "src/app/Use.java": text})
        calls = [call.rpartition(":")[2] for call in project.calls("src/app/Use.java")]
        return calls, project.imports("src/app/Use.java"), project.possible("src/app/Use.java")

    def test_the_same_package_overloads_and_constructors(self):
        project = self.link(SHOP)
        self.assertEqual(
            project.imports("src/shop/Tile.java"),
            {"src/shop/Base.java": "same package", "src/shop/Owner.java": "same package"},
        )
        self.assertEqual(
            project.calls("src/shop/Tile.java"),
            [
                "5 src/shop/Base.java:Base.save",
                "5 src/shop/Owner.java:Owner.greet",
                "7 src/shop/Tile.java:Tile",
            ],
        )

    def test_a_wildcard_links_only_to_what_is_used(self):
        calls, imports, _ = self.use("import shop.*;", "Tile.Kind.BIG.code();")
        self.assertEqual((calls, list(imports)), (["Tile.Kind.code"], ["src/shop/Tile.java"]))

    def test_static_imports(self):
        calls, _, _ = self.use(
            "import static shop.Tile.blank; import static shop.Tile.*;", "blank();\ncheck();"
        )
        self.assertEqual(calls, ["Tile.blank", "Base.check"])

    def test_qualified_names_results_and_elements(self):
        calls, _, _ = self.use("import shop.Tile;", "List<Tile> all = null;\nall.get(0).owner().greet();")
        self.assertEqual(calls, ["Owner.greet", "Tile.owner"])
        self.assertEqual(self.use("", "shop.Base.check();")[:2], (["Base.check"], {"src/shop/Base.java": ""}))

    def test_a_librarys_receiver_is_no_caller(self):
        calls, _, possible = self.use("import org.lib.Store;", "Store s = null;\ns.save();\ns.find().save();")
        self.assertEqual((calls, possible), ([], ["6 .save"]))

    def test_getters_that_are_not_written(self):
        project = self.link({
            **SHOP,
            "src/shop/Order.java": """
                package shop;
                record Order(Owner buyer) {
                  @Data static class Line { private Tile tile; }
                  void f(Line line) { this.buyer().greet(); line.getTile().owner(); }
                }
            """,
        })  # fmt: skip
        self.assertEqual(project.callers("src/shop/Tile.java", "Tile.owner"), ["src/shop/Order.java:Order.f"])
        self.assertIn("4 src/shop/Owner.java:Owner.greet", project.calls("src/shop/Order.java"))

    def test_of_namesakes_the_one_in_the_same_module_is_meant(self):
        util = "package util;\npublic class Text { public static void wrap() {} }\n"
        use = "package app;\nimport util.Text;\nclass Use { void f() { Text.wrap(); } }\n"
        project = self.link(
            {f"{m}/src/main/util/Text.java": util for m in "ab"} | {"b/src/test/app/Use.java": use}
        )
        self.assertEqual(project.calls("b/src/test/app/Use.java"), ["3 b/src/main/util/Text.java:Text.wrap"])
