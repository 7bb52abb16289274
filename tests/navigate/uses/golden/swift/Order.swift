struct Order {
    var total: Int
    mutating func reset() { total = 0 }
}

func run(order: Order?) -> String {
    var copy = Order(total: 1)
    copy.total += 1
    return "total \(order?.total)"
}
