"""Shell: functions, at any depth."""

from tests.bench.grammars import define, walk

GRAMMARS = {"shell": "bash"}
KINDS = {"function"}


def definitions(root):
    return (define(node) for node in walk(root) if node.type == "function_definition")
