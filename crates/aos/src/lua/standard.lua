-- The standard library as a process has it: a virtual clock, and no way out.
local host = ...

host.now = 0

---@param name string
---@return fun()
function host.unsupported(name)
  return function() error(name .. " is unsupported in Botyard", 2) end
end

os = {
  time = function() return host.epoch + host.now end,
  clock = function() return host.now / 1000 end,
  difftime = os.difftime,
  ---@param format? string
  ---@param seconds? integer
  date = function(format, seconds) return host.date(format or "%c", seconds or (host.epoch + host.now) // 1000) end,
}

dofile, loadfile, string.dump = nil, nil, nil

debug = {}

--- Of a coroutine other than the running one, it shows no calls.
---@return any
function debug.traceback(...)
  local thread, message, level = ...
  if type(thread) ~= "thread" then thread, message, level = coroutine.running(), ... end
  if message ~= nil and type(message) ~= "string" and type(message) ~= "number" then return message end
  -- Level 0 is the host's function, and level 1 is this one.
  local first_level = math.min(math.max(level or 1, 0), 1 << 20) + 1
  local calls = thread == coroutine.running() and host.stack_lines(first_level) or ""
  return (message and message .. "\n" or "") .. "stack traceback:" .. calls
end

local raw_load = load

function load(chunk, name, _, ...) return raw_load(chunk, name, "t", ...) end

local json = {}

---@param value any
---@return string
function json.encode(value)
  local text, problem = host.encode(value)
  if problem then error(problem, 2) end
  return text
end

---@param text string
function json.decode(text)
  if type(text) ~= "string" then error("expected argument of type string, got " .. type(text), 2) end
  local value, problem = host.decode(text)
  if problem then error(problem, 2) end
  return value
end

local loaded = {
  json = json, bit32 = bit32, coroutine = coroutine, math = math, os = os, string = string,
  table = table, utf8 = utf8, debug = debug, _G = _G,
}
package = { loaded = loaded, preload = {} }

-- The path that each module was loaded from.
local origins = {}

---@param path string
---@param code string
function package.provide(path, code)
  host.files[path] = code
  for name, origin in pairs(origins) do
    if origin == path then loaded[name] = nil end
  end
end

local ONLY_ON_AOS = {
  assignment = true, base64 = true, bint = true, chance = true, crypto = true, dump = true,
  lsqlite3 = true, io = true,
}

---@param name string
---@return function
local function find_module(name)
  local stem = name:gsub("%.lua$", ""):gsub("^%.?/?", ""):gsub("%.", "/")
  for _, path in ipairs({ stem .. ".lua", stem .. "/init.lua" }) do
    if host.files[path] then
      origins[name] = path
      local chunk, problem = raw_load(host.files[path], "@" .. path, "t")
      return chunk or error(problem, 0)
    end
  end
  if ONLY_ON_AOS[stem:match("^[^/]*")] then
    error(("module '%s' is unsupported in Botyard"):format(name), 3)
  end
  local rule = "there are json, .utils, .pretty, and a bot's own Lua files if its folder or zip file is named"
  error(("module '%s' not found; %s"):format(name, rule), 3)
end

---@param name string
function require(name)
  if type(name) ~= "string" then error("bad argument #1 to 'require' (string expected)", 2) end
  if loaded[name] == nil then
    local value = (package.preload[name] or find_module(name))(name)
    if value ~= nil then loaded[name] = value end
    if loaded[name] == nil then loaded[name] = true end
  end
  return loaded[name]
end
