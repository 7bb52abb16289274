"""Kotlin, Scala and Groovy, among themselves and with Java; and Gradle's scripts."""

from tests.link.support import LinkTest

OWNER = {"shop/Owner.java": "package shop;\npublic class Owner { public void greet() {} }"}


class LanguageTest(LinkTest):
    def calls(self, files, path, text):
        self.project = self.link({**OWNER, **files, path: text})
        return [call.rpartition(":")[2] for call in self.project.calls(path)]


class KotlinTest(LanguageTest):
    def use(self, imports, statements):
        files = {
            "shop/Tile.kt": """
                package shop
                class Tile(@get:JvmName("boss") val owner: Owner, val onSave: () -> Unit) {
                    val helper = Owner()
                    fun save() {}
                    fun size(pixels: Int) = apply { }
                    fun size(size: String) = size(1)
                    companion object { fun blank(): Tile = TODO() }
                }
            """,
            "text/Text.kt": """
                package text
                import shop.Tile
                fun String.shout() {}
                fun Tile.shout() { save() }
                fun <T> T.log() {}
            """,
        }
        text = f"package app\nimport shop.Tile\n{imports}\nfun f(tile: Tile) {{\n{statements}\n}}"
        return self.calls(files, "app/Use.kt", text)

    def test_properties_companions_and_java(self):
        calls = self.use("", "tile.owner.greet()\nval other = Tile.blank()\nother.helper.greet()")
        self.assertEqual(calls, ["Owner.greet", "Tile.blank", "Owner.greet"])

    def test_a_builder_is_followed_through_apply_overloads_and_copy(self):
        calls = self.use("", "tile\n.size(1)\n.copy()\n.also { }\n.save()")
        self.assertEqual(calls, ["Tile.size", "Tile", "Tile.save"])

    def test_an_extension_is_chosen_by_its_receiver_and_sees_its_members(self):
        calls = self.use("import text.*", '"a".shout()\ntile.shout()\ntile.log()')
        self.assertEqual(calls, ["String.shout", "Tile.shout", "T.log"])
        self.assertEqual(self.project.calls("text/Text.kt"), ["4 shop/Tile.kt:Tile.save"])

    def test_an_extension_must_be_imported(self):
        self.assertEqual(self.use("", "tile.shout()"), [])
        self.use("import text.log", "")
        self.assertIn("text/Text.kt", self.project.imports("app/Use.kt"))

    def test_a_bare_call_in_a_lambda_may_be_its_receivers(self):
        self.assertEqual(self.use("", "tile.apply { save() }"), ["Tile.save"])
        self.assertEqual(self.use("", "build { save() }"), [])
        self.assertIn("5 .save", self.project.possible("app/Use.kt"))


class ScalaTest(LanguageTest):
    def use(self, imports, statements):
        files = {
            "shop/Tile.scala": """
                package shop
                case class Tile(owner: Owner):
                  def twin: Tile = this
                  def save(): Unit = ()
                object Tile:
                  def blank(): Tile = ???
                  extension (tile: Tile) def shout(): Unit = ()
            """,
            "shop/util/package.scala": "package shop\npackage object util { def tidy() = 1 }",
        }
        text = f"package shop\npackage app\n{imports}\ndef f(tile: Tile) =\n  {statements}"
        return self.calls(files, "app/Use.scala", text)

    def test_calls_without_parentheses_and_through_fields(self):
        self.assertEqual(self.use("", "tile.twin.owner.greet()"), ["Owner.greet", "Tile.twin"])
        self.assertEqual(self.project.possible("app/Use.scala"), [])

    def test_relative_imports_and_package_objects(self):
        calls = self.use("import Tile.blank; import util._", "blank().save()\n  tidy()")
        self.assertEqual(calls, ["Tile.blank", "Tile.save", "util.tidy"])

    def test_a_self_type_brings_members_into_sight(self):
        text = "package shop\ntrait Page { self: Owner & Other =>\n  def show() = greet()\n}"
        self.assertEqual(self.calls({}, "Page.scala", text), ["Owner.greet"])

    def test_an_extension_in_the_companion_needs_no_import(self):
        self.assertEqual(self.use("", "tile.shout()"), ["Tile.shout"])


class GroovyTest(LanguageTest):
    def test_a_feature_method_calls_through_untyped_fields(self):
        tile = "package shop\nclass Tile {\n  Owner owner\n  void save(int times) {}\n}"
        spec = """
            package shop
            class TileSpec extends Specification {
              def tile = new Tile()
              def "saves twice"() {
                tile.save 2
                tile.owner.greet()
              }
            }
        """
        calls = self.calls({"shop/Tile.groovy": tile}, "TileSpec.groovy", spec)
        self.assertEqual(calls, ["Tile", "Tile.save", "Owner.greet"])
        callers = self.project.callers("shop/Tile.groovy", "Tile.save")
        self.assertEqual(callers, ["TileSpec.groovy:TileSpec.saves twice"])


class GradleTest(LinkTest):
    def test_projects_that_the_settings_rename_or_move_in_code(self):
        files = {
            "settings.gradle": "include 'maps-log', 'cli'\nproject(':maps-log').name = 'log'",
            "maps-log/log.gradle": "",
            "modules/cli/build.gradle": "",
            "build.gradle": "dependencies { api projects.log.path; api project(':cli') }",
        }
        imports = self.link(files).imports("build.gradle")
        self.assertEqual(sorted(imports), ["maps-log/log.gradle", "modules/cli/build.gradle"])

    def test_projects_scripts_and_plugins(self):
        project = self.link(
            {
                "settings.gradle": "include ':core', 'tools:cli'\nproject(':core').projectDir = file('mod/core')",
                "mod/core/core.gradle": "",
                "gradle/publish.gradle": "",
                "logic/src/maps.style.gradle.kts": "",
                "tools/cli/build.gradle.kts": """
                    plugins { id("maps.style"); id("java") }
                    apply(from = "$rootDir/gradle/publish.gradle")
                    dependencies { api(project(":core")) }
                """,
                "app/build.gradle": "dependencies { api projects.tools.cli }",
            }
        )
        self.assertEqual(
            sorted(project.imports("settings.gradle")), ["mod/core/core.gradle", "tools/cli/build.gradle.kts"]
        )
        self.assertEqual(
            project.imports("tools/cli/build.gradle.kts"),
            {
                "mod/core/core.gradle": "project :core",
                "logic/src/maps.style.gradle.kts": "plugin maps.style",
                "gradle/publish.gradle": "script $rootDir/gradle/publish.gradle",
            },
        )
        self.assertEqual(
            project.imports("app/build.gradle"), {"tools/cli/build.gradle.kts": "project tools.cli"}
        )
