local json, utils = require("json"), require(".utils")

local function add(a, b) return a + b end
local function is_odd(number) return number % 2 == 1 end
local cycle = {}
cycle[1] = cycle

local CASES = {
  function() return {}, 1.0, -0.5, 1 / 3, 1704067200000, 'a"\\/\n\1é', true, { a = { {} } } end,
  function() return { 0 / 0 } end,
  function() return { math.huge } end,
  function() return cycle end,
  function() return { [1] = 1, [3] = 3 } end,
  function() return { 1, a = 2 } end,
  function() return { print } end,
  function() return { method = print, kept = 1 } end,
  function() return math.type(json.decode("1")), math.type(json.decode("1.0")), json.decode("null") == nil end,
  function() return json.decode('{"a":[1,"\\u00e9\\ud83d\\ude00",{"b":null}]}') end,
  function() return json.decode(" ") end,
  function() return json.decode(nil) end,
  function() return math.pow(2, 10), math.atan2(1, 1), math.log10(1000), math.ldexp(3, 2), math.tanh(0.5) end,
  function() return math.random(2, 2), math.type(math.random(1.5, 3.5)), math.random() < 1 end,
  function() return math.random(0) end,
  function() return bit32.band(12, 10, -1), bit32.bor(), bit32.bxor(5, 3), bit32.bnot(0), bit32.btest(1, 2) end,
  function() return bit32.lshift(-1, 4), bit32.rshift(-1, 4), bit32.arshift(-64, 3), bit32.rrotate(1, 1) end,
  function() return bit32.extract(0xabcd, 4, 8), bit32.replace(0xabcd, 0, 4, 8), bit32.lrotate(3, -1) end,
  function() return utils.reduce(add)(0)({ 1, 2, 3 }), utils.map(add, { 5, 5 }), utils.filter(is_odd)({ 1, 2, 3 }) end,
  function() return utils.find(is_odd, { 2, 3 }), utils.includes(4, { 1 }), utils.concat({ 1 })({ 2 }) end,
  function() return utils.reverse({ 1, 2 }), utils.keys({ a = 1 }), utils.values({ a = 1 }) end,
  function() return utils.prop("a")({ a = 1 }), utils.propEq("a", "x", { a = "x" }), utils.curry(add)(1)(2) end,
  function() return utils.compose(tostring, math.abs)(-1), require(".pretty").tprint({ a = { b = true } }) end,
  function() return Colors.red, Colors.green, Colors.blue, Colors.gray, Colors.reset, #Owner, Name end,
}

for number, case in ipairs(CASES) do
  local ok, text = pcall(function() return json.encode({ case() }) end)
  Send({ Target = "t", Case = tostring(number), Data = ok and text or "error" })
end
