"""Go: functions, methods, types and interface methods; constants and variables outside functions."""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"go": "go"}
KINDS = {"function", "method", "struct", "interface", "type", "constant", "variable"}

_NODES = {"function_declaration", "method_declaration", "type_spec", "type_alias"}


def definitions(root):
    for node in walk(root):
        if node.type in _NODES or (node.type == "method_elem" and node.parent.parent.type == "type_spec"):
            yield define(node)
    for node in walk(root, skip={"block"}):
        if node.type in ("const_spec", "var_spec"):
            names = (name for name in node.children_by_field_name("name") if text(name) not in ("_", ","))
            yield from (define(node, name) for name in names)
