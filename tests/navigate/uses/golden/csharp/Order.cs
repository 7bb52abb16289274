namespace Shop;

public enum Status { Paid }

public class Order
{
    private int count;
    public int Total { get; set; }

    public void Add(int count) { this.count += count; }
    public Status Status { get; }

    void Reset()
    {
#if COUNTED
        count = Status == Status.Paid ? Next(ref count) : Status.GetHashCode();
#endif
    }

    public string Show() => $"Total {Total} {count}";
}
