"""The notebook's skeleton and git plumbing, and taking them away again.

Each ``plan_*`` only reads. It returns ``{path from the root: new bytes, or None to delete}``, leaving
out what is already so; ``apply`` carries a plan out.

Lines go at the end of a file, with its own line ending. A file without a final newline
gets the newline before our line and none after, so removing the line gives back the same bytes.
"""

from __future__ import annotations

import os

from coldstart.notebook.store import backup, checkout, layout, log
from coldstart.repo import git
from coldstart.repo.read import GONE, Unreadable, read_bytes, read_text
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
_BYTES = "latin-1"  # git reads its rules as bytes, and this gives every byte back


def is_private(root: str) -> bool:
    return checkout.is_shared_privately(root) or _ignores_notebook(root)


def make_present(root: str) -> None:
    """Before a ``kb`` command: see ``checkout``. A notebook that only a ``.gitignore`` keeps private joins in."""
    top = git.top_folder(root)
    if top is None:
        return
    if not checkout.is_shared_privately(root):
        in_main_tree = os.path.dirname(os.path.realpath(git.own_folders(top)[1])) + root[len(top) :]
        trees = [root, in_main_tree] if _is_linked(top) and git.top_folder(in_main_tree) else [root]
        try:
            for tree in trees:
                if layout.exists(tree) and _ignores_notebook(tree):
                    backup.keep(tree, log.list_ids(os.path.join(tree, layout.LOGS)))
                    apply(root, _plan_exclusion(root, private=True))
        except (OSError, Refusal):
            pass  # it stays as private as it was
    checkout.share_privately(root)
    checkout.fill_in_sparse(root)


def privacy_notice(root: str) -> str:
    """What to tell the user of a private notebook. An ignore rule does not touch what git already tracks."""
    if git.is_usable(root) and git.listed(root, "ls-files", "-z", "--", layout.NOTEBOOK):
        return (
            "The notebook is not private yet: git still tracks its files. At the root, run "
            f"`git rm -r --cached {layout.NOTEBOOK}` and commit. Your copy stays, and so do earlier commits."
        )
    return "The notebook is private to this clone. `coldstart init --commit-notebook` shares it."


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
    if private and not _ignores_notebook(root):
        wanted[IGNORES] = _with_line(_read(root, IGNORES), _PRIVATE)
    elif private is False:
        wanted[IGNORES] = _without_lines(_read(root, IGNORES), _PRIVATE_SPELLINGS)
    excluded = _plan_exclusion(root, is_private(root) if private is None else private)
    return {**plan_skeleton(root), **_changes(root, wanted), **excluded}


def plan_purge(root: str) -> Plan:
    """Every file of the notebook, its notes included, and our lines in the two files at the root."""
    ours = {ATTRIBUTES: UNION_MERGE, IGNORES: _PRIVATE}
    direct = {path: line for path, line in ours.items() if layout.is_direct(root, path)}
    plan = _changes(root, {path: _without_lines(_read(root, path), (line,)) for path, line in direct.items()})
    plan.update(_plan_exclusion(root, private=False, spares_others=True))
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
    if not plan.keys().isdisjoint(_exclusion_path(root)):
        checkout.share_privately(root)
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


def _ignores_notebook(root: str) -> bool:
    return any(line in _PRIVATE_SPELLINGS for line in _lines(_read(root, IGNORES)))


def _is_linked(top: str) -> bool:
    own, common = git.own_folders(top)
    return own != common


def _exclusion_path(root: str) -> list[str]:
    """That of git's own ignore file from the root, if there is one that we can write."""
    file = checkout.exclusion(root)[0]
    writable = file and os.access(os.path.dirname(os.path.dirname(file)), os.W_OK)
    return [os.path.relpath(os.path.realpath(file), root).replace(os.sep, "/")] if writable else []


def _plan_exclusion(root: str, private: bool, spares_others: bool = False) -> Plan:
    """``spares_others`` leaves the rule if there are other worktrees, whose copies git must still not see."""
    file, *lines = checkout.exclusion(root)
    mark, rule = (_text(os.fsencode(line)) for line in lines)
    plan: Plan = {}
    for path in _exclusion_path(root):
        content = _read(root, path)
        if private:
            plan[path] = _with_line(_with_line(content, mark), rule)
        elif mark in _lines(content) or not spares_others:
            worktrees = os.path.join(os.path.dirname(os.path.dirname(file)), "worktrees")
            spared = spares_others and os.path.isdir(worktrees)
            plan[path] = _without_lines(content, (mark,) if spared else (mark, rule))
    return _changes(root, plan)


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
        if reason.kind == GONE:
            return None
        raise Refusal(f"{path} is {reason}. Put a plain, readable file there and try again.") from None


def _text(content: bytes) -> str:
    return content.decode(_BYTES)


def _bare(line: str) -> str:
    return " ".join(
        word
        for word in line.removeprefix("\xef\xbb\xbf").strip("\r\t ").replace("\t", " ").split(" ")
        if word
    )


def _lines(content: bytes | None) -> list[str]:
    return [_bare(line) for line in _text(content or b"").split("\n")]


def _with_line(content: bytes | None, line: str) -> bytes:
    if not content:
        return (f"{line}\n" if content is None else f"{_WAS_EMPTY}\n{line}\n").encode(_BYTES)
    if line in _lines(content):
        return content
    text = _text(content)
    newline = "\r\n" if "\r\n" in text or text.endswith("\r") else "\n"
    return content + (line + newline if text.endswith("\n") else newline + line).encode(_BYTES)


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
    return text.encode(_BYTES) if text else None
