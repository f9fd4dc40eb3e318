-- Chases the nearest player, and attacks it with all its energy.

local json = require("json")

local LEAST_ENERGY = 10

---@return integer
local function distance(a, b) return math.max(math.abs(a.x - b.x), math.abs(a.y - b.y)) end

---@param me table
---@param players table<string, table>
local function act(me, players)
  local prey
  for id, other in pairs(players) do
    if id ~= ao.id and (not prey or distance(me, other) < distance(me, prey)) then prey = other end
  end
  if not prey then return end
  if distance(me, prey) <= 1 and me.energy >= LEAST_ENERGY then
    ao.send({ Target = Game, Action = "PlayerAttack", AttackEnergy = tostring(me.energy) })
  elseif distance(me, prey) > 0 then
    local vertical = prey.y < me.y and "Up" or prey.y > me.y and "Down" or ""
    local horizontal = prey.x < me.x and "Left" or prey.x > me.x and "Right" or ""
    ao.send({ Target = Game, Action = "PlayerMove", Direction = vertical .. horizontal })
  end
end

local asked_at

---@param now integer
local function ask_for_state(now)
  asked_at = now
  ao.send({ Target = Game, Action = "GetGameState" })
end

-- Each state is answered with a request for the next, so only a loop that has stopped is started.
---@param msg table
local function wake(msg)
  if not asked_at or msg.Timestamp - asked_at > 10000 then ask_for_state(msg.Timestamp) end
end

Handlers.add("Tick", wake)

Handlers.add("Announcement", function(msg)
  if msg.Event == "Started-Game" then wake(msg) end
end)

Handlers.add("GameState", function(msg)
  if msg.From ~= Game then return end
  local players = json.decode(msg.Data).Players
  asked_at = nil
  if players[ao.id] then
    act(players[ao.id], players)
    ask_for_state(msg.Timestamp)
  end
end)
