from tests.link.support import LinkTest

SHOP = {
    "shop/pubspec.yaml": "name: shop\ndependencies:\n  path: any\n",
    "shop/lib/shop.dart": "export 'src/tile.dart';\nexport 'src/owner.dart' show Owner;",
    "shop/lib/path.dart": "void join() {}",
    "shop/lib/src/owner.dart": "class Owner { void greet() {} }\nvoid hidden() {}",
    "shop/lib/src/tile.dart": """
        import 'package:path/path.dart';
        import 'package:shop/src/owner.dart';
        part 'checks.dart';
        class Tile {
          Tile.blank();
          Owner get owner => Owner();
          void save() { _check(this); join(); }
        }
        extension Shouting on String { void shout() {} }
    """,
    "shop/lib/src/checks.dart": "part of 'tile.dart';\nvoid _check(Tile tile) { tile.save(); hidden(); }",
    "app/pubspec.yaml": "name: app\ndependencies:\n  shop: any\n",
}


class DartTest(LinkTest):
    def use(self, imports, statements):
        self.project = self.link({**SHOP, "app/lib/use.dart": f"{imports}\nvoid f() {{\n{statements}\n}}\n"})
        return [call.rpartition(":")[2] for call in self.project.calls("app/lib/use.dart")]

    def test_a_part_shares_the_names_and_imports_of_its_library(self):
        project = self.link(SHOP)
        self.assertIn("7 shop/lib/src/checks.dart:_check", project.calls("shop/lib/src/tile.dart"))
        self.assertEqual(
            project.calls("shop/lib/src/checks.dart"),
            ["2 shop/lib/src/owner.dart:hidden", "2 shop/lib/src/tile.dart:Tile.save"],
        )

    def test_a_dependency_is_not_taken_for_a_file_of_the_same_name(self):
        imports = self.link(SHOP).imports("shop/lib/src/tile.dart")
        self.assertEqual(sorted(imports), ["shop/lib/src/checks.dart", "shop/lib/src/owner.dart"])

    def test_exports_pass_on_only_what_they_show(self):
        calls = self.use(
            "import 'package:shop/shop.dart';", "Tile.blank().owner.greet();\nhidden(); _check(1);"
        )
        self.assertEqual(calls, ["Owner.greet", "Tile.blank"])

    def test_a_prefix_and_a_cascade(self):
        calls = self.use(
            "import 'package:shop/shop.dart' as s;", "s.Tile tile = make();\ntile..save()\n..save();"
        )
        self.assertEqual(calls, ["Tile.save", "Tile.save"])

    def test_an_extension_needs_its_library(self):
        self.assertEqual(self.use("import 'package:shop/shop.dart';", "'a'.shout();"), ["String.shout"])
        self.assertEqual(self.use("", "'a'.shout();"), [])

    def test_libraries_may_export_each_other(self):
        files = {"a.dart": "export 'b.dart';", "b.dart": "export 'a.dart';\nvoid f() {}"}
        project = self.link({**files, "c.dart": "import 'a.dart';\nvoid main() { f(); g(); }"})
        self.assertEqual(project.calls("c.dart"), ["2 b.dart:f"])
