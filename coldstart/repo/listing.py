"""Which files belong to the repository: what git sees, and ignored ``.env`` files.

We walk the tree ourselves, in and outside git, since git does not list the empty folders in which
a file may appear, and cannot re-list one folder cheaply. git only adds the files that it tracks
although a rule ignores them.

Left out too are a vendored copy of coldstart, and where git has no say, installed packages.
"""

from __future__ import annotations

import os

from coldstart.repo import encodings, fingerprint, git, unread, vendored
from coldstart.repo.ignore import IgnoreRules
from coldstart.repo.read import DENIED, MAX_FILE_BYTES, read_text
from coldstart.repo.root import relative_path
from coldstart.system import portable, state
from coldstart.text.globs import PathFilter
from coldstart.text.secrets.files import is_env_file

_NEVER_LISTED = frozenset({".git", ".hg", ".svn", ".jj", ".coldstart", "__pycache__"})
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Listing:
    """The files, and the fingerprints of everything whose change could alter that list."""

    __slots__ = ("files", "folders", "contents", "controls", "forced", "outer_rules", "ignore_case", "unread")

    def __init__(self) -> None:
        self.files: set[str] = set()
        self.folders: dict[str, int] = {}  # every folder that is not ignored; the root is "."
        self.contents: dict[str, int] = {}  # the digest of the entries of each
        self.controls: dict[str, int] = {}  # ignore files, git's index and settings, present or not
        self.forced: list[str] = []  # tracked though ignored; among `files` even while absent
        # Top of a git working tree ("" or "sub/") -> the rules from outside it, as (file, its folder).
        self.outer_rules: dict[str, list[tuple[str, str]]] = {}
        self.ignore_case = False
        self.unread: unread.Unread = {}  # what belongs to the repository, or lies in it, and is not listed


def list_files(root: str) -> list[str]:
    """The sorted paths of the repository's files. Some may be binary, links or absent."""
    return sorted(Walk(root).everything().files)


class Walk:
    """One pass over the tree, or over the folders of it that changed."""

    def __init__(self, root: str, scope: list[str] | None = None, cache_folder: str = "") -> None:
        self._root = root
        self._scope = PathFilter(scope) if scope else None
        own = (state.home(), state.fallback_home(), cache_folder or state.home())
        self._own_folders = {relative_path(root, folder) for folder in own}
        self._top = git.top_folder(root)
        # Rules see paths from the top of the git tree, which --root may lie below.
        self._above = "" if self._top in (None, root) else f"{relative_path(self._top or '', root)}/"
        self._listing = Listing()
        self._tracked: dict[str, git.Entry] = {}
        self._rules: dict[str, IgnoreRules] = {}
        self._vendored: tuple[str, ...] = ()

    def everything(self) -> Listing:
        listing = self._listing
        if self._top != self._root:
            self._watch([".git"])  # `git init` may follow
        if self._top is None:
            listing.outer_rules[""] = []
        else:
            self._enter_repository("", self._top)
        self._descend("")
        for path, entry in self._tracked.items():
            if entry.is_submodule:
                if path + "/" not in listing.outer_rules and self._wants(path):
                    listing.unread[path] = unread.ABSENT_SUBMODULE
            elif path not in listing.files and path not in listing.folders and self._admits_tracked(path):
                if entry.is_skipped and not os.path.lexists(self._full(path)):
                    listing.unread[self._first_absent(path)] = unread.SPARSE
                else:
                    listing.forced.append(path)
        listing.forced.sort()
        listing.files.update(listing.forced)
        return listing

    def again(self, earlier: Listing, changed_folders: set[str]) -> Listing | None:
        """The listing after these folders changed and no control did. None if that takes a whole pass."""
        listing = self._listing
        listing.contents = dict(earlier.contents)
        listing.controls, listing.forced = dict(earlier.controls), earlier.forced
        listing.outer_rules, listing.ignore_case = dict(earlier.outer_rules), earlier.ignore_case
        if not changed_folders.isdisjoint(
            place for path in earlier.unread for place in (path, _folder_of(path))
        ):
            return None
        listing.unread = dict(earlier.unread)
        listing.files = {path for path in earlier.files if _folder_of(path) not in changed_folders}
        listing.folders = {
            name: mark for name, mark in earlier.folders.items() if name not in changed_folders
        }
        for folder in sorted(changed_folders):
            if folder != "." and relative_path(self._root, folder) != folder:
                return None  # now a link, or renamed in case only
            if folder not in listing.folders and (folder == "." or os.path.isdir(self._full(folder))):
                self._descend("" if folder == "." else folder + "/")
        listing.files.update(listing.forced)
        moved = any(folder not in listing.folders for folder in changed_folders)
        return None if moved or listing.controls.keys() != earlier.controls.keys() else listing

    def _descend(self, start: str) -> None:
        listing = self._listing
        pending = [start]
        while pending:
            folder = pending.pop()
            name = folder[:-1] or "."
            listing.folders[name] = fingerprint.take(self._root, [name])[0]
            entries = fingerprint.entries_of(self._full(folder))
            listing.contents[name] = fingerprint.digest_of_entries(entries)
            if (
                not entries
                and os.path.isdir(self._full(folder))
                and not os.access(self._full(folder), os.R_OK)
            ):
                listing.unread[name] = DENIED
            if ".git" in entries and not self._may_enter(folder):
                continue
            entries = self._without_borrowed(folder, entries)
            rules = self._rules_for(folder, ".gitignore" in entries).within(
                self._above + folder + "/".join(entries)
            )
            for entry, is_folder in entries.items():
                path = folder + entry
                if entry in _NEVER_LISTED:
                    continue
                ignored = rules.ignores(self._above + path, is_folder)
                if not is_folder:
                    if (not ignored or is_env_file(entry)) and (
                        self._scope is None or self._scope.admits(path)
                    ):
                        listing.files.add(path)
                elif (
                    path not in listing.folders
                    and (not ignored or path in self._tracked)
                    and self._wants(path)
                ):
                    pending.append(path + "/")

    def _without_borrowed(self, folder: str, entries: dict[str, bool]) -> dict[str, bool]:
        """The files that tell are controls, so that a folder which becomes one of these gets a whole pass."""
        outer = self._listing.outer_rules
        if not any(sources and folder.startswith(top) for top, sources in outer.items()):  # outside git
            marks = [folder + name for name in _ENVIRONMENT_MARKS if folder and name in entries]
            self._watch(marks)
            entries = {name: entries[name] for name in entries if not marks and name != "node_modules"}
        is_worked_on = self._top is None and ".git" in entries  # in a plain folder of clones
        if not entries.get("coldstart") or is_worked_on:
            return entries
        self._watch([folder + name for name in vendored.MARKS])
        self._vendored += (copy := vendored.copy_in(self._root, folder))
        return {name: entries[name] for name in entries if not f"{folder}{name}/".startswith(copy)}

    def _wants(self, folder: str) -> bool:
        return folder not in self._own_folders and not (self._scope and self._scope.excludes(folder))

    def _admits_tracked(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        return (
            _NEVER_LISTED.isdisjoint(path.split("/"))
            and not f"{path}/".startswith(self._vendored)
            and (self._scope is None or self._scope.admits(path))
            and (folder in self._listing.folders or relative_path(self._root, folder) == folder)
        )

    def _first_absent(self, path: str) -> str:
        """The outermost folder on the way to the file that is not on disk, or else the file."""
        while _folder_of(path) not in self._listing.folders:
            path = _folder_of(path)
        return path

    def _may_enter(self, folder: str) -> bool:
        """A folder with a ``.git`` is ours if it is a submodule, or if the root is a plain folder of clones."""
        if folder in self._listing.outer_rules:
            return True
        top = self._full(folder[:-1])
        self._watch([os.path.join(git.own_folders(top)[0], "HEAD")])
        is_submodule = folder[:-1] in self._tracked or "/modules/" in portable.slashed(
            git.own_folders(top)[0]
        )
        if self._top is not None and not is_submodule:
            # A worktree of this repository is the same code again.
            if git.own_folders(top)[1] != git.own_folders(self._top)[1]:
                self._listing.unread[folder[:-1]] = unread.NESTED_CLONE
            return False
        self._enter_repository(folder, top)
        return True

    def _enter_repository(self, folder: str, top: str) -> None:
        private, common = git.own_folders(top)
        user = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git")
        own_settings = os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig")
        self._watch_outside(
            [os.path.join(private, "index"), os.path.join(common, "config"), own_settings, os.path.join(user, "config"),
             encodings.own_attributes(top)]
        )  # fmt: skip
        personal: str | None = None
        tracked: dict[str, git.Entry] = {}
        try:
            if git.is_usable(top):
                tracked = git.tracked(self._full(folder))
                personal = self._ask_settings(top)
        except git.GitError as error:
            self._listing.unread[folder[:-1] or "."] = (
                f"its files that are tracked though ignored, as {error}"
            )
        self._tracked.update({folder + path: entry for path, entry in tracked.items()})
        base = self._above + folder if folder else ""
        files = [
            os.path.join(user, "ignore") if personal is None else personal,
            os.path.join(common, "info", "exclude"),
        ]
        sources = [(os.path.join(top, file), base) for file in files if file]
        if not folder:
            outer_folders = [
                self._above[:at] for at in range(len(self._above)) if not at or self._above[at - 1] == "/"
            ]
            sources += [(os.path.join(top, outer, ".gitignore"), outer) for outer in outer_folders]
        # A root of which the outer repository tracks nothing is a project of its own.
        self._listing.outer_rules[folder] = sources if tracked or folder or not self._above else []
        self._watch_outside([path for path, _ in sources])

    def _ask_settings(self, top: str) -> str | None:
        """Sets whether case is ignored, and returns ``core.excludesFile``."""
        names, files = git.settings(top)
        self._watch_outside(files)
        if any(name.startswith("includeif.onbranch") for name in names):
            self._watch([os.path.join(git.own_folders(top)[0], "HEAD")])
        if "core.ignorecase" in names:
            self._listing.ignore_case |= git.setting(top, "core.ignorecase", "bool") == "true"
        return git.setting(top, "core.excludesfile", "path") if "core.excludesfile" in names else None

    def _watch_outside(self, paths: list[str]) -> None:
        """git follows links to its own files, so both a link and its target count."""
        self._watch([*paths, *map(os.path.realpath, paths)])

    def _rules_for(self, folder: str, has_own: bool | None = None) -> IgnoreRules:
        if folder not in self._rules:
            listing = self._listing
            if folder in listing.outer_rules:
                rules = IgnoreRules("", ignore_case=listing.ignore_case)
                for path, base in listing.outer_rules[folder]:
                    rules = IgnoreRules(read_text("", os.path.realpath(path)) or "", base, rules)
            else:
                rules = self._rules_for(folder[: folder.rfind("/", 0, -1) + 1])
            own = folder + ".gitignore"
            if has_own or own in listing.controls:
                self._watch([own])
                rules = IgnoreRules(
                    read_text(self._root, own, MAX_FILE_BYTES) or "", self._above + folder, rules
                )
            self._rules[folder] = rules
        return self._rules[folder]

    def _watch(self, paths: list[str]) -> None:
        for path, mark in zip(paths, fingerprint.take(self._root, paths)):
            self._listing.controls.setdefault(path, mark)

    def _full(self, path: str) -> str:
        return os.path.join(self._root, path)


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0] or "."
