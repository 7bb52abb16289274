"""Everything that differs between Linux, macOS and Windows."""

from __future__ import annotations

import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    T = TypeVar("T")

# Flags for os.open: no newline translation; and for a repository's files, no following of a
# link and no waiting on a pipe.
BINARY: int = getattr(os, "O_BINARY", 0)
READ_UNTRUSTED: int = os.O_RDONLY | BINARY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)

PYTHON = "python" if sys.platform == "win32" else "python3"  # as a user types it
CASE_BLIND_PATHS = sys.platform in ("win32", "darwin")
# Bytes of arguments that one command line can safely carry.
ARGUMENT_BYTES = 30_000 if sys.platform == "win32" else 200_000 if sys.platform == "darwin" else 900_000

_TIMER_SLACK_MS = 100  # Windows' timers and its clock may disagree by a tick
_SHARING_RETRIES = 50  # Windows refuses to replace a file while a reader or a virus scanner has it open


def try_lock(descriptor: int) -> bool:
    """Take the operating system's exclusive lock, which ends when the descriptor or its holder does."""
    try:
        if sys.platform == "win32":
            import msvcrt

            # Locks are mandatory here, so lock a byte far past any content.
            os.lseek(descriptor, 1 << 30, os.SEEK_SET)
            try:
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            finally:
                os.lseek(descriptor, 0, os.SEEK_SET)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def replace(source: str, target: str) -> None:
    """Rename atomically, over the target if there is one."""
    if sys.platform == "win32":
        for _ in range(_SHARING_RETRIES):
            try:
                return os.replace(source, target)
            except PermissionError:
                time.sleep(0.02)
    return os.replace(source, target)


def sync_folder(folder: str) -> None:
    """Make the creation or renaming of a file in this folder survive a power cut."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        except OSError:
            pass  # some network file systems cannot
        finally:
            os.close(descriptor)


def user_tag() -> str:
    if sys.platform == "win32":
        return os.environ.get("USERNAME", "user")
    return str(os.getuid())


def temp_folder() -> str:
    if sys.platform == "win32":
        return os.environ.get("TEMP") or os.environ.get("TMP") or os.path.expanduser("~")
    chosen = os.environ.get("TMPDIR", "")
    return chosen if os.path.isabs(chosen) and os.path.isdir(chosen) else "/tmp"


def is_private(folder: str) -> bool:
    """Whether this is a real folder that no other user can have written to."""
    try:
        status = os.lstat(folder)
    except OSError:
        return False
    if sys.platform == "win32":
        return True  # the temp folder is per user
    return status.st_uid == os.getuid() and status.st_mode & 0o170077 == 0o040000


def is_link(entry: os.DirEntry[str]) -> bool:
    """Whether a folder's entry is a symbolic link or a junction."""
    if sys.platform == "win32":
        return entry.stat(follow_symlinks=False).st_reparse_tag in (0xA0000003, 0xA000000C)
    return entry.is_symlink()


def changed_at(status: os.stat_result) -> int:
    """When a file last changed in any way, in nanoseconds. On Windows ctime is its creation."""
    return status.st_mtime_ns if sys.platform == "win32" else status.st_ctime_ns


def stat_all(root: str, paths: list[str]) -> list[os.stat_result | None]:
    """``lstat`` of each path, or None where there is nothing. This is most of a query's time."""
    lstat = os.lstat
    results: list[os.stat_result | None] = []
    descriptor = None
    if sys.platform == "win32":
        paths = [path and os.path.join(root, path) for path in paths]  # "" names nothing, as elsewhere
    else:
        descriptor = os.open(root, os.O_RDONLY)  # spares the kernel the walk to the root each time
    try:
        append = results.append
        for path in paths:
            try:
                append(lstat(path, dir_fd=descriptor))
            except OSError:
                append(None)
    finally:
        if descriptor is not None:
            os.close(descriptor)
    return results


def read_at(descriptor: int, start: int, length: int) -> bytes:
    """Without the descriptor's own position, where there are forked children to share it with."""
    if sys.platform == "win32":
        os.lseek(descriptor, start, os.SEEK_SET)
        return os.read(descriptor, length)
    return os.pread(descriptor, length, start)


def run_beside(work: Callable[[], bytes]) -> Callable[[], bytes] | None:
    """Start the work in a fork, on another core, and return the wait for its result: empty if it failed.

    None where there is no other core, or no fork that is safe and quick.
    """
    if sys.platform != "linux" or core_count() < 2:
        return None
    source, sink = os.pipe()
    try:
        child = os.fork()
    except OSError:
        os.close(source)
        os.close(sink)
        return None
    if not child:
        try:
            os.close(source)
            with open(sink, "wb") as pipe:
                pipe.write(work() + b"\n")
        finally:
            os._exit(0)
    os.close(sink)

    def wait() -> bytes:
        with open(source, "rb") as pipe:
            result = pipe.read()
        try:
            os.waitpid(child, 0)
        except OSError:
            pass  # children are reaped for us where SIGCHLD is ignored
        return result[:-1] if result.endswith(b"\n") else b""

    return wait


def wait_for_input(descriptor: int, seconds: float) -> bool:
    """Whether a pipe or file has bytes to read, or has ended, within this time."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        deadline = time.monotonic() + seconds
        try:
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor), 0)[-2]:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(0.01)
        except OSError:
            pass  # a file, or a pipe that was closed: reading either does not wait
        return True
    import select

    return bool(select.select([descriptor], [], [], seconds)[0])


def slashed(path: str) -> str:
    return path.replace("\\", "/") if sys.platform == "win32" else path


def find_program(name: str, windows_suffix: str = ".exe") -> str | None:
    """Look on PATH, never in the working folder, which may be an untrusted repository."""
    suffix = windows_suffix if sys.platform == "win32" else ""
    for folder in os.environ.get("PATH", "").split(os.pathsep):
        path = os.path.join(folder, name + suffix)
        if os.path.isabs(folder) and os.path.isfile(path) and os.access(path, os.X_OK):
            return path
    return None


def has_command(name: str) -> bool:
    """Whether a shell would find it. On Windows, npm installs scripts and not programs."""
    return bool(find_program(name) or (sys.platform == "win32" and find_program(name, ".cmd")))


def python_command() -> str:
    """What starts Python here: a name on PATH if there is one. The Microsoft Store's stub only opens the Store."""
    for name in ("python", "py") if sys.platform == "win32" else ("python3", "python"):
        found = find_program(name)
        if found and ("windowsapps" not in found.lower() or "windowsapps" in sys.executable.lower()):
            return name
    return slashed(sys.executable)


def posix_shell() -> str:
    """One that a client can start, or "". On Windows git's may be on our PATH, but is not on the client's."""
    if sys.platform == "win32":
        return ""
    return "sh" if find_program("sh") else "/bin/sh"


def desktop_opener() -> list[str]:
    """The command that opens a file as a double click would; empty where there is no desktop."""
    arguments: list[str] = []
    if sys.platform == "win32":
        program, arguments = find_program("rundll32"), ["url.dll,FileProtocolHandler"]
    elif sys.platform == "darwin":
        program = None if os.environ.get("SSH_CONNECTION") else find_program("open")
    elif os.environ.get("WSL_DISTRO_NAME") and find_program("wslview"):
        program = find_program("wslview")
    else:
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        program = find_program("xdg-open") if has_display else None
    return [program, *arguments] if program else []


def child_options(detached: bool = False) -> dict[str, Any]:
    """Popen options: no console window, and if detached, no tie to our terminal or process group."""
    if sys.platform == "win32":
        no_window, new_group = 0x08000000, 0x00000200
        return {"creationflags": no_window | (new_group if detached else 0)}
    return {"start_new_session": detached}


def core_count() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def use_utf8_when_piped() -> None:
    """Programs that read us expect UTF-8; a terminal gets its own encoding, with escapes for the rest."""
    for stream in (sys.stdout, sys.stderr):
        reconfigure = getattr(stream, "reconfigure", None)
        if reconfigure is None:
            continue
        if not stream.isatty():
            reconfigure(encoding="utf-8", newline="\n")
        reconfigure(errors="backslashreplace")


class OutOfTime(BaseException):
    """Raised inside ``within``. Not an Exception, so that no catch-all on the way swallows it."""


def within(seconds: float, work: Callable[[], T]) -> T:
    """Run the work, raising OutOfTime past the limit. Regular expressions are interrupted too.

    There is no limit off the main thread, which alone takes signals.
    """
    try:
        signal = __import__("_signal")  # `signal` imports enum, which is 7 ms of a hook's 30
    except ImportError:
        signal = __import__("signal")
    if sys.platform == "win32":
        return _within_on_windows(signal, seconds, work)

    def expire(*_: object) -> None:
        raise OutOfTime

    try:
        previous = signal.signal(signal.SIGALRM, expire)
    except ValueError:
        return work()
    started, outer = time.monotonic(), signal.getitimer(signal.ITIMER_REAL)[0]
    signal.setitimer(signal.ITIMER_REAL, min(seconds, outer or seconds))
    try:
        return work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)
        if outer:  # a limit around this one goes on
            signal.setitimer(signal.ITIMER_REAL, max(outer - (time.monotonic() - started), 0.001))


if sys.platform == "win32":

    def _within_on_windows(signal: Any, seconds: float, work: Callable[[], T]) -> T:
        """A system timer feigns Ctrl-C. A thread of Python's could not, as a running pattern holds the GIL."""
        if sys.maxsize < 1 << 32 or sys.implementation.name != "cpython":
            return work()  # the timer could not call a function of Python's C interface
        import ctypes

        deadline, is_running = time.monotonic() + seconds, True

        def expire(*details: object) -> None:
            if time.monotonic() >= deadline:
                if is_running:
                    raise OutOfTime
            elif callable(previous):
                previous(*details)  # a real Ctrl-C, or a limit around this one

        try:
            previous = signal.signal(signal.SIGINT, expire)
        except ValueError:
            return work()
        kernel, timer = ctypes.windll.kernel32, ctypes.c_void_p()
        due = int(seconds * 1000) + _TIMER_SLACK_MS
        try:
            kernel.CreateTimerQueueTimer(
                ctypes.byref(timer), None, ctypes.pythonapi.PyErr_SetInterrupt, None, due, _TIMER_SLACK_MS, 0
            )
            return work()
        finally:
            is_running = False
            kernel.DeleteTimerQueueTimer(None, timer, ctypes.c_void_p(-1))  # waits for a call under way
            signal.signal(signal.SIGINT, previous)
