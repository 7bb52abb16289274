from tests.link.support import LinkTest

KILN = "package shop;\npublic abstract class Kiln { abstract void fire(); }\n"


class AnonymousClassTest(LinkTest):
    def assert_fires(self, path, text, owners):
        project = self.link({"shop/Kiln.java": KILN, path: text})
        self.assertEqual(project.links[path].bases, [(owner, "shop/Kiln.java", "Kiln") for owner in owners])
        methods = [it.name for it in project.source.outline(path).symbols if it.short_name == "fire"]
        self.assertEqual(methods, [owner + ".fire" for owner in owners])

    def test_java_gives_the_base_to_the_holder_but_never_to_the_enclosing_type(self):
        text = """
            package shop;
            class Shop {
                static final Kiln GAS = new Kiln() { void fire() {} };
                Kiln spare = new Kiln() { void fire() {} };
                Kiln build() {
                    return new Kiln<Tile>(1) {
                        void fire() {}
                    };
                }
            }
        """
        self.assert_fires("shop/Shop.java", text, ["Shop.GAS", "Shop.$Kiln", "Shop.build"])

    def test_a_kotlin_object_expression_has_its_bases(self):
        text = """
            package shop
            class Shop {
                val gas = object : Kiln() {
                    override fun fire() {}
                }
                fun build(): Kiln {
                    return object : Runnable, Kiln(1) {
                        override fun fire() {}
                    }
                }
                companion object : Kiln() {}
            }
        """
        self.assert_fires("shop/Shop.kt", text, ["Shop.gas", "Shop.build"])
