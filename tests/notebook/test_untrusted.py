"""A notebook that came with a clone, and specs that are anything at all."""

import copy
import json
import os
import random
import shutil

from coldstart.notebook.freshness.versions import content_hash
from coldstart.notebook.store import layout, setup
from coldstart.system import fastjson
from coldstart.system.errors import Refusal
from tests.notebook.support import NotebookTest, absence, file_note, flow, hub, lesson

ODD_VALUES = (
    None, True, 0, -1.5, "", " ", "\0", "\ud800", "../x", "/", ".", "-x", "tile.py", "f", "a\nb", "\x1b[2J", "9" * 400,
    "[", "!", "file", "hub", "absence", [], {}, [[]], [None], [""], ["tile.py"], [{}], {"kind": "note"},
)  # fmt: skip


def mutated(chance, value):
    """A copy with one value, at any depth, replaced or removed."""
    value = place = copy.deepcopy(value)
    while place:
        key = chance.choice(list(place) if isinstance(place, dict) else range(len(place)))
        if isinstance(place[key], (dict, list)) and place[key] and chance.random() < 0.8:
            place = place[key]
            continue
        place[key] = copy.deepcopy(chance.choice(ODD_VALUES))
        if chance.random() < 0.15:
            del place[key]
        break
    return value


class UntrustedTest(NotebookTest):
    def setUp(self):
        super().setUp()
        self.outside = self.scratch / "outside"
        (self.outside / "notebook").mkdir(parents=True)
        (self.outside / "secret.py").write_text("hidden = 1\n")

    def link(self, path, target):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        if os.name != "posix":  # Windows takes a privilege for it, and Wine only pretends
            self.skipTest("needs symbolic links")
        (self.root / path).symlink_to(target)

    def use_everything(self):
        """Run every reader. A refusal is an answer; any other failure is not."""
        notebook = self.notebook()
        calls = [(verb, {}) for verb in ("status", "lint", "render", "repair-aliases", "migrate", "repair")]
        calls += [("search", {"words": ["fee tile once"], "json": True}), ("lookup", {"path": "tile.py"})]
        for note in notebook.notes() if notebook else []:
            fastjson.dumps(notebook.describe(note))
            calls += [("lookup", {"path": note.id}), ("diff", {"id": note.id}), ("verify", {"id": note.id})]
        for verb, arguments in calls:
            try:
                fastjson.dumps(self.kb(verb, **arguments).data)
            except Refusal:
                pass

    def test_no_link_in_the_notebook_leads_a_read_or_write_outside(self):
        before = self.snapshot(self.outside)
        folders = (".coldstart", layout.NOTEBOOK, layout.LOGS, layout.PAGES, layout.LOCAL)
        files = (layout.log_path("x"), layout.page_path("x"), layout.LOCAL + "/write.lock", setup.OWN_IGNORES)
        for path in folders + files:
            for target in (
                [self.outside] if path in folders else [self.outside / "secret.py", self.outside / "new"]
            ):
                self.link(path, target)
                for act in (
                    lambda: self.send(lesson(id="x")),
                    self.use_everything,
                    lambda: setup.apply(str(self.root), setup.plan_init(str(self.root))),
                    lambda: setup.apply(str(self.root), setup.plan_purge(str(self.root))),
                ):
                    try:
                        act()
                    except Refusal as refusal:
                        self.assertIn("link", str(refusal))
                self.assertEqual(self.snapshot(self.outside), before, path)
                if (self.root / ".coldstart").is_symlink():
                    (self.root / ".coldstart").unlink()
                shutil.rmtree(self.root / ".coldstart", ignore_errors=True)

    def test_an_anchor_outside_the_root_is_never_read(self):
        self.link("out", self.outside)
        self.link("alias.py", self.outside / "secret.py")
        paths = ["../outside/secret.py", str(self.outside / "secret.py"), "out/secret.py", "alias.py"]
        anchors = [
            {"path": path, "hash": content_hash(b"hidden = 1\n"), "head": "--output=x"} for path in paths
        ]
        self.append("spy", {"body": "Looks around.", "anchors": anchors})
        self.assertEqual({claim.state for claim in self.notebook().claims_of(self.note("spy"))}, {"missing"})
        for path in paths:
            self.assertIn("is not among", self.refusal(file_note(path)))

    def test_a_note_cannot_drive_the_terminal_or_pose_as_another_hit(self):
        self.append("_index", {"body": "x"})
        self.append("loud", {"title": "fee\x1b[2J\n▸ other", "body": "x\n▸ other [fresh]\x9b"})
        page = self.cli("kb", "search", "fee") + (self.root / layout.page_path("loud")).read_text(
            encoding="utf-8"
        )
        self.assertNotRegex(page, "[\x1b\x9b]")
        self.assertEqual(self.cli("kb", "search", "fee").count("\n▸"), 0)
        self.assertIn("_index: the log's name", self.notebook().warnings()[0])

    def test_fuzzed_logs(self):
        chance = random.Random(11)
        self.send(
            [file_note("shop/fees.py", symbols=["late_fee"]), hub(f="adds"), flow(), lesson(), absence("zz")]
        )
        logs = {path: json.loads(path.read_text()) for path in (self.root / layout.LOGS).iterdir()}
        self.edit("x + 1", "x + 2")
        for _ in range(25):
            for path, record in sorted(logs.items()):
                lines = [json.dumps(mutated(chance, mutated(chance, record))) for _ in range(2)]
                noise = [
                    lines[0][: chance.randrange(len(lines[0]))],
                    "[" * 5000,
                    lines[1][:-1] + ',"n":1e999}',
                ]
                path.write_bytes(
                    "\n".join([*lines, chance.choice(noise)]).encode() + bytes([chance.randrange(256)])
                )
            self.assertGreaterEqual(len(self.notebook().warnings()), len(logs))
            self.use_everything()

    def test_fuzzed_specs_are_refused_or_read_back_without_a_warning(self):
        chance = random.Random(12)
        note_id = self.put(lesson())
        sound = [
            file_note("shop/fees.py", symbols=["late_fee"]), hub(f="adds"), flow(verified=["tile.py"]), lesson(),
            absence("zz", globs=["shop/**"]), {"op": "supersede", "id": note_id, "by": "how-a-fee-is-charged"},
            {"op": "retract", "id": note_id, "target": {"kind": "anchor", "key": "shop/fees.py"}},
        ]  # fmt: skip
        data = self.send([mutated(chance, chance.choice(sound)) for _ in range(400)]).data
        self.assertTrue(data["written"] and data["errors"])
        self.assertEqual(self.notebook().warnings(), [])
