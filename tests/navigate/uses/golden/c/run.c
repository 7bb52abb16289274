#include "order.h"

static struct order first = { .total = LIMIT };

int run(struct order *o, cart_t cart) {
    int total = o->next->total;
    struct order *copy = o;
    copy->total = total + cart.total; /* total */
    return first.total;
}
