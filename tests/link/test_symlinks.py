"""An import may pass through a symbolic link of the repository."""

import os
import unittest

from tests.link.support import Project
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


# The importer and its text; the link, which leads to `real`; the file there; what else the project needs.
THROUGH_A_LINK = [
    ("m.go", 'package m\nimport "x.org/m/shared"\n', "shared", "go.go", {"go.mod": "module x.org/m\n"}),
    ("m.go", 'package m\nimport "x.org/o/m/shared"\n', "shared", "go.go", {}),
    ("src/m.c", '#include "shared/go.h"\n', "include/shared", "go.h", {}),
    ("src/m.c", "#include <lib/shared/deep/go.h>\n", "include/lib/shared", "deep/go.h", {}),
    ("tests/m.py", "from app.shared import go\n", "src/app/shared", "go.py", {}),
    ("tests/m.py", "import app.shared.go\n", "src/app/shared", "go.py", {}),
    ("m.rb", "require 'shared/go'\n", "lib/shared", "go.rb", {}),
    ("m.lua", "local go = require('shared.go')\n", "lua/shared", "go.lua", {}),
    ("bin/m.sh", "source shared/go.sh\n", "lib/shared", "go.sh", {}),
    ("m.proto", 'import "shared/go.proto";\n', "protos/shared", "go.proto", {}),
    ("m.php", "<?php\nrequire 'shared/go.php';\n", "shared", "go.php", {}),
    ("m.tf", 'module "a" {\n  source = "./shared"\n}\n', "shared", "go.tf", {}),
    ("m.js", "import '@/shared/go'\n", "web/shared", "go.js", {}),
    ("m.ts", "import './shared/go'\n", "shared", "go.ios.ts", {}),
    ("m.dart", "import 'package:m/shared/go.dart';\n", "lib/shared", "go.dart", {"pubspec.yaml": "name: m\n"}),
    ("src/lib.rs", "mod shared;\n", "src/shared", "mod.rs", {}),
    (
        "src/lib.rs", "use shared::go;\n", "shared", "src/lib.rs",
        {"Cargo.toml": '[dependencies]\nshared = { path = "shared" }\n', "real/Cargo.toml": ""},
    ),
    ("templates/m.html", '{% extends "shared/go.html" %}\n', "templates/shared", "go.html", {}),
    ("build.gradle", "apply from: 'shared/go.gradle'\n", "shared", "go.gradle", {}),
]  # fmt: skip


class EveryResolverTest(unittest.TestCase):
    def test_an_import_through_a_link_leads_to_the_real_file(self):
        for path, text, link, inside, more in THROUGH_A_LINK:
            with self.subTest(path, text=text):
                files = {**more, path: text, "real/" + inside: "package shared\n"}
                project = Project(files, {link: "../" * link.count("/") + "real"})
                self.assertEqual(list(project.imports(path)), ["real/" + inside])
                self.assertEqual(Project(files).imports(path), {})
