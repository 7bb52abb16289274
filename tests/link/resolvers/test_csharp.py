from tests.link.support import LinkTest

SHOP = {
    "Shop/Shop.csproj": "<Project></Project>",
    "Shop/Tile.cs": """
        namespace Shop.Tiles;
        public partial class Tile : Shape {
            public Owner Owner { get; }
            public void Save() { Check(); Owner.Greet(); }
        }
    """,
    "Shop/Tile.Checks.cs": "namespace Shop.Tiles { partial class Tile { void Check() { Draw(); } } }",
    "Shop/Shape.cs": "namespace Shop { public class Shape { public void Draw() {} } }",
    "Shop/Owner.cs": "namespace Shop { public class Owner { public void Greet() {} public static void Count() {} } }",
    "Shop/Text.cs": """
        namespace Shop.Text;
        public static class Extensions {
            public static string Shout(this string text) => text;
            public static void Paint(this Shape shape) {}
        }
    """,
}


class CSharpTest(LinkTest):
    def use(self, usings, statements, **more):
        text = f"{usings}\nnamespace App;\nclass Use {{ void F(Tile tile, Uri uri) {{\n{statements}\n}} }}\n"
        self.project = self.link({**SHOP, "App/App.csproj": "<Project/>", "App/Use.cs": text, **more})
        return [call.rpartition(":")[2] for call in self.project.calls("App/Use.cs")]

    def test_parts_outer_namespaces_and_a_property_named_like_its_type(self):
        project = self.link(SHOP)
        self.assertEqual(
            project.calls("Shop/Tile.cs"), ["4 Shop/Owner.cs:Owner.Greet", "4 Shop/Tile.Checks.cs:Tile.Check"]
        )
        self.assertEqual(project.calls("Shop/Tile.Checks.cs"), ["1 Shop/Shape.cs:Shape.Draw"])

    def test_a_using_brings_types_into_sight(self):
        calls = self.use("using Shop.Tiles;", "tile.Save();\ntile.Owner.Greet();")
        self.assertEqual(calls, ["Tile.Save", "Owner.Greet"])

    def test_a_type_out_of_sight_gives_only_a_possible_call(self):
        self.assertEqual(self.use("using System;", "tile.Save(); uri.Save();"), [])
        self.assertEqual(self.project.possible("App/Use.cs"), ["4 .Save"])

    def test_aliases_static_usings_and_qualified_names(self):
        usings = "using static Shop.Owner; using Form = Shop.Shape;"
        calls = self.use(usings, "Count();\nForm form = null; form.Draw();\nShop.Owner.Count();")
        self.assertEqual(calls, ["Owner.Count", "Shape.Draw", "Owner.Count"])

    def test_a_global_using_holds_within_its_project(self):
        line = "global using Shop.Tiles;"
        self.assertEqual(self.use("", "tile.Save();", **{"App/Usings.cs": line}), ["Tile.Save"])
        self.assertEqual(self.use("", "tile.Save();", **{"Shop/Usings.cs": line}), [])

    def test_extension_methods_go_by_the_type_of_the_receiver(self):
        calls = self.use("using Shop.Tiles; using Shop.Text;", '"a".Shout();\ntile.Paint();\nuri.Paint();')
        self.assertEqual(calls, ["Extensions.Shout", "Extensions.Paint"])
        self.assertEqual(self.use("using Shop.Tiles;", "tile.Paint();"), [])

    def test_an_extension_of_another_library_type_is_only_possible(self):
        self.assertEqual(self.use("using Shop.Text;", "uri.Shout();"), [])
        self.assertEqual(self.project.possible("App/Use.cs"), ["4 .Shout"])

    def test_an_extension_does_not_take_the_calls_of_a_collections_own_method(self):
        lists = "static class Lists { public static void Add(this List<Shop.Owner> all, string name) {} }"
        statements = 'var a = new List<Tile>(); a.Add(tile);\nvar b = new List<Shop.Owner>(); b.Add("x");'
        self.assertEqual(self.use("using Shop.Tiles;", statements, **{"App/Lists.cs": lists}), [])
        self.assertEqual(self.project.possible("App/Use.cs"), ["4 .Add", "5 .Add"])

    def test_each_type_keeps_to_its_own_namespace_in_a_shared_file(self):
        both = "namespace A { class Tile { void Save() {} } } namespace B { class Other {} }"
        self.assertEqual(self.use("using B;", "tile.Save();", **{"App/Both.cs": both}), [])
        self.assertEqual(self.use("using A;", "tile.Save();", **{"App/Both.cs": both}), ["Tile.Save"])


class GlobalNamespaceTest(LinkTest):
    def test_a_global_type_is_seen_only_in_its_own_project(self):
        user = "namespace Shop;\nclass User { void Run() { new Sample(); } }\n"
        project = self.link(
            {
                "app/App.csproj": "<Project/>",
                "app/Sample.cs": "class Sample {}\n",
                "app/inner/User.cs": user,
                "lib/Lib.csproj": "<Project/>",
                "lib/User.cs": user,
            }
        )
        self.assertEqual(list(project.imports("app/inner/User.cs")), ["app/Sample.cs"])
        self.assertEqual(project.imports("lib/User.cs"), {})
