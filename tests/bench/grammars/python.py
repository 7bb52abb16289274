"""Python: classes, functions and methods, at any depth."""

from tests.bench.grammars import define, walk

GRAMMARS = {"python": "python"}
KINDS = {"class", "function", "method", "constructor", "property"}


def definitions(root):
    return [define(node) for node in walk(root) if node.type in ("class_definition", "function_definition")]
