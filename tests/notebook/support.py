"""A small shop to write notes about, and the notebook's commands called in this process."""

import json
import os
from unittest import mock

from coldstart.notebook import commands
from coldstart.notebook.read.opening import open_notebook
from coldstart.notebook.store import layout
from coldstart.notebook.verbs.write import write
from coldstart.system.errors import Refusal
from tests.support import RepoTest

TILE = """\
import math


def f(x):
    return x + 1


def g(x):
    return x * 2


def h(x):
    return math.sqrt(x)


class Tile:
    def validate(self):
        return True
"""
FEES = "CENTS = 25\n\n\ndef late_fee(days):\n    return days * CENTS\n"


def file_note(path="tile.py", summary="Holds the tile arithmetic.", **more):
    return {"type": "file", "path": path, "summary": summary, "identityAliases": ["arithmetic"], **more}


def hub(path="tile.py", **details):
    facets = [{"symbol": symbol.replace("_", "."), "detail": detail} for symbol, detail in details.items()]
    return {"type": "file-hub", "path": path, "facets": facets, "identityAliases": ["tiles"]}


def flow(title="How a fee is charged", **more):
    steps = [
        {"path": "tile.py", "symbols": ["f"], "role": "counts the days"},
        {"path": "shop/fees.py", "symbols": ["late_fee"], "role": "prices them"},
    ]
    return {"type": "flow", "title": title, "steps": steps, "identityAliases": ["charging"], **more}


def lesson(title="Fees are in cents", body="Passing euros undercharges a hundredfold.", **more):
    anchors = [{"path": "shop/fees.py", "symbols": ["late_fee"]}]
    return {"type": "lesson", "kind": "trap", "title": title, "body": body, "anchors": anchors, **more}


def absence(*terms, **scope):
    scope = {"terms": list(terms), **scope}
    return {
        "type": "lesson",
        "kind": "absence",
        "title": "Nothing is resent",
        "body": "Once.",
        "scope": scope,
    }


def filled_in(fix):
    """A spec from ``kb repair``, with words for its blanks."""
    return json.loads(fix.replace('"<', '"some ').replace('>"', '"'))


class NotebookTest(RepoTest):
    files = (("tile.py", TILE), ("shop/fees.py", FEES))

    def setUp(self):
        super().setUp()
        patch = mock.patch.dict(os.environ, self.env)
        patch.start()
        self.addCleanup(patch.stop)
        self.write(dict(self.files))

    def kb(self, verb, **arguments):
        command = getattr(commands, verb.upper().replace("-", "_"))
        return command.call(root=str(self.root), **arguments)

    def send(self, spec, **choices):
        return write(str(self.root), spec, **choices)

    def put(self, spec, **choices):
        """The id of a note that must be written."""
        answer = self.send(spec, **choices)
        self.assertEqual(answer.code, 0, answer.text)
        return answer.data["id"]

    def refusal(self, spec, **choices):
        with self.assertRaises(Refusal) as caught:
            self.send(spec, **choices)
        return str(caught.exception)

    def notebook(self):
        return open_notebook(str(self.root))

    def note(self, note_id):
        return self.notebook().note(note_id)

    def labels(self, path="tile.py"):
        return {claim.name: claim.label for claim in self.notebook().claims_on(path)}

    def found(self, query):
        return [hit["id"] for hit in self.kb("search", words=[query], json=True).data["hits"]]

    def edit(self, old, new, path="tile.py"):
        content = (self.root / path).read_bytes()
        self.assertIn(old.encode(), content)
        (self.root / path).write_bytes(content.replace(old.encode(), new.encode()))

    def log(self, note_id):
        return self.root / layout.log_path(note_id)

    def append(self, note_id, *records):
        """Add records as another tool would."""
        self.log(note_id).parent.mkdir(parents=True, exist_ok=True)
        with self.log(note_id).open("a", encoding="utf-8") as file:
            for record in records:
                envelope = {"v": 1, "ts": "2100-01-01T00:00:00.000Z", "type": "lesson", "op": "put"}
                file.write(json.dumps({**envelope, **record}) + "\n")

    def snapshot(self, folder=None):
        folder = folder or self.root
        paths = (path for path in folder.rglob("*") if ".git" not in path.parts)
        return {str(path): path.read_bytes() if path.is_file() else None for path in paths}
