"""Real type checkers, asked what each name in a clone refers to. Development tools only.

Each program takes the clone, a folder in it, and ``calls`` or ``uses``. It prints tab-separated lines::

    def   PATH  LINE  NAME
    ref   PATH  LINE  NAME  TARGET_PATH  TARGET_LINE

For calls, a definition is a function, method or class, and constructing an object targets its class.
For uses, it is a type, field, property, enum member, constant or variable that is no local, and a
reference is any that does not call it.

A line is that of the name. TARGET_PATH is ``-`` for a target that is no such definition, and ``?`` when
the checker cannot tell.
"""

import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

_HERE = Path(__file__).parent
CHECKERS = {
    "python": [sys.executable, _HERE / "python_names.py"],
    "typescript": ["node", _HERE / "typescript_names.cjs"],
    "java": ["java", _HERE / "JavaNames.java"],
    "go": ["go", "run", _HERE / "go_names.go"],
}


def ask_checker(clone, language, folder, mode):
    """Its rows, kept in the temporary folder: jedi takes minutes."""
    commit = subprocess.check_output(["git", "-C", clone, "rev-parse", "HEAD"], text=True).strip()
    version = zlib.crc32(CHECKERS[language][-1].read_bytes() + folder.encode())
    kept = Path(tempfile.gettempdir(), f"coldstart-{mode}-{language}-{commit[:12]}-{version:x}.tsv")
    if not kept.exists():
        kept.write_bytes(subprocess.check_output([*CHECKERS[language], clone, folder, mode]))
    return [line.split("\t") for line in kept.read_text(encoding="utf-8").splitlines()]
