import json
import shop
from shop import (
    Cart,
    Order,
)


def run(order: Order, carts: list[Cart], other) -> "Order":
    order.total += 1  # total
    total = order.total
    order.total, other.total = total, json.total
    for cart in carts:
        del cart.total
    print([each.total for each in carts], Cart(total=total), shop.LIMIT, shop.Status.PAID)
    return Order(
        total=1
    )
