-- What an arena script finds around it, and what Botyard calls before and after it.

local json, send = require("json"), ao.send

Players, GameMode, Now = {}, "Waiting", os.time()

---@param event string
---@param text string
function announce(event, text)
  send({ Target = ao.id, Action = "_Announce", Event = tostring(event), Data = tostring(text) })
end

-- Kept apart from the outbox, which an error would drop while the victim stayed gone.
local eliminations = {}

---@param victim string
---@param killer? string
function eliminatePlayer(victim, killer)
  Players[victim] = nil
  eliminations[#eliminations + 1] = { tostring(victim), tostring(killer) }
end

_Arena = {}

---@param now integer
---@param players string the round's usual `Players`, as JSON
function _Arena.start(now, players)
  Players, GameMode, Now, LastTick = json.decode(players), "Playing", now, nil
  local new_state = playerInitState or PlayerInitState
  for id in pairs(Players) do
    if new_state then Players[id] = new_state() or Players[id] end
  end
end

--- The arguments after the time are the players that are out.
---@param now integer
function _Arena.tick(now, ...)
  Now = now
  for _, id in ipairs({ ... }) do Players[id] = nil end
  if onTick then onTick() end
end

function _Arena.report()
  local report = json.encode({ Players, eliminations })
  eliminations = {}
  send({ Target = ao.id, Data = report })
end
