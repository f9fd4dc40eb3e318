-- Hits and runs. A bot that polls the state acts on what it saw half a second ago, so one that
-- follows the announcements can step in, attack and be gone before the answer lands.

local json = require("json")

local SIZE = 40
-- What the arena allows between two actions, and about what a message takes, in milliseconds.
local PACE = 250
local POLL = 1500
-- Many small attacks lose a little to rounding, but a miss costs less.
local STRIKE_ENERGY = 18
-- A rival that has not moved for this long is not expected to.
local STILL = 2500
-- One that moves more often than this is gone before a step and an attack are made.
local QUICK = 400
local SAFE_DISTANCE = 5

local STEPS = {}
for dy, vertical in ipairs({ "Up", "", "Down" }) do
  for dx, horizontal in ipairs({ "Left", "", "Right" }) do
    STEPS[#STEPS + 1] = { name = vertical .. horizontal, dx = dx - 2, dy = dy - 2 }
  end
end

-- `me` is where the orders sent so far will leave it. `unheard` counts the moves among them that
-- have not been announced yet.
local me, rivals, unheard = nil, {}, 0
local busy_until, polled_at, attacked_at, thought_at = 0, 0, 0, 0

---@return integer
local function distance(a, b) return math.max(math.abs(a.x - b.x), math.abs(a.y - b.y)) end

--- In moves, which wrap around the edges as attacks do not.
---@return integer, integer along the longer axis and the shorter
local function moves_apart(a, b)
  local dx, dy = math.abs(a.x - b.x), math.abs(a.y - b.y)
  dx, dy = math.min(dx, SIZE - dx), math.min(dy, SIZE - dy)
  return math.max(dx, dy), math.min(dx, dy)
end

---@param now integer
---@param order table
local function give(now, order)
  order.Target = Game
  ao.send(order)
  busy_until = math.max(busy_until, now) + PACE
end

--- Takes the step, or stays, wherever `merit` is highest.
---@param now integer
---@param merit fun(cell: table): number
local function step(now, merit)
  local best, best_cell, best_merit
  for _, candidate in ipairs(STEPS) do
    local cell = { x = (me.x + candidate.dx - 1) % SIZE + 1, y = (me.y + candidate.dy - 1) % SIZE + 1 }
    local value = merit(cell) + (candidate.name == "" and 0.01 or 0)
    if not best or value > best_merit then best, best_cell, best_merit = candidate, cell, value end
  end
  if best.name == "" then return end
  me.x, me.y, unheard = best_cell.x, best_cell.y, unheard + 1
  give(now, { Action = "PlayerMove", Direction = best.name })
end

--- How bad a cell is for the rivals near it, apart from one.
---@return number
local function crowding(cell, except)
  local sum = 0
  for _, rival in ipairs(rivals) do
    local long, short = moves_apart(cell, rival)
    if rival ~= except and long < SAFE_DISTANCE then sum = sum + (SAFE_DISTANCE - long - short / 10) ^ 2 end
  end
  return sum
end

---@param now integer
local function keep_away(now) step(now, function(cell) return -crowding(cell) end) end

---@param now integer
---@param prey table
---@param wanted integer the distance to end up at
local function approach(now, prey, wanted)
  step(now, function(cell)
    local long, short = moves_apart(cell, prey)
    local is_across_the_edge = long < distance(cell, prey) and long <= wanted
    local aim = is_across_the_edge and -long or -math.abs(long - wanted) * 3 - short / 10
    return aim - crowding(cell, prey) / 4
  end)
end

---@param now integer
---@param prey table
local function strike(now, prey)
  if distance(me, prey) > 1 then
    step(now, function(cell) return -math.abs(cell.x - prey.x) - math.abs(cell.y - prey.y) end)
  end
  give(now, { Action = "PlayerAttack", AttackEnergy = tostring(me.energy) })
  me.energy, attacked_at = 0, busy_until
  keep_away(now)
  keep_away(now)
end

--- The nearest, unless another is much weaker.
---@return table?
local function choose_prey()
  local prey, least
  for _, rival in ipairs(rivals) do
    local cost = moves_apart(me, rival) + rival.health / 2
    if not prey or cost < least then prey, least = rival, cost end
  end
  return prey
end

local drawn_at = 0

---@param now integer
---@param prey table
---@param is_hunting boolean
local function draw(now, prey, is_hunting)
  if now - drawn_at < 900 then return end
  drawn_at = now
  if is_hunting then
    print(('@draw {"line":[[%s,%s],[%s,%s]],"color":"crimson","text":"prey"}'):format(me.x, me.y, prey.x, prey.y))
  else
    print(('@draw {"circle":[%s,%s],"radius":%d,"color":"seagreen"}'):format(me.x, me.y, SAFE_DISTANCE))
  end
end

---@param now integer
local function think(now)
  local prey = me and choose_prey()
  if not prey or now < busy_until - PACE / 4 then return end
  -- A rival that hits back nearly as well is not worth risking a lead for.
  local lost, dealt = 100 - me.health, 100 - prey.health
  local is_guarding_lead = #rivals == 1 and lost > 15 and lost < dealt and 2 * lost > dealt
  local is_hunting = me.energy >= STRIKE_ENERGY and not is_guarding_lead
  draw(now, prey, is_hunting)
  if not is_hunting then return keep_away(now) end
  -- Just after a move, a rival has the longest to go until its next.
  local since_its_move = now - prey.moved_at
  local is_time = since_its_move < PACE / 2 or since_its_move > STILL
  local is_quick = prey.pause < QUICK and since_its_move < STILL
  if is_time and distance(me, prey) <= (is_quick and 1 or 2) then return strike(now, prey) end
  approach(now, prey, is_quick and 0 or 2)
end

---@param now integer
local function beat(now)
  thought_at = now
  if now - polled_at >= POLL then
    polled_at = now
    ao.send({ Target = Game, Action = "GetGameState" })
  end
  ao.send({ Target = ao.id, Action = "Think" })
end

---@param msg table
local function wake(msg)
  if msg.Timestamp - thought_at > 4 * PACE then beat(msg.Timestamp) end
end

---@return table?
local function find(id)
  for _, rival in ipairs(rivals) do
    if rival.id == id then return rival end
  end
end

local is_playing = true

---@param players table<string, table>
---@param now integer
local function take_state(players, now)
  local others, own = {}, players[ao.id]
  for id, state in pairs(players) do
    if id ~= ao.id and state.x then
      local known = find(id) or { moved_at = 0, pause = STILL }
      state.id, state.moved_at, state.pause = id, known.moved_at, known.pause
      others[#others + 1] = state
    end
  end
  rivals, is_playing = others, own ~= nil
  if own and me and now < busy_until + 4 * PACE and unheard > 0 then
    own.x, own.y = me.x, me.y
  else
    unheard = 0
  end
  if own and now < attacked_at + 3 * PACE then own.energy = 0 end
  me = own
end

Handlers.add("Think", function(msg)
  if msg.From ~= ao.id or not is_playing then return end
  think(msg.Timestamp)
  beat(msg.Timestamp)
end)

Handlers.add("Announcement", function(msg)
  if msg.From ~= Game then return end
  if msg.Event == "Started-Game" then
    me, rivals, is_playing = nil, {}, true
    wake(msg)
  elseif msg.Event == "Player-Moved" then
    local id, x, y = msg.Data:match("^(%S+) moved to (%d+),(%d+)")
    local rival = find(id)
    if id == ao.id then unheard = math.max(0, unheard - 1) end
    if rival then
      rival.pause = (3 * rival.pause + math.min(STILL, msg.Timestamp - rival.moved_at)) / 4
      rival.x, rival.y, rival.moved_at = tonumber(x), tonumber(y), msg.Timestamp
      if me and moves_apart(me, rival) < SAFE_DISTANCE then think(msg.Timestamp) end
    end
  end
end)

Handlers.add("GameState", function(msg)
  if msg.From == Game then take_state(json.decode(msg.Data).Players, msg.Timestamp) end
end)

Handlers.add("Tick", function(msg)
  is_playing = true
  wake(msg)
end)

Handlers.add("Outcomes", { Action = { "Hit", "Successful-Hit", "Attack-Failed", "Move-Failed" } }, function() end)
