local function trace(name)
  return function() Send({ Target = "trace", Handler = name, Inbox = tostring(#Inbox) }) end
end

local function go_on() return "continue" end

Handlers.add("b", go_on, trace("b"))
Handlers.append("d", go_on, trace("d"))
Handlers.prepend("a", go_on, trace("a"))
Handlers.before("d").add("c", go_on, trace("c"))
Handlers.after("d").add("e", go_on, trace("e"), 2)
Handlers.before("missing").add("never", go_on, trace("never"))
Handlers.add("b", go_on, trace("b, replaced in place"))
Handlers.prepend("d", go_on, trace("d, replaced in place"))
Handlers.once("first", "Once", trace("once, named"))
Handlers.once("Once", trace("once, unnamed"))
Handlers.add("Stop", trace("by its name"))
Handlers.add("last", go_on, trace("last"))
Handlers.add("Remove", function(msg) Handlers.remove(msg.Name) end)
Handlers.add("List", function()
  for _, handler in ipairs(Handlers.list) do
    if handler.name:sub(1, 1) ~= "_" then Send({ Target = "list", Name = handler.name }) end
  end
end)

--> {"Action": "List"}
--> {"Action": "Once"}
--> {"Action": "Once"}
--> {"Action": "Once"}
--> {"Action": "Stop"}
--> {"Action": "Remove", "Name": "c"}
--> {"Action": "Remove", "Name": "missing"}
--> {"Action": "List"}
