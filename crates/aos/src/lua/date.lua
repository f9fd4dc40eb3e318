-- Dates in UTC that read the same on every system. C libraries differ in their specifiers and their years.
local host = ...

local date = os.date

local DAY = 86400
-- The calendar repeats after 400 years, weekdays and all.
local CYCLE = 146097 * DAY

-- What all C libraries agree on.
local PORTABLE = "aAbBdHIjmMpSUwWy%"
local SHORT_FORMS = {
  c = "%a %b %e %T %Y", D = "%m/%d/%y", F = "%Y-%m-%d", h = "%b", n = "\n", r = "%I:%M:%S %p", R = "%H:%M",
  t = "\t", T = "%H:%M:%S", x = "%D", X = "%T", z = "+0000", Z = "GMT",
}

---@param seconds integer
---@return table
local function fields_at(seconds)
  local fields = date("!*t", seconds % CYCLE)
  fields.year = fields.year + seconds // CYCLE * 400
  return fields
end

--- Gives the specifiers that are numbers and not portable.
---@param seconds integer
---@return table<string, string|integer>
local function numbers_at(seconds)
  local today = fields_at(seconds)
  local weekday = (today.wday + 5) % 7 + 1
  -- An ISO week belongs to the year of its Thursday.
  local thursday = fields_at(seconds + (4 - weekday) * DAY)
  return {
    C = today.year // 100, e = ("%2d"):format(today.day), g = ("%02d"):format(thursday.year % 100),
    G = thursday.year, u = weekday, V = ("%02d"):format((thursday.yday + 6) // 7), Y = today.year,
  }
end

---@param format string
---@param seconds integer
---@return string
local function fill_in(format, seconds)
  -- The modifiers E and O change nothing in English.
  return (format:gsub("%%[EO]?(.?)", function(letter)
    if letter ~= "" and PORTABLE:find(letter, 1, true) then return date("!%" .. letter, seconds % CYCLE) end
    if SHORT_FORMS[letter] then return fill_in(SHORT_FORMS[letter], seconds) end
    local problem = "bad argument #1 to 'date' (invalid conversion specifier '%" .. letter .. "')"
    return numbers_at(seconds)[letter] or error(problem)
  end))
end

---@param format string
---@param time number
---@return string|table
function host.date(format, time)
  local seconds = tonumber(time) and math.tointeger(tonumber(time))
  if not seconds then error("bad argument #2 to 'date' (a whole number of seconds expected)") end
  format = format:gsub("^!", "")
  return format == "*t" and fields_at(seconds) or fill_in(format, seconds)
end
