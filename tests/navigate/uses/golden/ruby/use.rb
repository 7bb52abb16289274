def run(any)
  order = Order.new(1)
  order.total = any.total
  log(:total)
  order.total + Order::LIMIT
end
