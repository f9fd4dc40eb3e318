-- Wanders, and now and then attacks whether or not anyone is near.

local json = require("json")

local DIRECTIONS = { "Up", "Down", "Left", "Right", "UpLeft", "UpRight", "DownLeft", "DownRight" }

---@param me table
local function act(me)
  if math.random(100) == 1 then
    ao.send({ Target = Game, Action = "PlayerAttack", AttackEnergy = tostring(math.min(me.energy, math.random(5))) })
  else
    ao.send({ Target = Game, Action = "PlayerMove", Direction = DIRECTIONS[math.random(#DIRECTIONS)] })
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
    act(players[ao.id])
    ask_for_state(msg.Timestamp)
  end
end)
