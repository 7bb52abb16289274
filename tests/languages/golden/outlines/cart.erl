-module(cart).
-include("shop.hrl").
-define(LIMIT, 3).
-record(line, {
    price = 0
}).

% hidden() -> no.
-spec total(list()) -> integer().
total([]) -> 0;
total(Items) ->
    money:sum(Items) + count($().

count(_) -> 1.
