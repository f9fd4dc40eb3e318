-- The ao-effect protocol: enters every round, and keeps asking for the state to act on.
-- Your own ideas go into strategy.lua.

local json = require("json")
local strategy = require("strategy")

local function enter()
  Send({ Target = Game, Action = "Register" })
  Send({ Target = Game, Action = "RequestTokens" })
  Send({ Target = Game, Action = "Transfer", Recipient = Game, Quantity = "1000" })
end

local function ask_for_state() Send({ Target = Game, Action = "GetGameState" }) end

Handlers.add("Announcement", function(msg)
  if msg.From ~= Game then return end
  if msg.Event == "Started-Waiting-Period" then enter() end
  if msg.Event == "Started-Game" then ask_for_state() end
end)

Handlers.add("GameState", function(msg)
  if msg.From ~= Game then return end
  local rivals = json.decode(msg.Data).Players
  local me = rivals[ao.id]
  if not me then return end
  rivals[ao.id] = nil
  -- An error here would drop what has been sent, and so end the loop.
  local order = strategy.decide(me, rivals)
  if order then
    order.Target = Game
    Send(order)
  end
  ask_for_state()
end)

Handlers.add("Hit", function(msg) print("hit for " .. msg.Damage .. ", with " .. msg.Health .. " health left") end)

enter()
