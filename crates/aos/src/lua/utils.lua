-- `Utils`: helpers for lists, and the matching of messages against patterns.
local host = ...

local utils, type = {}, type

---@param wanted any
---@param value any
---@param msg table
---@return boolean
local function fits(wanted, value, msg)
  local kind = type(wanted)
  if kind == "function" then return not not wanted(value, msg) end
  if kind == "table" then
    for _, alternative in pairs(wanted) do
      if fits(alternative, value, msg) then return true end
    end
  end
  if kind ~= "string" then return false end
  -- Text with a magic character is a Lua pattern. A hyphen is none, as many actions have one.
  if wanted:find("[][^$()%%.*+?]") then return type(value) == "string" and value:match(wanted) ~= nil end
  return wanted == "_" or wanted == value
end

---@param msg table
---@param pattern function|table|string
---@return boolean|number|string
function utils.matchesSpec(msg, pattern)
  local kind = type(pattern)
  if kind == "string" then return msg.Action == pattern end
  if kind ~= "table" then return kind == "function" and pattern(msg) end
  for name, wanted in pairs(pattern) do
    local field, tag = msg[name], msg.Tags and msg.Tags[name]
    local is_met = field and fits(wanted, field, msg) or tag and tag ~= field and fits(wanted, tag, msg)
    if not is_met then return false end
  end
  return true
end

utils.matchesPattern = fits

--- Lets a function take its arguments a few at a time.
---@param fn function
---@param arity? integer
---@return function
local function curry(fn, arity)
  local function collect(held)
    return function(...)
      local all = table.move(table.pack(...), 1, select("#", ...), #held + 1, { table.unpack(held) })
      if #all >= arity then return fn(table.unpack(all)) end
      return collect(all)
    end
  end
  arity = arity or host.parameters(fn)
  return arity < 2 and fn or collect({})
end

utils.curry = curry

utils.reduce = curry(function(combine, result, list)
  for index, item in ipairs(list) do
    if result == nil then result = item else result = combine(result, item, index) end
  end
  return result
end)

utils.map = curry(function(change, list)
  local changed = {}
  for index, item in ipairs(list) do changed[index] = change(item, index) end
  return changed
end)

utils.filter = curry(function(keeps, list)
  local kept = {}
  for _, item in ipairs(list) do
    if keeps(item) then kept[#kept + 1] = item end
  end
  return kept
end)

utils.find = curry(function(is_it, items)
  for _, item in pairs(items) do
    if is_it(item) then return item end
  end
end)

utils.includes = curry(function(wanted, list)
  return #utils.filter(function(item) return item == wanted end, list) > 0
end)

utils.concat = curry(function(first, second)
  return table.move(second, 1, #second, #first + 1, table.move(first, 1, #first, 1, {}))
end)

utils.prop = curry(function(name, object) return object[name] end)

utils.propEq = curry(function(name, value, object) return object[name] == value end)

utils.compose = curry(function(...)
  local steps = utils.reverse({ ... })
  return function(value)
    for _, step in ipairs(steps) do value = step(value) end
    return value
  end
end, 2)

---@param list any[]
---@return any[]
function utils.reverse(list)
  return utils.map(function(_, index) return list[#list + 1 - index] end, list)
end

---@param t table
---@return any[]
function utils.keys(t) return host.sorted_keys(t) end

---@param t table
---@return any[]
function utils.values(t)
  return utils.map(function(key) return t[key] end, host.sorted_keys(t))
end

Utils = utils
package.loaded[".utils"] = utils
