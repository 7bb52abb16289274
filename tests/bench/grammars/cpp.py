"""C and C++: functions and their prototypes, types with a body, typedefs and macros.

Inside a function's body only macros, structs and classes count. What stands under `#if 0` does not,
nor a macro that tree-sitter takes for a function without a type, like `TEST(A, B) { ... }`.
"""

from tests.bench.grammars import Definition, define, text, walk

GRAMMARS = {"c": "c", "cpp": "cpp", ".h": "cpp"}
KINDS = {"function", "method", "constructor", "class", "struct", "enum", "type", "macro"}

_TYPES = {"class_specifier", "struct_specifier", "union_specifier", "enum_specifier"}
_NAMES = {"identifier", "field_identifier", "type_identifier", "primitive_type", "destructor_name"}
_OPERATORS = {"operator_name", "operator_cast"}


def definitions(root):
    dead = [range(*_dead_lines(node)) for node in walk(root) if node.type == "preproc_if"]
    return [found for found in _definitions(root) if not any(found.line in lines for lines in dead)]


def _dead_lines(node):
    if text(node.child_by_field_name("condition")) != "0":
        return 0, 0
    alternative = node.child_by_field_name("alternative")
    return node.start_point[0] + 1, (alternative.start_point if alternative else node.end_point)[0] + 1


def _definitions(root):
    for node in walk(root):
        if node.type == "preproc_function_def":
            yield define(node)
    yield from _declarations(root)


def _local_types(body):
    for node in walk(body, skip=_TYPES):
        if node.type in ("struct_specifier", "class_specifier") and node.child_by_field_name("name"):
            yield from _declarations(node)


def _declarations(root):
    for node in walk(root, skip={"compound_statement", "friend_declaration"}):
        if node.type == "compound_statement":
            yield from _local_types(node)
        elif node.type in _TYPES and node.child_by_field_name("body") and node.child_by_field_name("name"):
            yield _named(node, _innermost(node.child_by_field_name("name"))[0])
        elif node.type == "alias_declaration":
            yield define(node)
        elif node.type == "assignment_expression" and text(node).endswith("= default"):
            # How tree-sitter reads `A::A() = default;` outside a class.
            yield _named(
                node, _innermost(node.child_by_field_name("left").child_by_field_name("function"))[0]
            )
        elif node.type == "friend_declaration":
            for child in node.named_children:
                if child.type == "function_definition":
                    yield from _declared(child)
        elif node.type in ("function_definition", "declaration", "field_declaration", "type_definition"):
            yield from _declared(node)


def _declared(node):
    for declarator in node.children_by_field_name("declarator"):
        name, is_function = _innermost(declarator)
        if name and text(name).isupper() and not node.child_by_field_name("type"):
            is_function = _is_constructor(node, name)
        if name and (is_function or node.type == "type_definition") and not _is_repeated_tag(node, name):
            yield _named(node, name)


def _is_constructor(node, name):
    while node and node.type not in _TYPES:
        node = node.parent
    owner = node and node.child_by_field_name("name")
    return (
        "~" in text(name)
        or name.parent.type == "qualified_identifier"
        or (owner and text(owner) == text(name))
    )


def _is_repeated_tag(node, name):
    """`typedef struct a {...} a` is one definition."""
    specifier = node.child_by_field_name("type")
    tag = specifier and specifier.child_by_field_name("body") and specifier.child_by_field_name("name")
    return node.type == "type_definition" and tag and text(tag) == text(name)


def _innermost(node):
    """The node of the declared name, and whether it names a function rather than a pointer to one."""
    is_function = False
    while node and node.type not in _NAMES and node.type not in _OPERATORS:
        if node.type.endswith("_declarator") and node.type != "parenthesized_declarator":
            is_function = node.type == "function_declarator"
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or next(reversed(node.named_children), None)
    return node, is_function or (node is not None and node.type == "operator_cast")


def _named(node, name_node):
    name = text(name_node)
    if name_node.type == "operator_cast":
        name = "operator " + text(name_node.child_by_field_name("type")).partition("<")[0].split("::")[-1]
    elif name_node.type == "operator_name":
        rest = "".join(name.removeprefix("operator").split())
        name = "operator" + (" " if rest[0].isalpha() else "") + rest
    return Definition(name, *define(node, name_node)[1:])
