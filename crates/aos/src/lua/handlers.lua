-- `Handlers`: the ordered list that every message goes down.
local host = ...

local matches, type = Utils.matchesSpec, type

local function never() return false end

-- aos lists its own two handlers as well, and bots place theirs relative to them.
local handlers = {
  list = { { name = "_eval", pattern = never }, { name = "_default", pattern = never } },
  utils = {},
}

---@param name string
---@return integer?
local function position(name)
  for index, entry in ipairs(handlers.list) do
    if entry.name == name then return index end
  end
end

local IS_PATTERN = { ["function"] = true, table = true, string = true }

--- `handle` may be a table from patterns to functions, of which the first that fits runs.
---@return { name: string, pattern: any, handle: function, maxRuns: any }
local function new_entry(name, pattern, handle, max_runs)
  if type(name) ~= "string" or not IS_PATTERN[type(pattern)] then
    local got = type(name) .. " and " .. type(pattern)
    error("a handler needs a name and a pattern (a function, a table or an Action), got " .. got, 0)
  end
  local function choose(msg)
    if type(handle) ~= "table" then error(("the handler %s is a %s, not a function"):format(name, type(handle)), 0) end
    for case, act in pairs(handle) do
      if matches(msg, case) then return act(msg) end
    end
  end
  local act = type(handle) == "function" and handle or choose
  return { name = name, pattern = pattern, handle = act, maxRuns = max_runs }
end

--- One of the same name is replaced where it stands.
---@param new_position integer
local function put(new_position, name, ...)
  local entry = select("#", ...) == 1 and new_entry(name, name, ...) or new_entry(name, ...)
  local index = position(name)
  if not index then return table.insert(handlers.list, new_position, entry) end
  local old = handlers.list[index]
  old.pattern, old.handle, old.maxRuns = entry.pattern, entry.handle, entry.maxRuns
end

function handlers.append(...) put(#handlers.list + 1, ...) end

function handlers.prepend(...) put(1, ...) end

function handlers.add(...)
  handlers.append(...)
  return #handlers.list
end

---@param offset integer
local function beside(offset)
  return function(name)
    local index = position(name)
    return {
      add = function(...)
        local entry = new_entry(...)
        if index then table.insert(handlers.list, index + offset, entry) end
      end,
    }
  end
end

handlers.before, handlers.after = beside(0), beside(1)

---@param name string
function handlers.remove(name)
  local index = position(name)
  if index then table.remove(handlers.list, index) end
end

local unnamed = 0

function handlers.once(...)
  local name, pattern, handle = ...
  if select("#", ...) < 3 then
    name, pattern, handle = "_once_" .. unnamed, ...
    unnamed = unnamed + 1
  end
  put(1, name, pattern, handle, 1)
end

--- Suspends the running handler until a message fits, and gives that message.
function handlers.receive(pattern)
  local waiting = coroutine.running()
  handlers.once(pattern, function(msg)
    local ok, problem = coroutine.resume(waiting, msg)
    if not ok then error(problem, 0) end
  end)
  return coroutine.yield()
end

local VERDICTS = { [true] = -1, ["break"] = -1, continue = 1 }

--- Negative to run the handler and stop, positive to run it and go on, 0 to skip it.
---@return number
local function verdict(entry, answer)
  if type(answer) == "number" then return answer end
  if type(answer) == "string" then return 0 end
  local problem = "the pattern of the handler %s gave %s; it must give a boolean, a number or a string"
  error(host.defined_at(entry.pattern) .. problem:format(entry.name, type(answer)), 0)
end

-- Patterns that only compare a tag, as most do, by the tag's name and value. They need no call.
local tag_of, value_of = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "k" })

--- Says whether a handler took the message for good.
---@param msg table
---@return boolean
function host.run_handlers(msg)
  local list, index = handlers.list, 1
  local entry = list[1]
  while entry do
    local pattern, answer = entry.pattern, false
    local tag = tag_of[pattern]
    if tag then
      answer = msg.Tags[tag] == value_of[pattern]
    elseif pattern ~= never then
      answer = matches(msg, pattern)
    end
    local choice = answer ~= false and (VERDICTS[answer] or verdict(entry, answer))
    if choice and choice ~= 0 then
      entry.handle(msg)
      if entry.maxRuns and entry.maxRuns ~= "inf" then
        entry.maxRuns = entry.maxRuns - 1
        if entry.maxRuns == 0 then handlers.remove(entry.name) end
      end
      if choice < 0 then return true end
    end
    index = index + 1
    entry = list[index]
  end
  return false
end

---@param name string
---@param value string
function handlers.utils.hasMatchingTag(name, value)
  if type(name) ~= "string" or type(value) ~= "string" then
    error("hasMatchingTag takes a tag's name and its value, both as strings", 2)
  end
  local function pattern(msg) return msg.Tags[name] == value end
  tag_of[pattern], value_of[pattern] = name, value
  return pattern
end

---@param name string
---@param values string[]
function handlers.utils.hasMatchingTagOf(name, values)
  return function(msg) return msg.Tags[name] ~= nil and Utils.includes(msg.Tags[name], values) or 0 end
end

---@param data string
function handlers.utils.hasMatchingData(data)
  return function(msg) return msg.Data == data end
end

---@param answer string|table
function handlers.utils.reply(answer)
  return function(msg) msg.reply(type(answer) == "string" and { Data = answer } or answer) end
end

function handlers.utils.continue(pattern)
  return function(msg)
    local answer = matches(msg, pattern)
    if answer and answer ~= 0 and answer ~= "skip" then return 1 end
    return answer
  end
end

Handlers = handlers
package.loaded[".handlers"], package.loaded[".handlers-utils"] = handlers, handlers.utils
