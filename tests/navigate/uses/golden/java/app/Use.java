package app;

import shop.Order;
import static shop.Order.Status.PAID;

class Use {
    record Cart(long total) {}

    long run(Order order, Object any, Cart cart, int[] counts) {
        Order copy = new Order(order.total);
        ((Order) any).total -= copy.total();
        String text = """
            total""" + PAID + '"' + System.total;
        return cart.total() + cart.total;
    }
}
