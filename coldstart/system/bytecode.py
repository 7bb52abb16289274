"""Keeping our bytecode in the state folder where Python will not keep it beside the source.

Compiling the modules of a query takes longer than answering it. This one is compiled at every such
start, so it is small and imports nothing of ours.
"""

import os
import sys

_machinery = sys.modules["_frozen_importlib_external"]  # importlib.machinery, without importing importlib


def keep_in_home(package: str) -> None:
    home = os.path.expanduser(os.environ.get("COLDSTART_HOME") or "~/.coldstart")
    folder = os.path.join(home, "bytecode")
    if not os.path.isabs(home):
        return
    try:
        os.makedirs(home, 0o700, exist_ok=True)
        os.makedirs(folder, 0o700, exist_ok=True)
    except OSError:
        return

    class Loader(_machinery.SourceFileLoader):  # type: ignore[misc,name-defined]
        def get_code(self, name: str) -> object:
            settings = sys.pycache_prefix, sys.dont_write_bytecode
            sys.pycache_prefix, sys.dont_write_bytecode = folder, False
            try:
                return super().get_code(name)
            finally:
                sys.pycache_prefix, sys.dont_write_bytecode = settings

    plain = _machinery.FileFinder.path_hook((Loader, [".py"]))

    def hook(path: str) -> object:
        if not (path + os.sep).startswith(package + os.sep):
            raise ImportError
        return plain(path)

    sys.path_hooks.insert(0, hook)  # type: ignore[arg-type]
    for path in [path for path in sys.path_importer_cache if path.startswith(package)]:
        del sys.path_importer_cache[path]
