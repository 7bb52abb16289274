<?php
use Shop\Order;

function run(Order $order, $any) {
    echo "total {$order->total} $order->total", $any?->total, Order::LIMIT;
}
?>
<p>total</p>
