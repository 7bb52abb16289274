"""Names in Python, by jedi. Run it with a Python that has jedi and the project's libraries."""

import ast
import random
import re
import sys
from pathlib import Path

import jedi

MOST_NAMES = 400


def definitions(tree):
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.lineno, node.name


def callees(tree):
    for node in ast.walk(tree):
        for callee in [getattr(node, "func", None), *getattr(node, "decorator_list", ())]:
            if isinstance(callee, (ast.Name, ast.Attribute)):
                yield callee


def target(script, lines, callee, root):
    column = len(lines[callee.end_lineno - 1].encode()[: callee.end_col_offset].decode())
    try:
        names = script.goto(callee.end_lineno, column - 1, follow_imports=True)
    except Exception:  # jedi fails on some code, in many ways
        names = []
    places = {(name.module_path, name.line) for name in names}
    if len(places) != 1:
        return "?", 0
    path, line = places.pop()
    return (path.relative_to(root).as_posix(), line) if path and root in path.parents else ("-", 0)


def data(body, is_module=True):
    """The (name, lines) of each class, and of what a module or class assigns to, itself or through ``self``."""
    found, pending = {}, [(node, False) for node in body]
    while pending:
        node, in_function = pending.pop()
        if isinstance(node, ast.ClassDef):
            yield node.name, [node.lineno]
            yield from data(node.body, is_module=False)
            continue
        if isinstance(getattr(node, "ctx", None), ast.Store):
            if isinstance(node, ast.Name) and not in_function:
                found.setdefault(node.id, []).append(node.lineno)
            elif isinstance(node, ast.Attribute) and not is_module and ast.unparse(node.value) == "self":
                found.setdefault(node.attr, []).append(node.end_lineno)
        is_function = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef))
        if is_function and any(
            ast.unparse(it).endswith(("property", ".setter")) for it in node.decorator_list
        ):
            found.setdefault(node.name, []).append(node.lineno)
        is_inner = in_function or is_function or isinstance(node, (ast.comprehension, ast.For, ast.withitem))
        pending += [(child, is_inner) for child in ast.iter_child_nodes(node)]
    yield from ((name, sorted(lines)) for name, lines in found.items())


def report_uses(root, project, trees):
    """jedi is slow, so only a seeded sample of the names is looked at."""
    everything = [(path, name, lines) for path, tree in trees.items() for name, lines in data(tree.body)]
    names = sorted({name for _, name, _ in everything})
    names = set(random.Random(0).sample(names, min(MOST_NAMES, len(names))))
    first = {
        (path, line, name): lines[0] for path, name, lines in everything if name in names for line in lines
    }
    for path, line, name in sorted({(path, line, name) for (path, _, name), line in first.items()}):
        print("def", path.relative_to(root).as_posix(), line, name, sep="\t")
    for path, tree in trees.items():
        script = jedi.Script(path.read_text(encoding="utf-8"), path=path, project=project)
        called = {(it.end_lineno, getattr(it, "id", None) or it.attr) for it in callees(tree)}
        for line, name in quoted_types(tree):  # jedi does not look into these
            print("ref", path.relative_to(root).as_posix(), line, name, "?", 0, sep="\t")
        for use in script.get_names(all_scopes=True, definitions=True, references=True):
            if use.name in names and (use.line, use.name) not in called:
                for target in use_targets(script, use, first, root):
                    print("ref", path.relative_to(root).as_posix(), use.line, use.name, *target, sep="\t")


def quoted_types(tree):
    for node in ast.walk(tree):
        annotation = getattr(node, "annotation", None) or getattr(node, "returns", None)
        for part in ast.walk(annotation) if annotation else ():
            if isinstance(part, ast.Constant) and isinstance(part.value, str):
                yield from ((part.lineno, name) for name in re.findall(r"\w+", part.value))


def use_targets(script, use, first, root):
    try:
        names = script.goto(use.line, use.column, follow_imports=True)
    except Exception:
        names = []
    places = {(name.module_path, name.line, use.name) for name in names}
    known = {(place[0].relative_to(root).as_posix(), first[place]) for place in places if place in first}
    # jedi takes `order.total = 1` for a definition of its own, and `Order(total=1)` for only a parameter.
    before = use.get_line_code()[: use.column]
    is_keyword = use.get_line_code()[use.column + len(use.name) :].startswith("=")
    is_open = (
        not places or is_keyword or (before.endswith(".") and any(it.type == "statement" for it in names))
    )
    return known or [("?" if is_open else "-", 0)]


def main(root, folder, mode):
    project, trees = jedi.Project(root), {}
    for path in sorted((root / folder).rglob("*.py")):
        try:
            trees[path] = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
    if mode == "uses":
        report_uses(root, project, trees)
        return
    defined = {name for tree in trees.values() for _, name in definitions(tree)}
    for path, tree in trees.items():
        relative, text = path.relative_to(root).as_posix(), path.read_text(encoding="utf-8")
        script, lines = jedi.Script(text, path=path, project=project), text.split("\n")
        aliases = {node.asname for node in ast.walk(tree) if isinstance(node, ast.alias)}
        for line, name in definitions(tree):
            print("def", relative, line, name, sep="\t")
        for callee in callees(tree):
            name = callee.id if isinstance(callee, ast.Name) else callee.attr
            found = target(script, lines, callee, root) if name in defined or name in aliases else ("-", 0)
            print("ref", relative, callee.end_lineno, name, *found, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *sys.argv[2:])
