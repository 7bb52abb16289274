package app

case class Bill(total: Int)

object Use {
  def run(bill: Bill): String = s"${bill.total} total" + "${bill.total}" + bill.copy(total = 2)
}
