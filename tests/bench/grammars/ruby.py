"""Ruby: classes, modules and everything written with `def`."""

from tests.bench.grammars import define, text, walk

GRAMMARS = {"ruby": "ruby"}
KINDS = {"class", "module", "function", "method", "constructor"}


def definitions(root):
    for node in walk(root):
        if node.type in ("class", "module", "method", "singleton_method"):
            yield define(node, name=text(node.child_by_field_name("name")).rpartition("::")[2])
