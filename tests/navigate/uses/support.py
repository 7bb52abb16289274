"""An index built by the real command, and opened in this process."""

import os
import subprocess
import sys
from contextlib import contextmanager

from coldstart.index.store.place import Place
from coldstart.index.store.snapshot import load
from coldstart.navigate.graph.relations import Relations
from tests.support import LAUNCHER


@contextmanager
def indexed(root, cache):
    command = [sys.executable, str(LAUNCHER), "index", "--root", str(root), "--cache-dir", str(cache)]
    subprocess.run(command, check=True, capture_output=True)
    snapshot = load(Place(os.path.realpath(root), str(cache)))
    try:
        yield Relations(snapshot)
    finally:
        for table in snapshot.tables():
            table.close()
