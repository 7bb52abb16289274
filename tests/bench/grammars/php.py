"""PHP: named types, functions and methods, at any depth."""

from tests.bench.grammars import define, walk

GRAMMARS = {"php": "php"}
KINDS = {"class", "interface", "trait", "enum", "function", "method", "constructor"}

_NODES = {
    "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration",
    "function_definition", "method_declaration",
}  # fmt: skip


def definitions(root):
    return [define(node) for node in walk(root) if node.type in _NODES]
