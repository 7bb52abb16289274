package shop;

public class Order {
    enum Status { PAID, OPEN }

    @Column(name = "total")
    int total;
    Status status;

    Order(int total) {
        this.total = total;
    }

    int total() {
        return total; // the total
    }

    void add(java.util.List<Order> others) {
        for (int total = 0; total < 3; total++) {}
        total++;
        others.forEach(other -> other.total = total());
        switch (status) {
            case PAID: break;
        }
    }
}
