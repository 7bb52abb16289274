class Order
  LIMIT = 3
  attr_accessor :total

  def initialize(total)
    @total = total
    @count = 0
  end

  def show
    "total #{total} #{@count}"
  end
end
