"""pytest hands a fixture to the parameters that have its name, which the linker takes for locals."""

from __future__ import annotations

from coldstart.index.store.roles import is_test

TYPE_CHECKING = False
if TYPE_CHECKING:
    from coldstart.languages.engine.facts import Symbol


def may_take(user: str, home: str, symbol: Symbol, opening: list[str]) -> bool:
    """Whether the symbol, whose first lines are ``opening``, is a fixture that the file ``user`` can ask for."""
    if symbol.kind not in ("function", "method") or not (home.endswith(".py") and user.endswith(".py")):
        return False
    decorators = "".join(opening).partition("def ")[0]
    if "fixture" not in decorators or "name=" in decorators:
        return False
    folder, _, name = home.rpartition("/")
    if name.startswith("test_") or name.endswith("_test.py"):
        return user == home
    is_below = name != "conftest.py" or not folder or user.startswith(folder + "/")
    return is_below and (is_test(user) or user.endswith("conftest.py") or user == home)
