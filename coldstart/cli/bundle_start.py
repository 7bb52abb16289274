"""The bundle's ``__main__``. It is compiled at every start, so it does the least that it can.

A zip keeps no bytecode, so the package runs from a copy in the state folder where there can be one.
"""

import os
import sys

if __name__ == "__main__":
    bundle = os.path.abspath(sys.path.pop(0))
    home = os.path.expanduser(os.environ.get("COLDSTART_HOME") or "~/.coldstart")
    copy = os.path.join(home, "bundles", "<content id>")
    is_unpacked = os.path.isabs(home) and os.path.isfile(os.path.join(copy, "coldstart", "__main__.py"))
    sys.path.insert(0, copy if is_unpacked else bundle)
    if not is_unpacked:
        sys.meta_path.insert(0, __import__("bundle_loader").Importer(bundle))
    vars(__import__("coldstart"))["BUNDLE"] = bundle
    del sys.path[0]
    if not is_unpacked and os.path.isabs(home):
        __import__("coldstart.cli.bundle", fromlist=["unpack"]).unpack(bundle, copy)
    __import__("coldstart.__main__", fromlist=["start"]).start()
