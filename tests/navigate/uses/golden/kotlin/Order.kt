package shop

data class Order(var total: Int, val note: String)

class Cart(total: Int) {
    var sum = total
}

fun run(order: Order?, all: List<Order>): String {
    val copy = Order(total = 1, note = "total")
    copy.total = order!!.total
    all.forEach { it.total += 1 }
    val total = 2
    return "${copy.total} $total"
}
