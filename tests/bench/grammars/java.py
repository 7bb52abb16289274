"""Java: types, methods and constructors at any depth, enum constants, and static fields."""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"java": "java"}
KINDS = {"class", "interface", "enum", "record", "method", "constructor", "constant", "variable"}

_NODES = {
    "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
    "annotation_type_declaration", "annotation_type_element_declaration", "method_declaration",
    "constructor_declaration", "compact_constructor_declaration", "enum_constant",
}  # fmt: skip


def definitions(root):
    for node in walk(root):
        if node.type in _NODES:
            yield define(node)
        elif node.type == "constant_declaration" or (node.type == "field_declaration" and _is_static(node)):
            yield from map(define, node.children_by_field_name("declarator"))


def _is_static(field):
    modifiers = field.children[0]
    return modifiers.type == "modifiers" and any(text(word) == "static" for word in modifiers.children)
