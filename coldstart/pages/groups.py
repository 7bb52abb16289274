"""Dividing the files into the groups that get a colour and a name on the sphere.

Top folders alone would not do: most repositories keep nearly everything in one or two. So the largest
group is split into its subfolders, again and again, while there is room for more names.
"""

from __future__ import annotations

from collections import Counter

SMALL_FOLDERS = "/"  # the group of the top folders that are too small for a name; no folder is called so
_MOST_GROUPS = 43  # about half show at a time, and their names must not crowd
_MOST_NEW_GROUPS = 20  # from one split; the smaller subfolders stay with their parent
_LARGE_SHARE = 0.07  # of all files: a group above it is worth splitting
_SMALL_SHARE = 0.008  # a folder below it is not worth a name
_FEWEST_TO_SPLIT = 12  # files
_WHOLE_LABEL = 24  # characters; a shorter path is its own label


def group_by_folder(paths: list[str]) -> dict[str, list[str]]:
    """Folder ("" for the top's own files) -> its paths, less those of groups below it. The largest comes first."""
    least = max(1, round(len(paths) * _SMALL_SHARE))
    large = max(_FEWEST_TO_SPLIT, len(paths) * _LARGE_SHARE)
    groups = {"": paths}
    splittable = {""}
    while splittable and len(groups) < _MOST_GROUPS:
        folder = max(sorted(splittable), key=lambda name: len(groups[name]))
        splittable.remove(folder)
        if folder and len(groups[folder]) <= large:
            break
        room = min(_MOST_NEW_GROUPS, _MOST_GROUPS - len(groups))
        children = _subfolders(folder, groups[folder], least, room)
        taken = {path for members in children.values() for path in members}
        groups[folder] = [path for path in groups[folder] if path not in taken]
        groups.update(children)
        splittable.update(children)
        # What is left may still be large, where a folder has many subfolders.
        if children and len(groups[folder]) > large:
            splittable.add(folder)
        elif len(groups[folder]) < least / 2:
            _dissolve(folder, groups)
    top = groups.pop("", [])
    for path in top:
        groups.setdefault(SMALL_FOLDERS if "/" in path else "", []).append(path)
    return dict(sorted(groups.items(), key=lambda item: (-len(item[1]), item[0])))


def labels_for(groups: dict[str, list[str]]) -> list[str]:
    """Short names that tell the folders apart: the first part and the last, and more where that is not enough."""
    folders = list(groups)
    # A top folder that holds most of the groups says nothing about any of them.
    tops = Counter(folder.partition("/")[0] + "/" for folder in folders)
    common = next((top for top, count in tops.items() if count > max(len(folders) / 2, 4)), "")
    short = {folder: folder.removeprefix(common) for folder in folders}
    labels = {folder: _label(short[folder], []) for folder in folders}
    for twins in _sharing_a_label(labels):
        labels.update({folder: _label(short[folder], twins) for folder in twins})
    while still_alike := _sharing_a_label(labels):
        labels.update({folder: folder for twins in still_alike for folder in twins})
    return [{"": "top level", SMALL_FOLDERS: "small folders"}.get(*item) for item in labels.items()]


def _dissolve(folder: str, groups: dict[str, list[str]]) -> None:
    """Hand the crumbs that a split left behind to the nearest group above."""
    crumbs = groups.pop(folder)
    while folder and folder not in groups:
        folder = folder.rpartition("/")[0]
    if crumbs:
        groups[folder] = sorted(groups.get(folder, []) + crumbs)


def _subfolders(folder: str, paths: list[str], least: int, most: int) -> dict[str, list[str]]:
    start = len(folder) + 1 if folder else 0
    children: dict[str, list[str]] = {}
    for path in paths:
        end = path.find("/", start)
        if end >= 0:
            children.setdefault(path[:end], []).append(path)
    largest = sorted(children, key=lambda child: (-len(children[child]), child))[:most]
    return {child: children[child] for child in largest if len(children[child]) >= least}


def _label(folder: str, twins: list[str]) -> str:
    parts = folder.split("/")
    if len(folder) < _WHOLE_LABEL:
        return folder
    # The first part that not all of the twins have, such as main or test.
    telling = [at for at, part in enumerate(parts) if any(part not in twin.split("/") for twin in twins)]
    kept = {0, *telling[:1], len(parts) - 1}
    shown = [part if at in kept else "…" for at, part in enumerate(parts) if at in kept or at - 1 in kept]
    return "/".join(shown)


def _sharing_a_label(labels: dict[str, str]) -> list[list[str]]:
    repeated = [label for label, count in Counter(labels.values()).items() if count > 1]
    return [[folder for folder in labels if labels[folder] == label] for label in repeated]
