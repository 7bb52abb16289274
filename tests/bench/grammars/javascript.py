"""JavaScript and TypeScript, also inside Vue, Svelte and Astro files: types and named functions.

A function is named by its declaration, or by the variable, key, field or target that it is assigned to.
Signatures count in classes, interfaces and aliases of object types. Constants are not compared, nor is
the symbol for a component itself.
"""

import re

from tests.bench.grammars import Definition, define, text, walk

GRAMMARS = {
    "javascript": "javascript", "typescript": "typescript", ".tsx": "tsx",
    "vue": "vue", "svelte": "svelte", "astro": "astro",
}  # fmt: skip
KINDS = {"class", "interface", "type", "enum", "module", "function", "method", "constructor", "property"}

_DECLARED = {
    "function_declaration", "generator_function_declaration", "function_signature", "class_declaration",
    "abstract_class_declaration", "interface_declaration", "type_alias_declaration", "enum_declaration",
    "internal_module", "module", "method_definition", "abstract_method_signature",
}  # fmt: skip
_VALUES = {"function_expression", "generator_function", "arrow_function", "class"}
_NAME_FIELDS = {
    "variable_declarator": "name", "pair": "key", "public_field_definition": "name",
    "field_definition": "property", "assignment_expression": "left",
}  # fmt: skip
_WRAPPERS = {"Readonly", "Partial", "Required", "Omit", "Pick"}
_IDENTIFIER = re.compile(r"#?[\w$]+")


def definitions(root):
    if root.type == "program":
        return list(_in_script(root))
    return [definition for node in walk(root) if _is_script(node) for definition in _in_embedded(node)]


def _is_script(node):
    return node.type == "frontmatter_js_block" or (
        node.type == "raw_text" and node.parent.type == "script_element"
    )


def _in_embedded(node):
    from tree_sitter_language_pack import get_parser

    grammar = "tsx" if re.search(r"lang=.[jt]sx", text(node.parent.children[0])) else "typescript"
    above = node.start_point[0]
    for name, line, end in _in_script(get_parser(grammar).parse(node.text).root_node):
        yield Definition(name, line + above, end + above)


def _in_script(root):
    for node in walk(root):
        if node.type in _DECLARED or _is_member_signature(node):
            name_node = node.child_by_field_name("name")
            name = text(name_node).strip("'\"")
            is_ambient_module = node.type == "module" and name_node.type == "string"
            if (
                _IDENTIFIER.fullmatch(name.rpartition(".")[2])
                and name_node.type != "computed_property_name"
                and not is_ambient_module
            ):
                yield define(node, name=name)
        elif node.type in _VALUES:
            yield from _named_value(node)


def _is_member_signature(node):
    if node.type == "property_signature":
        annotation = node.child_by_field_name("type")
        if not annotation or annotation.named_children[0].type != "function_type":
            return False
    elif node.type != "method_signature":
        return False
    owner = node.parent.parent
    while owner.type == "intersection_type" or _is_wrapper(owner):
        owner = owner.parent
    return node.parent.type != "object_type" or owner.type in (
        "type_alias_declaration",
        "extends_type_clause",
    )


def _is_wrapper(node):
    """Whether it is part of a ``Readonly<...>`` or the like, which keeps the members."""
    generic = node.parent if node.type == "type_arguments" else node
    return generic.type == "generic_type" and text(generic.children[0]) in _WRAPPERS


def _named_value(node):
    parent, own = node.parent, node.child_by_field_name("name")
    target = parent.child_by_field_name(_NAME_FIELDS[parent.type]) if parent.type in _NAME_FIELDS else None
    is_default = parent.type == "export_statement" or (target and text(target) == "module.exports")
    if target and target.type == "member_expression":
        target = target.child_by_field_name("property")
    name = text(target).strip("'\"") if target else ""
    if _IDENTIFIER.fullmatch(name) and not is_default and not (own and node.type == "class"):
        yield define(node, target, name)
    elif own:
        yield define(node)
    elif is_default:
        yield define(node, node, "default")
