-- What Lua 5.3 dropped, and aos is built to keep.

local exp, log = math.exp, math.log

math.atan2 = math.atan

function math.pow(x, y) return x ^ y end
function math.log10(x) return log(x, 10) end
function math.ldexp(x, exponent) return x * 2.0 ^ exponent end
function math.cosh(x) return (exp(x) + exp(-x)) / 2 end
function math.sinh(x) return (exp(x) - exp(-x)) / 2 end
function math.tanh(x) return 1 - 2 / (exp(2 * x) + 1) end

local ALL = 0xffffffff

---@param start integer
---@param combine fun(a: integer, b: integer): integer
local function fold(start, combine)
  return function(...)
    local result = start
    for _, operand in ipairs({ ... }) do result = combine(result, operand) end
    return result & ALL
  end
end

local bits = {
  band = fold(ALL, function(a, b) return a & b end),
  bor = fold(0, function(a, b) return a | b end),
  bxor = fold(0, function(a, b) return a ~ b end),
}

function bits.bnot(x) return ~x & ALL end
function bits.btest(...) return bits.band(...) ~= 0 end
function bits.lshift(x, by) return (x & ALL) << by & ALL end
function bits.rshift(x, by) return bits.lshift(x, -by) end
function bits.lrotate(x, by) return bits.lshift(x, by % 32) | bits.rshift(x, 32 - by % 32) end
function bits.rrotate(x, by) return bits.lrotate(x, -by) end
function bits.extract(x, from, width) return x >> from & (1 << (width or 1)) - 1 end

function bits.arshift(x, by)
  local fill = by > 0 and x & 0x80000000 ~= 0 and bits.bnot(bits.rshift(ALL, by)) or 0
  return bits.rshift(x, by) | fill
end

function bits.replace(x, value, from, width)
  local mask = (1 << (width or 1)) - 1 << from
  return (x & ~mask | value << from & mask) & ALL
end

bit32 = bits
