source("R/money.R")
LIMIT <- 3

total <- function(items,
                  rate = 1) {
  # hidden <- function() 1
  sum_money(items)
}

`count<-` <- function(cart, value) cart

Cart <- R6Class("Cart", public = list(
  add = function(item) {
    total(item)
  }
))
