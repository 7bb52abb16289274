"""Quick looks that spare most texts the patterns, and a query the import of ``re``."""

SIGNS = ("pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "hook", "@")  # every entry has one
_LONGEST_LOGIN = 600


def may_have_entry(text: str) -> bool:
    return any(map(text.lower().__contains__, SIGNS))


def may_have_login(text: str) -> bool:
    """Whether an address in it has something before its host."""
    at = 0
    while at := text.find("://", at) + 1:
        if "@" in text[at + 2 : at + _LONGEST_LOGIN].partition("/")[0].partition("\n")[0]:
            return True
    return False
