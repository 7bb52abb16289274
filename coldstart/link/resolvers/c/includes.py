"""Which file an `#include` means, without a build system to say where to look.

A header's *home* is the folder whose code it serves: the one above its `include` folder, or else the
one from which its written path starts. The deepest home around the including file wins.
"""

from __future__ import annotations

from coldstart.link.paths import closest, folder_of, join
from coldstart.link.resolvers.base import name_set

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from coldstart.link.world import World

SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".cu")

# A file of one of these names is meant only where the repository has its own C library.
_STANDARD_HEADERS = name_set(
    "assert.h ctype.h errno.h fcntl.h float.h inttypes.h limits.h locale.h math.h memory.h poll.h "
    "pthread.h sched.h semaphore.h setjmp.h signal.h stdarg.h stdatomic.h stdbool.h stddef.h stdint.h "
    "stdio.h stdlib.h string.h strings.h syslog.h termios.h time.h unistd.h wchar.h windows.h"
)


def is_header(path: str) -> bool:
    return not path.endswith(SOURCE_SUFFIXES)


def included(world: World, folder: str, written: str, is_system: bool) -> str | None:
    """The file that `written` names for a file in this folder."""
    if not is_system and (beside := world.first_file([join(folder, written)])):
        return beside
    suffix = join("", written).lstrip("./")
    roots = world.ending_with(suffix)
    candidates = list(roots)
    if is_system and (suffix in _STANDARD_HEADERS or suffix.startswith("sys/") or "." not in suffix):
        own = (path for path in candidates if ("/" + roots[path]).endswith("/include/"))
        return next(iter(at_home(folder, {path: roots[path] for path in own})), None)
    if found := at_home(folder, roots):
        return min(found, key=len)
    return _clear_winner(folder, candidates)


def at_home(folder: str, roots: dict[str, str]) -> list[str]:
    """Of headers with their roots (which end in `/`), those with the deepest home around the folder."""
    folder = f"/{folder}/"
    best: list[str] = []
    depth = 0
    for path, root in roots.items():
        home, marker, _ = ("/" + root).partition("/include/")
        home += marker[:1]
        if len(home) >= depth and folder.startswith(home):
            best = [*best, path] if len(home) == depth else [path]
            depth = len(home)
    return best


def _clear_winner(folder: str, candidates: Sequence[str]) -> str | None:
    """The nearest, unless another is as near: then the build chooses, as among a kernel's architectures."""
    nearest = closest(folder + "/", candidates)
    rival = closest(folder + "/", reversed(candidates))
    return nearest if nearest == rival else None


def names_any(written: Iterable[str], path: str) -> bool:
    """Whether one of these `#include` texts could mean the file, by its spelling alone."""
    return any(("/" + path).endswith("/" + text.lstrip("./")) for text in written)


def root_of(header: str) -> str:
    return folder_of(header) + "/" if "/" in header else ""
