"""A function of each language with only an outline is found with its user, and missed once it is renamed."""

from tests.support import RepoTest

# The defining file and its text, the user and its text, the line of the use, and how certain that is.
CASES = [
    ("lua/shop/money.lua", "local M = {}\nfunction M.sum_up() end\nreturn M\n",
     "a.lua", "local money = require 'shop.money'\nmoney.sum_up()\n", 2, "resolved"),
    ("money.ex", "defmodule Shop.Money do\n  def sum_up(x), do: x\nend\n",
     "a.ex", "defmodule Shop do\n  alias Shop.Money\n  def f, do: Money.sum_up(1)\nend\n", 3, "resolved"),
    ("money.zig", "pub fn sum_up() void {}\n",
     "a.zig", 'const money = @import("money.zig");\nfn f() void { money.sum_up(); }\n', 2, "resolved"),
    ("Money.hs", "module Shop.Money where\nsum_up x = x\n",
     "A.hs", "import qualified Shop.Money as M\nf = M.sum_up 1\n", 2, "resolved"),
    ("money.ml", "let sum_up x = x\n", "a.ml", "let f () =\n  Money.sum_up 1\n", 2, "resolved"),
    ("money.R", "sum_up <- function() 1\n", "a.R", "f <- function()\n  sum_up()\n", 2, "possible"),
    ("money.jl", "sum_up(x) = x\n", "a.jl", 'include("money.jl")\nsum_up(1)\n', 2, "resolved"),
    ("Money.pm", "package Shop::Money;\nsub sum_up { }\n",
     "a.pl", "use Shop::Money;\nShop::Money::sum_up();\n", 2, "resolved"),
    ("money.erl", "-module(money).\nsum_up() -> 1.\n", "a.erl", "f() ->\n  money:sum_up().\n", 2, "resolved"),
    ("money.clj", "(ns shop.money)\n(defn sum_up [])\n",
     "a.clj", "(ns a (:require [shop.money :as m]))\n(m/sum_up)\n", 2, "resolved"),
    ("money.ps1", "function Get-sum_up { }\n", "a.ps1", ". ./money.ps1\nGet-sum_up\n", 2, "resolved"),
    ("Money.h", "#import <A/A.h>\n@interface Money : NSObject\n+ (int)sum_up;\n@end\n",
     "a.m", '#import "Money.h"\nint f() { return [Money sum_up]; }\n', 2, "resolved"),
]  # fmt: skip


class OutlinedTest(RepoTest):
    def test_each_language(self):
        self.commit({path: text for case in CASES for path, text in (case[:2], case[2:4])})
        for path, text, user, _, line, certainty in CASES:
            with self.subTest(path):
                name = "Get-sum_up" if "Get-" in text else "sum_up"
                [symbol] = self.json("gs", path, "--symbol", name)["symbols"]
                sites = [
                    (it["path"], it["line"], it["certainty"]) for it in symbol["callers"] + symbol["uses"]
                ]
                self.assertEqual(sites, [(user, line, certainty)])
        self.write({case[0]: case[1].replace("sum_up", "add") for case in CASES})
        left = {(entry["path"], entry["line"]) for entry in self.json("impact")["leftBehind"]}
        self.assertEqual(left, {(case[2], case[4]) for case in CASES})

    def test_a_file_of_matlab_claims_nothing(self):
        self.commit({"plot.m": "function y = plot(x)\nend\n"})
        self.assertIn("not Objective-C", self.cli("gs", "plot.m"))
