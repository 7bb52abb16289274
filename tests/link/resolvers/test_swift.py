from tests.link.support import LinkTest

SHOP = {
    "Package.swift": """
        let package = Package(targets: [
            .target(name: "Shop", path: "Lib"), .target(name: "Umbrella"), .target(name: "App"),
        ])
    """,
    "Lib/Tile.swift": """
        public class Tile {
            public let owner = Owner()
            public func save() { check(); draw() }
        }
        private func hidden() {}
    """,
    "Lib/People/Owner.swift": "public struct Owner { public func greet() {} }",
    "Lib/Shape.swift": "protocol Shape {}\nextension Shape { func draw() {} }",
    "Lib/Tile+Checks.swift": "extension Tile: Shape {\n  func check() { self.owner.greet(); hidden() }\n}",
    "Lib/Text.swift": "extension String {\n  func shout() { trim() }\n}",
    "Lib/Trim.swift": "extension String { func trim() {} }",
    "Sources/Umbrella/Exports.swift": "@_exported import Shop",
}


class SwiftTest(LinkTest):
    def use(self, imports, statements):
        text = f"{imports}\nfunc f(tile: Tile, url: URL, tiles: [Tile]) {{\n{statements}\n}}\n"
        self.project = self.link({**SHOP, "Sources/App/Use.swift": text})
        return [call.rpartition(":")[2] for call in self.project.calls("Sources/App/Use.swift")]

    def test_extensions_add_members_and_conformances(self):
        project = self.link(SHOP)
        self.assertEqual(
            project.calls("Lib/Tile.swift"),
            [
                "2 Lib/People/Owner.swift:Owner",
                "3 Lib/Shape.swift:Shape.draw",
                "3 Lib/Tile+Checks.swift:Tile.check",
            ],
        )
        self.assertEqual(project.calls("Lib/Tile+Checks.swift"), ["2 Lib/People/Owner.swift:Owner.greet"])
        self.assertIn("Lib/Tile.swift", project.imports("Lib/Tile+Checks.swift"))
        self.assertEqual(project.calls("Lib/Text.swift"), ["2 Lib/Trim.swift:String.trim"])

    def test_another_module_must_be_imported_or_passed_on(self):
        self.assertEqual(self.use("", "tile.save()"), [])
        self.assertEqual(self.use("import Shop", "tile.save()\nShop.Owner()"), ["Tile.save", "Owner"])
        self.assertEqual(self.use("import Umbrella", "tiles.forEach { $0.owner.greet() }"), ["Owner.greet"])

    def test_an_extension_of_a_library_type(self):
        self.assertEqual(self.use("import Shop", '"a".shout()\nurl.shout()'), ["String.shout"])
        self.assertEqual(self.project.possible("Sources/App/Use.swift"), ["4 .shout"])

    def test_without_a_manifest_the_nearest_namesake_is_meant(self):
        tile = "class Tile { func save() {} }"
        project = self.link({"A/Tile.swift": tile, "B/Tile.swift": tile, "B/Use.swift": "Tile().save()"})
        self.assertEqual(project.calls("B/Use.swift"), ["1 B/Tile.swift:Tile", "1 B/Tile.swift:Tile.save"])
