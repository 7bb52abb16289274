"""Dart: types, functions at any depth, constructors, accessors, enum constants, static and top-level values.

Extensions are left out: we name one after the type that it extends. Their members count.
"""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"dart": "dart"}
KINDS = {
    "class",
    "trait",
    "enum",
    "type",
    "function",
    "method",
    "constructor",
    "property",
    "constant",
    "variable",
}

_TYPES = {
    "class_definition",
    "mixin_declaration",
    "enum_declaration",
    "extension_type_declaration",
    "enum_constant",
}
_VALUES = {"static_final_declaration", "initialized_identifier"}


def definitions(root):
    for node in walk(root):
        if node.type in _TYPES:
            yield define(node, next(it for it in walk(node, {"annotation"}) if it.type == "identifier"))
        elif node.type == "type_alias":
            yield define(node, _alias_name(node))
        elif node.type.endswith("_signature") and node.type != "method_signature":
            yield _callable(node)
        elif node.type in _VALUES and _is_static(node.parent.parent):
            yield define(node, node.named_children[0])


def _alias_name(node):
    marks = ("=", "formal_parameter_list")
    stop = next(index for index, child in enumerate(node.children) if child.type in marks)
    return [child for child in node.children[:stop] if child.type == "type_identifier"][-1]


def _callable(signature):
    """A body is the sibling of its signature, or of the node around that."""
    whole = signature.parent if signature.parent.type in ("method_signature", "declaration") else signature
    body = whole.next_named_sibling
    while body and "comment" in body.type:
        body = body.next_named_sibling
    whole = body if body and body.type == "function_body" else whole
    if signature.type == "operator_signature":
        sign = next(child for child in signature.children if child.type == "operator").next_sibling
        return define(whole, sign, "operator " + text(sign))
    header = next((it.start_byte for it in signature.children if it.type == "formal_parameter_list"), None)
    names = [
        it for it in signature.children if it.type == "identifier" and it.start_byte < (header or it.end_byte)
    ]
    return define(whole, names[-1])


def _is_static(node):
    return node.type == "program" or (node.type == "declaration" and text(node).startswith("static"))
