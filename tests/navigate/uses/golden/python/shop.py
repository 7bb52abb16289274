from dataclasses import dataclass
from enum import Enum

LIMIT = 3


class Status(Enum):
    PAID = 1


class Order:
    def __init__(self, total):
        self.total = total

    def show(self):
        """The total, as text."""
        return f"total {self.total:>{LIMIT}} {{total}} {'total'}"


class Rush(Order):
    def reset(self):
        self.total = 0


class Free(Order):
    total = 0


@dataclass
class Cart:
    total: int = 0


def raise_limit():
    global LIMIT
    LIMIT = 4
