"""Importing our own modules at less cost than Python's search for them, which is most of a hook's time.

Where Python will not keep bytecode beside the source, it is kept in the state folder, since compiling the modules
of a query takes longer than answering it. This module is then compiled at every start, so it is small.
"""

import os
import sys

_machinery = sys.modules["_frozen_importlib_external"]  # importlib.machinery, without importing importlib
_ModuleSpec = sys.modules["_frozen_importlib"].ModuleSpec
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))


class _Loader(_machinery.SourceFileLoader):  # type: ignore[misc,name-defined]
    folder = ""  # for the bytecode, if that is not beside the source

    def get_code(self, name: str) -> object:
        settings = sys.pycache_prefix, sys.dont_write_bytecode
        sys.pycache_prefix, sys.dont_write_bytecode = (self.folder, False) if self.folder else settings
        try:
            return super().get_code(name)
        finally:
            sys.pycache_prefix, sys.dont_write_bytecode = settings


class _Finder:
    @staticmethod
    def find_spec(name: str, *_: object) -> object:
        """A folder's ``__init__`` has only a docstring, and is not read."""
        if not name.startswith("coldstart."):
            return None
        path = _PACKAGE + name[len("coldstart") :].replace(".", os.sep)
        if os.access(path + ".py", os.F_OK):
            spec = _ModuleSpec(name, _Loader(name, path + ".py"), origin=path + ".py")
            spec.has_location, spec.cached = True, ""
            return spec
        if not os.path.isdir(path):
            return None
        spec = _ModuleSpec(name, None, is_package=True)
        spec.submodule_search_locations = [path]
        return spec


def install() -> None:
    # Only an installer compiles this module, which nothing imports.
    compiled = f"{_PACKAGE}/cli/__pycache__/bundle_start.{sys.implementation.cache_tag}.pyc"
    home = os.path.expanduser(os.environ.get("COLDSTART_HOME") or "~/.coldstart")
    if not os.path.isdir(_PACKAGE):
        return
    is_uncached = sys.dont_write_bytecode or not os.access(_PACKAGE, os.W_OK)
    if is_uncached and os.path.isabs(home) and not os.path.exists(compiled):
        try:
            os.makedirs(home, 0o700, exist_ok=True)
            os.makedirs(os.path.join(home, "bytecode"), 0o700, exist_ok=True)
            _Loader.folder = os.path.join(home, "bytecode")
        except OSError:
            pass
    sys.meta_path.insert(0, _Finder)  # type: ignore[arg-type]
