from tests.link.support import LinkTest

MODELS = """
    class Base:
        def save(self): pass
    class Tile(Base):
        def validate(self): pass
        def save(self):
            super().save()
            self.validate()
    def load() -> Tile: pass
"""


class ImportTest(LinkTest):
    def test_relative_local_and_re_exported(self):
        project = self.link({
            "shop/__init__.py": "from .models import Tile\nfrom .helpers import *\n",
            "shop/models.py": MODELS,
            "shop/helpers.py": "def tidy(): pass\n",
            "shop/views/page.py": "from .. import models\nmodels.load()\n",
            "run.py": "def main():\n    from shop import Tile, tidy\n    Tile()\n    tidy()\n",
        })  # fmt: skip
        self.assertEqual(project.imports("shop/views/page.py"), {"shop/models.py": ""})
        self.assertEqual(
            sorted(project.imports("run.py")), ["shop/__init__.py", "shop/helpers.py", "shop/models.py"]
        )
        self.assertEqual(project.calls("run.py"), ["3 shop/models.py:Tile", "4 shop/helpers.py:tidy"])

    def test_source_roots_need_no_project_file(self):
        project = self.link({
            "src/shop/__init__.py": "",
            "src/shop/models.py": MODELS,
            "libs/plain/tools/text.py": "def wrap(): pass\n",
            "tests/helper.py": "",
            "tests/test_it.py": "import shop.models, helper\nfrom tools import text\nshop.models.load()\ntext.wrap()\n",
        })  # fmt: skip
        self.assertEqual(
            project.calls("tests/test_it.py"),
            ["3 src/shop/models.py:load", "4 libs/plain/tools/text.py:wrap"],
        )
        self.assertIn("tests/helper.py", project.imports("tests/test_it.py"))

    def test_a_library_is_not_its_namesake_in_the_repository(self):
        project = self.link({
            "shop/__init__.py": "",
            "shop/celery.py": "import json, yaml\nfrom celery import Celery\nCelery()\n",
            "shop/json.py": "",
            "fixtures/yaml.py": "",
        })  # fmt: skip
        self.assertEqual(project.imports("shop/celery.py"), {})

    def test_a_function_imports_a_name_that_the_file_has_too(self):
        project = self.link({
            "a.py": "def load(): pass\n",
            "b.py": "def load(): pass\n",
            "c.py": "from a import load\ndef f():\n    from b import load\n    load()\ndef g():\n    load()\n",
        })  # fmt: skip
        self.assertEqual(project.calls("c.py"), ["4 b.py:load", "6 a.py:load"])


class CallTest(LinkTest):
    def test_self_and_super(self):
        project = self.link({"models.py": MODELS})
        self.assertEqual(project.calls("models.py"), ["6 models.py:Base.save", "7 models.py:Tile.validate"])
        self.assertEqual(project.links["models.py"].bases, [("Tile", "models.py", "Base")])

    def test_receivers_known_unknown_and_of_a_library(self):
        project = self.link({
            "models.py": MODELS,
            "use.py": """
                import jsonschema
                from models import Tile, load
                class View:
                    def __init__(self):
                        self.tile = load()
                    def post(self, datatype, others: list[Tile]):
                        self.tile.validate()
                        datatype.validate()
                        jsonschema.validate()
                        for other in others: other.save()
                        Tile.objects.filter().first().save()
            """,
        })  # fmt: skip
        self.assertEqual(
            project.calls("use.py"),
            [
                "5 models.py:load",
                "7 models.py:Tile.validate",
                "10 models.py:Tile.save",
                "11 models.py:Tile.save",
            ],
        )
        self.assertEqual(project.possible("use.py"), ["8 .validate"])

    def test_a_diamond_is_searched_in_method_resolution_order(self):
        project = self.link({
            "m.py": """
                class Top:
                    def go(self): pass
                class Left(Top): pass
                class Right(Top):
                    def go(self): pass
                class Bottom(Left, Right): pass
                Bottom().go()
            """,
        })  # fmt: skip
        self.assertIn("7 m.py:Right.go", project.calls("m.py"))

    def test_a_nested_function_in_a_branch_that_returns(self):
        project = self.link({"m.py": "def f(x):\n    if x:\n        def g(): g()\n        return\n"})
        self.assertEqual(project.calls("m.py"), ["3 m.py:f.g"])

    def test_a_bare_name_is_no_method(self):
        project = self.link({"m.py": "class A:\n    def go(self):\n        go()\n"})
        self.assertEqual((project.calls("m.py"), project.possible("m.py")), ([], ["3 go"]))
