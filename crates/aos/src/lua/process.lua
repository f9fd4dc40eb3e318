-- The process itself: its globals, sending, and the two ways in which Botyard calls it.
local host = ...

local handlers = Handlers
local create, resume, yield = coroutine.create, coroutine.resume, coroutine.yield
local load, select, setmetatable, tostring, type, xpcall = load, select, setmetatable, tostring, type, xpcall
local write, format = host.print, host.format

Owner, Name, Inbox, Errors, Bell = host.owner, "aos", {}, {}, "\a"
Colors = { red = "\27[31m", green = "\27[32m", blue = "\27[34m", gray = "\27[90m", reset = "\27[0m" }
Spawn, Assign = host.unsupported("Spawn"), host.unsupported("Assign")
Receive = handlers.receive

---@return string
function Prompt() return ("%s[Inbox:%d]> "):format(Name, #Inbox) end

function print(first, ...)
  if select("#", ...) == 0 then return write(type(first) == "string" and first or format(first)) end
  local values = table.pack(first, ...)
  for index = 1, values.n do values[index] = format(values[index]) end
  write(table.concat(values, "\t"))
end

local ao = {
  id = host.id,
  authorities = { host.relay },
  env = { Process = { Id = host.id, Owner = host.owner, Tags = {} } },
  log = print,
  spawn = host.unsupported("ao.spawn"),
  assign = host.unsupported("ao.assign"),
}
_G.ao, package.loaded.ao, package.loaded[".ao"] = ao, ao, ao

---@param msg table
---@return boolean
function ao.isTrusted(msg) return msg.Owner == host.relay end

--- A metatable that makes fields when they are first asked for, as most never are.
---@param makers table<string, fun(of: table): any>
---@return table
local function on_demand(makers)
  local function make(t, name)
    local maker = makers[name]
    if maker then return rawset(t, name, maker(t))[name] end
  end
  return { __index = make }
end

local POSTED = on_demand({
  receive = function(posted)
    return function(from)
      return handlers.receive({ From = from or posted.Target, ["X-Reference"] = tostring(posted.Reference) })
    end
  end,
  onReply = function(posted)
    return function(from, handle)
      if not handle then from, handle = posted.Target, from end
      handlers.once({ From = from, ["X-Reference"] = tostring(posted.Reference) }, handle)
    end
  end,
})

local post, sent = host.post, 0

---@param msg table
---@return table
function ao.send(msg)
  if type(msg) ~= "table" then error("a message must be a table, not " .. type(msg), 2) end
  sent = sent + 1
  local problem = post(msg, sent)
  if problem then error(problem, 2) end
  return setmetatable({ Target = msg.Target, Reference = sent }, POSTED)
end

local RECEIPT = { __index = POSTED.__index, __tostring = function(receipt) return receipt.output end }

---@param msg table
---@return table
function Send(msg)
  local receipt = setmetatable(ao.send(msg), RECEIPT)
  receipt.output = "Message added to outbox"
  return receipt
end

---@param msg table
---@param answer table
local function reply(msg, answer)
  answer.Target = msg["Reply-To"] or answer.Target or msg.From
  answer["X-Reference"], answer["X-Origin"] = msg["X-Reference"] or msg.Reference, msg["X-Origin"]
  return ao.send(answer)
end

---@param msg table
---@param target string
---@param changes? table
local function forward(msg, target, changes)
  local copy = { Data = msg.Data }
  for name, value in pairs(msg.Tags) do copy[name] = value end
  for name, value in pairs(changes or {}) do copy[name] = value end
  copy.Target, copy["Reply-To"] = target, msg["Reply-To"] or msg.From
  copy["X-Reference"], copy["X-Origin"] = msg["X-Reference"] or msg.Reference, msg["X-Origin"] or msg.From
  ao.send(copy)
end

-- The second limit keeps a rival's large messages from using up this process's memory.
local INBOX_MESSAGES, INBOX_BYTES = 10000, 32 << 20
local SWELLING_WHEN_DECODED = 32
local sizes, first_size, last_size, inbox_bytes = {}, 1, 0, 0

---@param msg table
---@param size integer
local function keep_in_inbox(msg, size)
  Inbox[#Inbox + 1] = msg
  last_size, inbox_bytes = last_size + 1, inbox_bytes + size
  sizes[last_size] = size
  while #Inbox > INBOX_MESSAGES or inbox_bytes > INBOX_BYTES or last_size - first_size >= #Inbox do
    -- A bot may have emptied the inbox itself, and then only the sizes are left to drop.
    if last_size - first_size < #Inbox then table.remove(Inbox, 1) end
    inbox_bytes = inbox_bytes - (sizes[first_size] or 0)
    if first_size <= last_size then sizes[first_size], first_size = nil, first_size + 1 end
  end
  local what = msg.Action and "Action = " .. msg.Action:sub(1, 40) or "Data = " .. format(msg.Data):sub(1, 40)
  write(("New message from %s...%s: %s"):format(msg.From:sub(1, 3), msg.From:sub(-3), what))
end

local run_handlers = host.run_handlers

---@param msg table
---@param size integer
local function handle(msg, size)
  if not run_handlers(msg) then keep_in_inbox(msg, size) end
end

--- Gives an error the bot's own file and line, also when it was raised inside the API.
---@return string
local function locate(problem)
  local text = format(problem):gsub("^%[aos%] %a+:%d+: ", "")
  if text:find("^[^\n]-:%d+: ") then return text end
  local place = host.place()
  return place and place .. ": " .. text or text
end

local failure

-- `Receive` suspends the coroutine that it runs in. One that ends its job unsuspended is kept.
local idle_worker
local DONE = {}

local function work(job, first, second)
  while true do
    local ok, problem = xpcall(job, locate, first, second)
    if not ok then failure = problem end
    job, first, second = yield(DONE)
  end
end

---@param now integer
---@param job function
---@return string? problem
local function run(now, job, first, second)
  local worker = idle_worker or create(work)
  host.now, failure, idle_worker = now, nil, nil
  local ok, outcome = resume(worker, job, first, second)
  if outcome == DONE then idle_worker = worker end
  return ok and failure or not ok and tostring(outcome) or nil
end

local RECEIVED = on_demand({
  reply = function(msg) return function(answer) return reply(msg, answer) end end,
  forward = function(msg) return function(target, changes) return forward(msg, target, changes) end end,
  TagArray = function(msg)
    return Utils.map(function(name) return { name = name, value = msg.Tags[name] } end, Utils.keys(msg.Tags))
  end,
})
local MADE_ON_DEMAND = { reply = true, forward = true, TagArray = true }
local any_order, relay, own_id = host.raw_next, host.relay, host.id

---@return string? problem
function host.deliver(now, size, block, id, from, data, tags)
  local msg = {
    Id = id, From = from, Owner = relay, Target = own_id, Timestamp = host.epoch + now,
    ["Block-Height"] = block, Cron = false, Data = data, Tags = tags,
  }
  for name, value in any_order, tags do
    if msg[name] == nil and not MADE_ON_DEMAND[name] then msg[name] = value end
  end
  if tags["Content-Type"] == "application/json" then
    local value, problem = host.decode(data)
    if not problem then msg.Data, size = value, size * SWELLING_WHEN_DECODED end
  end
  return run(now, handle, setmetatable(msg, RECEIVED), size)
end

---@param file string
---@param code string
local function evaluate(file, code)
  -- An expression is not returned as it is, because a tail call would lose its line.
  local chunk, problem = load("return select(1, " .. code .. "\n)", "@" .. file)
  if not (chunk and load("return " .. code)) then chunk, problem = load(code, "@" .. file) end
  if not chunk then error(problem, 0) end
  local values = table.pack(chunk())
  if values[1] ~= nil or values.n > 1 then print(table.unpack(values, 1, values.n)) end
end

---@return string? problem
function host.evaluate(now, file, code) return run(now, evaluate, file, code) end
