namespace Shop;

public class Order
{
    private int count;
    public int Total { get; set; }

    public void Add(int count) { this.count += count; }
    public string Show() => $"Total {Total} {count}";
}
