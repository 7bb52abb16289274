"""What counts as a definition in each language, in terms of tree-sitter's syntax trees.

Every module here has:

    GRAMMARS      our language's name, or a file suffix such as ".tsx" -> tree-sitter's grammar
    KINDS         the kinds of our symbols that are compared
    definitions   root node -> the `Definition`s that those symbols should equal
"""

from collections import namedtuple

# `name` is short; `line` is the name's line; lines count from 1.
Definition = namedtuple("Definition", "name line end")


def walk(root, skip=()):
    """The named nodes in source order. A node whose type is in `skip` is given but not entered."""
    stack = [root]
    while stack:
        node = stack.pop()
        yield node
        if node.type not in skip:
            stack.extend(reversed(node.named_children))


def text(node):
    return node.text.decode("utf-8")


def last_line(node):
    """The line of the node's last token: some grammars let a node trail over comments and newlines."""
    while node.children:
        last = next((child for child in reversed(node.children) if _is_code(child)), None)
        if last is None or (last.end_byte < node.end_byte and last == node.children[-1]):
            break  # it ends in a token that the grammar hides
        node = last
    return node.start_point[0] + 1 + node.text.rstrip().count(b"\n")


def _is_code(node):
    return "comment" not in node.type and bool(node.text.strip())


def define(node, name_node=None, name=None):
    """The definition that spans `node`. By default its name is the text of its `name` field."""
    name_node = name_node or node.child_by_field_name("name")
    return Definition(name or text(name_node), name_node.start_point[0] + 1, last_line(node))
