"""The rules of the source tree that no type checker holds."""

import ast
import graphlib
import importlib.util
import sys
import sysconfig
import unittest
from collections import Counter

from tests.support import PROJECT

LAYERS = "cli agents pages navigate keeper index link notebook languages repo text system".split()  # noqa: SIM905
FORBIDDEN = {"pickle", "marshal", "sqlite3", "shelve", "socket", "http", "ssl", "multiprocessing"}


# Within a package, the parts in the order in which they may import each other: each only those before it.
PARTS = {
    "agents": "activity editors hosts hooks wiring mcp doctor",
    "navigate": "graph wire uses find gs impact",
    "index": "store build",
    "link": "resolvers conventions",
    "notebook": "store freshness read write verbs",
}
MOST_FILES = 16  # in a folder


def imports():
    """(file, its package, the dotted module that it imports), wherever in the file that is."""
    for path in (PROJECT / "coldstart").rglob("*.py"):
        package = path.relative_to(PROJECT).parts[1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, package, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = "." * node.level + (node.module or "")
                for alias in node.names:
                    is_module = (PROJECT / module.replace(".", "/") / f"{alias.name}.py").exists()
                    yield path, package, f"{module}.{alias.name}" if is_module else module


def our_imports():
    """(importing module, imported module), each as its names below ``coldstart``."""
    return {
        (path.relative_to(PROJECT).with_suffix("").parts[1:], tuple(module.split(".")[1:]))
        for path, _, module in imports()
        if module.startswith("coldstart.")
    }


def is_standard(name):
    if name in sys.builtin_module_names or name in ("msvcrt", "fcntl", "winreg", "_winapi"):
        return True
    spec = importlib.util.find_spec(name)
    origin = spec.origin if spec else "site-packages"
    return "site-packages" not in origin and (
        origin == "frozen" or origin.startswith((sys.base_prefix, sysconfig.get_path("stdlib")))
    )


class LayoutTest(unittest.TestCase):
    def test_imports_point_down_the_layers_and_the_parts(self):
        self.assertGreater(len(ours := our_imports()), 100)
        for source, target in ours:
            parts = PARTS.get(source[0], "").split()
            if source[0] in LAYERS:
                self.assertLessEqual(LAYERS.index(source[0]), LAYERS.index(target[0]), (source, target))
            if source[0] == target[0] and source[1] in parts and target[1] in parts:
                self.assertGreaterEqual(parts.index(source[1]), parts.index(target[1]), (source, target))

    def test_a_folders_init_has_only_a_docstring_since_the_command_does_not_read_it(self):
        for path in (PROJECT / "coldstart").glob("*/**/__init__.py"):
            module = ast.parse(path.read_text(encoding="utf-8"))
            self.assertTrue(ast.get_docstring(module) and len(module.body) == 1, path)

    def test_there_is_no_circle_of_imports(self):
        order = graphlib.TopologicalSorter()
        for source, target in our_imports():
            order.add(source, target)
        self.assertGreater(len(list(order.static_order())), 100)  # a circle is raised, with its members

    def test_no_folder_is_a_heap(self):
        counts = Counter(
            path.parent for path in (PROJECT / "coldstart").rglob("*.py") if path.stem != "__init__"
        )
        self.assertEqual({folder: count for folder, count in counts.items() if count > MOST_FILES}, {})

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
