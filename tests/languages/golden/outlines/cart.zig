const std = @import("std");
const sum = @import("money.zig").sum;

pub const Cart = struct {
    count: u32 = 0,

    pub fn total(self: Cart) u32 {
        const local = 1; // fn hidden() void {}
        return sum(self.count, local);
    }
};

const State = enum {
    open,
    paid,
};

test "total" {
    const cart = Cart{};
}
