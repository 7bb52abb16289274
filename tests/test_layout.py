"""The rules of the source tree that no type checker holds."""

import ast
import importlib.util
import sys
import sysconfig
import unittest

from tests.support import PROJECT

LAYERS = "cli agents pages navigate keeper index link notebook languages repo text system".split()  # noqa: SIM905
FORBIDDEN = {"pickle", "marshal", "sqlite3", "shelve", "socket", "http", "ssl", "multiprocessing"}


def imports():
    """(file, its package, the dotted module that it imports)."""
    for path in (PROJECT / "coldstart").rglob("*.py"):
        package = path.relative_to(PROJECT).parts[1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, package, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path, package, "." * node.level + (node.module or "")


def is_standard(name):
    if name in sys.builtin_module_names or name in ("msvcrt", "fcntl", "winreg", "_winapi"):
        return True
    spec = importlib.util.find_spec(name)
    origin = spec.origin if spec else "site-packages"
    return "site-packages" not in origin and (
        origin == "frozen" or origin.startswith((sys.base_prefix, sysconfig.get_path("stdlib")))
    )


class LayoutTest(unittest.TestCase):
    def test_imports_point_down_the_layers(self):
        ours = [
            (path, package, module) for path, package, module in imports() if module.startswith("coldstart.")
        ]
        self.assertGreater(len(ours), 100)
        for path, package, module in ours:
            if package in LAYERS:
                self.assertLessEqual(
                    LAYERS.index(package), LAYERS.index(module.split(".")[1]), f"{path}: {module}"
                )

    def test_only_the_standard_library_is_used_and_no_unsafe_part_of_it(self):
        for name in {module.partition(".")[0] for _, _, module in imports()} - {"coldstart"}:
            self.assertTrue(name and is_standard(name) and name not in FORBIDDEN, name)

    def test_platform_differences_sit_in_one_module(self):
        sources = (PROJECT / "coldstart").rglob("*.py")
        asking = [
            p.name
            for p in sources
            if any(s in p.read_text(encoding="utf-8") for s in ("sys.platform", "os.name"))
        ]
        self.assertEqual(asking, ["portable.py"])
