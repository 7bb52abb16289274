module Carts

include("money.jl")
const LIMIT = 3

#= function hidden() end =#
mutable struct Cart{T} <: Priced
    items::Vector{T}
end

function total!(cart::Cart{T}) where T
    sum_money(cart.items')
end

Base.length(cart::Cart) = length(cart.items)

end
