-- Showing values to people.
local host = ...

local WIDEST_LINE = 72

---@param key any
---@return string
local function label(key)
  if type(key) == "string" and key:find("^[%a_][%w_-]*$") then return key end
  return "[" .. host.show(key, "", {}) .. "]"
end

---@param value any
---@param indent string
---@param open table<table, boolean> the tables that it lies within
---@return string
function host.show(value, indent, open)
  if type(value) == "string" then return '"' .. value .. '"' end
  local metatable = getmetatable(value)
  if type(value) ~= "table" or type(metatable) == "table" and metatable.__tostring then
    return tostring(value)
  end
  if open[value] then return "<cycle>" end
  open[value] = true
  local items, inner = {}, indent .. "  "
  for key, item in pairs(value) do
    local prefix = key == #items + 1 and "" or label(key) .. " = "
    items[#items + 1] = prefix .. host.show(item, inner, open)
  end
  open[value] = nil
  if #items == 0 then return "{}" end
  local line = table.concat(items, ", ")
  if #line <= WIDEST_LINE and not line:find("[\n{]") then return "{ " .. line .. " }" end
  return "{\n" .. inner .. table.concat(items, ",\n" .. inner) .. "\n" .. indent .. "}"
end

---@param value any
---@return string
function host.format(value)
  return type(value) == "string" and value or host.show(value, "", {})
end

---@param t table
---@param depth? integer
---@return string
local function outline(t, depth)
  local lines, indent = {}, (" "):rep(depth or 0)
  for key, value in pairs(t) do
    local rest = type(value) == "table" and "\n" .. outline(value, #indent + 1) or tostring(value) .. "\n"
    lines[#lines + 1] = ("%s%s: %s"):format(indent, tostring(key), rest)
  end
  return table.concat(lines)
end

package.loaded[".pretty"] = { tprint = outline }
package.loaded[".stringify"] = { format = host.format }
Dump = host.format
