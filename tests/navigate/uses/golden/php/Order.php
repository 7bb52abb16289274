<?php
namespace Shop;

class Order
{
    const LIMIT = 3;
    public $total = 0;

    public function add(int $total): void
    {
        $this->total += $total + self::LIMIT;
    }
}
