import random
import unittest

from coldstart.pages.groups import SMALL_FOLDERS, group_by_folder, labels_for


def files_in(folder, count):
    return [f"{folder}/{number}.py" for number in range(count)]


def sizes(paths):
    return {folder: len(members) for folder, members in group_by_folder(sorted(paths)).items()}


class GroupsTest(unittest.TestCase):
    def test_a_small_repository_goes_by_its_top_folders(self):
        self.assertEqual(
            sizes(["a.py", "src/b.py", "src/deep/c.py", "docs/d.md"]), {"src": 2, "": 1, "docs": 1}
        )

    def test_a_folder_that_holds_nearly_everything_is_split_where_it_branches(self):
        paths = files_in("src/main/org/shop/cart", 300) + files_in("src/main/org/shop/pay", 200)
        self.assertEqual(sizes(paths), {"src/main/org/shop/cart": 300, "src/main/org/shop/pay": 200})

    def test_crumbs_get_no_group_of_their_own(self):
        paths = files_in("lib/a", 500) + files_in("lib/b", 500) + ["lib/README", "tiny/x.py", "top.py"]
        self.assertEqual(sizes(paths), {"lib/a": 500, "lib/b": 500, SMALL_FOLDERS: 2, "": 1})

    def test_labels_are_short_and_keep_the_part_that_differs(self):
        folders = [
            "core/src/main/java/org/shop",
            "core/src/test/java/org/shop",
            "web/src/main/java/org/ui",
            "docs",
        ]
        self.assertEqual(
            labels_for({**{folder: [] for folder in folders}, "": ["README"]}),
            ["core/…/main/…/shop", "core/…/test/…/shop", "web/…/ui", "docs", "top level"],
        )

    def test_any_tree_is_divided_whole_into_few_groups_with_distinct_labels(self):
        for seed in range(150):
            rng = random.Random(seed)
            names = ["src", "a-rather-long-name", *map(str, range(rng.choice([1, 3, 90])))]
            paths = sorted(
                "/".join([*rng.choices(names, k=rng.randrange(6)), f"{n}.py"])
                for n in range(rng.randrange(600))
            )
            groups = group_by_folder(paths)
            with self.subTest(seed):
                self.assertEqual(sorted(path for members in groups.values() for path in members), paths)
                self.assertTrue(all(groups.values()))
                for folder in groups.keys() - {"", SMALL_FOLDERS}:
                    self.assertTrue(all(path.startswith(folder + "/") for path in groups[folder]))
                self.assertEqual(groups.get("", []), [path for path in paths if "/" not in path])
                self.assertLessEqual(len(groups), 44)
                self.assertEqual(len(set(labels_for(groups))), len(groups))
