"""C#: types, methods, local functions, properties, events, enum members, and constant or static fields."""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"csharp": "csharp"}
KINDS = {
    "class", "interface", "struct", "enum", "record", "type", "function", "method", "constructor", "property",
    "constant", "variable",
}  # fmt: skip

_NAMED = {
    "class_declaration", "interface_declaration", "struct_declaration", "enum_declaration", "record_declaration",
    "delegate_declaration", "method_declaration", "constructor_declaration", "property_declaration",
    "event_declaration", "enum_member_declaration", "local_function_statement",
}  # fmt: skip


def definitions(root):
    for node in walk(root):
        field = node.child_by_field_name
        if node.type in _NAMED:
            yield define(node, name=text(field("name")).lstrip("@"))
        elif node.type == "destructor_declaration":
            yield define(node, name="~" + text(field("name")))
        elif node.type == "indexer_declaration":
            yield define(node, field("parameters"), "this")
        elif node.type in ("operator_declaration", "conversion_operator_declaration"):
            sign = field("operator") or field("type")
            yield define(node, sign, "operator " + text(sign).rpartition(".")[2])
        elif node.type == "event_field_declaration" or (
            node.type == "field_declaration" and _is_static(node)
        ):
            names = [it for it in node.named_children[-1].named_children if it.type == "variable_declarator"]
            yield from (define(node if len(names) == 1 else name, name.named_children[0]) for name in names)


def _is_static(node):
    return any(child.type == "modifier" and text(child) in ("static", "const") for child in node.children)
