package shop

const Limit = 3

type Order struct {
	Count, Total int `json:"Total"`
}

type Rush struct {
	*Order
}

func (o *Order) Reset() *Order {
	o.Total, o.Count = 0, Limit
	return &Order{Total: 1}
}
