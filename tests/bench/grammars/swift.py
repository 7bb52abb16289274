"""Swift: types, extensions, functions at any depth, initializers, cases, and properties that are not local."""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"swift": "swift"}
KINDS = {
    "class", "struct", "enum", "interface", "extension", "type", "function", "method", "constructor", "property",
    "constant", "variable",
}  # fmt: skip

_NAMED = {
    "class_declaration", "protocol_declaration", "function_declaration", "protocol_function_declaration",
    "typealias_declaration", "associatedtype_declaration",
}  # fmt: skip
_UNNAMED = {"init_declaration": "init", "deinit_declaration": "deinit", "subscript_declaration": "subscript"}
_BODIES = {"source_file", "class_body", "enum_class_body", "protocol_body"}


def definitions(root):
    for node in walk(root):
        if node.type in _NAMED:
            name = text(node.child_by_field_name("name")).strip("`")
            yield define(node, name=name.partition("<")[0] if name[0].isalpha() else name)
        elif node.type in _UNNAMED:
            keyword = _UNNAMED[node.type]
            yield define(node, next(child for child in node.children if child.type == keyword), keyword)
        elif node.type == "enum_entry":
            names = node.children_by_field_name("name")
            yield from (define(node if len(names) == 1 else it, it, text(it).strip("`")) for it in names)
        elif node.type.endswith("property_declaration") and node.parent.type in _BODIES:
            for pattern in node.children_by_field_name("name"):
                if name := pattern.child_by_field_name("bound_identifier"):
                    yield define(node, name, text(name).strip("`"))
