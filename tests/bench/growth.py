"""Whether any command's cost grows faster than its input: ``python3 -m tests.bench.growth [SHAPE...]``.

Each shape is generated at a size N and at 4N, and every command's CPU time is compared. Linear growth gives at most
4 and quadratic growth 16. The status is 1 if a command of over a second grew by more than 6.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

LAUNCHER = Path(__file__).resolve().parents[2] / "coldstart.py"
MOST_GROWTH, LEAST_SECONDS, TIMEOUT = 6, 1.0, 90


class Tree:
    def __init__(self, folder):
        self.root = Path(folder, "repo")
        self.root.mkdir(parents=True)
        self.env = dict(os.environ, HOME=folder, COLDSTART_HOME=folder + "/state", COLDSTART_NO_DAEMON="1")
        self.seconds = {}
        self.git("init", "-q")

    def git(self, *words):
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
        subprocess.run(["git", *identity, *words], cwd=self.root, env=self.env, check=True)

    def write(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text)

    def commit(self, files):
        self.write(files)
        self.git("add", "-A")
        self.git("commit", "-qm", "change")

    def run(self, *commands, when="", stdin=""):
        for command in commands:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            try:
                done = subprocess.run(
                    [sys.executable, LAUNCHER, *command.split()], cwd=self.root, env=self.env, input=stdin,
                    text=True, capture_output=True, timeout=TIMEOUT,
                )  # fmt: skip
                if done.returncode and not done.stdout:
                    print(f"  {command} failed: {done.stderr[:200]}")
            except subprocess.TimeoutExpired:
                print(f"  {command} was stopped after {TIMEOUT} s")
            spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            self.seconds[f"{command} {when}".strip()] = spent

    def change(self, when, files):
        self.write(files)
        self.run("index", "impact", "impact --json", when=f"({when})")


def each(count, form, between=""):
    return between.join(form.replace("@", str(n)).replace("^", str(max(n - 1, 0))) for n in range(count))


def spread(count, path, text):
    return {
        path.replace("@", str(n)): text.replace("@", str(n)).replace("^", str(max(n - 1, 0)))
        for n in range(count)
    }


def symbols(tree, n):
    text = each(n, "def step_n@(a):\n    return step_n^(a) + 1\n")
    tree.commit(
        {"big.py": text, "test_big.py": "import big\n" + each(n, "def test_@():\n    big.step_n@(1)\n")}
    )
    tree.run("index", "gs big.py", "gs big.py --json", "gs step_n7 --depth 10", "gs big.py --view callers")
    tree.run("gs big.py --match step", "find step", "impact big.py", "graph --no-open")
    tree.change("all edited", {"big.py": text.replace("+ 1", "+ 2")})
    tree.change("all given a parameter", {"big.py": text.replace("(a):", "(b, c):")})
    tree.change("all renamed", {"big.py": text.replace("step_", "stage_")})


def members(tree, n):
    text = "export class Big {\n" + each(n, "  field_n@ = 1\n  run_n@() { return this.field_n@ }\n") + "}\n"
    user = "import { Big } from './big'\nconst b = new Big()\n" + each(n, "b.run_n@()\n")
    tree.commit({"big.ts": text, "user.ts": user})
    tree.run("index", "gs big.ts", "gs big.ts --json", "gs Big", "gs field_n7", "impact big.ts")
    tree.change("all edited", {"big.ts": text.replace("= 1", "= 2")})
    tree.change("all private", {"big.ts": text.replace("  run", "  private run")})


def namesakes(tree, n):
    text = each(n, "class Kind@:\n    def save(self):\n        return self.save()\n")
    tree.commit({"kinds.py": text})
    tree.run("index", "gs save", "gs save --json", "gs Kind7.save", "gs kinds.py --json", "find save")
    tree.change("all edited", {"kinds.py": text.replace("return", "yield")})
    tree.change("all renamed", {"kinds.py": text.replace("def save", "def store")})


def hot_name(tree, n):
    user = "from hot import hot_name\n" + each(n // 2, "print(hot_name())\n")
    tree.commit({"hot.py": "def hot_name():\n    pass\n", "a.py": user, "b.md": each(n // 2, "hot_name @\n")})
    tree.run(
        "index", "gs hot_name", "gs hot_name --json", "gs print", "gs hot_name --depth 3", "find hot_name"
    )
    tree.change("edited", {"hot.py": "def hot_name():\n    return 1\n"})
    tree.change("renamed", {"hot.py": "def cold_name():\n    pass\n"})


_APP = "from flask import Flask\napp = Flask(__name__)\n"
_ROUTE = "|app.get('/api/thing@/items')\ndef view_n@():\n    return 1\n"
_REQUEST = "export function load@() { return fetch('/api/thing@/items') }\n"


def _routes(tree, server, client):
    server = {path: text.replace("|", "@") for path, text in server.items()}
    tree.commit(server | client)
    tree.run("index", "gs /api/thing7/items", "gs /api", "gs view_n7", "gs app0.py", "gs app0.py --json")
    tree.change("all edited", {path: text.replace("return 1", "return 2") for path, text in server.items()})
    tree.change("all moved", {path: text.replace("/api/", "/shop/") for path, text in server.items()})


def routes(tree, n):
    _routes(tree, {"app0.py": _APP + each(n, _ROUTE)}, {"client.js": each(n, _REQUEST)})


def spread_routes(tree, n):
    _routes(tree, spread(n, "app@.py", _APP + _ROUTE), spread(n, "web/client@.js", _REQUEST))


def wide_change(tree, n):
    files = spread(
        n, "pkg/part@.py", "from pkg.part^ import job_n^\ndef job_n@():\n    return 'queue_n@', 1\n"
    )
    tests = spread(
        n // 4,
        "tests/test_part@.py",
        "import pytest\nfrom pkg.part@ import job_n@\ndef test_it():\n    job_n@()\n",
    )
    tree.commit(files | tests)
    tree.run("index")
    tree.change("all edited", {path: text.replace(", 1", ", 2") for path, text in files.items()})
    tree.change(
        "all renamed",
        {p: t.replace("def job", "def task").replace("queue", "line") for p, t in files.items()},
    )
    tree.git("checkout", "-q", ".")
    tree.git("mv", "pkg", "lib")
    tree.change("all moved", {})


def wide_folder(tree, n):
    files = spread(n, "pkg/part@.go", "package pkg\nfunc Job@() { Job^(); Shared() }\n")
    tree.commit(files | {"go.mod": "module shop\n", "pkg/shared.go": "package pkg\nfunc Shared() {}\n"})
    tree.run(
        "index", "gs pkg", "gs .", "gs pkg/part7.go", "gs Shared", "gs pkg/shared.go", "find job", "status"
    )
    tree.run("graph --no-open", "kb status --suggest")
    tree.change("one renamed", {"pkg/shared.go": "package pkg\nfunc Common() {}\n"})


def inheritance(tree, n):
    text = (
        "class Kind0:\n    def save(self): pass\n"
        + each(n, "class Kind@(Kind^):\n    def run(self): self.save()\n").partition("()\n")[2]
    )
    tree.commit({"kinds.py": text})
    tree.run("index", "gs Kind0", "gs kinds.py", "gs kinds.py --json", "gs save", "gs Kind1.run", "gs run")
    tree.change("renamed", {"kinds.py": text.replace("def save", "def store")})


def long_lines(tree, n):
    files = {
        "app.js": "import { hot_name } from './hot'\n" + each(n, "hot_name('/api/x@');") + "\n",
        "table.py": "TABLE = {" + each(n, "'key_n@': hot_name, ") + "}\n",
        "page.html": each(n, "<b>{{ hot_name }}</b>"),
        "en.json": "{" + each(n, '"label_n@": "hot_name"', ",") + "}",
    }
    tree.commit(files | {"hot.js": "export function hot_name() {}\n"})
    tree.run("index", "gs hot_name", "gs hot_name --json", "gs app.js", "gs table.py", "find hot_name")
    tree.change("renamed", {"hot.js": "export function cold_name() {}\n"})
    tree.change("keys renamed", {path: text.replace("_n1", "_m1") for path, text in files.items()})


def _notebook(tree, files, specs):
    tree.commit(files)
    tree.run("kb write - --new", stdin=json.dumps(specs))
    tree.run(
        "kb lookup part0.py", "kb search charges", "kb status", "kb lint", "kb log --base HEAD", "gs part0.py"
    )
    tree.run("kb render", "kb repair", "kb repair-aliases", "kb view --no-open", "find charges")
    tree.write({path: text.replace("return 1", "return 2") for path, text in files.items()})
    tree.run("kb review", "kb lint", "kb status", "impact", when="(all stale)")


_JOB = "def job_n@():\n    return 1\n"


def facets(tree, n):
    specs = [
        {
            "type": "file-hub",
            "path": "part0.py",
            "facets": [{"symbol": f"job_n{i}", "detail": f"Charges fee {i}."}],
        }
        for i in range(n)
    ]
    _notebook(tree, {"part0.py": each(n, _JOB)}, specs)


def _lessons(n, path):
    return [
        {"type": "lesson", "kind": "trap", "title": f"Job {i} charges twice", "body": f"It retries {i} times.",
         "anchors": [{"path": path.replace("@", str(i)), "symbols": [f"job_n{i}"]}]}
        for i in range(n)
    ]  # fmt: skip


def lessons(tree, n):
    _notebook(tree, {"part0.py": each(n, _JOB)}, _lessons(n, "part0.py"))


def notes(tree, n):
    files, specs = spread(n, "part@.py", _JOB), _lessons(n, "part@.py")
    tree.commit(files | {"README.md": ""})
    for start in range(250, n, 250):
        tree.run("kb write - --new", when="(250 more)", stdin=json.dumps(specs[start : start + 250]))
    _notebook(tree, files, specs[:250])


# Each with its larger size.
SHAPES = {
    symbols: 10_000, members: 5000, namesakes: 2000, hot_name: 50_000, routes: 5000, spread_routes: 2000,
    wide_change: 4000, wide_folder: 20_000, inheritance: 1000, long_lines: 20_000, facets: 1000, lessons: 1000,
    notes: 4000,
}  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=", ".join(it.__name__ for it in SHAPES))
    parser.add_argument("--scale", type=float, default=1.0, help="of every size")
    options, has_grown = parser.parse_args(), False
    for shape in [it for it in SHAPES if it.__name__ in options.shapes or not options.shapes]:
        size, results = int(SHAPES[shape] * options.scale), []
        print(f"{shape.__name__}: {size // 4:,} and {size:,}", flush=True)
        for n in (size // 4, size):
            with tempfile.TemporaryDirectory() as folder:
                tree = Tree(folder)
                shape(tree, n)
                results.append(tree.seconds)
        for command, small in results[0].items():
            large = results[1][command]
            is_steep = large > max(MOST_GROWTH * small, LEAST_SECONDS)
            has_grown |= is_steep
            print(
                f"  {small:6.2f} {large:6.2f} s {large / small:5.1f}x {'!' if is_steep else ' '} {command}",
                flush=True,
            )
    return has_grown


if __name__ == "__main__":
    sys.exit(main())
