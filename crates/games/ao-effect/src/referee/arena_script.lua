-- What an arena script finds around it, and what Botyard calls before and after it.

-- A script may use any of these names for something of its own.
local ipairs, next, pairs, tonumber, tostring, type = ipairs, next, pairs, tonumber, tostring, type
local pcall = pcall
local encode, decode = require("json").encode, require("json").decode
local floor, max, min = math.floor, math.max, math.min
local handlers, own_id, send = Handlers, ao.id, ao.send

Players, Balances, GameMode, Now = {}, {}, "Waiting", os.time()
PaymentToken, PaymentQty = own_id, "1000"

---@param event string
---@param text string
function announce(event, text)
  send({ Target = own_id, Action = "_Announce", Event = tostring(event), Data = tostring(text) })
end

-- Kept apart from the outbox, which an error would drop while the victim stayed gone.
local eliminations = {}
-- Each player's latest state, from which its last score is read once it is gone.
local states = {}
-- What the script has done that is probably a mistake.
local warnings = {}

---@param victim string
---@param killer? string
function eliminatePlayer(victim, killer)
  if type(victim) ~= "string" then
    warnings[#warnings + 1] = "eliminatePlayer takes a player's id, and was given a " .. type(victim)
  end
  states[victim], Players[victim] = Players[victim] or states[victim], nil
  eliminations[#eliminations + 1] = { tostring(victim), tostring(killer) }
end

---@param recipient string
---@param quantity integer|string
---@param reason? string
function sendReward(recipient, quantity, reason)
  local tokens = floor(tonumber(quantity))
  Balances[recipient] = tostring(floor(tonumber(Balances[recipient] or 0)) + tokens)
  send({ Target = recipient, Action = "Credit-Notice", Sender = own_id, Quantity = tostring(tokens), Reason = reason })
end

local arena = {}

_Arena = setmetatable({}, {
  __index = arena,
  __newindex = function() error("_Arena belongs to the lobby", 2) end,
})

local RESERVED = { announce = announce, eliminatePlayer = eliminatePlayer, Handlers = handlers }

-- The table that `Players` was after the latest call, and the balances as the token has them.
local players, token_balances = Players, {}
-- The health of the acting player's rivals, just before its message is handled.
local health_before = {}

---@param balances table<string, string>
local function update_balances(balances)
  for id, balance in pairs(balances) do
    Balances[id], token_balances[id] = balance, balance
  end
end

---@return number
local function health_of(id)
  local state = type(Players) == "table" and Players[id]
  return type(state) == "table" and type(state.health) == "number" and max(0, state.health) or 0
end

---@param now integer
---@param balances table<string, string>
---@param usual_players string the round's usual `Players`, as JSON
function arena.start(now, balances, usual_players)
  for id in pairs(token_balances) do Balances[id] = nil end
  token_balances, states = {}, {}
  update_balances(balances)
  players = decode(usual_players)
  Players, GameMode, Now, LastTick = players, "Playing", now, nil
  local new_state = playerInitState or PlayerInitState
  for id in pairs(Players) do
    local state = new_state and new_state()
    if new_state and not state then warnings[#warnings + 1] = "playerInitState returns no state" end
    Players[id] = state or Players[id]
  end
end

---@param now integer
---@param balances table<string, string> those that have changed
---@param out string[] the players that are out
---@param actor? string the player whose message comes next
function arena.tick(now, balances, out, actor)
  Now = now
  update_balances(balances)
  for _, id in ipairs(out) do Players[id] = nil end
  if onTick then onTick() end
  if not actor or type(Players) ~= "table" then return end
  -- A handler may rely on its sender being in `Players`, and `onTick` may just have put it out.
  if not Players[actor] then handlers.once(function() return true end, function() end) end
  for id in pairs(Players) do
    if id ~= actor then health_before[id] = health_of(id) end
  end
end

---@return string? name of something that the lobby relies on, and the script has taken over
local function taken_over()
  for name, value in pairs(RESERVED) do
    if _ENV[name] ~= value then return name end
  end
  if type(Balances) ~= "table" then return "Balances" end
end

---@return string? name
local function taken_over_in_round()
  if GameMode ~= "Playing" then return "GameMode" end
  local is_wiped = Players ~= players and type(Players) == "table" and next(Players) == nil
  return is_wiped and #eliminations == 0 and "Players" or taken_over()
end

---@return string[][] pairs of an id and its new balance
local function changed_balances()
  local changed = {}
  for id, balance in pairs(token_balances) do
    if Balances[id] ~= balance then changed[#changed + 1] = { id, tostring(Balances[id] or 0) } end
  end
  return changed
end

---@return integer
local function damage_dealt()
  local damage = 0
  for id, before in pairs(health_before) do damage = damage + max(0, before - health_of(id)) end
  return floor(min(1e9, damage))
end

---@return string[][] pairs of the id of a player that has just gone, and its score
local function last_scores()
  local scores, now = {}, type(Players) == "table" and Players or {}
  for id, state in pairs(states) do
    local score = not now[id] and type(state) == "table" and state.score
    if score then scores[#scores + 1] = { tostring(id), tostring(score) } end
  end
  states = {}
  for id, state in pairs(now) do states[id] = state end
  return scores
end

---@param report table
local function send_report(report)
  report.warnings, warnings = warnings, {}
  local is_json, json = pcall(encode, report)
  -- An error would name a line of this file, which means nothing to the script's author.
  if not is_json then json = encode({ bad_players = tostring(json) }) end
  send({ Target = own_id, Data = json })
end

function arena.report_loading()
  if _ENV.OnTick and not onTick then warnings[#warnings + 1] = "OnTick never runs, as the name is onTick" end
  local names = {}
  for index, handler in ipairs(handlers.list) do names[index] = tostring(handler.name) end
  send_report({ taken_over = taken_over(), handlers = names })
end

function arena.report()
  local report = { taken_over = taken_over_in_round() }
  if not report.taken_over then
    report.players, report.eliminations = Players, eliminations
    report.balances, report.damage = changed_balances(), damage_dealt()
    report.last_scores = last_scores()
  end
  players, eliminations, health_before = Players, {}, {}
  send_report(report)
end
