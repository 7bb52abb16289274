"""Scala: types, methods at any depth, enum cases, named givens, and values that are not local."""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"scala": "scala"}
KINDS = {
    "class", "trait", "object", "enum", "type", "function", "method", "constructor", "property", "constant",
    "variable",
}  # fmt: skip

_NAMED = {
    "class_definition", "trait_definition", "object_definition", "enum_definition", "package_object",
    "type_definition", "function_definition", "function_declaration", "given_definition", "simple_enum_case",
    "full_enum_case",
}  # fmt: skip
_VALUES = {"val_definition", "var_definition", "val_declaration", "var_declaration"}
_BODIES = {"compilation_unit", "template_body", "with_template_body", "enum_body"}


def definitions(root):
    for node in walk(root):
        name = node.child_by_field_name("name") or node.child_by_field_name("pattern")
        if name is None:
            continue
        if node.type in _NAMED and text(name) == "this":
            yield define(node, name, text(node.parent.parent.child_by_field_name("name")))
        elif node.type in _NAMED or (
            node.type in _VALUES and node.parent.type in _BODIES and name.type == "identifier"
        ):
            yield define(_with_end_marker(node), name, text(name).strip("`"))


def _with_end_marker(node):
    """The grammar puts the `end` that closes a definition after its node."""
    following = node.next_sibling
    return following if following and following.type == "end" else node
