"""The share of imports that point into a repository and are linked to the right part of it.

    python3 -m tests.bench.imports CLONE [--misses]

No resolver decides what points into the repository. An import does when its text fits a tracked file:
by a relative path, by the end of a path, by a declared namespace and name, or by the name of one of
the repository's own packages. It resolves when the importer links to one of the files that fit.
A standard header or library counts only where the language would find the repository's namesake first.
AngularJS has no imports, so there a quoted name counts that another file registers, or a template's path.
"""

import argparse
import posixpath
import re
from collections import Counter, defaultdict
from pathlib import Path

from coldstart.languages.registry import family_of
from coldstart.link.linker import Linker
from tests.bench.conventions import read_texts
from tests.link.support import MemorySource

FOLDER_FILES = ("index", "__init__", "mod")
C_HEADERS = (
    "assert complex ctype dirent dlfcn errno fcntl fenv float inttypes limits locale malloc math poll pthread "
    "setjmp signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib string strings time unistd wchar"
)
RUBY_LIBRARIES = (
    "base64 benchmark csv date digest erb etc fileutils find json logger openssl optparse pathname pp "
    "securerandom set socket stringio tempfile time timeout tmpdir uri yaml zlib"
)
STANDARD = {*(name + ".h" for name in C_HEADERS.split()), *RUBY_LIBRARIES.split()}
# An interpolated string is left as it is, since it holds code.
NOT_CODE = re.compile(r'(?P<kept>\$"(?:\\.|[^"\\\n])*")|"(?:\\[^(]|[^"\\\n$])*"|//.*|/\*(?s:.*?)\*/')
OWN_TYPE = re.compile(r"\b(?:class|struct|interface|enum) (\w+)")
REGISTRATION = re.compile(
    r"""\.\s*(?:module(?=\([^,()]+,)|factory|service|provider|value|constant|controller)\(\s*['"]([\w.]+)"""
)


class Expectations:
    """Each method named after a family of languages gives the files that fit an import."""

    def __init__(self, source, texts):
        self.texts = texts
        self.by_path, self.by_ending = defaultdict(set), defaultdict(set)
        self.declared = defaultdict(lambda: defaultdict(set))  # namespace -> top-level name -> files
        self.packages, self.dependencies = defaultdict(set), set()
        self.registered, self.targets = defaultdict(set), {}
        for path in texts:
            self._file_by_path(path)
            self._file_by_text(path)
            facts = source.outline(path)
            for space in {*facts.namespaces, path.rpartition(".")[2], "folder " + posixpath.dirname(path)}:
                for symbol in facts.symbols:
                    if "." not in symbol.name and symbol.kind != "extension":
                        self.declared[space][symbol.name].add(path)
            if path.endswith(("package.json", "go.mod", "Cargo.toml", "pubspec.yaml")):
                name = re.search(r'(?m)^\s*(?:"name": *|name *[=:] *|module +)"?([^"\s]+)', texts[path])
                self.packages[name and name[1]].add(posixpath.dirname(path))
                self.dependencies.update(facts.config.get("dependencies", ()))

    def _file_by_path(self, path):
        stem = re.sub(r"(\.d)?\.\w+$", "", path)
        folder, _, name = stem.rpartition("/")
        for spelling in {path, stem, folder if name in FOLDER_FILES else stem}:
            self.by_path[spelling].add(path)
            segments = spelling.split("/")
            for start in range(len(segments)):
                self.by_ending["/".join(segments[start:])].add(path)

    def _file_by_text(self, path):
        text = self.texts[path]
        if path.endswith(".js") and "angular" in text:
            for name in REGISTRATION.findall(text):
                self.registered[name].add(path)
        elif posixpath.basename(path) == "Package.swift":
            for target in re.split(r"\.(?:t|[a-z]+T)arget\(", text)[1:]:
                name, folder = (re.search(rf'{key}: "([^"]+)"', target) for key in ("name", "path"))
                if name and folder:
                    self.targets[name[1]] = posixpath.join(posixpath.dirname(path), folder[1], "")

    def injected(self, path):
        """(name, files that fit) for each name or template that an AngularJS script asks for."""
        text = self.texts[path]
        if self.registered and path.endswith(".js") and re.search(r"angular\s*\.\s*module\(", text):
            for name in sorted(set(re.findall(r"""['"]([\w./-]+)['"]""", text))):
                files = self.by_ending[name] if name.endswith(".html") else self.registered.get(name, set())
                yield name, set() if path in files else files

    def fitting(self, path, family, entry):
        return getattr(self, family, self.written_path)(path, entry) - {path}

    def beside(self, path, relative):
        joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative))
        return self.by_path[joined] or self.by_path[joined.removesuffix(".js")]

    def used(self, path, names):
        """A wildcard counts when the code says one of its names, but not as a member or as its own type."""
        code = NOT_CODE.sub(lambda match: match["kept"] or " ", self.texts[path])
        words = set(re.findall(r"(?<![\w.])\w+", code)).difference(OWN_TYPE.findall(code))
        return {file for word in words for file in names.get(word, ())}

    def written_path(self, path, entry):
        if entry.module.startswith("."):
            return self.beside(path, entry.module)
        if entry.module in STANDARD:
            return self.by_path[f"lib/{entry.module}"] | self.by_path[f"include/{entry.module}"]
        extension = posixpath.splitext(entry.module)[1] or posixpath.splitext(path)[1]
        return {file for file in self.by_ending[entry.module] if file.endswith(extension)}

    def python(self, path, entry):
        module = entry.module.lstrip(".").replace(".", "/")
        dots, top = len(entry.module) - len(module), module.partition("/")[0]
        if dots:
            module = "./" + "../" * (dots - 1) + module
            files = self.beside(path, module) | self.beside(path, f"{module}/{entry.name}")
        elif any(
            f"{root}{top}{end}" in self.texts for root in ("", "src/") for end in (".py", "/__init__.py")
        ):
            files = self.by_ending[module] | self.by_ending[f"{module}/{entry.name}"]
        else:
            files = set()
        return {file for file in files if file.endswith((".py", ".pyi"))}

    def javascript(self, path, entry):
        module = entry.module.rpartition("!")[2].partition("?")[0]
        package = "/".join(module.split("/")[: 1 + module.startswith("@")])
        if module.startswith("."):
            return self.beside(path, module)
        if package in self.packages:
            folders = tuple(folder + "/" * bool(folder) for folder in self.packages[package])
            return {file for file in self.texts if file.startswith(folders)}
        is_path = "/" in module and package not in self.dependencies and ":" not in module
        return self.by_ending[re.sub(r"^([@~]?/|[#$])", "", module)] if is_path else set()

    def java(self, path, entry):
        space, name = entry.module, entry.name
        while space and space not in self.declared:  # a member of a type
            space, _, name = space.rpartition(".")
        names = self.declared.get(space, {})
        return self.used(path, names) if name == "*" else set(names.get(name, ()))

    csharp = java

    def php(self, path, entry):
        return self.java(path, entry) if entry.name else self.written_path(path, entry)

    def go(self, path, entry):
        folders = {
            (root + entry.module[len(module) :]).strip("/")
            for module in self.packages
            if module and (entry.module + "/").startswith(module + "/")
            for root in self.packages[module]
        }
        names = (self.declared["folder " + folder].values() for folder in folders)
        return {file for each in names for files in each for file in files if file.endswith(".go")}

    def rust(self, path, entry):
        top = entry.module.partition(".")[0]
        if not entry.module or (top not in ("crate", "self", "super") and not self._is_crate(top)):
            return set()
        files = self.declared["rs"].get(entry.name, set()) | self.by_ending[entry.name]
        return set() if path in files else {file for file in files if file.endswith(".rs")}

    def _is_crate(self, name):
        return name in self.packages or name.replace("_", "-") in self.packages

    def dart(self, path, entry):
        package, _, inner = entry.module.removeprefix("package:").partition("/")
        if not entry.module.startswith("package:"):
            return self.beside(path, entry.module)
        return {
            posixpath.join(root, "lib", inner) for root in self.packages.get(package, ())
        } & self.texts.keys()

    def swift(self, path, entry):
        files = self.used(path, self.declared["swift"])
        folder = self.targets.get(entry.module, f"Sources/{entry.module}/")
        return {file for file in files if f"/{folder}" in f"/{file}"}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--misses", action="store_true", help="print each import that does not resolve")
    options = parser.parse_args()
    texts = read_texts(options.clone)
    source = MemorySource(texts)
    expectations, linker, total, resolved = Expectations(source, texts), Linker(source), Counter(), Counter()
    for path in texts:
        family, linked = family_of(source.language(path)), linker.link(path).imports
        written = [
            (
                family,
                f"{entry.line}: {entry.module} [{entry.name}]",
                expectations.fitting(path, family, entry),
            )
            for entry in source.outline(path).imports
        ]
        for family, label, fitting in written + [("angularjs", *it) for it in expectations.injected(path)]:
            total[family] += bool(fitting)
            if not fitting.isdisjoint(linked):
                resolved[family] += 1
            elif fitting and options.misses:
                print(f"{path}:{label} fits {min(fitting)}")
    for family, count in (+total).most_common():
        print(f"{family}: {resolved[family]} of {count} imports resolve ({resolved[family] / count:.1%})")


if __name__ == "__main__":
    main()
