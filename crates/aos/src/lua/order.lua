-- Replaces all that would make Lua differ from one run to the next.
local host = ...

local raw_next, raw_sort, raw_tostring = next, table.sort, tostring
local error, getmetatable, rawequal, rawget, type = error, getmetatable, rawequal, rawget, type
local sorted_keys = host.sorted_keys
host.raw_next = raw_next

---@param value any
---@param name string
local function expect_table(value, name)
  if type(value) ~= "table" then
    error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(value)), 3)
  end
end

-- For each table that `next` is going through: the keys to come, and how many it has given.
local cursors = setmetatable({}, { __mode = "k" })

---@param t table
---@param key any
function next(t, key)
  expect_table(t, "next")
  if key == nil then
    cursors[t] = nil
    local first = host.first_key(t)
    if first == nil then return nil end
    return first, rawget(t, first)
  end
  local cursor = cursors[t]
  if not (cursor and rawequal(cursor.keys[cursor.given], key)) then
    cursor = { keys = sorted_keys(t, key), given = 0 }
    cursors[t] = cursor
  end
  for index = cursor.given + 1, #cursor.keys do
    local value = rawget(t, cursor.keys[index])
    if value ~= nil then
      cursor.given = index
      return cursor.keys[index], value
    end
  end
  cursors[t] = nil
  return nil
end

local next = next

---@param t table
function pairs(t)
  local metatable = getmetatable(t)
  if type(metatable) == "table" and rawget(metatable, "__pairs") then return metatable.__pairs(t) end
  expect_table(t, "for iterator")
  if raw_next(t) == nil then return next, t, nil end
  local keys, given = sorted_keys(t), 0
  return function(of, key)
    -- Some code calls the iterator itself, with a key or a table of its own.
    if key ~= keys[given] or not rawequal(of, t) then return next(of, key) end
    repeat
      given = given + 1
      key = keys[given]
      if key == nil then return nil end
    until rawget(t, key) ~= nil
    return key, rawget(t, key)
  end, t, nil
end

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true }

---@param value any
---@return string
function tostring(value)
  if HAS_ADDRESS[type(value)] then
    local metatable = getmetatable(value)
    if not (type(metatable) == "table" and metatable.__tostring) then
      return ("%s: 0x%08x"):format(type(value), host.serial(value))
    end
  end
  return raw_tostring(value)
end

-- In longer lists Lua may pick its pivots by the clock, which would shuffle equal items.
local LONGEST_PLAIN_SORT = 128

---@param list table
---@param is_before? fun(a: any, b: any): boolean
function table.sort(list, is_before)
  expect_table(list, "sort")
  local length = #list
  if not is_before or length <= LONGEST_PLAIN_SORT then return raw_sort(list, is_before) end
  local items, order = table.move(list, 1, length, 1, {}), {}
  for index = 1, length do order[index] = index end
  raw_sort(order, function(a, b)
    if is_before(items[a], items[b]) then return true end
    return a < b and not is_before(items[b], items[a])
  end)
  for index = 1, length do list[index] = items[order[index]] end
end

local state = host.seed

--- SplitMix64 (Steele, Lea and Flood, 2014).
---@return number fraction in [0, 1)
local function fraction()
  state = state + 0x9e3779b97f4a7c15
  local bits = (state ~ state >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return ((bits ~ bits >> 31) >> 11) * 0x1p-53
end

local floor = math.floor

--- As on aos, the bounds need not be whole.
---@param low? number
---@param high? number
function math.random(low, high)
  if low == nil then return fraction() end
  if high == nil then low, high = 1, low end
  if high < low then error("bad argument to 'random' (interval is empty)", 2) end
  return floor(fraction() * (high - low + 1) + low)
end

function math.randomseed() end
