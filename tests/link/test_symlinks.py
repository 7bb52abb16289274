"""An import may pass through a symbolic link of the repository."""

import os

from tests.navigate.uses.support import indexed
from tests.support import RepoTest, needs_posix

IMPORTS = {
    "m.ts": ("import { go } from './shared/go'\n", "go.ts"),
    "m.py": ("from shared.go import go\n", "go.py"),
    "m.c": ('#include "shared/go.h"\n', "go.h"),
    "m.rb": ("require_relative 'shared/go'\n", "go.rb"),
}


@needs_posix
class SymlinkTest(RepoTest):
    def assert_imports_lead_to(self, folder):
        with indexed(self.root, self.scratch / "cache") as relations:
            found = {name: list(relations.imports("app/" + name)) for name in IMPORTS}
        self.assertEqual(found, {name: [f"{folder}/{it[1]}"] for name, it in IMPORTS.items()})

    def test_importers_follow_a_linked_folder_when_it_is_pointed_elsewhere(self):
        self.write({"app/" + name: text for name, (text, _) in IMPORTS.items()})
        self.write({f"{folder}/{name}": "\n" for folder in ("one", "two") for _, name in IMPORTS.values()})
        link = self.root / "app/shared"
        os.symlink("circle", self.root / "app/circle")
        os.symlink("../one", link)
        self.assert_imports_lead_to("one")
        link.unlink()
        os.symlink("../two", link)
        self.assert_imports_lead_to("two")
