"""The test suite. Importing it moves HOME to a scratch folder, so no test can touch the user's state."""

import atexit
import os
import shutil
import tempfile

_HOME = tempfile.mkdtemp(prefix="coldstart-tests-")
atexit.register(shutil.rmtree, _HOME, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith(("COLDSTART_", "GIT_", "XDG_"))]:
    if not _name.startswith("COLDSTART_TEST_"):
        del os.environ[_name]
for _name in [
    name for name in os.environ if name.endswith("_PROJECT_DIR")
]:  # of a client that runs the tests
    del os.environ[_name]
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # each of the many runs would compile the package again
os.environ.update(HOME=_HOME, USERPROFILE=_HOME, COLDSTART_NO_DAEMON="1", GIT_CONFIG_NOSYSTEM="1")
