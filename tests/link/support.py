"""An in-memory repository to link, and the check that patching it equals linking it afresh."""

import json
import random
import textwrap
import unittest

from coldstart.languages.engine.facts import Facts, enclosing
from coldstart.languages.engine.passed_names import NOT_CALLED
from coldstart.languages.registry import extract, language_of
from coldstart.link.filing import keys
from coldstart.link.linker import Linker, invalidated


class MemorySource:
    """A ``records.Source`` over ``{path: text}``. Facts pass through JSON, as they do in the index."""

    def __init__(self, files=()):
        self.rows, self.languages, self.filed, self.texts = {}, {}, {}, {}
        for path, text in dict(files).items():
            self.put(path, text)

    def put(self, path, text):
        """Write a file, or with None remove it."""
        if path in self.rows:
            for key in keys(path, self.languages[path], self.outline(path)):
                self.filed[key].remove(path)
            del self.rows[path]
        if text is not None:
            facts, self.texts[path] = extract(path, text), text
            self.rows[path] = json.dumps(facts.outline_row()), json.dumps(facts.body_row())
            self.languages[path] = language_of(path, text)
            for key in keys(path, self.languages[path], facts):
                self.filed.setdefault(key, set()).add(path)

    def has(self, path):
        return path in self.rows

    def language(self, path):
        return self.languages[path]

    def outline(self, path):
        return Facts.from_rows(json.loads(self.rows[path][0]))

    def facts(self, path):
        return Facts.from_rows(*map(json.loads, self.rows[path]))

    def filed_under(self, key):
        return sorted(self.filed.get(key, ()))


class Project:
    """Linked files, which ``change`` patches the way the index does."""

    def __init__(self, files, symlinks=None):
        self.symlinks = symlinks
        self.files = {path: _dedent(text) for path, text in files.items()}
        self.source = MemorySource(self.files)
        self.links = self.link(sorted(self.files))

    def link(self, paths):
        linker = Linker(self.source, self.source.texts.get, self.symlinks)
        return {path: linker.link(path) for path in paths}

    def change(self, path, text):
        """Write or (with None) remove a file. Returns the other files that were linked again."""
        old = self.source.outline(path) if self.source.has(path) else None
        self.source.put(path, _dedent(text))
        new = self.source.outline(path) if text is not None else None
        self.links.pop(path, None)
        questions = invalidated(
            path,
            self.source.languages.get(path, "text"),
            old,
            new,
            lambda key: any(it != path for it in self.source.filed_under(key)),
        )
        stale = [other for other, links in self.links.items() if any(map(links.asked.issuperset, questions))]
        self.links.update(self.link(stale + [path] * (text is not None)))
        return sorted(stale)

    def imports(self, path):
        """``{target: reason}``"""
        return self.links[path].imports

    def calls(self, path, mentions=False):
        """The resolved calls, or else the functions that are only named, as sorted ``"line target:Symbol"``."""
        return [
            f"{line} {target}"
            for line, target in sorted(
                (line, f"{target}:{name}")
                for target, symbols in self.links[path].calls.items()
                for name, sites in symbols.items()
                for line, count in zip(sites[::2], sites[1::2])
                if (count == NOT_CALLED) == mentions
            )
        ]

    def possible(self, path):
        """The possible calls, as sorted ``"line .member"`` or ``"line function"``."""
        found = []
        for key, sites in self.links[path].possible.items():
            name = "." + key.rpartition(".")[0] if ":" not in key else key.rpartition(":")[0]
            found += [(line, name) for line in sites[::2]]
        return [f"{line} {name}" for line, name in sorted(found)]

    def callers(self, path, name):
        """The symbols, as sorted ``"path:Symbol"``, that hold a resolved call of this one."""
        found = set()
        for other, links in self.links.items():
            for line in links.calls.get(path, {}).get(name, [])[::2]:
                symbol = enclosing(self.source.outline(other).symbols, line)
                found.add(f"{other}:{symbol.name if symbol else ''}")
        return sorted(found)


class LinkTest(unittest.TestCase):
    maxDiff = None

    def link(self, files):
        """Link the files, having checked that patching them is sound."""
        self.assert_sound(files)
        return Project(files)

    def assert_sound(self, files, seed=0, steps=12):
        """Remove and restore each file, then edit at random: patched links must equal fresh ones."""
        project, rng = Project(files), random.Random(seed)
        originals = dict(project.files)
        changes = [(path, text) for path in originals for text in (None, originals[path])]
        for _ in range(steps):
            path = rng.choice(sorted(originals))
            changes.append((path, _mutated(originals[path], list(originals.values()), rng)))
        for path, text in changes:
            project.change(path, text)
            self.assert_fresh(project, f"after {path} became {text!r}")

    def assert_fresh(self, project, message):
        # The opposite order, so that an answer remembered from another file would show.
        fresh = project.link(sorted(project.links, reverse=True))
        self.assertEqual(_shown(project.links), _shown(fresh), message)


def _dedent(text):
    return text and textwrap.dedent(text).removeprefix("\n")


def _shown(linked):
    return {
        path: repr((it.imports, it.calls, it.possible, it.choices, it.bases)) for path, it in linked.items()
    }


def _mutated(text, others, rng):
    """The file gone, whole, swapped for another, short of a line, or with one word for another."""
    lines = text.splitlines(keepends=True) or [""]
    del lines[rng.randrange(len(lines))]
    words = "".join(c if c.isalnum() or c == "_" else " " for c in text).split() or ["x"]
    renamed = text.replace(rng.choice(words), rng.choice(words), rng.choice((1, -1)))
    return rng.choice((None, text, rng.choice(others), "".join(lines), "".join(lines), renamed, renamed))
