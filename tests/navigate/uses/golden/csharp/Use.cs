using Shop;

class Use
{
    int Run(Order order)
    {
        var copy = new Order { Total = order?.Total ?? 0 };
        copy.Total++;
        return copy.Total;
    }
}
