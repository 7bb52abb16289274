local money = require("shop.money")
local M = {}
M.LIMIT = 3

--[[ function hidden() end ]]
local function total(items)
  local note = [[
function quoted() end
]]
  return money.sum(items)
end

function M:add(item)
  return self:count() + total(item)
end

M.hooks = {
  saved = function() end,
}
return M
