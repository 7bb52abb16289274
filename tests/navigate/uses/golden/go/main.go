package main

import "example.com/m/shop"

func run(rush shop.Rush, any interface{}) {
	orders := []shop.Order{{Total: 1}, {
		Total: shop.Limit,
	}}
	for _, order := range orders {
		Total := order.Total
		rush.Total += Total
	}
	println(any.(*shop.Order).Total, rush.Order)
}
