"""Calls in Python, by jedi. Run it with a Python that has jedi and the project's libraries."""

import ast
import sys
from pathlib import Path

import jedi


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


def main(root, folder):
    project, trees = jedi.Project(root), {}
    for path in sorted((root / folder).rglob("*.py")):
        try:
            trees[path] = ast.parse(path.read_bytes())
        except SyntaxError:
            continue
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
            print("call", relative, callee.end_lineno, name, *found, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2])
