"""Rust: functions, types, constants, macros and inline modules, at any depth.

tree-sitter leaves the inside of a macro call unparsed. Where `name! { ... }` stands among items and
holds valid items, as in tokio's `cfg_rt! { ... }`, it is parsed again and those items count.
"""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"rust": "rust"}
KINDS = {"function", "method", "struct", "enum", "trait", "type", "constant", "macro", "module"}

_ITEMS = {
    "function_item", "function_signature_item", "struct_item", "union_item", "enum_item", "enum_variant",
    "trait_item", "type_item", "associated_type", "const_item", "static_item", "macro_definition",
}  # fmt: skip


def definitions(root):
    for node in walk(root):
        if node.type in _ITEMS or (node.type == "mod_item" and node.child_by_field_name("body")):
            found = define(node)
            if found.name != "_":
                yield found._replace(name=found.name.removeprefix("r#"))
        elif node.type == "macro_invocation" and text(node).endswith("}"):
            yield from _inside(node.children[-1])


def _inside(block):
    from tree_sitter_language_pack import get_parser

    root = get_parser("rust").parse(b"\n" * block.start_point[0] + block.text[1:-1]).root_node
    return () if root.has_error else definitions(root)
