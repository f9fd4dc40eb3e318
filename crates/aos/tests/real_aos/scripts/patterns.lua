local function trace(name)
  return function() Send({ Target = "trace", Handler = name, Inbox = tostring(#Inbox) }) end
end

local utils = Handlers.utils
local VERDICTS = {
  yes = true, no = false, minus = -2, zero = 0, plus = 3,
  ["break"] = "break", continue = "continue", skip = "skip", other = "other", table = {},
}

Handlers.add("verdict", function(msg) return msg.Verdict ~= nil and VERDICTS[msg.Verdict] end, trace("verdict"))
Handlers.add("any", { Action = "Any", Extra = "_" }, trace("any"))
Handlers.add("choice", { Action = { "One", "Two" } }, trace("choice"))
Handlers.add("test", { Count = function(count) return tonumber(count) > 5 end }, trace("test"))
Handlers.add("magic", { Action = "^Get.*" }, trace("magic"))
Handlers.add("hyphen", { Action = "Credit-Notice" }, trace("hyphen"))
Handlers.add("tag", utils.continue(utils.hasMatchingTag("Kind", "x")), trace("tag"))
Handlers.add("tags", utils.hasMatchingTagOf("Kind", { "x", "y" }), trace("tags"))
Handlers.add("data", utils.hasMatchingData("ping"), utils.reply("pong"))
Handlers.add("cases", "Cases", { [{ Case = "1" }] = trace("case 1"), [{ Case = "2" }] = trace("case 2") })
Handlers.add("rest", function() return 1 end, trace("rest"))

--> {"Verdict": "yes"}
--> {"Verdict": "no"}
--> {"Verdict": "minus"}
--> {"Verdict": "zero"}
--> {"Verdict": "plus"}
--> {"Verdict": "break"}
--> {"Verdict": "continue"}
--> {"Verdict": "skip"}
--> {"Verdict": "other"}
--> {"Verdict": "table"}
--> {"Verdict": "none"}
--> {"Action": "Any"}
--> {"Action": "Any", "Extra": ""}
--> {"Action": "Two"}
--> {"Action": "two"}
--> {"Count": "5"}
--> {"Count": "6"}
--> {"Action": "GetAll"}
--> {"Action": "Credit-Notice"}
--> {"Kind": "x"}
--> {"Kind": "y"}
--> {"Data": "ping", "Reference": "7"}
--> {"Action": "Cases", "Case": "2"}
--> {"Action": "Cases", "Case": "3"}
