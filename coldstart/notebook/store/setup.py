"""The notebook's skeleton and git plumbing, and taking them away again.

Each ``plan_*`` only reads. It returns ``{path from the root: new bytes, or None to delete}``, leaving
out what is already so; ``apply`` carries a plan out.

Lines go at the end of a file, with its own line ending and encoding. A file without a final newline
gets the newline before our line and none after, so removing the line gives back the same bytes.
"""

from __future__ import annotations

import os

from coldstart.notebook.store import layout
from coldstart.repo.read import Unreadable, read_bytes, read_text
from coldstart.repo.write import write_file
from coldstart.system.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Optional

    Plan = dict[str, Optional[bytes]]

ATTRIBUTES, IGNORES = ".gitattributes", ".gitignore"
VERSION_FILE, OWN_IGNORES = layout.NOTEBOOK + "/okf.yaml", layout.NOTEBOOK + "/.gitignore"
OWN_ATTRIBUTES = layout.NOTEBOOK + "/.gitattributes"
UNION_MERGE = layout.LOGS + "/*.jsonl merge=union"

_VERSION_TEXT = b'okf_version: "0.1"\ncoldstart_kb: 1\n'
_UNSHARED = (
    "notes/", ".metrics/", ".worklist.md", ".worklist.json", ".worklist-*.md", ".worklist-*.json",
    ".capture-instructions.md", "index.html",
)  # fmt: skip
_PRIVATE = ".coldstart/"
_PRIVATE_SPELLINGS = (_PRIVATE, ".coldstart", "/.coldstart/", "/.coldstart")
# Put before our line in a file that was there but empty, so that taking the line out keeps the file.
_WAS_EMPTY = "# coldstart"


def is_private(root: str) -> bool:
    return any(line in _PRIVATE_SPELLINGS for line in _lines(_read(root, IGNORES)))


def privacy_notice(root: str) -> str:
    """What to tell the user of a private notebook. An ignore rule does not touch what git already tracks."""
    from coldstart.repo import git

    if git.top_folder(root) and git.fields(root, "ls-files", "-z", "--", layout.NOTEBOOK):
        return (
            "The notebook is not private yet: git still tracks its files. At the root, run "
            f"`git rm -r --cached {layout.NOTEBOOK}` and commit. Your copy stays, and so do earlier commits."
        )
    return "The notebook is private to this working tree. `coldstart init --commit-notebook` shares it."


def later_format(root: str) -> str:
    """What is wrong, if the notebook declares a format that this version does not know; else ""."""
    lines = (read_text(root, VERSION_FILE) or "").split("\n")
    values = (line.partition(":")[2] for line in lines if line.startswith("coldstart_kb:"))
    if all(value.partition("#")[0].strip(" \t\"'") in ("0", "1") for value in values):
        return ""
    return f"{VERSION_FILE}: not in format 1, the latest known here. Upgrade coldstart."


def differences(root: str, path: str, other: bytes | None) -> tuple[bool, bool]:
    """Whether one of the two files at the root differs from another version in our line, and in any other."""
    ours = (UNION_MERGE,) if path == ATTRIBUTES else _PRIVATE_SPELLINGS
    versions = [_lines(_read(root, path) if layout.is_direct(root, path) else other), _lines(other)]
    has_ours = [any(line in ours for line in lines) for lines in versions]
    rest = [[line for line in lines if line not in ("", _WAS_EMPTY, *ours)] for lines in versions]
    return has_ours[0] != has_ours[1], rest[0] != rest[1]


def plan_first_write(root: str) -> Plan:
    """For a notebook begun without ``kb init``: the skeleton, and union merge with no file at the root touched."""
    if os.path.lexists(os.path.join(root, VERSION_FILE)):
        return {}
    return {**plan_skeleton(root), OWN_ATTRIBUTES: b".raw/*.jsonl merge=union\n"}


def plan_skeleton(root: str) -> Plan:
    layout.refuse_links(root, layout.LOGS)
    ignores = _read(root, OWN_IGNORES)
    for line in _UNSHARED:
        ignores = _with_line(ignores or None, line)
    return _changes(root, {VERSION_FILE: _read(root, VERSION_FILE) or _VERSION_TEXT, OWN_IGNORES: ignores})


def plan_init(root: str, private: bool | None = None) -> Plan:
    """``private`` is True for --private-notebook, False for --commit-notebook; None keeps the choice made."""
    wanted: Plan = {ATTRIBUTES: _with_line(_read(root, ATTRIBUTES), UNION_MERGE)}
    if private and not is_private(root):
        wanted[IGNORES] = _with_line(_read(root, IGNORES), _PRIVATE)
    elif private is False:
        wanted[IGNORES] = _without_lines(_read(root, IGNORES), _PRIVATE_SPELLINGS)
    return {**plan_skeleton(root), **_changes(root, wanted)}


def plan_purge(root: str) -> Plan:
    """Every file of the notebook, its notes included, and our lines in the two files at the root."""
    ours = {ATTRIBUTES: UNION_MERGE, IGNORES: _PRIVATE}
    direct = {path: line for path, line in ours.items() if layout.is_direct(root, path)}
    plan = _changes(root, {path: _without_lines(_read(root, path), (line,)) for path, line in direct.items()})
    if layout.is_direct(root, layout.NOTEBOOK):
        plan.update(dict.fromkeys(_files_below(root, layout.NOTEBOOK)))
    return plan


def apply(root: str, plan: Plan) -> None:
    for path, content in plan.items():
        full = os.path.join(root, path)
        if content is None:
            os.unlink(full)
            continue
        layout.make_folder(root, os.path.dirname(path))
        write_file(root, path, content)
    if None in plan.values():
        remove_empty_folders(root)


def remove_empty_folders(root: str) -> None:
    """After a purge: the notebook's folders, and ``.coldstart`` if nothing else is in it."""
    if not layout.is_direct(root, layout.NOTEBOOK) or os.path.exists(os.path.join(root, VERSION_FILE)):
        return
    notebook = os.path.join(root, layout.NOTEBOOK)
    for folder in [*(folder for folder, _, _ in os.walk(notebook, topdown=False)), os.path.dirname(notebook)]:
        try:
            os.rmdir(folder)
        except OSError:
            pass


def _files_below(root: str, folder: str) -> list[str]:
    """Links count as files, and are not followed."""
    full = os.path.join(root, folder)
    found = []
    for name in sorted(os.listdir(full)) if os.path.isdir(full) else []:
        path = f"{folder}/{name}"
        is_folder = os.path.isdir(os.path.join(root, path)) and layout.is_direct(root, path)
        found += _files_below(root, path) if is_folder else [path]
    return found


def _changes(root: str, wanted: Plan) -> Plan:
    return {path: content for path, content in wanted.items() if content != _read(root, path)}


def _read(root: str, path: str) -> bytes | None:
    try:
        return read_bytes(root, path)
    except Unreadable as reason:
        if str(reason) == "gone":
            return None
        raise Refusal(f"{path} is {reason}. Put a plain, readable file there and try again.") from None


def _encoding(content: bytes) -> str:
    """Latin-1 stands for any encoding that extends ASCII: it gives every byte back."""
    wide = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(content[:2])
    return wide if wide and len(content) % 2 == 0 else "latin-1"


def _text(content: bytes) -> str:
    return content.decode(_encoding(content), "surrogatepass")


def _bare(line: str) -> str:
    return " ".join(line.removeprefix("\ufeff").removeprefix("\xef\xbb\xbf").split())


def _lines(content: bytes | None) -> list[str]:
    return [_bare(line) for line in _text(content or b"").split("\n")]


def _with_line(content: bytes | None, line: str) -> bytes:
    if not content:
        return (f"{line}\n" if content is None else f"{_WAS_EMPTY}\n{line}\n").encode()
    if line in _lines(content):
        return content
    text = _text(content)
    newline = "\r\n" if "\r\n" in text or text.endswith("\r") else "\n"
    return content + (line + newline if text.endswith("\n") else newline + line).encode(_encoding(content))


def _without_lines(content: bytes | None, unwanted: tuple[str, ...]) -> bytes | None:
    if content is None or not any(line in unwanted for line in _lines(content)):
        return content
    lines = _text(content).split("\n")
    kept = [line for line in lines if _bare(line) not in unwanted]
    text = "\n".join(kept)
    if _bare(lines[-1]) in unwanted:
        text = text.removesuffix("\r")  # the line ending that was put before ours
    if text.strip() == _WAS_EMPTY:
        return b""
    return text.encode(_encoding(content), "surrogatepass") if text else None
