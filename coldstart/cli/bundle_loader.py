"""Imports the package from the bundle, where it is one compressed member. It lies beside that, and uses none of it."""

from __future__ import annotations

import io
import os
import zipfile
from importlib.abc import SourceLoader
from importlib.machinery import ModuleSpec

PACKAGE = "package.zip"  # compressed as a whole, it is a third smaller than file by file


def open_package(bundle: str) -> zipfile.ZipFile:
    with zipfile.ZipFile(bundle) as outer:
        return zipfile.ZipFile(io.BytesIO(outer.read(PACKAGE)))


class Importer(SourceLoader):
    """For ``sys.meta_path``. A file's path is the bundle's, and then its own."""

    def __init__(self, bundle: str) -> None:
        self._bundle, self._package = bundle, open_package(bundle)
        self._names = set(self._package.namelist())

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if not self._member(name):
            return None
        spec = ModuleSpec(name, self, origin=self.get_filename(name), is_package=self.is_package(name))
        spec.has_location = True
        return spec

    def get_filename(self, fullname: str) -> str:
        return os.path.join(self._bundle, *self._member(fullname).split("/"))

    def get_data(self, path: str) -> bytes:
        member = path[len(self._bundle) + 1 :].replace(os.sep, "/")
        if member not in self._names:
            raise FileNotFoundError(path)
        return self._package.read(member)

    def _member(self, module: str) -> str:
        stem = module.replace(".", "/")
        return next((name for name in (stem + "/__init__.py", stem + ".py") if name in self._names), "")
