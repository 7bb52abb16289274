"""Kotlin: types, functions at any depth, constructors, enum entries, and properties that are not local."""

from tests.bench.grammars import Definition, define, last_line, text, walk

GRAMMARS = {"kotlin": "kotlin"}
KINDS = {
    "class", "interface", "enum", "object", "type", "function", "method", "constructor", "property", "constant",
    "variable",
}  # fmt: skip

_NAMED = {"class_declaration", "object_declaration", "type_alias", "function_declaration", "enum_entry"}
_BODIES = {"source_file", "class_body", "enum_class_body"}


def definitions(root):
    for node in walk(root):
        if node.type in _NAMED and _name(node):
            yield define(node, _name(node), text(_name(node)).strip("`"))
        elif node.type == "secondary_constructor":
            parameters = _child(node, "function_value_parameters")
            yield define(node, parameters, text(_name(node.parent.parent)))
        elif node.type == "property_declaration" and node.parent.type in _BODIES:
            yield from _property(node)


def _property(node):
    """The grammar makes accessors on later lines the property's siblings."""
    if variable := _child(node, "variable_declaration"):
        while node.next_named_sibling and node.next_named_sibling.type in ("getter", "setter"):
            node = node.next_named_sibling
        yield Definition(text(_name(variable)).strip("`"), variable.start_point[0] + 1, last_line(node))


def _name(node):
    return _child(node, "type_identifier", "simple_identifier")


def _child(node, *types):
    return next((child for child in node.named_children if child.type in types), None)
