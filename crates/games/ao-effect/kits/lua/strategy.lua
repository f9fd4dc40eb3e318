-- How the bot plays: it rests until it has energy to spend, and then goes for the nearest rival.

local json = require("json")

local ENOUGH_ENERGY = 15

---@alias Player { x: integer, y: integer, health: integer, energy: integer }

---@param a Player
---@param b Player
---@return integer
local function distance(a, b) return math.max(math.abs(a.x - b.x), math.abs(a.y - b.y)) end

--- The viewer paints this on the board when the bot is chosen.
---@param shape table
local function draw(shape) print("@draw " .. json.encode(shape)) end

local strategy = {}

--- Gives the next action, or nothing to stand still. The state is a quarter of a second old.
---@param me Player
---@param rivals table<string, Player>
---@return table?
function strategy.decide(me, rivals)
  local prey
  for _, rival in pairs(rivals) do
    if not prey or distance(me, rival) < distance(me, prey) then prey = rival end
  end
  if not prey or me.energy < ENOUGH_ENERGY then return nil end
  draw({ line = { { me.x, me.y }, { prey.x, prey.y } }, color = "red" })
  if distance(me, prey) <= 1 then
    print("attacking with " .. me.energy .. " energy")
    return { Action = "PlayerAttack", AttackEnergy = tostring(me.energy) }
  end
  local vertical = prey.y < me.y and "Up" or prey.y > me.y and "Down" or ""
  local horizontal = prey.x < me.x and "Left" or prey.x > me.x and "Right" or ""
  return { Action = "PlayerMove", Direction = vertical .. horizontal }
end

return strategy
